"""`overhang`, `rule = "touching"` and `image`."""

import json
from functools import cache
from itertools import product

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import tilewright as tw
from tilewright.solvers import registry

SHAPES = [((0, 0), (1, 0)), ((0, 0), (1, 0), (0, 1)), ((0, 0), (1, 0), (0, 1), (1, 1))]
regions = st.sets(st.sampled_from(list(product(range(3), range(3)))), min_size=1, max_size=6)


def covers(region, shape, most):
    """By brute force, the number of pieces in each cover of the region by at most `most`."""
    turned = set()
    for swap, sx, sy in product((1, -1), repeat=3):
        cells = [(sx * x, sy * y)[::swap] for x, y in shape]
        turned.add(frozenset((x - min(cells)[0], y - min(cells)[1]) for x, y in cells))
    placed = {
        frozenset((x + dx, y + dy) for x, y in cells)
        for cells in turned
        for dx, dy in product(range(-2, 5), repeat=2)
    }

    @cache
    def below(bare):
        if not bare:
            return [0]
        parts = [cells & region for cells in placed if min(bare) in cells]
        return [1 + rest for part in parts if part <= bare for rest in below(bare - part)]

    return [pieces for pieces in below(frozenset(region)) if pieces <= most]


def floor(region, shape, most=9, **keywords):
    piece = tw.Piece(list(shape), "P", count=(0, most))
    return tw.Puzzle(sorted(region), [piece], overhang=True, **keywords)


@settings(max_examples=40)
@given(regions, st.sampled_from(SHAPES), st.sampled_from([1, 2, 9]))
def test_counts_and_optima_with_overhang_agree_with_brute_force(region, shape, most):
    truth = covers(region, shape, most)
    assert tw.count(floor(region, shape, most), workers=1) == len(truth)
    best = tw.solve(floor(region, shape, most, goal="min-pieces"), workers=1)
    assert best.objective == min(truth, default=None)


@pytest.mark.parametrize("goal", ["cover", "min-pieces"])
@pytest.mark.parametrize("solver", [name for name in registry.SOLVERS if name != "auto"])
def test_no_solver_reasons_from_whole_pieces(solver, goal):
    """Nine cells cannot be covered by five whole dominoes."""
    puzzle = tw.Puzzle(tw.rectangle(3, 3), [tw.Piece("##", count=5)], overhang=True, goal=goal)
    try:
        result = tw.solve(puzzle, solver=solver, workers=1)
    except tw.SolverUnavailable:
        assert solver not in ("search", "windows", "highs", "cpsat")
    else:
        assert result.status in ("solved", "optimal") or (solver, result.status) == (
            "proof",
            "limit",
        )


def test_counts_by_piece_and_up_to_symmetry_take_in_cut_pieces():
    square = set(product(range(2), range(2)))
    truth = np.bincount(covers(square, SHAPES[0], 9))
    assert tw.count(floor(square, SHAPES[0]), by="P") == {k: truth[k] for k in (2, 3, 4)}
    puzzle = floor(set(product(range(3), range(2))), SHAPES[1], 3)
    looks = set()
    for tiling in tw.tilings(puzzle):
        centred = [np.asarray(each.cells) - [1, 0.5] for each in tiling.placements]
        images = [
            sorted(sorted((cells * signs).tolist()) for cells in centred)
            for signs in product((1, -1), repeat=2)
        ]
        looks.add(str((np.array(min(images)) + 0.0).tolist()))
    assert tw.count(puzzle, distinct=True) == len(looks)


HALL = shapely.Polygon([(0, 0), (2000, 0), (2000, 700), (900, 1100), (0, 1100)])


def hall(lattice="square", **keywords):
    pieces = tw.polyforms(2, lattice, count="any")
    return tw.Puzzle(HALL, pieces, lattice, cell_size=300, rule="touching", **keywords)


@pytest.mark.parametrize("lattice", ["square", "triangle", "hexagon"])
def test_a_real_outline_is_covered_to_its_edge_and_the_rest_is_waste(lattice, tmp_path):
    puzzle = hall(lattice, overhang=True)
    result = tw.solve(puzzle, workers=1)
    placements = result.tiling.placements
    shapes = [each.shape for each in placements]
    assert HALL.difference(shapely.union_all(shapes)).area < 1
    assert result.tiling.waste == pytest.approx(sum(shapely.area(shapes)) - HALL.area)
    assert [each.is_cut for each in placements] == [s.difference(HALL).area > 1 for s in shapes]
    saved = json.loads(result.to_json())
    assert saved["cut"] == sum(each["cut"] for each in saved["tilings"][0]["placements"]) > 0
    assert f"{saved['cut']} pieces cut" in result.summary()
    for name in "t.json", "t.svg", "t.csv":
        tw.save(result, tmp_path / name)
    tw.save(puzzle, tmp_path / "p.toml")
    assert tw.check(tmp_path / "p.toml", tmp_path / "t.json").tiling == result.tiling
    assert (tmp_path / "t.csv").read_text().count("yes") == saved["cut"]


def test_touching_takes_no_cell_that_only_shares_a_side_or_a_corner():
    triangle = shapely.Polygon([(0, 0), (0.9, 0), (0, 0.9)])
    assert tw.Puzzle(triangle, [tw.Piece("#")], cell_size=0.3, rule="touching").figure.size == 6


def test_a_piece_wholly_outside_is_no_part_of_a_tiling():
    with pytest.raises(tw.WrongTiling, match="wholly outside"):
        floor({(0, 0)}, SHAPES[0]).tiling(np.array([[0, 0, 0, 0], [0, 0, 50, -7]]))


@pytest.mark.parametrize(
    "keywords", [{"goal": "max-area"}, {"wrap": "x"}, {"lattice": "cube"}, {"lattice": "free"}]
)
def test_what_does_not_go_with_overhang_is_refused(keywords):
    with pytest.raises(tw.InputError, match="overhang"):
        tw.Puzzle(tw.rectangle(2, 2), [tw.rectangle(2, 1)], overhang=True, **keywords)


MOSAIC = """
[region]
image = "flag.png"
{}
[[pieces]]
name = "R"
ascii = "###"
colours = "red"
count = "any"
[[pieces]]
name = "N"
ascii = "#"
colours = "#000080"
count = "any"
"""


def mosaic(folder, more="", scale=1):
    pixels = np.array([[(230, 30, 20, 255)] * 3, [(10, 10, 90, 255)] * 2 + [(0, 0, 0, 0)]], "u1")
    Image.fromarray(pixels.repeat(scale, 0).repeat(scale, 1)).save(folder / "flag.png")
    (folder / "m.toml").write_text(MOSAIC.format(more))
    return folder / "m.toml"


@pytest.mark.parametrize(("more", "scale"), [("", 1), ("width = 3", 10)])
def test_pixels_become_cells_in_the_nearest_colour(tmp_path, more, scale):
    tiling = tw.solve(mosaic(tmp_path, more, scale), workers=1).tiling
    lying = {(each.piece, each.position) for each in tiling.placements}
    assert lying == {("R", (0, 1)), ("N", (0, 0)), ("N", (1, 0))}


def test_faults_in_a_picture_are_named(tmp_path):
    with pytest.raises(tw.InputError, match="width must be a whole number"):
        tw.load(mosaic(tmp_path, "width = 0"))
    with pytest.raises(tw.InputError, match="at that width it has"):
        tw.load(mosaic(tmp_path, "width = 1000000"))
    with pytest.raises(tw.InputError, match='colour "oak" cannot be matched'):
        tw.Puzzle(tw.from_image(tmp_path / "flag.png"), [tw.Piece("#", colours="oak")])
    (tmp_path / "flag.png").write_text("no picture")
    with pytest.raises(tw.InputError, match=r"flag\.png: is not a picture"):
        tw.from_image(tmp_path / "flag.png")
