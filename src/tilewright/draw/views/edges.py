"""Edge puzzles, which print as tile lists."""

from collections.abc import Sequence

import numpy as np
import shapely

from tilewright.draw.challenge import beside_pieces
from tilewright.draw.edges import tiles_scene
from tilewright.draw.scene import Scene
from tilewright.draw.views.view import AnyView, Form
from tilewright.draw.weights import weights_text
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.edges.tile_list import tile_list


class View(AnyView[EdgePuzzle]):
    plural = "edge puzzles"
    heading = "Layout {}:"

    def scene(self, tiling: Layout) -> Scene:
        return tiles_scene(self.puzzle, tiling.board, named=True)

    def challenge_scene(self, given: np.ndarray) -> Scene:
        puzzle = self.puzzle
        if not len(given):
            return tiles_scene(puzzle, puzzle.tiles)
        board = self.scene(Layout(puzzle, given))
        return beside_pieces(board, puzzle, given, lambda k: tiles_scene(puzzle, [puzzle.tiles[k]]))

    def texts(self, tilings: Sequence[Layout], style: str | None) -> list[str]:
        return [tile_list(self.puzzle, layout.board) for layout in tilings]

    def puzzle_text(self) -> str:
        return tile_list(self.puzzle)

    def weights_text(self, weights: np.ndarray) -> str | None:
        """A lattice is printed with its first row at the bottom, and a board with it on top."""
        return weights_text(self.puzzle, weights.reshape(self.puzzle.rows, -1)[::-1].ravel())

    @property
    def has_marks(self) -> bool:
        return True

    def region_form(self) -> Form:
        puzzle = self.puzzle
        return Form(shapely.box(-0.5, 0.5 - puzzle.rows, puzzle.columns - 0.5, 0.5), Scene([], []))

    def piece_form(self, piece: int, orientation: int, position: list[int]) -> Form:
        tile, centre = self.puzzle.tiles[piece], np.array(position) * (1, -1)
        marks = tiles_scene(self.puzzle, [tile.lying(tile.orientations[orientation])])
        return Form(shapely.box(*centre - 0.5, *centre + 0.5), marks.shifted(centre))
