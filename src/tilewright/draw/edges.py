"""Scenes of edge-matching tiles: each side a triangle in its label's colour."""

from collections.abc import Sequence

import numpy as np

from tilewright.draw.colours import named_colour
from tilewright.draw.scene import LABEL_WIDTH, PAPER, Label, Patch, Scene
from tilewright.errors import printable
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import Tile

MOST_NAMED = 1_000
_CORNERS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1), (-1, 1)]) * 0.48


def tiles_scene(puzzle: TilePuzzle, tiles: Sequence[Tile | None], named: bool = False) -> Scene:
    """If `named`, each tile has its name at its centre."""
    scene = Scene([], [])
    for place, tile in enumerate(tiles):
        centre = np.array([place % puzzle.columns, -(place // puzzle.columns)])
        if tile is None:
            scene.patches.append(Patch([_CORNERS[::-1] + centre], PAPER, 0.5))
            continue
        for side, label in enumerate(tile.shows()):
            ends = _CORNERS[side : side + 2] + centre
            fill = named_colour(label, puzzle.pairs[label])
            scene.patches.append(
                Patch([np.array([centre, ends[1], ends[0], centre])], fill, 0.5, tile.name)
            )
            x, y = centre + 0.66 * (ends.mean(axis=0) - centre)
            scene.labels.append(Label(x, y, label, min(0.17, 0.3 / LABEL_WIDTH / len(label))))
        if named and len(tiles) <= MOST_NAMED:
            name = printable(tile.name)
            scene.patches.append(Patch([_CORNERS[::-1] * 0.3 + centre], PAPER, 0.3, tile.name))
            x, y = centre
            scene.labels.append(Label(x, y, name, min(0.15, 0.26 / LABEL_WIDTH / len(name))))
    return scene
