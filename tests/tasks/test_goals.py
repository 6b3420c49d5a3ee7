import pytest
from hypothesis import given, settings

import tilewright as tw
from oracle import small_puzzles
from proofs import SKEW, board, optimum
from tilewright.solvers.contract import Found

GOALS = ["pack", "max-area", "max-value", "min-pieces", "min-cost"]
BACKENDS = ["highs", "cpsat", "cbc", "scip", "gurobi", "cplex", "windows"]


def agree(small, goal, solvers):
    results = [tw.solve(small.puzzle(goal=goal), solver=solver, workers=1) for solver in solvers]
    answers = {(result.status, result.objective, result.bound) for result in results}
    status, best = optimum(small, goal)
    assert answers == {(status, best, best)}


@pytest.mark.parametrize("goal", GOALS)
@settings(max_examples=4)
@given(small=small_puzzles(most_cells=9))
def test_auto_and_the_backends_agree_with_brute_force(goal, small):
    agree(small, goal, ["auto", "cpsat"])


@pytest.mark.slow
@pytest.mark.parametrize("goal", GOALS)
@settings(max_examples=10)
@given(small=small_puzzles(most_cells=9))
def test_all_the_backends_agree_with_brute_force(goal, small):
    agree(small, goal, BACKENDS)


def skews(side):
    return board(side, side, SKEW).puzzle(goal="max-area")


def test_the_most_skew_tetrominoes_in_a_square_follow_oeis_a355477():
    results = [tw.solve(skews(side)) for side in range(1, 8)]
    assert [len(result.tiling.table) for result in results] == [0, 0, 1, 3, 4, 8, 9]
    assert {result.status for result in results} == {"optimal"}


@pytest.mark.parametrize("solver", ["auto", "highs"])
def test_ctrl_c_returns_the_best_so_far(solver):
    found = []

    def interrupt_after_a_tiling(event):
        if found:
            raise KeyboardInterrupt
        if isinstance(event, Found) and event.batch.size:
            found.append(event)

    result = tw.solve(skews(40), solver=solver, progress=interrupt_after_a_tiling)
    assert (result.status, result.stop) == ("feasible", "interrupted")
    assert result.objective == 4 * len(result.tiling.table) > 0


def test_a_time_limit_returns_the_best_so_far_and_a_bound():
    results = (tw.solve(skews(40), time_limit=seconds) for seconds in (6, 20, 60))
    result = next(result for result in results if result.objective)  # a busy machine needs longer
    assert (result.status, result.stop) == ("feasible", "time")
    assert result.objective < result.bound <= 1600
