"""Where a backend's word cannot be taken as it comes."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from tilewright.solvers.answers import Answers, Bound, Solution
from tilewright.solvers.contract import Finished, Request

B = 10**9
FLOATING = ["highs", "cbc", "scip", "gurobi", "cplex"]
D = tw.build("dominoes:width=4:height=4")


@pytest.mark.parametrize("solver", FLOATING)
def test_weights_that_differ_in_their_ninth_digit_are_told_apart(solver):
    weights = [B - 1, B, B, 0, B - 1, B, B - 1]
    model = tw.build("dominoes:width=3:height=2")
    heavy = model.constrain(range(7), weights=weights, exactly=3 * B - 2)
    assert tw.count(heavy, solver=solver) == 2


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.sampled_from(FLOATING), st.sampled_from(["at_least", "at_most"]))
def test_heavy_rows_agree_with_sums_in_integers(seed, solver, sense):
    chance, model = np.random.default_rng(seed), tw.build("dominoes:width=4:height=3")
    weights = chance.choice([-1, 1, 1], model.variables) * (
        B - chance.integers(0, 3, model.variables)
    )
    sums = np.array([weights[model.columns(each.table)].sum() for each in tw.tilings(model)])
    edge = chance.choice(sums)
    heavy = model.constrain(range(model.variables), weights=weights, **{sense: edge})
    assert tw.count(heavy, solver=solver) == sum(
        sums >= edge if sense == "at_least" else sums <= edge
    )


@pytest.mark.parametrize(
    ("order", "size", "best"),
    [(4, (4, 5), 200), pytest.param(5, (7, 7), 571, marks=pytest.mark.slow)],
)
def test_a_scaled_objective_still_gives_the_optimum(order, size, best):
    costs = {4: (41, 53, 31, 59, 47), 5: (53, 41, 47, 59, 31, 61, 67, 43, 71, 97, 37, 73)}[order]
    pieces = [replace(piece, cost=c) for piece, c in zip(tw.polyominoes(order), costs, strict=True)]
    puzzle = tw.Puzzle(tw.rectangle(*size), pieces, goal="max-value")
    result = tw.solve(puzzle, solver="highs", options={"user_objective_scale": -3})
    assert (result.status, result.objective) == ("optimal", best)


def test_a_bound_that_a_solution_beats_proves_nothing():
    account = Answers(tw.build(D, "max-area"), Request())
    list(account.read([Solution(np.int32([0, 2])), Bound(-2), Finished()]))
    assert (account.finished().stop, account.finished().bound) == ("limit", None)


@pytest.mark.parametrize(
    ("solver", "option"),
    [
        ("cpsat", "fill_tightened_domains_in_response=true"),
        ("scip", "lp/solvefreq=-1"),
        ("cplex", "mip.strategy.search=2"),
        ("cbc", "maxIterations=1"),
        ("highs", "small_matrix_value=1000"),
    ],
)
def test_an_odd_option_gives_the_count_or_says_why_not(solver, option):
    try:
        outcome = tw.count(D, solver=solver, options=dict([option.split("=")]))
    except (tw.InputError, tw.CutShort) as error:
        outcome = type(error)
    assert outcome == {"scip": 36, "cplex": 36, "cbc": tw.CutShort}.get(solver, tw.InputError)


@pytest.mark.parametrize(
    ("solver", "option"),
    [("cbc", "tightenFactor=0.5"), ("cbc", "fixOnDj=0.5"), ("gurobi", "PoolGap=0")],
)
def test_an_option_that_is_not_known_to_be_safe_gives_no_complete_count(solver, option):
    with pytest.raises(tw.CutShort, match="not known to be safe"):
        tw.count(D, solver=solver, options=dict([option.split("=")]))


def test_a_start_that_an_option_fixes_is_not_called_optimal():
    model = D.with_costs(D.placements.orientation)
    worst = tw.solve(D.with_costs(D.placements.orientation, maximise=True)).tiling
    options = {"fix_variables_to_their_hinted_value": "true"}
    result = tw.solve(model, solver="cpsat", start=worst, options=options)
    assert (result.status, result.objective, result.bound) == ("feasible", 8, None)


def test_such_an_option_still_gives_a_tiling_but_no_proof_that_there_is_none():
    options = {"use_erwa_heuristic": "true"}
    assert tw.solve(D, solver="cpsat", options=options).status == "solved"
    none = D.constrain(D.placements.orientation == 0, exactly=3)
    assert tw.solve(none, solver="cpsat").status == "infeasible"
    assert tw.solve(none, solver="cpsat", options=options).status == "limit"


def test_cplex_stopped_by_an_objective_target_is_a_limit_and_no_failure():
    model = tw.build(tw.Puzzle(tw.rectangle(5, 5), tw.polyominoes(4), goal="max-area"))
    costs = -np.random.default_rng(0).integers(50, 99, model.variables)
    options = {"mip.limits.lowerobjstop": 0}
    result = tw.solve(model.with_costs(costs), solver="cplex", options=options)
    assert (result.status, result.stop) == ("feasible", "limit")
