"""An edge puzzle: square tiles whose touching sides must match."""

from functools import cached_property, partial

import numpy as np

from tilewright.errors import WrongTiling, quoted
from tilewright.model.model import Model
from tilewright.puzzle.edges.encoding import encoding
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import BOTTOM, LEFT, RIGHT, STEPS, TOP


class EdgePuzzle(TilePuzzle):
    """Tiles are listed in board order. The board is square unless rows or columns are given.

    With `match="case"`, A matches a; with "equal", A matches A. Every outer side must show the
    `border` label, if there is one. With `moves="slide"`, no tile turns, and with "flip" all
    may be turned over. Under the goal "max-area", places may stay empty.
    """

    def encode(self) -> Model:
        return self._model(None, partial(encoding, self), is_plain=False)

    def verified(
        self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool = False
    ) -> list[Layout]:
        tables = self.arranged(table, owners, total)
        for owner, place, side in np.argwhere(self.mismatched(tables))[:1].tolist():
            raise WrongTiling(self._mismatch(tables[owner], place, side))
        laid = (each[each[:, 0] >= 0] if self.weights is not None else each for each in tables)
        return [Layout(self, t, objective=None if self.weights is None else len(t)) for t in laid]

    def arranged(self, table: np.ndarray, owners: np.ndarray, total: int) -> np.ndarray:
        """A table in board order for each owner, if all are legal, whether or not sides match.
        An empty place has the tile −1."""
        size, kinds, (tile, turns, column, row) = len(self.required), len(self.tiles), table.T
        place = row * self.columns + column
        used = np.bincount(owners * kinds + tile, minlength=total * kinds).reshape(total, kinds)
        for owner, number in np.argwhere((used < self.counts[:, 0]) | (used > self.counts[:, 1]))[
            :1
        ]:
            use = f"used {used[owner, number]} times" if used[owner, number] else "missing"
            raise WrongTiling(f"{self._tile(number)} is {use}")
        faults = {
            "is off the board": ((table[:, 2:] < 0) | (table[:, 2:] >= self._extent)).any(axis=1),
            "is fixed, but has been moved": self.pinned[tile] & (place != self.places[tile]),
            "may not be turned over": ~self._allowed[tile, turns] & (turns > 3),
            "may not turn": ~self._allowed[tile, turns],
        }
        for fault, wrong in faults.items():
            if wrong.any():
                raise WrongTiling(f"{self._tile(tile[wrong][0])} {fault}")
        keys = owners * size + place
        filled = np.bincount(keys, minlength=total * size)
        for key in np.flatnonzero((filled == 0) & self.required[0])[:1]:
            raise WrongTiling(f"{self._place(key % size)} is empty")
        for key in np.flatnonzero(filled > 1)[:1]:
            raise WrongTiling(f"{self._place(key % size)} has {filled[key]} tiles")
        arranged = np.full((total * size, 4), -1, dtype=table.dtype)
        arranged[keys] = table
        return arranged.reshape(total, size, 4)

    def mismatched(self, tables: np.ndarray) -> np.ndarray:
        """By arranged table, place and side: whether it fails its neighbour or the border."""
        shape = (len(tables), self.rows, self.columns, 4)
        shown, wanted = (v[tables[..., 0], tables[..., 1]].reshape(shape) for v in self._views)
        wrong = np.zeros(shape, dtype=bool) if self.border is None else shown != self.border
        laid = (tables[..., 0] >= 0).reshape(shape[:3])
        wrong &= laid[..., None]
        across = (
            (wanted[:, :, :-1, RIGHT] != shown[:, :, 1:, LEFT]) & laid[:, :, :-1] & laid[:, :, 1:]
        )
        down = (wanted[:, :-1, :, BOTTOM] != shown[:, 1:, :, TOP]) & laid[:, :-1] & laid[:, 1:]
        wrong[:, :, :-1, RIGHT] = wrong[:, :, 1:, LEFT] = across
        wrong[:, :-1, :, BOTTOM] = wrong[:, 1:, :, TOP] = down
        return wrong.reshape(len(tables), len(self.required), 4)

    @property
    def _extent(self) -> tuple[int, int]:
        return self.columns, self.rows

    @cached_property
    def _views(self) -> tuple[np.ndarray, np.ndarray]:
        """By tile, turns and side: the label shown, and its partner."""
        shown = [[tile.shows(turns) for turns in range(8)] for tile in self.tiles]
        return np.array(shown), np.vectorize(self.partner, otypes=[object])(shown).astype(str)

    @cached_property
    def _allowed(self) -> np.ndarray:
        own = [(tile, set(map(tile.shows, tile.orientations))) for tile in self.tiles]
        return np.array(
            [
                [tile.shows(k) in views and (k < 4 or tile.moves == "flip") for k in range(8)]
                for tile, views in own
            ]
        )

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
