"""The words in which a model's parts are described to people, in files and in messages."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np


class Wording(Protocol):
    @property
    def axes(self) -> Sequence[str]:
        """The names of a position's coordinates."""

    def positions(self, table: np.ndarray) -> np.ndarray:
        """Of these placements, as users see them."""

    def describe(self, piece: int, orientation: int) -> str:
        """One orientation of a piece at position zero, on one line."""

    def describe_cells(self, centres: np.ndarray) -> list[str]:
        """What each cell is, given the model's centres."""

    def describe_bare(self, cell: int) -> str:
        """A sentence that says that nothing can cover this cell."""

    def remarks(self) -> list[str]:
        """Oddities that may be the reason why there is no tiling."""
