"""Recognising a rectangle to be tiled by rectangles, from a problem's rows and columns alone."""

from typing import NamedTuple

import numpy as np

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
    grid = _grid(problem)
    if grid is None or not problem.columns or problem.side:
        return None
    boxes = _boxes(problem, grid)
    if boxes is None or (counted := _kinds(problem, boxes[1].prod(axis=1))) is None:
        return None
    (corners, sizes), (kinds, least, most) = boxes, counted
    width, height = (grid.max(axis=0) + 1).tolist()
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


def _grid(problem: Problem) -> np.ndarray | None:
    """Each cell's x and y from a corner, if the cells are a full rectangle and all required."""
    cells = problem.cells
    if cells.shape != (len(problem.required), 3) or not len(cells):
        return None
    if cells[:, 2].any() or not problem.required.all():
        return None
    grid = (cells[:, :2] - cells[:, :2].min(axis=0)).astype(np.int32)
    width, height = (grid.max(axis=0) + 1).tolist()
    if width * height != len(grid) or max(width, height) >= LONGEST_SIDE:
        return None
    return grid if width <= height else grid[:, ::-1]


def _boxes(problem: Problem, grid: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Each column's lowest corner and size, if every column fills its bounding box."""
    starts, covered = problem.cover.indptr, grid[problem.cover.indices]
    corners = np.minimum.reduceat(covered, starts[:-1]).astype(np.int64)
    sizes = np.maximum.reduceat(covered, starts[:-1]) - corners + 1
    return (corners, sizes) if np.array_equal(sizes.prod(axis=1), np.diff(starts)) else None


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
