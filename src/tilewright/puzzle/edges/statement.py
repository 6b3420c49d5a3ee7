"""What an edge puzzle states, and what follows from that. `EdgePuzzle` adds its layouts."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from tilewright.errors import InputError, WrongTiling, about, choose, quoted
from tilewright.limits import require
from tilewright.puzzle.edges.tile import Tile, checked_label
from tilewright.puzzle.looks import Isometry, Looks
from tilewright.puzzle.piece import distinct_names
from tilewright.puzzle.protocol import AnyPuzzle, SavedPlacement

MATCHES = ("case", "equal")


@dataclass(frozen=True, eq=False, repr=False)
class TilePuzzle(AnyPuzzle):
    tiles: Sequence[Tile]
    rows: int = 0
    columns: int = 0
    _: KW_ONLY
    match: str = "case"
    border: str | None = None
    name: str = "puzzle"
    source: str = ""
    moves: str = "turn"

    goal = "cover"
    axes = ("column", "row")
    lattice = "edge-matching"
    weights = cell_size = None
    area_lost = 0.0

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        tiles = [tile if isinstance(tile, Tile) else Tile(tile) for tile in self.tiles]
        settle("moves", choose("moves", self.moves, ("turn", "slide")))
        if self.moves == "slide":
            tiles = [replace(tile, moves="slide") for tile in tiles]
        if not tiles:
            raise InputError("there are no tiles")
        require("max_pieces", len(tiles), "there are {} tiles")
        names = distinct_names([tile.name for tile in tiles])
        settle("tiles", tuple(replace(t, name=n) for t, n in zip(tiles, names, strict=True)))
        settle("match", choose("match", self.match, MATCHES))
        rows, columns = _board(len(tiles), self.rows, self.columns)
        settle("rows", rows)
        settle("columns", columns)
        settle("counts", np.ones((len(tiles), 2)))
        settle("areas", np.ones(len(tiles), dtype=np.int64))
        settle("required", np.ones(len(tiles), dtype=bool))
        settle("imposed", [])
        if self.border is not None:
            with about("border"):
                settle("border", checked_label(self.border))
        for label in self.labels:
            if self.partner(self.partner(label)) != label:
                raise InputError(f"the label {quoted(label)} has no single partner by case")

    def __repr__(self) -> str:
        return f"<EdgePuzzle {self.name!r}: {self.rows}x{self.columns}>"

    @property
    def names(self) -> list[str]:
        return [tile.name for tile in self.tiles]

    @cached_property
    def pinned(self) -> np.ndarray:
        return np.array([tile.fixed for tile in self.tiles])

    def partner(self, label: str) -> str:
        return label.swapcase() if self.match == "case" else label

    @cached_property
    def labels(self) -> list[str]:
        return sorted({label for tile in self.tiles for label in tile.sides})

    @cached_property
    def pairs(self) -> dict[str, int]:
        """A number for each label, which its partner shares."""
        firsts = sorted({min(label, self.partner(label)) for label in self.labels})
        number = {label: k for k, label in enumerate(firsts)}
        return {label: number[min(label, self.partner(label))] for label in self.labels}

    def describe(self, piece: int, orientation: int) -> str:
        return "shows " + " ".join(self.tiles[piece].shows(orientation))

    @cached_property
    def _look_of(self) -> dict[tuple[str, ...], int]:
        shown = dict.fromkeys(t.shows(turns) for t in self.tiles for turns in t.orientations)
        return {sides: look for look, sides in enumerate(shown)}

    @cached_property
    def looks(self) -> Looks:
        look = np.full((len(self.tiles), 4), -1)
        for number, tile in enumerate(self.tiles):
            own = {tile.shows(turns) for turns in tile.orientations}
            look[number] = [self._look_of[s] if s in own else -1 for s in map(tile.shows, range(4))]
        anchor = np.zeros((*look.shape, 2), dtype=np.int64)
        return Looks(look, anchor, np.ones(len(self._look_of), dtype=np.int64), stride=1)

    @cached_property
    def isometries(self) -> list[Isometry]:
        """The clockwise turns of the whole board. Rows run down."""
        corner = np.array([self.columns - 1, self.rows - 1])
        found = []
        for turns in range(0, 4, 1 if self.rows == self.columns else 2):
            matrix = np.linalg.matrix_power(np.array([[0, -1], [1, 0]]), turns)
            looks = [self._look_of.get(Tile(sides).shows(turns), -1) for sides in self._look_of]
            found.append(Isometry(matrix, -np.minimum(matrix @ corner, 0), np.array(looks)))
        return found

    @property
    def given(self) -> np.ndarray:
        """The tiles as they are listed. Such a *table* has the rows: tile, turns, column, row."""
        place = np.arange(len(self.tiles))
        turns = [tile.turns for tile in self.tiles]
        return np.column_stack([place, turns, place % self.columns, place // self.columns])

    def describe_bare(self, cell: int) -> str:
        return f"no tile fits at {self._place(cell)}"

    def _place(self, place: int) -> str:
        return f"row {place // self.columns}, column {place % self.columns}"

    def remarks(self) -> list[str]:
        pairs = ((label, self.partner(label)) for label in self.labels if label != self.border)
        return [f"{one} has no partner {other}" for one, other in pairs if other not in self.labels]

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        return {"row": position[1], "column": position[0], "turns": orientation}

    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        if saved.row is None or saved.column is None:
            raise InputError("it has no row and column")
        if saved.row not in range(self.rows) or saved.column not in range(self.columns):
            raise WrongTiling("it is off the board")
        return [piece, saved.turns % 4, saved.column, saved.row]


def _board(tiles: int, rows: int, columns: int) -> tuple[int, int]:
    if not rows and not columns:
        rows = columns = math.isqrt(tiles)
        if rows * columns != tiles:
            raise InputError(
                f"{tiles} tiles do not fill a square board; give its rows and columns, as in 3x4"
            )
    rows, columns = rows or tiles // columns, columns or tiles // rows
    if rows < 1 or rows * columns != tiles:
        raise InputError(f"{tiles} tiles do not fill a {rows}x{columns} board")
    return rows, columns
