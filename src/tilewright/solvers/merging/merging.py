"""Counting by a transfer matrix: sweep the cells, and merge partial tilings that end alike."""

import hashlib
import io
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.ties import tie, tied
from tilewright.solvers.merging.frontier import Frontier
from tilewright.solvers.merging.layers import Layers
from tilewright.solvers.shards.ledger import unpacked_arrays

MOST_BITS = 1024
MOST_ENTRIES = 2_000_000
MANY_STATES = 200_000
LAYOUT = 1
"""Raise it with any change to the meaning of a key, so that older saved layers are not used."""


class Place(NamedTuple):
    """How far a count has come. It has a term, and so a sweep, for each class of symmetries.

    The terms before `term` add up to `total`. That term's own sweep has passed `cell` cells, and
    has reached `layer`.
    """

    term: int = 0
    total: int = 0
    cell: int = 0
    layer: np.ndarray | None = None


class Merger:
    """Sums, over a group, the solutions that each symmetry fixes (Burnside's lemma)."""

    def __init__(
        self, problem: Problem, group: np.ndarray, memory: float, workers: int = 1
    ) -> None:
        self._problem, self._group, self._memory = problem, group, memory
        self._workers = workers
        self._order = problem.order
        self._first = self._frontier = Frontier(tied(problem))
        self._terms = _conjugacy_classes(group)
        self.place = Place()
        self.states = 0
        """How many states have been carried past a cell, in all."""

    @property
    def suits(self) -> bool:
        return self._first.bits <= MOST_BITS

    @property
    def done(self) -> bool:
        return self.place.term == len(self._terms)

    @property
    def fraction(self) -> float:
        return 1.0 if self.place.term else self.place.cell / len(self._order)

    @property
    def width(self) -> int:
        return 0 if self.place.layer is None else len(self.place.layer)

    @property
    def pays(self) -> bool:
        """Whether merging still beats a search. It does not once there are many states, and each
        stands for only a few partial tilings."""
        layer = self.place.layer
        if layer is None or len(layer) < MANY_STATES:
            return True
        some = layer[:: len(layer) // 10_000, self._frontier.words :]
        return _sum(some) >= 3 * len(some)

    @property
    def steady(self) -> bool:
        """Whether the sweep has crossed the board often enough for its layers to stop growing."""
        return self.place.term > 0 or self.place.cell > 2 * self._first.bits

    @property
    def states_left(self) -> int:
        """How many more states the first sweep has to carry, if its layers grow no further."""
        cells_left = 1 if self.place.term else len(self._order) - self.place.cell
        return max(1, self.width * cells_left)

    @cached_property
    def _layers(self) -> Layers:
        return Layers(self._memory, self._workers)

    def load(self) -> None:
        """Compile the kernel, if this is its first use here."""
        nothing = np.zeros((0, self._frontier.words + 1), dtype=np.uint64)
        list(self._layers.advance(self._frontier.moves(0), nothing))

    def close(self) -> None:
        self._layers.close()

    def work(self) -> Iterator[None]:
        """Go on from `place`, pausing often."""
        while not self.done:
            term, total, cell, layer = self.place
            symmetry, copies = self._terms[term]
            frontier = self._frontier = self._frontier_of(symmetry)
            if layer is None:
                layer = np.c_[frontier.start, np.ones(1, np.uint64)][frontier.hopeless :]
            while cell < frontier.cells and len(layer):
                self.states += len(layer)
                for following in self._layers.advance(frontier.moves(cell), layer):
                    if following is not None:
                        cell, layer = cell + 1, following
                        self.place = Place(term, total, cell, layer)
                    yield
            fixed = _sum(layer[frontier.accepts(layer), frontier.words :])
            self.place = Place(term + 1, total + copies * fixed)

    def saved(self) -> memoryview:
        term, total, cell, layer = self.place
        assert layer is not None
        file = io.BytesIO()
        np.savez(file, place=[self._signature(), hex(term), hex(total), hex(cell)], layer=layer)
        return file.getbuffer()

    def restore(self, saved: bytes) -> bool:
        """Take up a saved place, unless it is damaged or was laid out in another way."""
        arrays = unpacked_arrays(saved) or {}
        if arrays.keys() != {"place", "layer"}:
            return False
        (signature, *numbers), layer = arrays["place"].tolist(), arrays["layer"]
        if signature == self._signature():
            term, total, cell = (int(number, 16) for number in numbers)
            self.place = Place(term, total, cell, layer)
        return signature == self._signature()

    def _signature(self) -> str:
        layout = self._order.astype("<i8").tobytes() + self._group.astype("<i4").tobytes()
        if self._problem.side or not self._problem.allowed.all():  # presolving moves fields
            layout += (
                repr((self._first.fields, self._first.bits)).encode()
                + self._problem.allowed.tobytes()
            )
        return f"{LAYOUT} {hashlib.sha256(layout).hexdigest()}"

    def _frontier_of(self, symmetry: int) -> Frontier:
        if not symmetry:
            return self._first
        return Frontier(tied(tie(self._problem, self._group[0], self._group[symmetry])))


def _sum(counts: np.ndarray) -> int:
    """The exact sum of numbers given as rows of words, the lowest first."""
    halves = np.ascontiguousarray(counts).view("<u4").sum(axis=0, dtype=np.uint64)
    return sum(half << 32 * k for k, half in enumerate(halves.tolist()))


def _conjugacy_classes(group: np.ndarray) -> list[tuple[int, int]]:
    """One symmetry of each class, the identity first, and the size of its class.

    Conjugate symmetries fix equally many solutions.
    """
    number = {symmetry.tobytes(): k for k, symmetry in enumerate(group)}
    inverses = np.argsort(group, axis=1)
    classes, seen = [], set[int]()
    for k, symmetry in enumerate(group):
        if k not in seen:
            conjugates = np.take_along_axis(group, symmetry[inverses], axis=1)
            members = {number[conjugate.tobytes()] for conjugate in conjugates}
            classes.append((k, len(members)))
            seen |= members
    return classes
