"""Tilings that share few placements, and draws that are out of reach."""

from itertools import combinations

import pytest

import tilewright as tw
from shell import refusal, run_json

TROMINOES = tw.polyominoes(3, count="any")


def shared(tilings):
    """The most placements that two of the tilings have in common."""
    tables = [set(map(tuple, tiling.table.tolist())) for tiling in tilings]
    return max(len(one & other) for one, other in combinations(tables, 2))


def test_varied_tilings_share_less_than_the_first_of_a_list():
    puzzle = tw.Puzzle(tw.rectangle(6, 6), TROMINOES)
    varied, first = (tw.solve(puzzle, limit=3, varied=flag) for flag in (True, False))
    assert (varied.status, len(set(varied.tilings))) == ("solved", 3)
    assert shared(varied.tilings) <= 2 < shared(first.tilings)


def test_placements_that_every_tiling_has_do_not_stop_the_others_from_varying():
    tail = [(x, 0) for x in range(6, 18)]
    cells = [(x, y) for x in range(6) for y in range(6)] + tail
    result = tw.solve(tw.Puzzle(cells, TROMINOES), limit=2, varied=True)
    assert 4 <= shared(result.tilings) <= 8


@pytest.mark.parametrize(("solver", "width"), [("auto", 3), ("highs", 1)])
def test_if_there_are_fewer_tilings_all_are_given(solver, width):
    result = tw.solve(f"dominoes:width={width}:height=2", limit=9, varied=True, solver=solver)
    assert (result.complete, result.count, len(set(result.tilings))) == (True, width, width)


def test_no_tiling_is_proved():
    assert tw.solve("dominoes:width=3:height=3", limit=2, varied=True).status == "infeasible"


def test_the_command_takes_it_with_a_limit_only():
    assert len(run_json("solve", "dominoes", "--limit", 4, "--varied")["tilings"]) == 4
    assert "--limit" in refusal("solve", "dominoes", "--varied")


@pytest.mark.parametrize("more", [{"random": True}, {"distinct": True}, {"checkpoint": "run"}])
def test_it_goes_with_no_other_way_of_choosing(more):
    with pytest.raises(tw.InputError, match="varied"):
        tw.solve("dominoes", limit=2, varied=True, **more)


def test_a_draw_that_is_out_of_reach_is_refused_without_a_time_limit():
    with pytest.raises(tw.SolverUnavailable, match=r"no uniform draw is in reach.*--varied"):
        tw.solve(tw.Puzzle(tw.rectangle(30, 30), TROMINOES), random=True, workers=1)
