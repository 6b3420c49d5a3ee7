"""Files as other programs write them."""

import json

import pytest

import tilewright as tw
from tilewright.puzzle.file import parse_puzzle

RING = [[0, 0], [4, 0], [4, 3], [0, 3], [0, 0]]
FLOOR = {"type": "Polygon", "coordinates": [RING]}
POST = {"type": "Point", "coordinates": [-1, 1]}
FENCE = {"type": "LineString", "coordinates": [[-1, 1], [9, 9]]}
OUTLINE = "POLYGON ((0 0, 4 0, 4 3, 0 3, 0 0))"


def features(*geometries):
    listed = [{"type": "Feature", "properties": {}, "geometry": each} for each in geometries]
    return {"type": "FeatureCollection", "features": listed}


def dominoes(key, text):
    pieces = 'pieces = [{ rectangle = [2, 1], count = "any" }]'
    return parse_puzzle(f"region.{key} = '{text}'\n{pieces}", "floor.toml")


@pytest.mark.parametrize(
    "floor",
    [
        features(None, FLOOR),
        features(FLOOR, POST, FENCE),
        features({"type": "GeometryCollection", "geometries": [POST, FLOOR]}),
        {"type": "Polygon", "coordinates": [[[*xy, 12.5, 0] for xy in RING]]},
        {"type": "MultiPolygon", "coordinates": [[[[*xy, 12.5, None] for xy in RING]]]},
    ],
)
def test_geojson_gives_its_polygons_and_nothing_else(floor):
    assert tw.count(dominoes("geojson", json.dumps(floor))) == 11


@pytest.mark.parametrize(
    ("floor", "cause"),
    [
        (features(None, POST), "has no polygon"),
        ({"type": "Polygon"}, "lacks the key 'coordinates'"),
        ({"type": "Polygon", "coordinates": RING}, "not nested rightly"),
        (features(FLOOR, {"type": "Circle"}), "'Circle' is no type of GeoJSON"),
    ],
)
def test_geojson_without_a_sound_polygon_is_refused(floor, cause):
    with pytest.raises(tw.InputError, match=cause):
        dominoes("geojson", json.dumps(floor))


@pytest.mark.parametrize(
    "text",
    [
        f"SRID=27700;{OUTLINE}",
        f" srid = 0 ; {OUTLINE}",
        f"GEOMETRYCOLLECTION (POINT (9 9), {OUTLINE})",
        "SRID=4978;POLYGON ZM ((0 0 1 2, 4 0 1 2, 4 3 1 2, 0 3 1 2, 0 0 1 2))",
    ],
)
def test_wkt_as_a_database_writes_it_is_read(text):
    assert tw.count(dominoes("wkt", text)) == 11


def test_dlx_comments_may_start_with_two_slashes():
    text = "// Four jobs\n  //in pairs\np q r s // items\np q\nr s //\np r\nq s\np s\nq r\n"
    assert tw.count(parse_puzzle(text, "jobs.dlx")) == 3


@pytest.mark.parametrize(("item", "count"), [("q[1:2]", 3), ("q[2:2]", 1), ("q[0:2]", 4)])
def test_dlx_bounds_may_follow_the_item_in_brackets(item, count):
    assert tw.count(parse_puzzle(f"p {item}\np\np q\nq\n", "bounds.dlx")) == count


def test_brackets_without_a_colon_are_part_of_a_dlx_name():
    assert tw.count(parse_puzzle("x[1] x[2]\nx[1]\nx[2]\nx[1] x[2]\n", "names.dlx")) == 2
