"""Packing boxes in a box: some best packing has every piece pushed towards the least corner.

Each piece then begins where the lengths of some others add up to (Herz's normal patterns).
"""

import numpy as np

from tilewright.model.boxes import boxes
from tilewright.model.model import Model


def cornered(model: Model) -> np.ndarray:
    """By column, whether such a packing can have it; all of them if that cannot be argued."""
    kept, placed = np.ones(model.variables, dtype=bool), boxes(model)
    if placed is None or not _may_push(model):
        return kept
    for axis, side in enumerate(placed.region):
        reached = np.arange(side) == 0
        for length in np.unique(placed.sides[:, axis]):
            for at in range(length, side):
                reached[at] |= reached[at - length]
        kept &= reached[placed.corners[:, axis]]
    return kept


def _may_push(model: Model) -> bool:
    """Whether a packing is as good, and as legal, after a piece has slid into empty space."""
    geometry = model.on_lattice
    if not (geometry and geometry.slides and model.is_plain) or model.pieces.pinned.any():
        return False
    if model.lo[: len(model.cells)].any():
        return False
    same_shape = (np.diff(model.table[:, :2], axis=0) == 0).all(axis=1)
    return model.costs is None or not np.diff(model.costs)[same_shape].any()
