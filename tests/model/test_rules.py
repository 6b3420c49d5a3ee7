"""Rules, colours, sides and joins against a plain filter over a brute force's tilings."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from plane_oracle import LATTICES, RULES, random_plane, random_tiles

seeds = st.integers(0, 10**6)
lattices = pytest.mark.parametrize("lattice", LATTICES)
PAIRS = [*combinations(RULES[:8], 2), ("longest_joint", "meet")]


def agree(plane, distinct=True):
    expected, model = plane.tilings(), tw.build(plane.puzzle())
    assert tw.count(model) == len(expected)
    assert len(tw.solve(model, all=True, no_symmetry=True).tilings) == len(expected)
    for kernel in ("sparse", "merging"):
        assert tw.count(model, solver="search", options={"kernel": kernel}) == len(expected)
    if distinct:
        assert tw.count(model, distinct=True) == plane.distinct(expected)
        assert len(tw.solve(model, all=True, distinct=True).tilings) == plane.distinct(expected)


@lattices
@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=4)
@given(seeds)
def test_each_rule_alone(lattice, rule, seed):
    agree(random_plane(seed, lattice, (rule,)))


@lattices
@pytest.mark.parametrize("rules", PAIRS, ids="+".join)
@settings(max_examples=2)
@given(seeds)
def test_each_pair_of_rules(lattice, rules, seed):
    agree(random_plane(seed, lattice, rules))


@lattices
@settings(max_examples=12)
@given(seeds, st.lists(st.sampled_from([r for r in RULES if r != "fault_free"]), max_size=1))
def test_joined_sides(lattice, seed, rules):
    agree(random_plane(seed, lattice, tuple(rules), joined=True))


@lattices
@settings(max_examples=12)
@given(seeds, st.booleans())
def test_coloured_cells(lattice, seed, joined):
    agree(random_plane(seed, lattice, joined=joined, coloured=True), distinct=False)


@lattices
@settings(max_examples=20)
@given(seeds)
def test_marked_sides(lattice, seed):
    agree(random_tiles(seed, lattice), distinct=False)


def test_two_cells_of_a_narrow_cylinder_match_at_both_their_seams():
    agree(random_tiles(24, "square"), distinct=False)


@lattices
@pytest.mark.parametrize("rule", RULES)
def test_the_check_of_a_rule_accepts_just_the_tilings_that_keep_it(lattice, rule):
    """The check shares nothing with the rows, so it is shown every tiling without the rule."""
    plane = random_plane(1, lattice, (rule,))
    ruled, expected, kept = plane.puzzle(), len(plane.tilings()), 0
    plane.rules = []
    for tiling in tw.tilings(plane.puzzle()):
        try:
            kept += bool(ruled.decode(tiling.table, tiling.table[:, 0] * 0, 1))
        except tw.WrongTiling as fault:
            assert f"breaks the rule {next(iter(ruled.rules[0]))}" in str(fault)
    assert kept == expected
