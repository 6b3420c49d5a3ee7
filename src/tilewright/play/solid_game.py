"""A solid puzzle on the page, to be looked at layer by layer."""

import numpy as np

from tilewright.draw.colours import colour, named_colour
from tilewright.geometry.figure import Figure
from tilewright.play import aims
from tilewright.play.flat_game import FlatGame
from tilewright.play.game import Json


class SolidGame(FlatGame):
    """The page draws each cell about its centre."""

    def description(self) -> Json:
        puzzle = self.puzzle
        pieces = [
            {
                "name": piece.name,
                "colour": colour(number),
                "most": None if most == np.inf else most,
                "orientations": list(map(self._cells, puzzle.orientations[number])),
            }
            for number, (piece, most) in enumerate(
                zip(puzzle.pieces, puzzle.counts[:, 1].tolist(), strict=True)
            )
        ]
        return {
            "kind": "solid",
            "round": puzzle.lattice != "cube",
            "region": self._cells(puzzle.figure),
            "joins": puzzle.surface.joins.tolist(),
            "pieces": pieces,
            "rules": aims.of_shapes(puzzle),
        }

    def _cells(self, figure: Figure) -> Json:
        names = self.puzzle.mark_names
        spots = [
            None if k < 0 else named_colour(names[k], k, letters=True)
            for k in figure.paint[:, 0].tolist()
        ]
        centres = figure.lattice.centres(figure.cells).round(4)
        return {"cells": figure.cells.tolist(), "centres": centres.tolist(), "spots": spots}

    def _marks(self, cells: np.ndarray) -> str:
        return ""
