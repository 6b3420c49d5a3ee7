"""Parity proofs: some cells are marked, and the pieces can cover only an odd number of the marks
though there is an even number, or the other way round. Such a proof exists when the model's
equations have no solution modulo 2.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.model import Model
from tilewright.solvers.cores import give_way
from tilewright.solvers.proofs.patterns import patterns, placement_weights
from tilewright.stopping import StopToken

MOST_ROWS = 12_000
"""Elimination holds a square of bits of this side."""


class Parity(NamedTuple):
    marks: np.ndarray
    """By cell, 1 if it is marked. Every marked cell must be covered."""
    odd: list[int]
    """The pieces that always cover an odd number of marks. The others always cover an even one."""
    by_area: bool
    """Whether it takes the areas, besides the counts, to tell if those pieces are odd in number."""


class _Sums(NamedTuple):
    """Sets of pieces, one a row, whose copies are known to be odd or even in number."""

    members: sparse.csr_array
    odd: np.ndarray


def find_parity(model: Model, budget: StopToken) -> Parity | None:
    sums = _known_sums(model)
    for pattern in patterns(model, budget):
        classes = len(pattern.size)
        markable = np.flatnonzero(pattern.required == pattern.size)
        if len(markable) + len(sums.odd) > MOST_ROWS or not len(markable):
            continue
        matrix = sparse.block_diag([sparse.eye_array(classes).tocsr()[markable], sums.members])
        equations = sparse.csc_array(matrix.astype(np.int32) @ pattern.matrix)
        totals = np.r_[pattern.size[markable] % 2, sums.odd]
        if (chosen := _contradiction(equations, totals, budget)) is not None:
            marked = markable[chosen[: len(markable)]]
            return checked(model, np.isin(pattern.classes, marked).astype(np.int64))
    return None


def checked(model: Model, marks: np.ndarray) -> Parity | None:
    """The proof that these marks make, if they make one."""
    least, most = model.pieces.counts.T
    seen = np.zeros((len(least), 2), dtype=bool)
    seen[model.table[:, 0], placement_weights(model, marks) % 2] = True
    if seen.all(axis=1).any() or (marks > model.lo[: len(marks)]).any():
        return None
    odd, loose = seen[:, 1], (least < most) & seen.any(axis=1)
    copies = sum(map(int, least[odd & ~loose]))
    if by_area := bool((odd & loose).any()):
        area = _area_sum(model)
        if area is None or not np.array_equal(area[0], odd & loose):
            return None
        copies += area[1]
    return (
        Parity(marks, np.flatnonzero(odd).tolist(), by_area) if (copies + marks.sum()) % 2 else None
    )


def _known_sums(model: Model) -> _Sums:
    least, most = model.pieces.counts.T
    exact = np.flatnonzero(least == most)
    members, odd = sparse.eye_array(len(least)).tocsr()[exact], least[exact] % 2
    if area := _area_sum(model):
        members, odd = sparse.vstack([members, area[0][None] * 1.0]), np.r_[odd, area[1]]
    return _Sums(members, odd)


def _area_sum(model: Model) -> tuple[np.ndarray, int] | None:
    """What the areas say modulo 2, once divided by their common factor: 100 cells take an odd
    number of tetrominoes. Gives some of the pieces without an exact count, and 1 for odd.
    """
    least, most = model.pieces.counts.T
    sizes = np.zeros(len(least), dtype=np.int64)
    sizes[model.table[:, 0]] = np.diff(model.matrix.indptr) - 1
    loose = sizes * (least < most)
    if not loose.any() or not model.lo[: model.cell_rows].all():
        return None
    fixed = sum(int(n) * int(size) for n, size in zip(least, sizes - loose, strict=True))
    unit = int(np.gcd.reduce(loose))
    return loose // unit % 2 == 1, (model.cell_rows - fixed) // unit % 2


def _contradiction(
    matrix: sparse.csc_array, totals: np.ndarray, budget: StopToken
) -> np.ndarray | None:
    """A mask of rows whose entries add up to even in each column, and whose totals do not.

    Bit k of `sets[i]` says that row i is in set k. The sets span all that are even in the columns
    so far.
    """
    matrix.data %= 2
    matrix.eliminate_zeros()
    rows = np.arange(len(totals))
    sets = np.zeros((len(rows), len(rows) // 8 + 1), dtype=np.uint8)
    sets[rows, rows // 8] = 1 << rows % 8
    for start, stop in pairwise(matrix.indptr.tolist()):
        give_way()
        if budget.fired:
            return None
        odd = np.bitwise_xor.reduce(sets[matrix.indices[start:stop]])
        if odd.any():
            sets[_members(sets, odd)] ^= odd
    odd = np.bitwise_xor.reduce(sets[totals == 1])
    return _members(sets, odd) if odd.any() else None


def _members(sets: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The mask of rows in the last of some sets."""
    byte = among.nonzero()[0][-1]
    return sets[:, byte] >> (int(among[byte]).bit_length() - 1) & 1 == 1
