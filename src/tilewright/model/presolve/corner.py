"""Packing boxes in a box: some best packing has every piece pushed towards the least corner.

Each piece then begins where the lengths of some others add up to (Herz's normal patterns).
"""

import numpy as np

from tilewright.model.model import Model


def cornered(model: Model) -> np.ndarray:
    """By column, whether such a packing can have it; all of them if that cannot be argued."""
    kept, lattice, count = np.ones(model.variables, bool), model.structure.lattice, len(model.cells)
    if not (lattice and lattice.is_rectangular and model.structure.slides) or len(model.side.lo):
        return kept
    places = model.cells[:, :-1] - model.cells[:, :-1].min(axis=0)
    whole, cover = places.max(axis=0) + 1, model.matrix[:count]
    if whole.prod() != count or model.lo[:count].any() or not model.hi[:count].all():
        return kept
    starts, ends = (
        extreme.reduceat(places[cover.indices], cover.indptr[:-1])
        for extreme in (np.minimum, np.maximum)
    )
    lengths, alike = ends - starts + 1, (np.diff(model.table[:, :2], axis=0) == 0).all(axis=1)
    if (
        (lengths.prod(axis=1) != np.diff(cover.indptr)).any()
        or model.puzzle.pinned.any()
        or (model.costs is not None and np.diff(model.costs)[alike].any())
    ):
        return kept
    for axis, side in enumerate(whole):
        reached = np.arange(side) == 0
        for length in np.unique(lengths[:, axis]):
            for at in range(length, side):
                reached[at] |= reached[at - length]
        kept &= reached[starts[:, axis]]
    return kept
