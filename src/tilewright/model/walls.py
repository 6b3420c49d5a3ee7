"""A polygon as a rectangle with obstacles, which is how the methods for boxes read a region.

The polygon is cut into level strips. Where a wall slants, each strip gives up all that the wall
crosses, so the obstacles form steps, and take a little more than they should.
"""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from tilewright.geometry.figure import edges
from tilewright.stopping import stop_if_unwanted

MOST_STEPS = 200

Span = tuple[int, int]


class Walls(NamedTuple):
    """As in `BoxGeometry`, whose origin is `origin`."""

    origin: np.ndarray
    extent: np.ndarray
    obstacles: np.ndarray
    room: int
    exact: bool


def is_upright(outline: shapely.Geometry) -> bool:
    """Whether every side is parallel to an axis."""
    vertices, first = edges(outline)
    return bool((vertices[first] == vertices[first + 1]).any(axis=1).all())


def box_walls(corners: np.ndarray, spacing: int, margin: int) -> Walls:
    """Each piece will carry the spacing on its far sides, so the region gains it there too."""
    extent = np.maximum(corners[1] - corners[0] - 2 * margin + spacing, 0)
    nothing = np.zeros((0, 2, len(extent)), dtype=np.int64)
    return Walls(corners[0] + margin, extent, nothing, math.prod(extent.tolist()), True)


def polygon_walls(
    outline: shapely.Geometry, unit: int, spacing: int, margin: int, grain: int
) -> Walls:
    """`outline` has whole coordinates, of which `unit` make one of everything else.

    Steps are a multiple of `grain` high, so that rows of pieces can end on them.
    """
    bounds = np.array(outline.bounds, dtype=np.int64).reshape(2, 2)
    corners = np.array([bounds[0] // unit, -(-bounds[1] // unit)])
    origin, extent, *_ = box_walls(corners, spacing, margin)
    exact, (bottom, top) = is_upright(outline), corners[:, 1].tolist()
    levels = _level_walls(outline) // unit
    if not exact:
        step = grain * -(-(top - bottom) // (grain * MOST_STEPS))
        levels = np.r_[levels, levels + 1, np.arange(bottom, top, step), top].clip(bottom, top)
    blocked = _blocked(outline, unit, np.unique(levels).tolist(), corners[:, 0].tolist())
    low = np.where(blocked[:, 0] == corners[0], 0, blocked[:, 0] - margin + spacing - origin)
    high = np.where(blocked[:, 1] == corners[1], extent, blocked[:, 1] + margin - origin)
    # An obstacle that is thinner than the spacing would vanish, and pieces could lie across it.
    exact = exact and bool((low < high).all())
    low = np.minimum(low, high - 1)
    obstacles = _apart(np.stack([low, high], axis=1).clip(0, extent))
    room = math.prod(extent.tolist())
    if exact:
        room -= sum(map(math.prod, (obstacles[:, 1] - obstacles[:, 0]).tolist()))
    else:
        reach = 1.5 * max(0.0, spacing / 2 - margin) * unit  # past any corner of a piece's spacing
        room = min(room, math.ceil(outline.buffer(reach).area / unit**2 * (1 + 1e-9)))
    return Walls(origin, extent, obstacles, room, exact)


def _level_walls(outline: shapely.Geometry) -> np.ndarray:
    vertices, first = edges(outline)
    return vertices[first[vertices[first, 1] == vertices[first + 1, 1]], 1].astype(np.int64)


def _blocked(
    outline: shapely.Geometry, unit: int, levels: list[int], ends: list[int]
) -> np.ndarray:
    """Boxes that hold all that is not inside the outline."""
    vertices, first = edges(outline)
    sides = np.stack([vertices[first], vertices[first + 1]], axis=1).astype(np.int64)
    lowest, highest = sides[:, :, 1].min(axis=1), sides[:, :, 1].max(axis=1)
    shapely.prepare(outline)
    strips = []
    for low, high in pairwise(levels):
        stop_if_unwanted()
        crossing = sides[(lowest < high * unit) & (highest > low * unit)].tolist()
        walls = [_reach(start, end, low * unit, high * unit, unit) for start, end in crossing]
        walls = _joined([*walls, (ends[0], ends[0]), (ends[1], ends[1])])
        middle = (low + high) * unit / 2
        outside = [
            (left, right)
            for (_, left), (right, _) in pairwise(walls)
            if not shapely.contains_xy(outline, (left + right) * unit / 2, middle)
        ]
        strips.append([span for span in _joined(walls + outside) if span[0] < span[1]])
    return _stacked(levels, strips)


def _reach(start: list[int], end: list[int], low: int, high: int, unit: int) -> Span:
    """The whole units of x that hold a side's part between two levels."""
    (x0, y0), (x1, y1) = sorted([start, end], key=lambda point: point[1])
    rise, xs = 1, [x0, x1]
    if y0 < y1:
        rise = y1 - y0
        xs = [x0 * rise + (x1 - x0) * (y - y0) for y in (max(y0, low), min(y1, high))]
    return min(xs) // (rise * unit), -(-max(xs) // (rise * unit))


def _joined(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch made one."""
    joined: list[Span] = []
    for left, right in sorted(spans):
        if joined and left <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(right, joined[-1][1])
        else:
            joined.append((left, right))
    return joined


def _stacked(levels: list[int], strips: list[list[Span]]) -> np.ndarray:
    """The spans of each strip as boxes, with one box for a span that several strips share."""
    boxes, begun = [], dict[Span, int]()
    for level, spans in zip(levels, [*strips, []], strict=False):
        going_on = {span: begun.pop(span, level) for span in spans}
        boxes += [[(left, start), (right, level)] for (left, right), start in begun.items()]
        begun = going_on
    return np.array(boxes, dtype=np.int64).reshape(-1, 2, 2)


def _apart(boxes: np.ndarray) -> np.ndarray:
    """Boxes that cover the same, and do not overlap."""
    boxes = boxes[(boxes[:, 0] < boxes[:, 1]).all(axis=1)]
    levels = np.unique(boxes[:, :, 1]).tolist()
    inside = ((boxes[:, 0, 1] < high) & (boxes[:, 1, 1] > low) for low, high in pairwise(levels))
    return _stacked(levels, [_joined(map(tuple, boxes[each, :, 0].tolist())) for each in inside])
