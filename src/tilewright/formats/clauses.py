"""Linear constraints on binary variables, as clauses.

A *literal* is a variable's number, counted from 1, or its negative. Every new variable is defined
as a function of earlier ones, so the clauses have exactly as many solutions as the constraints.

| constraint | clauses |
|---|---|
| at least one | itself |
| at most one | one for each pair; or, if that is too many, a grid with one row and column in use |
| a small bound | a totaliser: a tree of sums in unary |
| any other | adders, which make the sum in binary, and a comparison |
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from tilewright.limits import require
from tilewright.model.programme import Constraint, Programme
from tilewright.stopping import stop_if_unwanted

MOST_PAIRS = 4_000_000
"""Solvers do best with a clause for each pair, so the longer rows get those too, up to this."""
ALWAYS_PAIRED, NEVER_PAIRED = 8, 200
MOST_UNARY = 300_000
"""A totaliser's size is about its literals times its bound. Past this, adders are used."""
CHUNK = 2**18


class Clauses:
    """A programme's clauses. They are refused once they have more literals than `max_nonzeros`."""

    def __init__(self, programme: Programme) -> None:
        """The programme's variables must be binary, and its numbers whole."""
        self.variables, self.count = max(1, programme.variables), 0
        self._most_paired = _most_paired(programme)
        self._pairs = [np.zeros((0, 2), dtype=np.int32)]
        self._literals = 0
        self._parts: list[np.ndarray] = []
        self._open: list[int] = []
        for constraint in programme:
            stop_if_unwanted()
            self._require(constraint)
        self._add_pairs()
        self._close()

    def chunks(self) -> Iterator[np.ndarray]:
        """Some whole clauses at a time, end to end, each followed by 0."""
        return iter(self._parts)

    def __iter__(self) -> Iterator[list[int]]:
        for chunk in self.chunks():
            literals, start = chunk.tolist(), 0
            for end in np.flatnonzero(chunk == 0).tolist():
                yield literals[start:end]
                start = end + 1

    def _add(self, *literals: int) -> None:
        self._extend([*literals, 0], 1)

    def _require(self, constraint: Constraint) -> None:
        """Add the clauses of a constraint on the columns, which are counted from 0."""
        columns, weights, sense, rhs = constraint
        weights = weights.astype(np.int64)
        # A negative weight on a variable is a positive one on its negation.
        literals = ((columns + 1) * np.sign(weights))[weights != 0]
        bound = int(rhs) - int(weights[weights < 0].sum())
        weights = abs(weights[weights != 0])
        if sense != "G":
            self._at_most(literals, weights, bound)
        if sense != "L":
            self._at_most(-literals, weights, int(weights.sum()) - bound)

    def _at_most(self, literals: np.ndarray, weights: np.ndarray, most: int) -> None:
        if most < 0:
            self._contradict()
            return
        too_heavy = weights > most
        self._add_each(-literals[too_heavy, None])
        literals, weights = literals[~too_heavy], weights[~too_heavy]
        excess = int(weights.sum()) - most
        if excess <= 0:
            return
        if weights.min() >= excess:
            self._add(*(-literals).tolist())
        elif 2 * weights.min() > most:
            self._at_most_one(literals)
        else:
            self._bound_sum(literals, np.minimum(weights, excess), excess)

    def _bound_sum(self, literals: np.ndarray, weights: np.ndarray, excess: int) -> None:
        """The literals that are false must weigh `excess` or more."""
        unit = int(np.gcd.reduce(weights))
        weights, excess = weights // unit, -(-excess // unit)
        total = int(weights.sum())
        most = total - excess
        if total * min(excess, most + 1) > MOST_UNARY:
            self._compare(self._binary_sum(literals.tolist(), weights.tolist()), most)
        elif excess <= most:
            self._add(self._unary_sum(np.repeat(-literals, weights).tolist(), excess)[-1])
        else:
            self._add(-self._unary_sum(np.repeat(literals, weights).tolist(), most + 1)[-1])

    def _contradict(self) -> None:
        """Some readers take no empty clause."""
        self._add(1)
        self._add(-1)

    def _at_most_one(self, literals: np.ndarray) -> None:
        if len(literals) <= self._most_paired:
            self._pairs.append(-np.sort(literals.astype(np.int32))[_pairs(len(literals))])
            return
        width = math.isqrt(len(literals) - 1) + 1
        rows = [literals[start : start + width] for start in range(0, len(literals), width)]
        columns = [literals[start::width] for start in range(width)]
        for lines in rows, columns:
            self._at_most_one(np.array([self._any_of(line.tolist()) for line in lines]))

    def _add_pairs(self) -> None:
        """Each once, though two placements may overlap in many cells."""
        keys = np.sort(np.concatenate(self._pairs).view(np.int64).ravel())
        self._pairs = []
        is_first = np.ones(len(keys), dtype=bool)
        is_first[1:] = keys[1:] != keys[:-1]
        pairs = keys[is_first].view(np.int32).reshape(-1, 2)
        for start in range(0, len(pairs), CHUNK):
            self._add_each(pairs[start : start + CHUNK])

    def _any_of(self, literals: list[int]) -> int:
        if len(literals) == 1:
            return literals[0]
        (result,) = self._new(1)
        self._extend([n for literal in literals for n in (-literal, result, 0)], len(literals))
        self._add(-result, *literals)
        return result

    def _unary_sum(self, literals: list[int], cap: int) -> list[int]:
        """Literal k of the answer, counted from 0, says that more than k of these are true."""
        if len(literals) == 1:
            return literals
        half = len(literals) // 2
        left, right = self._unary_sum(literals[:half], cap), self._unary_sum(literals[half:], cap)
        sums = self._new(min(len(literals), cap))
        for i in range(len(left) + 1):
            for j in range(min(len(right), len(sums) - i) + 1):
                if i + j > 0:  # at least i and at least j make at least i + j
                    reached = left[max(i - 1, 0) : i] + right[max(j - 1, 0) : j]
                    self._add(*(-literal for literal in reached), sums[i + j - 1])
                if i + j < len(sums):  # at most i and at most j make at most i + j
                    self._add(*left[i : i + 1], *right[j : j + 1], -sums[i + j])
        return sums

    def _binary_sum(self, literals: list[int], weights: list[int]) -> list[int | None]:
        """The bits of the weighted sum, the lowest first. None is a bit that is always 0."""
        bits: list[int | None] = []
        carries: list[int] = []
        while carries or len(bits) < max(weights).bit_length():
            pairs = zip(literals, weights, strict=True)
            place = deque([literal for literal, weight in pairs if weight >> len(bits) & 1])
            place += carries
            carries = []
            while len(place) > 1:
                digit, carry = self._adder([place.popleft() for _ in range(min(3, len(place)))])
                place.append(digit)
                carries.append(carry)
            bits.append(place[0] if place else None)
        return bits

    def _adder(self, inputs: list[int]) -> tuple[int, int]:
        """The low and the high bit of the sum of two or three literals."""
        digit, carry = self._new(2)
        for signs in product((1, -1), repeat=len(inputs)):
            is_odd = signs.count(1) % 2
            otherwise = (-sign * literal for sign, literal in zip(signs, inputs, strict=True))
            self._add(*otherwise, digit if is_odd else -digit)
        for index, literal in enumerate(inputs):
            self._add(*inputs[:index], *inputs[index + 1 :], -carry)
            for other in inputs[:index]:
                self._add(-literal, -other, carry)
        return digit, carry

    def _compare(self, bits: Sequence[int | None], most: int) -> None:
        """A number is too large if it has a bit that `most` lacks, and all its higher ones."""
        higher: list[int] = []
        for place in reversed(range(len(bits))):
            bit = bits[place]
            if most >> place & 1:
                if bit is None:
                    return
                higher.append(-bit)
            elif bit is not None:
                self._add(-bit, *higher)

    def _new(self, count: int) -> list[int]:
        self.variables += count
        return list(range(self.variables - count + 1, self.variables + 1))

    def _add_each(self, clauses: np.ndarray) -> None:
        """One clause for each row."""
        ended = np.zeros((len(clauses), clauses.shape[1] + 1), dtype=np.int64)
        ended[:, :-1] = clauses
        self._extend(ended.ravel().tolist(), len(clauses))

    def _extend(self, ended: list[int], count: int) -> None:
        self._open += ended
        self.count += count
        self._literals += len(ended) - count
        if len(self._open) >= CHUNK:
            self._close()

    def _close(self) -> None:
        require("max_nonzeros", self._literals, "its clauses have at least {} literals")
        if self._open:
            self._parts.append(np.array(self._open, dtype=np.int32))
            self._open = []


def _most_paired(programme: Programme) -> int:
    """The longest "at most one" that gets a clause for each pair."""
    lengths = np.sort(np.diff(programme.starts)[(programme.rhs == 1) & (programme.senses != "G")])
    pairs = np.cumsum(lengths.astype(float) ** 2 / 2)
    too_long = lengths[pairs > MOST_PAIRS]
    longest = too_long[0] - 1 if len(too_long) else lengths.max(initial=0)
    return int(np.clip(longest, ALWAYS_PAIRED, NEVER_PAIRED))


@cache
def _pairs(count: int) -> np.ndarray:
    return np.column_stack(np.triu_indices(count, 1))
