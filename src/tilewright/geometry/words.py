"""Boundary words: an outline as the steps around it."""

import re

import numpy as np
import shapely

from tilewright.errors import InputError, quoted
from tilewright.geometry import lattices
from tilewright.geometry.discretise import Shape, discretise, point_text
from tilewright.geometry.lattice import Lattice
from tilewright.limits import require

LONG_WORD = 50_000
"""Past so many steps a polygon is costly to check, so the walk is checked before it is made."""


def from_word(word: str, lattice: str | Lattice = "square") -> shapely.Polygon:
    """The polygon that a word walks round, starting at the origin.

    Args:
        word: One letter for each step. Spaces and commas are ignored.
        lattice: The lattice whose letters these are.

    Example:
        >>> tw.from_word("RRULLD").area
        2.0
    """
    lattice = _flat(lattice)
    steps = _steps(word, lattice)
    walk = np.zeros((len(steps) + 1, 2), dtype=np.int32)
    np.cumsum(steps, axis=0, dtype=np.int32, out=walk[1:])
    if walk[-1].any():
        end = point_text(walk[-1] @ lattice.basis)
        raise InputError(f"the word does not close: it starts at (0, 0) and ends at {end}")
    if len(steps) > LONG_WORD:
        _require_few_cells(walk, steps, lattice)
        _require_no_step_twice(walk, steps, lattice)
    return shapely.Polygon(walk @ lattice.basis)


def _steps(word: str, lattice: Lattice) -> np.ndarray:
    letters = re.sub(r"[\s,]", "", word)
    if all(map(str.isupper, lattice.letters)):
        letters = letters.upper()
    known = "".join(lattice.letters)
    if stray := re.search(f"[^{known}]", letters):
        raise InputError(
            f"letter {stray.end()} of the word, {quoted(stray[0])}, is not a step of the "
            f"{lattice.name} lattice; use {known}"
        )
    if len(letters) < 3:
        raise InputError("a word needs at least three steps")
    step_of = np.zeros((128, 2), dtype=np.int8)
    step_of[list(known.encode())] = list(lattice.letters.values())
    return step_of[np.frombuffer(letters.encode(), np.uint8)]


def _require_few_cells(walk: np.ndarray, steps: np.ndarray, lattice: Lattice) -> None:
    """The area within the walk is found by the shoelace formula."""
    twice_area = ((walk[:-1, 0] + walk[1:, 0]) * steps[:, 1]).sum(dtype=np.int64)
    cells = abs(int(twice_area)) * len(lattice.kinds) // (2 * lattice.grain**2)
    require("max_cells", cells, "it has {} cells")


def _require_no_step_twice(walk: np.ndarray, steps: np.ndarray, lattice: Lattice) -> None:
    # A step is known by its start and its direction, which are packed into one number.
    low = walk.min(axis=0)
    height = int(walk[:, 1].max() - low[1]) + 1
    keys = (walk[:-1, 0] - low[0]).astype(np.int64)
    keys *= height
    keys += walk[:-1, 1] - low[1]
    keys *= 256
    keys += (steps[:, 0] % 16).astype(np.uint8) * 16 + (steps[:, 1] % 16).astype(np.uint8)
    keys.sort()
    repeated = keys[1:] == keys[:-1]
    if repeated.any():
        start = low + divmod(int(keys[repeated.argmax()]) // 256, height)
        raise InputError(f"its outline overlaps itself at {point_text(start @ lattice.basis)}")


def to_word(shape: Shape, lattice: str | Lattice = "square") -> str:
    """A shape's boundary word: its steps, anticlockwise from the leftmost of its lowest vertices.

    Args:
        shape: A polygon or a list of cells, in one part and without holes.
        lattice: The lattice, which gives the letters.

    Example:
        >>> tw.to_word(tw.rectangle(2, 1))
        'RRULLD'
    """
    lattice = _flat(lattice)
    outline = discretise(lattice, shape).figure.outline
    if outline.geom_type != "Polygon" or outline.interiors:
        raise InputError("only a shape in one part and without holes has a boundary word")
    corners = shapely.get_coordinates(outline)[:-1].astype(np.int64)
    corners = np.roll(corners, -np.lexsort(corners.T)[0], axis=0)
    letter = {tuple(step): name for name, step in reversed(list(lattice.letters.items()))}
    stops = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        length = np.gcd.reduce(end - start)
        points = start + np.arange(length)[:, None] * ((end - start) // length)
        stops.append(points[lattice.is_vertex(points)])
    steps = np.diff(np.concatenate([*stops, corners[:1]]), axis=0)
    return "".join(letter[step] for step in map(tuple, steps.tolist()))


def _flat(name: str | Lattice) -> Lattice:
    lattice = lattices.lattice(name)
    return lattice if lattice.letters else lattices.SQUARE
