"""Placements as they are found, before they are gathered into a matrix."""

from typing import NamedTuple

import numpy as np


class Run(NamedTuple):
    """Placements of one piece in one orientation, in the order of their positions."""

    piece: int
    orientation: int
    positions: np.ndarray
    cells: np.ndarray
    """One row per placement: the numbers of its cells, in the order of the figure's."""
