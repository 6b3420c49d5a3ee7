"""Scenes of flat puzzles and their tilings."""

import numpy as np
import shapely

from tilewright.draw.colours import colour, picture_colours
from tilewright.draw.scene import LABEL_WIDTH, PAPER, Label, Patch, Scene, rings
from tilewright.errors import printable
from tilewright.geometry.figure import Figure
from tilewright.puzzle.statement import ShapePuzzle
from tilewright.puzzle.tiling import Tiling

MOST_LABELS = 300


def region_scene(puzzle: ShapePuzzle) -> Scene:
    frame = puzzle.frame
    patches = [Patch(rings(frame.shape(puzzle.figure)), PAPER)]
    if puzzle.cell_size is not None:
        patches.insert(0, Patch(rings(puzzle.region), "#d5d2ca", line=0.5))
    if puzzle.optional is not None:
        spare = Figure(frame.lattice, puzzle.cells[~puzzle.required])
        patches.append(Patch(rings(frame.shape(spare)), "#ffffff", line=0.5))
    return Scene(patches, [])


def piece_scene(puzzle: ShapePuzzle, piece: int) -> Scene:
    shape = puzzle.frame.shape(puzzle.orientations[piece][0])
    return Scene([Patch(rings(shape), colour(piece), title=puzzle.pieces[piece].name)], [])


def tiling_scene(tiling: Tiling) -> Scene:
    puzzle, frame = tiling.puzzle, tiling.puzzle.frame
    names, table = puzzle.names, tiling.table.tolist()
    shapes = {
        (p, o): frame.shape(puzzle.orientations[p][o]) for p, o in {(r[0], r[1]) for r in table}
    }
    outlines = {key: rings(shape) for key, shape in shapes.items()}
    slides = tiling.table[:, 2:] @ np.array(frame.lattice.translations) * frame.scale
    labelled = len({row[0] for row in table}) > 1 and len(table) <= MOST_LABELS
    tallest = 0.045 * np.ptp(shapely.get_coordinates(frame.shape(puzzle.figure)), axis=0).max()
    scene = region_scene(puzzle)
    for (piece, turn, *_), slide, fill in zip(table, slides, picture_colours(tiling), strict=True):
        scene.patches.append(
            Patch([r + slide for r in outlines[piece, turn]], fill, title=names[piece])
        )
        if labelled:
            scene.labels.append(_label(shapes[piece, turn], slide, names[piece], tallest))
    return scene


def _label(shape: shapely.Geometry, slide: np.ndarray, name: str, tallest: float) -> Label:
    """The name, where the shape has most room for it."""
    centre, rim = shapely.get_coordinates(shapely.maximum_inscribed_circle(shape))
    text = printable(name)[:24]
    height = 1.7 * np.hypot(*(rim - centre)) / np.hypot(LABEL_WIDTH * len(text), 1)
    x, y = centre + slide
    return Label(x, y, text, min(tallest, height))
