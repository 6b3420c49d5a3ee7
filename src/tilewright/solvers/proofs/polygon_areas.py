"""Whether a dissection's pieces can have the area of its region."""

import math

import numpy as np

from tilewright.geometry.rings import area, perimeter
from tilewright.model.dissection import Dissection


def mismatch(geometry: Dissection, counts: np.ndarray) -> str | None:
    """Why they cannot, if they cannot. `counts` has the least and the most copies of each piece."""
    areas = np.array([area(rings) for rings in geometry.shapes])
    # Each area may be off by the tolerance all along its outline.
    doubts = geometry.tolerance * np.array([perimeter(rings) for rings in geometry.shapes])
    room = area(geometry.hole or []) + areas[geometry.fixed[:, 0]].sum()
    room_doubt = geometry.tolerance * perimeter(geometry.drawn_hole)
    least, most = counts.T
    too_much = least @ (areas - doubts) > room + room_doubt
    if not too_much and most @ (areas + doubts) >= room - room_doubt:
        return None
    pieces = (least if too_much else most) @ areas
    is_exact = np.array_equal(least, most)
    bound = "" if is_exact else "at least " if too_much else "at most "
    text = f"the pieces have an area of {bound}{pieces:.6g}, but the region has {room:.6g}"
    if is_exact and pieces and not len(geometry.fixed):
        text += f"; scale the region by {math.sqrt(pieces / room):.6g}, or give it fit = true"
    return text
