import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely import affinity

import tilewright as tw
from tilewright.geometry.approximate import approximate
from tilewright.geometry.discretise import discretise, every_fit
from tilewright.geometry.figure import Figure, Frame
from tilewright.geometry.lattices import (
    DRAFTER,
    HEXAGON,
    LATTICES,
    QUARTER_SQUARE,
    SQUARE,
    TRIANGLE,
)

FLAT = [lattice for lattice in LATTICES.values() if lattice.dimension == 2]


@st.composite
def figures(draw):
    """Any cells at all: with holes, in several parts, touching at corners."""
    lattice = draw(st.sampled_from(FLAT))
    cell = st.tuples(st.integers(-1, 2), st.integers(-1, 2), st.integers(0, len(lattice.kinds) - 1))
    return Figure(lattice, np.array(sorted(draw(st.sets(cell, min_size=1, max_size=40)))))


def drawn(figure):
    return Frame(figure.lattice, np.zeros(2)).shape(figure)


@given(figures())
def test_an_outline_is_the_union_of_its_cells(figure):
    union = shapely.union_all(shapely.polygons(figure.lattice.cell_corners(figure.cells)))
    assert figure.outline.is_valid
    assert figure.outline.equals(union)


@given(figures())
def test_an_outline_is_cut_back_into_its_cells(figure):
    again, frame = discretise(figure.lattice, drawn(figure))
    assert np.array_equal(again.cells, figure.cells)
    assert not frame.origin.any()


@given(figures(), st.floats(-1000, 1000), st.floats(-1000, 1000))
def test_a_shape_may_be_drawn_at_any_offset(figure, x, y):
    shape = affinity.translate(drawn(figure), x, y)
    again, frame = discretise(figure.lattice, shape)
    assert again.size == figure.size
    assert frame.shape(again).hausdorff_distance(shape) <= 0.0101
    assert figure.key in {fit.key for fit in every_fit(again)}


@pytest.mark.parametrize("lattice", LATTICES.values(), ids=LATTICES)
def test_the_point_group_is_made_of_isometries_that_keep_the_lattice(lattice):
    order = {"square": 8, "quarter-square": 8, "cube": 48, "sphere": 48}.get(lattice.name, 12)
    assert len({matrix.tobytes() for matrix in lattice.point_group}) == order
    cells = np.array([[*(1, -2, 3)[: lattice.dimension], k] for k in range(len(lattice.kinds))])
    for matrix in lattice.point_group:
        plane = lattice.inverse @ matrix.T @ lattice.basis
        assert np.allclose(plane @ plane.T, np.eye(lattice.dimension))
        assert np.allclose(
            lattice.centres(lattice.moved(cells, matrix)), lattice.centres(cells) @ plane
        )


def test_cells_lie_where_the_contract_says():
    high = math.sqrt(3) / 2
    up, down = (drawn(discretise(TRIANGLE, [[0, 0, kind]]).figure) for kind in (0, 1))
    assert up.hausdorff_distance(shapely.Polygon([(0, 0), (1, 0), (0.5, high)])) < 1e-9
    assert down.hausdorff_distance(shapely.Polygon([(1, 0), (1.5, high), (0.5, high)])) < 1e-9
    hexagon = drawn(discretise(HEXAGON, [[0, 0]]).figure)
    assert (0, 1) in hexagon.exterior.coords
    assert hexagon.length == pytest.approx(6)


def test_a_diamond_fits_the_quarter_square_lattice_in_two_ways():
    diamond = shapely.Polygon([(0, 0), (0.5, 0.5), (0, 1), (-0.5, 0.5)])
    assert len(every_fit(discretise(QUARTER_SQUARE, diamond).figure)) == 2
    assert len(every_fit(discretise(QUARTER_SQUARE, shapely.box(0, 0, 1, 1)).figure)) == 1


def test_vertices_within_a_hundredth_snap():
    assert discretise(TRIANGLE, shapely.Polygon([(0, 0), (1, 0), (0.5, 0.866)])).figure.size == 1
    shaky = shapely.Polygon([(0.309, 0.3), (2.291, 0.3), (2.3, 1.309), (0.3, 1.291)])
    assert discretise(SQUARE, shaky).figure.size == 2


@pytest.mark.parametrize(
    ("wkt", "cells"),
    [
        ("POLYGON ((0.4 0, 2 0, 2 1, 0 1, 0 0, 0.4 0))", 2),
        ("POLYGON ((0 0, 0 1, 0 1, 2 1, 2 0, 0 0))", 2),
        ("POLYGON Z ((0 0 5, 2 0 5, 2 1 5, 0 1 5, 0 0 5))", 2),
        ("MULTIPOLYGON (((0 0, 1 0, 1 1, 0 1, 0 0)), ((1 0, 2 0, 2 1, 1 1, 1 0)))", 2),
        (
            "MULTIPOLYGON (((0 0, 1 0, 1 1, 0 1, 0 0)), "
            "((9e6 9e6, 9000001 9e6, 9000001 9000001, 9e6 9000001, 9e6 9e6)))",
            2,
        ),
        ("POLYGON ((1e10 0, 10000000002 0, 10000000002 1, 1e10 1, 1e10 0))", 2),
    ],
)
def test_harmless_oddities_of_an_outline_are_accepted(wkt, cells):
    figure, frame = discretise(SQUARE, shapely.from_wkt(wkt))
    assert len(figure.cells) == cells
    assert frame.shape(figure).area == cells


@pytest.mark.parametrize(
    ("lattice", "wkt", "message"),
    [
        (
            SQUARE,
            "POLYGON ((0 0, 2 0, 2.3 1, 0 1, 0 0))",
            r"vertex \(2.3, 1\) .* nearest is \(2, 1\)",
        ),
        (SQUARE, "POLYGON ((0.3 0, 2 0, 2 1, 0 1, 0.3 0))", r"vertex \(0.3, 0\)"),
        (SQUARE, "POLYGON ((0 0, 2 0, 2 2, 0 0))", r"edge from \(2, 2\) to \(0, 0\)"),
        (SQUARE, "POLYGON ((0 0, 3000 0, 6000 1, 6000 2, 0 2, 0 0))", "edge from"),
        (QUARTER_SQUARE, "POLYGON ((0 0, 2 0, 2 1, 0 0))", "edge from"),
        (DRAFTER, "POLYGON ((0 0, 1 0, 1 1, 0 1, 0 0))", "is not on the drafter lattice"),
        (SQUARE, "POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))", r"crosses .* at \(1, 1\)"),
        (SQUARE, "POLYGON ((0 0, 2 0, 2 3, 3 3, 3 2, 0 2, 0 0))", "crosses"),
        (SQUARE, "POLYGON ((0 0, 0.001 0, 0.001 0.001, 0 0.001, 0 0))", "no area|not a valid"),
        (SQUARE, "POLYGON EMPTY", "empty"),
        (SQUARE, "LINESTRING (0 0, 1 1)", "give a polygon"),
    ],
)
def test_a_shape_off_the_lattice_is_refused_with_the_cause(lattice, wkt, message):
    with pytest.raises(tw.InputError, match=message):
        discretise(lattice, shapely.from_wkt(wkt))


@pytest.mark.parametrize("lattice", FLAT, ids=lambda lattice: lattice.name)
def test_a_real_outline_gets_the_cells_that_its_rule_says(lattice):
    disc = shapely.Point(100.3, -7.1).buffer(2.2)
    for rule in "inside", "centres":
        figure, frame = approximate(lattice, disc, 0.4, rule)
        grid = np.indices((40, 40, len(lattice.kinds))).reshape(3, -1).T - (15, 15, 0)
        cells = shapely.polygons(frame.outward(lattice.cell_corners(grid)))
        wanted = disc.covers(cells) if rule == "inside" else disc.contains(shapely.centroid(cells))
        assert sorted(figure.cells.tolist()) == sorted(grid[wanted].tolist())


def test_a_room_that_fits_its_cell_size_loses_nothing():
    room = tw.Puzzle(shapely.box(0.1, 0.2, 0.7, 0.5), tw.polyominoes(2, count="any"), cell_size=0.1)
    assert room.figure.size == 18
    assert room.area_lost == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("lattice", ["square", "quarter-square"])
@pytest.mark.parametrize(
    ("ring", "blamed"),
    [
        ("0 0, 4.5 0, 4.5 1, 3.5 1, 3.5 2, 0 2, 0 0", r"4\.5, 0"),
        ("0 0, 3 0, 3 2.025, 0 2, 0 0", r"3, 2\.025"),
        ("0.2 2.5, 0.2 0.5, 3.5 0.5, 3.5 1.5, 2.5 1.5, 2.5 2.5, 0.2 2.5", r"0\.2, 2\.5"),
    ],
)
def test_the_vertex_that_strays_is_the_one_blamed(ring, blamed, lattice):
    with pytest.raises(tw.InputError, match=rf"vertex \({blamed}\) is not on"):
        tw.Puzzle(shapely.from_wkt(f"POLYGON (({ring}))"), [[(0, 0)]], lattice)
