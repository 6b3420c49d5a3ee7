"""Scenes of flat puzzles and their tilings."""

from itertools import product

import numpy as np
import shapely

from tilewright.draw.colours import colour, picture_colours
from tilewright.draw.marks import in_frame, marks_scene, sole_colour
from tilewright.draw.scene import CLEAR, LABEL_WIDTH, PAPER, Label, Patch, Scene, joined, rings
from tilewright.errors import printable
from tilewright.geometry.discretise import polygonal
from tilewright.geometry.figure import Figure
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.lattice.tiling import LatticeTiling

OFFCUT = "#ececec"
MOST_LABELS = 300
MOST_RULED = 3_000
"""Past so many cells, a grid is only a grey."""


def region_scene(puzzle: ShapePuzzle, shows_colours: bool = True) -> Scene:
    frame = puzzle.frame
    patches = [Patch(rings(frame.shape(puzzle.figure)), PAPER)]
    if shows_colours:
        patches += in_frame(puzzle, marks_scene(puzzle, puzzle.figure, spot=1)).patches
    if puzzle.cell_size is not None:
        patches.insert(0, Patch(rings(puzzle.region), "#d5d2ca", line=0.5))
    if puzzle.optional is not None:
        spare = Figure(frame.lattice, puzzle.cells[~puzzle.required])
        patches.append(Patch(rings(frame.shape(spare)), "#ffffff", line=0.5))
    return Scene(patches, [])


def piece_scene(puzzle: ShapePuzzle, piece: int) -> Scene:
    figure = puzzle.orientations[piece][0]
    outline = rings(puzzle.frame.shape(figure))
    own_fill, marks = _painted(puzzle, figure)
    body = Patch(outline, own_fill or colour(piece), title=puzzle.pieces[piece].name)
    return Scene([body, *marks.patches], marks.labels)


def _painted(puzzle: ShapePuzzle, figure: Figure) -> tuple[str | None, Scene]:
    """The fill of a piece that has one colour all over; and what else is painted on it."""
    fill = sole_colour(puzzle, figure)
    if fill or figure.marks is None or figure.paint[:, 0].max() < 0:
        return fill, in_frame(puzzle, marks_scene(puzzle, figure, spot=0))
    marks = in_frame(puzzle, marks_scene(puzzle, figure, spot=1))
    outline = Patch(rings(puzzle.frame.shape(figure)), CLEAR, line=1.5)
    return None, Scene([*marks.patches, outline], marks.labels)


def board_scene(puzzle: ShapePuzzle, given: np.ndarray) -> Scene:
    """The region with its grid, and these placements on it."""
    grid = []
    if puzzle.figure.size <= MOST_RULED:
        cells = puzzle.frame.outward(puzzle.frame.lattice.cell_corners(puzzle.cells))
        grid = [Patch([np.r_[ring, ring[:1]]], CLEAR, 0.25) for ring in cells]
    placed = _placed_scene(
        puzzle, given, list(map(colour, given[:, 0].tolist())), len(puzzle.pieces) > 1
    )
    return joined([region_scene(puzzle), Scene(grid, []), placed])


def tiling_scene(tiling: LatticeTiling) -> Scene:
    named = len(set(tiling.table[:, 0].tolist())) > 1
    placed = _placed_scene(tiling.puzzle, tiling.table, picture_colours(tiling), named)
    is_hidden = tiling.puzzle.required.all() and not tiling.partial
    region = region_scene(tiling.puzzle, shows_colours=not is_hidden)
    return joined([region, placed, _offcuts(tiling)])


def _offcuts(tiling: LatticeTiling) -> Scene:
    """A pale patch over each part that is cut off."""
    puzzle = tiling.puzzle
    if not puzzle.may_cut:
        return Scene([], [])
    floor = puzzle.frame.shape(puzzle.figure)
    if puzzle.cell_size is not None:
        floor = floor.intersection(polygonal(puzzle.region))
    rows = tiling.table[puzzle.are_cut(tiling.table)].tolist()
    patches = []
    for row in rows:
        parts = shapely.get_parts(puzzle.placed_shape(*row).difference(floor))
        offcut = shapely.multipolygons(parts[shapely.area(parts) > 0])
        patches.append(Patch(rings(offcut), OFFCUT, 0.4, f"cut off {puzzle.names[row[0]]}"))
    return Scene(patches, [])


def _placed_scene(puzzle: ShapePuzzle, rows: np.ndarray, fills: list[str], named: bool) -> Scene:
    frame, names, table = puzzle.frame, puzzle.names, rows.tolist()
    shapes = {
        (p, o): frame.shape(puzzle.orientations[p][o]) for p, o in {(r[0], r[1]) for r in table}
    }
    outlines = {key: rings(shape) for key, shape in shapes.items()}
    painted = {(p, o): _painted(puzzle, puzzle.orientations[p][o]) for p, o in shapes}
    slides = rows[:, 2:] @ np.array(frame.lattice.translations) * frame.scale
    labelled = named and len(table) <= MOST_LABELS
    tallest = 0.045 * np.ptp(shapely.get_coordinates(frame.shape(puzzle.figure)), axis=0).max()
    scene = Scene([], [])
    for (piece, turn, *_), slide, fill in zip(table, slides, fills, strict=True):
        own_fill, marks = painted[piece, turn]
        own = marks.shifted(slide)
        scene.patches.extend(
            [
                Patch(
                    [r + slide for r in outlines[piece, turn]], own_fill or fill, title=names[piece]
                ),
                *own.patches,
            ]
        )
        scene.labels.extend(own.labels * (len(table) <= MOST_LABELS))
        if labelled and puzzle.pieces[piece].sides is None:
            scene.labels.append(name_label(shapes[piece, turn], slide, names[piece], tallest))
    return Scene([*_repeats(puzzle, scene), *scene.patches], scene.labels)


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
    if fill == CLEAR:
        return fill
    return "#" + bytes(round(0.4 * channel + 153) for channel in bytes.fromhex(fill[1:])).hex()


def name_label(shape: shapely.Geometry, slide: np.ndarray, name: str, tallest: float) -> Label:
    """The name, where the shape has most room for it."""
    centre, rim = shapely.get_coordinates(shapely.maximum_inscribed_circle(shape))
    text = printable(name)[:24]
    height = 1.7 * np.hypot(*(rim - centre)) / np.hypot(LABEL_WIDTH * len(text), 1)
    x, y = centre + slide
    return Label(x, y, text, min(tallest, height))
