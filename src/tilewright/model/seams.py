"""Matching labels as rows that are covered at most once.

Each label has a *code*: a set of a seam's rows. A placement before the seam covers the code of the
label that it shows, and one after it all rows but the code of the label that it wants. Codes are of
one size, so these two are disjoint exactly if the labels agree. Codes of one row give the tightest
relaxation; with many labels, codes of half the rows keep the model small.
"""

import math
from itertools import combinations, count, islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.geometry.cells import ranges

FEW_LABELS = 32
FEW_ENTRIES = 1_000_000


class Seams(NamedTuple):
    """Sides of cells at which the labels of two placements must agree."""

    cells: np.ndarray
    """By seam, the cell before it and the cell after it."""
    sides: sparse.csc_array
    """Row 2s has one more than the label that a column shows from before seam s, and row 2s + 1
    one more than the label that a column after it wants there."""
    labels: int
    """How many there are. A column that wants this one matches nothing."""
    width: int
    """The model's rows for each seam."""
    full: bool
    """Whether every tiling has a label on both sides of every seam."""


def seam_width(labels: int, columns: int) -> int:
    if labels <= FEW_LABELS or labels * columns <= FEW_ENTRIES:
        return labels
    return least_width(labels)


def least_width(labels: int) -> int:
    return next(width for width in count(1) if math.comb(width, width // 2) >= labels)


def codes(labels: int, width: int) -> np.ndarray:
    """By label, the rows of its code; and last an empty code, for what matches nothing."""
    shown = np.zeros((labels + 1, width), dtype=bool)
    chosen = combinations(range(width), 1 if width == labels else width // 2)
    shown[np.arange(labels)[:, None], list(islice(chosen, labels))] = True
    return shown


def with_seams(matrix: sparse.csc_array, cells: int, seams: Seams) -> sparse.csc_array:
    """The rows of the cells, of the seams, and of the pieces."""
    _, sides, labels, width, _ = seams
    shown = codes(labels, width)
    both = sparse.csr_array(np.r_[shown, ~shown])
    seam, after = np.divmod(sides.indices, 2)
    code = sides.data - 1 + after * len(shown)
    sizes = np.diff(both.indptr)[code]
    rows = both.indices[ranges(both.indptr[code], sizes)] + np.repeat(seam * width, sizes)
    starts = np.r_[0, np.cumsum(sizes)][sides.indptr].astype(np.int32)
    shape = (len(seams.cells) * width, sides.shape[1])
    between = sparse.csc_array((np.ones(len(rows), np.int8), rows, starts), shape)
    whole = sparse.vstack([matrix[:cells], between, matrix[cells:]], format="csc")
    whole.sort_indices()
    return whole
