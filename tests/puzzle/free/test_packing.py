"""Rectangles and boxes in real units, from the statement to the files."""

import csv
import json
import math
from decimal import Decimal

import ezdxf
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from box_oracle import best_packing, grid, turned
from shell import refusal, run
from solver_kinds import OPTIMISERS

R = tw.rectangle


def most(region, size, **keywords):
    piece = tw.Piece(R(*size), "box", count="any")
    return tw.Puzzle(region, [piece], "free", goal="max-value", **keywords)


def answer(result):
    return result.status, result.objective


@pytest.mark.parametrize(
    ("pallet", "box", "best"),
    [
        ((22, 16), (5, 3), 23),
        ((57, 44), (12, 5), 41),
        ((86, 82), (15, 11), 42),
        ((43, 26), (7, 3), 53),
        ((49, 28), (8, 3), 57),
        ((87, 47), (7, 6), 97),
        ((153, 100), (24, 7), 90),
        ((127, 85), (9, 8), 149),
        ((120, 114), (24, 18), 31),
        ((1200, 800), (365, 245), 9),
        ((1200, 800), (271, 201), 15),
        ((1200, 800), (208, 165), 27),
        ((1200, 1000), (233, 171), 29),
    ],
)
def test_a_pallet_holds_the_published_number_with_no_lattice_named(pallet, box, best):
    """The first eight are from Lins, Lins and Morabito, and Birgin, Lobato and Morabito."""
    result = tw.solve(tw.Puzzle(R(*pallet), [tw.Piece(R(*box), count="any")], goal="max-value"))
    assert answer(result) == ("optimal", best)


def test_beasleys_eighth_knapsack_is_proved_in_inches():
    items = [(15, 3, 1, 110), (6, 6, 3, 93), (13, 1, 2, 38), (8, 7, 2, 144), (18, 5, 3, 185)]
    items += [(12, 4, 1, 78), (8, 3, 1, 25)]
    pieces = [tw.Piece(R(w * 25.4, h * 25.4), count=(0, n), cost=v) for w, h, n, v in items]
    puzzle = tw.Puzzle(R(508, 508), pieces, "free", goal="max-value", moves="slide")
    assert answer(tw.solve(puzzle)) == ("optimal", 834)


@pytest.mark.parametrize(("side", "status"), [(27, "solved"), (26, "infeasible")])
def test_the_squares_1_to_12_need_a_side_of_27(side, status):
    """OEIS A005842."""
    puzzle = tw.Puzzle(R(side, side), [R(n, n) for n in range(1, 13)], goal="pack")
    assert tw.solve(puzzle).status == status


def test_side_23_is_tiled_by_13_smaller_squares():
    """OEIS A018835."""
    pieces = [tw.Piece(R(n, n), count="any") for n in range(1, 23)]
    assert answer(tw.solve(tw.Puzzle(R(23, 23), pieces, goal="min-pieces"))) == ("optimal", 13)


@st.composite
def rooms(draw):
    """Cells of a small room with obstacles, items for the oracle, a spacing and a margin."""
    width, height = draw(st.integers(4, 7)), draw(st.integers(4, 6))
    cells = grid(width, height)
    cells -= draw(st.sets(st.sampled_from(sorted(cells)), max_size=3))
    items = []
    for _ in range(draw(st.integers(1, 3))):
        size = draw(st.tuples(st.integers(1, 4), st.integers(1, 3)))
        least, spare = draw(st.sampled_from([(0, 1), (0, 2), (0, 4), (1, 0), (1, 2)]))
        sizes = turned(size) if draw(st.booleans()) else [size]
        items.append((sizes, least, least + spare, draw(st.integers(1, 9))))
    return cells, items, draw(st.sampled_from([0, 0, 1])), draw(st.sampled_from([0, 0, 0, 1]))


def by_brute_force(cells, items, spacing, margin):
    """Each cell near the outline goes, and pieces and what is left grow by the spacing."""
    near = grid(2 * margin + 1, 2 * margin + 1)
    inner = {
        c for c in cells if all((c[0] + i - margin, c[1] + j - margin) in cells for i, j in near)
    }
    spots = [
        (number, {(x + i, y + j) for i, j in grid(w + spacing, h + spacing)})
        for number, (sizes, *_) in enumerate(items)
        for w, h in sizes
        for x, y in sorted(inner)
        if {(x + i, y + j) for i, j in grid(w, h)} <= inner
    ]
    return best_packing(set().union(*(spot for _, spot in spots)), items, spots=spots)


@given(rooms(), st.sampled_from(["1", "0.1", "25.4"]))
@settings(max_examples=40)
@pytest.mark.filterwarnings("ignore:.*nowhere")
def test_the_integer_program_has_the_optimum_of_the_unit_grid(room, unit):
    check_against_the_grid(room, Decimal(unit), "search")


@given(rooms())
@settings(max_examples=12)
@pytest.mark.filterwarnings("ignore:.*nowhere")
def test_auto_has_the_optimum_of_the_unit_grid(room):
    check_against_the_grid(room, Decimal("0.3"), "auto")


def check_against_the_grid(room, unit, solver):
    cells, items, spacing, margin = room

    def real(*numbers):
        return [float(number * unit) for number in numbers]

    region = shapely.union_all([shapely.box(*real(x, y, x + 1, y + 1)) for x, y in cells])
    pieces = [
        tw.Piece(R(*real(*sizes[0])), "", (least, top), "turn" if sizes[1:] else "slide", value)
        for sizes, least, top, value in items
    ]
    gaps = dict(zip(("spacing", "margin"), real(spacing, margin), strict=True))
    result = tw.solve(tw.Puzzle(region, pieces, goal="max-value", **gaps), solver=solver)
    best = by_brute_force(*room)
    if result.complete:
        assert result.objective == best
    else:  # only an obstacle that is no thicker than the spacing may leave it unproved
        assert spacing > 2 * margin and len(cells) < math.prod(np.max(list(cells), axis=0) + 1)
        assert result.objective is None or result.objective <= best


@pytest.mark.parametrize("solver", [*OPTIMISERS, "rectangles"])
def test_every_optimiser_fills_a_pallet(solver):
    assert answer(tw.solve(most(R(1200, 800), (365, 245)), solver=solver)) == ("optimal", 9)


@pytest.mark.parametrize("solver", ["auto", "highs", "cpsat"])
def test_the_fewest_sheets_may_be_more_than_the_area_needs(solver):
    pieces = [tw.Piece(R(6, 6), count=3), tw.Piece(R(3.5, 10), count=2), R(5, 5)]
    sheet = R(10, 10) - shapely.box(9.75, 9.75, 10, 10)
    result = tw.solve(tw.Puzzle(sheet, pieces, goal="min-sheets"), solver=solver)
    assert answer(result) == ("optimal", 4)
    assert {placement.sheet for placement in result.tiling.placements} == {0, 1, 2, 3}


def test_the_program_of_a_pallet_in_millimetres_is_small():
    model = tw.build("pallet:box_length=365:box_width=245")
    assert model.variables < 100 and 9 <= tw.relax(model).objective < 11


def test_decimals_are_exact():
    assert answer(tw.solve(most(R(0.3, 0.1), (0.1, 0.1)))) == ("optimal", 3)
    assert answer(tw.solve(most(R(0.29999999, 0.1), (0.1, 0.1)))) == ("optimal", 2)
    assert answer(tw.solve(most(R(100, 1), (100 / 7, 1), moves="slide"))) == ("optimal", 7)
    by_area = tw.solve(most(R(0.3, 0.1), (0.1, 0.1)), goal="max-area")
    assert answer(by_area) == ("optimal", 0.03)


def test_the_spacing_lies_between_pieces_and_the_margin_round_them():
    assert tw.solve(most(R(36, 10), (10, 10), spacing=3)).objective == 3
    assert tw.solve(most(R(35.9, 10), (10, 10), spacing=3)).objective == 2
    result = tw.solve(most(R(38, 12), (10, 10), spacing=3, margin=1))
    assert sorted(p.position for p in result.tiling.placements) == [(1, 1), (14, 1), (27, 1)]


def test_pieces_keep_clear_of_a_fixed_one():
    pieces = [tw.Piece(shapely.box(14.5, 0, 15.5, 10), fixed=True), tw.Piece(R(7, 10), count="any")]
    assert tw.solve(tw.Puzzle(R(30, 10), pieces, goal="max-value", spacing=0.25)).objective == 5
    assert tw.solve(tw.Puzzle(R(30, 10), pieces, goal="max-value", spacing=0.3)).objective == 3


@pytest.mark.parametrize("solver", ["auto", "highs"])
def test_a_slanting_wall_gives_no_proof_of_an_optimum(solver):
    triangle = shapely.Polygon([(0, 0), (40, 0), (0, 40)])
    result = tw.solve(most(triangle, (10, 10)), solver=solver)
    assert (*answer(result), result.stop) == ("feasible", 6, "positions")
    assert result.bound in (None, 7, 8)


def test_a_slanting_wall_gives_no_proof_that_there_is_no_packing():
    triangle = shapely.Polygon([(0, 0), (40, 0), (0, 40)])
    assert tw.solve(tw.Puzzle(triangle, [R(21, 21)], "free", goal="pack")).status == "limit"
    assert tw.solve(tw.Puzzle(triangle, [R(20, 20)], "free", goal="pack")).status == "solved"


def test_rows_and_costs_that_may_depend_on_position_spoil_the_proof():
    model = tw.build(most(R(1200, 800), (365, 245)))
    places = model.placements
    off_centre = tw.solve(model.constrain(abs(places.cx - 600) < 200, at_most=0))
    assert (off_centre.status, off_centre.bound) == ("feasible", None)
    assert tw.solve(model.with_costs(places.cx, maximise=True)).status == "feasible"
    assert tw.solve(model.constrain(places.x == 1, at_least=1)).status == "limit"


def test_an_upright_box_keeps_its_height():
    def packed(moves):
        carton = tw.Piece(tw.box(10.5, 10.5, 30), count="any", moves=moves)
        return tw.solve(tw.Puzzle(tw.box(60, 21, 31.5), [carton], goal="max-value"))

    assert answer(packed("turn")) == ("optimal", 12)
    upright = packed("upright")
    assert answer(upright) == ("optimal", 10)
    assert {p.box[5] - p.box[2] for p in upright.tiling.placements} == {30}


def test_a_crate_in_millimetres_needs_no_cells():
    carton = tw.Piece(tw.box(400, 300, 250), count="any")
    crate = tw.Puzzle(tw.box(1200, 1000, 750), [carton], "cube", goal="max-value")
    assert answer(tw.solve(crate)) == ("optimal", 30)
    with pytest.raises(tw.InputError, match='lattice = "free" gives a small one'):
        tw.build(crate)


@pytest.mark.parametrize("solver", ["auto", "highs"])
def test_boxes_cover_a_crate(solver):
    cubes = [tw.Piece(tw.box(n, n, n), count="any") for n in (0.5, 1)]
    puzzle = tw.Puzzle(tw.box(1.5, 1.5, 1.5), cubes, goal="min-pieces")
    assert answer(tw.solve(puzzle, solver=solver)) == ("optimal", 20)


def test_a_piece_larger_than_the_sheet_is_named():
    pieces = [tw.Piece(R(5, 5), "small"), tw.Piece(R(11, 2), "long")]
    result = tw.solve(tw.Puzzle(R(10, 10), pieces, goal="min-sheets"))
    assert result.reason.text == 'piece "long" is too large for the region'
    with pytest.warns(UserWarning, match='piece "long" fits nowhere'):
        assert tw.solve(tw.Puzzle(R(10, 10), pieces, "free", goal="max-area")).objective == 25


@pytest.mark.parametrize(
    ("pieces", "keywords", "words"),
    [
        ([shapely.Polygon([(0, 0), (1, 0), (0, 1)])], {}, "only rectangles"),
        ([R(1, 1)], {"spacing": -1}, "spacing must be a length of 0 or more"),
        ([R(1, 1)], {"margin": 1, "goal": "cover"}, "leaves no room for a spacing or a margin"),
        ([R(1, 1)], {"rules": [{"meet": 3}]}, "takes no rules"),
        ([R(1, 1)], {"moves": "upright"}, "are for boxes and cubes"),
        ([R(1e-13, 1)], {}, "too thin"),
        ([tw.Piece(R(1, 1), count="any")], {"goal": "min-sheets"}, "count must be one number"),
        ([tw.Piece(R(2, 2), fixed=True)] * 2, {}, "among the fixed pieces, .* overlap"),
        ([tw.Piece(R(1e-4, 1e-4), count="any")], {"goal": "max-area"}, "past the limit"),
    ],
)
def test_what_cannot_be_packed_is_refused(pieces, keywords, words):
    with pytest.raises(tw.InputError, match=words):
        tw.solve(tw.Puzzle(R(10, 10), pieces, "free", **({"goal": "pack"} | keywords)))


def test_packings_are_not_counted():
    assert "cannot be counted or listed" in refusal("count", "pallet", "--goal", "pack")
    assert "cannot be counted" in refusal("count", "pallet", "--goal", "pack", "--estimate")


YARD = shapely.Polygon([(0, 0), (30, 0), (30, 10), (20, 20), (0, 20)]) - shapely.box(9, 9, 11, 11)


@pytest.mark.parametrize(
    ("boxes", "words"),
    [
        ([(1, 1, 5, 4), (6, 1, 10, 5)], "not an allowed move"),
        ([(1, 1, 5, 4), (5.5, 1, 9.5, 4)], "nearer than the spacing"),
        ([(1, 1, 5, 4), (1, 1, 5, 4)], "overlap"),
        ([(0, 1, 4, 4), (6, 1, 10, 4)], "within the margin"),
        ([(1, 1, 5, 4), (8, 8, 12, 11)], "outside the region"),  # round the obstacle
        ([(1, 1, 5, 4), (21, 11.5, 25, 14.5)], "outside the region"),  # through the slanting wall
        ([(1, 1, 5, 4), (41, 1, 45, 4)], "outside the region"),
        ([(1, 1, 5, 4)], "must be used at least 2"),
        ([(1, 1, 5, 4), (21, 11, 25, 14)], None),  # its margin touches the slanting wall
    ],
)
def test_check_names_what_is_wrong_with_a_packing(tmp_path, boxes, words):
    puzzle = tw.Puzzle(YARD, [tw.Piece(R(4, 3), "a", 2)], goal="pack", spacing=1, margin=0.5)
    placements = [{"piece": "a", "wkt": shapely.box(*box).wkt} for box in boxes]
    path = tmp_path / "plan.json"
    path.write_text(json.dumps({"tilings": [{"placements": placements}]}))
    if words is None:
        assert tw.check(puzzle, path).status == "solved"
        return
    with pytest.raises(tw.WrongTiling, match=words):
        tw.check(puzzle, path)


def test_the_panels_take_six_sheets_and_every_file_shows_them(tmp_path):
    result = tw.solve("panels")
    assert answer(result) == ("optimal", 6)
    for ending in "csv", "json", "geojson", "dxf", "svg":
        tw.save(result, tmp_path / f"plan.{ending}")
    expected = sorted((p.sheet, *p.shape.bounds) for p in result.tiling.placements)
    assert len(expected) == 49 and tw.check("panels", tmp_path / "plan.json").objective == 6

    with (tmp_path / "plan.csv").open() as file:
        keys = "sheet", "x", "y", "width", "height"
        rows = [[float(row[key]) for key in keys] for row in csv.DictReader(file)]
    assert sorted((s, x, y, x + w, y + h) for s, x, y, w, h in rows) == expected

    features = json.loads((tmp_path / "plan.geojson").read_text())["features"]
    shapes = [(f["properties"]["sheet"], shapely.geometry.shape(f["geometry"])) for f in features]
    assert sorted((sheet, *shape.bounds) for sheet, shape in shapes) == expected

    lines = ezdxf.readfile(tmp_path / "plan.dxf").modelspace().query('LWPOLYLINE[layer!="region"]')
    cut = [(int(e.dxf.layer[7:]), *shapely.MultiPoint(e.get_points("xy")).bounds) for e in lines]
    assert sorted(cut) == expected

    picture = (tmp_path / "plan.svg").read_text()
    assert picture.count("waste") == 6 and ("1192×582" in picture or "582×1192" in picture)


def test_a_saved_puzzle_states_the_same_packing(tmp_path):
    pieces = [tw.Piece(R(4, 3), "a", (1, 2)), tw.Piece(shapely.box(1, 1, 2.5, 2), fixed=True)]
    puzzle = tw.Puzzle(YARD.envelope - R(1, 0.5), pieces, goal="max-area", spacing=1, margin=0.5)
    tw.save(puzzle, tmp_path / "again.toml")
    assert tw.build(tmp_path / "again.toml").digest == tw.build(puzzle).digest


def test_a_crate_is_saved_as_boxes_and_drawn(tmp_path):
    (tmp_path / "crate.toml").write_text(
        'goal = "pack"\nregion.box = [2, 1, 1.5]\npieces = [{ box = [1, 1.5, 2], name = "=A1" }]'
    )
    for ending in "json", "csv", "png":
        run("solve", "crate.toml", "--out", f"crate.{ending}", cwd=tmp_path)
    saved = json.loads((tmp_path / "crate.json").read_text())
    assert saved["tilings"][0]["placements"] == [{"piece": "=A1", "box": [0, 0, 0, 2, 1, 1.5]}]
    assert (tmp_path / "crate.csv").read_text().splitlines()[1].startswith("'=A1,0,0,0,0,")
    run("check", "crate.toml", "crate.json", cwd=tmp_path)


def test_any_tiling_has_a_table_and_a_list_of_parts(tmp_path):
    result = tw.solve(tw.Puzzle(R(2, 3), [tw.Piece(R(2, 1), "bar", 3, "slide", cost=0.1)]))
    assert result.tiling.text("parts").split("\n")[1].split() == ["bar", "3", "0.3"]
    tw.save(result, tmp_path / "bars.csv")
    rows = (tmp_path / "bars.csv").read_text().splitlines()[1:]
    assert sorted(rows) == [f"bar,0,0,{y},0,2,1,0.1,no" for y in range(3)]
