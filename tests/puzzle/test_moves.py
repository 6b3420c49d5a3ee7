import itertools
import subprocess
import sys

import pytest

import tilewright as tw
from edge_oracle import matches, random_puzzle, view
from tilewright.solvers.contract import Settings
from tilewright.tasks.solve.nearest import NearestRun


def start(puzzle):
    return tuple((view(t.sides, t.turns), t.moves, t.fixed) for t in puzzle.tiles)


def swapped(board, a, b):
    board = list(board)
    board[a], board[b] = board[b], board[a]
    return None if board[a][2] or board[b][2] else tuple(board)


def clicked(board, a):
    shown, moves, fixed = board[a]
    if moves == "slide" or fixed:
        return None
    return (*board[:a], (view(shown, 1), moves, fixed), *board[a + 1 :])


def is_solved(puzzle, board):
    return all(matches(puzzle, [tile[0] for tile in board[: k + 1]]) for k in range(len(board)))


def fewest_by_breadth_first_search(puzzle):
    places, layer, seen = range(len(puzzle.tiles)), {start(puzzle)}, {None}
    distance = 0
    while layer and not any(is_solved(puzzle, board) for board in layer):
        seen, distance = seen | layer, distance + 1
        after = {swapped(b, *pair) for b in layer for pair in itertools.combinations(places, 2)}
        layer = (after | {clicked(b, place) for b in layer for place in places}) - seen
    return distance if layer else None


def test_the_moves_solve_the_puzzle_and_no_fewer_do():
    longest = 0
    for puzzle in (p for p in map(random_puzzle, range(120)) if len(p.tiles) <= 4):
        run = NearestRun(puzzle, Settings(), 1)
        moves = run.result(tuple(run.tilings())).moves
        assert (None if moves is None else len(moves)) == fewest_by_breadth_first_search(puzzle)
        board = start(puzzle)
        for move in moves or ():
            at = [row * puzzle.columns + column for row, column in filter(None, move)]
            board = swapped(board, *at) if move.other else clicked(board, *at)
        assert is_solved(puzzle, board) == (moves is not None)
        longest = max(longest, len(moves or ()))
    assert longest > 5


def test_printed_moves_leave_a_layout_that_still_checks(tmp_path):
    command = [sys.executable, "-m", "tilewright", "solve", "tile-match", "--moves"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "# swap (0, 0) and" in printed or "# turn (0, 0)" in printed
    (tmp_path / "moves.txt").write_text(printed)
    assert tw.check("tile-match", tmp_path / "moves.txt").status == "solved"


def test_moves_are_for_edge_puzzles_only():
    with pytest.raises(tw.InputError, match="moves are for edge puzzles"):
        NearestRun("t", Settings(), 1)
