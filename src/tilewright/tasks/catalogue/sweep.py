"""A family of puzzles: one model script, run for each point of a grid of parameters."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

from tilewright.errors import InputError, about, printable, quoted
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.tasks.catalogue.script import spelled
from tilewright.tasks.catalogue.sources import Source, resolve, split_spec, title

MOST_POINTS = 10_000

Grid = Mapping[str, Sequence[object]]
"""The values of each swept parameter."""
Sweep = str | Sequence[str] | Mapping[str, str | Iterable[object]]
"""A grid as users give it: `"n=3..5"`, a list of such texts, or `{"n": range(3, 6)}`."""

_RANGE = re.compile(r"([-+]?\d{1,18})\s*\.\.\s*([-+]?\d{1,18})(?:\s*\.\.\s*(\d{1,18}))?")
_COMMA = re.compile(r",(?![^(\[]*[)\]])")  # one that is not inside brackets


@dataclass(frozen=True)
class Point:
    """One puzzle of a family."""

    script: str
    """Its file, or its name in the catalogue."""
    fixed: Mapping[str, object]
    """The parameters that were typed after the script's name."""
    swept: Mapping[str, object]

    @property
    def parameters(self) -> dict[str, object]:
        return {**self.fixed, **self.swept}

    @property
    def spec(self) -> str:
        """What a user would type to name it."""
        return self.script + _pairs(self.parameters)

    def name(self, without: str | None = None) -> str:
        """For tables and files. The script's own name may be the same at every point."""
        shown = {key: value for key, value in self.parameters.items() if key != without}
        return Path(self.script).stem.replace("_", "-") + _pairs(shown)

    def key_of(self, parameter: str) -> str | None:
        """The parameter as it is spelt here, if it is given a value."""
        return next((key for key in self.parameters if _same(key, parameter)), None)

    def load(self, goal: str | None, seed: int | None) -> AnyPuzzle | PuzzleModel:
        with about(printable(_pairs(self.swept)[1:] or "parameters")):
            return resolve(self.script, goal, seed, self.parameters)


def grid_of(sweep: Sweep | None) -> Grid:
    grid: dict[str, Sequence[object]] = {}
    for name, given in _named_values(sweep):
        with about(f"sweep {quoted(name)}"):
            if any(_same(name, other) for other in grid):
                raise InputError("it is swept twice; give all its values at once, as in n=1,2,5")
            grid[name] = _values(given)
        if math.prod(map(len, grid.values())) > MOST_POINTS:
            raise InputError(f"a sweep has at most {MOST_POINTS:,} points; split it into several")
    return grid


def points(source: Source, grid: Grid) -> list[Point]:
    """In the order of nested loops, with the last parameter innermost."""
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"{printable(title(source))}: a sweep runs a model script; give its file or its name"
        )
    script, fixed = split_spec(os.fspath(source))
    for name, other in product(grid, fixed):
        if _same(name, other):
            raise InputError(
                printable(f"{source}: {name} is both given a value and swept; drop one of them")
            )
    rows = product(*grid.values())
    return [Point(script, fixed, dict(zip(grid, row, strict=True))) for row in rows]


def _named_values(sweep: Sweep | None) -> list[tuple[str, str | Iterable[object]]]:
    if isinstance(sweep, Mapping):
        return list(sweep.items())
    pairs: list[tuple[str, str | Iterable[object]]] = []
    for text in [sweep] if isinstance(sweep, str) else sweep or ():
        name, equals, values = str(text).partition("=")
        if not (equals and name.strip()):
            raise InputError(f"write the sweep {quoted(str(text))} as NAME=A,B,C or NAME=A..B")
        pairs.append((name.strip(), values))
    return pairs


def _values(given: str | Iterable[object]) -> list[object]:
    if isinstance(given, str):
        items = (item.strip() for item in _COMMA.split(given))
        given = (value for item in items if item for value in _expanded(item))
    if not isinstance(given, Iterable):
        raise InputError(f"give a list of values, not {given!r}")
    values = list(islice(given, MOST_POINTS + 1))
    if not values:
        raise InputError("it has no values")
    return list({spelled(value): value for value in values}.values())  # each runs once


def _expanded(item: str) -> Iterable[str]:
    """Values stay text: the script's annotations say what they are."""
    if ":" in item or "=" in item:
        raise InputError(f"{quoted(item)} is not a value; give each parameter a sweep of its own")
    if ".." not in item or "/" in item:
        return [item]
    if not (match := _RANGE.fullmatch(item)):
        raise InputError(
            f"{quoted(item)} is not a range of whole numbers, such as 3..8, or 4..20..2 in steps"
        )
    first, last, step = int(match[1]), int(match[2]), int(match[3] or 1)
    if first > last or not step:
        raise InputError(f"the range {quoted(item)} must run upwards")
    return map(str, range(first, last + 1, step))


def _pairs(parameters: Mapping[str, object]) -> str:
    return "".join(f":{key}={spelled(value)}" for key, value in parameters.items())


def _same(name: str, other: str) -> bool:
    return name.casefold().replace("-", "_") == other.casefold().replace("-", "_")
