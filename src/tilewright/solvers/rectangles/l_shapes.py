"""Pallets that no pinwheel fills best: cut rectangles and L shapes into two of either, and so on.

This is the method of Lins, Lins and Morabito. An L is `(W, H, w, h)`: a foot W wide and h high,
and a leg w wide and H high, which share their lower left corner. As in `five_blocks`, lengths are
places among the raster points. `best[W, w, H, h]` is the L's value, and `gaps[a, b]` is the
length from place b to place a. The cuts that run the other way are found in the transposed arrays.
"""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.compiling import called, compiled, inlined
from tilewright.solvers.rectangles.five_blocks import FiveBlocks
from tilewright.solvers.rectangles.job import Steps

MOST_SHAPES = 60_000_000
NESTED, STEP_UP, STEP_DOWN, UNDER_LEG, OF_RECTANGLE = range(5)

L = tuple[int, int, int, int]


class Tables(NamedTuple):
    best: np.ndarray
    x_gaps: np.ndarray
    y_gaps: np.ndarray

    @property
    def transposed(self) -> "Tables":
        return Tables(self.best.transpose(2, 3, 0, 1), self.y_gaps, self.x_gaps)


class LShapes:
    """Improves on a finished `FiveBlocks`, whose values must be narrow integers."""

    def __init__(self, rectangles: FiveBlocks) -> None:
        self._rectangles = rectangles
        places = [np.arange(axis.last + 1) for axis in rectangles.axes]
        across, up = map(len, places)
        gaps = [
            np.maximum(axis.between(each, each[:, None]), 0)
            for axis, each in zip(rectangles.axes, places, strict=True)
        ]
        # One more entry than is used makes both views strided, so one compilation serves both.
        best = np.zeros((across, across, up, up + 1), dtype=np.int16)[..., :up]
        self._tables = Tables(best, *gaps)

    @staticmethod
    def suits(rectangles: FiveBlocks) -> bool:
        return rectangles.best.dtype == np.int16 and rectangles.best.size**2 <= MOST_SHAPES

    def improve(self) -> Steps:
        rectangles, views = self._rectangles, (self._tables, self._tables.transposed)
        xs, ys = (axis.points.astype(float) for axis in rectangles.axes)
        density = rectangles.density * (1 + 1e-12)
        for width in range(1, len(xs)):
            for height in range(1, len(ys)):
                known, ceiling = rectangles.best[width, height], rectangles.ceiling[width, height]
                _fill(*views, xs, ys, width, height, int(known), int(ceiling), density)
                yield

    def layout(self) -> np.ndarray:
        width, height = (axis.last for axis in self._rectangles.axes)
        return self._layout((width, height, width, height))

    def _layout(self, shape: L) -> np.ndarray:
        best, (width, height, leg, foot) = self._tables.best, self._trimmed(shape)
        value = int(best[width, leg, height, foot])
        for rectangle in (width, foot), (leg, height):
            if self._rectangles.best[rectangle] >= value:
                return self._rectangles.layout(*rectangle)
        points = [axis.points for axis in self._rectangles.axes]
        for turn, tables in ((1, self._tables), (-1, self._tables.transposed)):
            turned = (*(width, height)[::turn], *(leg, foot)[::turn])
            reached, *cut = _best_cut(tables, *turned, value, value)
            if reached == value:
                break
        parts = _parts(tables, *turned, *cut)
        xs, ys = points[::turn]
        corners = _corners(xs, ys, *turned, *cut)
        layouts = []
        for part, corner in zip(parts, corners, strict=True):
            (x, y), (rightwards, upwards) = corner[:2][::turn], corner[2:][::turn]
            rows = self._layout((*part[:2][::turn], *part[2:][::turn]))
            ends = rows[:, 2:] + self._rectangles.sizes[rows[:, 0]]
            rows[:, 2:] = np.where([rightwards, upwards], rows[:, 2:], -ends) + np.array([x, y])
            layouts.append(rows)
        return np.concatenate(layouts)

    def _trimmed(self, shape: L) -> L:
        """A smallest L inside this one that is worth as much."""
        best = self._tables.best
        while True:
            width, height, leg, foot = shape
            smaller = [
                (width - 1, height, min(leg, width - 1), foot),
                (width, height - 1, leg, min(foot, height - 1)),
                (width, height, leg - 1, foot),
                (width, height, leg, foot - 1),
            ]
            value = best[width, leg, height, foot]
            as_good = [s for s in smaller if min(s) >= 0 and best[s[0], s[2], s[1], s[3]] >= value]
            if not as_good:
                return shape
            shape = as_good[0]


@compiled
def _fill(
    tables: Tables,
    transposed: Tables,
    xs: np.ndarray,
    ys: np.ndarray,
    width: int,
    height: int,
    known: int,
    ceiling: int,
    density: float,
) -> None:
    """The values of all Ls of this width and height. The last of them is the whole rectangle."""
    best = tables.best
    for leg in range(width):
        best[width, leg, height, 0] = best[leg, leg, height, height]
    for foot in range(height):
        best[width, 0, height, foot] = best[width, width, foot, foot]
    proper = (width - 1) * (height - 1)
    for number in range(proper + 1):
        leg, foot, value = width, height, known
        if number < proper:
            leg, foot, value = 1 + number // (height - 1), 1 + number % (height - 1), 0
        area = xs[width] * ys[foot] + xs[leg] * (ys[height] - ys[foot])
        most = min(ceiling, int(area * density))
        value = max(
            value,
            best[width - 1, min(leg, width - 1), height, foot],
            best[width, leg, height - 1, min(foot, height - 1)],
            best[width, leg - 1, height, foot],
            best[width, leg, height, foot - 1],
        )
        if value < most:
            value = max(value, _best_cut(tables, width, height, leg, foot, most, most + 1)[0])
        if value < most:
            value = max(value, _best_cut(transposed, height, width, foot, leg, most, most + 1)[0])
        best[width, leg, height, foot] = value
    for leg in range(width):
        best[width, leg, height, height] = best[width, width, height, height]
    for foot in range(height):
        best[width, width, height, foot] = best[width, width, height, height]


@called
def _best_cut(
    tables: Tables, width: int, height: int, leg: int, foot: int, most: int, too_much: int
) -> tuple[int, int, int, int, int]:
    """The greatest value up to `most` of two parts, each below `too_much`; and their cut."""
    best, found = tables.best, (0, 0, 0, 0, 0)
    is_rectangle = leg == width or foot == height
    for cut in range(OF_RECTANGLE, OF_RECTANGLE + width) if is_rectangle else range(OF_RECTANGLE):
        way, x2 = min(cut, OF_RECTANGLE), cut - OF_RECTANGLE + 1
        low, high = (foot, height) if way in (STEP_DOWN, UNDER_LEG) else (0, foot)
        for x in range((x2 if is_rectangle else leg) + 1):
            for y in range(low, (height if is_rectangle else high) + 1):
                a, b = _parts(tables, width, height, leg, foot, way, x, y, x2)
                first, second = best[a[0], a[2], a[1], a[3]], best[b[0], b[2], b[1], b[3]]
                if found[0] < first + second <= most and max(first, second) < too_much:
                    found = (first + second, way, x, y, x2)
                    if first + second == most:
                        return found
    return found


@inlined
def _parts(
    tables: Tables, width: int, height: int, leg: int, foot: int, way: int, x: int, y: int, x2: int
) -> tuple[L, L]:
    """The two Ls on either side of a cut that bends at (x, y)."""
    dx, dy = tables.x_gaps, tables.y_gaps
    if way == NESTED:  # from the top of the leg, down to y, and out through the foot
        return (width, height, x, y), (dx[width, x], dy[height, y], dx[leg, x], dy[foot, y])
    if way == STEP_UP:  # from the left side at y, up to the foot's height, and to the inner corner
        return (leg, dy[height, y], x, dy[height, foot]), (width, foot, dx[width, x], y)
    if way == STEP_DOWN:  # the same, from above the foot's height
        return (leg, dy[height, foot], dx[leg, x], dy[height, y]), (width, y, x, foot)
    if way == UNDER_LEG:  # from the bottom at x, up to y, and out through the leg
        return (leg, height, x, dy[height, y]), (dx[width, x], y, dx[leg, x], foot)
    # From the bottom at x, up to y, along to x2, and out through the top.
    return (x2, height, x, dy[height, y]), (dx[width, x], height, dx[width, x2], y)


def _corners(
    xs: np.ndarray, ys: np.ndarray, width: int, height: int, leg: int, _foot: int, *cut: int
) -> list[tuple[int, int, bool, bool]]:
    """For each of `_parts`: where its outer corner lies, and whether it opens right, and up."""
    way, x, y, _ = cut
    lower_left, upper_left = (0, 0, True, True), (0, ys[height], True, False)
    lower_right = (xs[width], 0, False, True)
    return {
        NESTED: [lower_left, (xs[x], ys[y], True, True)],
        STEP_UP: [upper_left, lower_right],
        STEP_DOWN: [(xs[leg], ys[height], False, False), lower_left],
        UNDER_LEG: [upper_left, (xs[x], 0, True, True)],
        OF_RECTANGLE: [upper_left, lower_right],
    }[way]
