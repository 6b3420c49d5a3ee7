"""A rectangle to be tiled by rectangles, in the form in which the skyline kernel takes it."""

from typing import NamedTuple

import numpy as np

from tilewright.model.boxes import Boxes
from tilewright.model.presolve.problem import Problem

LONGEST_SIDE = 2**21
"""The search packs three coordinates into one word."""


class Stock(NamedTuple):
    """A *kind* is the rectangles that one tally counts; a *shape* is a kind in one orientation.

    x runs along the region's shorter side. Shapes are in order of width, then of height.
    """

    width: int
    height: int
    shapes: np.ndarray
    """One row per shape: width, height, kind."""
    places: np.ndarray
    """One row per column of the problem: shape, x, y."""
    area: np.ndarray
    least: np.ndarray
    most: np.ndarray
    """For each kind: one copy's area, and bounds on the copies. `most` may be very large."""


def stock_of(problem: Problem) -> Stock | None:
    """None unless all is rectangles, every cell is required and tallies only count pieces."""
    boxes = problem.boxes
    if boxes is None or not problem.columns or problem.side or not _is_plain(problem, boxes):
        return None
    shorter_first = np.argsort(boxes.region, kind="stable")
    width, height = boxes.region[shorter_first].tolist()
    corners, sizes = boxes.corners[:, shorter_first], boxes.sides[:, shorter_first]
    counted = _kinds(problem, sizes.prod(axis=1))
    if counted is None:
        return None
    kinds, least, most = counted
    bounds = (width + 1, height + 1, len(least))
    codes, shape = np.unique(np.ravel_multi_index((*sizes.T, kinds), bounds), return_inverse=True)
    shapes = np.column_stack(np.unravel_index(codes, bounds))
    places = np.column_stack([shape, corners])
    area = np.zeros(len(least), dtype=np.int64)
    area[shapes[:, 2]] = shapes[:, 0] * shapes[:, 1]
    spots = np.sort(np.ravel_multi_index(tuple(places.T), (len(shapes), width, height)))
    if np.any(area[kinds] != sizes.prod(axis=1)) or np.any(spots[1:] == spots[:-1]):
        return None
    return Stock(width, height, shapes, places, area, least, most)


def _is_plain(problem: Problem, boxes: Boxes) -> bool:
    """Whether the rows are just the unit squares of the region, and all must be covered."""
    flat = len(boxes.region) == 2 and boxes.region.max() < LONGEST_SIDE
    return bool(flat and len(problem.required) == boxes.region.prod() and problem.required.all())


def _kinds(problem: Problem, areas: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Each column's kind, and each kind's bounds. Untallied columns make a kind per area."""
    tally, rows = problem.tally, len(problem.lo)
    entries = np.diff(tally.indptr)
    unused = np.bincount(tally.indices, minlength=rows) == 0
    unmet = (problem.lo > problem.hi) | (problem.hi < 0) | (unused & (problem.lo > 0))
    if entries.max() > 1 or np.any(tally.data != 1) or unmet.any():
        return None
    labels = rows + areas
    labels[entries == 1] = tally.indices
    labels, kinds = np.unique(labels, return_inverse=True)
    labels, cells = np.minimum(labels, rows), len(problem.required)
    least = np.r_[problem.lo, 0][labels].clip(0, cells + 1)
    return kinds, least, np.r_[problem.hi, cells][labels]
