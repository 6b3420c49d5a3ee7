"""Matching labels as rows that are covered once.

Each seam has a row for each label. A placement before it covers the row of the label that it shows.
One after it covers the rows of all labels but the one that it wants.
"""

import numpy as np
from scipy import sparse

from tilewright.geometry.cells import ranges
from tilewright.model.rows import Rows
from tilewright.model.structure import Seams


def seam_rows(seams: Seams) -> Rows:
    sides, shown = seams.sides, np.eye(seams.labels + 1, seams.labels, dtype=bool)
    codes = sparse.csr_array(np.r_[shown, ~shown])
    seam, after = np.divmod(sides.indices, 2)
    code = sides.data - 1 + after * len(shown)
    sizes = np.diff(codes.indptr)[code]
    rows = codes.indices[ranges(codes.indptr[code], sizes)] + np.repeat(seam * seams.labels, sizes)
    starts = np.r_[0, np.cumsum(sizes)][sides.indptr].astype(np.int32)
    ones = np.ones(len(seams.cells) * seams.labels)
    matrix = sparse.csc_array(
        (np.ones(len(rows), np.int8), rows, starts), (len(ones), sides.shape[1])
    )
    return Rows(matrix, ones, ones)
