"""Variables of one's own, through every backend, file and task."""

import json
from collections import Counter

import numpy as np
import pytest

import tilewright as tw
from outside_solvers import READERS
from random_expressions import MODEL, VALUES, X, random_constraint, random_sums, variables
from solver_kinds import BACKENDS

slow = pytest.mark.slow
ELL = tw.Piece(tw.from_ascii("#.\n##"), count="any")
TROMINOES = tw.build(tw.Puzzle(tw.rectangle(6, 6), [ELL]))
COLUMN = TROMINOES.placements.cx.astype(int)
x, p = MODEL.x, MODEL.placements


def with_worst(**given):
    worst = tw.variable("worst", **given)
    return TROMINOES.subject_to(TROMINOES.x.sum(by=COLUMN) <= worst, name="columns"), worst


def most_in_a_column(tiling):
    return max(Counter(int(each.shape.centroid.x) for each in tiling.placements).values())


@pytest.mark.parametrize("solver", ["auto", *(pytest.param(each, marks=slow) for each in BACKENDS)])
def test_the_fewest_centroids_in_a_column_is_two_and_64_tilings_have_that(solver):
    model, worst = with_worst(kind="integer")
    result = tw.solve(model.minimise(worst), solver=solver)
    assert (result.status, result.objective, result.values) == ("optimal", 2, {"worst": 2})
    assert most_in_a_column(result.tiling) == 2
    assert "optimal, min-cost 2; worst = 2 (" in result.summary()
    assert tw.count(model.subject_to(worst <= 2), solver=solver) == 64


@pytest.mark.parametrize("solver", ["auto", *(pytest.param(each, marks=slow) for each in BACKENDS)])
def test_a_tiling_is_listed_once_however_many_values_suit_it(solver):
    model, _ = with_worst(kind="integer", lower=0, upper=1000)
    tilings = list(tw.tilings(model, solver=solver))
    assert Counter(map(most_in_a_column, tilings)) == {2: 64, 3: 98}
    assert all(each.values["worst"] >= most_in_a_column(each) for each in tilings)


def test_cpsat_lists_by_cuts_when_the_values_are_too_many_to_enumerate():
    many = tw.variable("many", "binary", size=40)
    assert tw.count(MODEL.subject_to(many.sum() >= x.sum()), solver="cpsat") == len(X) == 11


@pytest.mark.parametrize("solver", BACKENDS)
@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=slow) for s in range(1, 12))])
def test_random_expressions_agree_with_a_brute_force(solver, seed):
    seed += 100 * BACKENDS.index(solver)
    holds, sums, given = random_constraint(seed), random_sums(seed + 5), (x, *variables())
    worths = [
        [sums(used, v[0], v[1:]).sum() for v in VALUES if np.all(holds(used, v[0], v[1:]))]
        for used in X
    ]
    model = MODEL.subject_to(holds(*given))
    assert tw.count(model, solver=solver) == sum(map(bool, worths))
    result = tw.solve(model.maximise(sums(*given).sum()), solver=solver)
    best = max((worth for each in worths for worth in each), default=None)
    assert result.status == ("infeasible" if best is None else "optimal")
    assert result.objective == (None if best is None else float(best))


@pytest.mark.parametrize("solver", ["auto", *(each for each in BACKENDS if each != "cpsat")])
def test_a_real_variable_and_long_weights_reach_the_optimum(solver):
    weights = np.sqrt(np.random.default_rng(1).random((3, MODEL.variables)))
    peak = tw.variable("peak")
    result = tw.solve(MODEL.subject_to(weights @ x <= peak).minimise(peak + 1), solver=solver)
    best = (X @ weights.T).max(axis=1).min()
    assert result.status == "optimal"
    assert (result.values["peak"], result.objective) == pytest.approx((best, best + 1), rel=1e-9)


@pytest.mark.parametrize("solver", ["highs", "cbc", "cpsat"])
def test_a_big_m_leaks_nothing(solver):
    """A binary of 10^-9 would open the row to a solver that took it for 0."""
    flat, opened = x[p.orientation == 0].sum(), tw.variable("open", "binary")
    model = MODEL.subject_to(flat <= 2 + 10**9 * opened).maximise(flat - 10**12 * opened)
    result = tw.solve(model, solver=solver)
    assert (result.status, result.objective, result.values) == ("optimal", 2, {"open": 0})


@pytest.mark.parametrize("solver", ["highs", "cpsat"])
def test_free_integers_get_the_bounds_that_the_rows_imply(solver):
    matrix = np.random.default_rng(2).integers(-9, 9, (3, MODEL.variables))
    high, low = tw.variable("high", "integer"), tw.variable("low", "integer")
    model = MODEL.subject_to(matrix @ x <= high, matrix @ x >= low).minimise(high - low)
    result = tw.solve(model, solver=solver)
    assert (result.status, result.objective) == ("optimal", np.ptp(X @ matrix.T, axis=1).min())


@pytest.mark.parametrize("solver", ["highs", "gurobi"])
def test_heavy_weights_and_long_costs_on_integers_are_exact(solver):
    chance, (a, b) = np.random.default_rng(3), variables()
    size = MODEL.variables + 3
    weights, costs = (
        large * chance.integers(-2, 3, size) + chance.integers(-2, 3, size)
        for large in (10**9, 10**11)
    )
    every = np.array([[*used, *values] for used in X for values in VALUES])
    edge = int(np.median(every @ weights))

    def total(w):
        return x @ w[:-3] + a * w[-3] + b @ w[-2:]

    model = MODEL.subject_to(total(weights) <= edge).maximise(total(costs))
    result = tw.solve(model, solver=solver)
    best = (every @ costs)[every @ weights <= edge].max()
    assert (result.status, result.objective) == ("optimal", best)


def test_a_constant_in_the_objective_needs_no_backend():
    result = tw.solve(MODEL.minimise(x @ p.x + 0.25), solver="search")
    assert result.objective == result.bound == (X @ p.x).min() + 0.25


def test_a_solver_that_cannot_take_them_refuses(tmp_path):
    model, _ = with_worst(kind="real")
    for solver in ("search", "guided", "blocks", "matching"):
        with pytest.raises(tw.SolverUnavailable, match="takes no variables but the placements"):
            tw.solve(model, solver=solver)
    with pytest.raises(tw.SolverUnavailable, match='no real variable, such as "worst"'):
        tw.solve(model, solver="cpsat")
    with pytest.raises(tw.SolverUnavailable, match="no checkpoint"):
        tw.count(model, checkpoint=tmp_path)
    with pytest.raises(tw.InputError, match="variables of your own"):
        tw.estimate(model)
    with pytest.raises(tw.InputError, match="no variables"):
        tw.export(model, tmp_path / "never.dlx")


def test_distinct_moves_the_variables_with_the_board():
    """A variable for each column, which a mirror permutes. The rows alone say the same."""
    sums = TROMINOES.x.sum(by=COLUMN)
    each = tw.variable("each", "integer", 0, 2, size=6)
    plain = tw.count(TROMINOES.subject_to(sums <= 2), distinct=True)
    assert tw.count(TROMINOES.subject_to(sums == each), distinct=True) == plain < 32


def test_counts_by_piece_and_draws_keep_to_the_linked_rows():
    model, _ = with_worst(kind="integer", lower=0, upper=2)
    drawn = tw.solve(model, random=True, limit=5, seed=1).tilings
    assert [(most_in_a_column(each), each.values) for each in drawn] == [(2, {"worst": 2})] * 5
    assert tw.count(model, by=model.puzzle.names[0]) == {12: 64}


def test_a_model_without_placements_still_has_its_variables():
    model = tw.build(tw.Puzzle(tw.rectangle(1, 1), [ELL], goal="pack"))
    k = tw.variable("k", "integer")
    assert tw.solve(model.subject_to(2 * k <= 7 + model.x.sum()).maximise(k)).values == {"k": 3}
    assert tw.count(model.subject_to(k >= 7)) == 1
    assert tw.count(model.subject_to(2 * k == 7)) == 0


def test_values_are_saved_and_checked(tmp_path):
    model, worst = with_worst(kind="integer")
    model, path = model.minimise(worst), tmp_path / "best.json"
    tw.save(tw.solve(model, solver="highs"), path)
    saved = json.loads(path.read_text())
    assert saved["values"] == saved["tilings"][0]["values"] == {"worst": 2}
    assert tw.check(model, path).values == {"worst": 2}
    assert tw.check(model.puzzle, path).values == {}
    for values, fault in ({"worst": 1}, 'the constraint "columns"'), ({"worst": 2.5}, "whole"):
        path.write_text(json.dumps({"tilings": [saved["tilings"][0] | {"values": values}]}))
        with pytest.raises(tw.WrongTiling, match=fault):
            tw.check(model, path)


def test_a_start_without_values_gets_its_best_ones():
    model, worst = with_worst(kind="integer")
    start = next(each for each in tw.tilings(TROMINOES) if most_in_a_column(each) == 3)
    assert model.minimise(worst).tiling(model.columns(start.table)).values == {"worst": 3}
    heard = []
    result = tw.solve(model.minimise(worst), start=start, solver="cpsat", progress=heard.append)
    assert sorted(heard[0].batch[0]) == sorted(model.columns(start.table))
    assert (result.status, result.objective) == ("optimal", 2)


def test_the_relaxation_has_the_variables_too():
    model, worst = with_worst(kind="integer")
    relaxed = tw.relax(model.minimise(3 * worst + 1))
    assert (relaxed.objective, relaxed.others) == (7, {"worst": pytest.approx(2)})
    assert relaxed.duals[-6:].sum() == pytest.approx(-3)


@slow
def test_compare_takes_such_a_model():
    model, worst = with_worst(kind="integer")
    table = tw.compare({"min-max": model.minimise(worst)}, ["highs", "search"])
    assert list(table.objective.dropna()) == [2]
    assert table.variables.max() == TROMINOES.variables + 1


HOSTILE = [
    *("x0", "c1", "obj", "e5", "excess", "info", "nan", "End", "free", "st", "Bounds", "RHS"),
    *("a", "A", "a_0", "1st", "two words", 'q"\nEnd\n\\', "块\x00", "n" * 300, "+-<=:[]", "v0_x0"),
]


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
@pytest.mark.parametrize("solver", READERS)
def test_hostile_names_go_through_each_solver_and_back(solver, suffix, tmp_path):
    flat = x[p.orientation == 0].sum()
    model, objective, expected = MODEL, flat + 0.5, {}
    for number, name in enumerate(HOSTILE):
        kind, size = ("integer", "real")[number % 2], 2 if name == "a" else None
        lower, upper = [(None, None), (-50, None), (None, 40), (-60, -1)][number // 2 % 4]
        own = tw.variable(name, kind, lower, upper, size)
        model = model.subject_to(2 * own >= flat - 7 - 2 * number, name=name)
        objective += own.sum()
        expected[name] = -2.5 - number if kind == "real" else -2 - number
    unused = tw.variable("unused", "binary")
    model = model.minimise(objective + 0 * unused)
    best = 2.5 + sum(expected.values()) + expected["a"]
    solution = tmp_path / "answer.sol"
    reached = READERS[solver](tw.export(model, tmp_path / f"model{suffix}"), solution)
    result = tw.check(model, solution)
    assert (reached, result.objective) == pytest.approx((best, best))
    assert {name: np.max(result.values[name]) for name in HOSTILE} == pytest.approx(expected)
    text = (tmp_path / f"model{suffix}").read_text()
    assert " excess " in text
    assert max(map(len, text.splitlines())) < 255
