"""A saved tile list, read as a layout of a known edge puzzle."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

import numpy as np

from tilewright.errors import WrongTiling, about
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.edges.tile_list import parse_tile_lists

# Alike tiles are shared out in rounds, those with the least freedom first. In each round, a tile
# takes a place where the saved tile has the same key. Turns as written tell alike tiles apart.
_ROUNDS: list[tuple[Callable[[Tile], bool], Callable[[Tile, int], Hashable]]] = [
    (lambda tile: tile.fixed, lambda tile, place: (place, _cycle(tile))),
    (lambda tile: not tile.may_turn, lambda tile, _: (tile.sides, tile.turns, tile.moves)),
    (lambda tile: not tile.may_turn, lambda tile, _: tile.shows()),
    (lambda _: True, lambda tile, _: tile.sides),
    (lambda _: True, lambda tile, _: _cycle(tile)),
]


def read_layouts(puzzle: EdgePuzzle, text: str) -> Iterator[Layout]:
    for number, saved in enumerate(parse_tile_lists(text, like=puzzle), 1):
        with about(f"layout {number}"):
            layout = puzzle.tiling(arrangement(puzzle, saved))
        yield layout


def arrangement(puzzle: EdgePuzzle, saved: EdgePuzzle) -> np.ndarray:
    """Which of the puzzle's tiles lies at each saved place, as rows: tile, turns, column, row."""
    if (saved.rows, saved.columns) != (puzzle.rows, puzzle.columns):
        raise WrongTiling(f"it is {saved.rows}x{saved.columns}, not {puzzle.rows}x{puzzle.columns}")
    table = saved.given
    tiles, places = dict(enumerate(puzzle.tiles)), dict(enumerate(saved.tiles))
    for takes_part, key in _ROUNDS:
        free = defaultdict(list)
        for place, lying in reversed(places.items()):
            free[key(lying, place)].append(place)
        for number, tile in list(tiles.items()):
            if takes_part(tile) and (fitting := free[key(tile, number)]):
                place = fitting.pop()
                table[place, :2] = number, _turns(tiles.pop(number), places.pop(place))
    for place, lying in places.items():
        row, column = divmod(place, puzzle.columns)
        raise WrongTiling(
            f"the puzzle has no tile {' '.join(lying.sides)} left for row {row}, column {column}"
        )
    return table


def _cycle(tile: Tile) -> tuple[str, ...]:
    return min(map(tile.shows, range(4)))


def _turns(tile: Tile, lying: Tile) -> int:
    return next(t for t in (lying.turns, 0, 1, 2, 3) if tile.shows(t) == lying.shows())
