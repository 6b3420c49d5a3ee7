"""Colouring proofs: weights on the cells such that the pieces weigh more than the region can.

They are the Farkas certificates of the LP relaxation: a number `y` for each row, with `yA ≥ 0`,
whose greatest value within the rows' bounds is negative. Side rows only rule out placements, so
that a proof can be checked from the picture and the pieces' counts.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.model.model import Model
from tilewright.model.programme import Programme
from tilewright.solvers.backends.highs_library import loaded, run_in_turns, solution_of
from tilewright.solvers.proofs.patterns import Pattern, patterns, placement_weights
from tilewright.stopping import StopToken

NONZEROS_A_SECOND = 100_000
"""A linear programme with more than this for each second left is not begun."""
SCALES = (*range(1, 25), *(int(1.5**power) for power in range(8, 52)))
TIDY_NONZEROS = 60_000
TIDY_NODES = 200


class Colouring(NamedTuple):
    weights: np.ndarray
    """By cell, an integer."""
    lightest: dict[int, int]
    """For each piece that can be used, the least that one of its placements weighs."""
    pieces: int
    """The least that the pieces weigh together, within their counts."""
    region: int
    """The most that the covered cells can weigh. It is less than `pieces`."""


def checked(model: Model, weights: np.ndarray) -> Colouring | None:
    """The proof that these integer weights make, if they make one. Nothing here is rounded."""
    counts = model.pieces.counts.tolist()
    unplaced = np.iinfo(np.int64).max
    least = np.full(len(counts), unplaced)
    np.minimum.at(least, model.table[:, 0], placement_weights(model, weights))
    lightest = {p: w for p, w in enumerate(least.tolist()) if w != unplaced and counts[p][1]}
    if any(w < 0 and counts[p][1] == math.inf for p, w in lightest.items()):
        return None
    pieces = sum(w * int(counts[p][w < 0]) for p, w in lightest.items())
    region = int(weights[(model.lo[: len(weights)] > 0) | (weights > 0)].sum())
    return Colouring(weights, lightest, pieces, region) if pieces > region else None


def find_colouring(
    model: Model, budget: StopToken, tidy_seconds: float = 0, most_entries: float = math.inf
) -> Colouring | None:
    """A colouring, if one is found in time. `tidy_seconds` more may go on smaller weights."""
    for pattern in patterns(model, budget):
        if pattern.matrix.nnz > min(most_entries, NONZEROS_A_SECOND * budget.seconds_left):
            return None
        ray = _certificate(model, pattern, budget)
        for weights in () if ray is None else _roundings(ray):
            if found := checked(model, weights[pattern.classes]):
                return _tidied(model, pattern, found, StopToken(tidy_seconds))
            if budget.extended(tidy_seconds).fired:
                return None
    return None


def _roundings(ray: np.ndarray) -> Iterator[np.ndarray]:
    """Ever finer integer copies. Rounding up makes no placement lighter, so it works in the end."""
    unit = ray / (abs(ray).max() or 1)
    for scale in SCALES:
        weights = np.ceil(scale * (unit - 1e-9) - 1e-6).astype(np.int64)
        yield weights // (np.gcd.reduce(weights) or 1)


def _tidied(model: Model, pattern: Pattern, found: Colouring, budget: StopToken) -> Colouring:
    """Ask an integer programme for ever smaller weights, until it finds none."""
    while (largest := int(abs(found.weights).max())) > 1 and pattern.matrix.nnz <= TIDY_NONZEROS:
        for bound in sorted({1, math.isqrt(largest), largest // 2, largest - 1}):
            ray = _certificate(model, pattern, StopToken(budget.seconds_left / 2), bound)
            if ray is not None and (
                smaller := checked(model, np.rint(ray).astype(np.int64)[pattern.classes])
            ):
                found = smaller
                break
        else:
            break
    return found


def _certificate(
    model: Model, pattern: Pattern, budget: StopToken, bound: int | None = None
) -> np.ndarray | None:
    """By class, the weights of a certificate with the least absolute sum; integers if bounded.

    The variables are the positive parts of `y`, then its negative parts.
    """
    classes, cells = len(pattern.size), len(pattern.classes)
    least, most = model.pieces.counts.T
    endless = most >= cells
    worth = np.r_[pattern.size, np.where(endless, 0, most), -pattern.required, -least]
    by_column = pattern.matrix.T
    matrix = sparse.vstack([sparse.hstack([by_column, -by_column]), -worth[None]], format="csr")
    lower = np.r_[np.zeros(by_column.shape[0]), 1]
    reach, free = np.full(classes, bound or np.inf), np.full(len(least), np.inf)
    upper = np.r_[reach, np.where(endless, 0, free), reach, free]
    costs = np.tile(np.r_[pattern.size, np.zeros(len(least))], 2)
    values = _minimise(costs, matrix, lower, upper, bound is not None, budget)
    return None if values is None else np.subtract(*values.reshape(2, -1))[:classes]


def _minimise(
    costs: np.ndarray,
    matrix: sparse.csr_array,
    lower: np.ndarray,
    upper: np.ndarray,
    whole: bool,
    budget: StopToken,
) -> np.ndarray | None:
    """The best `0 ≤ x ≤ upper` with `matrix @ x ≥ lower` that HiGHS finds in time."""
    if not (seconds := budget.seconds_left):
        return None
    programme = Programme.of_rows(
        matrix, lower, np.full(len(lower), np.inf), upper=upper, integer=whole, costs=costs
    )
    highs = loaded(programme, threads=1, time_limit=seconds, mip_max_nodes=TIDY_NODES)
    run_in_turns(highs)
    return solution_of(highs)
