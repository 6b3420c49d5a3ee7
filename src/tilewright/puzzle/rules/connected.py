"""`connected`: the covered cells, or the empty ones, are in one part.

Those cells are *inside*, and the rows ask for a tree that spans them. They rule out a ring of arcs
twice over, by depths and by a flow. Either would do, but SAT solvers and CP-SAT take minutes over
a flow alone on 16 cells, and depths alone give HiGHS no useful bound.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.errors import InputError, choose
from tilewright.geometry.discretise import point_text
from tilewright.model.variables import Variable
from tilewright.puzzle.rules.rule import (
    Bounded,
    Laid,
    Linked,
    Rule,
    batches,
    depths,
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
        """A tree of shortest paths, in which each arc carries a unit for each cell beyond it."""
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
        in_tree = parents[:, self.heads] == self.tails
        depth = np.where(parents < 0, 0, distances.reshape(inside.shape))
        flow = beyond.reshape(inside.shape)[:, self.heads] * in_tree
        return np.hstack([inside, np.maximum.accumulate(inside, axis=1), in_tree, depth, flow])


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

    @cached_property
    def _variables(self) -> tuple[Variable, ...]:
        size, arcs = self.network.size, len(self.network.tails)
        return (
            whole_variables("inside", size, 1),
            whole_variables("begun", size, 1),  # whether this cell or an earlier one is inside
            whole_variables("in_tree", arcs, 1),
            whole_variables("depth", size, size - 1),
            whole_variables("flow", arcs, size - 1),
        )

    def linked(self, pieces: np.ndarray) -> Linked | None:
        return None if self.required.all() else Linked(self._variables, self.network.witness)

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterator[Bounded]:
        if self.required.all():  # every tiling covers the same cells, so all keep it or none does
            if self._strays(self.eligible[None, self.eligible]) is not None:
                yield Bounded(sparse.csr_array((1, len(pieces))), lo=1)
            return
        size, tails, heads, of_empty_cells = self.network
        inside, begun, in_tree, depth, flow = _selectors([each.size for each in self._variables])
        is_root = begun - sparse.eye_array(size, k=-1, format="csr") @ begun
        leaving, entering = (_by_cell(ends, size) for ends in (tails, heads))
        reverse = np.lexsort([tails, heads])

        covers, sign, total = (
            covers[self.eligible],
            1 if of_empty_cells else -1,
            int(of_empty_cells),
        )
        for batch in batches(depths(covers)):
            yield Bounded(covers[batch], total, total, own=sign * inside[batch])
        for own, lo, hi in (
            # The root is the first cell inside.
            (begun - inside, 0, np.inf),
            (is_root, 0, np.inf),
            (inside - is_root, 0, np.inf),
            # Every other has one arc from a cell inside, which is nearer the root.
            (entering @ in_tree + is_root - inside, 0, 0),
            (inside[tails] - in_tree - in_tree[reverse], 0, np.inf),
            (depth[tails] - depth[heads] + size * in_tree, -np.inf, size - 1),
            # The root sends one unit to each along those arcs.
            ((size - 1) * in_tree - flow, 0, np.inf),
            ((entering - leaving) @ flow + size * is_root - inside, 0, np.inf),
        ):
            yield Bounded(sparse.csr_array((own.shape[0], len(pieces))), lo, hi, own)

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


def _selectors(sizes: list[int]) -> list[sparse.csr_array]:
    """For each block of variables, the matrix that picks it out of all of them."""
    every = sparse.eye_array(sum(sizes), dtype=np.int64, format="csr")
    return [every[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]


def _by_cell(ends: np.ndarray, size: int) -> sparse.csr_array:
    """Cells by the arcs that have this end there."""
    arcs = np.arange(len(ends))
    return sparse.csr_array((np.ones_like(arcs), (ends, arcs)), shape=(size, len(arcs)))
