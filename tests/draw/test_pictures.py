import io
import random
from itertools import pairwise
from xml.etree import ElementTree

import pytest
import shapely
from matplotlib.colors import to_rgb
from matplotlib.image import imread

import tilewright as tw
from tilewright.draw.colours import picture_colours
from tilewright.draw.picture import tiling_scene
from tilewright.draw.render import to_png
from tilewright.geometry.four_colours import four_colours

NASTY = '</title><script>alert("x")</script>\n\x1b[2J$\\frac{$ & \x00'


@pytest.mark.parametrize("name", ["dominoes", "boat", "tetrahexes", "tromino:size=11:hole=3,4"])
def test_neighbours_differ_in_colour(name):
    tiling = tw.solve(name).tiling
    shapes, fills = [p.shape for p in tiling.placements], picture_colours(tiling)
    grown = shapely.buffer(shapes, 0.01)
    pairs = [
        (i, j) for i in range(len(shapes)) for j in range(i) if (grown[i] & grown[j]).area > 0.004
    ]
    assert len(pairs) >= len(shapes) - 1
    assert all(fills[i] != fills[j] for i, j in pairs)


@pytest.mark.parametrize("seed", range(4))
def test_four_colours_suffice_for_a_dense_planar_map(seed):
    from scipy.spatial import Delaunay

    chance = random.Random(seed)
    starts, ends = Delaunay(
        [(chance.random(), chance.random()) for _ in range(1500)]
    ).vertex_neighbor_vertices
    graph = [ends[a:b].tolist() for a, b in pairwise(starts)]
    chosen = four_colours(graph)
    assert set(chosen) == {0, 1, 2, 3}
    assert all(chosen[a] != chosen[b] for a, near in enumerate(graph) for b in near)


def test_a_map_that_needs_five_colours_gets_them():
    assert sorted(four_colours([[b for b in range(5) if b != a] for a in range(5)])) == [
        0,
        1,
        2,
        3,
        4,
    ]


def test_text_shows_names_numbers_colours_and_sizes():
    pieces = [tw.Piece(tw.from_ascii("#.\n##"), "L", fixed=True), tw.Piece(tw.rectangle(1, 2), "I")]
    tiling = tw.solve(tw.Puzzle(tw.from_ascii("#.#\n###"), pieces)).tiling
    assert tiling.text() == "L.I\nLLI"
    assert tiling.text("Numbers") == "1 X 2\n1 1 2"
    assert tiling.text("colors") in ("AXB\nAAB", "BXA\nBBA")
    with pytest.raises(tw.InputError, match="wholly covered by squares"):
        tiling.text("sizes")
    squares = [tw.Piece(shapely.box(1, 0, 3, 2), fixed=True), tw.Piece(tw.rectangle(1, 1), count=5)]
    assert tw.solve(tw.Puzzle(tw.rectangle(3, 3), squares)).tiling.text("sizes") == "1 1 1 1 2 1"


def test_a_png_shows_each_piece_in_its_place():
    pieces = [tw.Piece(tw.rectangle(3, 3), fixed=True), tw.Piece(tw.rectangle(3, 3))]
    tiling = tw.solve(tw.Puzzle(tw.rectangle(3, 6), pieces)).tiling
    image = imread(io.BytesIO(to_png(tiling_scene(tiling))))
    high, wide = image.shape[:2]
    lower, upper = picture_colours(tiling)
    assert image[high * 7 // 8, wide // 4, :3] == pytest.approx(to_rgb(lower), abs=0.01)
    assert image[high // 8, wide // 4, :3] == pytest.approx(to_rgb(upper), abs=0.01)


def test_a_name_stays_text_in_every_picture(tmp_path):
    pieces = [tw.Piece(tw.rectangle(2, 1), name) for name in (NASTY, "名")]
    result = tw.solve(tw.Puzzle(tw.rectangle(2, 2), pieces, name=NASTY))
    root = ElementTree.fromstring(result.tiling._repr_svg_())
    assert {element.tag.split("}")[1] for element in root.iter()} == {
        "svg",
        "rect",
        "g",
        "path",
        "title",
        "text",
    }
    assert any(
        element.text.startswith("</title><script>") for element in root.findall(".//{*}title")
    )
    assert str(result).replace("\n", "").isprintable()
    tw.save(result, tmp_path / "named.png")
    assert imread(tmp_path / "named.png").size
