"""Costs of very different sizes, against sums in fractions over every tiling."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import tilewright as tw
from solver_kinds import BACKENDS
from tilewright.model.costs import WholeCosts, exact, total, with_narrow_gaps

MODEL = tw.build("dominoes:width=4:height=5")
TILINGS = [MODEL.columns(each.table) for each in tw.tilings(MODEL)]
# By kind: the size of a cost's large part, the digits in that part, and the size of its small part.
KINDS = {
    "huge beside whole": (10**11, 3, 1),
    "huge beside cents": (10**8, 3, Fraction(1, 100)),
    "twelve digits": (1, 10**12 - 10, Fraction(1, 100)),
    "tiny": (Fraction(1, 10**9), 9, Fraction(1, 10**18)),
    "thirds": (10**6, 3, Fraction(1, 3)),
}
SLOW_KINDS = [pytest.param(k, marks=pytest.mark.slow) for k in KINDS if k != "twelve digits"]


def random_costs(kind, seed):
    """Few distinct large parts, so that the small parts decide."""
    chance, (large, digits, small) = np.random.default_rng(seed), KINDS[kind]
    parts = chance.choice(chance.integers(-digits, digits, 3), MODEL.variables).tolist()
    return [part * large + int(chance.integers(-9, 9)) * small for part in parts]


def optimum(costs, maximise):
    return (max if maximise else min)(sum(costs[j] for j in columns) for columns in TILINGS)


def with_a_giant(side, giant, five, four):
    pieces = [
        tw.Piece(tw.rectangle(2, 2), name="giant", cost=giant),
        *(replace(piece, cost=five) for piece in tw.polyominoes(5)),
        *(replace(piece, cost=four, name=f"{piece.name}4") for piece in tw.polyominoes(4)),
    ]
    return tw.Puzzle(tw.rectangle(side, side), pieces, goal="max-value")


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        (0.1 * 3, "3/10"),
        (1 / 3, "1/3"),
        (1 / 15, "1/15"),
        (0.5 + 1 / 3, "5/6"),
        (100000000000.0001, "100000000000.0001"),
        (-0.0, "0"),
    ],
)
def test_a_float_stands_for_the_number_that_was_typed(value, meant):
    assert exact(value) == Fraction(meant)
    whole, denominator, _ = WholeCosts.of(np.array([value, 1e-30]))
    assert Fraction(int(whole[0]), denominator) == Fraction(meant)


@pytest.mark.parametrize("seed", range(6))
def test_narrower_gaps_between_costs_keep_the_order_of_all_tilings(seed):
    whole = np.array(random_costs("huge beside whole", seed))
    shorter = with_narrow_gaps(whole, 10)
    before, after = (np.array([c[t].sum() for t in TILINGS]) for c in (whole, shorter))
    assert np.array_equal(np.sign(before - before[:, None]), np.sign(after - after[:, None]))
    assert abs(shorter).max() < 1000


def test_a_total_keeps_all_the_digits_that_a_float_has_room_for():
    assert total([1e12] * 10 + [0.03]) == 10000000000000.03
    assert total([1e12] * 10**4 + [1]) == 10**16 + 1


@pytest.mark.parametrize("solver", ["search", *BACKENDS])
@pytest.mark.parametrize("kind", ["twelve digits", *SLOW_KINDS])
def test_every_solver_proves_the_exact_optimum(solver, kind):
    seed = len(solver + kind)
    costs, maximise = random_costs(kind, seed), bool(seed % 2)
    result = tw.solve(MODEL.with_costs([float(c) for c in costs], maximise), solver=solver)
    assert result.status == "optimal"
    assert sum(costs[j] for j in MODEL.columns(result.tiling.table)) == optimum(costs, maximise)
    assert result.objective == float(optimum(costs, maximise))


@pytest.mark.parametrize("solver", ["search", "highs", "cpsat", "windows"])
def test_costs_too_far_apart_for_one_float_are_still_added_exactly(solver):
    costs = [Fraction(10**12) if j % 3 else Fraction(j, 10**20) for j in range(MODEL.variables)]
    result = tw.solve(MODEL.with_costs([float(c) for c in costs]), solver=solver)
    best = optimum(costs, False)
    if solver == "windows":  # it sees only the leading digits
        assert result.status == "feasible"
        assert result.bound < best
    else:
        assert result.status == "optimal"
        assert sum(costs[j] for j in MODEL.columns(result.tiling.table)) == best


@pytest.mark.parametrize(
    "solver", ["auto", "search", pytest.param("windows", marks=pytest.mark.slow), *BACKENDS]
)
def test_a_giant_piece_leaves_the_best_room_for_small_ones(solver):
    result = tw.solve(with_a_giant(5, 10**12, 5, 3), solver=solver)
    assert (result.status, result.objective) == ("optimal", 10**12 + 20)


@pytest.mark.parametrize("solver", ["search", pytest.param("highs", marks=pytest.mark.slow)])
def test_cents_count_beside_a_hundred_million(solver):
    result = tw.solve(with_a_giant(9, 10**8, 0.05, 0.03), solver=solver)
    assert (result.status, result.objective) == ("optimal", 100_000_000.72)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("maximise", [False, True])
def test_no_tiling_beats_the_relaxation(kind, maximise):
    """The relaxation of dominoes has whole corners, so its bound is also reached."""
    for seed in range(5):
        costs = random_costs(kind, seed)
        bound = tw.relax(MODEL.with_costs([float(c) for c in costs], maximise)).objective
        best = float(optimum(costs, maximise))
        assert bound >= best if maximise else bound <= best
        assert abs(bound - best) <= 1e-10 * max(map(abs, costs))


@pytest.mark.parametrize("suffix", ["lp", "mps"])
def test_an_exported_file_says_when_its_costs_are_too_spread(suffix, tmp_path):
    def text(*costs):
        return tw.export(with_a_giant(4, *costs), tmp_path / f"m.{suffix}").read_text()

    assert "too spread for a solver's tolerances" in text(10**8, 0.05, 0.03)
    assert "too small for a solver's tolerances" in text(9e-9, 5e-9, 3e-9)
    assert "tolerances" not in text(100, 0.05, 0.03)
