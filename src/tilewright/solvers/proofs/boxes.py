"""What is plain about a packing of rectangles or boxes without a search."""

import math

import numpy as np

from tilewright.errors import quoted
from tilewright.model.packing import BoxGeometry
from tilewright.model.pieces import Pieces


def obstacle(geometry: BoxGeometry, pieces: Pieces) -> tuple[str, str] | None:
    """The kind and the words of a reason why there is no packing, if one is plain."""
    least = [int(copies) for copies in pieces.counts[:, 0]]
    if len(stuck := np.flatnonzero(geometry.oversized & (pieces.counts[:, 0] > 0))):
        return "piece", f"piece {quoted(pieces.names[stuck[0]])} is too large for the region"
    volumes = [math.prod(sizes[0].tolist()) for sizes in geometry.sizes]
    needed = sum(copies * volume for copies, volume in zip(least, volumes, strict=True))
    if needed > geometry.room > 0 and not geometry.many_sheets:
        share = math.ceil(1000 * needed / geometry.room) / 10
        return "area", f"the pieces need {share:g}% of the room that there is"
    return None
