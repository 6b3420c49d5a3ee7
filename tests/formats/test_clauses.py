"""Random integer programmes as clauses, against every assignment of their variables."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.solvers import Minisat22
from scipy import sparse

from tilewright.formats import clauses
from tilewright.formats.bits import Bits, obstacle
from tilewright.model.programme import Programme


def random_programme(seed):
    chance = np.random.default_rng(seed)
    size, rows = chance.integers(1, 7), chance.integers(1, 4)
    lower, span = np.zeros(size), np.ones(size)
    lower[0], span[0] = chance.integers(-3, 3), chance.integers(0, 6)
    weights = chance.choice([[0, 1, 1, 1], [-1, 0, 1, 2], [-7, 3, 5, 12], [10**9, 10**9 - 1, 1, 0]])
    matrix = chance.choice(weights, (rows, size))
    reached = matrix @ (lower + chance.integers(0, 2, size))
    lo = reached - chance.choice([0, 0, 1, 5, np.inf], rows)
    hi = reached + chance.choice([-1, 0, 0, 0, 1, 5, 10**10], rows)
    return matrix, lo, hi, lower, lower + span


def programme_of(matrix, lo, hi, lower=0, upper=1, **changes):
    programme = Programme.of_rows(sparse.csr_array(matrix), np.array(lo), np.array(hi))
    bounds = {"lower": programme.lower + lower, "upper": programme.upper * upper}
    return Programme(**vars(programme) | bounds | changes)


def solutions(programme):
    """With repeats, if the clauses leave a new variable free."""
    bits = Bits(programme)
    formula = clauses.Clauses(bits.programme)
    with Minisat22(bootstrap_with=formula) as solver:
        solver.add_clause([formula.variables, -formula.variables])
        if not bits.size:
            solver.add_clause([1])  # the stand-in
        return sorted(tuple(bits.values(np.array(m) > 0)) for m in solver.enum_models())


@pytest.mark.parametrize("most_unary", [clauses.MOST_UNARY, 0], ids=["totalisers", "adders"])
@settings(max_examples=150)
@given(seed=st.integers(0, 10**6))
def test_the_clauses_have_each_solution_exactly_once(most_unary, seed):
    matrix, lo, hi, lower, upper = random_programme(seed)
    every = product(*(np.arange(a, b + 1) for a, b in zip(lower, upper, strict=True)))
    expected = [x for x in every if np.all((lo <= matrix @ x) & (matrix @ x <= hi))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clauses, "MOST_UNARY", most_unary)
        assert solutions(programme_of(matrix, lo, hi, lower, upper)) == expected


@pytest.mark.parametrize("size", [2, 9, 200, 201, 226])
def test_at_most_one_holds_by_pairs_and_by_a_grid(size):
    found = solutions(programme_of(np.ones((1, size), dtype=int), [0.0], [1.0]))
    assert sorted(map(sum, found)) == [0] + [1] * size
    assert len(set(found)) == size + 1


@pytest.mark.parametrize(
    ("programme", "cause"),
    [
        (programme_of([[1]], [0], [1], integer=np.array([False])), "real variables"),
        (programme_of([[1]], [0], [1], upper=np.inf), "without both bounds"),
        (programme_of([[np.pi]], [0], [1]), "not whole"),
        (programme_of([[10**12]], [0], [1], upper=10**9), "15 digits"),
    ],
)
def test_what_cannot_be_put_in_bits_is_named(programme, cause):
    assert cause in obstacle(programme)
