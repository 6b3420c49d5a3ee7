"""Drafts against the puzzles that they come from and stand for."""

import msgspec
import pytest

import tilewright as tw
from tilewright.play import drafting
from tilewright.play.answer import answers
from tilewright.play.draft import Draft, puzzle_from
from tilewright.play.pairs import guessed_pairs, typed_pairs
from tilewright.puzzle.file import parse_puzzle
from tilewright.puzzle.writer import puzzle_file

NAMES = """t tetrahexes hexiamonds calendar-puzzle tatami chequered-pentominoes macmahon tromino
macmahon:triangles=true jeandel-rao:torus=true:width=3:height=3 hat insects trinity"""
FILES = [
    """region.wkt = "POLYGON ((5.5 5, 9.5 5, 9.5 7, 5.5 7, 5.5 5))"
    optional.wkt = "POLYGON ((5.5 5, 6.5 5, 6.5 6, 5.5 6, 5.5 5))"
    pieces = [{ name = "a b", rectangle = [2, 1], count = [1, "any"] },
        { name = "pin", wkt = "POLYGON ((8.5 6, 9.5 6, 9.5 7, 8.5 7, 8.5 6))", fixed = true }]
    rules = [{ touch = ["pin", "a b"] }, { fault_free = false }, { off_border = "pin" },
        { zone.cells = [[7, 5], [7, 6]], count = [0, 1] }, { apart = "alike", corners = true }]""",
    """wrap = [[4, 0], [1, 2]]
    coloured = true
    goal = "max-value"
    lies_on.r = "g"
    region.ascii = "rgrg\\nggr#"
    pieces = [{ ascii = "rg", back = "gg", count = 3, cost = 2.5, moves = "flip" }]""",
    'wrap = "y"\nsymmetry = "half-turn"\nregion.rectangle = [2, 4]\npieces.set = "dominoes"',
    """match = [["red head", "a, b"], ["-1", "1"]]
    region.rectangle = [2, 1]
    pieces = [{ word = "RULD", sides = ["red head", "-1", "a, b", "1"], count = 2 }]""",
    """goal = "max-value"
    region.rectangle = [3, 2]
    pieces = [{ name = "a", rectangle = [1, 1] }, { name = "b", rectangle = [2, 1], count = 2 }]
    rules = [{ touch = ["a", "b"], bonus = 0.5 }, { connected = "empty" },
        { longest_joint = 1 }]""",
    """board = [1, 2]
    moves = "flip"
    tiles = ["a b c d 1 fixed", { sides = "A B C D", count = "any" }, "A A A B 2 slide spare"]""",
]
DOT = {"0,0,0": ""}


def sizes(puzzle):
    model = tw.build(puzzle)
    costs = None if model.costs is None else model.programme.costs.sum()
    return model.variables, model.nonzeros, sorted(zip(model.lo, model.hi, strict=True)), costs


@pytest.mark.parametrize("source", NAMES.split() + FILES, ids=lambda source: source[:20])
def test_a_puzzle_keeps_its_model_through_the_editor_and_its_file(source):
    puzzle = parse_puzzle(source, "a.toml") if source in FILES else tw.load(source)
    draft = msgspec.convert(msgspec.to_builtins(drafting.of_puzzle(puzzle)["draft"]), Draft)
    assert sizes(parse_puzzle(puzzle_file(puzzle_from(draft)), "a.toml")) == sizes(puzzle)


def test_every_set_on_the_menu_suits_its_lattice():
    for lattice, names in drafting.SETS.items():
        for name in names.split():
            assert drafting.of_set(name, lattice)["pieces"]


@pytest.mark.parametrize(
    ("draft", "lack"),
    [
        ({"pieces": [{"name": "A"}]}, 'piece "A": it has no cells yet'),
        ({"pieces": [{"cells": DOT, "count": "two"}]}, "typed as 2, 0-2 or any"),
        ({"pieces": [{"cells": DOT, "cost": "x"}]}, "must be a number"),
        ({"pieces": [{"cells": DOT, "sides": "a b"}]}, "the outline has 4 steps"),
        ({"pieces": [{"cells": {"0,0,7": ""}}]}, "no cell of the square lattice"),
        ({"rules": [{"kind": "zone"}]}, "rule 1: its zone has no cells yet"),
        ({"rules": [{"kind": "apart", "pieces": "Q"}]}, 'unknown piece "Q"'),
        ({"wrap": "own", "shifts": "6"}, "as in 6 0, 2 3"),
        ({"lattice": "cube"}, "draws flat puzzles"),
        ({"region": {f"{x},0,0": "" for x in range(20_001)}}, "at most 20,000 cells"),
        ({"kind": "edges", "tiles": [{"sides": ["a", "", "", ""]}]}, "four sides needs a label"),
    ],
)
def test_a_drawing_that_is_no_puzzle_gets_a_line_on_what_it_lacks(draft, lack):
    whole = {"region": DOT, "pieces": [{"cells": DOT}]} | draft
    *_, last = answers(msgspec.convert(whole, Draft), None)
    assert last["answer"] == "lacks"
    assert lack in last["headline"]


@pytest.mark.parametrize(
    "text",
    ["red head = red tail, -1 = 1, o", "red head red tail; -1 1; o", "red head/red tail,-1=1,o"],
)
def test_typed_pairs_are_read_by_the_labels_in_use(text):
    pairs = typed_pairs(text, {"red head", "red tail", "1", "-1", "o"})
    assert pairs == [["red head", "red tail"], ["-1", "1"], ["o"]]


def test_opposites_are_guessed_to_be_pairs():
    pairs = [["-1", "1"], ["A+", "A-"], ["B", "b"], ["Red Head", "Red Tail"], ["grass"]]
    assert guessed_pairs([label for pair in pairs for label in pair]) == pairs
    assert guessed_pairs(["sun", "moon"]) == [["moon", "sun"]]
