import pytest

import tilewright as tw
from tilewright.puzzle.edges.tile_list import tile_list
from tilewright.puzzle.file import parse_puzzle
from tilewright.puzzle.writer import puzzle_file

PENTOMINOES = """
UUXIIIIINNNFTWYYYYZV
UXXXPPLNNFFFTWWYZZZV
UUXPPPLLLLFTTTWWZVVV
"""
CORNERS = "match: equal\nborder: 0\n0 2 0 1\n0 3 1 0\n2 0 0 4\n3 0 4 0\n"


def sheet(drawing, region="[20, 3]", more=""):
    text = f'[region]\nrectangle = {region}\n[[pieces]]\nsheet = """{drawing}"""\n{more}'
    return parse_puzzle(text, "sheet.toml")


def test_a_sheet_gives_a_piece_for_each_letter():
    puzzle = sheet(PENTOMINOES)
    assert "".join(puzzle.names) == "UXINFTWYZVPL"
    assert tw.count(puzzle) == 8


def test_a_sheet_takes_only_count_and_fixed():
    assert tw.count(sheet("aa.B", "[4, 4]", 'only = "a"\ncount = 8')) == 36
    assert tw.count(sheet(PENTOMINOES, more="fixed = true")) == 1


def test_a_doubtful_sheet_is_refused():
    with pytest.raises(tw.InputError, match='"A" is in 2 parts'):
        sheet("AA.AA")
    with pytest.raises(tw.InputError, match='"0" in the drawing'):
        sheet("0011\n2233")
    with pytest.raises(tw.InputError, match='sheet: "#" names no piece'):
        sheet("##.AA")
    with pytest.raises(tw.InputError, match="a sheet cannot also have rectangle"):
        sheet("AA", more="rectangle = [1, 2]")


@pytest.mark.parametrize("order", ["nswe", "N S W E", "top, bottom, left, right", "TBLR"])
def test_sides_are_read_in_the_stated_order(order):
    puzzle = parse_puzzle(f"Order: {order}\n{CORNERS}", "tiles.txt")
    assert puzzle.tiles[0].sides == ("0", "1", "2", "0")
    assert tw.count(puzzle) == 4


def test_the_toml_form_takes_an_order_too():
    puzzle = parse_puzzle('order = "wens"\ntiles = ["abcd"]', "tiles.toml")
    assert puzzle.tiles[0].sides == tuple("cbda")


def test_a_layout_of_a_reordered_list_is_checked(tmp_path):
    (path := tmp_path / "tiles.txt").write_text(f"order: nswe\n{CORNERS}")
    tw.save(tw.solve(path), tmp_path / "layout.txt")
    assert tw.check(path, tmp_path / "layout.txt").status == tw.check(path, path).status == "solved"


@pytest.mark.parametrize("text", [CORNERS, CORNERS.replace("border: 0\n", "")])
def test_corner_tiles_that_fit_no_corner_need_their_order_stated(text):
    with pytest.raises(tw.InputError, match="as in order: nswe, or as in order: nesw"):
        parse_puzzle(text, "tiles.txt")
    stated = parse_puzzle(f"order: nesw\n{text}", "tiles.txt")
    assert parse_puzzle(tile_list(stated), "again.txt").tiles == stated.tiles
    assert parse_puzzle(puzzle_file(stated), "again.toml").tiles == stated.tiles


@pytest.mark.parametrize(
    ("text", "fault"),
    [("order: nsw\nabcd", "line 1: order has each of"), ("abcd\norder: nswe", "goes before")],
)
def test_a_wrong_order_is_refused(text, fault):
    with pytest.raises(tw.InputError, match=fault):
        parse_puzzle(text, "tiles.txt")


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("bar", "AAABDDDE"),
        ("sphinx", "AAACDCEE"),
        ("lobster", "AABDBDEE"),
        ("yacht", "AABCECEE"),
        ("hook", "AABCDFDE"),
        ("chevron", "AABBDEDE"),
        ("crook", "AABDDCEF"),
        ("crown", "AABDCEDF"),
        ("signpost", "AACBDEDF"),
        ("hexagon", "ABCDEF"),
        ("snake", "ABACDEDF"),
        ("butterfly", "AACBDDFE"),
    ],
)
def test_a_hexiamond_s_usual_name_gives_its_shape(name, word):
    text = f'lattice = "triangle"\nregion.word = "{word}"\npieces.set = "hexiamonds"\n'
    puzzle = parse_puzzle(f'{text}pieces.only = "{name.title()}"', "one.toml")
    assert (puzzle.names, tw.build(puzzle).variables) == ([name], 1)
