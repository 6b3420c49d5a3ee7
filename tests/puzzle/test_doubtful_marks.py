import pytest

import tilewright as tw
from tilewright.puzzle.file import parse_puzzle

CHEQUERS = """coloured = true
region.ascii = "bwbw"
pieces = [{ ascii = "bw" }, { cells = [[0, 0], [1, 0]], colours = ["b", "#"] }]
"""
SIDES = """match = "equal"
border = "grey"
region.rectangle = [2, 1]
pieces = [{ word = "RULD", sides = "grey red grey grey", count = 2 }]
"""


@pytest.mark.parametrize(
    ("text", "old", "new", "doubt"),
    [
        (CHEQUERS, '"b",', '"B",', 'the colour "B", which no cell of the region has'),
        (CHEQUERS, '"#"', '"none"', 'a cell without a colour is "#"'),
        (CHEQUERS, "coloured = true", "", "add coloured = true"),
        (SIDES, '"grey"', '"gray"', '"gray" does not match the label "grey"'),
        (SIDES, "red grey", "red Grey", '"Grey" does not match the label "grey"'),
    ],
)
def test_a_slip_in_a_colour_or_a_label_is_refused(text, old, new, doubt):
    parse_puzzle(text, "marked.toml")
    with pytest.raises(tw.InputError, match=doubt):
        parse_puzzle(text.replace(old, new), "marked.toml")


def test_a_colour_that_the_region_lacks_lies_on_its_uncoloured_cells():
    assert tw.count(tw.Puzzle("b###", [tw.Piece("bw", count=2)], coloured=True)) == 2
    assert tw.count(tw.Puzzle("b#", ["bB"], coloured=True, lies_on={"B": []})) == 1


BLACK = tw.Piece([(0, 0), (1, 0)], colours=["b", "b"], count="any")


@pytest.mark.parametrize(
    ("region", "piece", "colours"),
    [
        ("bwb\nwbw", BLACK, None),
        (tw.from_ascii("bwb\nwbw"), BLACK, None),
        ("bwb\nwbw", tw.Piece("bb", count="any"), None),
        ("###\n###", tw.Piece("bb", count="any"), "bwb\nwbw"),
    ],
)
def test_letters_that_could_be_colours_are_refused_without_coloured(region, piece, colours):
    with pytest.raises(tw.InputError, match='add coloured = true, and if not, draw with "#"'):
        tw.Puzzle(region, [piece], colours=colours)


def test_each_reading_of_a_lettered_region_can_be_written():
    text = 'region.ascii = "bwb\\nwbw"\n[[pieces]]\ncells = [[0, 0], [1, 0]]\ncount = "any"\n'
    painted = f'{text}colours = ["b", "b"]'
    with pytest.raises(tw.InputError, match="add coloured = true"):
        parse_puzzle(painted, "board.toml")
    assert tw.count(parse_puzzle(f"coloured = true\n{painted}", "board.toml")) == 0
    assert tw.count(parse_puzzle(text, "board.toml")) == 3
    assert tw.count(tw.Puzzle("###\n###", [BLACK])) == 3


def test_spaces_round_a_colour_are_dropped():
    assert tw.count(parse_puzzle(CHEQUERS.replace('"b",', '" b ",'), "marked.toml")) == 2


def test_lies_on_replaces_where_a_colour_may_lie():
    def places(**keywords):
        return tw.build(tw.Puzzle("abbccc#", [tw.Piece("a")], coloured=True, **keywords)).variables

    assert [places(lies_on=to) for to in ({}, {"a": "b c"}, {"a": []})] == [2, 6, 1]
    with pytest.raises(tw.InputError, match='lies_on: unknown colour "z"'):
        places(lies_on={"a": ["z"]})
