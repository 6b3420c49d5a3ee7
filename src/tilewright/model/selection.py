"""Reading a user's choice of placements, and the numbers that go with it."""

import math
import sys
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from tilewright.errors import InputError

LARGEST_WEIGHT = 10**9


def numbers(which: ArrayLike, total: int) -> np.ndarray:
    """The placements meant by a mask or by their numbers. A Series is a mask by its index."""
    chosen, index = np.atleast_1d(np.asarray(which)), _index(which)
    if chosen.dtype == bool and chosen.shape == (total,):
        return np.flatnonzero(chosen if index is None else aligned(which, np.arange(total), "mask"))
    listed = chosen.size == 0 or (chosen.dtype.kind in "iu" and chosen.ndim == 1)
    if not listed or np.any((chosen < 0) | (chosen >= total)):
        raise InputError(f"choose placements by a mask of length {total}, or by their numbers")
    return chosen.astype(np.int64)


def each_once(which: ArrayLike, total: int) -> np.ndarray:
    """The same, for a row, where a repeated number has no one meaning."""
    columns = numbers(which, total)
    if len(columns) == total > 2 and columns.max() <= 1:
        raise InputError("a mask holds True and False, not 0 and 1; use .astype(bool)")
    values, times = np.unique(columns, return_counts=True)
    if (times > 1).any():
        raise InputError(f"placement {values[times > 1][0]} is chosen twice; choose each once")
    return columns


def aligned(values: ArrayLike, columns: np.ndarray, what: str) -> np.ndarray:
    """A value for each of these placements: of a Series by its index, of others in their order."""
    given, index = np.asarray(values), _index(values)
    if index is None:
        if given.shape not in ((), columns.shape):
            raise InputError(f"{what}: give one, or one for each of {len(columns)} placements")
        return np.broadcast_to(given, columns.shape)
    if index.dtype.kind not in "iu" or len(np.unique(index)) < len(index):
        raise InputError(f"{what}: a Series must have placements' numbers as its index, each once")
    if len(lacking := np.setdiff1d(columns, index)):
        raise InputError(
            f"{what}: the Series has no placement {lacking[0]} in its index; "
            "to go by position, use .to_numpy()"
        )
    order = np.argsort(index)
    return given[order[np.searchsorted(index[order], columns)]]


def whole(weights: np.ndarray) -> np.ndarray:
    try:
        values = np.asarray(weights, dtype=float)
    except (TypeError, ValueError, OverflowError):
        values = np.array(math.nan)
    if not np.all(abs(values) <= LARGEST_WEIGHT) or np.any(values % 1):
        raise InputError("weights must be whole numbers up to 10^9, one per chosen placement")
    return values.astype(np.int64)


def bound(name: str, value: float | None, default: float) -> float:
    if value is not None and not (isinstance(value, Real | np.bool_) and not math.isnan(value)):
        raise InputError(f"{name} must be a number, not {value!r}")
    return default if value is None else value


def _index(values: object) -> np.ndarray | None:
    pandas = sys.modules.get("pandas")  # slow to import, and a Series has imported it
    return values.index.to_numpy() if pandas and isinstance(values, pandas.Series) else None
