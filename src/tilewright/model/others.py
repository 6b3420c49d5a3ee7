"""The variables of a model other than its placements, and the rows that link the two.

`Model.rows` has only the rows that are whole numbers on placements alone. Without the linked rows
a model has more solutions, never fewer. So a proof that there is no tiling still holds, but a
solver that does not read `Others` must refuse the model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from tilewright.errors import InputError, WrongTiling, quoted
from tilewright.model.costs import exact
from tilewright.model.objective import Objective
from tilewright.model.rows import RowBlock
from tilewright.model.variables import Variable, offsets_of

TOLERANCE = 1e-6
"""How far a row with real numbers in it may be missed. A row of whole numbers may not be."""
WHOLE = 1e-3
"""How far from a whole number a solver's value may be; their tolerances are 1e-5 or less."""

Values = dict[str, Any]
"""By name, a variable's value: a number, or an array for a vector."""


@dataclass(frozen=True, eq=False)
class Others:
    """`lo ≤ placed @ x + matrix @ values ≤ hi`, where `values` has the blocks end to end."""

    variables: tuple[Variable, ...]
    lower: np.ndarray
    upper: np.ndarray
    integer: np.ndarray
    costs: np.ndarray
    maximise: bool
    blocks: tuple[RowBlock, ...]
    placed: sparse.csc_array
    matrix: sparse.csr_array
    lo: np.ndarray
    hi: np.ndarray

    @staticmethod
    def of(blocks: Sequence[RowBlock], objective: Objective | None, placements: int) -> "Others":
        """From the linked rows, each of which has `terms`."""
        priced = objective.terms if objective else None
        terms = [block.terms for block in blocks if block.terms]
        offsets, width = offsets_of(v for t in (*terms, priced) if t for v in t.variables)
        nothing = [np.zeros(0)]
        placed = [block.rows.matrix for block in blocks] or [sparse.csc_array((0, placements))]
        matrices = [sparse.csr_array((0, width)), *(each.moved(offsets, width) for each in terms)]
        return Others(
            variables=tuple(offsets),
            lower=np.concatenate(nothing + [each.lower for each in offsets]),
            upper=np.concatenate(nothing + [each.upper for each in offsets]),
            integer=np.repeat(
                np.array([each.is_integer for each in offsets], dtype=bool),
                np.array([each.size for each in offsets], dtype=int),
            ),
            costs=priced.moved(offsets, width).toarray()[0] if priced else np.zeros(width),
            maximise=objective is not None and objective.maximise,
            blocks=tuple(blocks),
            placed=(sparse.vstack(placed, format="csc") if placed[1:] else placed[0]).astype(float),
            matrix=sparse.vstack(matrices, format="csr", dtype=float),
            lo=np.concatenate(nothing + [block.rows.lo for block in blocks]),
            hi=np.concatenate(nothing + [block.rows.hi for block in blocks]),
        )

    @property
    def size(self) -> int:
        return len(self.lower)

    @cached_property
    def joined(self) -> sparse.csr_array:
        """The rows over all variables: the placements, and then the others."""
        return sparse.hstack([self.placed.tocsr(), self.matrix], format="csr")

    @cached_property
    def is_whole(self) -> np.ndarray:
        """By row, whether it has only whole weights on integer variables."""
        matrix = self.joined
        integer = np.r_[np.ones(self.placed.shape[1], dtype=bool), self.integer]
        inexact = (matrix.data % 1 != 0) | ~integer[matrix.indices]
        return np.asarray(np.diff(np.r_[0, np.cumsum(inexact)][matrix.indptr]) == 0)

    @property
    def has_witnesses(self) -> bool:
        """Whether all are the variables of rules, which `witnessed` gives without a solver."""
        return all(block.witness for block in self.blocks) and not any(
            variable.is_shown for variable in self.variables
        )

    def witnessed(self, batch: np.ndarray) -> np.ndarray:
        """By solution, the values of the rules' variables. Any others are NaN."""
        values = np.full((len(batch), self.size), np.nan)
        offsets, _ = offsets_of(self.variables)
        for block in self.blocks:
            if block.witness and block.terms:
                own = [offsets[each] + np.arange(each.size) for each in block.terms.variables]
                values[:, np.concatenate(own)] = block.witness(_sums(block.rows.matrix, batch))
        return values

    def admit(self, batch: np.ndarray, values: np.ndarray) -> np.ndarray:
        """By solution, whether it meets the rows. They must be of small whole numbers."""
        sums = _sums(self.placed, batch) + values @ self.matrix.T
        return np.asarray(((self.lo <= sums) & (sums <= self.hi)).all(axis=1))

    def rounded(self, values: np.ndarray) -> np.ndarray:
        """A solver's values, with the integer ones made whole."""
        return np.where(self.integer, np.rint(values), values) + 0.0

    def cost(self, values: np.ndarray) -> Fraction:
        """What these values add to the objective, exactly."""
        used = np.flatnonzero(self.costs * values)
        pairs = zip(self.costs[used].tolist(), values[used].tolist(), strict=True)
        return sum((exact(cost) * exact(value) for cost, value in pairs), Fraction(0))

    def fault(
        self, columns: np.ndarray, values: np.ndarray, tolerance: float = TOLERANCE
    ) -> str | None:
        """What is wrong with these values beside these placements; None if nothing is."""
        slack = np.where(self.integer, 0, tolerance * (1 + abs(values)))
        within = (self.lower - slack <= values) & (values <= self.upper + slack)
        if len(wrong := np.flatnonzero(~(within & np.isfinite(values)))):
            return f"{self.variable_name(wrong[0])} is {values[wrong[0]]:.15g}, outside its bounds"
        if len(wrong := np.flatnonzero(values != self.rounded(values))):
            return f"{self.variable_name(wrong[0])} is {values[wrong[0]]:.15g}, not a whole number"
        if len(wrong := np.flatnonzero(~self._holding(columns, values, tolerance))):
            return f"it breaks {self._row_name(wrong[0])}"
        return None

    def _holding(self, columns: np.ndarray, values: np.ndarray, tolerance: float) -> np.ndarray:
        """By row, whether it holds."""
        placed, weights = self.placed[:, columns], abs(self.matrix)
        sums = placed.sum(axis=1) + self.matrix @ values
        sizes = abs(placed).sum(axis=1) + weights @ abs(values)
        reals = weights @ np.where(self.integer, 0, abs(values))
        slack = np.where(self.is_whole, 0, tolerance * (1 + reals / 10) + 1e-14 * sizes)
        # Floats add whole numbers exactly only up to 2^53.
        for row in np.flatnonzero(self.is_whole & (sizes >= 2**53)).tolist():
            own = self.matrix[[row]]
            pairs = zip(own.data, values[own.indices], strict=True)
            sums[row] = sum(map(int, placed[[row]].data)) + sum(int(w) * int(v) for w, v in pairs)
        return np.asarray((self.lo - slack <= sums) & (sums <= self.hi + slack))

    def named(self, values: np.ndarray) -> Values:
        """The values as users see them."""
        named: Values = {}
        for block, start in offsets_of(self.variables)[0].items():
            if block.is_shown:
                span = slice(start, start + block.size)
                own = values[span].astype(int if self.integer[span].all() else float)
                own.flags.writeable = False
                named[block.name] = own.item() if block.is_scalar else own
        return named

    def in_order(self, named: Mapping[str, Any]) -> np.ndarray:
        """The reverse of `named`. A variable that is not given is NaN."""
        values = np.full(self.size, np.nan)
        for block, start in offsets_of(self.variables)[0].items():
            if block.is_shown and block.name in named:
                try:
                    given = np.asarray(named[block.name], dtype=float).reshape(block.size)
                except (TypeError, ValueError, OverflowError):
                    wanted = "one number" if block.is_scalar else f"{block.size} numbers"
                    raise WrongTiling(f"{quoted(block.name[:40])} needs {wanted}") from None
                values[start : start + block.size] = given
        return values

    def from_solver(self, values: np.ndarray) -> np.ndarray:
        """Rounded, if they are as near to whole numbers as a solver leaves them."""
        rounded = self.rounded(values)
        if len(wrong := np.flatnonzero(abs(rounded - values) > WHOLE)):
            raise InputError(
                f"the solution is fractional ({self.variable_name(wrong[0])} is "
                f"{values[wrong[0]]:g}); solve the integer programme, not its relaxation"
            )
        return rounded

    def variable_name(self, column: int) -> str:
        """For a message."""
        for block in self.variables:
            if column < block.size:
                return quoted(block.name[:40]) + ("" if block.is_scalar else f"[{column}]")
            column -= block.size
        raise IndexError(column)

    def _row_name(self, row: int) -> str:
        for block in self.blocks:
            if row < (size := len(block.rows.lo)):
                name = f"the constraint {quoted(block.name[:40])}" if block.name else block.meaning
                return name if size == 1 else f"row {row} of {name}"
            row -= size
        raise IndexError(row)


def _sums(matrix: sparse.csc_array, batch: np.ndarray) -> np.ndarray:
    """By solution and row, what its placements add to the row."""
    owners, slots = np.nonzero(batch >= 0)
    entries = np.ones(len(owners)), (batch[owners, slots], owners)
    chosen = sparse.csc_array(entries, shape=(matrix.shape[1], len(batch)))
    return np.asarray((matrix @ chosen).T.toarray())
