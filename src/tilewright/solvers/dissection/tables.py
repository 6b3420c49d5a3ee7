"""From a dissection's polygons to the tables that its search reads."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tilewright.geometry.congruence import congruences
from tilewright.geometry.rings import Motion, Rings, area, edges_of, perimeter
from tilewright.model.dissection import Kind
from tilewright.solvers.dissection.arrays import Faces, Grips, Problem, Stock, Sums

BINS = 2**14
"""Into how many intervals the tables of sums divide their range."""


class Face(NamedTuple):
    kind: int
    flipped: bool
    rings: Rings
    unlike: np.ndarray
    """By vertex, whether no turn of the face onto itself takes it to an earlier one."""


class _Corners(NamedTuple):
    """By vertex of a polygon. Edge v leaves vertex v."""

    point: np.ndarray
    onward: np.ndarray
    backward: np.ndarray
    heading: np.ndarray
    length: np.ndarray
    angle: np.ndarray
    doubt: np.ndarray


def faces_of(kinds: Sequence[Kind], tolerance: float) -> list[Face]:
    faces = []
    for number, kind in enumerate(kinds):
        for flipped in (False, True) if kind.moves == "flip" else (False,):
            rings = Motion(flipped).of_rings(kind.rings)
            faces.append(
                Face(number, flipped, rings, _unlike_corners(rings, kind.moves, tolerance))
            )
    return faces


def problem_of(
    hole: Rings, kinds: Sequence[Kind], faces: Sequence[Face], stock: Stock, tolerance: float
) -> Problem:
    corners = _corners([ring for face in faces for ring in face.rings], tolerance)
    first = np.cumsum([0, *(sum(map(len, face.rings)) for face in faces)])
    kind = np.array([face.kind for face in faces], np.int64)
    turns = np.array([kinds[face.kind].moves != "slide" for face in faces], bool)
    tables = Faces(
        first, kind, turns, corners.point, corners.onward, corners.heading, corners.length
    )
    face_of_vertex = np.repeat(np.arange(len(faces)), np.diff(first))
    unlike = [face.unlike for face in faces]
    gripped = np.flatnonzero(np.concatenate([np.zeros(0, bool), *unlike]) & (corners.angle < np.pi))
    # A mirror image has the same angles and lengths, so only the faces as drawn are summed.
    as_drawn = ~np.array([face.flipped for face in faces], bool)[face_of_vertex]
    copies = stock.most[kind[face_of_vertex]] * as_drawn
    extent = 2 * np.abs(edges_of(hole)[0] - hole[0][0]).max() if hole else 1.0
    # Each piece's area may be off by the tolerance along its outline, and so may the region's.
    outline_per_area = np.array([perimeter(each.rings) for each in kinds]) / stock.area
    outlines = min(
        area(hole) * outline_per_area.max(initial=0), (stock.most * stock.area) @ outline_per_area
    )
    return Problem(
        tables,
        _grips(corners, gripped, face_of_vertex, kind, len(kinds)),
        stock,
        angles=_sums(corners.angle, corners.doubt, copies, math.pi),
        lengths=_sums(corners.length, np.full(len(copies), tolerance), copies, extent),
        tolerance=tolerance,
        area=area(hole),
        area_doubt=float(tolerance * (perimeter(hole) + outlines)),
    )


def _corners(rings: Rings, tolerance: float) -> _Corners:
    point, end = edges_of(rings)
    sizes = np.array([len(ring) for ring in rings], np.int64)
    onward = np.arange(1, len(point) + 1)
    onward[sizes.cumsum() - 1] -= sizes
    backward = np.argsort(onward)
    length = np.abs(end - point)
    heading = (end - point) / length
    angle = np.angle(-heading[backward] / heading) % math.tau
    doubt = tolerance / length + tolerance / length[backward]
    return _Corners(point, onward, backward, heading, length, angle, doubt)


def _unlike_corners(rings: Rings, moves: str, tolerance: float) -> np.ndarray:
    starts, ends = edges_of(rings)
    unlike = np.ones(len(starts), bool)
    symmetries = list(congruences(rings, rings, tolerance, "slide" if moves == "slide" else "turn"))
    for vertex in range(len(starts) if len(symmetries) > 1 else 0):
        if unlike[vertex]:
            # The middle of its edge tells a vertex from another at the same point.
            middles = (starts + ends) / 2
            images = [np.abs(middles - motion(middles[vertex])).argmin() for motion in symmetries]
            unlike[[image for image in images if image > vertex]] = False
    return unlike


def _grips(
    corners: _Corners, vertices: np.ndarray, faces: np.ndarray, kinds: np.ndarray, total: int
) -> Grips:
    vertex = vertices.repeat(2)
    arrives = np.arange(len(vertex)) % 2 == 1
    edge = np.where(arrives, corners.backward[vertex], vertex)
    far = np.where(arrives, corners.backward[vertex], corners.onward[vertex])
    return Grips(
        first=np.searchsorted(kinds[faces[vertex]], np.arange(total + 1)),
        face=faces[vertex],
        vertex=vertex,
        edge=edge,
        length=corners.length[edge],
        angle=corners.angle[vertex],
        doubt=corners.doubt[vertex],
        far_angle=corners.angle[far],
        far_doubt=corners.doubt[far],
    )


def _sums(values: np.ndarray, doubts: np.ndarray, copies: np.ndarray, top: float) -> Sums:
    """The sums up to `top` of at most so many copies of each value. Bit k of `reached` says that
    one may be k steps, where each value is rounded outwards to whole steps."""
    step, everything = float(top) / BINS, (1 << BINS + 1) - 1
    reached = 1
    for value, doubt, most in zip(values.tolist(), doubts.tolist(), copies.tolist(), strict=True):
        low, high = max(0, math.floor((value - doubt) / step)), math.ceil((value + doubt) / step)
        for _ in range(most if low <= BINS else 0):
            grown = (reached | _smeared(reached << low, min(high - low, BINS))) & everything
            if grown == reached:
                break
            reached = grown
    packed = np.frombuffer(reached.to_bytes(BINS // 8 + 1, "little"), np.uint8)
    holds = np.unpackbits(packed, bitorder="little")[: BINS + 1]
    return Sums(step, np.append(0, holds.cumsum()).astype(np.int32))


def _smeared(bits: int, width: int) -> int:
    """With each bit copied to the `width` places above it."""
    covered = 0
    while covered < width:
        stride = min(covered + 1, width - covered)
        bits |= bits << stride
        covered += stride
    return bits
