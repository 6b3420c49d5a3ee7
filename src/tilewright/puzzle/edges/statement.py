"""What an edge puzzle states, and what follows from that. `EdgePuzzle` adds its layouts."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from tilewright.errors import InputError, WrongTiling, about, choose, quoted
from tilewright.geometry.looks import Isometry, Looks
from tilewright.limits import require
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.lattice.marks import MATCHES, checked_label, partner
from tilewright.puzzle.piece import MOVES, bounds, distinct_names
from tilewright.puzzle.protocol import AnyPuzzle, SavedPlacement


@dataclass(frozen=True, eq=False, repr=False)
class TilePuzzle(AnyPuzzle):
    tiles: Sequence[Tile]
    rows: int = 0
    columns: int = 0
    _: KW_ONLY
    match: str = "case"
    border: str | None = None
    name: str = "puzzle"
    source: str = ""
    moves: str = "turn"
    goal: str = "cover"

    axes = ("column", "row")
    lattice = "edge-matching"
    cell_size = None
    area_lost = 0.0

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        tiles = [tile if isinstance(tile, Tile) else Tile(tile) for tile in self.tiles]
        settle("moves", choose("moves", self.moves, MOVES))
        settle("goal", choose("goal", self.goal, GOALS))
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
        settle("match", choose("match", self.match, MATCHES))
        goal, supplied = GOALS[self.goal], any(tile.count is not None for tile in tiles)
        counts = np.array(
            [bounds(t.count, (1, 1) if t.fixed else goal.copies) for t in tiles], float
        )
        rows, columns = self.rows, self.columns
        if not (min(rows, columns) > 0 and (supplied or not goal.covers)):
            copies = np.array([bounds(tile.count, (1, 1)) for tile in tiles])
            if np.ptp(copies, axis=1).any():
                raise InputError("with spare tiles, give the board's rows and columns, as in 3x4")
            rows, columns = _board(int(copies[:, 0].sum()), rows, columns)
        require("max_cells", rows * columns, "the board has {} places")
        settle("rows", rows)
        settle("columns", columns)
        settle("counts", counts)
        settle("weights", None if goal.covers else np.ones(len(tiles)))
        settle("conditions", [])
        settle("areas", np.ones(len(tiles), dtype=np.int64))
        settle("required", np.full(rows * columns, goal.covers))
        settle("imposed", [])
        if self.border is not None:
            with about("border"):
                settle("border", checked_label(self.border))
        for label in self.labels:
            self.partner(label)
        for number in np.flatnonzero(self.pinned & (self.places >= rows * columns))[:1]:
            raise InputError(
                f"the fixed tile {quoted(names[number])} is listed beyond the last place"
            )

    def __repr__(self) -> str:
        return f"<EdgePuzzle {self.name!r}: {self.rows}x{self.columns}>"

    @property
    def names(self) -> list[str]:
        return [tile.name for tile in self.tiles]

    @cached_property
    def pinned(self) -> np.ndarray:
        return np.array([tile.fixed for tile in self.tiles])

    @cached_property
    def places(self) -> np.ndarray:
        """By tile, where its first copy is listed. It takes a place for each copy that it needs."""
        copies = np.maximum(self.counts[:, 0], 1).astype(np.int64)
        return np.cumsum(copies) - copies

    @property
    def is_plain(self) -> bool:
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
        return "shows " + " ".join(self.tiles[piece].shows(orientation))

    @cached_property
    def _look_of(self) -> dict[tuple[str, ...], int]:
        shown = dict.fromkeys(t.shows(turns) for t in self.tiles for turns in t.orientations)
        return {sides: look for look, sides in enumerate(shown)}

    @cached_property
    def looks(self) -> Looks:
        look = np.full((len(self.tiles), 8), -1)
        for number, tile in enumerate(self.tiles):
            own = {tile.shows(turns) for turns in tile.orientations}
            look[number] = [self._look_of[s] if s in own else -1 for s in map(tile.shows, range(8))]
        look = look[:, : 8 if any(tile.moves == "flip" for tile in self.tiles) else 4]
        anchor = np.zeros((*look.shape, 2), dtype=np.int64)
        return Looks(look, anchor, np.ones(len(self._look_of), dtype=np.int64), stride=1)

    @cached_property
    def isometries(self) -> list[Isometry]:
        """The clockwise turns of the whole board, and its mirrors if tiles flip. Rows run down."""
        corner = np.array([self.columns - 1, self.rows - 1])
        found = []
        for turns in range(0, self.looks.look.shape[1], 1 if self.rows == self.columns else 2):
            matrix = np.linalg.matrix_power(np.array([[0, -1], [1, 0]]), turns) * (
                1 - turns // 4 * 2,
                1,
            )
            looks = [self._look_of.get(Tile(sides).shows(turns), -1) for sides in self._look_of]
            found.append(Isometry(matrix, -np.minimum(matrix @ corner, 0), np.array(looks)))
        return found

    def centroids(self, table: np.ndarray) -> np.ndarray:
        return table[:, 2:] * (1.0, -1.0) + 0.0

    @property
    def given(self) -> np.ndarray:
        """The tiles as they are listed. Such a *table* has the rows: tile, turns, column, row."""
        tile, place = np.arange(len(self.tiles)), self.places
        turns = [tile.turns for tile in self.tiles]
        return np.column_stack([tile, turns, place % self.columns, place // self.columns])

    def describe_bare(self, cell: int) -> str:
        return f"no tile fits at {self._place(cell)}"

    def _place(self, place: int) -> str:
        return f"row {place // self.columns}, column {place % self.columns}"

    def remarks(self) -> list[str]:
        pairs = ((label, self.partner(label)) for label in self.labels if label != self.border)
        return [f"{one} has no partner {other}" for one, other in pairs if other not in self.labels]

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        return {"row": position[1], "column": position[0], "turns": orientation % 4} | (
            {"flipped": True} if orientation > 3 else {}
        )

    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        if saved.row is None or saved.column is None:
            raise InputError("it has no row and column")
        if saved.row not in range(self.rows) or saved.column not in range(self.columns):
            raise WrongTiling("it is off the board")
        return [piece, saved.turns % 4 + 4 * saved.flipped, saved.column, saved.row]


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
