"""Colours with their key, zone clues, and PDFs that are split over pages."""

from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
import shapely
from PIL import Image

import tilewright as tw
from tilewright.draw import picture, poster, worksheet
from tilewright.draw.scene import Patch, Scene, rings

MM = 72 / 25.4


def texts(path):
    return [each.text for each in ElementTree.parse(path).iterfind(".//{*}text")]


def two_colours():
    plates = [tw.Piece("##", name, colours=name, count="any") for name in ("#102030", "teal")]
    cells = [(x, y) for y in range(2) for x in range(3)]
    return tw.Puzzle(cells, plates, colours=["#102030", "teal", "teal"] * 2)


def test_coloured_pieces_are_filled_with_their_colours_and_counted_in_a_key(tmp_path):
    result = tw.solve(two_colours())
    tw.save(result, tmp_path / "m.svg")
    tw.save(result, tmp_path / "m.png")
    assert {"#102030: 1 piece", "teal: 2 pieces"} <= set(texts(tmp_path / "m.svg"))
    pixels = np.asarray(Image.open(tmp_path / "m.png").convert("RGB"))
    dark, teal = ((pixels == rgb).all(axis=2).sum() for rgb in ((16, 32, 48), (0, 128, 128)))
    assert dark > 0.1 * pixels[..., 0].size
    assert teal / dark == pytest.approx(2, rel=0.1)


def zoned():
    pieces = [tw.Piece("##", "D", count="any"), tw.Piece("#", "single square", count="any")]
    rules = [
        {"zone": [(0, 0)], "pieces": "D"},
        {"zone": [(2, 0), (2, 1)], "count": [1, 2], "pieces": "D"},
        {"zone": [(3, 3)], "count": 0, "pieces": "single square"},
        {"zone": [(0, 2), (0, 3)], "count": 2},
    ]
    return tw.Puzzle(tw.rectangle(4, 4), pieces, rules=rules)


def test_a_challenge_sheet_shows_each_zones_clue(tmp_path):
    tw.save(zoned(), tmp_path / "c.svg")
    assert {"D", "D: 1–2", "(1)", "(1) no single square", "2"} <= set(texts(tmp_path / "c.svg"))


def test_a_clue_lies_in_its_zone():
    scene = picture.puzzle_scene(zoned())
    corner = scene.patches[0].rings[0].min(axis=0)
    x, y = next(label[:2] for label in scene.labels if label.text == "D: 1–2") - corner
    assert shapely.box(2, 0, 3, 2).contains(shapely.Point(x, y))


def test_a_worksheet_does_not_reduce_zones_to_a_silhouette():
    assert "D: 1–2" in [label.text for label in worksheet.question(zoned(), "").scene.labels]


@pytest.mark.parametrize(("paper", "size"), [("A4", (210, 297)), ("letter", (215.9, 279.4))])
def test_a_true_size_pdf_is_split_over_pages(tmp_path, paper, size):
    tw.save(tw.solve("dominoes:width=4:height=4"), tmp_path / "p.pdf", cell=80, paper=paper)
    pages = pypdf.PdfReader(tmp_path / "p.pdf").pages
    assert len(pages) >= 6
    for page in pages:
        sides = sorted(float(side) / MM for side in page.mediabox[2:])
        assert sides == pytest.approx(size, abs=0.01)
    assert "row 1 of" in pages[0].extract_text()


def test_the_pages_hold_all_of_a_shape_once_and_none_is_blank():
    shape = shapely.box(0, 0, 700, 100).union(shapely.box(0, 0, 100, 900))
    halves = shapely.box(0, 0, 700, 100), shapely.box(0, 100, 100, 900)
    pages, size = poster.pages(Scene([Patch(rings(each), "#ff0000") for each in halves], []), "a4")
    frame = shapely.box(poster.MARGIN, poster.MARGIN, *(size - poster.MARGIN))
    shown = [
        sum(frame.intersection(shapely.Polygon(p.rings[0])).area for p in page.patches[:-3])
        for page in pages
    ]
    assert min(shown) > 0
    assert sum(shown) == pytest.approx(shape.area)


@pytest.mark.parametrize(
    ("name", "keywords", "cause"),
    [
        ("p.svg", {"paper": "a4"}, "ends in .pdf"),
        ("p.pdf", {"paper": "a3"}, "unknown paper"),
        ("p.pdf", {"paper": "a4", "cell": 1000}, "past the limit of 500"),
    ],
)
def test_wrong_paper_is_refused(tmp_path, name, keywords, cause):
    with pytest.raises(tw.InputError, match=cause):
        tw.save(tw.load("dominoes:width=8:height=8"), tmp_path / name, **keywords)
