"""The fewest swaps and clockwise clicks from a layout of an edge puzzle to a solution."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tilewright.puzzle.edges.layout import Layout

Place = tuple[int, int]


class Move(NamedTuple):
    """A swap of two places (row, column), or one clockwise click if there is no other."""

    place: Place
    other: Place | None = None

    def __str__(self) -> str:
        return f"swap {self.place} and {self.other}" if self.other else f"turn {self.place}"


def moves_to(layout: Layout, start: np.ndarray | None = None) -> list[Move]:
    """From an arrangement in board order, or else from the tiles as the puzzle lists them.

    Each swap brings a tile home and splits a cycle, which is the most that a swap can do.
    """
    puzzle = layout.puzzle
    lying, had = (puzzle.given if start is None else start)[:, :2].T.tolist()
    where = {number: place for place, number in enumerate(lying)}
    turns_of = dict(zip(lying, had, strict=True))
    moves = []
    for place, (number, turns, column, row) in enumerate(layout.arrangement.tolist()):
        if (other := where[number]) != place:
            lying[other] = lying[place]
            where[lying[other]] = other
            moves.append(Move((row, column), divmod(other, puzzle.columns)))
        moves += [Move((row, column))] * ((turns - turns_of[number]) % puzzle.tiles[number].period)
    return moves


def nearest(layouts: Iterable[Layout], start: np.ndarray | None = None) -> Layout | None:
    """The solution that takes the fewest moves."""
    return min(layouts, key=lambda layout: len(moves_to(layout, start)), default=None)
