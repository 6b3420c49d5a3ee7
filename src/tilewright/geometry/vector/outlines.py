"""From the strokes of a drawing to its shapes: closing outlines, and telling holes from shapes."""

from typing import NamedTuple

import numpy as np
import shapely

from tilewright.errors import InputError
from tilewright.geometry.cleaning import joined_edges
from tilewright.geometry.discretise import point_text, polygonal
from tilewright.geometry.rings import as_pairs
from tilewright.geometry.vector.strokes import Stroke

MEETING = 1e-4
"""Ends meet if they are this near, as a share of the drawing's diagonal."""


class Outline(NamedTuple):
    shape: shapely.Geometry
    name: str


def outlines(strokes: list[Stroke]) -> list[Outline]:
    """The shapes that closed outlines make, in the drawing's order, each less its holes."""
    points = np.concatenate([np.zeros(0), *(line for each in strokes for line in each.lines)])
    if not (np.abs(points) < 1e15).all():
        raise InputError("a coordinate is not a number below 10^15")
    gap = MEETING * abs(complex(np.ptp(points.real), np.ptp(points.imag))) if len(points) else 0
    closed, loose = [], []
    for stroke in strokes:
        own = []
        for line in stroke.lines:
            if np.abs(line - line[:1]).max(initial=0) <= gap:
                continue  # a dot
            if len(line) > 3 and abs(line[0] - line[-1]) <= gap:
                own.append(Outline(polygonal(shapely.polygons(as_pairs(line[:-1]))), stroke.name))
            else:
                loose.append(line)
        closed += _nested(own, gap)
    found = _nested(_with_faces(closed, loose, gap) if loose else closed, gap)
    if not found:
        raise InputError("it has no closed outline")
    return found


def _with_faces(closed: list[Outline], loose: list[np.ndarray], gap: float) -> list[Outline]:
    """Join open lines end to end. They may also cut across each other, or across a closed
    outline, as the lines for a saw do: each face between them is then an outline."""
    ends = shapely.multipoints(as_pairs(np.array([line[[0, -1]] for line in loose]).ravel()))
    is_cut = [shapely.dwithin(outline.shape.boundary, ends, gap) for outline in closed]
    lines = list(loose)
    for outline, cut in zip(closed, is_cut, strict=True):
        if cut:
            rings = shapely.get_rings(shapely.get_parts(outline.shape))
            lines += [shapely.get_coordinates(ring) @ [1, 1j] for ring in rings]
    starts = np.concatenate([line[:-1] for line in lines])
    edges = joined_edges(starts, np.concatenate([line[1:] for line in lines]), gap)
    network = shapely.get_parts(shapely.union_all(shapely.linestrings(as_pairs(np.array(edges)))))
    faces, bridges, dangling, _ = shapely.polygonize_full(network)
    if not (dangling.is_empty and bridges.is_empty):
        points, uses = np.unique(shapely.get_coordinates(network), axis=0, return_counts=True)
        place = points[uses.argmin()] if dangling.geoms else shapely.get_coordinates(bridges)[0]
        raise InputError(f"an outline is open at {point_text(place)}; close it, or delete it")
    whole = [outline for outline, cut in zip(closed, is_cut, strict=True) if not cut]
    in_reading_order = sorted(faces.geoms, key=lambda face: (-face.bounds[3], face.bounds[0]))
    return whole + [Outline(shapely.polygons(face.exterior), "") for face in in_reading_order]


def _nested(found: list[Outline], gap: float) -> list[Outline]:
    """An outline that lies within a shape, clear of its edges, is a hole in it; and one within
    that hole is a shape again. An outline that others fill is only a frame round them."""
    if len(found) < 2:
        return found
    shapes = np.array([outline.shape for outline in found])
    sizes = shapely.area(shapes)
    grown = shapely.buffer(shapes, gap, join_style="mitre")
    outer, inner = shapely.STRtree(shapes).query(grown, "covers")
    smaller = sizes[inner] < sizes[outer] - gap * shapely.length(shapes[outer])
    outer, inner = outer[smaller], inner[smaller]
    frames = {
        number
        for number in set(outer.tolist())
        if (shapes[number] - shapely.union_all(grown[inner[outer == number]])).is_empty
    }
    parents: dict[int, int] = {}
    for around, within in sorted(zip(outer.tolist(), inner.tolist(), strict=True)):
        # A hole may touch the edge at a point; a shape that runs along it is only drawn on top.
        near_edge = (shapes[around].boundary & grown[within]).length
        if around not in frames and near_edge <= 20 * gap:
            parents[within] = min(parents.get(within, around), around, key=lambda k: sizes[k])
    holes: set[int] = set()
    for within in sorted(parents, key=lambda k: -sizes[k]):
        if parents[within] not in holes:
            holes.add(within)
            shapes[parents[within]] -= shapes[within]
    kept = [number for number in range(len(found)) if number not in frames | holes]
    return [found[number]._replace(shape=shapes[number]) for number in kept]
