import json
from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import affinity

import tilewright as tw
from dissections import CONVEX_TANGRAMS, disc, glued_figure, polygon, rounded
from shell import refusal, run
from solver_kinds import BACKENDS

TANS = tw.piece_set("tangram")
TRIANGLE = polygon("0,0 4,0 0,4")
HOUSE = """
region.wkt = "POLYGON ((0 0, 1 0, 1 1, 1.20711 1, 0.5 1.70711, -0.20711 1, 0 1, 0 0))"
pieces = [{ rectangle = [1, 1] }, { wkt = "POLYGON ((0 0, 1 0, 0 1, 0 0))" }]
"""


def tangram(region=TRIANGLE, pieces=TANS, **keywords):
    return tw.Puzzle(region, pieces, "free", **keywords)


def test_a_puzzle_off_the_squares_is_free_and_the_run_says_why(tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE)
    done = run("count", "house.toml", cwd=tmp_path)
    assert done.stdout == "1\n"
    assert "vertex (1.20711, 1) is not on the square lattice" in done.stderr


def test_a_puzzle_on_the_squares_stays_square_wherever_it_is_drawn():
    region = affinity.translate(tw.rectangle(3, 2), 0.37, 5.004)
    assert tw.Puzzle(region, [tw.rectangle(1, 2.003)]).lattice == "square"
    with pytest.raises(tw.InputError, match="does not run along square"):
        tw.Puzzle(TRIANGLE, [TRIANGLE], "square")


def test_shapes_that_are_smaller_than_a_squares_snap_are_free():
    with pytest.warns(UserWarning, match="free"):
        puzzle = tw.Puzzle(
            tw.rectangle(0.004, 0.006), [tw.Piece(tw.rectangle(0.004, 0.002), count=3)]
        )
    assert tw.count(puzzle) == 3


def test_repeated_and_collinear_vertices_change_nothing():
    def untidy(shape):
        points = shapely.get_coordinates(shapely.segmentize(affinity.rotate(shape, 31), 0.13))
        return rounded(shapely.Polygon(points.repeat(2, axis=0)[::-1]), 4)

    puzzle = tangram(untidy(TRIANGLE), [replace(tan, shape=untidy(tan.shape)) for tan in TANS])
    assert (tw.count(puzzle), tw.count(puzzle, distinct=True)) == (12, 6)


def test_a_region_may_be_the_rounded_pieces_of_a_tiling_side_by_side():
    placed = [p.shape for p in tw.solve(tangram()).tiling.placements]
    parts = [rounded(affinity.rotate(shape, 17, (0, 0)), 4) for shape in placed]
    assert tw.count(tangram(shapely.MultiPolygon(parts))) == 12


def test_a_region_far_from_the_origin_is_tiled_there():
    region = affinity.translate(affinity.rotate(TRIANGLE, 40), 412_345.6, 5_432_109.8)
    tilings = list(tw.tilings(tangram(region)))
    assert len(tilings) == 12
    assert all(region.buffer(1e-6).contains(p.shape) for p in tilings[0].placements)


def test_areas_that_differ_give_the_scale_and_fit_mends_them():
    region = affinity.scale(TRIANGLE, 25, 25)
    assert "scale the region by 0.04," in tw.solve(tangram(region)).reason.text
    assert tw.count(tangram(region, fit=True)) == 12
    placed = [p.shape for p in tw.solve(tangram(region, fit=True)).tiling.placements]
    assert shapely.union_all(placed).symmetric_difference(region).area < 1e-6


def test_moves_limit_the_tilings():
    tilings = list(tw.tilings(tangram()))
    unflipped = [t for t in tilings if not any(p.orientation for p in t.placements)]
    assert set(tw.tilings(tangram(moves="turn"))) == set(unflipped) and len(unflipped) == 6
    assert tw.count(tangram(moves="slide")) == 0
    in_place = [tw.Piece(p.shape, moves="slide") for p in tilings[0].placements]
    assert (
        tilings[0]
        .placements[0]
        .shape.equals(tw.solve(tangram(pieces=in_place)).tiling.placements[0].shape)
    )


def test_a_fixed_piece_leaves_the_tilings_that_have_it():
    tilings = list(tw.tilings(tangram()))
    square = tilings[0].placements[5].shape
    having = sum(t.placements[5].shape.symmetric_difference(square).area < 1e-6 for t in tilings)
    loose = [tan for tan in TANS if tan.name != "square"]
    puzzle = tangram(pieces=[*loose, tw.Piece(square, fixed=True)])
    assert tw.count(puzzle) == tw.count(puzzle, solver="search") == having < 12
    outside = tw.Piece(affinity.translate(square, 9), fixed=True)
    assert "stick out" in tw.solve(tangram(pieces=[*loose, outside])).reason.text


@pytest.mark.parametrize("outline", list(CONVEX_TANGRAMS)[:4])
def test_the_models_solutions_are_exactly_the_tilings(outline):
    puzzle = tangram(rounded(affinity.rotate(polygon(outline), 17), 4))
    model = tw.build(puzzle)
    counts = tw.count(model, solver="search"), tw.count(model, solver="search", distinct=True)
    assert counts == CONVEX_TANGRAMS[outline]
    assert set(tw.tilings(model, solver="search")) == set(tw.tilings(puzzle))


def test_the_models_of_figures_with_slides_have_their_counts():
    for puzzle in map(tangram, map(glued_figure, range(15))):
        assert tw.count(puzzle, solver="search") == tw.count(puzzle) > 0


def test_the_signed_rows_alone_hold_only_for_tilings():
    from scipy.optimize import milp

    model = tw.build(tangram())
    matrix, lo, hi = (part[len(model.cells) :] for part in model.rows)
    for costs in np.random.default_rng(0).normal(size=(10, model.variables)):
        found = milp(costs, integrality=1, bounds=(0, 1), constraints=(matrix, lo, hi))
        assert len(model.tiling(found.x > 0.5).placements) == 7


@pytest.mark.parametrize("solver", BACKENDS)
def test_every_backend_solves_a_dissection(solver):
    assert len(tw.solve("tangram:figure=swan", solver=solver).tiling.placements) == 7


def test_a_constraint_keeps_the_tilings_that_a_filter_keeps():
    model = tw.build(tangram())
    p = model.placements
    low = model.constrain((p.piece == "square") & (p.cy < 1), exactly=1)
    kept = [t for t in tw.tilings(tangram()) if t.placements[5].shape.centroid.y < 1]
    assert tw.count(low) == len(kept) and 0 < len(kept) < 12


def test_a_count_by_pieces_adds_up():
    pieces = [replace(tan, count="any") for tan in TANS[1:]]
    puzzle = tangram(polygon("0,0 2,0 0,2"), pieces)
    filtered = [sum(p.piece == "small" for p in t.placements) for t in tw.tilings(puzzle)]
    assert tw.count(puzzle, by="small") == {k: filtered.count(k) for k in set(filtered)}
    assert sum(tw.count(puzzle, by="pieces").values()) == len(filtered)


@pytest.mark.parametrize(
    "name", ["tangram:figure=rocket", pytest.param("stomachion", marks=pytest.mark.slow)]
)
def test_an_exported_model_is_solved_elsewhere_and_checked(name, tmp_path):
    import highspy

    run("export", name, "--out", "model.lp", cwd=tmp_path)
    highs = highspy.Highs()
    highs.silent()
    highs.readModel(str(tmp_path / "model.lp"))
    highs.run()
    highs.writeSolution(str(tmp_path / "model.sol"), 0)
    assert "POLYGON" in run("check", name, "model.sol", cwd=tmp_path).stdout


def test_the_order_of_columns_is_by_piece_and_then_by_centroid():
    p = tw.build(tangram()).placements
    keys = list(zip(p.piece.cat.codes, p.cy.round(3), p.cx.round(3), strict=True))
    assert keys == sorted(keys) and len(keys) == 42


def test_explain_and_show_need_no_model():
    assert "within the tolerance" in tw.explain(tangram(tw.rectangle(1, 8))).reason.text
    assert tw.explain(tangram()).variables is None
    assert json.loads(run("show", "stomachion", "--json").stdout)["variables"] is None


def test_clues_leave_one_tiling(tmp_path):
    found = tw.clues(tangram())
    found.save(tmp_path / "challenge.toml")
    assert len(found) > 0 and tw.count(tmp_path / "challenge.toml") == 1


def test_a_saved_tiling_is_read_back_and_a_changed_one_is_not(tmp_path):
    path, result = tmp_path / "saved.json", tw.solve("tangram:figure=kettle")
    tw.save(result, path)
    assert tw.check("tangram:figure=kettle", path).tiling == result.tiling
    saved = json.loads(path.read_text())
    first = saved["tilings"][0]["placements"][0]
    first["wkt"] = affinity.scale(shapely.from_wkt(first["wkt"]), 1.01, 1).wkt
    path.write_text(json.dumps(saved))
    with pytest.raises(tw.WrongTiling, match="not an allowed move"):
        tw.check("tangram:figure=kettle", path)


def test_the_verifier_refuses_each_kind_of_fault():
    puzzle = tangram()
    table = tw.solve(puzzle).tiling.table
    step = round(0.01 / puzzle.geometry.units[0])
    for row in range(7):
        for column, change in (2, step), (2, -step), (3, step), (4, 10**12):
            changed = table.copy()
            changed[row, column] += change
            with pytest.raises(tw.WrongTiling, match=r"overlap|sticks out"):
                puzzle.tiling(changed)
    with pytest.raises(tw.WrongTiling, match='has 1 of piece "large"'):
        puzzle.tiling(table[1:])
    with pytest.raises(tw.WrongTiling, match="nothing covers"):
        tangram(pieces=[replace(tan, count="any") for tan in TANS]).tiling(table[1:])
    with pytest.raises(tw.WrongTiling, match=r"is turned|is flipped"):
        tangram(moves="slide").tiling(table)
    assert puzzle.tiling(table[1:], partial=True).partial


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"tolerance": 1}, "tolerance 1 is too large for"),
        ({"tolerance": -1}, "tolerance must be a length above 0"),
        ({"tolerance": 1e-20}, "finer than"),
        ({"rules": [{"meet": 3}]}, "rules is about cells"),
        ({"wrap": "x"}, "wrap is about cells"),
        ({"pieces": [tw.Piece(TRIANGLE, colours="red")]}, "colours is about cells"),
        ({"pieces": [tw.Piece(TRIANGLE, count="any")], "fit": True}, "one count"),
        ({"region": polygon("0,0 4,4 4,0 0,5")}, r"crosses or overlaps itself at \(2.22222,"),
        ({"region": shapely.MultiPolygon([TRIANGLE, polygon("1,1 2,1 1,2")])}, "overlaps itself"),
        ({"region": shapely.LineString([(0, 0), (1, 1)])}, "give a polygon"),
    ],
)
def test_a_statement_without_meaning_is_refused_with_its_cause(keywords, cause):
    with pytest.raises(tw.InputError, match=cause):
        tangram(**keywords)


@pytest.mark.parametrize("lattice", [None, "free"])
def test_a_polygon_of_a_million_vertices_is_refused(lattice):
    with pytest.raises(tw.InputError, match=r"1,000,001 vertices.*--max-vertices"):
        tw.Puzzle(disc(1_000_000), TANS, lattice)


def test_a_file_takes_tolerance_fit_and_a_set_twice_over(tmp_path):
    text = "tolerance = 0.01\nregion = { rectangle = [9, 9], fit = true }\n"
    text += 'pieces = { set = "tangram", count = 2 }'
    (tmp_path / "double.toml").write_text(text)
    assert len(tw.solve(tmp_path / "double.toml").tiling.placements) == 14
    tw.save(tw.load(tmp_path / "double.toml"), tmp_path / "copy.toml")
    copy = tw.load(tmp_path / "copy.toml")
    assert (copy.lattice, copy.tolerance, copy.fit) == ("free", 0.01, True)
    (tmp_path / "square.toml").write_text(f'lattice = "square"\n{text}')
    assert "free" in refusal("solve", "square.toml", cwd=tmp_path)


def test_pieces_that_were_cut_from_a_kit_fill_its_tray(tmp_path):
    tw.save(tw.solve("dudeney:figure=triangle"), tmp_path / "kit.dxf", cell=50)
    pieces = tw.pieces_from(tmp_path / "kit.dxf", layer="pieces", unit=50)
    assert tw.count(replace(tw.load("dudeney"), pieces=pieces)) == 4


def test_pictures_and_geojson_have_each_piece(tmp_path):
    result = tw.solve("tangram:figure=fir")
    for name in "fir.svg", "fir.geojson", "fir.stl":
        tw.save(result, tmp_path / name)
    assert (tmp_path / "fir.svg").read_text().count("<title>") == 7
    shapes = shapely.from_geojson((tmp_path / "fir.geojson").read_text())
    assert shapely.union_all(shapes).symmetric_difference(result.puzzle.region).area < 1e-3
