"""Taking a piece out of a hole.

The piece's edges are added to the hole's in reverse, and edges that run back along each other
cancel. Pieces tile the region exactly when no edge is left. So the tests that a piece lies inside
the hole only cut the search short: they may let a bad piece through, but never stop a good one.

This file and `walk` run both as plain Python and compiled; see `arrays`.
"""

import math

from tilewright.solvers.dissection.arrays import Array, Edges, Faces

NO_FIT = -1
FULL = -2
"""The arrays have no room for the new hole."""


def angle_between(first: complex, second: complex) -> float:
    """Anticlockwise from one direction to another, from 0 up to a whole turn."""
    turn = second * first.conjugate()
    angle = math.atan2(turn.imag, turn.real)
    return angle if angle > 0 else angle + 2 * math.pi


def settle(
    faces: Faces,
    face: int,
    edges: Edges,
    low: int,
    high: int,
    turn: complex,
    shift: complex,
    corner: complex,
    doubt: float,
    tolerance: float,
) -> tuple[bool, complex, complex, float]:
    """Nudge a piece, by least squares, onto all the edges of the hole that it lies along.

    Without this, the error of each rounded coordinate would grow from piece to piece. Returns
    whether no edges cross, the new turn and shift, and the longest stretch of contact.
    """
    # The normal equations for a slide (x, y) and a small turn t about the corner. To begin with,
    # they say that the piece's vertex stays in the corner, and faintly that it does not turn.
    xx, xy, xt, yy, yt, tt = 1.0, 0.0, 0.0, 1.0, 0.0, tolerance * tolerance
    x, y, t, contact = 0.0, 0.0, 0.0, 0.0
    for vertex in range(faces.first[face], faces.first[face + 1]):
        start, length = faces.point[vertex] * turn + shift, faces.length[vertex]
        heading = faces.heading[vertex] * turn
        back = heading.conjugate()
        margin = 2 * tolerance + doubt * (abs(start - corner) + length)
        for edge in range(low, high):
            # The hole's edge, in a frame where the piece's runs from 0 along the real axis.
            a, b = (edges.start[edge] - start) * back, (edges.end[edge] - start) * back
            if (a.imag > margin and b.imag > margin) or (a.imag < -margin and b.imag < -margin):
                continue
            if (a.imag > margin and b.imag < -margin) or (a.imag < -margin and b.imag > margin):
                crossing = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
                steepness = abs(a.imag - b.imag) / edges.length[edge]
                if min(crossing, length - crossing) * steepness > margin:
                    return False, turn, shift, 0.0
            near, far = max(a.real, 0.0), min(b.real, length)
            if far - near < 10 * margin:
                continue
            slope = (b.imag - a.imag) / (b.real - a.real)
            near_gap, far_gap = a.imag + slope * (near - a.real), a.imag + slope * (far - a.real)
            if abs(near_gap) > margin or abs(far_gap) > margin:
                continue
            contact = max(contact, far - near)
            nx, ny, offset = -heading.imag, heading.real, ((start - corner) * back).real
            for arm, gap in ((offset + near, near_gap), (offset + far, far_gap)):
                xx, xy, xt = xx + nx * nx, xy + nx * ny, xt + nx * arm
                yy, yt, tt = yy + ny * ny, yt + ny * arm, tt + arm * arm
                x, y, t = x + nx * gap, y + ny * gap, t + arm * gap
    # Eliminate the slide, which leaves one equation for the turn.
    determinant = xx * yy - xy * xy
    slide = complex(yy * x - xy * y, xx * y - xy * x) / determinant
    slide_per_turn = complex(yy * xt - xy * yt, xx * yt - xy * xt) / determinant
    nudge = 0.0
    if faces.turns[face]:
        stiffness = tt - xt * slide_per_turn.real - yt * slide_per_turn.imag
        nudge = (t - xt * slide.real - yt * slide.imag) / stiffness
    spin = complex(math.cos(nudge), math.sin(nudge))
    shift = corner + (shift - corner) * spin + slide - slide_per_turn * nudge
    return True, turn * spin, shift, contact


def subtract(
    faces: Faces,
    face: int,
    edges: Edges,
    low: int,
    high: int,
    turn: complex,
    shift: complex,
    doubt: float,
    spots: Array,
    tolerance: float,
) -> int:
    """Write, from `high` on, the hole that the edges from `low` to `high` leave once the piece
    is in it. Returns where the new edges end, or NO_FIT or FULL."""
    first, last = faces.first[face], faces.first[face + 1]
    for vertex in range(first, last):
        spots[vertex] = snapped(faces.point[vertex] * turn + shift, edges, low, high, tolerance)
    top = high
    for edge in range(low, high):
        line = edges.start[edge], edges.end[edge], edges.heading[edge], edges.doubt[edge]
        top = add_in_parts(edges, high, top, line, spots, first, last, tolerance)
    for vertex in range(first, last):
        own_doubt = max(doubt, tolerance / faces.length[vertex])
        line = spots[faces.onward[vertex]], spots[vertex], -faces.heading[vertex] * turn, own_doubt
        top = add_in_parts(edges, high, top, line, edges.start, low, high, tolerance)
    if top == len(edges.start):
        return FULL
    return top if link(edges, high, top) else NO_FIT


def snapped(point: complex, edges: Edges, low: int, high: int, tolerance: float) -> complex:
    """The nearest vertex within the tolerance, or else the nearest point of an edge."""
    best, least, is_vertex = point, tolerance, False
    for edge in range(low, high):
        seen = (point - edges.start[edge]) * edges.along[edge].conjugate()
        if abs(seen.imag) > tolerance:
            continue
        if abs(seen) <= (least if is_vertex else tolerance):
            best, least, is_vertex = edges.start[edge], abs(seen), True
        elif not is_vertex and 0 < seen.real < edges.length[edge] and abs(seen.imag) <= least:
            best, least = edges.start[edge] + seen.real * edges.along[edge], abs(seen.imag)
    return best


def add_in_parts(
    edges: Edges,
    base: int,
    top: int,
    line: tuple[complex, complex, complex, float],
    points: Array,
    first: int,
    last: int,
    tolerance: float,
) -> int:
    """Add an edge to the hole that lies from `base` to `top`, cut at each of the points that is
    on it. Returns the new top."""
    start, end, heading, doubt = line
    if start == end:
        return top
    length = abs(end - start)
    back = (end - start).conjugate() / length
    here, reached = start, 0.0
    while reached < length:
        stop, nearest = end, length
        for number in range(first, last):
            seen = (points[number] - start) * back
            on_line = abs(seen.imag) <= tolerance and reached < seen.real < nearest
            if on_line and points[number] != end:
                stop, nearest = points[number], seen.real
        top = add_or_cancel(edges, base, top, here, stop, heading, doubt)
        here, reached = stop, nearest
    return top


def add_or_cancel(
    edges: Edges, base: int, top: int, start: complex, end: complex, heading: complex, doubt: float
) -> int:
    """Returns the new top. Once that is the arrays' end, it stays there."""
    if top == len(edges.start):
        return top
    starts, ends = edges.start, edges.end
    for edge in range(base, top):
        if starts[edge] == end and ends[edge] == start:
            top -= 1
            starts[edge], ends[edge] = starts[top], ends[top]
            edges.heading[edge], edges.doubt[edge] = edges.heading[top], edges.doubt[top]
            return top
    starts[top], ends[top], edges.heading[top], edges.doubt[top] = start, end, heading, doubt
    return top + 1


def link(edges: Edges, low: int, high: int) -> bool:
    """Work out the edges' other fields. Returns whether they bound a hole: round each point,
    edges that arrive and edges that leave must take turns."""
    starts, along = edges.start, edges.along
    for edge in range(low, high):
        edges.length[edge] = abs(edges.end[edge] - starts[edge])
        along[edge] = (edges.end[edge] - starts[edge]) / edges.length[edge]
        edges.before[edge] = -1
    for edge in range(low, high):
        end, after, sharpest = edges.end[edge], -1, math.inf
        for other in range(low, high):
            if starts[other] == end:
                angle = angle_between(along[other], -along[edge])
                if angle < sharpest:
                    after, sharpest = other, angle
        if after < 0 or edges.before[after] >= 0:
            return False
        edges.after[edge], edges.before[after] = after, edge
        # Headings give the surer angle, but may put a very sharp corner on the wrong side of 0.
        angle = angle_between(edges.heading[after], -edges.heading[edge])
        edges.angle[after] = angle if abs(angle - sharpest) < math.pi else sharpest
    return True
