"""What the readers of vector drawings give: lines, in the file's own unit."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tilewright.limits import require

CHORDS = 16
"""A Bézier curve, or a quarter of a circle, is flattened into this many."""

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "ft": 304.8}
MILLIMETRES |= {"pt": 25.4 / 72, "pc": 25.4 / 6, "px": 25.4 / 96}
"""In each unit of length."""


class Stroke(NamedTuple):
    """One element of a drawing."""

    lines: list[np.ndarray]
    """Points as complex numbers, with y up. A closed line ends where it starts."""
    name: str
    layers: tuple[str, ...]
    """The names of the layers or groups that it is in."""
    curved: bool


class Strokes(NamedTuple):
    strokes: list[Stroke]
    unit: float | None
    """In millimetres; None if the file states none."""


def gathered(strokes: Iterable[Stroke]) -> list[Stroke]:
    """Stop as soon as there are too many vertices: a small file may repeat a shape without end."""
    kept, vertices = [], 0
    for stroke in strokes:
        vertices += sum(map(len, stroke.lines))
        require("max_vertices", vertices, "it has at least {} vertices")
        kept.append(stroke)
    return kept
