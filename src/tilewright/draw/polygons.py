"""Scenes of polygons that lie at real positions."""

from collections.abc import Sequence

import numpy as np
import shapely

from tilewright.draw.colours import colour, colours_apart
from tilewright.draw.flat import MOST_LABELS, name_label
from tilewright.draw.scene import PAPER, Patch, Scene, rings


def placed_scene(
    region: shapely.Geometry,
    shapes: Sequence[shapely.Geometry],
    pieces: Sequence[int],
    names: Sequence[str],
) -> Scene:
    """The region with these shapes on it. `pieces` has the number of each shape's piece."""
    span = float(np.ptp(shapely.get_coordinates(region), axis=0).max())
    neighbours: list[list[int]] = [[] for _ in shapes]
    pairs = shapely.STRtree(shapes).query(np.array(shapes, object), "dwithin", span / 1000)
    for one, other in pairs.T.tolist():
        neighbours[one].append(other)
    scene = Scene([Patch(rings(region), PAPER)], [])
    is_labelled = len(names) > 1 and len(shapes) <= MOST_LABELS
    for shape, piece, fill in zip(shapes, pieces, colours_apart(neighbours, pieces), strict=True):
        scene.patches.append(Patch(rings(shape), fill, title=names[piece]))
        if is_labelled:
            scene.labels.append(name_label(shape, np.zeros(2), names[piece], 0.045 * span))
    return scene


def piece_scene(shape: shapely.Geometry, piece: int, name: str) -> Scene:
    return Scene([Patch(rings(shape), colour(piece), title=name)], [])
