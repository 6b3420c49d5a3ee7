"""Scenes of flat puzzles and their tilings."""

from itertools import product

import numpy as np
import shapely

from tilewright.draw.colours import colour, picture_colours
from tilewright.draw.marks import in_frame, marks_scene
from tilewright.draw.scene import LABEL_WIDTH, PAPER, Label, Patch, Scene, rings
from tilewright.errors import printable
from tilewright.geometry.figure import Figure
from tilewright.puzzle.statement import ShapePuzzle
from tilewright.puzzle.tiling import Tiling

MOST_LABELS = 300


def region_scene(puzzle: ShapePuzzle) -> Scene:
    frame = puzzle.frame
    patches = [Patch(rings(frame.shape(puzzle.figure)), PAPER)]
    patches += in_frame(puzzle, marks_scene(puzzle, puzzle.figure, spot=1)).patches
    if puzzle.cell_size is not None:
        patches.insert(0, Patch(rings(puzzle.region), "#d5d2ca", line=0.5))
    if puzzle.optional is not None:
        spare = Figure(frame.lattice, puzzle.cells[~puzzle.required])
        patches.append(Patch(rings(frame.shape(spare)), "#ffffff", line=0.5))
    return Scene(patches, [])


def piece_scene(puzzle: ShapePuzzle, piece: int) -> Scene:
    shape = puzzle.frame.shape(puzzle.orientations[piece][0])
    marks = in_frame(puzzle, marks_scene(puzzle, puzzle.orientations[piece][0]))
    return Scene(
        [Patch(rings(shape), colour(piece), title=puzzle.pieces[piece].name), *marks.patches],
        marks.labels,
    )


def tiling_scene(tiling: Tiling) -> Scene:
    puzzle, frame = tiling.puzzle, tiling.puzzle.frame
    names, table = puzzle.names, tiling.table.tolist()
    shapes = {
        (p, o): frame.shape(puzzle.orientations[p][o]) for p, o in {(r[0], r[1]) for r in table}
    }
    outlines = {key: rings(shape) for key, shape in shapes.items()}
    marks = {
        (p, o): in_frame(puzzle, marks_scene(puzzle, puzzle.orientations[p][o])) for p, o in shapes
    }
    slides = tiling.table[:, 2:] @ np.array(frame.lattice.translations) * frame.scale
    labelled = len({row[0] for row in table}) > 1 and len(table) <= MOST_LABELS
    tallest = 0.045 * np.ptp(shapely.get_coordinates(frame.shape(puzzle.figure)), axis=0).max()
    scene = Scene([], [])
    for (piece, turn, *_), slide, fill in zip(table, slides, picture_colours(tiling), strict=True):
        own = marks[piece, turn].shifted(slide)
        scene.patches.extend(
            [
                Patch([r + slide for r in outlines[piece, turn]], fill, title=names[piece]),
                *own.patches,
            ]
        )
        scene.labels.extend(own.labels * (len(table) <= MOST_LABELS))
        if labelled and puzzle.pieces[piece].sides is None:
            scene.labels.append(_label(shapes[piece, turn], slide, names[piece], tallest))
    return Scene(
        [*region_scene(puzzle).patches, *_repeats(puzzle, scene), *scene.patches], scene.labels
    )


def _repeats(puzzle: ShapePuzzle, scene: Scene) -> list[Patch]:
    """Paler copies across each join."""
    steps = (
        puzzle.surface.translations
        @ np.array(puzzle.frame.lattice.translations)
        * puzzle.frame.scale
    )
    shifts = [
        times @ steps
        for times in map(np.array, product((-1, 0, 1), repeat=len(steps)))
        if times.any()
    ]
    pale = [
        p._replace(fill=_paler(p.fill), line=0.4 * p.line, title="")
        for p in scene.patches
        if shifts
    ]
    return [patch for shift in shifts for patch in Scene(pale, []).shifted(shift).patches]


def _paler(fill: str) -> str:
    return "#" + bytes(round(0.4 * channel + 153) for channel in bytes.fromhex(fill[1:])).hex()


def _label(shape: shapely.Geometry, slide: np.ndarray, name: str, tallest: float) -> Label:
    """The name, where the shape has most room for it."""
    centre, rim = shapely.get_coordinates(shapely.maximum_inscribed_circle(shape))
    text = printable(name)[:24]
    height = 1.7 * np.hypot(*(rim - centre)) / np.hypot(LABEL_WIDTH * len(text), 1)
    x, y = centre + slide
    return Label(x, y, text, min(tallest, height))
