"""`longest_joint`, `connected` and `bonus`, with every solver, export and command.

The counts come from plain filters over listed tilings.
"""

import json
from collections import Counter
from dataclasses import replace

import highspy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from plane_oracle import LATTICES, random_plane
from shell import refusal, run_json
from solver_kinds import EXHAUSTIVE, OPTIMISERS

DOMINO = tw.Piece(tw.rectangle(2, 1), "D", count="any")
CORNER = tw.Piece(tw.from_ascii("#.\n##"), "V", count=2)
GEMS = """
goal = "max-value"
region.rectangle = [4, 3]
pieces = [
    { name = "gem", rectangle = [1, 1], count = [0, 3], cost = 1 },
    { name = "sword", rectangle = [4, 1], count = [0, 2], cost = 5 },
    { name = "shield", rectangle = [2, 2], count = [0, 2], cost = 8 },
]
rules = [{ touch = ["gem", "sword"], bonus = 2 }]
"""


def joints(width, height, pieces, longest):
    return tw.Puzzle(tw.rectangle(width, height), pieces, rules=[{"longest_joint": longest}])


def two_corners(which, side=4):
    return tw.Puzzle(tw.rectangle(side, side), [CORNER], goal="pack", rules=[{"connected": which}])


@pytest.fixture
def gems(tmp_path):
    (tmp_path / "gems.toml").write_text(GEMS)
    return tmp_path / "gems.toml"


COUNTS = [
    (joints(6, 5, [DOMINO], 3), 0),
    (joints(6, 5, [DOMINO], 4), 6),
    (joints(6, 5, [DOMINO], 5), 134),
    (joints(6, 4, tw.polyominoes(3, count="any"), 2), 2),
    (joints(6, 4, tw.polyominoes(3, count="any"), 3), 104),
    (two_corners("covered"), 228),
    (two_corners("empty"), 78),
]
QUICK = ("auto", "search")


@pytest.mark.parametrize(
    "solver",
    [*QUICK, *(pytest.param(s, marks=pytest.mark.slow) for s in EXHAUSTIVE if s not in QUICK)],
)
@pytest.mark.parametrize(("puzzle", "total"), COUNTS)
def test_the_known_counts(puzzle, total, solver):
    assert tw.count(puzzle, solver=solver) == total


@pytest.mark.parametrize("solver", ["auto", *OPTIMISERS])
def test_gems_beside_a_sword_are_worth_more(gems, solver):
    result = tw.solve(gems, solver=solver)
    assert (result.status, result.objective, dict(result.values)) == ("optimal", 21, {})


def packing(seed, lattice, joined, rules=()):
    """A random puzzle with cells that may stay empty, and at most 600 tilings before its rules."""
    plane = random_plane(seed, lattice, rules, joined=joined)
    for step in 1, 2, 3, 5:
        looser = replace(plane, optional=plane.region[::step])
        if looser.covers(600):
            return looser
    return plane


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize("rule", ["covered", "empty", "longest_joint"])
@settings(max_examples=4)
@given(seed=st.integers(0, 10**6), joined=st.booleans())
def test_packings_agree_with_a_brute_force(lattice, rule, seed, joined):
    plane = packing(seed, lattice, joined, (rule,))
    expected, model = plane.tilings(), tw.build(plane.puzzle())
    assert len(tw.solve(model, all=True, solver="search").tilings) == len(expected)
    assert tw.count(model, distinct=True, solver="search") == plane.distinct(expected)


@pytest.mark.parametrize("rule", ["covered", "empty"])
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6), lattice=st.sampled_from(list(LATTICES)), joined=st.booleans())
def test_a_tree_exists_for_just_the_connected_tilings(rule, seed, lattice, joined):
    """`search` tries one tree only, so this is the test that no other gets through."""
    plane = packing(seed, lattice, joined, (rule,))
    assert tw.count(plane.puzzle(), solver="sat") == len(plane.tilings())


@pytest.mark.parametrize("solver", ["search", "highs"])
@settings(max_examples=6)
@given(
    seed=st.integers(0, 10**6),
    lattice=st.sampled_from(list(LATTICES)),
    bonus=st.sampled_from([2, 0.25, -1.5]),
)
def test_the_best_with_bonuses_agrees_with_a_brute_force(solver, seed, lattice, bonus):
    plane = random_plane(seed, lattice, ("touch",), joined=seed % 3 == 0)
    kinds = [replace(kind, count=(0, 1 + (n == 0))) for n, kind in enumerate(plane.kinds)]
    plane = replace(plane, kinds=kinds, optional=plane.region)
    first, second = plane.rules[0]["touch"]
    plane.rules[0]["bonus"] = bonus
    if tilings := plane.covers(1500):
        best = max(len(t) + bonus * sum(plane.touching(first, second, t)) for t in tilings)
        result = tw.solve(plane.puzzle(goal="max-value"), solver=solver)
        assert (result.status, result.objective) == ("optimal", best)


@pytest.mark.parametrize("solver", ["search", "cpsat"])
def test_the_best_packing_in_one_part(solver):
    """The two precious cells are at the ends of a row, so all between must be covered too."""
    ends = [tw.Piece([(x, 0)], cost=10, fixed=True) for x in (0, 4)]
    pieces = [*ends, tw.Piece([(0, 0)], count="any", cost=-1)]
    rules = [{"connected": "covered"}]
    puzzle = tw.Puzzle(tw.rectangle(5, 2), pieces, goal="max-value", rules=rules)
    assert tw.solve(puzzle, solver=solver).objective == 17


def test_where_every_cell_is_covered_only_the_region_matters():
    def count(drawing, which):
        return tw.count(tw.Puzzle(tw.from_ascii(drawing), [DOMINO], rules=[{"connected": which}]))

    assert (count("####", "covered"), count("##.##", "covered"), count("##.##", "empty")) == (
        1,
        0,
        1,
    )


def test_rings_of_joints_round_a_torus_are_endless():
    def count(longest):
        return tw.count(replace(joints(2, 2, [DOMINO], longest), wrap="xy"))

    assert count(10**9) == count(2) == 0


def test_draws_and_distinct_lists_keep_the_rule():
    puzzle = two_corners("empty", side=3)
    every = tw.solve(puzzle, all=True).tilings
    drawn = Counter(tw.solve(puzzle, random=True, limit=20 * len(every), seed=1).tilings)
    assert set(drawn) == set(every)
    distinct = tw.solve(puzzle, all=True, distinct=True, solver="highs").tilings
    assert len(distinct) == tw.count(puzzle, distinct=True, solver="search") < len(every)


def test_a_variable_of_ones_own_goes_with_a_rules():
    model = tw.build(two_corners("empty"))
    top = tw.variable("top", kind="integer", lower=0, upper=9)
    model = model.subject_to(model.x @ model.placements.y == top)
    result = tw.solve(model.maximise(top))
    heights = [t.to_frame().y.sum() for t in tw.tilings(two_corners("empty"))]
    assert dict(result.values) == {"top": max(heights)}
    assert model.tiling(model.columns(result.tiling.table)).values["top"] == max(heights)
    with pytest.raises(tw.SolverUnavailable, match="takes no variables"):
        tw.solve(model, solver="search")


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
def test_an_exported_model_is_solved_outside_and_checked(gems, suffix):
    for puzzle, objective in (gems, 21), (two_corners("empty"), None):
        highs, answer = highspy.Highs(), gems.with_suffix(".sol")
        highs.silent()
        highs.readModel(str(tw.export(puzzle, gems.with_suffix(suffix))))
        highs.run()
        highs.writeSolution(str(answer), 0)
        assert tw.check(puzzle, answer).objective == objective


def test_check_counts_bonuses_from_the_shapes(gems):
    saved = run_json("solve", gems)
    placements = [
        {"piece": "sword", "wkt": "POLYGON ((0 0, 4 0, 4 1, 0 1, 0 0))"},
        {"piece": "gem", "wkt": "POLYGON ((0 1, 1 1, 1 2, 0 2, 0 1))"},
        {"piece": "gem", "wkt": "POLYGON ((0 2, 1 2, 1 3, 0 3, 0 2))"},
    ]
    saved["tilings"].append({"placements": placements})
    gems.with_suffix(".json").write_text(json.dumps(saved))
    for source in gems, tw.build(gems):
        assert [t.objective for t in tw.check(source, gems.with_suffix(".json")).tilings] == [21, 9]


def test_a_bonus_plays_no_part_under_another_goal(gems):
    plain = replace(tw.load(gems), rules=[])
    assert tw.count(gems, goal="cover") == tw.count(plain, goal="cover")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("longest_joint = 0", "longest_joint: it takes a whole number from 1 up"),
        ("connected = true", 'connected: it takes "covered" or "empty"'),
        ('connected = "coverd"', 'did you mean "covered"'),
        ('touch = ["gem", "gem"], bonus = "two"', "bonus is a number"),
        ('touch = ["gem", "gem"], bonus = nan', "bonus is a number"),
        ('apart = "all", bonus = 2', "bonus does not go with apart"),
    ],
)
def test_a_fault_is_named(gems, rule, cause):
    gems.write_text(GEMS.replace('touch = ["gem", "sword"], bonus = 2', rule))
    with pytest.raises(tw.InputError, match=f"gems.toml: rule 1: .*{cause}"):
        tw.solve(gems)


def test_check_names_cells_in_different_parts(tmp_path):
    tw.save(tw.solve(replace(two_corners("empty"), rules=[]), all=True), tmp_path / "all.json")
    tw.save(two_corners("empty"), tmp_path / "mine.toml")
    line = refusal("check", tmp_path / "mine.toml", tmp_path / "all.json", code=1)
    assert 'connected = "empty": the empty cells at' in line
