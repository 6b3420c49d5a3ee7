"""The compiled part of the tree search: cover a rectangle, narrowest valley first.

Each depth has a skyline: segment i is at height `ys[depth, i]`, from `xs[depth, i]` to the next.
A *valley* is a segment below both its neighbours. Some piece must lie in its left corner, so
trying each shape there misses no cover.
"""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.rectangles.skyline_core import join_level, raise_part

PAUSED, FOUND, EXHAUSTED = range(3)


class Shapes(NamedTuple):
    """In the order in which they are tried."""

    widths: np.ndarray
    heights: np.ndarray
    kinds: np.ndarray
    values: np.ndarray
    width: int
    height: int
    """Of the region."""
    best_value: float
    best_density: float
    largest_area: int
    """The most that any one shape is worth, is worth for its area, and covers."""


class Stack(NamedTuple):
    xs: np.ndarray
    ys: np.ndarray
    segments: np.ndarray
    valley: np.ndarray
    shape: np.ndarray
    """By depth, the shape that lies in its valley, or −1 before the first is tried."""
    value: np.ndarray
    open_area: np.ndarray
    left: np.ndarray
    """By kind, the copies not yet placed."""
    spare: np.ndarray
    """By kind, how many copies may be left at the end."""
    depth: np.ndarray


@compiled
def walk(shapes: Shapes, stack: Stack, to_beat: float, nodes: int) -> int:
    """Go on until a cover is worth more than `to_beat`, or for so many nodes."""
    depth = stack.depth[0]
    for _ in range(nodes):
        if stack.shape[depth] >= 0:
            stack.left[shapes.kinds[stack.shape[depth]]] += 1
        shape = stack.shape[depth] = _next_shape(shapes, stack, depth)
        if shape < 0:
            if depth == 0:
                return EXHAUSTED
            depth -= 1
            continue
        _place(shapes, stack, depth, shape)
        if stack.open_area[depth + 1] == 0:
            if stack.value[depth + 1] > to_beat and _has_all_needed(stack):
                stack.depth[0] = depth
                return FOUND
        elif _look_ahead(shapes, stack, depth + 1) > to_beat:
            depth += 1
            stack.shape[depth] = -1
    stack.depth[0] = depth
    return PAUSED


@inlined
def _next_shape(shapes: Shapes, stack: Stack, depth: int) -> int:
    valley = stack.valley[depth]
    x, y = stack.xs[depth, valley], stack.ys[depth, valley]
    gap = stack.xs[depth, valley + 1] - x
    for shape in range(stack.shape[depth] + 1, len(shapes.kinds)):
        across, top = shapes.widths[shape], y + shapes.heights[shape]
        if across > gap or top > shapes.height or not stack.left[shapes.kinds[shape]]:
            continue
        # Of a cover and its mirror images, one has the earliest shape in the first corner.
        in_corner = (x == 0 or x + across == shapes.width) and (y == 0 or top == shapes.height)
        if not (depth and in_corner and shape < stack.shape[0]):
            return shape
    return -1


@inlined
def _place(shapes: Shapes, stack: Stack, depth: int, shape: int) -> None:
    xs, ys, segments = stack.xs[depth + 1], stack.ys[depth + 1], stack.segments[depth]
    for segment in range(segments + 1):
        xs[segment], ys[segment] = stack.xs[depth, segment], stack.ys[depth, segment]
    valley, across, up = stack.valley[depth], shapes.widths[shape], shapes.heights[shape]
    segments = raise_part(xs, ys, segments, valley, xs[valley], across, ys[valley] + up)
    stack.segments[depth + 1] = join_level(xs, ys, segments)
    stack.value[depth + 1] = stack.value[depth] + shapes.values[shape]
    stack.open_area[depth + 1] = stack.open_area[depth] - across * up
    stack.left[shapes.kinds[shape]] -= 1


@inlined
def _has_all_needed(stack: Stack) -> bool:
    short = 0
    for kind in range(len(stack.left)):
        short += stack.left[kind] > stack.spare[kind]
    return short == 0


@inlined
def _look_ahead(shapes: Shapes, stack: Stack, depth: int) -> float:
    """Choose the narrowest valley, and return the most that a cover from here can be worth."""
    xs, ys, segments = stack.xs[depth], stack.ys[depth], stack.segments[depth]
    narrowest, levels = shapes.width + 1, 0
    for segment in range(segments):
        y, gap = ys[segment], xs[segment + 1] - xs[segment]
        if y == shapes.height:
            continue
        below_left = segment == 0 or ys[segment - 1] > y
        if below_left and (segment + 1 == segments or ys[segment + 1] > y) and gap < narrowest:
            narrowest, stack.valley[depth] = gap, segment
        # One piece can stand on two segments only if they are level, with none higher between.
        earlier = segment - 1
        while earlier >= 0 and ys[earlier] < y:
            earlier -= 1
        levels += earlier < 0 or ys[earlier] > y
    area = stack.open_area[depth]
    gain = np.floor(area * shapes.best_density + 1e-9 * (1 + abs(area * shapes.best_density)))
    if shapes.best_value < 0:
        gain = min(gain, shapes.best_value * max(levels, -(-area // shapes.largest_area)))
    return stack.value[depth] + gain
