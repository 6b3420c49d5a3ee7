"""How easy each piece and each pattern of boundary is, and how that is learnt."""

import math
from typing import NamedTuple

import numpy as np

from tilewright.solvers.guided.board import Board

SCORES_VERSION = 2
"""Raise this, and the format in `score_file.py`, when a score changes its meaning."""
FEATURE_BITS = 18
GRADES = 64
"""Features 1 to this grade a view by the choices that it leaves its tightest cell, and as many
more by those of all its cells. The rest name patterns. Feature 0 is worth nothing."""
PRIOR = 0.15
"""What a view is worth less, before any learning, for each halving of its choices."""
STEEPENING, FIRST_DRILLS = 0.03, 30
"""Each of the first few drills that is stuck early adds this to that."""
RATE, FIRST_EVIDENCE = 1.0, 30.0
"""The learning rate of patterns, and the evidence that each is taken to have at the start."""
PACE, MOST_EXCESS = 1.5, 4.0
"""The learning rate of drills, and a cap on what one drill may show. With a rate above 1, the
first drills, whose handicaps were poor, are forgotten in time."""


class Prices(NamedTuple):
    """What the parts of a position count for, at one step."""

    weights: np.ndarray
    """By feature of a pattern."""
    ease: np.ndarray
    thrift: float
    """The factor on ease."""
    pairs: np.ndarray
    """By two pieces, what it is worth to have both left, in units. It may have no columns."""


class Scoring(NamedTuple):
    """How the children of one step are scored."""

    prices: Prices
    sites: int = 1
    spacing: bool = False
    """Whether a view is passed over as a site if it lies beside a tighter one."""
    enough_moves: int = 2**62
    """With more moves listed than this, the remaining sites are passed over."""
    greed: float = 0.0
    """In choosing the site to branch on: the weight of a high flow, against few good moves."""
    foresight: float = 0.0
    noise: float = 0.0
    salt: int = 0
    usual_flow: float = 0.0
    floor: float = -math.inf
    handicaps: np.ndarray = np.zeros(0, dtype=np.float32)
    """By position, what its children lose; or empty."""
    takes_notes: bool = False
    doubt: float = 0.0
    """A position is given up if its best move, less this, would not reach the floor."""
    negligible: float = 1e4
    """Notes leave out a move that adds this much less than the usual flow."""


class Scores(NamedTuple):
    patterns: np.ndarray
    """By feature, what it adds to the logarithm of the ways to finish."""
    evidence: np.ndarray
    """By feature, the sum of its squared gradients so far, by which its steps shrink (AdaGrad)."""
    uses: np.ndarray
    """By piece, in proportion to how readily it fits. Each drill adds its weight to the mean."""

    @staticmethod
    def untaught(board: Board) -> "Scores":
        patterns, evidence = np.zeros((2, 2**FEATURE_BITS), dtype=np.float32)
        return Scores(_penalised(patterns, PRIOR), evidence, np.zeros(len(board.stock.size)))

    @property
    def ease(self) -> np.ndarray:
        """By piece, the logarithm of how readily it fits, up to a constant."""
        ease = np.log(self.uses + 1 + 0.01 * self.uses.mean())
        return np.asarray(ease - ease.mean())

    def prices(self, thrift: float) -> Prices:
        """Without pairs."""
        return Prices(
            self.patterns, self.ease, float(thrift), np.zeros((len(self.uses), 0), np.int16)
        )

    def upgraded(self, version: int) -> "Scores":
        """In version 1, worths were 1.5 times the logarithms that they stood for."""
        return self._replace(patterns=self.patterns / np.float32(1.5)) if version == 1 else self

    def taught(self, gradient: np.ndarray, views: float) -> "Scores":
        """After one step of gradient ascent. `views` is how many views a move changes."""
        moved = np.flatnonzero(gradient[1:] != 0) + 1
        patterns, evidence = self.patterns.copy(), self.evidence.copy()
        evidence[moved] += gradient[moved] ** 2
        patterns[moved] += (
            RATE / views * gradient[moved] / np.sqrt(FIRST_EVIDENCE + evidence[moved])
        )
        return Scores(patterns, evidence, self.uses)

    def steepened(self) -> "Scores":
        """With rough outlines worth less, unless learning is past its beginning.

        Where they cost too little, every hole falls apart into pockets that nothing fills. Drills
        only compare one such hole with another, so they might never find that out.
        """
        if self.uses.mean() >= FIRST_DRILLS:
            return self
        return self._replace(patterns=_penalised(self.patterns, STEEPENING))

    def drilled(self, excess: np.ndarray, chances: np.ndarray, weight: float) -> "Scores":
        """After a drill that used each piece by this fraction more than it should have.

        A piece with a small chance of being in a drill learns more from each.
        """
        level, known = np.exp(self.ease), 1 + self.uses.mean() / weight
        pace = PACE / np.maximum(chances, PACE / known)
        gains = weight * level / level.mean() * (1 + pace * np.minimum(excess, MOST_EXCESS))
        return self._replace(uses=np.maximum(self.uses + gains, 0))

    def pooled(self, before: "Scores", after: "Scores", rivals: int) -> "Scores":
        """With what one descent has learnt, from `before` to `after`.

        `rivals` descents learn at once, so each step is scaled down, or together they overshoot.
        """
        patterns = self.patterns + (after.patterns - before.patterns) * min(1, 2 / rivals)
        evidence = self.evidence + (after.evidence - before.evidence)
        return Scores(patterns, evidence, np.maximum(self.uses + after.uses - before.uses, 0))


def _penalised(patterns: np.ndarray, penalty: float) -> np.ndarray:
    """With each view worth this much less for each halving of its choices."""
    patterns = patterns.copy()
    patterns[1 : GRADES + 1] -= penalty * np.arange(GRADES) / 2
    return patterns
