"""The solvers for large regions that need no search of the whole."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tilewright as tw
from oracle import Kind, Small

Y = tw.Piece(tw.from_ascii("####\n.#.."), count="any")
DOMINO = Kind(((0, 0), (1, 0)))


def copies(names, count):
    return [tw.Piece(p.shape, p.name, count=count) for p in tw.polyominoes(5) if p.name in names]


@pytest.mark.parametrize(
    "puzzle",
    [
        tw.Puzzle(tw.rectangle(30, 30), [Y]),
        tw.Puzzle(tw.rectangle(35, 20), [Y]),
        tw.Puzzle(tw.rectangle(64, 60), copies("VL", 384)),
        tw.Puzzle(tw.rectangle(20, 30), copies("LPY", (30, 50))),
        tw.Puzzle(tw.rectangle(29, 33), [tw.Piece(tw.from_ascii("#.\n##"), count="any")]),
        tw.Puzzle([(x + 7, y - 3) for x in range(20) for y in range(10)], [Y]),
        tw.Puzzle(tw.box(10, 10, 6), [Y], "cube"),
        tw.Puzzle(
            tw.parallelogram(12, 9, "triangle"),
            tw.polyforms(3, "triangle", count="any"),
            "triangle",
        ),
    ],
)
def test_blocks_fill_a_box_and_keep_the_counts(puzzle):
    assert tw.solve(puzzle, solver="blocks").status == "solved"


def test_blocks_that_do_not_add_up_prove_nothing():
    result = tw.solve(tw.Puzzle(tw.rectangle(10, 5), [Y]), solver="blocks")
    assert (result.status, result.complete) == ("limit", False)


def test_blocks_refuse_a_region_with_a_hole():
    with pytest.raises(tw.SolverUnavailable, match="whole rectangle"):
        tw.solve("tromino:n=3:hole=0,0", solver="blocks")


@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=6))
def test_a_matching_is_the_brute_forces_answer(holes):
    region = frozenset((x, y) for x in range(4) for y in range(4)) - holes
    small = Small(region, (DOMINO,))
    status = tw.solve(small.puzzle(), solver="matching").status
    assert status == ("solved" if small.tilings() else "infeasible")
    most = max(map(len, Small(region, (DOMINO,), region).tilings()))
    best = tw.solve(small.puzzle(goal="max-area"), solver="matching")
    assert (best.status, best.objective) == ("optimal", 2 * most)


def test_a_matching_keeps_fixed_and_forbidden_placements():
    model = tw.build("dominoes:width=4:height=2")
    flat = model.placements.orientation == 0
    upright = tw.solve(model.constrain(flat, at_most=0), solver="matching").tiling
    assert {each.orientation for each in upright.placements} == {1}
    p = model.placements
    crossed = model.constrain(flat & (p.x == p.y), exactly=2)
    assert tw.solve(crossed, solver="matching").status == "infeasible"


@pytest.mark.parametrize(
    "model",
    [
        tw.Puzzle(
            tw.parallelogram(4, 4, "hexagon"), tw.polyforms(2, "hexagon", count="any"), "hexagon"
        ),
        tw.Puzzle(tw.rectangle(4, 4), [tw.Piece(tw.rectangle(2, 1), count=4)] * 2),
        tw.build("dominoes:width=2:height=2").with_costs(np.arange(4)),
        "tatami",
    ],
)
def test_matching_refuses_what_a_largest_matching_does_not_answer(model):
    with pytest.raises(tw.SolverUnavailable, match="matching"):
        tw.solve(model, solver="matching")
