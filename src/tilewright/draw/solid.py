"""Scenes of cubes and balls: in perspective, and layer by layer."""

import numpy as np
import shapely

from tilewright.draw.colours import colour, named_colour, picture_colours
from tilewright.draw.scene import CLEAR, PAPER, Label, Patch, Scene, arranged, rings
from tilewright.errors import printable
from tilewright.geometry.cells import CellIndex, ordered
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.lattices import SQUARE
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.lattice.tiling import LatticeTiling

# Seen from the right (+x), the front (−y) and above (+z).
VIEW = np.array([(0.92, -0.26), (0.46, 0.42), (0.0, 0.95)])
_DISC = rings(shapely.Point(0, 0).buffer(0.7, quad_segs=8))[0]
FACES = [
    ((0, 0, 1), [(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)], 1.0),
    ((0, -1, 0), [(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)], 0.88),
    ((1, 0, 0), [(1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)], 0.72),
]


def body_scene(lattice: Lattice, cells: np.ndarray, fills: list[str]) -> Scene:
    if not lattice.contacts and len(cells):
        return _cubes_scene(cells, fills)
    nearness = cells[:, :3] @ np.cross(*VIEW.T)
    balls = (Patch([cells[k, :3] @ VIEW + _DISC], fills[k], 0.5) for k in np.argsort(nearness))
    return Scene(list(balls), [])


def _cubes_scene(cells: np.ndarray, fills: list[str]) -> Scene:
    """The faces that can be seen, painted from the back."""
    index = CellIndex(ordered(cells), 1)
    open_faces = [index.find(cells + np.append(normal, 0)) < 0 for normal, _, _ in FACES]
    patches = [
        Patch(
            [(cells[k, :3] + np.array([*corners, corners[0]])) @ VIEW],
            shaded(fills[k], light),
            0.5,
        )
        for k in np.lexsort((cells[:, 0], -cells[:, 1], cells[:, 2]))
        for (_, corners, light), is_open in zip(FACES, open_faces, strict=True)
        if is_open[k]
    ]
    return Scene(patches, [])


def board_scene(puzzle: ShapePuzzle, given: np.ndarray) -> Scene:
    """The region; and if there are placements, its layers with their grid and those on it."""
    region = body_scene(puzzle.frame.lattice, puzzle.cells, fills(puzzle, puzzle.figure, PAPER))
    if not len(given):
        return region
    colours = list(map(colour, given[:, 0].tolist()))
    layers = _layers_scene(puzzle, given, puzzle.unchecked_owners(given), colours, ruled=True)
    return arranged([region, layers], columns=2, gap=1)


def tiling_scene(tiling: LatticeTiling) -> Scene:
    cells, owners, fills = tiling.puzzle.cells, tiling.owners(), picture_colours(tiling)
    filled = np.flatnonzero(owners >= 0)
    whole = body_scene(
        tiling.puzzle.frame.lattice, cells[filled], [fills[o] for o in owners[filled]]
    )
    layers = _layers_scene(tiling.puzzle, tiling.table, owners, fills, ruled=False)
    return arranged([whole, layers] if len(filled) else [layers], columns=2, gap=1)


def _layers_scene(
    puzzle: ShapePuzzle, table: np.ndarray, owners: np.ndarray, fills: list[str], ruled: bool
) -> Scene:
    cells, names, layers = puzzle.cells, puzzle.names, []
    outline = _discs if puzzle.frame.lattice.contacts else _squares
    for z in np.unique(cells[:, 2]):
        here = cells[:, 2] == z
        flat, scene = cells[here][:, [0, 1, 3]], Scene([], [])
        scene.patches.append(Patch(outline(flat), PAPER))
        scene.patches.extend(Patch(outline(cell[None]), CLEAR, 0.25) for cell in flat if ruled)
        for owner in np.setdiff1d(owners[here], [-1]):
            own, name = flat[owners[here] == owner], names[table[owner, 0]]
            scene.patches.append(Patch(outline(own), fills[owner], title=name))
            if len(name) <= 3:
                scene.labels.extend(
                    Label(x + 0.5, y + 0.5, printable(name), 0.35) for x, y, _ in own
                )
        layers.append(scene.captioned(f"z = {z}", 0.35))
    return arranged(layers, gap=0.5)


def _squares(cells: np.ndarray) -> list[np.ndarray]:
    return rings(Figure(SQUARE, cells).outline)


def _discs(cells: np.ndarray) -> list[np.ndarray]:
    return [cell[:2] + 0.5 + _DISC for cell in cells]


def shaded(fill: str, light: float) -> str:
    return "#" + bytes(round(channel * light) for channel in bytes.fromhex(fill[1:])).hex()


def fills(puzzle: ShapePuzzle, figure: Figure, plain: str) -> list[str]:
    """By cube, its own colour if it has one."""
    names = puzzle.mark_names
    return [plain if k < 0 else named_colour(names[k], k, letters=True) for k in figure.paint[:, 0]]
