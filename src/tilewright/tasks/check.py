"""Verifying a solution file of any kind, recognised by its content."""

import random
import re
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tilewright.errors import InputError, about
from tilewright.exchange import saved_json, sizes
from tilewright.files import StrPath, read_text, reading
from tilewright.geometry.lattices import LATTICES
from tilewright.model.model import Model
from tilewright.model.rows import Rows
from tilewright.puzzle.protocol import AnyPuzzle, AnyTiling
from tilewright.tasks.catalogue.sources import Source, model_of, puzzle_of, resolve, title
from tilewright.tasks.result import Result

T = TypeVar("T")
_FROM_A_SOLVER = re.compile(
    r"\bx\d+\b|<\?xml|SolutionInfo|(?i:(model|solution) status|objective value)|^\x1f"
)


class Check:
    """Iterate over `tilings()`, then read `result()`."""

    def __init__(
        self,
        puzzle: Source,
        solution: StrPath,
        line: int | str | None = None,
        seed: int | None = None,
        goal: str | None = None,
    ) -> None:
        self._start, self._title = time.perf_counter(), title(puzzle)
        self._given = resolve(puzzle, goal, seed)
        self._path, self._line, self._seed = solution, line, seed
        self.puzzle: Any = puzzle_of(self._given)
        self.found = self.repeats = 0
        self.picked: int | None = None
        """Which tiling `line` picked, counted from 1."""
        self._objective: float | None = None

    def verify(self) -> None:
        """Go through the whole file, counting its tilings and those that repeat."""
        seen = set()
        for tiling in self.tilings():
            self._objective = self._objective if self.found else tiling.objective
            self.found += 1
            seen.add(
                blake2b(tiling.table[np.lexsort(tiling.table.T)].tobytes(), digest_size=16).digest()
            )
        self.repeats = self.found - len(seen)

    def tilings(self) -> Generator[AnyTiling, None, None]:
        for tiling in self._read():
            if isinstance(self._given, Model):
                with about(self._path):
                    objective = self._given.tiling(self._given.columns(tiling.table)).objective
                tiling = replace(tiling, objective=objective)
            yield tiling

    def drain(self, take: Callable[[AnyTiling], object]) -> None:
        for tiling in self.tilings():
            take(tiling)

    def _read(self) -> Iterator[AnyTiling]:
        kind = _kind(self.puzzle, self._path)
        if kind == "solver":
            yield from self._from_solver()
            return
        text = read_text(self._path, "max_solution_bytes")
        with about(self._path):
            if kind == "sizes":
                yield from sizes.read_tilings(self.puzzle, self._pick(sizes.size_lines(text)))
                return
            if kind == "tiles":
                from tilewright.exchange.layouts import read_layouts

                found: Iterator[AnyTiling] = read_layouts(self.puzzle, text)
            else:
                found = saved_json.read_tilings(self.puzzle, text)
            yield from found if self._line is None else self._pick(list(found))

    def _from_solver(self) -> Iterator[AnyTiling]:
        from tilewright.exchange.solutions import read_solutions

        with about(self._title):
            model = model_of(self._given)
        solutions = list(enumerate(read_solutions(self._path, model), 1))
        with about(self._path):
            for number, columns in self._pick(solutions):
                with about(f"solution {number}"):
                    tiling = model.tiling(columns)
                yield tiling

    def _pick(self, items: list[T]) -> list[T]:
        line = str(self._line).strip().lower()
        if not items:
            raise InputError("holds no tiling")
        if self._line is None:
            return items
        if line == "random":
            self.picked = self.picked or random.Random(self._seed).randrange(len(items)) + 1
        elif re.fullmatch(r"\d{1,12}", line) and 1 <= int(line) <= len(items):
            self.picked = int(line)
        else:
            raise InputError(f"line must be random or from 1 to {len(items)}, not {self._line!r}")
        return [items[self.picked - 1]]

    def result(self, tilings: Sequence[AnyTiling] = ()) -> Result:
        objective = tilings[0].objective if tilings else self._objective
        return Result(
            self.puzzle,
            solver=None,
            status="solved" if objective is None else "feasible",
            tilings=tuple(tilings),
            seconds={"build": 0.0, "solve": time.perf_counter() - self._start},
            objective=objective,
            goal=self._given.goal,
        )


def check(
    puzzle: Source,
    solution: StrPath,
    *,
    line: int | str | None = None,
    seed: int | None = None,
    goal: str | None = None,
) -> Result:
    """The verified tilings in a file; with `line`, just that one of them, or a "random" one.

    Raises WrongTiling, saying what is wrong, if one is not a tiling.
    """
    checking = Check(puzzle, solution, line, seed, goal)
    tilings = tuple(checking.tilings())
    return checking.result(tilings)


def _kind(puzzle: AnyPuzzle, path: StrPath) -> str:
    with reading(path), Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(4096)
    if head.lstrip().startswith("{") and "SolutionInfo" not in head:
        return "json"
    if _FROM_A_SOLVER.search(head) and not re.search(r"(?im)^\s*match\s*[:=]", head):
        return "solver"
    if puzzle.lattice not in LATTICES:
        return "tiles"
    return "sizes" if any(map(sizes.is_sizes, head.splitlines())) else "solver"


def first_saved(model: Model, path: StrPath) -> AnyTiling:
    """The first tiling in a file. In JSON it may be partial, or break added constraints."""
    if _kind(model.puzzle, path) != "json":
        return next(
            Check(replace(model, side=Rows.none(model.variables), stated=()), path).tilings()
        )
    text = read_text(path, "max_solution_bytes")
    with about(path):
        return model.puzzle.tiling(
            next(saved_json.read_tables(model.puzzle, text))[0], partial=True
        )
