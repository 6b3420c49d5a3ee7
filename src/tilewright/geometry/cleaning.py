"""Cleaning real coordinates, which are rounded and have repeated and collinear vertices.

Rounding also makes outlines that should touch overlap a little or leave a sliver. So the work is
done on directed edges, which need not make a valid polygon until the end.
"""

import cmath
import math
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import shapely

from tilewright.errors import InputError
from tilewright.geometry.discretise import point_text
from tilewright.geometry.rings import Rings, area, as_pairs, edges_of, perimeter, shape_of

Edge = tuple[complex, complex]


def cleaned(rings: Rings, tolerance: float) -> Rings:
    """The same polygon with true corners only, and nothing in it thinner than the tolerance.

    Points within the tolerance become one. Where the outline touches itself, both edges have a
    vertex. Edges that run back along each other cancel, so a reversed ring cuts its shape out.
    There may be no ring left. Raises InputError if the outline crosses itself.
    """
    rings = [corners for ring in rings if len(corners := _corners(ring, tolerance)) > 2]
    if not rings:
        return []
    edges = _uncancelled(joined_edges(*edges_of(rings), tolerance))
    if not edges:
        return []
    _require_uncrossed(edges)
    uses = Counter(start for start, _ in edges)
    touching = {point for point, count in uses.items() if count > 1}
    rings = [_straightened(ring, tolerance, touching) for ring in _traced(edges)]
    _require_single_layer(rings, tolerance)
    return rings


def _corners(ring: np.ndarray, tolerance: float) -> np.ndarray:
    if len(ring) > 32:
        # Dropping points one by one would wear a finely drawn curve away.
        line = shapely.linestrings(as_pairs(np.append(ring, ring[0])))
        xy = shapely.get_coordinates(shapely.simplify(line, tolerance / 2, preserve_topology=False))
        ring = xy[:-1, 0] + 1j * xy[:-1, 1]
    return _straightened(ring.tolist(), tolerance, set())


def _straightened(points: list[complex], tolerance: float, kept: set[complex]) -> np.ndarray:
    """Without the points that lie on the way between their neighbours; the nearest go first."""

    def bend(at: int) -> float:
        if points[at] in kept:
            return math.inf
        return _distance(points[at], points[at - 1], points[(at + 1) % len(points)])

    bends = [bend(at) for at in range(len(points))]
    while len(points) > 2 and (least := min(bends)) <= tolerance:
        at = bends.index(least)
        del points[at], bends[at]
        for neighbour in at - 1, at % len(points):
            bends[neighbour] = bend(neighbour)
    return np.array(points, complex)


def _distance(point: complex, start: complex, end: complex) -> float:
    """From a point to a segment."""
    if start == end:
        return abs(point - start)
    share = min(1.0, max(0.0, ((point - start) / (end - start)).real))
    return abs(point - start - share * (end - start))


def joined_edges(starts: np.ndarray, ends: np.ndarray, tolerance: float) -> list[Edge]:
    """The edges, made to meet exactly wherever a vertex is within the tolerance of another edge."""
    return _split(_welded(starts, ends, tolerance), tolerance)


def _welded(starts: np.ndarray, ends: np.ndarray, tolerance: float) -> list[Edge]:
    """The edges, with each vertex moved to the first one that is within the tolerance of it."""
    vertices = np.unique([starts, ends])
    points = shapely.points(as_pairs(vertices))
    early, late = shapely.STRtree(points).query(points, "dwithin", tolerance)
    home: dict[complex, complex] = {}
    for first, near in zip(vertices[early].tolist(), vertices[late].tolist(), strict=True):
        if home.setdefault(first, first) == first:
            home.setdefault(near, first)
    edges = [(home[a], home[b]) for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
    return [(start, end) for start, end in edges if start != end]


def _split(edges: list[Edge], tolerance: float) -> list[Edge]:
    """The edges, cut at every vertex that lies on them."""
    if not edges:
        return []
    vertices = np.unique(edges)
    tree = shapely.STRtree(shapely.points(as_pairs(vertices)))
    which, near = tree.query(shapely.linestrings(as_pairs(np.array(edges))), "dwithin", tolerance)
    stops = defaultdict(list)
    for number, point in zip(which.tolist(), vertices[near].tolist(), strict=True):
        start, end = edges[number]
        if point not in (start, end):
            stops[number].append((((point - start) / (end - start)).real, point))
    parts: list[Edge] = []
    for number, (start, end) in enumerate(edges):
        between = [point for _, point in sorted(stops[number], key=lambda stop: stop[0])]
        parts += pairwise([start, *between, end])
    return parts


def _uncancelled(edges: list[Edge]) -> list[Edge]:
    onward, back = Counter(edges), Counter((end, start) for start, end in edges)
    return list((onward - back).elements())


def _require_uncrossed(edges: list[Edge]) -> None:
    lines = shapely.linestrings(as_pairs(np.array(edges)))
    one, other = shapely.STRtree(lines).query(lines, "crosses")
    if len(one):
        crossing = shapely.intersection(lines[one[0]], lines[other[0]]).centroid
        raise _crossed(complex(crossing.x, crossing.y))


def _traced(edges: list[Edge]) -> list[list[complex]]:
    """Join edges into rings. Where several leave a point, the sharpest left turn is taken, so
    that two edges which follow each other have the inside, and nothing else, between them."""
    leaving = defaultdict(list)
    for number, (start, _) in enumerate(edges):
        leaving[start].append(number)

    def following(number: int) -> int:
        start, end = edges[number]
        angles = [cmath.phase((start - end) / (edges[k][1] - end)) % math.tau for k in leaving[end]]
        return leaving[end][angles.index(min(angles))]

    rings, seen = [], set()
    for first in range(len(edges)):
        ring, number = [], first
        while number not in seen:
            seen.add(number)
            ring.append(edges[number][0])
            number = following(number)
        if number != first:
            raise _crossed(edges[number][0])
        if ring:
            rings.append(ring)
    return rings


def _require_single_layer(rings: Rings, tolerance: float) -> None:
    """Refuse a part that lies within another, or a hole that lies outside every part."""
    if len(rings) == 1 and area(rings) > 0:
        return
    shape = shape_of(rings)
    if abs(shape.area - area(rings)) > 1e-3 * tolerance * perimeter(rings):
        # Just left of a ring's edge is the inside, unless that ring is out of place.
        starts, ends = np.array([ring[:2] for ring in rings]).T
        left = (starts + ends) / 2 + 0.1j * tolerance * (ends - starts) / np.abs(ends - starts)
        raise _crossed(starts[shapely.contains_xy(shape, left.real, left.imag).argmin()])


def _crossed(point: complex) -> InputError:
    place = point_text([point.real, point.imag])
    return InputError(f"its outline crosses or overlaps itself at {place}")
