import random

import numpy as np
import pytest

import tilewright as tw
from edge_oracle import random_puzzle
from tilewright.tasks.hints.shapes import Hints
from tilewright.tasks.hints.tiles import EdgeHints

ELL, DOMINO = tw.from_word("RRULULDD"), tw.rectangle(2, 1)


def rows(table):
    return set(map(tuple, table.tolist()))


@pytest.mark.parametrize(
    "puzzle",
    [
        tw.Puzzle(tw.rectangle(4, 3), [tw.Piece(DOMINO, count="any")]),
        tw.Puzzle(tw.rectangle(5, 2), [tw.Piece(ELL, count=2), DOMINO, DOMINO]),
        tw.Puzzle(tw.rectangle(3, 3), [tw.Piece(ELL, count=2), DOMINO], goal="pack"),
    ],
)
def test_a_route_takes_off_only_what_cannot_stay_and_ends_in_a_tiling(puzzle):
    model, chance = tw.build(puzzle), random.Random(1)
    tilings = [rows(tiling.table) for tiling in tw.tilings(model)]
    hints, removed = Hints(model), set()
    for _ in range(25):
        table = model.table[chance.sample(range(model.variables), chance.randrange(5))]
        route = hints.route(table)
        kept = rows(table) - rows(route.remove)
        assert kept | rows(route.place) in tilings
        assert not any(kept | {row} <= each for row in rows(route.remove) for each in tilings)
        if any(len(rows(table) - each) == 1 for each in tilings):
            assert len(route.remove) <= 1
        removed.add(len(route.remove))
    assert removed >= {0, 1, 2}


def test_a_piece_outside_or_on_top_of_its_twin_cannot_stay():
    hints = Hints(tw.build(tw.Puzzle(tw.rectangle(2, 2), [tw.Piece(DOMINO, count="any")])))
    route = hints.route(np.array([[0, 0, 0, 0], [0, 0, 1, 1], [0, 0, 0, 0]]))
    assert route.remove.tolist() == [[0, 0, 1, 1], [0, 0, 0, 0]]
    assert route.place.tolist() == [[0, 0, 0, 1]]


def test_there_is_no_route_without_a_tiling():
    model = tw.build(tw.Puzzle(tw.rectangle(3, 3), [tw.Piece(ELL, count=3)]))
    assert all(Hints(model).route(model.table[:placed]) is None for placed in range(3))


def test_each_edge_hint_is_one_move_nearer_from_wherever_the_tiles_lie():
    followed = 0
    for puzzle in map(random_puzzle, range(40)):
        hints, table = EdgeHints(tw.build(puzzle)), puzzle.given
        moves = hints.moves(table)
        while moves:
            places = [row * puzzle.columns + column for row, column in filter(None, moves[0])]
            table[places, :2] = table[places[::-1], :2]
            table[places, 1] = (table[places, 1] + (len(places) == 1)) % 4
            left, moves, followed = len(moves) - 1, hints.moves(table), followed + 1
            assert len(moves) == left
        assert puzzle.tiling(puzzle.table_of(table)) if moves == [] else tw.count(puzzle) == 0
    assert followed > 50
