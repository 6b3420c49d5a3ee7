"""Small random problems with every kind of row, and their solutions by trying all subsets."""

import numpy as np
from scipy import sparse

from tilewright.model.presolve.problem import UNBOUNDED, Problem


def random_problem(seed, signed=True):
    """Half of them are built around a known solution, so that few are trivially empty."""
    rng = np.random.default_rng(seed)
    cells, edges = int(rng.integers(1, 11)), int(rng.integers(0, 3)) * (seed % 3 == 0)
    columns = int(rng.integers(1, 24))
    cover = np.zeros((cells + edges, columns), dtype=np.int8)
    for column in cover.T:
        column[rng.choice(cells, min(cells, rng.integers(1, 4)), replace=False)] = 1
    cover[cells:] = rng.random((edges, columns)) < 0.2
    planted = np.zeros(columns, dtype=int)
    for column in rng.permutation(columns):
        planted[column] = not (cover @ planted) @ cover[:, column]
    required = rng.random(len(cover)) < rng.choice([0, 0.7, 1, 1])
    rows = [_tally(rng, planted, signed) for _ in range(rng.integers(0, 5))]
    tally = np.array([row[0] for row in rows], dtype=np.int64).reshape(-1, columns)
    lo, hi = np.array([row[1:] for row in rows], dtype=np.int64).reshape(-1, 2).T
    if seed % 2:
        required &= cover @ planted > 0
    places = np.c_[np.arange(cells) % 3, np.arange(cells) // 3]
    return Problem(
        sparse.csc_array(cover),
        required,
        sparse.csc_array(tally),
        lo,
        hi,
        rng.random(columns) < 0.95,
        np.c_[places, np.zeros(cells, int)],
        places + 0.5,
    )


def _tally(rng, planted, signed):
    columns, kind = len(planted), rng.integers(0, 6 if signed else 4)
    if kind == 5 and columns > 1:
        weights = np.zeros(columns, dtype=int)
        weights[rng.choice(columns, 2, replace=False)] = 1, -1
        return weights, 0, 0
    weights = (rng.random(columns) < 0.4).astype(int)
    if kind >= 3:
        weights *= rng.integers(-3 if kind == 4 else 1, 4, columns) * rng.choice([1, 10**8])
    value = weights @ planted + (rng.random() < 0.1) * rng.choice([-1, 1])
    return weights, value - rng.choice([0, 0, 1, UNBOUNDED // 2]), value + rng.choice([0, 0, 1, 99])


def all_solutions(problem):
    cover, tally = problem.cover.toarray(), problem.tally.toarray()
    packings = [((), frozenset())]
    for column in np.flatnonzero(problem.allowed).tolist():
        rows = frozenset(np.flatnonzero(cover[:, column]).tolist())
        packings += [
            ((*chosen, column), used | rows) for chosen, used in packings if not used & rows
        ]
    required = set(np.flatnonzero(problem.required).tolist())
    return sorted(
        chosen
        for chosen, used in packings
        if required <= used
        and np.all(problem.lo <= (sums := tally[:, list(chosen)].sum(axis=1)))
        and np.all(sums <= problem.hi)
    )


def as_tuples(batches):
    return [tuple(sorted(row[row >= 0].tolist())) for batch in batches for row in batch]
