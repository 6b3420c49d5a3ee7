"""Making each layer of states from the one before, within a cap on memory."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tilewright.solvers import cores
from tilewright.solvers.merging.frontier import Moves

if TYPE_CHECKING:
    from tilewright.solvers.merging.merging_core import Table

CHUNK = 2**21
"""How much work one call of compiled code does, in states times moves."""
STATES_A_THREAD = 20_000
LAYER_SHARE, INDEX_SHARE = 0.4, 0.2


class TooManyStates(Exception):
    """The next layer would not fit in the memory allowed."""


class Layers:
    """Makes layers, which have a row for each state.

    It writes them into two buffers in turn, since fresh memory is slow to touch.
    """

    def __init__(self, memory: float, workers: int = 1) -> None:
        from tilewright.solvers.merging import merging_core

        self._core = merging_core
        self._most_words = min(int(memory * LAYER_SHARE) // 8, 2**32 - 2)
        self._most_bits = max(2, (int(memory * INDEX_SHARE) // 4).bit_length() - 1)
        self._buffers = [np.empty(0, dtype=np.uint64)] * 2
        self._index = np.empty(0, dtype=np.uint32)
        self._picked = np.empty(
            (2 ** (workers.bit_length() - 1), 2 * merging_core.BLOCK), np.uint64
        )
        self._threads = ThreadPoolExecutor(len(self._picked), "tilewright-merging")

    def close(self) -> None:
        """End its threads."""
        self._threads.shutdown()

    def advance(self, moves: Moves, layer: np.ndarray) -> Iterator[np.ndarray | None]:
        """Yields None whenever it could be paused, and at last the next layer.

        That layer's memory is used again for the layer after next. If the layer does not fit, or
        a count overflows, it begins again with more room.
        """
        bits = min((5 * len(layer) + 64).bit_length(), self._most_bits)
        parts = min(len(self._picked), 2 ** (len(layer) // STATES_A_THREAD // 2).bit_length())
        chunk = max(1, CHUNK // max(1, len(moves.asked)))
        while True:
            tables, sizes = self._tables(bits, layer.shape[1], parts), [0] * parts
            for at in range(0, len(layer) + 1, chunk):
                if at:
                    yield None
                sizes = self._step(moves, layer[at : at + chunk].ravel(), tables, sizes)
                if min(sizes) < 0:
                    break
            else:
                self._buffers.reverse()
                states, end = self._buffers[1], sizes[0]
                for table, size in zip(tables[1:], sizes[1:], strict=True):
                    states[end : end + size] = table.states[:size]
                    end += size
                yield states[:end].reshape(-1, layer.shape[1])
                return
            if self._core.CARRY in sizes:
                layer = np.c_[layer, np.zeros(len(layer), np.uint64)]
            elif parts > 1:  # the parts may be uneven
                parts = 1
            elif bits == self._most_bits or len(tables[0].states) == self._most_words:
                raise TooManyStates
            else:
                bits += 1

    def _step(
        self, moves: Moves, states: np.ndarray, tables: list["Table"], sizes: list[int]
    ) -> list[int]:
        advance, at_once = partial(self._core.advance, moves, states), cores.usable(len(tables))
        if at_once == 1:
            return list(map(advance, tables, sizes))
        grown: list[int] = []
        for first in range(0, len(tables), at_once):
            some = slice(first, first + at_once)
            grown += self._threads.map(advance, tables[some], sizes[some])
        return grown

    def _tables(self, bits: int, width: int, parts: int) -> list["Table"]:
        words = min(3 * 2**bits // 4 * width, self._most_words)
        if len(self._buffers[0]) < words:
            self._buffers[0] = np.empty(words, dtype=np.uint64)
        if len(self._index) < 2**bits:
            self._index = np.empty(2**bits, dtype=np.uint32)
        self._index[: 2**bits].fill(0)
        tables, room, places, word = [], words // parts, 2**bits // parts, np.uint64
        shift = word(65 - places.bit_length())
        for k in range(parts):
            states = self._buffers[0][k * room : (k + 1) * room]
            index = self._index[k * places : (k + 1) * places]
            own = states, word(width), index, shift, self._picked[k], word(k), word(parts)
            tables.append(self._core.Table(*own))
        return tables
