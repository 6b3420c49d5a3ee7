"""Regions and pieces from SVG and DXF files."""

import math
import re
from pathlib import Path

import numpy as np
import shapely

from tilewright.errors import InputError, choose, quoted, warn
from tilewright.files import StrPath, reading, require_small
from tilewright.geometry.vector.outlines import Outline, outlines
from tilewright.geometry.vector.strokes import CHORDS, MILLIMETRES, Strokes
from tilewright.limits import require
from tilewright.puzzle.piece import Piece

Unit = str | float | None


class VectorFiles:
    """Reads the drawings of one puzzle. The first that states a unit sets it for the others."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        """Where files are looked for; None if no file may be read."""
        self._unit: float | None = None

    def region(self, kind: str, name: StrPath, layer: str | None, unit: Unit) -> shapely.Geometry:
        return shapely.union_all([each.shape for each in self._read(kind, name, layer, unit)])

    def pieces(self, kind: str, name: StrPath, layer: str | None, unit: Unit) -> list[Piece]:
        found = self._read(kind, name, layer, unit)
        require("max_pieces", len(found), "it has {} pieces")
        names = [each.name for each in found]
        if len(set(names)) < len(names) or not all(names):
            names = [str(number) for number in range(1, len(found) + 1)]
        return [Piece(each.shape, own) for each, own in zip(found, names, strict=True)]

    def _read(self, kind: str, name: StrPath, layer: str | None, unit: Unit) -> list[Outline]:
        if self.folder is None or not str(name).isprintable():
            raise InputError("no file can be read from here; give the shape as wkt")
        path = self.folder / name
        with reading(path):
            require_small(path)
            strokes, stated = _strokes(kind, path)
            if layer is not None:
                layers = dict.fromkeys(each for stroke in strokes for each in stroke.layers)
                layer = choose("layer", layer, layers)
                strokes = [stroke for stroke in strokes if layer in stroke.layers]
            found, scale = outlines(strokes), self._scale(stated, unit)
            if any(stroke.curved for stroke in strokes):
                warn(f"its curves are flattened, to {CHORDS} chords a segment or quarter circle")
        # Transforms leave noise in the last digits, which would part outlines that should meet.
        reach = scale * np.abs(shapely.total_bounds([each.shape for each in found])).max()
        digits = 11 - math.floor(math.log10(reach))
        return [
            each._replace(shape=shapely.transform(each.shape, lambda p: (p * scale).round(digits)))
            for each in found
        ]

    def _scale(self, stated: float | None, unit: Unit) -> float:
        """What the file's lengths are multiplied by."""
        if unit is None:
            self._unit = self._unit or stated
            return stated / self._unit if stated and self._unit else 1.0
        number, name = _parsed(unit)
        if not name:
            return 1 / number
        if not stated:
            raise InputError(f"it states no unit, so give unit as a number, not in {name}")
        self._unit = self._unit or number * MILLIMETRES[name]
        return stated / (number * MILLIMETRES[name])


def _strokes(kind: str, path: Path) -> Strokes:
    # Both libraries are slow to import.
    if kind == "svg":
        from tilewright.geometry.vector import svg

        return svg.read(path.read_bytes())
    from tilewright.geometry.vector import dxf

    return dxf.read(path)


def _parsed(unit: str | float) -> tuple[float, str]:
    match = re.fullmatch(
        r"\s*((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)?\s*([a-z]*)\s*", str(unit).lower()
    )
    if not match or not any(match.groups()) or not 1e-12 < float(match[1] or 1) < 1e12:
        example = 'such as 20 or "10 mm"'
        raise InputError(f"unit must be a length above 0, {example}, not {quoted(str(unit))}")
    return float(match[1] or 1), match[2] and choose("unit", match[2], MILLIMETRES)


def from_svg(path: StrPath, *, layer: str | None = None, unit: Unit = None) -> shapely.Geometry:
    """The union of an SVG file's closed outlines, less their holes.

    Args:
        path: The file. The origin is the lower left corner of its page, and y runs up.
        layer: The id or label of the one group or element to read.
        unit: The length that counts as 1, such as `"10 mm"`; by default the file's own unit.

    Example:
        >>> region = from_svg("house.svg", unit="cm")  # doctest: +SKIP
    """
    return VectorFiles(Path()).region("svg", path, layer, unit)


def from_dxf(path: StrPath, *, layer: str | None = None, unit: Unit = None) -> shapely.Geometry:
    """The union of a DXF file's closed outlines, less their holes.

    Args:
        path: The file.
        layer: The one layer to read.
        unit: The length that counts as 1, such as `"10 mm"`; by default the file's own unit.

    Example:
        >>> region = from_dxf("floor.dxf", layer="walls", unit="m")  # doctest: +SKIP
    """
    return VectorFiles(Path()).region("dxf", path, layer, unit)


def pieces_from(path: StrPath, *, layer: str | None = None, unit: Unit = None) -> list[Piece]:
    """A piece for each closed outline of an SVG or DXF file, less its holes.

    Args:
        path: A file whose name ends in `.svg` or `.dxf`.
        layer: The one layer, group or element to read.
        unit: The length that counts as 1, such as `"10 mm"`; by default the file's own unit.

    Example:
        >>> pieces = pieces_from("shards.svg", unit="mm")  # doctest: +SKIP
    """
    kind = choose("ending", Path(path).suffix, [".svg", ".dxf"]).lstrip(".")
    return VectorFiles(Path()).pieces(kind, path, layer, unit)
