import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from tilewright.puzzle.file import parse_puzzle

CLEAN = '''name = "two"
[region]
rectangle = [3, 2]
[[pieces]]
name = "L"
ascii = """
#.
##
"""
count = 2
'''
PIECE = '[region]\nrectangle = [3, 2]\n[[pieces]]\nname = "p"\n'


@pytest.fixture
def load(tmp_path):
    def load(text, name="mine.toml"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tw.load(tmp_path / name)

    return load


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("region", "Region").replace("count", "COUNT").replace("pieces", "Pieces"),
        CLEAN.replace("[3, 2]", '"3x2"'),
        CLEAN.replace("[3, 2]", '" 3 × 2 "'),
        CLEAN.replace("#.\n##\n", "    #\n    ##  \n    "),
        CLEAN.replace("count = 2", 'count = "2"'),
        CLEAN.replace("count = 2", "count = [2, 2.0]"),
        CLEAN.replace("[[pieces]]", "[pieces]"),
        'lattice = " Square "\nmoves = "FLIP"\ngoal = "Cover"\n' + CLEAN,
        CLEAN.replace("rectangle = [3, 2]", 'wkt = "polygon((0 0,0 2,3 2,3 0,0 0))"'),
        CLEAN.replace("rectangle = [3, 2]", 'word = "rrr uu lll dd"'),
        CLEAN.replace("rectangle = [3, 2]", "cells = [[0,0],[1,0],[2,0],[0,1],[1,1],[2,1]]"),
    ],
)
def test_a_file_as_people_type_it_gives_the_clean_files_model(load, text):
    assert tw.build(load(text, "Ünï 名.TOML")).digest == tw.build(load(CLEAN)).digest


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("count", "cuont"), 'piece "L": unknown key "cuont"; did you mean "count"'),
        ('lattice = "sqare"\n' + CLEAN, 'did you mean "square"'),
        ('goal = "maxarea"\n' + CLEAN, 'did you mean "max-area"'),
        (CLEAN.replace("[3, 2]", "[0, 2]"), "region: rectangle: give 2 lengths above 0"),
        ('lattice = "square"\n' + CLEAN.replace("[3, 2]", "[3.5, 2]"), "region: vertex"),
        (
            CLEAN.replace("rectangle = [3, 2]", 'ascii = "..."'),
            "region: ascii: the drawing has no cells",
        ),
        (
            CLEAN.replace("rectangle = [3, 2]", 'wkt = "POLYGON ((0 0, 1"'),
            "region: wkt: the WKT cannot be read",
        ),
        (CLEAN.replace("count = 2", "count = -1"), 'piece "L": count must be'),
        (CLEAN.replace("count = 2", "count = [3, 2]"), 'piece "L": count must be'),
        (CLEAN.replace("count = 2", 'cost = "dear"'), 'piece "L": cost: expected'),
        (CLEAN + 'word = "RULD"', "exactly one of ascii, word"),
        (CLEAN + "fixed = true", "a fixed piece is used exactly once"),
        (PIECE + 'set = "pentominos"', 'did you mean "pentominoes"'),
        (PIECE + 'set = "pentominoes"\nonly = ["Q"]', 'unknown piece "Q"'),
        (PIECE + 'set = "hexiamonds"', 'needs lattice = "triangle"'),
        (PIECE + "cells = [[0, 0], [0, 0]]", r"the cell \[0, 0\] is listed twice"),
        (PIECE + "box = [1, 1, 1]", 'needs lattice = "cube"'),
        (CLEAN + "[optional]\ncells = [[9, 9]]", "optional: it reaches outside the region"),
        ("[region]\nrectangle = [3, 2]", "there are no pieces"),
        ("", r"there is no \[region\]"),
        ("name = ", "is not valid TOML"),
        ("a = " + "[" * 5000, "is not valid TOML"),
        (CLEAN.encode("utf-16"), "is not UTF-8 text"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_wrong_file_is_named_with_the_item_and_the_cause(load, text, message):
    with pytest.raises(tw.InputError, match=message) as caught:
        load(text)
    assert str(caught.value).split(": ")[0].endswith("mine.toml")
    assert "\n" not in str(caught.value)


def test_a_real_outline_may_come_from_a_geojson_file(load, tmp_path):
    room = {
        "type": "Polygon",
        "coordinates": [[[10, 20], [12.2, 20], [12.2, 21], [10, 21], [10, 20]]],
    }
    feature = {"type": "Feature", "properties": {}, "geometry": room}
    (tmp_path / "room.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": [feature]})
    )
    text = '[region]\ngeojson = "room.geojson"\ncell_size = 0.5\n'
    text += '[[pieces]]\nset = "dominoes"\ncount = "any"'
    puzzle = load(text)
    assert puzzle.area_lost == pytest.approx(0.2)
    assert tw.count(puzzle) == 5
    with pytest.raises(tw.InputError, match="no file can be read from here"):
        parse_puzzle(text, "sent.toml")


VALUES = st.sampled_from(
    [
        '1', '0', '-1', '2.5', 'nan', 'inf', '1e300', '999999999999999999999999999999', 'true',
        '""', '"any"', '"2x2"', '"#"', '"RULD"', '"ACE"', '"cube"', '"hexagon"', '"drafter"',
        '"half-turn"', '"trominoes"', '"polyhexes"', '"max-area"',
        '"POLYGON ((0 0, 1 0, 1 1, 0 0))"', '"POINT (1 1)"', '"{}"', '"abAB"', '["abAB"]', '[]',
        '[2, 2]', '[1, 2, 2]', '[[0, 0]]', '[[0, 0, 1], [1]]', '[nan, 1]', '{}', '{ a = 1 }',
        '1979-05-27',
    ]
)  # fmt: skip
SHAPE_KEYS = ["wkt", "rectangle", "box", "ascii", "cells", "word", "geojson"]


def lines(keys):
    pairs = st.dictionaries(st.sampled_from(keys), VALUES, max_size=2)
    return pairs.map(lambda table: "".join(f"{key} = {value}\n" for key, value in table.items()))


@settings(max_examples=600)
@given(
    st.just("")
    | lines(["name", "lattice", "moves", "goal", "symmetry", "tiles", "board", "border"]),
    st.just("rectangle = [2, 2]\n") | lines(SHAPE_KEYS),
    st.just("") | lines(["cell_size", "rule"]),
    st.just('ascii = "##"\n') | lines([*SHAPE_KEYS, "set"]),
    lines(["name", "count", "moves", "cost", "fixed", "only", "order", "holes"]),
)
def test_any_file_ends_in_a_model_or_a_clean_error(top, region, outline, shape, piece):
    text = f"{top}[region]\n{region}{outline}[[pieces]]\n{shape}{piece}"
    try:
        model = tw.build(parse_puzzle(text, "any.toml"))
    except tw.InputError as error:
        assert str(error).isprintable()
    else:
        assert model.matrix.shape == (len(model.lo), model.variables)
