"""What every exhaustive solver in the registry must do. A new one needs no test of its own."""

import math
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from oracle import Kind, Small, plain, small_puzzles
from processes import descendants, running, wait_for
from solver_kinds import EXHAUSTIVE
from solver_kinds import OPTIMISERS as OPTIMISING
from tilewright.solvers import registry, scheduler
from tilewright.solvers.contract import Finished, Found, Request
from tilewright.stopping import StopToken

LICENSED_VARIABLES = {"gurobi": 2000, "cplex": 1000}
DOMINO = ((0, 0), (1, 0))
CORNER = ((0, 0), (1, 0), (0, 1))
SKEW = ((0, 0), (1, 0), (1, 1), (2, 1))

each_solver = pytest.mark.parametrize("solver", EXHAUSTIVE)
each_optimiser = pytest.mark.parametrize("solver", OPTIMISING)


def board(width, height):
    return frozenset((x, y) for x in range(width) for y in range(height))


def skews(side):
    return tw.Puzzle(sorted(board(side, side)), [tw.Piece(SKEW, count="any")], goal="max-area")


def answers(solver, model, **request):
    """The solutions and the last event, before they are verified or filtered."""
    task = "optimise" if model.costs is not None else "list" if "limit" in request else "first"
    *events, last = scheduler.run(model, Request(solver=solver, task=task, **request))
    assert isinstance(last, Finished)
    batches = [event.batch for event in events if isinstance(event, Found)]
    return [tiling for batch in batches for tiling in model.tilings(batch)], last


def assert_lists(solver, model, expected):
    tilings, last = answers(solver, model, limit=None, workers=2)
    assert last.stop == "done"
    assert len(tilings) == len(expected)
    assert set(map(plain, tilings)) == set(expected)


@each_solver
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("t", 2),
        pytest.param("t-arrow", 1, marks=pytest.mark.slow),
        pytest.param("t-rhombus", 4, marks=pytest.mark.slow),
        pytest.param("t-fat", 2, marks=pytest.mark.slow),
        pytest.param("trinity", 1, marks=pytest.mark.slow),
        pytest.param("serenity", 12, marks=pytest.mark.slow),
        pytest.param("whale", 1, marks=pytest.mark.slow),
        pytest.param("tile-match", 8, marks=pytest.mark.slow),
    ],
)
def test_counts_are_the_published_ones(solver, name, count):
    model = tw.build(name)
    if model.variables > LICENSED_VARIABLES.get(solver, math.inf):
        pytest.skip("past the free licence")
    assert tw.count(model, solver=solver) == count


@pytest.mark.slow
@pytest.mark.parametrize("solver", [s for s in EXHAUSTIVE if s not in LICENSED_VARIABLES])
def test_boat_is_solved(solver):
    assert len(tw.solve("boat", solver=solver).tiling.placements) == 21


@each_solver
def test_a_limit_gives_that_many_different_tilings(solver):
    tilings, last = answers(solver, tw.build("dominoes:width=6:height=6"), limit=5, seed=3)
    assert (len(tilings), len(set(map(plain, tilings))), last.stop) == (5, 5, "done")


@each_solver
def test_no_tiling_is_proved_by_the_solver_itself(solver):
    mutilated = Small(board(4, 4) - {(0, 0), (3, 3)}, (Kind(DOMINO),))
    tilings, last = answers(solver, tw.build(mutilated.puzzle()))
    assert (tilings, last.stop) == ([], "done")


@each_solver
def test_solutions_inside_one_another_and_the_empty_one_are_all_listed(solver):
    small = Small(board(3, 2), (Kind(DOMINO),), optional=board(3, 2))
    expected = small.tilings()
    assert len(expected) == 22
    assert_lists(solver, tw.build(small.puzzle()), expected)


@each_solver
def test_piece_bounds_and_weighted_constraints_hold(solver):
    small = Small(board(5, 2), (Kind(DOMINO, 1, 3), Kind(CORNER)))
    model = tw.build(small.puzzle())
    weights = np.arange(model.variables) % 5 - 2
    model = model.constrain(np.arange(model.variables), weights=weights, at_least=-1, at_most=0)
    places = [plain(model.puzzle.tiling(row[None], partial=True)) for row in model.table]
    weight = {place: w for (place,), w in zip(places, weights, strict=True)}
    expected = [t for t in small.tilings() if -1 <= sum(map(weight.get, t)) <= 0]
    assert 0 < len(expected) < len(small.tilings())
    assert_lists(solver, model, expected)


@pytest.mark.slow
@each_solver
def test_bounds_that_cross_mean_no_tiling(solver):
    model = tw.build("dominoes:width=4:height=4").constrain([0, 1, 2], at_least=2, at_most=1)
    assert_lists(solver, model, [])


@pytest.mark.slow
@each_solver
def test_distinct_counts_orbits(solver):
    small = Small(board(4, 4), (Kind(DOMINO),))
    assert tw.count(small.puzzle(), solver=solver, distinct=True) == small.distinct() == 9


@pytest.mark.slow
@each_solver
@settings(max_examples=25)
@given(small=small_puzzles(most_tilings=60))
def test_listing_agrees_with_brute_force(solver, small):
    if (model := tw.build(small.puzzle())).variables:
        assert_lists(solver, model, small.tilings())
    assert tw.count(model, solver=solver) == len(small.tilings())


@each_optimiser
def test_incumbents_improve_until_the_published_optimum_is_proved(solver):
    tilings, last = answers(solver, tw.build(skews(6)))
    areas = [tiling.objective for tiling in tilings]
    assert areas == sorted(set(areas))
    assert (areas[-1], last.bound, last.stop) == (8 * 4, 8 * 4, "done")


@each_optimiser
@pytest.mark.parametrize(
    "unit", [1 / 3, *(pytest.param(unit, marks=pytest.mark.slow) for unit in (1, 1e-9, 1e11, -0.7))]
)
def test_costs_that_differ_by_a_millionth_are_told_apart(solver, unit):
    costs = 2 * unit, 3 * unit * (1 - 1e-6)
    small = Small(board(4, 4), (Kind(DOMINO, cost=costs[0]), Kind(CORNER, cost=costs[1])))
    best = min(sum(costs[piece] for piece, _ in tiling) for tiling in small.tilings())
    result = tw.solve(small.puzzle(goal="min-cost"), solver=solver)
    assert result.status == "optimal"
    assert result.objective == pytest.approx(best, rel=1e-9, abs=0)


@pytest.mark.slow
@each_optimiser
@settings(max_examples=25)
@given(
    small=small_puzzles(most_cells=9),
    goal=st.sampled_from(["max-area", "max-value", "min-pieces", "min-cost"]),
)
def test_optima_agree_with_brute_force(solver, small, goal):
    worth = {
        "max-area": [len(kind.cells) for kind in small.kinds],
        "min-pieces": [1] * len(small.kinds),
    }.get(goal, [kind.cost for kind in small.kinds])
    allowed, best = (replace(small, optional=small.region), max) if "max" in goal else (small, min)
    values = [sum(worth[piece] for piece, _ in tiling) for tiling in allowed.tilings()]
    result = tw.solve(small.puzzle(goal=goal), solver=solver)
    assert result.status == ("optimal" if values else "infeasible")
    assert result.objective == best(values, default=None)


@pytest.mark.parametrize("solver", sorted(set(EXHAUSTIVE) - set(OPTIMISING)))
def test_a_solver_that_cannot_optimise_says_so(solver):
    with pytest.raises(tw.SolverUnavailable, match="max-area"):
        tw.solve(skews(4), solver=solver)


@each_solver
def test_a_count_past_64_bits_is_exact_or_cut_short(solver):
    free = tw.Puzzle(tw.rectangle(9, 9), [tw.Piece([(0, 0)], count="any")], goal="pack")
    with suppress(tw.CutShort):
        assert tw.count(free, solver=solver, time_limit=1) == 2**81


@each_solver
def test_running_out_of_time_is_not_taken_for_a_proof(solver):
    before = descendants()
    model = tw.build("dominoes:width=16:height=16")
    _, last = answers(solver, model, limit=None, stop=StopToken(0.3))
    assert last.stop == "time"
    assert not running(descendants() - before)


@each_solver
def test_tilings_stream_and_closing_leaves_nothing_running(solver):
    before = descendants()
    with closing(tw.tilings("dominoes:width=12:height=12", solver=solver)) as tilings:
        assert len(next(tilings).placements) == 72
        helpers = descendants() - before
    wait_for(lambda: not running(helpers), seconds=10)


@pytest.mark.slow
@each_optimiser
def test_the_best_so_far_and_a_bound_survive_the_time_limit(solver):
    result = tw.solve(skews(16), solver=solver, time_limit=8, workers=1)
    assert result.status in ("feasible", "optimal")
    assert 200 <= result.objective <= result.bound <= 256


@each_solver
def test_an_unknown_option_is_refused(solver):
    with pytest.raises(tw.InputError, match="no_such_option"):
        tw.solve("dominoes:width=2:height=2", solver=solver, options={"no_such_option": 1})


@each_solver
def test_the_version_is_a_number(solver):
    assert any(part[0].isdigit() for part in registry.solver(solver).version().split())
