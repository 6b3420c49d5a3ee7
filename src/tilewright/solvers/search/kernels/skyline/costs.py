"""Tables that show early that the pieces left cannot fill the lines left.

Give every length a price of zero or more. A *line* of free cells, down or across, between two
walls must be made up exactly of the lengths of the pieces that cross it, so it costs at least its
cheapest such sum. A piece of length k along the lines and m across them pays m times the price of
k. So if the lines cost more than all pieces left can pay, there is no tiling. That holds for any
prices (they are the dual feasible functions of bin packing), and each *lane* tries another list.

Lanes are 16 bits wide. A cost that is capped or wraps around is only too low, which is safe; a
lane whose payments would not fit is left empty.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

LANES = 32
_FULL = 2**16 - 1


class Costs(NamedTuple):
    lines: np.ndarray
    """By the set of scarce kinds in stock, the line's length and the lane: its least cost."""
    pays: np.ndarray
    """By kind and lane: the most that one copy pays."""


def costs(shapes: np.ndarray, copies: np.ndarray, scarce: np.ndarray, longest: int) -> Costs:
    """`shapes` has rows of (length along the lines, length across, kind).

    Bit i of a set stands for the kind `scarce[i]`. Other kinds are taken never to run out.
    """
    along, across, kinds = shapes.T
    prices = _prices(along)
    pays = np.zeros((len(copies), LANES), dtype=np.int64)
    np.maximum.at(pays, kinds, prices * across[:, None])
    fits = copies @ pays <= _FULL
    prices, pays = prices * fits, pays * fits

    lines = np.full((1, longest + 1, LANES), _FULL, dtype=np.int32)
    lines[:, 0] = 0
    for kind in [*np.setdiff1d(kinds, scarce), *scarce]:
        more = lines.copy()
        for length, price in zip(along[kinds == kind], prices[kinds == kind], strict=True):
            for n in _batches(min(copies[kind], longest // length)):
                step = n * length
                more[:, step:] = np.minimum(more[:, step:], more[:, :-step] + n * price)
        lines = np.concatenate([lines, more]) if kind in scarce else more
    return Costs(lines.clip(max=_FULL // longest).astype(np.uint16), pays.astype(np.uint16))


def _batches(count: int) -> Iterator[int]:
    """A few numbers whose sub-sums are exactly 0 to `count`."""
    size = 1
    while count > 0:
        yield min(size, count)
        count -= size
        size *= 2


def _prices(lengths: np.ndarray) -> np.ndarray:
    """By shape and lane. Lane 0 is free, so it fails only on a line that no sum makes up."""
    known = np.unique(lengths)
    lists = [0 * lengths]
    # Short pieces run out, the shortest first.
    lists += [(t - lengths).clip(0) * (1 + (lengths == known[0])) for t in known[-2:]]
    lists += [lengths.clip(t // 2) * (lengths <= t) for t in known[2:5]]
    # Lengths must add up modulo t.
    for t in known[::-1][:LANES]:
        lists += [m * lengths % t for m in sorted({1, (t - 1) // 2, t - 2, t - 1}) if 0 < m < t]
    prices = np.zeros((len(lengths), LANES), dtype=np.int64)
    prices[:, : len(lists)] = np.column_stack(lists[:LANES])
    return prices
