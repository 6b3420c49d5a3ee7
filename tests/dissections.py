"""Dissections whose answers are known, or that have a tiling because they were made from one."""

import cmath
import random

import numpy as np
import shapely
from shapely import affinity


def polygon(text):
    return shapely.Polygon([tuple(map(float, point.split(","))) for point in text.split()])


TANS = [
    (polygon("0,0 2,0 0,2"), 2),
    (polygon("0,0 2,0 1,1"), 1),
    (polygon("0,0 1,0 0,1"), 2),
    (polygon("0,0 1,0 1,1 0,1"), 1),
    (polygon("0,0 1,0 2,1 1,1"), 1),
]
"""The tangram's pieces, and how many there are of each."""

CONVEX_TANGRAMS = {
    "0,0 4,0 0,4": (12, 6),
    "0,2 2,0 4,2 2,4": (8, 1),
    "0,0 2,0 2,4 0,4": (36, 9),
    "0,0 2,0 2,3 0,5": (36, 36),
    "0,0 2,2 2,4 0,6": (12, 6),
    "0,0 2,2 2,6 0,4": (12, 6),
    "0,0 3,3 1,5 0,4": (12, 12),
    "0,0 1,0 3,2 1,4 0,4": (16, 8),
    "0,0 3,0 5,2 4,3 3,3": (20, 20),
    "0,0 1,0 3,2 3,4 2,4 0,2": (4, 2),
    "0,0 2,0 3,1 3,2 2,3 0,3": (56, 28),
    "0,0 2,0 3,1 3,3 1,3 0,2": (24, 6),
    "0,1 1,0 2,1 2,4 1,5 0,4": (8, 2),
}
"""All tilings and distinct ones, on which two programs that keep to a lattice agree."""


def disc(vertices):
    angles = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    return _polygon(5 * np.exp(1j * angles))


def rounded(shape, decimals):
    return shapely.transform(shape, lambda xy: xy.round(decimals))


def glued_figure(seed, decimals=4):
    """The seven tans, each laid against an edge of an earlier one: corner to corner, or slid along
    it. The figure is turned at random and rounded."""
    rng = random.Random(seed)
    tans = [shape for shape, copies in TANS for _ in range(copies)]
    rng.shuffle(tans)
    laid = [_corners(tans[0]) * cmath.rect(1, rng.uniform(0, 7))]
    for tan in tans[1:]:
        figure = shapely.union_all([_polygon(each) for each in laid], grid_size=1e-9)
        while True:
            corners = _against(_corners(tan), rng.choice(laid), rng)
            if not figure.intersects(_polygon(corners).buffer(-1e-6)):
                break
        laid.append(corners)
    grown = [_polygon(each).buffer(1e-8, join_style="mitre") for each in laid]
    return rounded(shapely.union_all(grown), decimals)


def _against(piece, host, rng):
    if rng.random() < 0.5:
        piece = np.conj(piece[::-1])
    start, end = np.roll(host, rng.randrange(len(host)))[:2]
    piece = np.roll(piece, rng.randrange(len(piece)))
    own, length = abs(piece[1] - piece[0]), abs(end - start)
    slide = rng.choice([0, length - own, rng.uniform(0.1 - own, length - 0.1)])
    heading = (start - end) / length
    return end + slide * heading + (piece - piece[0]) * heading * own / (piece[1] - piece[0])


def _corners(shape):
    return shapely.get_coordinates(shapely.orient_polygons(shape))[:-1] @ [1, 1j]


def _polygon(corners):
    return shapely.Polygon(np.column_stack([corners.real, corners.imag]))


def shards(region, number, seed, how="cuts"):
    """A convex region broken into convex shards, each turned and moved at random."""
    rng = random.Random(seed)
    parts = BREAKS[how](region, number, rng)
    rng.shuffle(parts)
    turned = [affinity.rotate(part, rng.uniform(0, 360)) for part in parts]
    return [affinity.translate(part, rng.uniform(-9, 9), rng.uniform(-9, 9)) for part in turned]


def _cut_across(region, number, rng):
    """The largest shard is cut in two, again and again."""
    parts = [region]
    while len(parts) < number:
        parts.sort(key=lambda part: part.area)
        whole, reach = parts.pop(), region.length
        side = shapely.box(-reach, rng.uniform(-0.2, 0.2) * whole.area**0.5, reach, reach)
        side = affinity.rotate(side, rng.uniform(0, 360), (0, 0))
        side = affinity.translate(side, whole.centroid.x, whole.centroid.y)
        parts += [whole & side, whole - side]
    return parts


def _cut_from_corners(region, number, rng):
    """Each cut starts in a corner, so that corners are shared by several shards."""
    parts = [region]
    while len(parts) < number:
        parts.sort(key=lambda part: part.area)
        corners = _corners(parts.pop())
        corners, side = np.roll(corners, rng.randrange(12)), rng.randrange(1, len(corners) - 1)
        end = corners[side] + rng.uniform(0.25, 0.75) * (corners[side + 1] - corners[side])
        halves = [*corners[: side + 1], end], [corners[0], end, *corners[side + 1 :]]
        parts += [_polygon(np.array(half)) for half in halves]
    return parts


def _voronoi_cells(region, number, rng):
    left, bottom, right, top = region.bounds
    sites = [(rng.uniform(left, right), rng.uniform(bottom, top)) for _ in range(number)]
    diagram = shapely.voronoi_polygons(shapely.multipoints(sites), extend_to=region)
    return [cell & region for cell in diagram.geoms]


BREAKS = {
    "cuts": _cut_across,
    "cuts from corners": _cut_from_corners,
    "Voronoi cells": _voronoi_cells,
}
