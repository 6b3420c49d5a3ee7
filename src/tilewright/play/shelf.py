"""Opening puzzles for the page, and keeping the latest few games."""

import re
import secrets
import threading
from pathlib import Path, PurePath
from typing import Any

from tilewright.errors import InputError, about, choose, quoted
from tilewright.model.model import Model
from tilewright.play.edge_game import EdgeGame
from tilewright.play.flat_game import FlatGame
from tilewright.play.game import Game, Json
from tilewright.play.marked_game import MarkedGame
from tilewright.play.solid_game import SolidGame
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.file import parse_puzzle
from tilewright.puzzle.lattice.puzzle import Puzzle
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.puzzle.writer import puzzle_file
from tilewright.tasks.catalogue.script import Script, spelled
from tilewright.tasks.catalogue.sources import catalogue, load, puzzle_of

MOST_GAMES = 8
MOST_CELLS, MOST_PIECES = 20_000, 1000
# Words and numbers only: a script may use a parameter in a file's name.
_VALUE = re.compile(r"(?:[\w ,-]|(?<=\d)\.(?=\d)){1,40}")


def require_playable(puzzle: AnyPuzzle) -> None:
    if not isinstance(puzzle, Puzzle | EdgePuzzle):
        raise InputError("it has no shapes for the page to show; use `tilewright solve`")
    if len(puzzle.names) > MOST_PIECES:
        raise InputError(f"the page plays at most {MOST_PIECES:,} pieces")
    room = puzzle.rows * puzzle.columns if isinstance(puzzle, EdgePuzzle) else puzzle.figure.size
    if max(room, *puzzle.areas) > MOST_CELLS:
        raise InputError(f"the page plays shapes of at most {MOST_CELLS:,} cells")


def game_of(found: AnyPuzzle | Model) -> Game:
    puzzle: Any = puzzle_of(found)
    model = found if isinstance(found, Model) else None
    require_playable(puzzle)
    if isinstance(puzzle, EdgePuzzle):
        if not puzzle.is_plain and model:
            raise InputError("the page takes added constraints only where each tile is used once")
        return EdgeGame(puzzle, model) if puzzle.is_plain else MarkedGame(puzzle)
    return (SolidGame if len(puzzle.axes) == 3 else FlatGame)(puzzle, model)


class Closed(InputError):
    """The page opens the puzzle again, and repeats its question."""


class Shelf:
    def __init__(self, first: Game | None, address: str = "") -> None:
        """`address` is what the first game was called on the command line."""
        self._first, self._run = first, secrets.token_hex(8)
        self._games: dict[str, Game] = {}
        self._lock = threading.Lock()
        self._entries = entries = catalogue()
        self.names = list(entries)
        # Scripts are read once, here: reading one is not safe in several threads at a time.
        self._scripts = {k: Script(e.path, k) for k, e in entries.items() if e.path.suffix == ".py"}
        self._menu = {
            name: {
                "about": entry.about,
                "parameters": {k: _shown(v) for k, v in entry.parameters.items()},
            }
            for name, entry in entries.items()
        }
        self._origin = first and self._origin_of(first, address)

    def _origin_of(self, game: Game, address: str) -> Json:
        """What the page keeps, to open the first game again when this server has gone."""
        name, *pairs = address.split(":")
        parameters = {key: value for key, _, value in (pair.partition("=") for pair in pairs)}
        listed = name in self._entries and not Path(address).is_file()
        if listed and all(map(_VALUE.fullmatch, parameters.values())):
            return {"entry": name, "parameters": parameters}
        if isinstance(game.stated, Model):
            return {"script": game.puzzle.name, "digest": game.stated.digest}
        return {"file": "given.toml", "text": puzzle_file(game.stated)}

    def contents(self) -> Json:
        first = self._first and self.shelved(self._first)
        return {"catalogue": self._menu, "first": first, "origin": self._origin, "run": self._run}

    def entry(self, name: str, parameters: dict[str, str]) -> Game:
        name = choose("puzzle", name, self._entries)
        with about(name):
            for key, value in parameters.items():
                if not _VALUE.fullmatch(value):
                    raise InputError(f"parameter {key}: {quoted(value[:40])} is no word or number")
            script = self._scripts.get(name)
            found = script.puzzle(parameters, None) if script else load(self._entries[name].path)
            return game_of(found)

    def open_file(self, name: str, text: str) -> Json:
        """No code in it is run, and no file that it names is read."""
        with about(name):
            if PurePath(name).suffix.lower() not in (".toml", ".txt"):
                raise InputError(
                    "the page opens .toml and .txt puzzles; a .py script is code, "
                    "so give it to `tilewright play` yourself"
                )
            return self.shelved(game_of(parse_puzzle(text, name)))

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


def _shown(default: object) -> str:
    return "" if default is None else spelled(default)
