"""Making each layer of states from the one before, within a cap on memory."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tilewright.search.transfer.frontier import Moves

if TYPE_CHECKING:
    from tilewright.search.transfer.merging_core import Table

CHUNK = 2**21
"""States times moves in one call of compiled code."""
LAYER_SHARE, INDEX_SHARE = 0.4, 0.2


class TooManyStates(Exception):
    """The next layer would not fit in the memory allowed."""


class Layers:
    """Two buffers take turns, since fresh memory is slow to touch. A layer is a row per state."""

    def __init__(self, memory: float) -> None:
        from tilewright.search.transfer import merging_core

        self._core = merging_core
        self._most_words = min(int(memory * LAYER_SHARE) // 8, 2**32 - 2)
        self._most_bits = max(2, (int(memory * INDEX_SHARE) // 4).bit_length() - 1)
        self._buffers = [np.empty(0, dtype=np.uint64)] * 2
        self._index = np.empty(0, dtype=np.uint32)
        self._picked = np.empty(merging_core.BLOCK + 1, dtype=np.uint64)

    def advance(self, moves: Moves, layer: np.ndarray) -> Iterator[np.ndarray | None]:
        """Yields None at each pause, then the next layer. It lasts until two more are begun."""
        bits = min((5 * len(layer) + 64).bit_length(), self._most_bits)
        chunk = max(1, CHUNK // max(1, len(moves.asked)))
        while True:
            table, size = self._table(bits, layer.shape[1]), 0
            for at in range(0, len(layer) + 1, chunk):
                if at:
                    yield None
                size = self._core.advance(moves, layer[at : at + chunk].ravel(), table, size)
                if size < 0:
                    break
            if size >= 0:
                self._buffers.reverse()
                yield table.states[:size].reshape(-1, layer.shape[1])
                return
            if size == self._core.CARRY:
                layer = np.c_[layer, np.zeros(len(layer), np.uint64)]
            elif bits == self._most_bits or len(table.states) == self._most_words:
                raise TooManyStates
            else:
                bits += 1

    def _table(self, bits: int, width: int) -> "Table":
        words = min(3 * 2**bits // 4 * width, self._most_words)
        if len(self._buffers[0]) < words:
            self._buffers[0] = np.empty(words, dtype=np.uint64)
        if len(self._index) < 2**bits:
            self._index = np.empty(2**bits, dtype=np.uint32)
        index = self._index[: 2**bits]
        index.fill(0)
        states = self._buffers[0][:words]
        return self._core.Table(states, np.uint64(width), index, np.uint64(64 - bits), self._picked)
