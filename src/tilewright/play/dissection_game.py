"""A dissection on the page.

On the screen y runs down, and the region is `SPAN` across with its middle at the origin. A
placement there is a piece, an orientation and its centre; `replies.d.ts` gives their units.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely

from tilewright.draw.colours import colour
from tilewright.draw.scene import rings
from tilewright.errors import InputError, WrongTiling, quoted
from tilewright.geometry.rings import Rings, as_complex, as_pairs, edges_of
from tilewright.play import aims
from tilewright.play.game import Json, Rows
from tilewright.play.outlines import path_of
from tilewright.play.piece_game import PieceGame
from tilewright.puzzle.free.cover import DissectionPuzzle
from tilewright.puzzle.free.cover_verify import MARGIN
from tilewright.puzzle.model import PuzzleModel
from tilewright.tasks.hints.polygons import PolygonHints
from tilewright.tasks.hints.shapes import Hints

SPAN = 100
STEP, ANGLE_UNIT = 1e-6, 1e-6
"""Of a centre on the screen, and of an angle in degrees."""
FULL_TURN = round(360 / ANGLE_UNIT)
TURNS = (90, 60, 45, 30, 15)
"""A click turns a piece by the first of these that lays all edges parallel, or by the last."""
MOST_VERTICES, MOST_PLACED = 3000, 2000


class DissectionGame(PieceGame[DissectionPuzzle]):
    def __init__(self, puzzle: DissectionPuzzle, model: PuzzleModel | None = None) -> None:
        super().__init__(puzzle, model)
        geometry = puzzle.geometry
        if (
            sum(len(ring) for own in (geometry.region, *geometry.shapes) for ring in own)
            > MOST_VERTICES
        ):
            raise InputError(f"the page plays shapes of at most {MOST_VERTICES:,} vertices in all")
        left, bottom, right, top = puzzle.outline.bounds
        self._middle = complex(left + right, bottom + top) / 2
        self._scale = SPAN / max(right - left, top - bottom)
        # A piece cannot be laid more exactly than the page's steps allow.
        finest = 100 * STEP / self._scale
        if geometry.tolerance < finest:
            self.puzzle = replace(puzzle, tolerance=finest)

    @cached_property
    def model(self) -> PuzzleModel:
        """Its matrix is built only if added constraints call for it."""
        return self._model or PuzzleModel.of(self.puzzle)

    @cached_property
    def _hints(self) -> Hints:
        has_columns = self._model is not None or not self.puzzle.geometry.columns_need_search
        return Hints(self.model) if has_columns else PolygonHints(self.model)

    @cached_property
    def _fixed(self) -> np.ndarray:
        return self._rows_of(self.puzzle.fixed_table())

    def table_of(self, position: np.ndarray) -> np.ndarray:
        piece, (angle, flipped) = position[:, 0], np.divmod(position[:, 1], 2)
        turn = np.exp(-1j * np.radians(angle * ANGLE_UNIT))
        centre = np.conj(as_complex(position[:, 2:])) * STEP / self._scale + self._middle
        return self.puzzle.geometry.centred(piece, flipped, turn, centre)

    def _rows_of(self, table: np.ndarray) -> np.ndarray:
        real = table[:, 2:] * self.puzzle.geometry.units
        centre = self._on_screen(as_complex(real)) / STEP
        angle = np.round(-real[:, 2] / ANGLE_UNIT) % FULL_TURN
        return np.column_stack([table[:, 0], 2 * angle + table[:, 1], centre.round()]).astype(int)

    def _on_screen(self, points: np.ndarray, origin: complex | None = None) -> np.ndarray:
        return (
            as_pairs(np.conj(points - (self._middle if origin is None else origin))) * self._scale
        )

    def _loops(self, polygon: Rings, origin: complex | None = None) -> list[list[list[float]]]:
        return [self._on_screen(ring, origin).round(7).tolist() for ring in polygon]

    def _path(self, shape: shapely.Geometry) -> str:
        return path_of(self._on_screen(as_complex(ring)) for ring in rings(shape))

    def description(self) -> Json:
        geometry, region = self.puzzle.geometry, self.puzzle.outline
        corners = self._on_screen(edges_of(geometry.region)[0])
        outlines = [
            {
                "rings": self._loops(own, centre),
                "turns": moves in ("turn", "flip"),
                "flips": moves == "flip",
            }
            for own, centre, moves in zip(
                geometry.shapes, geometry.centroids, geometry.moves, strict=True
            )
        ]
        return {
            "kind": "free",
            "pieces": list(map(self._piece, range(len(outlines)))),
            "outlines": outlines,
            "walls": self._loops(geometry.region),
            "region": self._path(region),
            "box": [*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist()],
            "steps": [[STEP, 0], [0, STEP]],
            "angleUnit": ANGLE_UNIT,
            "rules": [f"{aims.GOALS[self.puzzle.goal]}."],
        } | {"grid": "", "optional": "", "zones": "", "paint": [], "joins": []}

    def _piece(self, number: int) -> Json:
        puzzle, centre = self.puzzle, self.puzzle.geometry.centroids[number]
        circle = shapely.get_coordinates(shapely.maximum_inscribed_circle(puzzle.shapes[number]))
        middle, rim = self._on_screen(as_complex(circle), centre)
        corners = edges_of(puzzle.geometry.shapes[number])[0]
        half = float(np.abs(corners - corners[:, None]).max() * self._scale / 2)
        room = [*middle.tolist(), math.dist(middle, rim)]
        as_drawn = {"path": "", "box": [-half, -half, half, half], "room": room}
        most = float(puzzle.counts[number, 1])
        return {
            "name": puzzle.names[number],
            "colour": colour(number),
            "most": None if most == np.inf else most,
            "fixed": bool(puzzle.pinned[number]),
            "angle": self._turn,
            "orientations": [as_drawn | {"centre": [0, 0], "look": 0, "paint": []}],
        }

    @cached_property
    def _turn(self) -> int:
        geometry = self.puzzle.geometry
        starts, ends = edges_of(
            [ring for own in (geometry.region, *geometry.shapes) for ring in own]
        )
        headings = np.degrees(np.angle(ends - starts))
        suiting = (t for t in TURNS if np.abs((headings + t / 2) % t - t / 2).max() < 1)
        return next(suiting, TURNS[-1])

    def _any_orientation(self, piece: int) -> int:
        moves, chance = self.puzzle.geometry.moves[piece], self._chance
        degrees = chance.randrange(0, 360, self._turn) if moves in ("turn", "flip") else 0
        return 2 * round(degrees / ANGLE_UNIT) + (chance.randrange(2) if moves == "flip" else 0)

    def position(self, rows: Rows) -> np.ndarray:
        if any(len(row) != 4 for row in rows):
            raise InputError("the request cannot be read: a placement has 4 numbers")
        if len(rows) > MOST_PLACED or any(abs(value) > 2**31 for row in rows for value in row):
            raise InputError("a position has a number out of range")
        position = np.array(rows, dtype=np.int64).reshape(-1, 4)
        if (
            (position[:, :2] < 0) | (position[:, :2] >= (len(self.puzzle.names), 2 * FULL_TURN))
        ).any():
            raise InputError("a position has a piece or an orientation that the puzzle has not")
        return self.checked(position)

    def checked(self, table: np.ndarray) -> np.ndarray:
        puzzle = self.puzzle
        position = np.concatenate([self._fixed, table[~puzzle.pinned[table[:, 0]]]])
        for piece, orientation in position[:, :2].tolist():
            moves = puzzle.geometry.moves[piece]
            if (orientation % 2 and moves != "flip") or (orientation and moves == "slide"):
                raise WrongTiling("a piece lies in a way that it may not")
        too_often = np.bincount(position[:, 0], minlength=len(puzzle.names)) > puzzle.counts[:, 1]
        if too_often.any():
            raise WrongTiling(f"piece {quoted(puzzle.names[too_often.argmax()])} is used too often")
        return position

    def judge(self, table: np.ndarray) -> Json:
        puzzle, region = self.puzzle, self.puzzle.outline
        shapes = np.array([puzzle.placed_shape(*row) for row in self.table_of(table).tolist()])
        one, other = shapely.STRtree(shapes).query(shapes.astype(object), "intersects")
        twice = shapely.intersection(shapes[one[one < other]], shapes[other[one < other]])
        overlap, outside = self._thick(twice), self._thick(shapely.difference(shapes, region))
        share = min(1.0, (shapely.union_all(shapes) & region).area / region.area)
        solved, text = False, f"{int(100 * share)}% of the region is covered."
        if not (fault := self.fault(table)):
            (solved, text), share = self._scored(table), 1.0
        elif overlap or outside:
            text = "Pieces overlap." if overlap else "A piece sticks out of the region."
        elif share > 0.99:
            text = f"The region is nearly covered, but {fault}."
        marks = self._path(shapely.union_all([*overlap, *outside]))
        return {"solved": solved, "text": text, "share": share, "marks": marks}

    def _thick(self, shapes: np.ndarray) -> list[shapely.Geometry]:
        """Their parts that are thicker than the verifier lets pass."""
        parts = shapely.get_parts(shapes.astype(object))
        cores = shapely.buffer(parts, -MARGIN * self.puzzle.geometry.tolerance)
        return list(parts[~shapely.is_empty(cores)])
