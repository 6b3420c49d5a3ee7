"""A saved puzzle file, read back, has the model of the puzzle that it came from."""

import tomllib
from fractions import Fraction

import numpy as np
import pytest
import shapely

import tilewright as tw
from tilewright.puzzle.file import parse_puzzle
from tilewright.puzzle.writer import puzzle_file
from tilewright.tasks.catalogue.sources import puzzle_of

DOMINO = tw.Piece(tw.rectangle(2, 1), "D", "any")
SPOT = tw.Piece([(0, 0)], 'a "spot" \\ \x7f\n[x]', (0, np.int64(2)), cost=Fraction(1, 4))
HOLLOW = np.array([(0, 0, 1), (1, 0, 1), (0, 2, 3), (1, 2, 3)])
PUZZLES = {
    "rules": lambda: tw.Puzzle(
        tw.rectangle(4, 4),
        [DOMINO, SPOT],
        goal="min-cost",
        rules=[
            {"Meet": np.int64(3)},
            {"apart": (SPOT.name,), "corners": np.True_},
            {"zone": [(1, 1), (2, 1)], "pieces": ["D"], "count": (1, 2)},
            {"zone": shapely.box(0, 2, 1, 3), "pieces": "D", "count": None},
            {"zone": {"cells": [[3, 3]]}},
            {"fault_free": False},
        ],
    ),
    "joins": lambda: tw.Puzzle(tw.rectangle(4, 2), [DOMINO], wrap=np.array([[4, 0], [2, 2]])),
    "symmetry": lambda: tw.Puzzle(tw.rectangle(4, 4), [DOMINO], symmetry="half-turn", wrap="x"),
    "fixed, off the lattice's origin": lambda: tw.Puzzle(
        shapely.box(0.3, 0.1, 4.3, 3.1),
        [DOMINO, tw.Piece(shapely.box(1.3, 1.1, 3.3, 2.1), fixed=True)],
        optional=shapely.box(0.3, 0.1, 2.3, 1.1),
    ),
    "fixed cells": lambda: tw.Puzzle(
        [(x, y) for x in range(-1, 3) for y in range(3)],
        [DOMINO, tw.Piece([(1, 1), (1, 2)], "12", fixed=True)],
    ),
    "empty layers": lambda: tw.Puzzle(HOLLOW, [DOMINO], "cube"),
    "real outline": lambda: tw.Puzzle(
        shapely.Point(1, 2).buffer(1.1), [DOMINO], goal="max-area", cell_size=1 / 3, rule="centres"
    ),
    "coloured drawings": lambda: tw.Puzzle(
        "\n  abab\n  baba\n", [tw.Piece("ab", count="any", back="ba")], coloured=True
    ),
    "listed colours": lambda: tw.Puzzle(
        [(1, 1), (0, 0), (1, 0), (0, 1)],
        [tw.Piece([(1, 0), (0, 0)], count=2, moves="slide", colours=["red", None])],
        colours=["red", "blue", "red", "blue"],
    ),
    "colours that lie on others": lambda: tw.Puzzle(
        "abc\nbab", [tw.Piece("ab", count="any")], coloured=True, lies_on={"a": ["a", "c"]}
    ),
    "balls": lambda: tw.Puzzle("##\n##\n\n#\n", [tw.Piece("##", count=2), tw.Piece("#")], "sphere"),
    "sides": lambda: tw.Puzzle(
        tw.rectangle(2, 2),
        [tw.Piece(tw.from_word("URDL"), count=4, sides="x x A a")],
        border="x",
    ),
    "tiles": lambda: tw.EdgePuzzle(
        [
            tw.Tile(["a", "bb", "a", "1"], 1, fixed=True),
            tw.Tile(["a", "bb", "1", "1"], 3, "spare", count=(0, "any")),
            tw.Tile(["a", "a", "bb", "1"], 2, moves="slide"),
        ],
        1,
        3,
        match="equal",
        moves="flip",
        goal="max-area",
    ),
}
LARGE = (
    "stomachion",
    "eternity",
    "serenity",
    "trinity",
    "eternity-family",
    "octiamonds",
    "heptominoes",
    "panels",
)


def answer(puzzle):
    if puzzle.goal == "cover":
        return tw.count(puzzle, solver="cpsat")
    return tw.solve(puzzle, solver="cpsat").objective


def assert_same(puzzle, again):
    assert (again.name, again.names, again.source) == (puzzle.name, puzzle.names, puzzle.source)
    one, other = tw.build(puzzle), tw.build(again)
    assert other.digest == one.digest
    assert np.array_equal(other.table, one.table)
    assert np.allclose(again.centroids(other.table), puzzle.centroids(one.table))
    assert len(again.isometries) == len(puzzle.isometries)


@pytest.mark.parametrize("name", PUZZLES)
def test_a_saved_puzzle_has_the_same_model_and_count(name, tmp_path):
    puzzle = PUZZLES[name]()
    tw.save(puzzle, tmp_path / "saved.toml")
    again = tw.load(tmp_path / "saved.toml")
    assert_same(puzzle, again)
    assert answer(again) == answer(puzzle) > 0


@pytest.mark.parametrize("name", [name for name in tw.catalogue() if name not in LARGE])
def test_each_puzzle_of_the_catalogue_can_be_saved(name):
    puzzle = puzzle_of(tw.load(name))
    assert_same(puzzle, parse_puzzle(puzzle_file(puzzle), "saved.toml"))


def test_defaults_are_left_out():
    saved = tomllib.loads(puzzle_file(tw.Puzzle(tw.rectangle(2, 2), [DOMINO])))
    assert set(saved) == {"name", "lattice", "moves", "region", "pieces"}


def test_cells_are_saved_as_a_drawing():
    puzzle = tw.Puzzle(tw.from_ascii("##.\n###"), [DOMINO])
    assert '[region]\nascii = """\n##.\n###\n"""' in puzzle_file(puzzle)


def test_a_model_with_constraints_of_its_own_is_not_saved_without_them(tmp_path):
    model = tw.build("dominoes")
    for changed in model.constrain([0], at_most=0), model.with_costs(np.ones(model.variables)):
        with pytest.raises(tw.InputError, match="cannot hold"):
            tw.save(changed, tmp_path / "saved.toml")
    assert not list(tmp_path.iterdir())
