"""From another solver's solution file to the placements and values that it chose."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilewright.errors import InputError, quoted
from tilewright.files import StrPath, read_unpacked, reading
from tilewright.formats import legend
from tilewright.formats.cnf import bits_of
from tilewright.formats.sat_solutions import assignments, is_sat_output
from tilewright.formats.solution_formats import Listing, listings
from tilewright.model.model import Model
from tilewright.model.others import WHOLE

LIMIT = "max_solution_bytes"
ROW_NAME = re.compile(r"c\d+(_lo)?")


class Solution(NamedTuple):
    columns: np.ndarray
    values: np.ndarray | None
    """Of the model's other variables, if it has any."""


def read_solutions(path: StrPath, model: Model) -> list[Solution]:
    """The solutions in a file, not yet verified. Of those with the same placements, the first."""
    text, reader = read_unpacked(path, LIMIT), _Reader(model)
    unique: dict[bytes, Solution] = {}
    with reading(path):
        if is_sat_output(text):
            solutions = _from_literals(text, model)
        else:
            solutions = map(reader.solution, listings(text))
        for solution in solutions:
            unique.setdefault(solution.columns.tobytes(), solution)
        if not unique:
            raise InputError("the file reports no solution")
    return list(unique.values())


def _from_literals(text: str, model: Model) -> Iterator[Solution]:
    """The solutions of a CNF or OPB file, which has the model's variables as bits."""
    bits = bits_of(model, "CNF or OPB")
    for assignment in assignments(text, bits.size):
        values = bits.values(assignment)
        own = values[max(model.variables, 1) :] if model.others else None
        yield Solution(np.flatnonzero(values[: model.variables]), own)


class _Reader:
    """Solvers reorder columns, so a variable is known by its name."""

    def __init__(self, model: Model) -> None:
        self._model, self._placements = model, max(model.variables, 1)
        others: list[str] = []
        self._rows: set[str] = set()
        if model.added or model.others or model.constant:
            _, (others, rows) = legend.stated(model)
            self._rows = set(map(str.lower, rows))
        names = [*(f"x{j}" for j in range(self._placements)), *map(str.lower, others)]
        self._numbers = {name: j for j, name in enumerate(names)}
        self._ours = (
            f"{quoted(model.name)} has the {model.variables:,} variables "
            f"x0 to x{self._placements - 1}" + (f", and {len(others):,} more" if others else "")
        )

    def solution(self, listing: Listing) -> Solution:
        model, values = self._model, self._values(listing)
        columns = np.flatnonzero(values[: model.variables])
        own = None
        if model.others:
            own = model.others.from_solver(values[self._placements :][: model.others.size])
        if listing.objective is not None:
            _check_objective(listing.objective, Solution(columns, own), model)
        return Solution(columns, own)

    def _values(self, listing: Listing) -> np.ndarray:
        """By variable. One that is not listed is 0."""
        given: dict[int, float] = {}
        for name, value in listing.values:
            if listing.has_rows and (name in self._rows or ROW_NAME.fullmatch(name)):
                continue
            if (j := self._numbers.get(name)) is None:
                raise InputError(
                    f"it is for another model: it names {quoted(name[:40])}, but {self._ours}"
                )
            if j in given:
                raise InputError(f"it gives {name} twice in one solution")
            given[j] = _is_one(name, value) if j < self._placements else _number(name, value)
        if listing.dense and len(given) < len(self._numbers):
            raise InputError(
                f"it is cut off, or for another model: it has {len(given):,} values, "
                f"but {self._ours}"
            )
        values = np.zeros(len(self._numbers))
        values[list(given)] = list(given.values())
        return values


def _float_or_nan(value: str | float) -> float:
    try:
        return float(value)
    except ValueError:
        return math.nan


def _number(name: str, value: str | float) -> float:
    number = _float_or_nan(value)
    if not math.isfinite(number):
        raise InputError(f"{name} is {quoted(str(value)[:40])}, not a number")
    return number


def _is_one(name: str, value: str | float) -> bool:
    number = _float_or_nan(value)
    if abs(number) <= WHOLE or abs(number - 1) <= WHOLE:
        return number > 0.5
    if 0 < number < 1:
        raise InputError(
            f"the solution is fractional ({name} is {number:g}), so it is not a tiling; "
            "solve the integer programme, not its relaxation"
        )
    raise InputError(f"{name} is {quoted(str(value)[:40])}, not 0 or 1")


def _check_objective(stated: float, solution: Solution, model: Model) -> None:
    """A packing that has lost its last lines is still a packing, but not the one that was found."""
    if model.costs is None:
        return
    matrix, lo, hi = model.rows
    sums, actual = matrix[:, solution.columns].sum(axis=1), float(model.worth(*solution))
    same = math.isclose(abs(stated), abs(actual), rel_tol=1e-4, abs_tol=1e-6)  # MPS negates it
    if not same and np.all((lo <= sums) & (sums <= hi)):
        raise InputError(
            f"it is cut off, or for another model: it states the objective {stated:g}, "
            f"but its placements make {actual:g}"
        )
