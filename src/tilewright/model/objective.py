"""What a model minimises or maximises."""

from dataclasses import dataclass

import numpy as np

from tilewright.model.frozen import freeze
from tilewright.model.variables import Terms


@dataclass(frozen=True, eq=False)
class Objective:
    """The sum of the costs of the placements that are used, and perhaps of other variables."""

    costs: np.ndarray
    maximise: bool
    by_piece: bool
    """Whether `costs` has one entry for each piece, as a goal gives them, and so can be read
    without building the matrix. Otherwise it has one for each placement."""
    terms: Terms | None = None
    """The costs of other variables, as one row."""
    constant: float = 0

    def __post_init__(self) -> None:
        freeze(self.costs)
