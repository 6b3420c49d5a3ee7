"""A puzzle as things to make: its pieces and their tray, in millimetres."""

from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
import shapely

from tilewright.draw.colours import colour
from tilewright.draw.scene import PAPER, Scene
from tilewright.draw.views import view_of
from tilewright.draw.views.view import Form
from tilewright.errors import InputError, quoted
from tilewright.puzzle.protocol import AnyPuzzle

MOST_PARTS = 2_000


@dataclass(frozen=True)
class Size:
    cell: float = 10
    gap: float = 0
    """Between two pieces, and between a piece and the tray. Each gives up half."""
    paper: str | None = None
    """The pages over which a PDF is split. Without, it has one page of its own size."""

    def __post_init__(self) -> None:
        if not (isinstance(self.cell, Real) and 1 <= float(self.cell) <= 1000):
            raise InputError(f"cell must be from 1 to 1000 millimetres, not {self.cell!r}")
        if not (isinstance(self.gap, Real) and 0 <= float(self.gap) <= self.cell / 4):
            raise InputError(
                f"gap must be from 0 to {self.cell / 4:g} millimetres, a quarter of the cell, "
                f"not {self.gap!r}"
            )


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
    view = view_of(puzzle)
    region = view.region_form()
    tray = _part("tray", PAPER, region, size.cell, size.gap / 2)
    space = view.rim * size.cell
    plate = shapely.box(*(tray.outline.bounds + space * np.array([-1, -1, 1, 1])))
    rows = _supply(puzzle) if table is None else table
    _require_few(len(rows))
    pieces = []
    for piece, orientation, *position in rows.tolist():
        form, name = view.piece_form(piece, orientation, position), puzzle.names[piece]
        pieces.append(_part(name, form.fill or colour(piece), form, size.cell, -size.gap / 2))
        if form.outline.geom_type != "Polygon":
            raise falls_apart(name, "its cells are not joined")
        if pieces[-1].outline.geom_type != "Polygon" or pieces[-1].outline.is_empty:
            raise falls_apart(name, "it is too thin for this gap")
    bounds = shapely.bounds([each.outline for each in pieces]).reshape(-1, 2, 2)
    low = bounds[:, 0]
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
    room = np.maximum(1, puzzle.room // puzzle.areas)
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
