"""Tying: columns that must be chosen together become one."""

import numpy as np
from scipy import sparse

from tilewright.model.presolve.problem import Problem


def tied(problem: Problem) -> Problem:
    """Tie by the rows `x_a − x_b = 0`, of which a required symmetry makes one for each column."""
    if not np.any(problem.tally.data < 0):
        return problem
    rows = problem.tally.tocsr()
    pairs = np.flatnonzero((np.diff(rows.indptr) == 2) & (problem.lo == 0) & (problem.hi == 0))
    at = rows.indptr[pairs]
    at = at[rows.data[at] == -rows.data[at + 1]]
    return tie(problem, rows.indices[at], rows.indices[at + 1]) if len(at) else problem


def tie(problem: Problem, these: np.ndarray, those: np.ndarray) -> Problem:
    """The problem of the solutions that have column `these[k]` exactly if they have `those[k]`."""
    from scipy.sparse.csgraph import connected_components

    count = problem.columns
    columns, shape = np.arange(count), (count, count)
    links = sparse.csr_array((np.ones(len(these)), (these, those)), shape)
    classes = connected_components(links, directed=False)[1]
    order = np.argsort(classes, kind="stable")
    start = np.searchsorted(classes[order], classes)
    leader = order[start]
    members = np.full((count + 1, np.bincount(classes).max()), -1, dtype=np.int32)
    members[leader[order], columns - start[order]] = order
    members[:-1] = members[leader]

    # The least column of a class takes on the cells of all. The others are forbidden, but keep
    # their own cells, since kernels rely on every column having some.
    others = np.flatnonzero(leader != columns)
    sources, targets = np.r_[columns, others], np.r_[leader, others]
    gather = sparse.csc_array((np.ones(len(sources), np.int32), (sources, targets)), shape)
    cover = (problem.cover.astype(np.int32) @ gather).sorted_indices()
    tally = problem.tally @ gather.multiply(leader == columns).tocsc()
    tally.eliminate_zeros()
    allowed = (leader == columns) & (np.maximum.reduceat(cover.data, cover.indptr[:-1]) == 1)
    allowed[leader[~problem.allowed]] = False
    changes = {"allowed": allowed, "members": members, "seams": None, "boxes": None}
    return problem.changed(cover=cover.astype(bool), tally=tally, **changes)


def leading(problem: Problem, path: tuple[int, ...]) -> tuple[int, ...]:
    """A path with each column's class in its place, once."""
    if problem.members is None:
        return path
    return tuple(
        dict.fromkeys(step if step < 0 else int(problem.members[step, 0]) for step in path)
    )
