"""Scenes of cubes: in perspective, and layer by layer."""

import numpy as np

from tilewright.draw.colours import named_colour, picture_colours
from tilewright.draw.scene import PAPER, Label, Patch, Scene, arranged, rings
from tilewright.errors import printable
from tilewright.geometry.cells import CellIndex, ordered
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattices import SQUARE
from tilewright.puzzle.statement import ShapePuzzle
from tilewright.puzzle.tiling import Tiling

# Seen from the right (+x), the front (−y) and above (+z).
_VIEW = np.array([(0.92, -0.26), (0.46, 0.42), (0.0, 0.95)])
_FACES = [
    ((0, 0, 1), [(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)], 1.0),
    ((0, -1, 0), [(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)], 0.88),
    ((1, 0, 0), [(1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)], 0.72),
]


def cubes_scene(cells: np.ndarray, fills: list[str]) -> Scene:
    """The faces that can be seen, painted from the back."""
    index = CellIndex(ordered(cells), 1)
    open_faces = [index.find(cells + np.append(normal, 0)) < 0 for normal, _, _ in _FACES]
    patches = [
        Patch(
            [(cells[k, :3] + np.array([*corners, corners[0]])) @ _VIEW],
            _shaded(fills[k], light),
            0.5,
        )
        for k in np.lexsort((cells[:, 0], -cells[:, 1], cells[:, 2]))
        for (_, corners, light), is_open in zip(_FACES, open_faces, strict=True)
        if is_open[k]
    ]
    return Scene(patches, [])


def tiling_scene(tiling: Tiling) -> Scene:
    cells, owners, fills = tiling.puzzle.cells, tiling.owners(), picture_colours(tiling)
    layers = []
    for z in np.unique(cells[:, 2]):
        here = cells[:, 2] == z
        flat, scene = cells[here][:, [0, 1, 3]], Scene([], [])
        scene.patches.append(Patch(rings(Figure(SQUARE, flat).outline), PAPER))
        for owner in np.setdiff1d(owners[here], [-1]):
            own, name = flat[owners[here] == owner], tiling.placements[owner].piece
            scene.patches.append(
                Patch(rings(Figure(SQUARE, own).outline), fills[owner], title=name)
            )
            if len(name) <= 3:
                scene.labels.extend(
                    Label(x + 0.5, y + 0.5, printable(name), 0.35) for x, y, _ in own
                )
        layers.append(scene.captioned(f"z = {z}", 0.35))
    filled = np.flatnonzero(owners >= 0)
    whole = [cubes_scene(cells[filled], [fills[o] for o in owners[filled]])] if len(filled) else []
    return arranged([*whole, arranged(layers, gap=0.5)], columns=2, gap=1)


def _shaded(fill: str, light: float) -> str:
    return "#" + bytes(round(channel * light) for channel in bytes.fromhex(fill[1:])).hex()


def fills(puzzle: ShapePuzzle, figure: Figure, plain: str) -> list[str]:
    """By cube, its own colour if it has one."""
    names = puzzle.mark_names
    return [plain if k < 0 else named_colour(names[k], k, letters=True) for k in figure.paint[:, 0]]
