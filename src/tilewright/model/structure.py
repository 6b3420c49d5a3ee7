"""What a solver may know beyond the rows. A model may have none of it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.geometry.lattice import Lattice


class Seams(NamedTuple):
    """Sides of cells at which the labels of two placements must agree."""

    cells: np.ndarray
    """By seam, the cell before it and the cell after it."""
    sides: sparse.csc_array
    """Row 2s has one more than the label that a column shows from before seam s, and row 2s + 1
    one more than the label that a column after it wants there."""
    labels: int
    """How many there are. A column that wants this one matches nothing."""
    width: int
    """The model's rows for each seam."""
    full: bool
    """Whether every tiling has a label on both sides of every seam."""


class Structure(NamedTuple):
    lattice: Lattice | None = None
    """Where pieces are shapes that slide over a lattice. It tells which cells are neighbours."""
    moves: str = "flip"
    """How most pieces may move."""
    seams: Seams | None = None
    slides: bool = True
    """Whether a shape may lie wherever it fits in the region, and nowhere else."""

    def narrowed(self, columns: np.ndarray) -> "Structure":
        seams = self.seams and self.seams._replace(sides=self.seams.sides[:, columns])
        return self._replace(seams=seams)
