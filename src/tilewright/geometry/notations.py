"""The ways to write a shape down, other than boundary words."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError, printable
from tilewright.geometry import lattices
from tilewright.limits import limit, require

DEEPEST = 64
"""Of brackets. GEOS reads them by recursion, and overflows its stack without a word."""


def from_wkt(text: str) -> shapely.Geometry:
    """A geometry, less any `SRID=…;` before it and any points or lines beside its polygons."""
    _require_shallow(text, "WKT", "(", ")")
    text = re.sub(r"(?i)^SRID\s*=\s*-?\d+\s*;\s*", "", text.strip())
    try:
        with np.errstate(invalid="ignore", over="ignore"):
            shape = shapely.from_wkt(text)
    except (shapely.errors.ShapelyError, NotImplementedError, ValueError) as error:
        raise InputError(f"the WKT cannot be read: {_cause(error)}") from None
    if shape.geom_type != "GeometryCollection":
        return shape
    parts = shapely.get_parts(shapely.get_parts(shape))
    if not all(part.geom_type in ("Point", "LineString", "Polygon") for part in parts):
        return shape
    polygons = [part for part in parts if part.geom_type == "Polygon"]
    return shapely.multipolygons(polygons) if polygons else shape


def from_geojson(text: str) -> shapely.Geometry:
    """All polygons of a geometry, a feature or a collection, as one shape."""
    _require_shallow(re.sub(r'"(?:[^"\\]|\\.)*+"?', "", text), "GeoJSON", "[{", "]}")
    try:
        polygons = list(_polygons(json.loads(text)))
        collection = json.dumps({"type": "GeometryCollection", "geometries": polygons})
        shape = shapely.union_all(shapely.from_geojson(collection))
    except KeyError as error:
        raise InputError(f"the GeoJSON cannot be read: an object lacks the key {error}") from None
    except TypeError:
        raise InputError("the GeoJSON cannot be read: its lists are not nested rightly") from None
    except (shapely.errors.ShapelyError, ValueError) as error:
        raise InputError(f"the GeoJSON cannot be read: {_cause(error)}") from None
    if not polygons:
        raise InputError("the GeoJSON has no polygon; points and lines enclose nothing")
    return shape


def _polygons(item: Any) -> Iterator[dict[str, Any]]:
    """The polygons within a GeoJSON object, with only x and y in each position."""
    if item is None:  # a feature without a place
        return
    match item["type"]:
        case "FeatureCollection":
            for feature in item["features"]:
                yield from _polygons(feature)
        case "GeometryCollection":
            for geometry in item["geometries"]:
                yield from _polygons(geometry)
        case "Feature":
            yield from _polygons(item["geometry"])
        case "MultiPolygon":
            for rings in item["coordinates"]:
                yield from _polygons({"type": "Polygon", "coordinates": rings})
        case "Polygon":
            rings = [[position[:2] for position in ring] for ring in item["coordinates"]]
            yield {"type": "Polygon", "coordinates": rings}
        case "Point" | "MultiPoint" | "LineString" | "MultiLineString":
            return
        case unknown:
            raise ValueError(f"{unknown!r} is no type of GeoJSON")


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
    """A rectangle with its lower left corner at the origin.

    Args:
        width: Its side along x.
        height: Its side along y.

    Example:
        >>> tw.rectangle(10, 6).bounds
        (0.0, 0.0, 10.0, 6.0)
    """
    if not (0 < width < 1e15 and 0 < height < 1e15):
        raise InputError(
            f"a rectangle's sides are above 0 and below 10^15, not {width} and {height}"
        )
    return shapely.box(0, 0, width, height)


@dataclass(frozen=True)
class Cuboid:
    """A box that is known by its sides, and has its least corner at the origin.

    It is cut into cells only if it is read as an array, so it may have any size.
    """

    sides: tuple[float, float, float]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(_grid(*self.sides), dtype)

    def __len__(self) -> int:
        return math.prod(whole_lengths(self.sides))


def cuboid(x: float, y: float, z: float) -> Cuboid:
    if not all(0 < side < 1e15 for side in (x, y, z)):
        raise InputError(f"a box's sides are above 0 and below 10^15, not {x:g}, {y:g} and {z:g}")
    return Cuboid((x, y, z))


def box(x: float, y: float, z: float) -> np.ndarray | Cuboid:
    """A box, as a region or a piece, with its least corner at the origin.

    Args:
        x: Its length along x.
        y: Its length along y.
        z: Its length along z, which is the axis that an `upright` piece turns about.

    Returns:
        The array of its cells. For the lattice `free`, a box may have sides that are not whole,
        or more cells than `max_cells`; it is then an object with its `sides`.

    Example:
        >>> len(tw.box(3, 3, 2)), tw.box(1200, 800, 1500.5).sides
        (18, (1200, 800, 1500.5))
    """
    shape = cuboid(x, y, z)
    has_cells = not any(side % 1 for side in shape.sides) and x * y * z <= limit("max_cells")
    return np.asarray(shape) if has_cells else shape


def parallelogram(width: float, height: float, lattice: str) -> np.ndarray:
    """The cells of a parallelogram whose sides follow a flat lattice's two translations.

    Args:
        width: How many periods it has along the first translation.
        height: How many along the second.
        lattice: The lattice's name.

    Example:
        >>> len(tw.parallelogram(6, 6, "triangle"))
        72
    """
    kinds = len(lattices.lattice(lattice).kinds)
    return _grid(width, height, kinds)[:, : 2 + (kinds > 1)]


def whole_lengths(sides: Sequence[float]) -> list[int]:
    if wrong := [side for side in sides if side % 1 or side < 1]:
        raise InputError(f"a length must be a whole number above 0, not {wrong[0]:g}")
    return [int(side) for side in sides]


def _grid(*sides: float) -> np.ndarray:
    lengths = whole_lengths(sides)
    require("max_cells", math.prod(lengths), "it has {} cells")
    return np.indices(lengths).reshape(len(sides), -1).T
