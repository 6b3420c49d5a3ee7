"""Costs in the form in which solvers compare them."""

from typing import NamedTuple

import numpy as np

LARGEST_COST = 1e9
PRECISION = 1e-9  # of an optimum with costs that are not decimals, relative to it or the largest


class Scaled(NamedTuple):
    costs: np.ndarray
    """Of a size that solvers' tolerances suit, and whole if they were decimals."""
    scale: float
    step: int
    """With whole costs, what every objective is a multiple of; else 0."""


def scaled(costs: np.ndarray) -> Scaled:
    largest, scale = float(abs(costs).max(initial=0)), 1.0
    while largest * scale <= LARGEST_COST and scale < 1e300:
        if np.allclose(costs * scale, np.rint(costs * scale), rtol=1e-14, atol=0):
            whole = np.rint(costs * scale)
            return Scaled(whole, scale, int(np.gcd.reduce(whole.astype(np.int64))) or 1)
        scale *= 10
    scale = LARGEST_COST / max(largest, 1e-290)
    return Scaled(costs * scale, scale, 0)
