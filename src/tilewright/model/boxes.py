"""A model whose region and pieces are all rectangles, or all boxes, of unit squares or cubes."""

from typing import NamedTuple

import numpy as np

from tilewright.model.model import Model


class Boxes(NamedTuple):
    region: np.ndarray
    """Its sides."""
    corners: np.ndarray
    """By column, the placement's least corner, measured from the region's."""
    sides: np.ndarray
    """By column, the placement's sides."""


def boxes(model: Model) -> Boxes | None:
    """None for any other model, or if pieces may reach across a join or stick out."""
    geometry = model.on_lattice
    if geometry is None or geometry.is_joined or geometry.overhangs:
        return None
    if not geometry.lattice.is_rectangular:
        return None
    if geometry.piece_boxes is None or geometry.region_box is None:
        return None
    table = model.table
    corners = table[:, 2:] - geometry.cells[0, :-1]
    return Boxes(geometry.region_box, corners, geometry.piece_boxes[table[:, 0], table[:, 1]])
