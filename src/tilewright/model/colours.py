"""Secondary items with colours, for a search that carries them itself and needs no rows for them.

Two columns *clash* if they have the same item, unless both give it the same colour. An item in one
colour is a *shade*.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

UNPAINTED = 1
"""In a matrix of items by columns, the entry of an item without a colour. Colours are greater."""


class Shades(NamedTuple):
    """Column j has `items[starts[j]:starts[j + 1]]`, in the `shades` at those places."""

    starts: np.ndarray
    items: np.ndarray
    shades: np.ndarray
    spared: np.ndarray
    """The shade whose columns each entry does not clash with: its own, or, if it has no colour, a
    last shade that no column has."""
    item_count: int
    shade_count: int

    @staticmethod
    def of(colours: sparse.csc_array | None, columns: np.ndarray) -> "Shades":
        """For these columns, which are numbered afresh in this order."""
        if colours is None:
            none = np.zeros(0, dtype=np.int32)
            return Shades(np.zeros(len(columns) + 1, dtype=np.int64), none, none, none, 0, 0)
        chosen, item_count = colours[:, columns], colours.shape[0]
        keys = chosen.data.astype(np.int64) * item_count + chosen.indices
        used, numbers = np.unique(keys, return_inverse=True)
        spared = np.where(chosen.data == UNPAINTED, len(used), numbers).astype(np.int32)
        items, shades = chosen.indices.astype(np.int32), numbers.astype(np.int32)
        starts = chosen.indptr.astype(np.int64)
        return Shades(starts, items, shades, spared, item_count, len(used) + 1)


class Clashes:
    """Sets of columns as the bits of Python integers, each made when it is first needed."""

    def __init__(self, shades: Shades) -> None:
        self._shades, self._columns = shades, len(shades.starts) - 1
        self._by_item = self._transposed(shades.items, shades.item_count)
        self._by_shade = self._transposed(shades.shades, shades.shade_count)
        self._ruled_out = cache(self._other_colours)

    def of(self, column: int) -> int:
        """The columns that clash with this one."""
        shades, bits = self._shades, 0
        own = slice(shades.starts[column], shades.starts[column + 1])
        for item, shade in zip(
            shades.items[own].tolist(), shades.spared[own].tolist(), strict=True
        ):
            bits |= self._ruled_out(item, shade)
        return bits

    def _transposed(self, rows: np.ndarray, count: int) -> sparse.csr_array:
        parts = np.ones(len(rows), dtype=bool), rows, self._shades.starts
        return sparse.csc_array(parts, (count, self._columns)).tocsr()

    def _other_colours(self, item: int, shade: int) -> int:
        mask = np.zeros(self._columns, dtype=bool)
        for sets, row, value in (self._by_item, item, True), (self._by_shade, shade, False):
            mask[sets.indices[sets.indptr[row] : sets.indptr[row + 1]]] = value
        return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")
