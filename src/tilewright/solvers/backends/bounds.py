"""Finite bounds for variables that were stated without, where the rows allow it.

CP-SAT needs them, and so do the digits of a heavy row and the stages of long costs.
"""

from dataclasses import replace

import numpy as np

from tilewright.model.programme import Programme

ROUNDS = 20
LARGEST = 1e15


def bounded(programme: Programme) -> Programme:
    """The same solutions in the variables that have both bounds, and the same optimum."""
    lower, upper = programme.lower.copy(), programme.upper.copy()
    if np.isfinite(upper - lower).all():
        return programme
    rows = _AtMost(programme)
    costs = programme.minimising().objective
    for _ in range(ROUNDS):
        before = np.isinf(lower).sum() + np.isinf(upper).sum()
        # Turning every sign round makes the lower bounds upper ones.
        for sign, near, far in (1, lower, upper), (-1, upper, lower):
            found = rows.upper_bounds(sign, sign * near, sign * far, sign * costs)
            opened = np.isinf(far) & (abs(found) < LARGEST)
            far[opened] = sign * np.maximum(np.ceil(found), sign * near)[opened]
        if np.isinf(lower).sum() + np.isinf(upper).sum() == before:
            break
    return replace(programme, lower=lower, upper=upper)


class _AtMost:
    """The entries of the constraints, each constraint in the form `weights @ x ≤ rhs`."""

    def __init__(self, programme: Programme) -> None:
        owners = np.repeat(np.arange(len(programme.rhs)), np.diff(programme.starts))
        capped, floored = ((programme.senses != sense)[owners] for sense in "GL")
        self._rhs = np.r_[programme.rhs, -programme.rhs]
        self._rows = np.r_[owners[capped], len(programme.rhs) + owners[floored]]
        self._columns = np.r_[programme.columns[capped], programme.columns[floored]]
        self._weights = np.r_[programme.weights[capped], -programme.weights[floored]].astype(float)

    def upper_bounds(
        self, sign: int, lower: np.ndarray, upper: np.ndarray, costs: np.ndarray
    ) -> np.ndarray:
        """By variable, a value that it cannot pass, or has no need to. The costs are minimised."""
        weights, columns = sign * self._weights, self._columns
        rising = weights > 0
        least = self._room(weights * np.where(rising, lower[columns], upper[columns]), -np.inf)
        most = self._room(weights * np.where(rising, upper[columns], lower[columns]), np.inf)
        # A row in which it has a positive weight stops it, even with the rest at their least.
        possible = np.full(len(lower), np.inf)
        np.minimum.at(possible, columns[rising], (least / weights)[rising])
        # Once it meets its other rows with the rest at their most, more of it can only cost more.
        enough = np.where(np.isfinite(lower), lower, 0)
        np.maximum.at(enough, columns[~rising], (most / weights)[~rising])
        return np.minimum(possible, np.where(costs >= 0, enough, np.inf))

    def _room(self, terms: np.ndarray, endless: float) -> np.ndarray:
        """By entry, its row's bound less the row's other terms, which may be `endless`."""
        finite = np.where(np.isinf(terms), 0, terms)
        sums = np.bincount(self._rows, finite, len(self._rhs))[self._rows] - finite
        open_ended = np.bincount(self._rows, np.isinf(terms), len(self._rhs))[self._rows]
        return np.asarray(
            self._rhs[self._rows] - np.where(open_ended > np.isinf(terms), endless, sums)
        )
