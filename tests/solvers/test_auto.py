import re
import subprocess
import sys
import threading
from contextlib import closing
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from oracle import small_puzzles
from proofs import DOMINO, ELL, STRAIGHT, TEE, board, mutilated, optimum, pentomino_copies
from tilewright.puzzle.goals import CELL_GOALS
from tilewright.solvers import registry, scheduler
from tilewright.solvers.contract import Chosen, Progress, Request


def picked(puzzle, **keywords):
    """The result, and the events that were heard."""
    heard = []
    return tw.solve(puzzle, progress=heard.append, **keywords), heard


@pytest.mark.parametrize(
    "puzzle",
    [
        "boomerang",
        pentomino_copies(15, 20, 5),
        pentomino_copies(20, 20, 5, goal="pack"),
        board(24, 24, ELL, TEE).puzzle(),
        board(12, 12, ELL, TEE).puzzle(symmetry="half-turn"),
    ],
    ids=["different pieces", "copies", "packing", "any number", "symmetry"],
)
def test_a_large_puzzle_is_solved_and_its_solver_is_named(puzzle):
    result, heard = picked(puzzle)
    assert result.status == "solved"
    assert result.solver == [event.solver for event in heard if isinstance(event, Chosen)][-1]


@settings(max_examples=12)
@given(small_puzzles(most_cells=9), st.sampled_from(list(CELL_GOALS)))
def test_auto_gives_the_answer_of_a_brute_force(small, goal):
    result = tw.solve(small.puzzle(goal=goal))
    assert (result.status, result.objective) == optimum(small, goal)


def test_candidates_that_take_turns_are_begun_once_and_keep_their_state(monkeypatch):
    monkeypatch.setattr(registry, "candidates", lambda solver: ("sparse", "guided"))
    seen = []
    hopeless = tw.build(tw.Puzzle(tw.rectangle(15, 14), tw.polyominoes(6)))
    before = set(threading.enumerate())
    with closing(scheduler.run(hopeless, Request(workers=1))) as events:
        for event in events:
            if isinstance(event, Progress) and (found := re.search(r"(\d+) descents", event.note)):
                seen.append(("guided", int(found[1])))
            elif isinstance(event, Progress) and event.fraction is not None:
                seen.append(("search", event.fraction))
            if len(list(groupby(name for name, _ in seen))) > 8 and ("guided", 2) in seen:
                break
    for solver in "search", "guided":
        done = [figure for name, figure in seen if name == solver]
        assert done == sorted(done)
    assert not set(threading.enumerate()) - before


def test_options_and_checkpoints_go_to_one_solver(tmp_path):
    assert tw.solve("boat", options={"kernel": "sparse"}).solver == "search"
    assert tw.solve("boomerang", checkpoint=tmp_path).solver == "guided"


@pytest.mark.parametrize(
    ("small", "kind"),
    [
        (mutilated(40), "colouring"),
        (board(50, 50, STRAIGHT), "colouring"),
        (board(30, 30, TEE), "parity"),
    ],
)
def test_a_board_too_large_to_search_out_gets_a_short_proof(small, kind):
    result = tw.solve(small.puzzle())
    assert (result.status, result.reason.kind, result.tilings) == ("infeasible", kind, ())


def test_a_large_board_with_a_tiling_gets_one():
    assert len(tw.solve(board(30, 30, DOMINO).puzzle()).tiling.table) == 450


def test_a_tiny_puzzle_loads_no_solver():
    code = "import sys, tilewright as tw; assert tw.solve('t').tiling; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "highspy", "ortools", "pulp", "pandas"}.intersection(loaded)
