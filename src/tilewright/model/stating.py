"""From a user's comparisons and expressions to a model's blocks of rows and its objective."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from tilewright.errors import InputError, quoted
from tilewright.model.costs import WholeCosts, largest_of
from tilewright.model.expression import LARGEST, Comparison, Expression
from tilewright.model.objective import Objective
from tilewright.model.programme import LARGEST_BOUND
from tilewright.model.rows import RowBlock, Rows
from tilewright.model.selection import LARGEST_WEIGHT
from tilewright.model.variables import Terms, Variable, offsets_of

SAMPLE = 100
"""So many weights are tried first, since finding that a million have no short form takes long."""


def block_of(given: Iterable[Any], name: str | None, table: np.ndarray) -> RowBlock | None:
    """All these comparisons as one block of rows; None if there is no comparison."""
    if name is not None and (not isinstance(name, str) or not name):
        raise InputError(f"a constraint's name must be some text, not {name!r}")
    comparisons = list(_comparisons(given))
    if not comparisons:
        return None
    placed, terms = _split(Terms.stacked([each.terms for each in comparisons]), table)
    lo = np.concatenate([each.lo for each in comparisons])
    hi = np.concatenate([each.hi for each in comparisons])
    weights = np.r_[placed.data, terms.matrix.data]
    if not np.all(abs(weights) <= LARGEST):
        raise InputError("a constraint's weights must be within ±10^12")
    whole = _as_whole(weights) if all(block.is_integer for block in terms.variables) else None
    if whole is None:  # solvers take a weight below 10^-9 for 0
        largest = abs(weights).max(initial=0)
        scale = float(10 ** np.ceil(-np.log10(largest))) if 0 < largest < 1e-3 else 1.0
        weights, lo, hi = weights * scale, lo * scale, hi * scale
    else:
        weights, scale = whole.whole, float(whole.denominator)
        lo, hi = np.ceil(_snapped(lo * scale)), np.floor(_snapped(hi * scale))
    placed.data, terms.matrix.data = weights[: placed.nnz], weights[placed.nnz :]
    is_side = whole is not None and not terms.variables and largest_of(weights) <= LARGEST_WEIGHT
    bounds = abs(np.r_[lo, hi])
    if not is_side and np.any(bounds[bounds < np.inf] > LARGEST_BOUND):
        raise InputError("a constraint's bound has more than 15 digits; scale it down or round it")
    return RowBlock(
        "added",
        "an added constraint",
        Rows(placed.tocsc(), lo, hi),
        terms=None if is_side else terms,
        name=name or "",
        is_scalar=len(comparisons) == 1 and comparisons[0].is_scalar,
        scale=scale,
    )


def objective_of(expression: Any, maximise: bool, table: np.ndarray) -> Objective:
    if not isinstance(expression, Expression):
        raise InputError(
            "an objective must be an expression, such as (costs * model.x).sum(), "
            f"not {type(expression).__name__}"
        )
    if len(expression) != 1:
        raise InputError(
            f"an objective is one number, but this expression has {len(expression)} entries; "
            "add them up with .sum()"
        )
    placed, terms = _split(expression.terms, table)
    constant = float(expression.constant[0])
    if not np.all(abs(np.r_[placed.data, terms.matrix.data, constant]) <= LARGEST):
        raise InputError("an objective's costs must be within ±10^12")
    costs = placed.toarray()[0]
    return Objective(costs, maximise, False, terms if terms.variables else None, constant)


def require_distinct_names(variables: Iterable[Variable], blocks: Iterable[RowBlock]) -> None:
    taken: set[str] = set()
    for block in dict.fromkeys(variables):
        if block.name in taken and block.is_shown:
            raise InputError(
                f"two variables are called {quoted(block.name[:40])}; "
                "make the variable once and use it again, or give the second another name"
            )
        if block.is_shown:
            taken.add(block.name)
    taken.clear()
    for name in (rows.name for rows in blocks if rows.name):
        if name in taken:
            raise InputError(f"two constraints are called {quoted(name[:40])}; rename one")
        taken.add(name)


def _comparisons(given: Iterable[Any]) -> Iterator[Comparison]:
    for each in given:
        if isinstance(each, Comparison):
            yield each
        elif isinstance(each, list | tuple | Iterator):
            yield from _comparisons(each)
        else:
            advice = "; give a name as name=..." if isinstance(each, str) else ""
            raise InputError(
                "subject_to takes comparisons of expressions, such as model.x.sum() <= 3, "
                f"not {type(each).__name__}{advice}"
            )


def _split(terms: Terms, table: np.ndarray) -> tuple[sparse.csr_array, Terms]:
    """The weights on the model's placements, and those on other variables."""
    offsets, width = offsets_of(block for block in terms.variables if block.table is None)
    others, count = tuple(offsets), len(table)
    offsets = {block: count + start for block, start in offsets.items()}
    for block in terms.variables:
        if block.table is not None:
            if block.table is not table and not np.array_equal(block.table, table):
                raise InputError("the expression uses the x of a model with other placements")
            offsets[block] = 0
    matrix = terms.moved(offsets, count + width)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix[:, :count], Terms(others, matrix[:, count:])


def _as_whole(weights: np.ndarray) -> WholeCosts | None:
    """The weights as whole numbers over one denominator, unless that takes too many digits."""
    if np.array_equal(rounded := weights.astype(np.int64), weights):
        return WholeCosts(rounded, 1)
    for some in weights[:: max(1, len(weights) // SAMPLE)], weights:
        whole = WholeCosts.of(some)
        if largest_of(whole.whole) > LARGEST or whole.denominator > 1e100:
            return None
    return whole


def _snapped(bounds: np.ndarray) -> np.ndarray:
    """Without float noise, so that 0.3 * 10 is not rounded up to 4."""
    nearest = np.rint(bounds)
    return np.where(np.isclose(bounds, nearest, rtol=1e-15, atol=1e-12), nearest, bounds)
