"""All shapes made of a number of cells joined side to side."""

import numpy as np

from tilewright.errors import InputError
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattice import Lattice
from tilewright.limits import require
from tilewright.stopping import stop_if_unwanted


def generate(lattice: Lattice, order: int, moves: str) -> list[Figure]:
    """One figure for each shape that differs under `moves`, in a fixed order."""
    if order < 1:
        raise InputError(f"the order must be 1 or more, not {order}")
    group = lattice.moves(moves)
    single = np.zeros((len(lattice.kinds), 1, lattice.dimension + 1), dtype=np.int64)
    single[:, 0, -1] = range(len(lattice.kinds))
    forms = _unique(lattice, single, group)
    counts = [len(forms)]
    for size in range(1, order):
        if counts[-1] > 100 and size > 2:  # the growth only rises from here, so this is a floor
            growth = (counts[-1] / counts[-3]) ** 0.5
            floor = counts[-1] * growth ** min(order - size, 100)
            require("max_pieces", floor, f"order {order} has at least {{}} shapes")
        forms = _unique(lattice, _grown(lattice, forms), group)
        counts.append(len(forms))
    require("max_pieces", len(forms), f"order {order} has {{}} shapes")
    return [Figure(lattice, cells) for cells in forms]


def _grown(lattice: Lattice, forms: np.ndarray) -> np.ndarray:
    """Every form with one more cell."""
    beside = lattice.neighbours(forms).reshape(len(forms), -1, forms.shape[2])
    form, extra = np.nonzero(~(beside[:, :, None] == forms[:, None]).all(axis=3).any(axis=2))
    return np.concatenate([forms[form], beside[form, extra][:, None]], axis=1)


def _unique(lattice: Lattice, forms: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Each form in its least orientation, without repeats."""
    box = (forms.shape[1] + 1,) * lattice.dimension + (len(lattice.kinds),)
    axes = [*reversed(range(lattice.dimension)), lattice.dimension]  # lying flat is least
    each = np.arange(len(forms))
    best = np.full(forms.shape[:2], np.prod(box))
    for matrix in group:
        stop_if_unwanted()
        cells = lattice.moved(forms, matrix)
        cells[..., :-1] -= cells[..., :-1].min(axis=1, keepdims=True)
        keys = np.sort(np.ravel_multi_index(tuple(cells[..., axis] for axis in axes), box))
        first = (keys != best).argmax(axis=1)
        less = keys[each, first] < best[each, first]
        best[less] = keys[less]
    return np.stack(np.unravel_index(np.unique(best, axis=0), box), axis=-1)[..., axes]
