"""Puzzles on a lattice, flat or solid."""

from collections.abc import Sequence

import numpy as np
import shapely

from tilewright.draw import flat, grid_text, legends, solid
from tilewright.draw.challenge import beside_pieces
from tilewright.draw.colours import colour
from tilewright.draw.marks import marks_scene, sole_colour
from tilewright.draw.scene import Scene
from tilewright.draw.views.view import AnyView, Form
from tilewright.draw.weights import weights_text
from tilewright.errors import InputError
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattices import CUBE, SQUARE
from tilewright.puzzle.lattice.puzzle import LatticePuzzle
from tilewright.puzzle.lattice.tiling import LatticeTiling

MOST_CELLS_TO_MAKE = 100_000


class View(AnyView[LatticePuzzle]):
    @property
    def _is_solid(self) -> bool:
        return self.puzzle.frame.lattice.dimension == 3

    def scene(self, tiling: LatticeTiling) -> Scene:
        if self._is_solid:
            return solid.tiling_scene(tiling)
        scene = flat.tiling_scene(tiling)
        return legends.with_key(scene, self.puzzle, tiling.table) if self.has_marks else scene

    def challenge_scene(self, given: np.ndarray) -> Scene:
        board_scene = solid.board_scene if self._is_solid else flat.board_scene
        board = legends.with_zones(board_scene(self.puzzle, given), self.puzzle)
        return beside_pieces(board, self.puzzle, given, self._piece_scene)

    def _piece_scene(self, piece: int) -> Scene:
        if not self._is_solid:
            return flat.piece_scene(self.puzzle, piece)
        figure = self.puzzle.orientations[piece][0]
        fills = solid.fills(self.puzzle, figure, colour(piece))
        return solid.body_scene(figure.lattice, figure.cells, fills)

    def require_style(self, style: str) -> None:
        grid_text.require_style(self.puzzle, style)

    def texts(self, tilings: Sequence[LatticeTiling], style: str | None) -> list[str]:
        return grid_text.texts(self.puzzle, tilings, style)

    def puzzle_text(self) -> str:
        return grid_text.puzzle_text(self.puzzle)

    def weights_text(self, weights: np.ndarray) -> str | None:
        return weights_text(self.puzzle, weights)

    @property
    def has_marks(self) -> bool:
        return self.puzzle.is_marked

    def silhouette(self) -> shapely.Geometry | None:
        puzzle = self.puzzle
        if self._is_solid or puzzle.is_marked or puzzle.optional is not None:
            return None
        if legends.zones_of(puzzle):
            return None
        return puzzle.frame.shape(puzzle.figure)

    def region_form(self) -> Form:
        puzzle = self.puzzle
        if self._is_solid and puzzle.frame.lattice is not CUBE:
            raise InputError(f"pieces of the {puzzle.lattice} lattice cannot be made; cubes can")
        cells = max(puzzle.figure.size, puzzle.areas.max())
        if cells > MOST_CELLS_TO_MAKE:
            raise InputError(
                f"it has {cells:,} cells to make, past the limit of {MOST_CELLS_TO_MAKE:,}"
            )
        return self._form(puzzle.figure, np.zeros(2), spot=1)

    def piece_form(self, piece: int, orientation: int, position: list[int]) -> Form:
        slide = np.array(position) @ np.array(self.puzzle.frame.lattice.translations)
        return self._form(self.puzzle.orientations[piece][orientation], slide[:2], spot=0.4)

    def _form(self, figure: Figure, slide: np.ndarray, spot: float) -> Form:
        if figure.lattice is CUBE:
            below = Figure(SQUARE, np.unique(figure.cells[:, [0, 1, 3]], axis=0))
            return Form(below.outline, Scene([], []), figure.cells[:, :3])
        basis = figure.lattice.basis
        return Form(
            shapely.transform(figure.outline, lambda points: points @ basis + slide),
            marks_scene(self.puzzle, figure, spot).mapped(basis, 1).shifted(slide),
            fill=sole_colour(self.puzzle, figure),
        )
