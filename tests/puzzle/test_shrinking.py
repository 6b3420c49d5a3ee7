"""Dividing out a common factor never changes an answer. A built model is the unit grid itself."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from box_oracle import grid
from tilewright.geometry.figure import Figure, Frame
from tilewright.geometry.lattices import LATTICES
from tilewright.puzzle.lattice import shrinking

pytestmark = pytest.mark.filterwarnings("ignore:.*nowhere")


@pytest.fixture(autouse=True, scope="module")
def shrink_even_the_smallest():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shrinking, "LEAST_CELLS", 0)
        yield


def enlarged(lattice, cells, factor):
    if lattice.dimension == 3:
        return [tuple(np.multiply(c[:3], factor) + d) for c in cells for d in grid(*[factor] * 3)]
    outline = Frame(lattice, np.zeros(2)).shape(Figure(lattice, np.array(cells)))
    return shapely.transform(outline, lambda points: points * factor)


@st.composite
def puzzles(draw, goals):
    """A small region is cut into pieces at random, and everything is enlarged."""
    name = draw(st.sampled_from(["square", "square", "quarter-square", "triangle", "cube"]))
    lattice = LATTICES[name]
    sides = {"square": (3, 3), "quarter-square": (2, 1), "triangle": (2, 2), "cube": (2, 2, 2)}[
        name
    ]
    cells = sorted(grid(*sides, len(lattice.kinds)))
    owners = draw(st.lists(st.integers(0, 3), min_size=len(cells), max_size=len(cells)))
    parts = [[c for c, owner in zip(cells, owners, strict=True) if owner == n] for n in range(4)]
    factor, goal = draw(st.sampled_from([2, 3, 4][: 5 - lattice.dimension])), draw(goals)
    pieces = []
    for part in filter(None, parts[: 4 if "cover" in goal or "min" in goal else 3]):
        is_fixed = draw(st.integers(0, 5)) == 0
        count = None if is_fixed else draw(st.sampled_from([1, (0, 2)]))
        cost = draw(st.integers(1, 5))
        pieces.append(tw.Piece(enlarged(lattice, part, factor), "", count, None, cost, is_fixed))
    region = enlarged(lattice, cells, factor)
    moves = draw(st.sampled_from(["flip", "turn", "slide"]))
    return tw.Puzzle(region, pieces or [region], name, goal=goal, moves=moves)


@given(puzzles(st.sampled_from(["cover", "cover", "cover", "pack"])), st.booleans())
@settings(max_examples=80)
def test_shrinking_keeps_every_tiling(puzzle, distinct):
    whole = tw.build(puzzle)
    if puzzle.goal == "pack":
        assert puzzle.shrunk(keeps_every_tiling=True) is None
        assert tw.solve(puzzle).status == tw.solve(whole, solver="search").status
        return
    assert tw.count(puzzle, distinct=distinct) == tw.count(whole, distinct=distinct)
    assert set(tw.tilings(puzzle)) == set(tw.tilings(whole))


@given(puzzles(st.sampled_from(["min-cost", "min-pieces", "max-area", "max-value"])))
@settings(max_examples=40)
def test_shrinking_keeps_the_optimum(puzzle):
    if puzzle.shrunk(keeps_every_tiling=False):
        ours, whole = (tw.solve(each, solver="search") for each in (puzzle, tw.build(puzzle)))
        assert (ours.status, ours.objective, ours.bound) == (
            whole.status,
            whole.objective,
            whole.bound,
        )


def tangram(side):
    outlines = [
        [(0, 0), (4, 0), (2, 2)],
        [(0, 0), (2, 2), (0, 4)],
        [(4, 2), (4, 4), (2, 4)],
        [(2, 2), (3, 1), (4, 2), (3, 3)],
        [(4, 0), (4, 2), (3, 1)],
        [(2, 2), (3, 3), (1, 3)],
        [(0, 4), (1, 3), (3, 3), (2, 4)],
    ]
    pieces = [shapely.Polygon(np.multiply(outline, side // 4)) for outline in outlines]
    return tw.Puzzle(tw.rectangle(side, side), pieces, "quarter-square")


def test_a_tangram_of_side_100_is_solved_as_one_of_side_4():
    large, small = tangram(100), tangram(4)
    result = tw.solve(large)
    assert result.variables == tw.build(small).variables
    assert result.tiling.puzzle is large
    assert sum(placement.shape.area for placement in result.tiling.placements) == 100 * 100
    assert tw.count(tangram(100_000)) == tw.count(small) == 32


def test_a_reason_says_that_it_speaks_of_the_smaller_puzzle():
    result = tw.solve(tw.Puzzle(tw.rectangle(30, 30), [tw.Piece(tw.rectangle(20, 10), count=4)]))
    assert result.reason.text.startswith("with every length divided by 10, ")


@pytest.mark.parametrize(
    "more", [{"rules": [{"meet": 3}]}, {"wrap": "x"}, {"symmetry": "half-turn"}]
)
def test_a_puzzle_with_more_than_shapes_is_not_shrunk(more):
    puzzle = tw.Puzzle(tw.rectangle(8, 8), [tw.Piece(tw.rectangle(4, 2), count="any")], **more)
    assert puzzle.shrunk(keeps_every_tiling=False) is None


def test_a_floor_with_too_many_cells_is_counted_and_listed_by_its_factor():
    tile = tw.Piece(tw.rectangle(1220, 610), count="any")
    floor = tw.Puzzle(shapely.box(5, 7, 2445, 2447), [tile])
    assert tw.count(floor) == 36
    assert len({frozenset(p.box for p in each.placements) for each in tw.tilings(floor)}) == 36
    brick = tw.Piece(tw.box(400, 200, 200), count="any")
    assert tw.count(tw.Puzzle(tw.box(400, 400, 400), [brick], "cube")) == 9
