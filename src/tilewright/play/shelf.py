"""Opening puzzles for the page, and keeping the latest few games."""

import re
import secrets
import threading
from pathlib import PurePath
from typing import Any

from tilewright.errors import InputError, about, choose, quoted
from tilewright.model.model import Model
from tilewright.play.edge_game import EdgeGame
from tilewright.play.flat_game import FlatGame
from tilewright.play.game import Game, Json
from tilewright.play.marked_game import MarkedGame
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.file import parse_puzzle
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.tasks.catalogue.script import Script, spelled
from tilewright.tasks.catalogue.sources import catalogue, load, puzzle_of

MOST_GAMES = 8
MOST_CELLS, MOST_PIECES = 20_000, 1000
# Words and numbers only: a script may use a parameter in a file's name.
_VALUE = re.compile(r"(?:[\w ,-]|(?<=\d)\.(?=\d)){1,40}")


def game_of(found: AnyPuzzle | Model) -> Game:
    puzzle: Any = puzzle_of(found)
    model = found if isinstance(found, Model) else None
    if len(puzzle.axes) == 3:
        raise InputError("a puzzle of cubes cannot be played on the page; use `tilewright solve`")
    if len(puzzle.names) > MOST_PIECES:
        raise InputError(f"the page plays at most {MOST_PIECES:,} pieces")
    if isinstance(puzzle, EdgePuzzle):
        if not puzzle.is_plain and model:
            raise InputError("the page takes added constraints only where each tile is used once")
        return EdgeGame(puzzle, model) if puzzle.is_plain else MarkedGame(puzzle)
    if max(figure.size for figure in (puzzle.figure, *puzzle.drawn)) > MOST_CELLS:
        raise InputError(f"the page plays shapes of at most {MOST_CELLS:,} cells")
    return FlatGame(puzzle, model)


class Shelf:
    def __init__(self, first: Game | None) -> None:
        self._first = first
        self._games: dict[str, Game] = {}
        self._lock = threading.Lock()
        self._entries = entries = catalogue()
        # Scripts are read once, here: reading one is not safe in several threads at a time.
        self._scripts = {k: Script(e.path, k) for k, e in entries.items() if e.path.suffix == ".py"}
        self._menu = {
            name: {
                "about": entry.about,
                "parameters": {k: _shown(v) for k, v in entry.parameters.items()},
            }
            for name, entry in entries.items()
        }

    def contents(self) -> Json:
        return {"catalogue": self._menu, "first": self._first and self._shelved(self._first)}

    def open_entry(self, name: str, parameters: dict[str, str]) -> Json:
        name = choose("puzzle", name, self._entries)
        with about(name):
            for key, value in parameters.items():
                if not _VALUE.fullmatch(value):
                    raise InputError(f"parameter {key}: {quoted(value[:40])} is no word or number")
            script = self._scripts.get(name)
            found = script.puzzle(parameters, None) if script else load(self._entries[name].path)
            return self._shelved(game_of(found))

    def open_file(self, name: str, text: str) -> Json:
        """No code in it is run, and no file that it names is read."""
        with about(name):
            if PurePath(name).suffix.lower() not in (".toml", ".txt"):
                raise InputError(
                    "the page opens .toml and .txt puzzles; a .py script is code, "
                    "so give it to `tilewright play` yourself"
                )
            return self._shelved(game_of(parse_puzzle(text, name)))

    def game(self, key: str) -> Game:
        with self._lock:
            if key not in self._games:
                raise InputError("this game is no longer open; choose the puzzle again")
            game = self._games[key] = self._games.pop(key)
        return game

    def _shelved(self, game: Game) -> Json:
        key, puzzle = secrets.token_hex(8), game.puzzle
        description = game.description()
        with self._lock:
            self._games = dict([*self._games.items(), (key, game)][-MOST_GAMES:])
        return description | {"key": key, "name": puzzle.name, "source": puzzle.source}


def _shown(default: object) -> str:
    return "" if default is None else spelled(default)
