"""The rough size and kind of a puzzle, from which candidates judge how promising they are."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tilewright.solvers.contract import Request

if TYPE_CHECKING:  # a backend's process imports this file, and has no use for SciPy
    from tilewright.model.model import Model

FEW_PIECES = 16
"""A tiling with no more pieces is searched out in moments."""
MANY_PIECES = 50
"""With this many different ones, the search tree is seldom within reach."""
CROWD = 100
"""With this many, no exhaustive method is likely to end before `windows` would."""
TIGHT = 0.05
"""A puzzle that may leave no more than this share of its cells empty is nearly an exact cover."""
SMALL_MODEL = 3_000
"""Up to this many variables CP-SAT closes a gap sooner; beyond, HiGHS has the better bounds."""


class Outline(NamedTuple):
    pieces: float
    """About how many pieces a tiling has. 0 if the model has no lattice or no placement."""
    kinds: int
    slack: float
    """The share of the cells that may stay empty."""

    @property
    def is_tight(self) -> bool:
        return self.slack <= TIGHT

    @property
    def is_crowded(self) -> bool:
        return self.pieces >= CROWD

    @property
    def is_small(self) -> bool:
        """Like the twelve pentominoes in a box."""
        return self.is_tight and self.pieces <= FEW_PIECES

    @property
    def is_jigsaw(self) -> bool:
        """Many pieces that are mostly different, like the 35 hexominoes."""
        return self.is_tight and not self.is_small and self.pieces < 2 * self.kinds

    @property
    def is_large_jigsaw(self) -> bool:
        return self.is_jigsaw and self.pieces >= MANY_PIECES

    @property
    def is_open(self) -> bool:
        """A floor of many copies, or a packing with room to spare."""
        return not self.is_tight or (self.is_crowded and not self.is_jigsaw)


def outline_of(model: "Model", request: Request) -> Outline:
    return request.shared.once(_outline, model)


def _outline(model: "Model") -> Outline:
    if not model.lattice or not model.variables:
        return Outline(0, 0, 0)
    cells, sizes = len(model.cells), model.pieces.areas
    least, most = model.lo[model.cell_rows :], model.hi[model.cell_rows :]
    area = cells if model.maximising else max(model.lo[:cells].sum(), least @ sizes)
    placed = np.bincount(model.table[:, 0], minlength=len(sizes)) > 0
    mean = np.average(sizes[placed], weights=np.maximum(least, 1)[placed])
    return Outline(area / mean, int((most > 0).sum()), 1 - area / cells)
