"""Labels that match in pairs of the user's own."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tilewright as tw
from tilewright.puzzle.edges.tile_list import tile_list
from tilewright.puzzle.file import parse_puzzle
from tilewright.puzzle.writer import puzzle_file

AWKWARD = [
    'say "hi"',
    "a = b",
    "#1",
    "x, y",
    "-1",
    "fixed",
    "x2",
    "match:",
    "\\",
    "$x^",
    "<b>",
    "0",
]
LABELS = st.lists(
    st.sampled_from([*AWKWARD, "red head", "A", "a"]), min_size=8, max_size=8, unique=True
)
TILES = '"red head" A+ -1 grass\n1 grass "red tail" A-\n'


def insects_in(labels):
    """The same puzzle under other names for its labels."""
    names = dict(zip("AaBbCcDd", labels, strict=True))
    tiles = [tw.Tile([names[side] for side in tile.sides]) for tile in tw.load("insects").tiles]
    return tw.EdgePuzzle(tiles, match=list(zip(labels[::2], labels[1::2], strict=True)))


@given(LABELS)
def test_any_labels_come_back_from_a_tile_list_and_from_a_puzzle_file(labels):
    puzzle = insects_in(labels)
    for text, name in (tile_list(puzzle), "a.txt"), (puzzle_file(puzzle), "a.toml"):
        again = parse_puzzle(text, name)
        assert (again.tiles, again.match) == (puzzle.tiles, puzzle.match)


def test_renaming_labels_keeps_the_count_and_a_solution_is_checked_and_drawn(tmp_path):
    puzzle = insects_in(AWKWARD[4:])
    assert tw.count(puzzle) == tw.count("insects")
    layout = tw.solve(puzzle).tiling
    (tmp_path / "solved.txt").write_text(str(layout))
    assert tw.check(puzzle, tmp_path / "solved.txt").tiling == layout
    tw.save(layout, tmp_path / "solved.png")
    tw.save(layout, tmp_path / "solved.svg")
    assert "&lt;b&gt;" in (tmp_path / "solved.svg").read_text()


@pytest.mark.parametrize(
    "line",
    [
        'match: "red head" = "red tail", A+ = A-, 1 = -1, grass',
        "Match = red head=red tail; A+ = A-; 1 = -1; grass = grass  # the pairs",
    ],
)
def test_listed_pairs_give_the_count_of_a_brute_force(line):
    pairs = {("red head", "red tail"), ("A+", "A-"), ("1", "-1"), ("grass", "grass")}
    first, second = ["red head", "A+", "-1", "grass"], ["1", "grass", "red tail", "A-"]
    ways = sum(sides in pairs or sides[::-1] in pairs for sides in product(first, second))
    assert tw.count(parse_puzzle(f"1x2\n{line}\n{TILES}", "a.txt")) == 2 * ways == 8


def test_the_sides_of_pieces_match_in_pairs():
    text = """match = [[1, -1], ["o"]]
    region.rectangle = [3, 1]
    moves = "slide"
    pieces = [{ word = "RULD", sides = "o 1 o -1", count = "any" },
        { word = "RULD", sides = "o 1 o 1", count = "any" }]"""
    assert tw.count(parse_puzzle(text, "a.toml")) == 2  # only the first may show 1 on its left


@pytest.mark.parametrize(
    ("match", "cause"),
    [
        ("case", 'the label "-1" has more than letters and digits; to use it, list the pairs'),
        ([["1", "-1"]], 'say what the label "o" matches'),
        ([["1", "-1"], ["o", "1"]], 'the label "1" is in two pairs'),
        (["1", "-1"], '"1" is not a pair'),
        ("1 = -1 = o", "is not a pair"),
        ([], 'give "case", "equal", or pairs'),
    ],
)
def test_unclear_matching_is_refused(match, cause):
    sides = ["1", "-1", "o", "o"]
    with pytest.raises(tw.InputError, match=cause):
        tw.EdgePuzzle([tw.Tile(sides)], match=match)
    with pytest.raises(tw.InputError, match=cause):
        tw.Puzzle(tw.rectangle(1, 1), [tw.Piece(tw.from_word("RULD"), sides=sides)], match=match)
