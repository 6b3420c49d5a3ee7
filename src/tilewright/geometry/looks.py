"""How placements look once their pieces' names are forgotten, and how isometries move them.

A *look* is a number for a shape in one orientation; congruent pieces share their looks. A
placement's *anchor* is a point that moves with it (see `Figure.anchor`). Its *key* is its look and
its anchor, so two placements look the same exactly when their keys are equal.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tilewright.geometry.surface import reduced


class Isometry(NamedTuple):
    matrix: np.ndarray
    shift: np.ndarray
    looks: np.ndarray
    """What each look becomes; −1 if no piece looks like that."""


@dataclass(frozen=True, eq=False)
class Looks:
    look: np.ndarray
    """By piece and orientation; −1 where a piece has no such orientation."""
    anchor: np.ndarray
    """By piece and orientation: the anchor at position zero."""
    weight: np.ndarray
    """By look: how many points its anchor is the sum of."""
    stride: int
    joins: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """Anchors that differ by these translations are the same."""

    def keys(self, table: np.ndarray) -> np.ndarray:
        look, anchor = (each[table[:, 0], table[:, 1]] for each in (self.look, self.anchor))
        slide = table[:, 2:] * (self.weight[look] * self.stride)[:, None]
        return np.column_stack([look, self._least(look, anchor + slide)])

    def moved(self, keys: np.ndarray, isometry: Isometry) -> np.ndarray:
        look = keys[:, 0]
        anchor = keys[:, 1:] @ isometry.matrix.T + self.weight[look][:, None] * isometry.shift
        return np.column_stack([isometry.looks[look], self._least(look, anchor)])

    def _least(self, look: np.ndarray, anchor: np.ndarray) -> np.ndarray:
        return (
            reduced(anchor, self.joins, self.weight[look] * self.stride)
            if len(self.joins)
            else anchor
        )
