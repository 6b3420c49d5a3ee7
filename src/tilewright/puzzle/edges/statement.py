"""An edge puzzle's tiles and board, and the puzzle of marked squares that they make.

The lattice's y is the row, so it runs down the page. The lattice's anticlockwise turns are then
the tiles' clockwise ones, a square's sides come in a tile's order, and cells come in board order.

An *arrangement* is like a table, but gives each tile's clockwise turns in place of its
orientation, with 4 added if it is turned over. Its rows are: tile, turns, column, row.
"""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache, partial
from types import MappingProxyType
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError, WrongTiling, about, choose, quoted
from tilewright.geometry.figure import Figure, Frame
from tilewright.geometry.lattices import SQUARE
from tilewright.geometry.looks import Isometry
from tilewright.geometry.notations import rectangle
from tilewright.limits import require
from tilewright.model.geometry import LatticeGeometry
from tilewright.model.seams import seam_width
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.goals import CELL_GOALS, GOALS
from tilewright.puzzle.labels import (
    Match,
    checked_label,
    checked_match,
    partner,
    require_matchable,
    spelt,
)
from tilewright.puzzle.lattice.kind import LatticeKind
from tilewright.puzzle.lattice.shapes import SeamPlan
from tilewright.puzzle.piece import MOVES, Piece, bounds, distinct_names
from tilewright.puzzle.protocol import SavedPlacement

_UNIT_SQUARE = rectangle(1, 1)


class _Board(Frame):
    """In pictures, the place in a column and a row has its centre at (column, −row)."""

    def outward(self, points: np.ndarray) -> np.ndarray:
        return (points - 0.5) * (1, -1) + 0.0


@dataclass(frozen=True, eq=False, repr=False)
class TilePuzzle(LatticeKind):
    tiles: Sequence[Tile]
    rows: int = 0
    columns: int = 0
    _: KW_ONLY
    match: Match = "case"
    border: str | None = None
    name: str = "puzzle"
    source: str = ""
    moves: str = "turn"
    goal: str = "cover"

    axes = ("column", "row")
    lattice = "edge-matching"
    piece_word = "tile"
    frame = _Board(SQUARE, np.zeros(2))
    # What other puzzles on a lattice may state, and this one does not:
    cell_size = None
    optional = None
    symmetry = ()
    rules = ()
    wrap = ()
    lies_on = MappingProxyType({})

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        tiles = [tile if isinstance(tile, Tile) else Tile(tile) for tile in self.tiles]
        settle("moves", choose("moves", self.moves, MOVES))
        settle("goal", choose("goal", self.goal, CELL_GOALS))
        if self.goal not in ("cover", "max-area"):
            raise InputError("an edge puzzle takes no goal but cover or max-area")
        tiles = [
            replace(t, moves=self.moves) if t.moves == "turn" or self.moves == "slide" else t
            for t in tiles
        ]
        if not tiles:
            raise InputError("there are no tiles")
        require("max_pieces", len(tiles), "there are {} tiles")
        names = distinct_names([tile.name for tile in tiles])
        settle("tiles", tuple(replace(t, name=n) for t, n in zip(tiles, names, strict=True)))
        settle("match", checked_match(self.match))
        goal, supplied = GOALS[self.goal], any(tile.count is not None for tile in tiles)
        rows, columns = self.rows, self.columns
        if not (min(rows, columns) > 0 and (supplied or not goal.covers)):
            copies = np.array([bounds(tile.count, (1, 1)) for tile in tiles])
            if np.ptp(copies, axis=1).any():
                raise InputError("with spare tiles, give the board's rows and columns, as in 3x4")
            rows, columns = _board(int(copies[:, 0].sum()), rows, columns)
        require("max_cells", rows * columns, "the board has {} places")
        settle("rows", rows)
        settle("columns", columns)
        if self.border is not None:
            with about("border"):
                settle("border", checked_label(self.border))
        require_matchable(self.labels, self.match, self.border)
        for number in np.flatnonzero(self.pinned & (self.places >= rows * columns))[:1]:
            raise InputError(
                f"the fixed tile {quoted(names[number])} is listed beyond the last place"
            )

    def __repr__(self) -> str:
        return f"<EdgePuzzle {self.name!r}: {self.rows}x{self.columns}>"

    @cached_property
    def names(self) -> list[str]:
        return [tile.name for tile in self.tiles]

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(
            Piece(_UNIT_SQUARE, t.name, t.count, t.moves, fixed=t.fixed) for t in self.tiles
        )

    @cached_property
    def figure(self) -> Figure:
        return Figure(SQUARE, rectangle(self.columns, self.rows))

    @cached_property
    def drawn(self) -> tuple[Figure, ...]:
        """Each tile in its first orientation. A fixed one is at the place where it is listed."""
        number = {label: k for k, label in enumerate(self.labels)}
        figures = []
        for tile, place in zip(self.tiles, self.given[:, 2:].tolist(), strict=True):
            marks = tuple(number[label] for label in tile.shows(tile.orientations[0]))
            figures.append(_marked_square(marks, *(place if tile.fixed else (0, 0))))
        return tuple(figures)

    @property
    def backs(self) -> tuple[Figure, ...]:
        return self.drawn

    @property
    def mark_names(self) -> list[str]:
        return self.labels

    @property
    def seam_plan(self) -> SeamPlan:
        """The seams between columns, then those between rows. Every label has its rows."""
        sides = self.surface.seams
        sides = sides[np.argsort(sides[:, 1], kind="stable")]
        return SeamPlan(sides, len(self.labels), self._seam_width, full=self.goal == "cover")

    @cached_property
    def _most_placements(self) -> int:
        return self.rows * self.columns * sum(len(tile.orientations) for tile in self.tiles)

    @property
    def _seam_width(self) -> int:
        return seam_width(len(self.labels), self._most_placements)

    @property
    def centres(self) -> np.ndarray:
        return self.frame.centres(self.cells)

    def require_room(self, geometry: LatticeGeometry) -> None:
        """Most of the entries are in the rows of the seams."""
        entries = self._most_placements * (2 * self._seam_width + 4)
        require("max_nonzeros", entries, "the model would have up to {} non-zeros")

    @cached_property
    def isometries(self) -> list[Isometry]:
        """The turns of the whole board, and its mirrors only if some tile may be turned over."""
        flips = any(tile.moves == "flip" for tile in self.tiles)
        return [each for each in super().isometries if flips or np.linalg.det(each.matrix) > 0]

    @cached_property
    def places(self) -> np.ndarray:
        """By tile, where its first copy is listed. It takes a place for each copy that it needs."""
        copies = np.maximum(self.counts[:, 0], 1).astype(np.int64)
        return np.cumsum(copies) - copies

    @property
    def is_rearranged(self) -> bool:
        """Whether swaps and turns lead from the tiles as listed to every layout."""
        once = (self.counts == 1).all() and len(self.tiles) == len(self.required)
        return bool(once and self.goal == "cover" and all(t.moves != "flip" for t in self.tiles))

    def partner(self, label: str) -> str:
        return partner(label, self.match)

    @cached_property
    def labels(self) -> list[str]:
        return sorted({label for tile in self.tiles for label in tile.sides})

    @cached_property
    def pairs(self) -> dict[str, int]:
        """A number for each label, which its partner shares."""
        firsts = sorted({min(label, self.partner(label)) for label in self.labels})
        number = {label: k for k, label in enumerate(firsts)}
        return {label: number[min(label, self.partner(label))] for label in self.labels}

    def describe(self, piece: int, orientation: int) -> str:
        tile = self.tiles[piece]
        return "shows " + " ".join(map(spelt, tile.shows(tile.orientations[orientation])))

    @property
    def given(self) -> np.ndarray:
        """The arrangement in which the tiles are listed."""
        tile, place = np.arange(len(self.tiles)), self.places
        turns = [tile.turns for tile in self.tiles]
        return np.column_stack([tile, turns, place % self.columns, place // self.columns])

    def arrangement(self, table: np.ndarray) -> np.ndarray:
        """A table, with each tile's turns in place of its orientation."""
        turns = [self.tiles[tile].orientations[k] for tile, k in table[:, :2].tolist()]
        return np.column_stack([table[:, 0], turns, table[:, 2:]]).astype(np.int64)

    def table_of(self, arrangement: np.ndarray) -> np.ndarray:
        """The reverse. Raises WrongTiling if a tile lies in a way that it may not."""
        orientations = []
        for number, turns in arrangement[:, :2].tolist():
            with about(f"tile {quoted(self.names[number])}"):
                orientations.append(self.tiles[number].orientation(turns))
        table = np.column_stack([arrangement[:, 0], orientations, arrangement[:, 2:]])
        return table.astype(np.int64)

    def describe_bare(self, cell: int) -> str:
        return f"no tile fits at {self.describe_cell(cell)}"

    def describe_cell(self, cell: int) -> str:
        return f"row {cell // self.columns}, column {cell % self.columns}"

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        flipped, turns = divmod(self.tiles[piece].orientations[orientation], 4)
        saved: dict[str, Any] = {"row": position[1], "column": position[0], "turns": turns}
        return saved | {"flipped": True} if flipped else saved

    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        if saved.row is None or saved.column is None:
            raise InputError("it has no row and column")
        if saved.row not in range(self.rows) or saved.column not in range(self.columns):
            raise WrongTiling("it is off the board")
        orientation = self.tiles[piece].orientation(saved.turns % 4 + 4 * saved.flipped)
        return [piece, orientation, saved.column, saved.row]


@lru_cache(maxsize=4096)
def _marked_square(marks: tuple[int, ...], column: int, row: int) -> Figure:
    """Cached, since a figure remembers its turns, and a script may make puzzle after puzzle."""
    square = _square(column, row)
    middles = SQUARE.mark_points(square.cells)[0, 1:]
    return square.marked(np.column_stack([middles, marks]))


@lru_cache(maxsize=16)
def _square(column: int, row: int) -> Figure:
    return Figure(SQUARE, shapely.box(column, row, column + 1, row + 1))


def _board(tiles: int, rows: int, columns: int) -> tuple[int, int]:
    if not rows and not columns:
        rows = columns = math.isqrt(tiles)
        if rows * columns != tiles:
            raise InputError(
                f"{tiles} tiles do not fill a square board; give its rows and columns, as in 3x4"
            )
    rows, columns = rows or tiles // columns, columns or tiles // rows
    if rows < 1 or rows * columns != tiles:
        raise InputError(
            f"{tiles} tiles do not fill a {rows}x{columns} board; "
            "give spare or repeated tiles a count"
        )
    return rows, columns
