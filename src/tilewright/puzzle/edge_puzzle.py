"""An edge-matching puzzle: square tiles whose touching sides must match."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial

import numpy as np

from tilewright.errors import InputError, WrongTiling, about, choose, quoted
from tilewright.limits import require
from tilewright.puzzle.looks import Isometry, Looks
from tilewright.puzzle.piece import distinct_names
from tilewright.puzzle.tile import BOTTOM, LEFT, RIGHT, STEPS, TOP, Tile, checked_label
from tilewright.puzzle.tiling import Layout

MATCHES = ("case", "equal")


@dataclass(frozen=True, eq=False, repr=False)
class EdgePuzzle:
    """Tiles are listed in board order. The board is square unless rows or columns are given.

    With `match="case"`, A matches a; with "equal", A matches A. Every outer side must show the
    `border` label, if there is one. With `moves="slide"`, no tile turns.
    """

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
    weights = None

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

    @property
    def counts(self) -> np.ndarray:
        return np.ones((len(self.tiles), 2))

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

    def verified(self, table: np.ndarray, owners: np.ndarray, total: int) -> list[Layout]:
        """Check `total` layouts at once. `owners` says, in order, whose each placement is."""
        tables = self.arranged(table, owners, total)
        for owner, place, side in np.argwhere(self.mismatched(tables))[:1].tolist():
            raise WrongTiling(self._mismatch(tables[owner], place, side))
        return [Layout(self, each) for each in tables]

    def tiling(self, table: np.ndarray) -> Layout:
        """The verified layout whose placements are the rows of this table."""
        return self.verified(table, np.zeros(len(table), dtype=np.int64), 1)[0]

    def arranged(self, table: np.ndarray, owners: np.ndarray, total: int) -> np.ndarray:
        """A table in board order for each owner, if all are legal, whether or not sides match."""
        size, (tile, turns, column, row) = len(self.tiles), table.T
        place = row * self.columns + column
        used = np.bincount(owners * size + tile, minlength=total * size)
        for key in np.flatnonzero(used != 1)[:1]:
            use = f"used {used[key]} times" if used[key] else "missing"
            raise WrongTiling(f"{self._tile(key % size)} is {use}")
        faults = {
            "is off the board": ((table[:, 2:] < 0) | (table[:, 2:] >= self._extent)).any(axis=1),
            "is fixed, but has been moved": self.pinned[tile] & (place != tile),
            "may not turn": ~self._allowed[tile, turns],
        }
        for fault, wrong in faults.items():
            if wrong.any():
                raise WrongTiling(f"{self._tile(tile[wrong][0])} {fault}")
        keys = owners * size + place
        for key in np.flatnonzero(np.bincount(keys, minlength=total * size) == 0)[:1]:
            raise WrongTiling(f"{self._place(key % size)} is empty")
        return table[np.argsort(keys)].reshape(total, size, 4)

    def mismatched(self, tables: np.ndarray) -> np.ndarray:
        """By arranged table, place and side: whether it fails its neighbour or the border."""
        shape = (len(tables), self.rows, self.columns, 4)
        shown, wanted = (v[tables[..., 0], tables[..., 1]].reshape(shape) for v in self._views)
        wrong = np.zeros(shape, dtype=bool) if self.border is None else shown != self.border
        across = wanted[:, :, :-1, RIGHT] != shown[:, :, 1:, LEFT]
        down = wanted[:, :-1, :, BOTTOM] != shown[:, 1:, :, TOP]
        wrong[:, :, :-1, RIGHT] = wrong[:, :, 1:, LEFT] = across
        wrong[:, :-1, :, BOTTOM] = wrong[:, 1:, :, TOP] = down
        return wrong.reshape(len(tables), len(self.tiles), 4)

    @property
    def _extent(self) -> tuple[int, int]:
        return self.columns, self.rows

    @cached_property
    def _views(self) -> tuple[np.ndarray, np.ndarray]:
        """By tile, turns and side: the label shown, and its partner."""
        shown = [[tile.shows(turns) for turns in range(4)] for tile in self.tiles]
        return np.array(shown), np.vectorize(self.partner, otypes=[object])(shown).astype(str)

    @cached_property
    def _allowed(self) -> np.ndarray:
        tiles = self.tiles
        return np.array([[t.may_turn or t.shows(k) == t.shows() for k in range(4)] for t in tiles])

    def _mismatch(self, table: np.ndarray, place: int, side: int) -> str:
        shown = self._views[0][table[:, 0], table[:, 1]]
        beyond = table[place, 2:] + STEPS[side]
        if ((beyond < 0) | (beyond >= self._extent)).any():
            here = f"{self._place(place)} shows {shown[place, side]}"
            return f"{here} on the border, not {self.border}"
        other = beyond[1] * self.columns + beyond[0]
        return (
            f"{shown[place, side]} at {self._place(place)} does not match "
            f"{shown[other, side - 2]} at {self._place(other)}"
        )

    def _tile(self, number: int) -> str:
        return f"tile {quoted(self.tiles[number].name)}"

    def _place(self, place: int) -> str:
        return f"row {place // self.columns}, column {place % self.columns}"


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
