"""A count that the area already settles."""

from dataclasses import replace

import numpy as np

from tilewright.model.model import AnyModel, reencoded


def without_implied_count(model: AnyModel) -> AnyModel:
    """The same solutions, with no bounds on the copies of a sole piece if the cells imply them.

    Forty-five pentominoes are what 225 cells take anyway. As clauses, that one row would be larger
    than all the others together.
    """
    cells, once = len(model.cells), model.cell_rows
    if len(model.lo) != once + 1 or not model.variables:
        return model
    areas = model.matrix[:cells].sum(axis=0, dtype=np.int64)
    fewest, most = np.ceil(model.lo[:cells].sum() / areas.max()), cells // areas.min()
    counts_all = model.matrix[once:].nnz == model.variables
    if not counts_all or model.lo[-1] > fewest or model.hi[-1] < most:
        return model
    lo, hi = np.r_[model.lo[:-1], 0], np.r_[model.hi[:-1], np.inf]
    return reencoded(model, replace(model.encoding, lo=lo, hi=hi))
