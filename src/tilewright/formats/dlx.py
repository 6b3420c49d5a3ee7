"""Knuth's format for exact cover: a line of items, then one option a line.

A row is an item and a column is an option. A row with bounds other than "once" or "at most once"
is an item with multiplicities, which his DLX3 and SSMCC read but DLX1, SSXCC and xcover do not.
"""

from collections.abc import Iterator
from itertools import compress, pairwise

import numpy as np

from tilewright.errors import InputError
from tilewright.formats import legend
from tilewright.model.model import Model


def lines(model: Model) -> Iterator[str]:
    _check(model)
    matrix, lo, hi = model.rows
    lo = np.maximum(lo, 0)
    kept = (hi == 0).astype(np.int32) @ matrix == 0  # no item may have an upper bound of 0
    sizes = np.bincount(matrix.indices, minlength=len(lo))
    is_item = (hi > 0) & ((lo > 0) | np.isfinite(hi))
    secondary = is_item & (lo == 0) & (hi == 1)
    # An option with no primary item would be ignored. Its cells become primary, with blanks.
    stranded = kept & ((is_item & ~secondary).astype(np.int32) @ matrix == 0)
    blanks = secondary & (np.arange(len(lo)) < len(model.cells))
    blanks &= stranded.any() or not (is_item & ~secondary).any()
    secondary &= ~blanks
    lo, hi = np.where(blanks, 1, lo), np.where(np.isfinite(hi), hi, np.maximum(sizes, lo))
    primary = np.flatnonzero(is_item & ~secondary).tolist()
    items = [_item(i, int(lo[i]), int(hi[i])) for i in primary]

    # xcover takes comments only before the items.
    yield from (f"| {line}" for line in _comments(model, is_item, kept, blanks.any()))
    if any("|" in item for item in items):
        yield "| Items have multiplicities: this file is for DLX3 or SSMCC, not DLX1 or xcover."
    names = np.array([f"c{i}" for i in range(len(lo))], dtype=object)
    yield " ".join([*items, "|", *names[secondary]] if secondary.any() else items)
    for start, end in compress(pairwise(matrix.indptr.tolist()), kept):
        rows = matrix.indices[start:end]
        yield " ".join(names[rows[is_item[rows]]].tolist())
    yield from names[blanks]


def _check(model: Model) -> None:
    _, lo, hi = model.rows
    if model.costs is not None:
        cause = "has no objective, and this puzzle's goal needs one"
    elif model.others:
        cause = "has no variables but the placements, and no weights"
    elif (model.side.matrix.data != 1).any():
        cause = "cannot express a weighted constraint or a required symmetry"
    elif (impossible := np.flatnonzero(np.maximum(lo, 0) > hi)).size:
        cause = f"cannot express the bounds of row c{impossible[0]}, which nothing can meet"
    else:
        return
    raise InputError(f"the DLX format {cause}; export .lp or .mps instead")


def _item(row: int, lo: int, hi: int) -> str:
    if lo != hi:
        return f"{lo}:{hi}|c{row}"
    return f"c{row}" if lo == 1 else f"{lo}|c{row}"


def _comments(model: Model, is_item: np.ndarray, kept: np.ndarray, blanks: bool) -> Iterator[str]:
    yield from legend.heading(model)
    yield "The items:"
    for i, meaning in compress(enumerate(legend.row_meanings(model)), is_item):
        yield f"c{i}: {meaning}"
    yield "The options, in order:"
    for j, meaning in compress(enumerate(legend.variable_meanings(model)), kept):
        yield f"x{j}: {meaning}"
    if blanks:
        yield "Then, for each cell that may stay empty, an option that leaves it empty."
