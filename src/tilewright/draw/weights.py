"""Integer weights on a region's cells, as a picture and as text."""

import textwrap

import numpy as np

from tilewright.draw.colours import PALETTE
from tilewright.draw.grid_text import cell_grid
from tilewright.draw.scene import LABEL_WIDTH, PAPER, Label, Patch, Scene, arranged
from tilewright.geometry.lattices import SQUARE
from tilewright.puzzle.lattice.shapes import ShapePuzzle

MOST_DRAWN = 10_000
MOST_LABELLED = 1_700
MOST_PRINTED = 6_400
BELOW_ZERO, ABOVE_ZERO = PALETTE[2], PALETTE[1]
LINE = 64
"""Characters in a line of a caption."""


def weights_scene(puzzle: ShapePuzzle, weights: np.ndarray) -> Scene:
    """Cubes are drawn by layers. Of a huge region, only the part at its first weight is drawn."""
    cells, reach = puzzle.cells, max(1, int(abs(weights).max()))
    if len(cells) > MOST_DRAWN:
        away = abs(cells[:, :-1] - cells[np.argmax(weights != 0), :-1]).max(axis=1)
        near = np.argsort(away, kind="stable")[:MOST_DRAWN]
        cells, weights = cells[near], weights[near]
    if len(puzzle.axes) == 2:
        corners = puzzle.frame.outward(puzzle.frame.lattice.cell_corners(cells))
        scene = _cells_scene(corners, weights, reach)
    else:
        corners, z = SQUARE.cell_corners(cells[:, [0, 1, 3]]) @ SQUARE.basis, cells[:, 2]
        layers = [
            _cells_scene(corners[z == k], weights[z == k], reach).captioned(f"z = {k}", 0.35)
            for k in np.unique(z)
        ]
        scene = arranged(layers, gap=0.5)
    if len(cells) < len(puzzle.cells):
        return captioned(scene, f"{len(cells):,} of the {len(puzzle.cells):,} cells")
    return scene


def _cells_scene(corners: np.ndarray, weights: np.ndarray, reach: int) -> Scene:
    closed, values = np.concatenate([corners, corners[:, :1]], axis=1), weights.tolist()
    patches = [
        Patch([ring], _shade(value / reach), 0.5, str(value))
        for ring, value in zip(closed, values, strict=True)
    ]
    if len(values) > MOST_LABELLED:
        return Scene(patches, [])
    centres, sides = corners.mean(axis=1), np.diff(closed[0], axis=0)
    inward = (centres[0] - corners[0])[:, ::-1] * (1, -1)
    radius = (abs((sides * inward).sum(axis=1)) / np.hypot(*sides.T)).min()
    height = min(0.85, 2.6 / (len(str(reach)) + 1)) * radius
    labels = [
        Label(x, y, str(value).replace("-", "−"), height)
        for (x, y), value in zip(centres.tolist(), values, strict=True)
        if value
    ]
    return Scene(patches, labels)


def _shade(share: float) -> str:
    ends = PAPER, BELOW_ZERO if share < 0 else ABOVE_ZERO
    pale, full = (np.array([*bytes.fromhex(colour[1:])]) for colour in ends)
    depth = share and 0.3 + 0.7 * abs(share)
    return "#" + np.rint(pale + depth * (full - pale)).astype(np.uint8).tobytes().hex()


def captioned(scene: Scene, *sentences: str) -> Scene:
    width, tall = np.ptp(scene.bounds, axis=0)
    height = max(0.75 * width, 0.9 * min(width, tall), tall / 2) / (LINE * LABEL_WIDTH * 0.85)
    for line in ("", *(line for each in sentences for line in textwrap.wrap(each, LINE))):
        scene = scene.captioned(line, height if line else height / 3)
    return scene


def weights_text(puzzle: ShapePuzzle, weights: np.ndarray) -> str | None:
    """None if the region is too large, or its cells too small for a character each."""
    if len(weights) > MOST_PRINTED or len(puzzle.frame.lattice.kinds) > 2:
        return None
    if (places := cell_grid(puzzle.figure)) is None:
        return None
    marks = [*map(str, weights.tolist()), "", ""]
    width = max(map(len, marks))
    rows = (" ".join(marks[cell].rjust(width) for cell in row) for row in places.tolist())
    return "\n".join(row.rstrip() for row in rows)
