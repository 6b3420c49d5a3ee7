"""From another solver's solution file to the columns that it chose."""

import math

import numpy as np

from tilewright.errors import InputError, quoted
from tilewright.files import StrPath, read_unpacked, reading
from tilewright.formats.solution_formats import Listing, listings
from tilewright.model.model import Model

LIMIT = "max_solution_bytes"
WHOLE = 1e-3  # how far from 0 or 1 a value may be; solvers' tolerances are 1e-5 or less


def read_solutions(path: StrPath, model: Model) -> list[np.ndarray]:
    """The chosen columns of each solution in a file, without repeats and not yet verified."""
    text = read_unpacked(path, LIMIT)
    numbers = {f"x{j}": j for j in range(max(model.variables, 1))}
    with reading(path):
        solutions = (_columns(listing, numbers, model) for listing in listings(text))
        unique = {columns.tobytes(): columns for columns in solutions}
        if not unique:
            raise InputError("the file reports no solution")
    return list(unique.values())


def _columns(listing: Listing, numbers: dict[str, int], model: Model) -> np.ndarray:
    """Readers reorder columns, so a variable is known by its name."""
    ours = f"{quoted(model.name)} has the {model.variables:,} variables x0 to x{len(numbers) - 1}"
    used: dict[int, bool] = {}
    for name, value in listing.values:
        if name not in numbers:
            raise InputError(f"it is for another model: it names {quoted(name[:40])}, but {ours}")
        if numbers[name] in used:
            raise InputError(f"it gives {name} twice in one solution")
        used[numbers[name]] = _is_one(name, value)
    if listing.dense and len(used) < len(numbers):
        raise InputError(
            f"it is cut off, or for another model: it has {len(used):,} values, but {ours}"
        )
    columns = np.array(sorted(j for j, one in used.items() if one and j < model.variables), int)
    if listing.objective is not None:
        _check_objective(listing.objective, columns, model)
    return columns


def _is_one(name: str, value: str | float) -> bool:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if abs(number) <= WHOLE or abs(number - 1) <= WHOLE:
        return number > 0.5
    if 0 < number < 1:
        raise InputError(
            f"the solution is fractional ({name} is {number:g}), so it is not a tiling; "
            "solve the integer programme, not its relaxation"
        )
    raise InputError(f"{name} is {quoted(str(value)[:40])}, not 0 or 1")


def _check_objective(stated: float, columns: np.ndarray, model: Model) -> None:
    """A packing that has lost its last lines is still a packing, but not the one that was found."""
    if model.costs is None:
        return
    matrix, lo, hi = model.rows
    sums, actual = matrix[:, columns].sum(axis=1), float(model.costs[columns].sum())
    same = math.isclose(abs(stated), abs(actual), rel_tol=1e-4, abs_tol=1e-6)  # MPS negates it
    if not same and np.all((lo <= sums) & (sums <= hi)):
        raise InputError(
            f"it is cut off, or for another model: it states the objective {stated:g}, "
            f"but its placements make {actual:g}"
        )
