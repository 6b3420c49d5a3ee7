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
        (SIDES, '"grey"', '"gray"', 'no side has the border\'s label, "gray"'),
        (SIDES, "red grey", "red Grey", '"Grey" and "grey" do not match'),
    ],
)
def test_a_slip_in_a_colour_or_a_label_is_pointed_out(text, old, new, doubt, recwarn):
    parse_puzzle(text, "marked.toml")
    assert not recwarn
    with pytest.warns(match=doubt):
        parse_puzzle(text.replace(old, new), "marked.toml")


def test_spaces_round_a_colour_are_dropped():
    assert tw.count(parse_puzzle(CHEQUERS.replace('"b",', '" b ",'), "marked.toml")) == 2


def test_lies_on_replaces_where_a_colour_may_lie():
    def places(**keywords):
        return tw.build(tw.Puzzle("abbccc#", [tw.Piece("a")], coloured=True, **keywords)).variables

    assert [places(lies_on=to) for to in ({}, {"a": "b c"}, {"a": []})] == [2, 6, 1]
    with pytest.raises(tw.InputError, match='lies_on: unknown colour "z"'):
        places(lies_on={"a": ["z"]})
