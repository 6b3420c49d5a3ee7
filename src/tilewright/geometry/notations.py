"""The ways to write a shape down, other than boundary words."""

import math
import re
from collections.abc import Sequence

import numpy as np
import shapely

from tilewright.errors import InputError, printable
from tilewright.geometry import lattices
from tilewright.limits import require

DEEPEST = 64
"""Of brackets. GEOS reads them by recursion, and overflows its stack without a word."""


def from_wkt(text: str) -> shapely.Geometry:
    _require_shallow(text, "WKT", "(", ")")
    try:
        with np.errstate(invalid="ignore", over="ignore"):
            return shapely.from_wkt(text.strip())
    except (shapely.errors.ShapelyError, NotImplementedError, ValueError) as error:
        raise InputError(f"the WKT cannot be read: {_cause(error)}") from None


def from_geojson(text: str) -> shapely.Geometry:
    """All polygons of a geometry, a feature or a collection, as one shape."""
    _require_shallow(re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text), "GeoJSON", "[{", "]}")
    try:
        return shapely.union_all(shapely.from_geojson(text))
    except shapely.errors.ShapelyError as error:
        raise InputError(f"the GeoJSON cannot be read: {_cause(error)}") from None


def _require_shallow(text: str, kind: str, opening: str, closing: str) -> None:
    if sum(map(text.count, opening)) > DEEPEST:
        codes = np.frombuffer(text.encode(errors="replace"), np.uint8)
        steps = np.isin(codes, list(opening.encode())) * 1 - np.isin(codes, list(closing.encode()))
        if steps.cumsum().max() > DEEPEST:
            raise InputError(f"the {kind} cannot be read: it is nested more than {DEEPEST} deep")


def _cause(error: Exception) -> str:
    return printable(str(error).split("Exception: ")[-1].strip()[:120])


def lengths(given: str | Sequence[float], count: int) -> list[float]:
    """Side lengths from a list, or from text such as `10x6`."""
    parts = (
        re.split(r"\s*[x×*,]\s*|\s+", given.strip().lower()) if isinstance(given, str) else given
    )
    try:
        numbers = [float(part) for part in parts]
    except (ValueError, OverflowError):
        numbers = []
    if len(numbers) != count or not all(0 < number < np.inf for number in numbers):
        example = ", ".join(["10", "6", "2"][:count])
        raise InputError(f"give {count} lengths above 0, as in [{example}]")
    return numbers


def rectangle(width: float, height: float) -> shapely.Polygon:
    """With its lower left corner at the origin."""
    if not (0 < width < 1e15 and 0 < height < 1e15):
        raise InputError(
            f"a rectangle's sides are above 0 and below 10^15, not {width} and {height}"
        )
    return shapely.box(0, 0, width, height)


def box(x: float, y: float, z: float) -> np.ndarray:
    """The cells of a box of cubes."""
    return _grid(x, y, z)


def parallelogram(width: float, height: float, lattice: str) -> np.ndarray:
    """The cells of so many periods along each of a flat lattice's two translations."""
    kinds = len(lattices.lattice(lattice).kinds)
    return _grid(width, height, kinds)[:, : 2 + (kinds > 1)]


def _grid(*sides: float) -> np.ndarray:
    if wrong := [side for side in sides if side % 1 or side < 1]:
        raise InputError(f"a length must be a whole number above 0, not {wrong[0]:g}")
    require("max_cells", math.prod(sides), "it has {} cells")
    return np.indices([int(side) for side in sides]).reshape(len(sides), -1).T
