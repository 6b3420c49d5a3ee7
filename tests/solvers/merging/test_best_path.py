"""Optimising in `search`, against every tiling of a model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from oracle import small_puzzles
from plane_oracle import LATTICES, RULES, random_plane, random_tiles
from tilewright.solvers.merging import best_path

seeds = st.integers(0, 10**6)


def agree(puzzle, seed):
    """Sweeps begin one state wide, so that the bounds and the LP decide."""
    model, chance = tw.build(puzzle), np.random.default_rng(seed)
    costs = (
        chance.integers(-9, 9, model.variables) if seed % 3 else chance.normal(size=model.variables)
    )
    totals = [costs[model.columns(each.table)].sum() for each in tw.tilings(model)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(best_path, "FIRST_WIDTH", 1)
        result = tw.solve(model.with_costs(costs, maximise=seed % 2), solver="search")
    assert result.status == ("optimal" if totals else "infeasible")
    assert not totals or result.objective == pytest.approx((max if seed % 2 else min)(totals))


@settings(max_examples=60)
@given(small_puzzles(), st.sampled_from([(), "half-turn"]), seeds)
def test_any_supply_and_optional_cells(small, symmetry, seed):
    whole = len(small.region) == np.prod(np.ptp(list(small.region), axis=0) + 1)
    agree(small.puzzle(symmetry=symmetry if whole else ()), seed)


@settings(max_examples=30)
@given(st.sampled_from(list(LATTICES)), st.sampled_from([*RULES, "sides"]), seeds)
def test_rules_and_marked_sides(lattice, rule, seed):
    plane = random_tiles(seed, lattice) if rule == "sides" else random_plane(seed, lattice, (rule,))
    agree(plane.puzzle(), seed)


@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(*[st.integers(2, 5)] * 2, st.integers(1, 30), st.integers(1, 3)),
        min_size=1,
        max_size=3,
    )
)
def test_boxes_pushed_into_a_corner_are_worth_as_much_as_any(boxes):
    pieces = [
        tw.Piece(tw.rectangle(a, b), cost=cost, count=(0, most)) for a, b, cost, most in boxes
    ]
    puzzle = tw.Puzzle(tw.rectangle(9, 7), pieces, goal="max-value")
    ours, theirs = (tw.solve(puzzle, solver=solver) for solver in ("search", "highs"))
    assert (ours.status, ours.objective) == ("optimal", theirs.objective)


def test_a_pallet_reaches_its_area_bound():
    box = tw.Piece(tw.rectangle(7, 3), count="any")
    result = tw.solve(tw.Puzzle(tw.rectangle(43, 26), [box], goal="max-value"), solver="search")
    assert (result.status, result.objective) == ("optimal", 43 * 26 // 21)


def test_without_room_for_the_proof_the_best_so_far_is_not_called_optimal():
    result = tw.solve("antenna:side=12", solver="search", options={"memory": 1})
    assert (result.complete, result.stop) == (False, "memory")
    assert result.bound <= 0.7538 <= (result.objective or np.inf)
