"""Expressions mean what the same arithmetic means in NumPy, and misuse gets a clear error."""

import pickle

import numpy as np
import pandas as pd
import pulp
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import tilewright as tw
from random_expressions import MODEL, VALUES, X, random_constraint, variables

x, p = MODEL.x, MODEL.placements
v = tw.variable("v", kind="integer", lower=0, upper=3, size=3)
a = tw.variable("a")


def is_admitted(model, used, values):
    named = {"a": values[0], "b": values[1:]}
    given = model.others.in_order(named)[None] if model.others else None
    try:
        return bool(model.tilings(np.flatnonzero(used)[None], given))
    except tw.WrongTiling:
        return False


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_a_random_constraint_admits_what_fractions_admit(seed):
    holds, chance = random_constraint(seed), np.random.default_rng(seed)
    model = MODEL.subject_to(holds(x, *variables()))
    for used, values in zip(chance.permutation(X), chance.permutation(VALUES)[:6], strict=False):
        assert is_admitted(model, used, values) == np.all(holds(used, values[0], values[1:]))


@pytest.mark.parametrize(
    "total",
    [
        lambda w: (w * x).sum(),
        lambda w: (x * w.to_numpy()).sum(),
        lambda w: x @ w.sort_values(),
        lambda w: w.to_numpy() @ x,
        lambda w: list(w) @ x,
        lambda w: sparse.csr_array(w.to_numpy()[None]) @ x,
        lambda w: (sparse.coo_matrix(np.diag(w)) @ x).sum(),
        lambda w: (w * x).sum(by=p.y).sum(),
        lambda w: (w * x[p.x > 0]).sum() + x[p.x <= 0] @ w[p.x <= 0].to_numpy(),
        lambda w: sum(weight * each for weight, each in zip(w, x, strict=True)),
        lambda w: -(w - w * (x + 1)).sum() / 1,
    ],
)
def test_each_way_to_write_a_sum_gives_the_same_model(total):
    weights = p.x * 3 - p.y + 1.0
    assert MODEL.minimise(total(weights)).digest == MODEL.with_costs(weights).digest
    short = MODEL.constrain(p.index, weights=weights, at_most=20)
    assert MODEL.subject_to(total(weights) <= 20).digest == short.digest


def test_sums_by_groups_go_with_numbers_by_their_labels():
    sums = x[p.orientation == 0].sum(by=p.y)
    short = MODEL.constrain(p.orientation == 0, by=p.y, at_most=[1, 2, 0])
    for bounds in ([1, 2, 0], {2: 0, 0: 1, 1: 2}, pd.Series([0, 2, 1], index=[2, 1, 0])):
        assert MODEL.subject_to(sums <= bounds).digest == short.digest


def test_decimal_weights_on_placements_are_exact_and_suit_every_solver():
    flat = x[p.orientation == 0].sum()
    model = MODEL.subject_to(0.1 * flat <= 0.2, 0.1 * flat >= 0.3 - 0.1)
    expected = sum(used[p.orientation == 0].sum() == 2 for used in X)
    assert tw.count(model, solver="search") == expected > 0


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_weights_that_partly_cancel_stay_whole(seed):
    assert MODEL.subject_to(random_constraint(seed)(x, *variables())).others.is_whole.all()


def test_a_model_with_variables_survives_pickling():
    model = MODEL.subject_to(x.sum(by=p.y) <= v).minimise(v.sum())
    again = pickle.loads(pickle.dumps(model))
    assert (again.digest, again.all_variables) == (model.digest, MODEL.variables + 3)
    assert model.digest != MODEL.subject_to(x.sum(by=p.y) <= 2 * v).minimise(v.sum()).digest


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: x * x, "product of variables"),
        (lambda: a * x.sum(), "product of variables"),
        (lambda: v @ v, "product of variables"),
        (lambda: 1 / a, "product of variables"),
        (lambda: 0 <= a <= 1, "chained comparison"),
        (lambda: v[0] == 1 or v[1] == 1, "not true or false"),
        (lambda: a < 1, "use <=, >= or =="),
        (lambda: a != 1, "use <=, >= or =="),
        (lambda: x + v, "lengths do not match: 17 entries against 3"),
        (lambda: v * [1, 2], "lengths do not match"),
        (lambda: v[:1] <= v, "lengths do not match"),
        (lambda: np.ones((2, 4)) @ v, "lengths do not match"),
        (lambda: x[[True, False]], "lengths do not match"),
        (lambda: x.sum(by=[1, 2]), "lengths do not match"),
        (lambda: x.sum(by=p.y) + x.sum(by=p.y + 1), "different groups"),
        (lambda: x[(p.x > 0).astype(int)], "True and False"),
        (lambda: p.cx @ x, "on the right of @"),
        (lambda: v[3], "no entry 3"),
        (lambda: a + np.nan, "only with numbers"),
        (lambda: a * "2", "only with numbers"),
        (lambda: a * np.inf, "finite"),
        (lambda: tw.variable("b", kind="integr"), 'did you mean "integer"'),
        (lambda: tw.variable("b", kind="integer", lower=0.2, upper=0.8), "no integer value"),
        (lambda: tw.variable("b", lower=[1, 2], size=3), "one for each of its 3"),
        (lambda: tw.variable(""), "name"),
        (lambda: MODEL.subject_to(a <= tw.variable("a")), 'two variables are called "a"'),
        (lambda: MODEL.subject_to(a <= 1).minimise(tw.variable("a")), "two variables"),
        (lambda: MODEL.subject_to(a <= 1, name="n").subject_to(a >= 0, name="n"), "two constr"),
        (lambda: MODEL.subject_to(True), "takes comparisons"),
        (lambda: MODEL.subject_to(a <= 1, "n"), "name="),
        (lambda: MODEL.subject_to(tw.build("t").x.sum() <= 1), "other placements"),
        (lambda: MODEL.minimise(v), r"\.sum\(\)"),
        (lambda: MODEL.maximise(3), "must be an expression"),
        (lambda: tw.solve(MODEL.subject_to(a >= x.sum()).maximise(a)), 'unbounded.*"a" from ris'),
        (lambda: tw.relax(MODEL.subject_to(a <= v).minimize(a)), 'unbounded.*"a" from falling'),
    ],
)
def test_misuse_is_named(misuse, cause):
    with pytest.raises(tw.InputError, match=cause):
        misuse()


def test_what_is_added_in_pulp_comes_back():
    problem = MODEL.to_pulp()
    xs = problem.variablesDict()
    worst = problem.add_variable("worst", 0, None, pulp.LpInteger)
    for _, group in p.groupby("y"):
        problem += pulp.lpSum(xs[f"x{j}"] for j in group.index) <= worst
    problem.setObjective(worst + 0.5)
    xs["x0"].upBound = 0
    best = min(np.bincount(p.y, used).max() for used in X if not used[0])
    model = MODEL.with_pulp(problem)
    result = tw.solve(model, solver="highs")
    assert (result.objective, result.values) == (best + 0.5, {"worst": best})
    assert 0 not in model.columns(result.tiling.table)
    again = model.to_pulp()
    assert model.with_pulp(again).digest == model.digest
    again.solve(pulp.PULP_CBC_CMD(msg=False))
    assert model.from_pulp(again).values == {"worst": best}


def test_a_pulp_problem_that_drops_the_models_own_rows_is_refused():
    problem = MODEL.to_pulp()
    with pytest.raises(tw.InputError, match="the constraint c"):
        MODEL.constrain([0], at_most=0).with_pulp(problem)
