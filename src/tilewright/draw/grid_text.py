"""Tilings and puzzles on a lattice, drawn in characters."""

import string
import textwrap
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from tilewright.draw.colours import neighbours
from tilewright.errors import InputError, printable
from tilewright.geometry.figure import Figure
from tilewright.geometry.four_colours import four_colours
from tilewright.geometry.symbols import COLOURS, HOLE
from tilewright.limits import limit
from tilewright.puzzle.lattice.kind import LatticeKind
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.lattice.tiling import LatticeTiling
from tilewright.puzzle.saved.sizes import square_sides

_SYMBOLS = string.ascii_uppercase + string.ascii_lowercase + string.digits
_OUTSIDE, _GAP = -2, -1
_ONLY_SQUARES = "the style sizes needs a region wholly covered by squares"


def require_style(puzzle: ShapePuzzle, style: str) -> None:
    if style == "sizes" and not square_sides(puzzle).all():
        raise InputError(_ONLY_SQUARES)


def texts(puzzle: LatticeKind, tilings: Sequence[LatticeTiling], style: str | None) -> list[str]:
    if style == "sizes":
        return list(map(_sizes, tilings))
    if (canvas := cell_grid(puzzle.figure)) is None:
        return [
            "\n".join(f"{printable(p.piece)}: {p.cells.tolist()}" for p in tiling.placements)
            for tiling in tilings
        ]
    owners = puzzle.owners_of_each([tiling.table for tiling in tilings])
    grids = np.c_[owners, np.tile([-3, -2], (len(owners), 1))][:, canvas]
    styles = [style or _usual_style(tiling) for tiling in tilings]
    if "numbers" in styles:
        numbered = np.array(styles) == "numbers"
        grids[numbered] = _in_reading_order(grids[numbered])
    return list(map(_drawing, styles, tilings, grids))


def _usual_style(tiling: LatticeTiling) -> str:
    laid = len(tiling.table)
    once = laid <= len(tiling.puzzle.pieces) and len(set(tiling.table[:, 0].tolist())) == laid
    return "names" if once else "numbers"


def _in_reading_order(grids: np.ndarray) -> np.ndarray:
    """The grids with the placements of each numbered anew, from the top left."""
    flat = grids.reshape(len(grids), -1)
    places, kinds = flat.shape[1], flat.max(initial=0) + 4  # from −3 on
    slots = (flat + 3 + kinds * np.arange(len(flat))[:, None]).ravel()
    first = np.full((len(flat), kinds), places)
    np.minimum.at(first.ravel(), slots, np.tile(np.arange(places), len(flat)))
    first[:, :3] = -3, -2, -1
    return (first.argsort().argsort() - 3).take(slots).reshape(grids.shape)


@lru_cache(maxsize=16)
def _numerals(count: int) -> np.ndarray:
    width = len(str(count))
    return np.array([f"{mark:>{width}}" for mark in (*range(1, count + 1), HOLE, "", ".")], object)


def _drawing(style: str, tiling: LatticeTiling, grid: np.ndarray) -> str:
    if style == "numbers":
        return _lines(grid, _numerals(len(tiling.table)), " ")
    if style == "orientations":
        turns = tiling.table[:, 1].tolist()
        width = len(str(max(turns, default=0)))
        marks = [f"{mark:>{width}}" for mark in (*turns, HOLE, " ", ".")]
        return _lines(grid, marks, " " if width > 1 else "")
    if style == "colours":
        symbols = COLOURS + _SYMBOLS[len(COLOURS) :].replace(HOLE, "")
        marks = [symbols[number % len(symbols)] for number in four_colours(neighbours(tiling))]
        return _lines(grid, [*marks, HOLE, " ", "."])
    names, pieces = tiling.puzzle.names, tiling.table[:, 0].tolist()
    if all(len(names[piece]) == 1 and names[piece].isalnum() for piece in pieces):
        return _lines(grid, [*(names[piece] for piece in pieces), ".", " ", "_"])
    symbol = {piece: _SYMBOLS[k % len(_SYMBOLS)] for k, piece in enumerate(sorted(set(pieces)))}
    legend = "  ".join(f"{mark}={printable(names[piece])}" for piece, mark in symbol.items())
    drawing = _lines(grid, [*map(symbol.__getitem__, pieces), ".", " ", "_"])
    return f"{drawing}\n{textwrap.fill(legend, 100)}"


def puzzle_text(puzzle: ShapePuzzle) -> str:
    """The region, with the initials of fixed pieces, and a line on each piece."""
    lines = []
    canvas = cell_grid(puzzle.figure)
    if canvas is not None and canvas.size <= 40_000:
        fixed = puzzle.fixed_table()
        owners = puzzle.unchecked_owners(fixed)
        grid = np.append(np.where(owners < 0, puzzle.required, owners + 2), [-3, -2])[canvas]
        names = [puzzle.names[piece] for piece in fixed[:, 0]]
        initials = [name[0] if name[0].isalnum() and name[0] != "o" else "*" for name in names]
        lines += [_lines(grid, ["o", "#", *initials, ".", " ", ""]), ""]
    width = max(len(printable(name)) for name in puzzle.names)
    for piece, figures, (lo, hi) in zip(
        puzzle.pieces, puzzle.orientations, puzzle.counts, strict=True
    ):
        copies = f"{lo:.0f}" + ("" if lo == hi else " or more" if hi == np.inf else f" to {hi:.0f}")
        lying = "fixed" if piece.fixed else f"orientations {len(figures)}"
        lines.append(
            f"{printable(piece.name):{width}}  cells {figures[0].size}, {lying}, copies {copies}"
        )
    lines += [f"rule: {printable(str(rule))}" for rule in puzzle.conditions]
    if len(puzzle.surface.joins):
        lines.append(f"joined by {puzzle.surface.translations.tolist()}")
    return "\n".join(lines)


def _lines(grid: np.ndarray, marks: list[str] | np.ndarray, between: str = "") -> str:
    """The last three marks are for outside the region, between cells, and a bare cell."""
    rows = np.asarray(marks, dtype=object).take(grid).tolist()
    return "\n".join([between.join(row).rstrip() for row in rows])


@lru_cache(maxsize=4)
def cell_grid(region: Figure) -> np.ndarray | None:
    """The cell that each character shows, rows from the top; None if the region is far-flung."""
    lattice = region.lattice
    extent = np.ptp(region.cells[:, :-1], axis=0) + 1.0
    if (
        extent.prod() > 4 * max(limit("max_cells"), region.size)
        or extent.prod() > 1000 * region.size
    ):
        return None
    if len(lattice.kinds) > 2:
        return _sampled(region)
    step = 1 if lattice.is_rectangular else lattice.translations[1][0]
    across = lattice.centres(region.cells)[:, 0]
    column = np.round((across - across.min()) / step).astype(int)
    row = region.cells[:, 1].max() - region.cells[:, 1]
    blank = _OUTSIDE if lattice.is_rectangular else _GAP
    if lattice.dimension == 2:
        canvas = np.full((row.max() + 1, column.max() + 1), blank)
        canvas[row, column] = range(region.size)
        return canvas
    layers = np.full((row.max() + 1, int(extent[2]), column.max() + 3), blank)
    layers[..., -2:] = _GAP
    layers[row, region.cells[:, 2] - region.cells[:, 2].min(), column] = range(region.size)
    return layers.reshape(len(layers), -1)


def _sampled(region: Figure) -> np.ndarray:
    """Cells smaller than a character are sampled, two rows and four columns to a period."""
    lattice = region.lattice
    x0, y0, x1, y1 = shapely.transform(region.outline, lambda p: p @ lattice.basis).bounds
    high = lattice.translations[1][1] / 2
    # The odd offsets keep samples off the cells' sides.
    x, y = np.meshgrid(np.arange(x0 + 0.11, x1, 1 / 4), np.arange(y1 - 0.53 * high, y0, -high))
    points = np.stack([x, y], axis=-1) @ lattice.inverse
    periods, within = np.divmod(points, lattice.grain)
    kind = np.zeros(x.shape, dtype=int)
    for number, cell in enumerate(shapely.polygons(lattice.corners)):
        kind[shapely.intersects_xy(cell, within[..., 0], within[..., 1])] = number
    return region.index.find(np.dstack([periods.astype(int), kind]))


def _sizes(tiling: LatticeTiling) -> str:
    """The sides of the squares, in the order of their top left cells."""
    sides = square_sides(tiling.puzzle)[tiling.table[:, 0]]
    if (sides**2).sum() != tiling.puzzle.figure.size:
        raise InputError(_ONLY_SQUARES)
    order = np.lexsort((tiling.table[:, 2], -(tiling.table[:, 3] + sides)))
    return " ".join(map(str, sides[order].tolist()))
