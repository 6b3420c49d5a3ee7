"""Edge puzzles with tiles that flip, spare and repeated tiles, and the most tiles."""

import random
import tracemalloc

import pytest

import tilewright as tw
from solver_kinds import BACKENDS, EXHAUSTIVE
from tilewright.model.model import digests
from tilewright.puzzle.edges.tile_file import parse_tile_lists
from tilewright.puzzle.edges.tile_list import tile_list

COUNTS = {None: (1, 1), 2: (2, 2), "any": (0, 9), (0, 1): (0, 1)}


def views(tile):
    faces = [tuple(tile.sides), tuple(tile.sides)[::-1]][: 1 + (tile.moves == "flip")]
    return {face[k:] + face[:k] for face in faces for k in range(1 + 3 * (tile.moves != "slide"))}


def layouts(puzzle, gaps=False, laid=()):
    """By brute force: each is a tuple, in board order, of (tile number, view) or None."""
    used = [
        sum(each is not None and each[0] == n for each in laid) for n in range(len(puzzle.tiles))
    ]
    limits = [COUNTS[tile.count] for tile in puzzle.tiles]
    if len(laid) == puzzle.rows * puzzle.columns:
        if gaps or all(n >= least for n, (least, _) in zip(used, limits, strict=True)):
            yield laid
        return
    row, column = divmod(len(laid), puzzle.columns)
    above, left = row and laid[-puzzle.columns], column and laid[-1]
    twin = str.swapcase if puzzle.match == "case" else str
    outer = [row == 0, column == puzzle.columns - 1, row == puzzle.rows - 1, column == 0]
    if gaps:
        yield from layouts(puzzle, gaps, (*laid, None))
    for number, tile in enumerate(puzzle.tiles):
        for view in views(tile) if used[number] < limits[number][1] else ():
            if (
                (not above or above[1][2] == twin(view[0]))
                and (not left or left[1][1] == twin(view[3]))
                and all(puzzle.border in (None, v) for v, o in zip(view, outer, strict=True) if o)
            ):
                yield from layouts(puzzle, gaps, (*laid, (number, view)))


def random_puzzle(seed, counts=tuple(COUNTS), labels="aAb", **keywords):
    chance = random.Random(seed)
    rows, columns = chance.choice([(1, 2), (3, 1), (2, 2), (2, 2)])
    while True:
        tiles = [
            tw.Tile(
                chance.choices(labels, k=4),
                moves=chance.choice(["flip", "flip", "turn", "slide"]),
                count=chance.choice(counts),
            )
            for _ in range(chance.randint(1, 5))
        ]
        least, most = (sum(COUNTS[tile.count][k] for tile in tiles) for k in (0, 1))
        if least <= rows * columns <= most:
            match, border = chance.choice(["case", "equal"]), chance.choice([None, None, None, "a"])
            return tw.EdgePuzzle(tiles, rows, columns, match=match, border=border, **keywords)


@pytest.mark.parametrize("seed", range(40))
def test_counts_are_those_of_brute_force(seed):
    puzzle = random_puzzle(seed)
    expected = len(list(layouts(puzzle)))
    assert tw.count(puzzle) == expected
    assert tw.count(puzzle, solver="search", options={"kernel": "merging"}) == expected
    assert len(tw.solve(puzzle, limit=300).tilings) == min(expected, 300)


@pytest.mark.parametrize("solver", EXHAUSTIVE)
def test_every_solver_lists_the_layouts(solver):
    puzzles = [random_puzzle(seed, labels="aAbBc") for seed in range(30)]
    sized = [(puzzle, n) for puzzle in puzzles if 0 < (n := len(list(layouts(puzzle)))) < 25]
    assert len(sized) >= 2
    assert [tw.count(puzzle, solver=solver) for puzzle, _ in sized[:2]] == [n for _, n in sized[:2]]


@pytest.mark.parametrize("seed", range(12))
def test_the_most_tiles_are_those_of_brute_force(seed):
    puzzle = random_puzzle(seed, [None, (0, 1)], "aAbBcd", goal="max-area")
    best = max(sum(map(bool, layout)) for layout in layouts(puzzle, gaps=True))
    result = tw.solve(puzzle, solver=[*BACKENDS, "auto"][seed % (len(BACKENDS) + 1)])
    assert (result.status, result.objective) == ("optimal", best)


@pytest.mark.parametrize("suffix", [".txt", ".json"])
@pytest.mark.parametrize("goal", ["cover", "max-area"])
def test_a_saved_layout_passes_the_check(tmp_path, suffix, goal):
    puzzles = (random_puzzle(seed, labels="aAbBc", goal=goal) for seed in range(8))
    solved = [(p, r) for p in puzzles if (r := tw.solve(p)).tilings]
    assert solved
    for puzzle, result in solved:
        tw.save(result, tmp_path / f"layout{suffix}")
        assert tw.check(puzzle, tmp_path / f"layout{suffix}").objective == result.objective


@pytest.mark.parametrize("seed", range(10))
def test_a_tile_list_keeps_moves_and_counts(seed):
    puzzle = random_puzzle(seed)
    (again,) = parse_tile_lists(tile_list(puzzle), "again")
    assert tw.count(again) == tw.count(puzzle)


def test_the_model_does_not_grow_with_tiles_times_labels():
    side = 8

    def label(*seam):
        return "o" if 0 in seam[1:2] or side in seam[1:2] else "{}{}x{}".format(*seam)

    tiles = [
        tw.Tile([label("h", y, x), label("v", x + 1, y), label("h", y + 1, x), label("v", x, y)])
        for y in range(side)
        for x in range(side)
    ]
    puzzle = tw.EdgePuzzle(tiles, match="equal", border="o")
    tracemalloc.start()
    model = tw.build(puzzle)
    entries, peak = model.rows.matrix.nnz, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert entries < 20 * model.variables
    assert peak < 2**25
    assert list(digests(model))[1:] == [
        "fc60fb3944afb6ec"
    ]  # by which the first release's checkpoints know it
    assert (tw.count(model), tw.count(model, distinct=True)) == (4, 1)
    assert tw.count(model, solver="cpsat") == 4
