"""Many copies of a few rectangles: cut the sheet in two, or into a pinwheel of five, and so on.

Every rectangle whose sides are raster points gets its best value, smaller ones first. Lengths
are given by their places among the raster points.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from tilewright.model.packing import raster_points, rounded_down, sums
from tilewright.solvers.rectangles.bounds import bar_room
from tilewright.solvers.rectangles.greedy import block_rows
from tilewright.solvers.rectangles.job import Steps

MOST_NORMAL_POSITIONS = 5000
MOST_RECTANGLES = 250_000
MOST_PINWHEELS = 4_000_000
"""A rectangle with more pinwheels than this is only cut in two."""

Part = tuple[int, int, int, int]
"""A rectangle's width and height, as places, and its corner within the rectangle that was cut."""


class Axis:
    def __init__(self, normal: np.ndarray, length: int) -> None:
        self._normal = normal
        self.points = raster_points(normal, length)
        self.last = len(self.points) - 1
        self.cuts = cache(self._cuts)
        self.pairs = cache(self._pairs)

    def place(self, lengths: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.points, lengths, side="right") - 1

    def between(self, start: np.ndarray | int, end: np.ndarray | int) -> np.ndarray:
        """The longest length that fits between two places."""
        return self.place(self.points[end] - self.points[start])

    def _cuts(self, whole: int) -> tuple[np.ndarray, np.ndarray]:
        """The lengths before and after each cut that is worth trying."""
        length = self.points[whole]
        before = self.place(raster_points(self._normal, length)[1:-1])
        return before, self.between(before, whole)

    def _pairs(self, whole: int) -> tuple[np.ndarray, ...]:
        """For each two cuts: the lengths before and after each, and the length between."""
        before, after = self.cuts(whole)
        first, second = np.triu_indices(len(before), 1)
        middle = self.between(before[first], before[second])
        return before[first], after[first], before[second], after[second], middle


def axes_for(sizes: np.ndarray, extent: np.ndarray) -> tuple[Axis, Axis] | None:
    """None if there are too many raster points."""
    axes = []
    for lengths, length in zip(sizes.T.tolist(), extent.tolist(), strict=True):
        normal = sums([(lengths, length)], length, at_most=MOST_NORMAL_POSITIONS)
        if normal is None:
            return None
        axes.append(Axis(normal, int(rounded_down(normal, length))))
    across, up = axes
    return (across, up) if across.last * up.last <= MOST_RECTANGLES else None


class FiveBlocks:
    """`values` are by shape, and copies are without limit."""

    def __init__(self, sizes: np.ndarray, values: np.ndarray, axes: tuple[Axis, Axis]) -> None:
        self.sizes, self.axes = sizes, axes
        self.density = float((values / sizes.prod(axis=1, dtype=float)).max())
        widths, heights = axes[0].points[:, None], axes[1].points
        room = widths * heights.astype(float)
        if len(sizes) == 2 and (sizes[0] == sizes[1, ::-1]).all() and room.max() < 2**52:
            room = bar_room(widths, heights, *sizes[0].tolist())
        self.ceiling = np.floor(room * self.density * (1 + 1e-12))
        """By width and height, a value that cannot be beaten."""
        # Narrow integers make the pinwheels several times quicker.
        self.best = np.zeros(room.shape, np.int16 if self.ceiling.max() < 2**15 else float)
        self._grid_shape = np.zeros(room.shape, dtype=np.int64)
        for shape, (width, height) in enumerate(sizes.tolist()):
            grid = (widths // width) * (heights // height) * float(values[shape])
            self._grid_shape[grid > self.best] = shape
            self.best[:] = np.maximum(self.best, grid)
        self._parts: dict[tuple[int, int], list[Part]] = {}

    @property
    def value(self) -> float:
        return float(self.best[-1, -1])

    def improve(self, pinwheels: bool) -> Steps:
        """Without `pinwheels` it is much quicker, and only the whole sheet may be one."""
        whole = self.axes[0].last, self.axes[1].last
        for width in range(1, whole[0] + 1):
            for height in np.flatnonzero(self.best[width] < self.ceiling[width]).tolist():
                self._try_halves(width, height)
                is_open = self.best[width, height] < self.ceiling[width, height]
                if is_open and (pinwheels or (width, height) == whole):
                    self._try_pinwheels(width, height)
                    yield
            yield

    def _keep(self, width: int, height: int, parts: list[Part]) -> None:
        value = sum(self.best[part[:2]] for part in parts)
        if value > self.best[width, height]:
            self.best[width, height], self._parts[width, height] = value, parts

    def _try_halves(self, width: int, height: int) -> None:
        across, up = self.axes
        self._keep(width, height, [(width - 1, height, 0, 0)])
        self._keep(width, height, [(width, height - 1, 0, 0)])
        left, right = across.cuts(width)
        if len(left):
            cut = (self.best[left, height] + self.best[right, height]).argmax()
            x = across.points[left[cut]]
            self._keep(width, height, [(left[cut], height, 0, 0), (right[cut], height, x, 0)])
        below, above = up.cuts(height)
        if len(below):
            cut = (self.best[width, below] + self.best[width, above]).argmax()
            y = up.points[below[cut]]
            self._keep(width, height, [(width, below[cut], 0, 0), (width, above[cut], 0, y)])

    def _try_pinwheels(self, width: int, height: int) -> None:
        across, up = self.axes
        cuts = len(across.cuts(width)[0]), len(up.cuts(height)[0])
        if min(cuts) < 2 or (cuts[0] * cuts[1]) ** 2 > 8 * MOST_PINWHEELS:
            return
        # A half turn of a pinwheel is one too, so half of them need no trial.
        pairs = across.pairs(width)
        x1, after_x1, x2, after_x2, middle_x = (each[pairs[0] <= pairs[3]] for each in pairs)
        y1, after_y1, y2, after_y2, middle_y = up.pairs(height)
        blocks = [
            (x2, y1),
            (after_x2, y2),
            (after_x1, after_y2),
            (x1, after_y1),
            (middle_x, middle_y),
        ]
        if not len(x1):
            return
        totals = np.zeros((len(x1), len(y1)), dtype=self.best.dtype)
        for widths, heights in blocks:
            totals += self.best[: width + 1].take(heights, axis=1).take(widths, axis=0)
        i, j = np.unravel_index(totals.argmax(), totals.shape)
        (left, right), (low, high) = across.points[[x1[i], x2[i]]], up.points[[y1[j], y2[j]]]
        corners = [(0, 0), (right, 0), (left, high), (0, low), (left, low)]
        parts = [(w[i], h[j], *at) for (w, h), at in zip(blocks, corners, strict=True)]
        self._keep(width, height, parts)

    def layout(self, width: int | None = None, height: int | None = None) -> np.ndarray:
        """Of the best packing of a rectangle; by default, of the whole sheet."""
        across, up = self.axes
        whole = across.last if width is None else width, up.last if height is None else height
        return np.concatenate([np.zeros((0, 4), dtype=np.int64), *self._grids(*whole)])

    def _grids(self, width: int, height: int) -> Iterator[np.ndarray]:
        waiting: list[Part] = [(width, height, 0, 0)]
        while waiting:
            width, height, x, y = waiting.pop()
            if parts := self._parts.get((width, height)):
                waiting += [(w, h, x + dx, y + dy) for w, h, dx, dy in parts]
            elif self.best[width, height]:
                shape = self._grid_shape[width, height]
                room = np.array([self.axes[0].points[width], self.axes[1].points[height]])
                size = self.sizes[shape]
                yield block_rows(shape, 0, np.array([x, y]), size, room // size)
