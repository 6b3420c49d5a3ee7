"""Dissections: polygons at any place and angle."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from tilewright.draw import polygons
from tilewright.draw.challenge import beside_pieces
from tilewright.draw.scene import Scene
from tilewright.draw.views.view import AnyView, Form
from tilewright.errors import printable
from tilewright.puzzle.free.cover import DissectionPuzzle, FreeTiling


class View(AnyView[DissectionPuzzle]):
    plural = "dissections"

    def scene(self, tiling: FreeTiling) -> Scene:
        return self._board(tiling.table)

    def challenge_scene(self, given: np.ndarray) -> Scene:
        return beside_pieces(self._board(given), self.puzzle, given, self._piece_scene)

    def _board(self, table: np.ndarray) -> Scene:
        puzzle = self.puzzle
        shapes = [puzzle.placed_shape(*row) for row in table.tolist()]
        return polygons.placed_scene(puzzle.outline, shapes, table[:, 0].tolist(), puzzle.names)

    def _piece_scene(self, piece: int) -> Scene:
        return polygons.piece_scene(self.puzzle.shapes[piece], piece, self.puzzle.names[piece])

    def texts(self, tilings: Sequence[FreeTiling], style: str | None) -> list[str]:
        tables = (tiling.table.tolist() for tiling in tilings)
        return ["\n".join(_line(self.puzzle, *row) for row in table) for table in tables]

    def puzzle_text(self) -> str:
        puzzle = self.puzzle
        lines = [f"region: {shapely.to_wkt(puzzle.outline, puzzle.digits)}"]
        for name, shape, (least, most) in zip(
            puzzle.names, puzzle.shapes, puzzle.counts, strict=True
        ):
            copies = (
                f"{least:g}" if least == most else f"{least:g} to {most:g}".replace("inf", "any")
            )
            title = printable(name) if copies == "1" else f"{printable(name)} × {copies}"
            lines.append(f"{title}: {shapely.to_wkt(shape, puzzle.digits)}")
        return "\n".join(lines)

    def silhouette(self) -> shapely.Geometry:
        return self.puzzle.outline

    @property
    def rim(self) -> float:
        return float(self.puzzle.outline.area**0.5 / 12)

    def region_form(self) -> Form:
        return Form(self.puzzle.outline, Scene([], []))

    def piece_form(self, piece: int, orientation: int, position: list[int]) -> Form:
        return Form(self.puzzle.placed_shape(piece, orientation, *position), Scene([], []))


@lru_cache(maxsize=2**14)
def _line(puzzle: DissectionPuzzle, piece: int, *rest: int) -> str:
    shape = shapely.transform(
        puzzle.placed_shape(piece, *rest), lambda points: points.round(puzzle.digits) + 0.0
    )
    return f"{printable(puzzle.names[piece])}: {shapely.to_wkt(shape, -1)}"
