import itertools
import random
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import shapely

import tilewright as tw
from oracle import Kind, Small
from tilewright.draw.text import text
from tilewright.errors import SolverFailed
from tilewright.geometry.symbols import COLOURS, HOLE
from tilewright.solvers import construct
from tilewright.solvers.construct.board import COLOUR_SHIFT, NO_PIECE, HoledSquare, checked
from tilewright.solvers.construct.rules import rule_for

L = ((0, 0), (1, 0), (0, 1))
SLIDING = [[cell for cell in np.ndindex(2, 2) if cell != lacks] for lacks in np.ndindex(2, 2)]


def tromino(side, column, row):
    return tw.load(f"tromino:size={side}:hole={column},{row}")


def square(side, *holes):
    return [cell for cell in np.ndindex(side, side) if cell not in holes]


def streamed(board, style):
    return b"".join(construct.stream(board, style)).decode()


def check_text(board):
    """Read both styles back, and check them as a reader would."""
    rows = streamed(board, "numbers").replace(HOLE, "0").splitlines()
    grid = np.loadtxt(rows, dtype=np.int64)
    assert grid.shape == (board.side, board.side)
    assert np.argwhere(grid == 0).tolist() == [list(board.hole[::-1])]
    order = np.argsort(grid, axis=None, kind="stable")[1:].reshape(-1, 3)
    assert (grid.ravel()[order] == np.arange(1, len(order) + 1)[:, None]).all()
    assert all((np.ptp(axis, axis=1) == 1).all() for axis in np.divmod(order, board.side))

    drawing = streamed(board, "colours")
    assert set(drawing) <= {*COLOURS, HOLE, "\n"}
    marks = np.array([list(line.encode()) for line in drawing.splitlines()])
    assert ((marks == ord(HOLE)) == (grid == 0)).all()
    for axis in 0, 1:
        assert ((np.diff(marks, axis=axis) == 0) == (np.diff(grid, axis=axis) == 0)).all()


@pytest.mark.parametrize("side", [2, 4, 7, 8, 10, 11, 13, 14, 16])
def test_every_hole_gives_a_tiling_that_passes_verification_and_streams_alike(side):
    for hole in np.ndindex(side, side):
        puzzle = tromino(side, *hole)
        assert construct.board(puzzle.encode()) == HoledSquare(side, hole)
        tiling = puzzle.tiling(construct.table(puzzle.encode()))
        assert streamed(HoledSquare(side, hole), "numbers") == text(tiling, "numbers") + "\n"


@pytest.mark.parametrize("side", [3, 5, 6])
def test_no_tiling_is_claimed_exactly_where_brute_force_finds_none(side):
    for column, row in np.ndindex(side, side):
        puzzle = tromino(side, column, row)
        exists = Small(frozenset(square(side, (column, row))), (Kind(L),)).tilings()
        table = construct.table(puzzle.encode())
        assert (table is not None and bool(puzzle.tiling(table))) == bool(exists)


@pytest.mark.parametrize("side", [9, 12, 15, 999_999])
def test_a_side_divisible_by_three_has_no_tiling(side):
    assert tw.solve(tromino(side, 1, 2), solver="construct").status == "infeasible"


@pytest.mark.parametrize("core", [7, 8, 10, 11])
def test_every_core_is_tiled_and_coloured_with_repeats_on_all_sides(core):
    for column, row in np.ndindex(core, core):
        check_text(HoledSquare(core + 12, (12 + column, 12 + row)))
    for column, row in np.ndindex(6, 6):
        check_text(HoledSquare(core + 36, (12 + column, 18 + row)))


@pytest.mark.parametrize("side", [1001, 1003, 1004, 1006, 1024])
def test_random_holes_on_large_boards_are_tiled(side):
    chance = random.Random(side)
    holes = [(chance.randrange(side), chance.randrange(side)) for _ in range(2)]
    check_text(HoledSquare(side, holes[0]))
    puzzle = tromino(side, *holes[1])
    assert len(puzzle.tiling(construct.table(puzzle.encode())).table) == side**2 // 3


@pytest.mark.parametrize("band", [1, 100])
@pytest.mark.parametrize(
    "board", [HoledSquare(32, (31, 0)), HoledSquare(32, (9, 31)), HoledSquare(31, (0, 3))]
)
def test_the_text_does_not_depend_on_the_height_of_a_band(monkeypatch, band, board):
    whole = [streamed(board, style) for style in ("numbers", "colours")]
    monkeypatch.setattr(construct, "BAND_CELLS", band)
    assert [streamed(board, style) for style in ("numbers", "colours")] == whole


@pytest.mark.parametrize("side", [2**20, 2**20 - 2, 20_000])
def test_the_first_rows_of_a_vast_board_need_memory_only_for_its_side(side):
    board = construct.board(tromino(side, 5, 0).encode())
    tracemalloc.start()
    first = b"".join(itertools.islice(construct.stream(board, "numbers"), 2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**25 + 150 * side
    labels = first.splitlines()[0].split()
    assert (len(labels), labels.pop(5)) == (side, HOLE.encode())
    assert set(np.diff([0, *map(int, labels)]).tolist()) == {0, 1}


@pytest.mark.parametrize("board", [HoledSquare(8, (2, 5)), HoledSquare(13, (12, 0))])
def test_the_check_catches_any_one_wrong_cell(board):
    right = rule_for(board).rows(0, board.side)
    assert sum(len(w.cells) for w in checked(board, np.array_split(right, 3), True)) == board.side
    for cell in np.ndindex(right.shape):
        colour, corner = divmod(int(right[cell]), 1 << COLOUR_SHIFT)
        faults = [(colour, other) for other in {0, 1, 2, 3, NO_PIECE} - {corner}]
        faults += [((colour + 1) % 4, corner)] * (corner != NO_PIECE)
        for new_colour, new_corner in faults:
            wrong = right.copy()
            wrong[cell] = new_colour << COLOUR_SHIFT | new_corner
            with pytest.raises(SolverFailed):
                list(checked(board, np.array_split(wrong, 3), coloured=new_colour != colour))


def test_the_check_catches_a_misplaced_hole_a_wrong_height_and_one_colour_for_all():
    board = HoledSquare(8, (2, 1))
    right = rule_for(board).rows(0, 8)
    for claimed, bands in [
        (HoledSquare(8, (1, 2)), [right]),
        (board, []),
        (board, [right, rule_for(HoledSquare(8, (0, 0))).rows(4, 8)]),
        (board, [right % (1 << COLOUR_SHIFT)]),
    ]:
        with pytest.raises(SolverFailed):
            list(checked(claimed, bands, coloured=True))


@pytest.mark.parametrize(
    "pieces",
    [
        [tw.Piece(L, count=16)],
        [tw.Piece(L, count=(3, 20), moves="turn")],
        [tw.Piece(L, count=(0, 2)), tw.Piece(SLIDING[1], count=(1, "any"))],
        [tw.Piece(cells, count="any", moves="slide") for cells in SLIDING],
    ],
)
@pytest.mark.parametrize("offset", [(0, 0), (-30, 11), (0.25, -7.5)])
def test_a_users_own_board_is_recognised_at_any_offset(pieces, offset):
    region = shapely.box(0, 0, 7, 7) - shapely.box(6, 2, 7, 3)
    puzzle = tw.Puzzle(shapely.transform(region, lambda xy: xy + offset), pieces)
    assert construct.board(puzzle.encode()) == HoledSquare(7, (6, 4))
    result = tw.solve(puzzle)
    assert (result.solver, len(result.tiling.placements)) == ("construct", 16)


ANY = [tw.Piece(L, count="any")]
HOLED = square(4, (1, 1))


@pytest.mark.parametrize(
    "puzzle",
    [
        tw.Puzzle(square(4), ANY),
        tw.Puzzle(tw.rectangle(3, 5), ANY),
        tw.Puzzle([*square(4, (0, 0), (1, 1)), (4, 0)], ANY),
        tw.Puzzle(HOLED, ANY, goal="min-pieces"),
        tw.Puzzle(HOLED, ANY, optional=[(0, 0)]),
        tw.Puzzle(HOLED, ANY, symmetry="half-turn"),
        tw.Puzzle(HOLED, ANY, moves="slide"),
        tw.Puzzle(HOLED, [tw.Piece(L, count=4)]),
        tw.Puzzle(HOLED, [tw.Piece(L, count=(6, "any"))]),
        tw.Puzzle(HOLED, [*ANY, tw.Piece(L, count=1)]),
        tw.Puzzle(HOLED, [*ANY, tw.Piece(L, fixed=True)]),
        tw.Puzzle(HOLED, [*ANY, tw.Piece([(0, 0)], count="any")]),
        tw.Puzzle(HOLED, [tw.Piece(tw.rectangle(3, 1), count="any")]),
        tw.Puzzle(HOLED, ANY, "hexagon"),
    ],
)
def test_a_puzzle_that_asks_for_anything_else_is_not_a_board(puzzle):
    assert construct.board(puzzle.encode()) is None


def test_a_side_past_the_limit_is_refused():
    with pytest.raises(tw.InputError, match="--max-side"):
        construct.board(tw.load("tromino:n=21:hole=0,0").encode())


def test_a_board_too_large_to_hold_is_refused_before_it_is_made():
    with pytest.raises(tw.InputError, match="--max-cells"):
        construct.table(tw.load("tromino:n=20:hole=0,0").encode())


def test_streaming_loads_no_compiler():
    script = (
        "import sys, tilewright as tw; from tilewright.solvers import construct as c;"
        "board = c.board(tw.load('tromino:n=14').encode());"
        "next(c.stream(board, 'numbers')); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
