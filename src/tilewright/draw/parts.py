"""A puzzle as things to make: its pieces and their tray, in millimetres."""

from dataclasses import dataclass
from functools import singledispatch
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import shapely

from tilewright.draw.colours import colour
from tilewright.draw.edges import tiles_scene
from tilewright.draw.marks import marks_scene
from tilewright.draw.scene import PAPER, Scene
from tilewright.errors import InputError, quoted
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattices import CUBE, SQUARE
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.lattice.statement import ShapePuzzle
from tilewright.puzzle.protocol import AnyPuzzle

MOST_PARTS = 2_000
MOST_CELLS = 100_000
RIM = 0.5
"""Of the tray, in cell sides."""


@dataclass(frozen=True)
class Size:
    cell: float = 10
    gap: float = 0
    """Between two pieces, and between a piece and the tray. Each gives up half."""

    def __post_init__(self) -> None:
        if not (isinstance(self.cell, Real) and 1 <= float(self.cell) <= 1000):
            raise InputError(f"cell must be from 1 to 1000 millimetres, not {self.cell!r}")
        if not (isinstance(self.gap, Real) and 0 <= float(self.gap) <= self.cell / 4):
            raise InputError(
                f"gap must be from 0 to {self.cell / 4:g} millimetres, a quarter of the cell, "
                f"not {self.gap!r}"
            )


class Form(NamedTuple):
    """A piece or a region, in cell sides."""

    outline: shapely.Geometry
    """From above."""
    marks: Scene
    cubes: np.ndarray | None = None


class Part(NamedTuple):
    name: str
    fill: str
    outline: shapely.Geometry
    marks: Scene
    cubes: np.ndarray | None
    """If it is solid, their least corners."""

    def shifted(self, by: np.ndarray) -> "Part":
        return self._replace(
            outline=shapely.transform(self.outline, lambda points: points + by),
            marks=self.marks.shifted(by),
            cubes=None if self.cubes is None else self.cubes + np.append(by, 0),
        )


class Kit(NamedTuple):
    """The tray's outline is its opening, which is cut from the plate. The pieces lie beside it."""

    plate: shapely.Polygon
    tray: Part
    pieces: list[Part]


def kit(puzzle: AnyPuzzle, size: Size, table: np.ndarray | None, apart: bool) -> Kit:
    """The pieces of a table, lying as they do there unless `apart`; or all that may be needed."""
    region = region_form(puzzle)
    tray = _part("tray", PAPER, region, size.cell, size.gap / 2)
    plate = shapely.box(*(tray.outline.bounds + RIM * size.cell * np.array([-1, -1, 1, 1])))
    rows = _supply(puzzle) if table is None else table
    _require_few(len(rows))
    pieces = []
    for piece, orientation, *position in rows.tolist():
        form, name = _piece_form(puzzle, piece, orientation, position), puzzle.names[piece]
        pieces.append(_part(name, colour(piece), form, size.cell, -size.gap / 2))
        if form.outline.geom_type != "Polygon":
            raise falls_apart(name, "its cells are not joined")
        if pieces[-1].outline.geom_type != "Polygon" or pieces[-1].outline.is_empty:
            raise falls_apart(name, "it is too thin for this gap")
    bounds = shapely.bounds([each.outline for each in pieces]).reshape(-1, 2, 2)
    low, space = bounds[:, 0], RIM * size.cell
    places = _shelved(bounds[:, 1] - low + space) if apart or table is None else low
    places = places - places.min(axis=0, initial=np.inf)
    beside = np.array([plate.bounds[2] + space, plate.bounds[1]])
    return Kit(plate, tray, list(map(Part.shifted, pieces, beside + places - low)))


def falls_apart(name: str, cause: str) -> InputError:
    return InputError(f"piece {quoted(name)} cannot be made in one part: {cause}")


def _part(name: str, fill: str, form: Form, cell: float, grown: float) -> Part:
    outline = shapely.transform(form.outline, lambda points: points * cell)
    return Part(
        name,
        fill,
        outline.buffer(grown, join_style="mitre") if grown else outline,
        form.marks.mapped(np.eye(2) * cell, cell),
        None if form.cubes is None else (form.cubes - [0, 0, form.cubes[:, 2].min()]) * cell,
    )


def _supply(puzzle: AnyPuzzle) -> np.ndarray:
    """Every copy that a tiling must use, and every spare one that the region has room for."""
    least, most = puzzle.counts.T
    room = np.maximum(1, len(puzzle.required) // puzzle.areas)
    copies = np.maximum(least, np.minimum(most, room))
    _require_few(copies.sum())
    pieces = np.repeat(np.arange(len(copies)), copies.astype(np.int64))
    return np.pad(pieces[:, None], ((0, 0), (0, 1 + len(puzzle.axes))))


def _require_few(parts: float) -> None:
    if parts > MOST_PARTS:
        raise InputError(f"it has {parts:,.0f} pieces to make, past the limit of {MOST_PARTS:,}")


def _shelved(sizes: np.ndarray) -> np.ndarray:
    """Lower left corners for these rectangles, in rows, the tallest first."""
    width = 1.2 * np.sqrt(sizes.prod(axis=1).sum())
    places, x, y, top = np.zeros_like(sizes), 0.0, 0.0, 0.0
    for k in np.argsort(-sizes[:, 1].round(6), kind="stable"):
        if x + sizes[k, 0] > width:
            x, y = 0.0, top
        places[k] = x, y
        x, top = x + sizes[k, 0], max(top, y + sizes[k, 1])
    return places


@singledispatch
def region_form(puzzle: Any) -> Form:
    raise InputError(f"{puzzle.name} has no shapes to make")


@region_form.register
def _(puzzle: ShapePuzzle) -> Form:
    if len(puzzle.axes) == 3 and puzzle.frame.lattice is not CUBE:
        raise InputError(f"pieces of the {puzzle.lattice} lattice cannot be made; cubes can")
    if (cells := max(puzzle.figure.size, puzzle.areas.max())) > MOST_CELLS:
        raise InputError(f"it has {cells:,} cells to make, past the limit of {MOST_CELLS:,}")
    return _form(puzzle, puzzle.figure, np.zeros(2), spot=1)


@region_form.register
def _(puzzle: TilePuzzle) -> Form:
    return Form(shapely.box(-0.5, 0.5 - puzzle.rows, puzzle.columns - 0.5, 0.5), Scene([], []))


@singledispatch
def _piece_form(puzzle: Any, piece: int, orientation: int, position: list[int]) -> Form:
    slide = (np.array(position) @ np.array(puzzle.frame.lattice.translations))[:2]
    return _form(puzzle, puzzle.orientations[piece][orientation], slide, spot=0.4)


@_piece_form.register
def _(puzzle: TilePuzzle, piece: int, orientation: int, position: list[int]) -> Form:
    centre = np.array(position) * (1, -1)
    marks = tiles_scene(puzzle, [puzzle.tiles[piece].lying(orientation)]).shifted(centre)
    return Form(shapely.box(*centre - 0.5, *centre + 0.5), marks)


def _form(puzzle: ShapePuzzle, figure: Figure, slide: np.ndarray, spot: float) -> Form:
    if figure.lattice is CUBE:
        below = Figure(SQUARE, np.unique(figure.cells[:, [0, 1, 3]], axis=0))
        return Form(below.outline, Scene([], []), figure.cells[:, :3])
    basis = figure.lattice.basis
    return Form(
        shapely.transform(figure.outline, lambda points: points @ basis + slide),
        marks_scene(puzzle, figure, spot).mapped(basis, 1).shifted(slide),
    )
