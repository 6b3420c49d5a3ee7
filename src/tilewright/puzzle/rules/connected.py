"""`connected`: the covered cells, or the empty ones, are in one part.

The rows send a flow from the first of those cells, through the others only, and leave one unit at
each. There is such a flow exactly when the cells are in one part.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.errors import InputError, choose
from tilewright.geometry.discretise import point_text
from tilewright.puzzle.rules.rule import (
    Bounded,
    Laid,
    Linked,
    Rule,
    batches,
    depths,
    gathering,
    whole_variables,
)


class Network(NamedTuple):
    """The cells that may be in the part, numbered anew, with an arc each way across each seam."""

    size: int
    tails: np.ndarray
    heads: np.ndarray
    of_empty_cells: bool

    def graph(self, inside: np.ndarray) -> sparse.csr_array:
        """The arcs between the cells of each row of a mask, as one graph with all rows' cells."""
        tiling, arc = np.nonzero(inside[:, self.tails] & inside[:, self.heads])
        ends = (tiling * self.size + self.tails[arc], tiling * self.size + self.heads[arc])
        return sparse.csr_array((np.ones(len(arc)), ends), shape=(inside.size, inside.size))

    def witness(self, sums: np.ndarray) -> np.ndarray:
        """The flow along a tree of shortest paths: each arc carries what lies beyond it."""
        from scipy.sparse.csgraph import dijkstra

        inside = (sums[:, : self.size] > 0) != self.of_empty_cells
        sources = np.arange(len(inside)) * self.size + inside.argmax(axis=1)
        distances, parents, _ = dijkstra(
            self.graph(inside), indices=sources, min_only=True, return_predecessors=True
        )
        beyond = inside.ravel().astype(np.int64)
        reached = np.flatnonzero(parents >= 0)
        reached = reached[np.argsort(-distances[reached])]
        for level in np.split(reached, np.flatnonzero(np.diff(distances[reached])) + 1):
            np.add.at(beyond, parents[level], beyond[level])
        parents = np.where(parents < 0, -1, parents % self.size).reshape(inside.shape)
        flows = beyond.reshape(inside.shape)[:, self.heads] * (parents[:, self.heads] == self.tails)
        return np.hstack([inside, np.maximum.accumulate(inside, axis=1), flows])


class Connected(Rule):
    key, names_pieces = "connected", False

    def read(self) -> None:
        if not isinstance(self.value, str):
            raise InputError(f'it takes "covered" or "empty", not {self.value!r}')
        self.value = choose("kind of cell", self.value.strip(), ["covered", "empty"])
        self.eligible = ~self.required | (self.value == "covered")

    @cached_property
    def network(self) -> Network:
        pairs = self.surface.seams[:, [0, 2]]
        pairs = pairs[self.eligible[pairs].all(axis=1) & (pairs[:, 0] != pairs[:, 1])]
        numbers = np.cumsum(self.eligible) - 1
        tails, heads = numbers[np.unique(np.r_[pairs, pairs[:, ::-1]], axis=0)].T
        return Network(int(self.eligible.sum()), tails, heads, self.value == "empty")

    def linked(self, pieces: np.ndarray) -> Linked | None:
        if self.required.all():
            return None
        size, arcs = self.network.size, len(self.network.tails)
        variables = (
            whole_variables("inside", size, 1),
            whole_variables("begun", size, 1),  # whether this cell or an earlier one is inside
            whole_variables("flow", arcs, size - 1),
        )
        return Linked(variables, self.network.witness)

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterator[Bounded]:
        if self.required.all():  # every tiling covers the same cells, so all keep it or none does
            if self._strays(self.eligible[None, self.eligible]) is not None:
                yield Bounded(sparse.csr_array((1, len(pieces))), lo=1)
            return
        size, tails, heads, of_empty_cells = self.network
        columns = 2 * size + len(tails)
        inside, begun = (sparse.eye_array(size, columns, k=k, format="csr") for k in (0, size))
        is_first = begun - sparse.eye_array(size, k=-1, format="csr") @ begun
        flows = 2 * size + np.arange(len(tails))
        outflow, inflow = (gathering(cells, flows, columns) for cells in (tails, heads))
        outflow.resize(size, columns)
        inflow.resize(size, columns)

        covers, sign = covers[self.eligible], 1 if of_empty_cells else -1
        total = int(of_empty_cells)
        for batch in batches(depths(covers)):
            yield Bounded(covers[batch], total, total, own=sign * inside[batch])
        nothing = sparse.csr_array((size, len(pieces)))
        yield Bounded(nothing, hi=0, own=inside - begun)
        yield Bounded(nothing, lo=0, own=is_first)
        yield Bounded(nothing, hi=0, own=is_first - inside)
        yield Bounded(nothing, lo=0, own=inflow - outflow - inside + size * is_first)
        yield Bounded(nothing, hi=0, own=outflow - (size - 1) * inside)

    def breach(self, laid: Laid) -> str | None:
        inside = (laid.owners[:, self.eligible] < 0) == (self.value == "empty")
        if (strays := self._strays(inside)) is None:
            return None
        cells = self.surface.figure.cells[self.eligible][strays]
        one, other = map(point_text, self.frame.centres(cells))
        return f"the {self.value} cells at {one} and {other} are in different parts"

    def _strays(self, inside: np.ndarray) -> list[int] | None:
        """Two cells that are in one row of this mask, but in different parts."""
        from scipy.sparse.csgraph import connected_components

        if not inside.size:
            return None
        _, parts = connected_components(self.network.graph(inside), directed=False)
        parts, firsts = parts.reshape(inside.shape), inside.argmax(axis=1)
        apart = np.argwhere(inside & (parts != np.take_along_axis(parts, firsts[:, None], axis=1)))
        return [firsts[apart[0, 0]], apart[0, 1]] if len(apart) else None
