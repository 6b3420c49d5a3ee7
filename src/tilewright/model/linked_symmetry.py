"""Whether a symmetry of the placements also keeps the linked rows.

It may have to move the other variables too, as when there is one for each cell. Which goes where is
found by colour refinement: each variable is coloured by the rows that it is in, and each row by its
variables, until the colours tell the variables apart. The match is then checked exactly.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from tilewright.model.others import Others
from tilewright.stopping import stop_if_unwanted


def keeps(others: Others, image: np.ndarray) -> bool:
    """`image` gives the column to which each placement goes."""
    graph, placements = _Graph(others), len(image)
    traits = others.lower, others.upper, others.integer, others.costs
    colours = _mixed(np.arange(placements))
    own = np.zeros(others.size, dtype=np.uint64)
    for trait in traits:
        own = _mixed(own + _bits(trait))
    # A variable of `before` goes to the variable of `after` that has the same colour.
    before, after = np.r_[colours[image], own], np.r_[colours, own]
    while True:
        stop_if_unwanted()
        before, after = graph.refined(before), graph.refined(after)
        sources, targets = (np.argsort(c[placements:], kind="stable") for c in (before, after))
        ordered = before[placements + sources]
        if not np.array_equal(ordered, after[placements + targets]):
            return False
        moved = np.empty(others.size, dtype=np.int64)
        moved[sources] = targets
        same_traits = all(np.array_equal(trait[moved], trait) for trait in traits)
        if same_traits and graph.rows(np.r_[image, placements + moved]) == graph.rows(None):
            return True
        ties = np.flatnonzero(ordered[1:] == ordered[:-1])
        if not len(ties):
            return False
        # Some variables look alike. Pair two of them off, and see what follows for the rest.
        fresh = _mixed(ordered[ties[:1]] + np.uint64(len(ties)))[0]
        before[placements + sources[ties[0]]] = after[placements + targets[ties[0]]] = fresh


class _Graph:
    """The linked rows, each in the form `weights @ variables ≤ bound`."""

    def __init__(self, others: Others) -> None:
        capped, floored = others.hi < np.inf, others.lo > -np.inf
        self._matrix = sparse.vstack([others.joined[capped], -others.joined[floored]], format="csr")
        self._bounds = np.r_[others.hi[capped], -others.lo[floored]]
        self._owners = np.repeat(np.arange(len(self._bounds)), np.diff(self._matrix.indptr))
        self._placements = others.placed.shape[1]

    def refined(self, colours: np.ndarray) -> np.ndarray:
        """The placements keep their colours. The others' are split until none splits further."""
        columns, weights, kinds = self._matrix.indices, _bits(self._matrix.data), 0
        while (now := len(np.unique(colours[self._placements :]))) > kinds:
            rows, kinds = _bits(self._bounds), now
            np.add.at(rows, self._owners, _mixed(colours[columns] + weights))
            seen = _mixed(colours)
            np.add.at(seen, columns, _mixed(_mixed(rows)[self._owners] + weights))
            colours = np.r_[colours[: self._placements], seen[self._placements :]]
        return colours

    def rows(self, image: np.ndarray | None) -> set[tuple[bytes, bytes, float]]:
        """The rows with their variables moved, in a form that can be compared."""
        matrix = self._matrix
        columns = (matrix.indices if image is None else image[matrix.indices]).astype(np.int64)
        order = np.lexsort([columns, self._owners])
        columns, weights = columns[order], matrix.data[order]
        spans = zip(pairwise(matrix.indptr.tolist()), self._bounds.tolist(), strict=True)
        return {(columns[a:b].tobytes(), weights[a:b].tobytes(), bound) for (a, b), bound in spans}


def _bits(numbers: np.ndarray) -> np.ndarray:
    return _mixed((numbers + 0.0).astype(float).view(np.uint64))


def _mixed(numbers: np.ndarray) -> np.ndarray:
    """A hash of each number."""
    mixed = numbers.astype(np.uint64) + np.uint64(1)
    for _ in range(3):
        mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed
