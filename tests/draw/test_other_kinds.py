"""Exact covers and balls are drawn and saved, or refused with the cause."""

from xml.etree import ElementTree

import pytest

import tilewright as tw

BALLS = tw.Puzzle("##\n##\n\n#\n", [tw.Piece("##", "two", 2), tw.Piece("#", "one")], "sphere")


@pytest.fixture
def cover(tmp_path):
    (tmp_path / "p.dlx").write_text("a b c\na b\nc\na\nb c\n")
    return tw.load(tmp_path / "p.dlx")


@pytest.mark.parametrize("suffix", [".txt", ".json"])
def test_saved_covers_can_be_checked(cover, suffix, tmp_path):
    tw.save(tw.solve(cover, all=True), tmp_path / f"all{suffix}")
    checked = tw.check(cover, tmp_path / f"all{suffix}").tilings
    assert sorted(each.options for each in checked) == [[0, 1], [2, 3]]


def test_an_exact_cover_has_clues(cover):
    found = tw.clues(cover, tw.build(cover).tiling([2, 3]))
    assert found.placements in ((2,), (3,))
    assert f'"clues": [{found.placements[0]}]' in found.to_json()


@pytest.mark.parametrize("suffix", [".svg", ".png", ".pdf", ".dxf", ".stl", ".toml", ".geojson"])
def test_an_exact_cover_has_nothing_to_draw_or_make(cover, suffix, tmp_path):
    for found in cover, tw.solve(cover), tw.clues(cover):
        with pytest.raises(tw.InputError):
            tw.save(found, tmp_path / f"out{suffix}")
    assert not list(tmp_path.glob("out*"))


def test_balls_are_drawn_round_and_are_not_made_as_cubes(tmp_path):
    for found in BALLS, tw.solve(BALLS).tiling, tw.clues(BALLS):
        paths = ElementTree.fromstring(found._repr_svg_()).findall(".//{*}path")
        loops = [loop for path in paths for loop in path.get("d").split("Z")[:-1]]
        assert len(loops) >= 5 and all(len(loop.split()) == 32 for loop in loops)
    with pytest.raises(tw.InputError, match="sphere lattice cannot be made"):
        tw.save(BALLS, tmp_path / "balls.stl")


def test_a_layout_shows_which_tile_is_which():
    layout = tw.solve("insects").tiling
    texts = [
        each.text for each in ElementTree.fromstring(layout._repr_svg_()).findall(".//{*}text")
    ]
    assert texts[4::5] == [tile.name for tile in layout.tiles]
