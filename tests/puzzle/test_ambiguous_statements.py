import pytest

import tilewright as tw
from shell import run
from tilewright.puzzle.file import parse_puzzle
from tilewright.puzzle.writer import puzzle_file


def twins(names):
    """A strip of four cells, with two single cells that share a name, and a domino."""
    single = tw.Piece(tw.rectangle(1, 1), "A")
    rule = {"zone": [(0, 0)], "pieces": names}
    return tw.Puzzle(tw.rectangle(4, 1), [single, single, tw.rectangle(2, 1)], rules=[rule])


@pytest.mark.parametrize("names", ["A", ["a"], ["A", "3"]])
def test_a_rule_that_names_a_repeated_name_is_refused(names):
    with pytest.raises(tw.InputError, match=r'2 pieces are named "A"; .* from "A#1", "A#2"'):
        twins(names)


@pytest.mark.parametrize(
    ("names", "count"),
    [("A#1", 2), ("A#2", 2), (["A#1", "A#2"], 4), (["A", "A#2"], 4), ("all", 6)],
)
def test_a_rule_can_name_either_or_both_of_two_pieces_of_one_name(names, count):
    assert tw.count(twins(names)) == count
    assert tw.count(parse_puzzle(puzzle_file(twins(names)), "again.toml")) == count


def room(width, height):
    tile = tw.Piece(tw.rectangle(width, height), "tile", count="any")
    return tw.Puzzle(tw.rectangle(4200, 3300), [tile], cell_size=300, goal="max-area")


@pytest.mark.parametrize(
    ("size", "cells"), [((600, 300), "2 × 1"), ((300, 300), "1 × 1"), ((1200, 3600), "4 × 12")]
)
def test_a_piece_that_fits_only_in_the_units_of_the_outline_is_refused(size, cells):
    with pytest.raises(tw.InputError, match=f'piece "tile": .* 300, which gives {cells}'):
        room(*size)


def test_a_piece_in_cells_is_taken_whether_or_not_it_fits():
    assert tw.solve(room(2, 1)).objective == 14 * 11
    with pytest.warns(match='piece "tile" fits nowhere'):
        assert tw.build(room(20, 1)).variables == 0


def test_the_real_size_of_each_piece_is_printed(tmp_path):
    (tmp_path / "room.toml").write_text(puzzle_file(room(2, 1)))
    done = run("solve", "room.toml", cwd=tmp_path)
    assert "pieces in the outline's units: tile 600 × 300\n" in done.stderr
