"""Forgetting the pieces' names, so that tilings which look the same are one solution."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Generic, TypeVar

import numpy as np
from scipy import sparse

from tilewright.errors import InputError, SolverFailed
from tilewright.geometry.cells import numbered
from tilewright.model.model import Model, narrowed, reencoded
from tilewright.model.rows import Rows, padded
from tilewright.model.symmetry import look_sets

MOST_CLASSES = 12

Named = TypeVar("Named", bound=Model)


@dataclass(frozen=True)
class Anonymous(Generic[Named]):
    model: Model
    """Its `table` names one of the pieces that could make each placement."""
    named: Named
    alike: sparse.csr_array | None = None
    """By column of `model`, the named columns that look like it; None if nothing was merged."""

    def name(self, batch: np.ndarray) -> np.ndarray:
        """Solutions of the anonymous model as solutions of the named one."""
        if self.alike is None:
            return batch
        return padded(self._share_out(self.alike[row[row >= 0]]) for row in batch)

    def _share_out(self, options: sparse.csr_array) -> np.ndarray:
        """Give each placement to a piece, within the pieces' counts: a transport problem."""
        from scipy.optimize import LinearConstraint, milp

        columns, total = options.indices, options.nnz
        if total == options.shape[0]:
            return np.asarray(columns)
        named, once = self.named, self.named.cell_rows
        each = sparse.csr_array((np.ones(total), np.arange(total), options.indptr))
        counts = LinearConstraint(named.matrix[:, columns][once:], named.lo[once:], named.hi[once:])
        found = milp(np.zeros(total), integrality=1, constraints=[(each, 1, 1), counts])
        if found.x is None:
            raise SolverFailed("the solver's answer cannot be made from the pieces")
        return np.asarray(columns[found.x > 0.5])


def forget_names(model: Named, keep_mirrors: bool = False) -> Anonymous[Named]:
    model = replace(model, mirrors=False) if keep_mirrors else model
    stock, looks, pieces = model.pieces, model.symmetry.get().looks, model.table[:, 0]
    usable = np.flatnonzero(stock.counts[pieces, 1] > 0)
    pinned = np.where(stock.pinned[pieces], pieces, -1)
    merged = numbered(np.column_stack([looks.keys(model.table), pinned])[usable])
    _, firsts = np.unique(merged, return_index=True)
    if len(firsts) == model.variables:
        return Anonymous(replace(model, anonymous=True), model)
    kept = usable[firsts]
    fewer = narrowed(model, kept)
    matrices = (block.rows.matrix for block in model.blocks)
    if any((matrix[:, kept[merged]] != matrix[:, usable]).nnz for matrix in matrices):
        raise InputError(
            "distinct forgets the pieces' names, but a constraint tells congruent pieces apart"
        )
    counts = _count_rows(model, kept)
    once = model.cell_rows
    rows = Rows(fewer.matrix[:once], model.lo[:once], model.hi[:once]).plus(counts)
    rows.matrix.sort_indices()
    anonymous = replace(reencoded(fewer, replace(fewer.encoding, **rows._asdict())), anonymous=True)
    alike = sparse.csr_array((np.ones_like(usable), (merged, usable)), (len(kept), model.variables))
    return Anonymous(anonymous, model, alike)


def _count_rows(model: Model, kept: np.ndarray) -> Rows:
    """Rows that hold exactly when the placed shapes can be shared out among the pieces.

    A *look* is a shape in one orientation, and the looks that the same pieces can have form a
    class. By Hall's theorem it is enough to bound each union of classes: it must have as many
    placements as the pieces with no other look need, and no more than all the pieces with one of
    its looks can supply.
    """
    stock, table = model.pieces, model.table[kept]
    least, most = stock.counts.T
    sets = {p: s for p, s in enumerate(look_sets(model)) if most[p] and not stock.pinned[p]}
    makers = defaultdict(set)
    for piece, looks in sets.items():
        for look in looks:
            makers[look].add(piece)
    from scipy.cluster.hierarchy import DisjointSet  # slow to import, and seldom needed

    kin = DisjointSet(sets)  # pieces that can stand in for one another, at any remove
    for own in makers.values():
        for piece in own:
            kin.merge(piece, min(own))
    families: dict[int, dict[frozenset[int], set[int]]] = defaultdict(dict)
    for look, own in makers.items():
        families[kin[min(own)]].setdefault(frozenset(own), set()).add(look)
    shown = np.where(stock.pinned[table[:, 0]], -1, model.symmetry.get().looks.keys(table)[:, 0])
    rows = [(np.flatnonzero(table[:, 0] == p), 1.0, 1.0) for p in np.flatnonzero(stock.pinned)]
    for classes in families.values():
        if len(classes) > MOST_CLASSES:
            raise InputError(
                f"distinct takes at most {MOST_CLASSES} congruent pieces with different moves"
            )
        for size in range(1, len(classes) + 1):
            for union in combinations(classes, size):
                looks = frozenset[int]().union(*(classes[each] for each in union))
                touching = list(frozenset().union(*union))
                lo = sum(least[piece] for piece in touching if sets[piece] <= looks)
                rows.append((np.flatnonzero(np.isin(shown, list(looks))), lo, most[touching].sum()))
    columns = np.concatenate([np.zeros(0, np.int32), *(row[0] for row in rows)], dtype=np.int32)
    starts = np.cumsum([0, *(len(row[0]) for row in rows)], dtype=np.int32)
    matrix = sparse.csr_array(
        (np.ones(len(columns), np.int8), columns, starts), (len(rows), len(kept))
    )
    lo, hi = np.array([row[1:] for row in rows], float).reshape(-1, 2).T
    return Rows(matrix.tocsc(), lo, hi)
