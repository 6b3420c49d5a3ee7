"""TOML tables as typed values, and the one shape that a table may hold."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tilewright.errors import InputError, about, choose, printable
from tilewright.files import read_text
from tilewright.geometry import notations
from tilewright.geometry.discretise import Shape
from tilewright.geometry.drawings import drawn_cells
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.words import from_word
from tilewright.puzzle.vector_files import VectorFiles

T = TypeVar("T", bound=msgspec.Struct)


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid TOML: {printable(str(error))}") from None


def typed(raw: object, kind: type[T]) -> T:
    """A table checked against its keys, in whatever case they are typed."""
    if not isinstance(raw, dict):
        raise InputError("it must be a table of keys and values")
    table = {}
    for key, value in raw.items():
        if (
            name := choose("key", re.sub("(?i)color", "colour", key), kind.__struct_fields__)
        ) in table:
            raise InputError(f"the key {name} is given twice")
        table[name] = value
    try:
        return msgspec.convert(table, kind, strict=False)
    except msgspec.ValidationError as error:
        cause, _, key = str(error).replace("`", "").partition(" - at $.")
        cause = re.sub(r" \| null|null \| ", "", cause).replace("object", "table")
        raise InputError(f"{key}: {cause.lower()}".removeprefix(": ")) from None


NOTATIONS = ("wkt", "rectangle", "box", "ascii", "cells", "word", "geojson", "svg", "dxf")
VECTOR_FILES = ("svg", "dxf")


class ShapeTable(msgspec.Struct):
    wkt: str | None = None
    rectangle: list[float] | str | None = None
    box: list[float] | str | None = None
    ascii: str | None = None
    cells: list[list[float]] | None = None
    word: str | None = None
    geojson: str | None = None
    svg: str | None = None
    dxf: str | None = None
    layer: str | None = None
    unit: str | float | None = None

    def __post_init__(self) -> None:
        if (self.layer, self.unit) != (None, None) and (self.svg, self.dxf) == (None, None):
            raise InputError("layer and unit go with svg or dxf")

    @property
    def notations(self) -> list[str]:
        return [key for key in NOTATIONS if getattr(self, key) is not None]

    @property
    def notation(self) -> str:
        if len(self.notations) != 1:
            keys = self.notations or NOTATIONS
            raise InputError(f"give its shape by exactly one of {', '.join(keys)}")
        return self.notations[0]

    def shape(self, lattice: Lattice, files: VectorFiles | None = None) -> Shape:
        """Without `files`, no file is read."""
        key, files = self.notation, files or VectorFiles(None)
        with about(key):
            if key in VECTOR_FILES:
                return files.region(key, getattr(self, key), self.layer, self.unit)
            return _read(key, getattr(self, key), lattice, files.folder)


def _read(key: str, value: Any, lattice: Lattice, folder: Path | None) -> Shape:
    match key:
        case "wkt":
            return notations.from_wkt(value)
        case "word":
            return from_word(value, lattice)
        case "rectangle":
            return notations.rectangle(*notations.lengths(value, 2))
        case "box":
            return notations.cuboid(*notations.lengths(value, 3))
        case "ascii":
            return drawn_cells(value, lattice)[0]
        case "geojson" if value.lstrip().startswith("{"):
            return notations.from_geojson(value)
        case "geojson" if folder and value.isprintable():
            return notations.from_geojson(read_text(folder / value))
        case "geojson":
            raise InputError("no file can be read from here; give the GeoJSON text itself")
    return [tuple(cell) for cell in value]
