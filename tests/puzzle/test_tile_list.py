import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from tilewright.puzzle.edges.tile_file import parse_tile_lists
from tilewright.puzzle.edges.tile_list import tile_list

CLEAN = "c a C D 0\nD a c B 1\nA c d B 0\nd C A b 3"


@pytest.mark.parametrize(
    "text",
    [
        "caCD\nDacB 1\nAcdB\ndCAb3\n",
        CLEAN.replace(" ", ","),
        CLEAN.replace(" ", ", "),
        CLEAN.replace(" ", ";"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n   "),
        '"' + CLEAN.replace(" ", '","').replace("\n", '"\n"') + '"',
        "\N{BYTE ORDER MARK}" + CLEAN,
        "Beginning tiles:\n" + CLEAN,
        "My own puzzle\n-------------\n" + CLEAN,
        "top,right,bottom,left,turns\n" + CLEAN + "\n,,,,\n",
        "```\n" + CLEAN.replace("\n", ".0\n") + "\n```",
        "2 × 2\n" + CLEAN + "  # the last",
        CLEAN + "\n\nSolution:\n" + "\n".join(reversed(CLEAN.splitlines())),
    ],
)
def test_a_list_as_people_type_it_is_the_clean_list(tmp_path, text):
    (tmp_path / "tiles.txt").write_bytes(text.encode())
    assert tile_list(tw.load(tmp_path / "tiles.txt")) == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("caCD\n\nD a c\nAcdB\ndCAb", 'line 3: "D a c" is not four labels'),
        ("caCD\nDacB 7\nAcdB\ndCAb", "line 2: turns must be 0, 1, 2 or 3"),
        ("caCD\nDa?B\nAcdB\ndCAb", r'line 2: the label "\?"'),
        ("caC\nDacB\nAcdB\ndCAb", "line 1: .*; without it, 3 tiles"),
        ("2x3\n" + CLEAN, "4 tiles do not fill a 2x3 board"),
        (CLEAN + "\nborder: a", "line 5: a size or a rule goes before its tiles"),
        ("match: eqaul\n" + CLEAN, 'did you mean "equal"'),
        ("border: -\n" + CLEAN, 'border: the label "-"'),
        ("Tiles:\n", "there are no tiles"),
    ],
)
def test_a_wrong_line_is_named(text, cause):
    with pytest.raises(tw.InputError, match=cause):
        parse_tile_lists(text)


def test_rules_and_long_labels_are_written_as_they_are_read():
    text = "1x2\nmatch: equal\nborder: sea\nsea hill sea sea 0 fixed\nsea sea sea hill 2 slide"
    assert tile_list(parse_tile_lists(text)[0]) == text


def test_reading_stops_at_the_limit_on_tiles():
    with tw.with_limits(max_pieces=3), pytest.raises(tw.InputError, match="at least 4 tiles"):
        parse_tile_lists("abcd\n" * 1_000_000)


WORDS = [
    "a",
    "B",
    "caCD",
    "0",
    "9",
    " ",
    ",",
    "\n",
    "\n",
    ":",
    "#",
    "x",
    "fixed",
    "match",
    "ß",
    "²",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS) | st.text(" \t\r\x00é=-.12", max_size=3)).map("".join))
def test_any_text_is_a_puzzle_that_reads_back_or_a_clean_error(text):
    written = None
    with contextlib.suppress(tw.InputError):
        written = tile_list(parse_tile_lists(text)[0])
    assert written is None or tile_list(parse_tile_lists(written)[0]) == written


@pytest.mark.parametrize(
    ("opening", "doubt"),
    [
        ("moves flip", 'line 1: "moves flip" could be a title or a rule'),
        ("Move: flip", "could be a title or a rule"),
        ("order nswe", "could be a title or a rule"),
        ("Board: 1x4", "could be a title or a rule"),
        ("Pond\n2x2", "after tile 1, a heading, size or rule"),
        ("moves: flip\nmoves: turn", "line 2: an earlier line gives the moves differently"),
        ("order: nswe\norder: nesw", "line 2: an earlier line gives the order differently"),
        ("Corners:\n" + "e f g h\n" * 4 + "The rest:", "after tile 4, a heading"),
    ],
)
def test_a_line_that_would_be_lost_is_refused(opening, doubt):
    with pytest.raises(tw.InputError, match=doubt):
        parse_tile_lists(f"{opening}\n" + "a b c d\n" * 4)


@pytest.mark.parametrize("title", ["My 2x2 puzzle", "Matching turtles", "Board game"])
def test_a_title_that_is_no_rule_is_passed_over(title):
    assert parse_tile_lists(f"{title}\n" + "a b c d\n" * 4)[0].rows == 2


FRAMED = "match: equal\nborder: 0\n"
NUMBERED = "1 0 1 2 0\n2 0 0 3 1\n3 2 3 0 0\n4 3 0 0 3\n"


def test_a_first_column_that_counts_up_must_be_explained():
    with pytest.raises(tw.InputError, match='"numbered: yes" or "numbered: no"'):
        parse_tile_lists(FRAMED + NUMBERED)
    assert tw.count(parse_tile_lists(f"{FRAMED}Numbered: Yes\n{NUMBERED}")[0]) == 4
    literal = parse_tile_lists(f"{FRAMED}numbered: no\norder: nesw\n{NUMBERED}")[0]
    assert tw.count(literal) == 0
    assert parse_tile_lists(tile_list(literal))[0].tiles == literal.tiles


@pytest.mark.parametrize("row", ["{} a b c d", "{}. abcd", "{},a,b,c,d,0", "{}: a b c d 0"])
@pytest.mark.parametrize("first", [0, 1])
def test_numbers_that_cannot_be_sides_are_dropped(row, first):
    text = "\n".join(["My tiles", *(row.format(first + k) for k in range(4))])
    assert [tile.sides for tile in parse_tile_lists(text)[0].tiles] == [tuple("abcd")] * 4


@pytest.mark.parametrize("size", ["3 2", "3\t2", "3,2"])
def test_two_numbers_before_the_tiles_are_the_rows_and_columns(size):
    (puzzle,) = parse_tile_lists(f"{size}\n" + "a b c d\n" * 6)
    assert (puzzle.rows, puzzle.columns) == (3, 2)


def test_flags_may_follow_an_unspaced_tile_but_not_contradict_each_other():
    (tile,) = parse_tile_lists("1x2\ncaCD 1 flip x2")[0].tiles
    assert (tile.turns, tile.moves, tile.count) == (1, "flip", (2, 2))
    with pytest.raises(tw.InputError, match="gives its count twice"):
        parse_tile_lists("1x2\nc a C D\nc a C D spare x2")
