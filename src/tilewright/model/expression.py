"""Linear expressions over a model's placements and a user's own variables.

An expression is a vector of sums, held as one sparse matrix. There is never an object for each
variable, so a million placements cost no more than their arrays.
"""

import reprlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tilewright.errors import InputError, about, choose, quoted
from tilewright.limits import require
from tilewright.model import selection
from tilewright.model.costs import denoised
from tilewright.model.frozen import freeze
from tilewright.model.variables import Kind, Terms, Variable

LARGEST = 1e12
"""Of a weight, a cost or a variable's bound."""
NOT_LINEAR = (
    "a product of variables is not linear; multiply only by numbers or arrays. "
    "For two binaries a and b, use a binary z with z <= a, z <= b and z >= a + b - 1"
)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Constraints, as `<=`, `>=` and `==` make them from an expression, for `Model.subject_to`.

    Example:
        >>> tw.variable("v", size=3) <= 5
        <Comparison: 3 rows>
    """

    terms: Terms
    lo: np.ndarray
    hi: np.ndarray
    is_scalar: bool = False

    def __repr__(self) -> str:
        return f"<Comparison: {len(self.lo)} {'row' if len(self.lo) == 1 else 'rows'}>"

    def __bool__(self) -> NoReturn:
        raise InputError(
            "a comparison of variables is not true or false until the model is solved. Write a "
            "chained comparison such as 1 <= e <= 3 as two: subject_to(1 <= e, e <= 3). "
            "`and`, `or`, `if`, `max` and `min` do not take variables"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Expression:
    """A linear expression, or a vector of them. `model.x` and `tw.variable` make the first ones.

    It takes `+` and `-`; `*` and `/` by numbers or arrays; `matrix @ e` and `e @ array`; `e[which]`
    with a mask, a slice or numbers; and `e.sum()`. Then `<=`, `>=` and `==` make constraints.

    Example:
        >>> model = tw.build("dominoes:width=4:height=4")
        >>> x, p = model.x, model.placements
        >>> tw.count(model.subject_to(x[p.orientation == 0].sum(by=p.y) <= 1))
        19
    """

    terms: Terms
    constant: np.ndarray
    is_scalar: bool = False
    placements: np.ndarray | None = None
    """If each entry stands for a placement, their numbers. A Series is then read by its index."""
    groups: tuple[Any, ...] | None = None
    """If it is a sum by groups, the value of `by` for each entry."""

    # These make NumPy and pandas leave `array * expression` to this class.
    __array_ufunc__ = None
    __pandas_priority__ = 5000

    @staticmethod
    def of(block: Variable) -> "Expression":
        terms = Terms((block,), sparse.eye_array(block.size, format="csr"))
        placements = None if block.table is None else terms.matrix.indices  # 0, 1, 2, …
        return Expression(terms, np.zeros(block.size), block.is_scalar, placements)

    def __array__(self, *_: object, **__: object) -> np.ndarray:
        """One opaque object, so that SciPy leaves `matrix @ expression` to this class."""
        # pandas defers in every operator but `@`, where it would fail with an IndexError.
        if sys._getframe(1).f_code.co_qualname in ("Series.dot", "DataFrame.dot"):
            raise InputError("put a Series or DataFrame on the right of @, or use .to_numpy()")
        holder = np.empty((), dtype=object)
        holder[()] = _Opaque
        return holder

    def __repr__(self) -> str:
        names = ", ".join(dict.fromkeys(block.name for block in self.terms.variables[:5]))
        return f"<Expression in {names}" + (">" if self.is_scalar else f": {len(self)} entries>")

    def __len__(self) -> int:
        return len(self.constant)

    def __iter__(self) -> Iterator["Expression"]:
        return (self[place] for place in range(len(self)))

    def __bool__(self) -> NoReturn:
        raise InputError("an expression has no value until the model is solved")

    def __getitem__(self, which: Any) -> "Expression":
        """The entries that a mask, a slice or some numbers choose. One number gives a scalar."""
        rows = self._chosen(which)
        return Expression(
            self.terms._replace(matrix=self.terms.matrix[rows]),
            self.constant[rows],
            isinstance(which, Integral),
            None if self.placements is None else self.placements[rows],
            None if self.groups is None else tuple(self.groups[row] for row in rows.tolist()),
        )

    def sum(self, by: Any = None) -> "Expression":
        """The sum of the entries, or a vector with the sum of each group of them.

        Args:
            by: A value for each entry, such as a column of `model.placements`, or a list of such
                columns. There is a sum for each value that `by` has, in sorted order.

        Example:
            >>> model = tw.build("dominoes:width=4:height=4")
            >>> model.x.sum(by=model.placements.y)
            <Expression in x: 4 entries>
        """
        if by is None:
            return self.__rmatmul__(np.ones(len(self)))
        rows, groups = selection.groups(by, *self._numbering(by))
        entries = np.ones(len(self)), (rows, np.arange(len(self)))
        sums = self.__rmatmul__(sparse.csr_array(entries, (len(groups), len(self))))
        return replace(sums, groups=tuple(groups))

    def __add__(self, other: "Expression | ArrayLike") -> "Expression":
        if not isinstance(other, Expression):
            numbers = self._numbers(other)
            ours = self._repeated(numbers)
            return replace(ours, constant=_plus(ours.constant, numbers))
        ours = self if other.is_scalar else self._repeated(other.constant)
        theirs = other if ours.is_scalar else other._repeated(ours.constant)
        if None not in (ours.groups, theirs.groups) and ours.groups != theirs.groups:
            raise InputError(
                "these sums are by different groups: "
                f"{reprlib.repr(ours.groups)} and {reprlib.repr(theirs.groups)}"
            )
        return Expression(
            ours.terms.plus(theirs.terms),
            _plus(ours.constant, theirs.constant),
            ours.is_scalar,
            _common(ours.placements, theirs.placements),
            ours.groups or theirs.groups,
        )

    __radd__ = __add__

    def __pos__(self) -> "Expression":
        return self

    def __neg__(self) -> "Expression":
        return self * -1

    def __sub__(self, other: "Expression | ArrayLike") -> "Expression":
        return self + (-other if isinstance(other, Expression) else -self._numbers(other))

    def __rsub__(self, other: ArrayLike) -> "Expression":
        return -self + other

    def __mul__(self, other: ArrayLike) -> "Expression":
        factors = _finite(self._numbers(other))
        ours = self._repeated(factors)
        matrix = ours.terms.matrix.copy()
        matrix.data *= np.repeat(factors, np.diff(matrix.indptr)) if factors.ndim else factors
        terms = ours.terms._replace(matrix=matrix)
        return replace(ours, terms=terms, constant=ours.constant * factors)

    __rmul__ = __mul__

    def __truediv__(self, other: ArrayLike) -> "Expression":
        divisors = self._numbers(other)
        if not divisors.all():
            raise InputError("an expression cannot be divided by 0")
        return self * (1 / divisors)

    def _not_linear(self, *_: object) -> NoReturn:
        raise InputError(NOT_LINEAR)

    __rtruediv__ = __pow__ = __and__ = _not_linear

    def __rmatmul__(self, other: Any) -> "Expression":
        """A matrix gives a vector of sums, and a vector gives one sum."""
        is_vector = np.ndim(other) < 2
        if sparse.issparse(other):
            weights = sparse.csr_array(other.reshape(1, -1) if is_vector else other, dtype=float)
        else:
            dense = self._numbers(other) if is_vector else _floats(self._by_placement(other))
            if dense.ndim not in (1, 2):
                raise InputError("@ takes a vector or a matrix; to multiply by a number, use *")
            weights = sparse.csr_array(np.atleast_2d(dense))
        _finite(weights.data)
        if weights.shape[1] != len(self):
            raise _mismatch(len(self), weights.shape[1])
        constant = np.zeros(weights.shape[0])
        if self.constant.any():
            constant = denoised(weights @ self.constant, abs(weights) @ abs(self.constant))
        return Expression(self.terms.summed(weights), constant, is_vector)

    def __matmul__(self, other: Any) -> "Expression":
        if isinstance(other, Expression):
            raise InputError(NOT_LINEAR)
        if np.ndim(other) == 2:
            other = other.T if hasattr(other, "T") else np.transpose(other)
        return self.__rmatmul__(other)

    def __le__(self, other: "Expression | ArrayLike") -> Comparison:
        return self._compared(other, at_least=False, at_most=True)

    def __ge__(self, other: "Expression | ArrayLike") -> Comparison:
        return self._compared(other, at_least=True, at_most=False)

    def __eq__(self, other: "Expression | ArrayLike") -> Comparison:  # type: ignore[override]
        return self._compared(other, at_least=True, at_most=True)

    def _strict(self, other: object) -> NoReturn:
        raise InputError("<, > and != make no linear constraint; use <=, >= or ==")

    __lt__ = __gt__ = __ne__ = _strict

    def _compared(self, other: Any, at_least: bool, at_most: bool) -> Comparison:
        difference = self - other
        bound, endless = -difference.constant, np.full(len(difference), np.inf)
        lo, hi = bound if at_least else -endless, bound if at_most else endless
        return Comparison(difference.terms, lo, hi, difference.is_scalar)

    def _numbers(self, other: Any) -> np.ndarray:
        """One number or a vector. A Series or a dict is put into the order of the entries."""
        if isinstance(other, Expression):
            raise InputError(NOT_LINEAR)
        if self.groups is not None and hasattr(other, "keys") and not self.is_scalar:
            if lacking := [group for group in self.groups if group not in other]:
                raise InputError(f"there is no number for the group {lacking[0]!r}")
            other = [other[group] for group in self.groups]
        elif self.placements is not None and selection.is_series(other) and not self.is_scalar:
            other = selection.aligned(other, self.placements, "an expression's numbers")
        numbers = _floats(other)
        if numbers.ndim > 1:
            raise InputError("a matrix goes with an expression only as matrix @ expression")
        return numbers

    def _by_placement(self, matrix: Any) -> Any:
        """A DataFrame whose columns are the placements' numbers is read by them."""
        if self.placements is None or not hasattr(matrix, "columns"):
            return matrix
        wanted = self.placements.tolist()
        return matrix[wanted] if set(matrix.columns) == set(wanted) else matrix

    def _repeated(self, like: np.ndarray) -> "Expression":
        """With as many entries as a vector has. Only a scalar is repeated to get them."""
        if like.ndim == 0 or (len(like) == len(self) and not self.is_scalar):
            return self
        if not self.is_scalar:
            raise _mismatch(len(self), len(like))
        require("max_nonzeros", len(like) * self.terms.matrix.nnz, "an expression has {} terms")
        return replace(self[np.zeros(len(like), dtype=int)], placements=None, groups=None)

    def _chosen(self, which: Any) -> np.ndarray:
        """The numbers of the entries that an index means."""
        if isinstance(which, slice):
            return np.arange(*which.indices(len(self)))
        if isinstance(which, Expression | Comparison | tuple):
            raise InputError("choose entries by one mask, a slice or a list of numbers")
        chosen = np.atleast_1d(which)
        if chosen.dtype == bool:
            mask = self._numbers(which)
            if mask.shape != (len(self),):
                raise _mismatch(len(self), mask.size)
            return np.flatnonzero(mask)
        if chosen.ndim > 1 or (chosen.size and chosen.dtype.kind not in "iu"):
            raise InputError("choose entries by a mask of True and False, or by their numbers")
        if len(outside := chosen[(chosen < -len(self)) | (chosen >= len(self))]):
            raise InputError(f"there is no entry {outside[0]}: the expression has {len(self)}")
        if self.placements is not None and chosen.size == len(self) > 2 and chosen.max() <= 1:
            raise InputError("a mask holds True and False, not 0 and 1; use .astype(bool)")
        return chosen.astype(np.int64) % max(len(self), 1)

    def _numbering(self, by: Any) -> tuple[np.ndarray, int, bool]:
        """For `selection.groups`: the entries' numbers, out of how many, and if a Series' index
        holds those numbers."""
        if self.placements is not None:
            total = next(each.size for each in self.terms.variables if each.table is not None)
            if selection.has_index(by) or np.size(by) != len(self):
                return self.placements, total, True
        return np.arange(len(self)), len(self), False


class _Opaque:
    """Stands for an expression inside an array, where it is no number."""


def variable(
    name: str,
    kind: Kind = "real",
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    size: int | None = None,
) -> Expression:
    """A variable of your own, or a vector of them. It joins each model in which it is used.

    Args:
        name: Its key in `result.values`, and its name in exported files.
        kind: "real", "integer" or "binary".
        lower: Its least value, or one for each entry. With None it has no lower bound.
        upper: Its greatest value, or one for each entry. With None it has no upper bound.
        size: How many entries it has. With None it is a single variable.

    Example:
        >>> model = tw.build("dominoes:width=4:height=4")
        >>> worst = tw.variable("worst", kind="integer", lower=0)
        >>> rows = model.x.sum(by=model.placements.y)
        >>> tw.solve(model.subject_to(rows <= worst).minimise(worst)).values
        {'worst': 2}
    """
    return Expression.of(new_block(name, kind, lower, upper, size))


def new_block(
    name: str, kind: str, lower: ArrayLike | None, upper: ArrayLike | None, size: int | None
) -> Variable:
    if not isinstance(name, str) or not name:
        raise InputError(f"a variable's name must be some text, not {reprlib.repr(name)}")
    with about(f"variable {quoted(name[:40])}"):
        chosen = choose("kind", str(kind), ("real", "integer", "binary"))
        if size is not None and (not isinstance(size, Integral) or size < 0):
            raise InputError(f"size must be a whole number, 0 or more, not {size!r}")
        count = 1 if size is None else int(size)
        require("max_nonzeros", count, "it has {} entries")
        least, most = _bound("lower", lower, -np.inf, count), _bound("upper", upper, np.inf, count)
        if chosen == "binary":
            least, most = least.clip(min=0), most.clip(max=1)
        if chosen != "real":
            least, most = np.ceil(least), np.floor(most)
        if (least > most).any():
            raise InputError(f"no {chosen} value lies between its lower and upper bounds")
    freeze(least, most)
    return Variable(name, chosen != "real", least, most, size is None)


def _bound(what: str, given: ArrayLike | None, endless: float, count: int) -> np.ndarray:
    bound = _floats(endless if given is None else given)
    if bound.shape not in ((), (count,)):
        raise InputError(f"{what} must be one number, or one for each of its {count} entries")
    if not np.all((abs(bound) <= LARGEST) | (bound == endless)):
        raise InputError(f"{what} must be within ±10^12, or None for no bound")
    return np.full(count, bound)


def _floats(given: Any) -> np.ndarray:
    try:
        numbers = np.asarray(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        numbers = np.array(np.nan)
    if np.isnan(numbers).any() or np.asarray(given).dtype.kind in "SU":
        shown = reprlib.repr(given) if np.isscalar(given) or given is None else type(given).__name__
        raise InputError(f"an expression goes only with numbers, none missing; not with {shown}")
    return numbers


def _plus(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    sums = ours + theirs
    return denoised(sums, abs(ours) + abs(theirs)) if np.any(ours * np.sign(theirs) < 0) else sums


def _finite(weights: np.ndarray) -> np.ndarray:
    if not np.isfinite(weights).all():
        raise InputError("an expression's weights must be finite numbers")
    return weights


def _mismatch(ours: int, theirs: int) -> InputError:
    return InputError(f"the lengths do not match: {ours} entries against {theirs}")


def _common(ours: np.ndarray | None, theirs: np.ndarray | None) -> np.ndarray | None:
    """The placements that a sum's entries stand for, unless its two sides disagree."""
    if ours is None or theirs is None:
        return theirs if ours is None else ours
    return ours if np.array_equal(ours, theirs) else None
