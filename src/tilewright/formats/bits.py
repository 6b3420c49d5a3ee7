"""An integer programme in binary variables alone, as SAT and pseudo-Boolean solvers want it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from tilewright.geometry.cells import ranges
from tilewright.model.programme import Constraint, Programme

LARGEST_SUM = 2**52
"""Up to here, floats hold a row's sums exactly."""


def obstacle(programme: Programme) -> str | None:
    """What this programme has that cannot be put in bits; None if it has no such thing."""
    if not programme.integer.all():
        return "real variables"
    sizes = np.maximum(abs(programme.lower), abs(programme.upper))
    if not np.isfinite(sizes).all():
        return "an integer variable without both bounds"
    weights = programme.weights
    if weights.dtype == np.int8 and programme.binary.all():
        return None
    if np.any(weights % 1):
        return "weights that are not whole numbers or short decimals"
    owners = np.repeat(np.arange(len(programme.rhs)), np.diff(programme.starts))
    sums = np.bincount(owners, abs(weights) * 3 * sizes[programme.columns])
    if max(sums.max(initial=0), sizes.max()) > LARGEST_SUM:
        return "sums of more than 15 digits"
    return None


class Bits:
    """Each variable is its lower bound plus a number in binary, the lowest bit first.

    The bits come in the order of the variables. A binary variable is one bit, so a placement keeps
    its number.
    """

    def __init__(self, programme: Programme) -> None:
        self._whole = programme
        self.lower = np.ceil(programme.lower)
        self._spans = (np.floor(programme.upper) - self.lower).astype(np.int64)
        self.widths = np.frexp(np.maximum(self._spans, 0))[1].astype(np.int64)
        """By variable, how many bits it has."""
        self.firsts = np.cumsum(self.widths) - self.widths
        self.size = int(self.widths.sum())
        self._owners = np.repeat(np.arange(programme.variables), self.widths)
        self._powers = 2 ** (np.arange(self.size) - self.firsts[self._owners])

    def values(self, bits: np.ndarray) -> np.ndarray:
        """The values of the variables, from those of the bits."""
        parts = bits[: self.size] * self._powers
        return self.lower + np.bincount(self._owners, parts, minlength=len(self.lower))

    def spread(self, costs: np.ndarray) -> np.ndarray:
        """The cost of each bit, from that of each variable, as Python's integers."""
        return np.asarray(costs.astype(object)[self._owners] * self._powers.astype(object))

    @cached_property
    def programme(self) -> Programme:
        """The same constraints on the bits, in whole numbers, and without an objective."""
        whole = replace(self._whole, costs=None)
        if whole.binary.all() and whole.weights.dtype.kind == "i" and whole.rhs.dtype.kind == "i":
            return whole
        widths = self.widths[whole.columns]
        columns = ranges(self.firsts[whole.columns], widths)
        in_bits = replace(
            whole,
            lower=np.zeros(self.size),
            upper=np.ones(self.size),
            integer=np.ones(self.size, dtype=bool),
            starts=np.r_[0, np.cumsum(widths)][whole.starts],
            columns=columns,
            weights=np.repeat(whole.weights.astype(np.int64), widths) * self._powers[columns],
            rhs=self._right_sides(),
        )
        # Bits can make numbers up to a power of two, which may be more than a variable's range.
        capped = np.flatnonzero(self._spans != 2**self.widths - 1)
        return in_bits.plus([self._cap(variable) for variable in capped.tolist()])

    def _right_sides(self) -> np.ndarray:
        """Less what the lower bounds add, and rounded to a sum that the row can have."""
        whole = self._whole
        owners = np.repeat(np.arange(len(whole.rhs)), np.diff(whole.starts))
        added = np.bincount(owners, whole.weights * self.lower[whole.columns], len(whole.rhs))
        rhs = whole.rhs - added
        rounded = np.where(whole.senses == "G", np.ceil(rhs), np.floor(rhs))
        is_impossible = (whole.senses == "E") & (rounded != rhs)
        return np.where(is_impossible, 2 * LARGEST_SUM, rounded).astype(np.int64)

    def _cap(self, variable: int) -> Constraint:
        bits = self.firsts[variable] + np.arange(self.widths[variable])
        return Constraint(bits, self._powers[bits], "L", int(self._spans[variable]))
