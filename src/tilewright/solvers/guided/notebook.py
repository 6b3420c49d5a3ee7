"""Where the notes of `moves.py` are kept, from one step to the next.

Notes take most of a beam's memory, so they are kept in pages. A step reads the pages in order and
lets each go, which makes room for those that it writes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

NO_NOTES = np.zeros((0, 3), dtype=np.int32)


class Heirs(NamedTuple):
    """Some leaves, and the page with their parents' notes."""

    leaves: np.ndarray
    starts: np.ndarray
    """By leaf, where its parent's notes begin; −1 if it left none."""
    notes: np.ndarray


class Notebook:
    """Its rows are numbered through all the pages."""

    def __init__(self) -> None:
        self._pages: dict[int, np.ndarray] = {}
        """By their first row."""
        self._rows = 0
        self._first_leaf, self._starts = 0, np.zeros(0, dtype=np.int64)

    def add(self, page: np.ndarray) -> int:
        """Returns the number of the page's first row."""
        first, self._rows = self._rows, self._rows + len(page)
        if len(page):
            self._pages[first] = page
        return first

    def bequeath(self, first_leaf: int, starts: np.ndarray) -> None:
        """Say, for each position of the new beam, at which row its parent's notes begin."""
        self._first_leaf, self._starts = first_leaf, starts

    def heirs(self, leaves: np.ndarray) -> Iterator[Heirs]:
        """These leaves, a page at a time."""
        if not self._pages:
            yield Heirs(leaves, np.full(len(leaves), -1), NO_NOTES)
            return
        firsts, starts = np.array(list(self._pages)), self._starts[leaves - self._first_leaf]
        pages = firsts[np.searchsorted(firsts, starts, "right") - 1]
        edges = np.flatnonzero(np.diff(pages, prepend=-1, append=-1))
        for run in map(slice, edges[:-1], edges[1:]):
            first = pages[run.start]
            yield Heirs(leaves[run], starts[run] - first, self._pages[first])

    def keep_for(self, leaves: np.ndarray) -> None:
        """Let go of the pages that come before those of these leaves."""
        if self._pages:
            needed = self._starts[leaves[0] - self._first_leaf] if len(leaves) else self._rows
            self._pages = {
                first: page for first, page in self._pages.items() if first + len(page) > needed
            }
