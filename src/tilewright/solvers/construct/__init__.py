"""L-trominoes on a square with one cell missing, tiled by rule. No matrix is built."""

import math
from collections.abc import Iterator
from importlib.metadata import version as package_version

import numpy as np
import shapely

from tilewright.errors import InputError
from tilewright.limits import require
from tilewright.model.geometry import LatticeGeometry
from tilewright.model.model import Model
from tilewright.solvers.construct import text
from tilewright.solvers.construct.board import CORNER, HoledSquare, pointing
from tilewright.solvers.construct.rules import rule_for
from tilewright.solvers.contract import (
    ALONE,
    Events,
    Finished,
    Offer,
    Progress,
    Request,
    Text,
    Tiled,
)
from tilewright.solvers.proofs.reasons import Reason, exhausted

STREAMED_SIDE = 65
"""A smaller board is verified by its shapes, and printed like any other tiling."""
BAND_CELLS = 2**17
"""About how many cells are made, checked and written at a time."""


def refusal(model: Model, request: Request) -> str | None:
    if cause := request.beyond(model, "first"):
        return cause
    if model.added:
        return "takes no added constraint"
    if request.options or not board(model):
        return "only tiles a square with one cell missing by L-trominoes, and takes no options"
    return None


def offer(model: Model, request: Request) -> Offer:
    return Offer("the board is a square with one hole", head_start=ALONE)


def run(model: Model, request: Request) -> Events:
    square = board(model)
    assert square
    if request.text_style in text.STYLES and square.side >= STREAMED_SIDE and square.side % 3:
        for lines in stream(square, request.text_style):
            yield Progress()
            yield Text(lines)
        yield Text(b"", is_last=True)
        yield Finished()
    elif (placements := table(model)) is not None:
        yield Tiled(placements)
        yield Finished()
    elif (cells := _geometry(model).region.size) % 3:
        yield Finished(reason=Reason("area", f"{cells} cells are no multiple of 3"))
    else:
        yield Finished(reason=exhausted(model))


def version() -> str:
    return package_version("tilewright")


def board(model: Model) -> HoledSquare | None:
    """The model as a board, if it asks for nothing more. Only outlines are looked at."""
    geometry = model.on_lattice
    if geometry is None or geometry.lattice.name != "square" or model.objective is not None:
        return None
    if not (model.is_plain and geometry.slides and geometry.covers_all):
        return None
    side = math.isqrt(geometry.region.size + 1)
    if side * side != geometry.region.size + 1 or _suppliers(model) is None:
        return None
    outline = geometry.region.outline
    left, bottom, right, top = outline.bounds
    if not right - left == top - bottom == side:
        return None
    require("max_side", side, "the board's side is {}")
    x, _, _, y = shapely.box(*outline.bounds).difference(outline).bounds
    return HoledSquare(side, (round(x - left), round(top - y)))


def table(model: Model) -> np.ndarray | None:
    """Rows of piece, orientation, x and y; None if the board has no tiling."""
    square, suppliers = board(model), _suppliers(model)
    if square is None or suppliers is None:
        raise InputError("it is not a square with one cell missing, to be tiled by L-trominoes")
    if (rule := rule_for(square)) is None:
        return None
    region = _geometry(model).region
    require("max_cells", region.size, "only text is streamed, and the board has {} cells")
    around = np.stack(pointing(rule.rows(0, square.side) & CORNER))
    rows, columns = np.nonzero(around.any(axis=0))
    missing = around[:, rows, columns].argmin(axis=0)
    left, _, _, top = map(round, region.outline.bounds)
    return np.column_stack([suppliers[missing], left + columns, top - rows - 2])


def stream(board: HoledSquare, style: str) -> Iterator[bytes]:
    """Whole lines from the top down, in the style `numbers` or `colours`, each checked first."""
    if (rule := rule_for(board)) is None:
        raise InputError("the board has no tiling")
    # Once glibc has freed a block this large, it stops handing each band's memory back to the
    # system, which would add half to the time.
    np.empty(2**24, dtype=np.uint8)
    step = max(1, BAND_CELLS // board.side)
    bands = (rule.rows(top, min(top + step, board.side)) for top in range(0, board.side, step))
    return text.STYLES[style](board, bands)


def _geometry(model: Model) -> LatticeGeometry:
    assert model.on_lattice
    return model.on_lattice


def _suppliers(model: Model) -> np.ndarray | None:
    """A piece and orientation for each cell of a 2×2 box, in reading order, that an L can lack.

    None unless all pieces are L-trominoes, and any tiling made of these meets their counts.
    """
    geometry = _geometry(model)
    if geometry.pinned.any() or any(
        figure.size != 3 or np.ptp(figure.cells[:, :2], axis=0).tolist() != [1, 1]
        for figure in geometry.drawn
    ):
        return None
    needed, (least, most) = geometry.region.size // 3, model.pieces.counts.T
    suppliers = np.full((4, 2), -1)
    for piece in np.argsort(least):
        for orientation, figure in enumerate(geometry.orientations[piece]):
            if most[piece] >= needed:
                x, y = 2 - figure.cells[:, :2].sum(axis=0)
                suppliers[2 * (1 - y) + x] = piece, orientation
    met = all(least[p] <= needed and (suppliers[:, 0] == p).all() for p in np.flatnonzero(least))
    return suppliers if met and suppliers.min() >= 0 else None
