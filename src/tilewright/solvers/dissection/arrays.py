"""What the search of a dissection reads and writes.

Every array has one dimension, so that plain lists can stand in for them: `walk` then runs as
ordinary Python, which answers a small puzzle before the compiled code could be loaded.

Points are complex numbers. A *heading* is a direction, of length 1. Its *doubt* is how many
radians it may be off, since the points that it comes from are known only to the tolerance.
"""

from typing import Any, NamedTuple, TypeAlias

Array: TypeAlias = Any
"""A NumPy array or a list."""


class Faces(NamedTuple):
    """Each kind of piece as drawn, and mirrored if that is allowed and makes a difference."""

    first: Array
    """By face, its first vertex; one more entry ends the last face."""
    kind: Array
    turns: Array
    """By face, whether it may turn."""
    point: Array
    """By vertex. Edge v runs from vertex v to vertex `onward[v]`, with the inside on its left."""
    onward: Array
    heading: Array
    length: Array


class Grips(NamedTuple):
    """The ways to put a piece into a corner: a convex vertex, and one of its two edges.

    Grip 2k lays the edge that leaves the vertex along the side that leaves the corner. Grip
    2k + 1 has the same vertex, and lays the edge that arrives along the side that arrives.
    """

    first: Array
    """By kind, its first grip; one more entry ends the last kind."""
    face: Array
    vertex: Array
    edge: Array
    length: Array
    angle: Array
    doubt: Array
    far_angle: Array
    """At the other end of the edge."""
    far_doubt: Array


class Sums(NamedTuple):
    """Which numbers are sums of the pieces' angles, or of their edges' lengths."""

    step: float
    below: Array
    """By k, how many of the intervals [j·step, (j + 1)·step) with j < k hold such a sum."""


class Stock(NamedTuple):
    """By kind of piece."""

    least: Array
    most: Array
    area: Array
    cost: Array


class Problem(NamedTuple):
    faces: Faces
    grips: Grips
    stock: Stock
    angles: Sums
    lengths: Sums
    tolerance: float
    area: float
    area_doubt: float
    whole_corners: bool = False
    """Whether to try only pieces that fill a corner by themselves. That misses tilings."""


class Edges(NamedTuple):
    """The outline of the hole that is still to be filled, with the hole on the left of each edge.

    The holes at all depths of the search lie one after another. Points that are one are equal
    to the last bit, and no vertex lies in the middle of an edge.
    """

    start: Array
    end: Array
    heading: Array
    """That of the whole edge which this one was cut from, and so surer than its own ends."""
    doubt: Array
    along: Array
    """The direction from its own start to its own end."""
    length: Array
    after: Array
    before: Array
    angle: Array
    """At its start, inside the hole."""


class Stack(NamedTuple):
    """By depth, but for the last four."""

    first_edge: Array
    first_step: Array
    started: Array
    """How many of its steps have been taken."""
    face: Array
    turn: Array
    shift: Array
    steps: Array
    misfits: Array
    """Beside `steps`: how loosely each fits."""
    used: Array
    """By kind, the copies that are placed."""
    spots: Array
    """By vertex, where it lies in the piece that is being placed."""


class Found(NamedTuple):
    """The placements of the tilings found, one tiling after another."""

    face: Array
    turn: Array
    shift: Array
    ends: Array
    """By tiling, where its placements end."""


class Matches(NamedTuple):
    """Steps from one node, and the holes that they leave."""

    step: Array
    face: Array
    corners: Array
    mark: Array
    """The sum of the hole's corners."""
