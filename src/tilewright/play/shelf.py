"""Opening puzzles for the page, and keeping the latest few games."""

import secrets
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tilewright.errors import InputError
from tilewright.play.dissection_game import DissectionGame
from tilewright.play.edge_game import EdgeGame
from tilewright.play.entries import Entries
from tilewright.play.flat_game import FlatGame
from tilewright.play.game import Game, Json
from tilewright.play.marked_game import MarkedGame
from tilewright.play.solid_game import SolidGame
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.lattice.puzzle import LatticePuzzle
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.puzzle.writer import puzzle_file
from tilewright.tasks.catalogue.sources import puzzle_of

MOST_GAMES = 8
MOST_CELLS, MOST_PIECES = 20_000, 1000


def _game_of_shapes(puzzle: LatticePuzzle, model: PuzzleModel | None) -> Game:
    if puzzle.overhang:
        raise InputError("the page cannot play a puzzle with overhang; use `tilewright solve`")
    _require_few_cells(puzzle)
    return (SolidGame if len(puzzle.axes) == 3 else FlatGame)(puzzle, model)


def _game_of_tiles(puzzle: EdgePuzzle, model: PuzzleModel | None) -> Game:
    _require_few_cells(puzzle)
    if puzzle.is_rearranged:
        return EdgeGame(puzzle, model)
    if model:
        raise InputError("the page takes added constraints only where each tile is used once")
    return MarkedGame(puzzle)


def _require_few_cells(puzzle: ShapePuzzle) -> None:
    if max(puzzle.figure.size, *puzzle.areas) > MOST_CELLS:
        raise InputError(f"the page plays shapes of at most {MOST_CELLS:,} cells")


GAMES: dict[str, Callable[[Any, PuzzleModel | None], Game]] = {
    "lattice": _game_of_shapes,
    "edges": _game_of_tiles,
    "dissection": DissectionGame,
}
"""By kind of puzzle, what makes its game."""


def game_of(found: AnyPuzzle | PuzzleModel) -> Game:
    """Raises InputError if the page cannot play it."""
    puzzle = puzzle_of(found)
    if puzzle.kind not in GAMES:
        raise InputError("the page cannot play a puzzle of this kind; use `tilewright solve`")
    if len(puzzle.names) > MOST_PIECES:
        raise InputError(f"the page plays at most {MOST_PIECES:,} pieces")
    return GAMES[puzzle.kind](puzzle, found if isinstance(found, PuzzleModel) else None)


class Closed(InputError):
    """The page opens the puzzle again, and repeats its question."""


class Shelf:
    def __init__(self, first: Game | None, address: str = "", warnings: Sequence[str] = ()) -> None:
        """`address` is what the first game was called on the command line, and `warnings` are
        those that reading it gave."""
        self._first, self._warnings = first, list(warnings)
        self._run = secrets.token_hex(8)
        self._games: dict[str, Game] = {}
        self._lock = threading.Lock()
        self.entries = Entries()
        self._origin = first and self._origin_of(first, address)

    def _origin_of(self, game: Game, address: str) -> Json:
        """What the page keeps, to open the first game again when this server has gone."""
        listed = self.entries.parsed(address)
        if listed and not Path(address).is_file():
            return {"entry": listed[0], "parameters": listed[1]}
        if isinstance(game.stated, PuzzleModel):
            return {"script": game.puzzle.name, "digest": game.stated.digest}
        return {"file": "given.toml", "text": puzzle_file(game.stated)}

    def contents(self) -> Json:
        return {
            "catalogue": self.entries.menu,
            "first": self._first and self.shelved(self._first),
            "origin": self._origin,
            "warnings": self._warnings,
            "run": self._run,
        }

    def game(self, key: str) -> Game:
        with self._lock:
            if key not in self._games:
                raise Closed("this game is no longer open; choose the puzzle again")
            game = self._games[key] = self._games.pop(key)
        return game

    def shelved(self, game: Game) -> Json:
        key, puzzle = secrets.token_hex(8), game.puzzle
        description = game.description()
        with self._lock:
            self._games = dict([*self._games.items(), (key, game)][-MOST_GAMES:])
        return description | {"key": key, "name": puzzle.name, "source": puzzle.source}
