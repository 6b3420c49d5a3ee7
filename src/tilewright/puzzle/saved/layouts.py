"""A saved tile list, read as a layout of a known edge puzzle."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import product

import numpy as np

from tilewright.errors import InputError, WrongTiling, about
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.edges.tile_list import Listed, blocks_of
from tilewright.puzzle.protocol import TextFormat
from tilewright.puzzle.saved.origin import is_from_a_solver

# Alike tiles are shared out in rounds, those with the least freedom first. In each round, a tile
# takes a place where the saved tile has the same key. Turns as written tell alike tiles apart.
_ROUNDS: list[tuple[Callable[[Tile], bool], Callable[[Tile, int], Hashable]]] = [
    (lambda tile: tile.fixed, lambda tile, place: (place, _cycle(tile))),
    (lambda tile: not tile.may_turn, lambda tile, _: (tile.sides, tile.turns, tile.moves)),
    (lambda tile: not tile.may_turn, lambda tile, _: tile.shows()),
    (lambda tile: tile.moves != "flip", lambda tile, _: tile.sides),
    (lambda tile: tile.moves != "flip", lambda tile, _: _cycle(tile)),
    (lambda _: True, lambda tile, _: tile.sides),
    (lambda tile: tile.moves == "flip", lambda tile, _: _cycle(tile, 8)),
]


def text_format(puzzle: TilePuzzle, opening: str) -> TextFormat | None:
    # A label may be spelt like a variable, as in x1. A list with such labels has a `match:` line.
    if is_from_a_solver(opening) and not re.search(r"(?im)^\s*match\s*[:=]", opening):
        return None
    return TextFormat(partial(_numbered_lists, puzzle), partial(_read_layouts, puzzle))


def _numbered_lists(puzzle: TilePuzzle, text: str) -> list[tuple[int, Listed]]:
    return list(enumerate(blocks_of(text, puzzle), 1))


def _read_layouts(puzzle: TilePuzzle, lists: list[tuple[int, Listed]]) -> Iterator[Layout]:
    for number, saved in lists:
        with about(f"layout {number}"):
            layout = puzzle.tiling(puzzle.table_of(arrangement(puzzle, saved)))
        yield layout


def arrangement(puzzle: TilePuzzle, saved: Listed) -> np.ndarray:
    """Which of the puzzle's tiles lies at each saved place, as rows: tile, turns, column, row."""
    rows, columns = (saved.rules.get(key, getattr(puzzle, key)) for key in ("rows", "columns"))
    if len(saved.tiles) != rows * columns:
        doubt = f"{saved.doubt}; without it, " if saved.doubt else ""
        raise InputError(f"{doubt}{len(saved.tiles)} tiles do not fill a {rows}x{columns} board")
    if (rows, columns) != (puzzle.rows, puzzle.columns):
        raise WrongTiling(f"it is {rows}x{columns}, not {puzzle.rows}x{puzzle.columns}")
    places = {place: tile for place, tile in enumerate(saved.tiles) if tile}
    table, used = {}, [0] * len(puzzle.tiles)
    for copies, (takes_part, key) in product(puzzle.counts.T, _ROUNDS):  # those owed, then spares
        free = defaultdict(list)
        for place, lying in reversed(places.items()):
            free[key(lying, place)].append(place)
        for number, tile in enumerate(puzzle.tiles):
            fitting = free[key(tile, puzzle.places[number])] if takes_part(tile) else []
            while fitting and used[number] < copies[number]:
                place, used[number] = fitting.pop(), used[number] + 1
                table[place] = (
                    number,
                    _turns(tile, places.pop(place)),
                    place % columns,
                    place // columns,
                )
    for place, lying in places.items():
        row, column = divmod(place, puzzle.columns)
        raise WrongTiling(
            f"the puzzle has no tile {' '.join(lying.sides)} left for row {row}, column {column}"
        )
    return np.array([table[place] for place in sorted(table)], dtype=np.int64).reshape(-1, 4)


def _cycle(tile: Tile, orientations: int = 4) -> tuple[str, ...]:
    return min(map(tile.shows, range(orientations)))


def _turns(tile: Tile, lying: Tile) -> int:
    return next(t for t in (lying.turns, *range(8)) if tile.shows(t) == lying.shows())
