"""The colours of cells and the labels of sides, as patches."""

import numpy as np

from tilewright.draw.colours import NAMED, named_colour
from tilewright.draw.scene import LABEL_WIDTH, Label, Patch, Scene
from tilewright.errors import printable
from tilewright.geometry.figure import Figure
from tilewright.puzzle.labels import partner
from tilewright.puzzle.lattice.shapes import ShapePuzzle


def marks_scene(puzzle: ShapePuzzle, figure: Figure, spot: float = 0.4) -> Scene:
    """At position zero, in the lattice's points. A colour fills that share of its cell's width,
    and a label is a wedge against its side."""
    scene = Scene([], [])
    if figure.marks is None:
        return scene
    corners = figure.lattice.cell_corners(figure.cells)
    side = np.linalg.norm(
        (corners[0] - np.roll(corners[0], 1, 0)) @ figure.lattice.basis, axis=1
    ).min()
    for cell, place in np.argwhere(figure.paint >= 0):
        if not (place or spot):
            continue
        name, centre = puzzle.mark_names[figure.paint[cell, place]], corners[cell].mean(axis=0)
        if place:
            ends = np.roll(corners[cell], 1 - place, axis=0)[:2]
            ring = np.array(
                [*ends, centre + (ends.mean(axis=0) - centre) * 0.2 * (figure.size > 1)]
            )
            if name.casefold() not in NAMED:
                x, y = ring.mean(axis=0)
                height = side * min(0.17, 0.3 / LABEL_WIDTH / len(name))
                scene.labels.append(Label(x, y, printable(name), height))
            name = min({name, partner(name, puzzle.match)} & {*puzzle.mark_names})
        else:
            ring = centre + spot * (corners[cell] - centre)
        fill = named_colour(name, puzzle.mark_names.index(name), letters=not place)
        scene.patches.append(Patch([np.r_[ring, ring[:1]]], fill, 0.3, printable(name)))
    return scene


def sole_colour(puzzle: ShapePuzzle, figure: Figure) -> str | None:
    """The fill of a figure whose cells all have one colour."""
    if figure.marks is None:
        return None
    first, *others = np.unique(figure.paint[:, 0]).tolist()
    if others or first < 0:
        return None
    return named_colour(puzzle.mark_names[first], first, letters=True)


def in_frame(puzzle: ShapePuzzle, scene: Scene) -> Scene:
    frame = puzzle.frame
    return scene.mapped(frame.lattice.basis * frame.scale, frame.scale).shifted(frame.origin)
