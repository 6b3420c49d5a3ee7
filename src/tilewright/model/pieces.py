"""What a model knows of its pieces, whatever their shapes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tilewright.model.frozen import freeze


@dataclass(frozen=True, eq=False)
class Pieces:
    """Each field has one entry for each piece."""

    names: Sequence[str]
    counts: np.ndarray
    """The least and the most copies. The most may be infinite."""
    pinned: np.ndarray
    """Whether it is fixed in place."""
    areas: np.ndarray
    """On a lattice, in cells."""

    def __post_init__(self) -> None:
        freeze(self.counts, self.pinned, self.areas)
