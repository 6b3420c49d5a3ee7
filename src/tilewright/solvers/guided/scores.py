"""How easy each piece and each pattern of boundary is, and how that is learnt."""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.guided.board import Board

SCORES_VERSION = 1
"""Raise this, and the format in `score_file.py`, when a score changes its meaning."""
FEATURE_BITS = 18
GRADES = 64
"""Features 1 to this grade a view by the choices that it leaves its tightest cell, and as many
more by those of all its cells. The rest name patterns. Feature 0 is worth nothing."""
PRIOR = 0.2
"""What a view is worth less, before any learning, for each halving of its choices."""
RATE = 0.5
TEMPERATURE = 1.5
"""The patterns' worths overstate the logarithm of the ways to finish about this many times."""
PACE, MOST_EXCESS = 1.5, 4.0
"""The learning rate of drills, and a cap on what one drill may show. With a rate above 1, the
first drills, whose handicaps were poor, are forgotten in time."""


class Scores(NamedTuple):
    patterns: np.ndarray
    """By feature, what it adds to the logarithm of the ways to finish."""
    evidence: np.ndarray
    """By feature, the sum of its squared gradients so far, by which its steps shrink (AdaGrad)."""
    uses: np.ndarray
    """By piece, in proportion to how readily it fits. Each drill adds about 1 to the mean."""

    @staticmethod
    def untaught(board: Board) -> "Scores":
        patterns, evidence = np.zeros((2, 2**FEATURE_BITS), dtype=np.float32)
        patterns[1 : GRADES + 1] = -PRIOR * np.arange(GRADES) / 2
        return Scores(patterns, evidence, np.zeros(len(board.stock.size)))

    @property
    def ease(self) -> np.ndarray:
        """By piece, the logarithm of how readily it fits, up to a constant."""
        ease = np.log(self.uses + 1 + 0.02 * self.uses.mean())
        return np.asarray(ease - ease.mean())

    def taught(self, gradient: np.ndarray, views: float) -> "Scores":
        """After one step of gradient ascent. `views` is how many views a move changes."""
        moved = np.flatnonzero(gradient[1:] != 0) + 1
        patterns, evidence = self.patterns.copy(), self.evidence.copy()
        evidence[moved] += gradient[moved] ** 2
        patterns[moved] += RATE / views * gradient[moved] / np.sqrt(1 + evidence[moved])
        return Scores(patterns, evidence, self.uses)

    def drilled(self, excess: np.ndarray, chances: np.ndarray) -> "Scores":
        """After a drill that used each piece by this fraction more than it should have.

        A piece with a small chance of being in a drill learns more from each.
        """
        level, pace = np.exp(self.ease), PACE / np.maximum(chances, PACE / (1 + self.uses.mean()))
        gains = level / level.mean() * (1 + pace * np.minimum(excess, MOST_EXCESS))
        return self._replace(uses=np.maximum(self.uses + gains, 0))

    def pooled(self, before: "Scores", after: "Scores", rivals: int) -> "Scores":
        """With what one descent has learnt, from `before` to `after`.

        `rivals` descents learn at once, so each step is scaled down, or together they overshoot.
        """
        patterns = self.patterns + (after.patterns - before.patterns) * min(1, 2 / rivals)
        evidence = self.evidence + (after.evidence - before.evidence)
        return Scores(patterns, evidence, np.maximum(self.uses + after.uses - before.uses, 0))
