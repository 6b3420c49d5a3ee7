"""Reading a user's choice of placements, and the numbers that go with it."""

import math
import reprlib
import sys
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tilewright.errors import InputError

LARGEST_WEIGHT = 10**9


def rows(
    which: Any, weights: ArrayLike, by: Any, total: int
) -> tuple[sparse.csc_array, Sequence[Any]]:
    """The rows that `constrain` is given, and what each is called."""
    if sparse.issparse(which) or np.ndim(which) == 2:
        if by is not None or np.ndim(weights) or weights != 1:
            raise InputError("a matrix has its own rows and weights; leave out by and weights")
        if set(getattr(which, "columns", [None])) == set(range(total)):  # a DataFrame
            which = which[list(range(total))]
        matrix = sparse.csr_array(which if sparse.issparse(which) else whole(which), copy=True)
        matrix = sparse.csc_array(matrix.reshape(math.prod(matrix.shape[:-1]), matrix.shape[-1]))
        if matrix.shape[1] != total:
            raise InputError(
                f"a matrix needs a column for each of the {total} placements, not {matrix.shape[1]}"
            )
        matrix.sum_duplicates()
        matrix.data = whole(matrix.data)
        labels: Sequence[Any] = range(matrix.shape[0])
    else:
        columns = each_once(which, total)
        row, labels = (np.zeros_like(columns), [0]) if by is None else groups(by, columns, total)
        entries = whole(aligned(weights, columns, "weights")), (row, columns)
        matrix = sparse.csc_array(entries, (len(labels), total))
    matrix.eliminate_zeros()
    return matrix, labels


def groups(
    by: Any, columns: np.ndarray, total: int, by_index: bool = True
) -> tuple[np.ndarray, Sequence[Any]]:
    """The row of each chosen placement, and every value of `by`."""
    import pandas as pd

    if isinstance(by, pd.DataFrame):
        by = [by[name] for name in by]
    if isinstance(by, list | tuple) and len(by) and all(isinstance(each, pd.Series) for each in by):
        by = pd.concat(by, axis=1).pipe(
            lambda f: pd.Series(list(f.itertuples(False, None)), f.index)
        )
    if isinstance(by, pd.Series) and not by_index:
        by = by.to_numpy()
    if not isinstance(by, pd.Series):
        if np.shape(by) not in ((), (total,)):
            raise InputError(f"by: the lengths do not match: {len(by)} values for {total} entries")
        by = pd.Series(np.broadcast_to(by, total))
    codes, labels = pd.factorize(by, sort=True)
    if (row := aligned(pd.Series(codes, by.index), columns, "by")).min(initial=0) < 0:
        raise InputError(f"by: placement {columns[row.argmin()]} has no value")
    return row, list(labels)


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
    if np.array_equal(index, columns):
        return given
    if index.dtype.kind not in "iu" or len(np.unique(index)) < len(index):
        raise InputError(f"{what}: a Series must have placements' numbers as its index, each once")
    if len(lacking := np.setdiff1d(columns, index)):
        raise InputError(
            f"{what}: the Series has no placement {lacking[0]} in its index; "
            "to go by position, use .to_numpy()"
        )
    order = np.argsort(index)
    return given[order[np.searchsorted(index[order], columns)]]


def whole(weights: ArrayLike) -> np.ndarray:
    try:
        values = np.asarray(weights, dtype=float)
    except (TypeError, ValueError, OverflowError):
        values = np.array(math.nan)
    if not np.all(abs(values) <= LARGEST_WEIGHT) or np.any(values % 1):
        raise InputError("weights must be whole numbers up to 10^9, one per chosen placement")
    return values.astype(np.int64)


def bound(name: str, value: Any, default: float, labels: Sequence[Any]) -> np.ndarray:
    """For each row. A Series or a dict is read by the rows' labels."""
    if hasattr(value, "keys"):
        value = [value.get(label) for label in labels]
    given = np.asarray(default if value is None else value)
    if given.dtype == object and all(isinstance(each, Real) for each in given.flat):
        given = given.astype(float)
    if (
        given.dtype.kind not in "biuf"
        or np.isnan(given).any()
        or given.shape not in ((), (len(labels),))
    ):
        each = f", or one for each of the {len(labels)} rows" * (len(labels) > 1)
        raise InputError(f"{name} must be a number{each}, not {reprlib.repr(value)}")
    return np.broadcast_to(given, len(labels)).astype(float)


def is_series(values: object) -> bool:
    pandas = sys.modules.get("pandas")  # slow to import, and a Series has imported it
    return pandas is not None and isinstance(values, pandas.Series)


def has_index(by: Any) -> bool:
    """Whether it is a Series, a DataFrame or a list of Series."""
    first = by[0] if isinstance(by, list | tuple) and by else by
    return is_series(first) or hasattr(first, "columns")


def _index(values: Any) -> np.ndarray | None:
    return values.index.to_numpy() if is_series(values) else None
