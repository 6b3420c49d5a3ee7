"""Verifying solution files of any kind, recognised by their content."""

import os
import random
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tilewright.errors import InputError, WrongTiling, about
from tilewright.files import StrPath, read_text, reading
from tilewright.inputs import note_input, remembering
from tilewright.model import selection
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import Proved, Tiling
from tilewright.puzzle.saved import proofs, saved_json
from tilewright.solvers.proofs.reasons import Reason
from tilewright.stopping import Stopwatch
from tilewright.tasks.catalogue.sources import Source, built, puzzle_of, resolve, title
from tilewright.tasks.result import Result

T = TypeVar("T")


@dataclass
class Verdict:
    """On one file."""

    path: StrPath
    found: int = 0
    repeats: int = 0
    """Of a tiling earlier in this file, or in an earlier file."""
    picked: int | None = None
    """Which tiling `line` picked, counted from 1."""
    objective: float | None = None
    proof: Proved | None = None
    """If it holds a proof that there is no tiling, in place of tilings."""
    fault: InputError | WrongTiling | None = None


class Check:
    """Iterate over `tilings()`, then read `result()`."""

    def __init__(
        self,
        puzzle: Source,
        solution: StrPath | Iterable[StrPath],
        line: int | str | None = None,
        seed: int | None = None,
        goal: str | None = None,
    ) -> None:
        self._watch, self._title = Stopwatch(), title(puzzle)
        self._given = resolve(puzzle, goal, seed)
        self._line, self._chance = line, random.Random(seed)
        self.puzzle: Any = puzzle_of(self._given)
        paths = [solution] if isinstance(solution, str | os.PathLike) else solution
        self.verdicts = list(map(Verdict, paths))
        if not self.verdicts:
            raise InputError("name at least one solution file")

    @property
    def found(self) -> int:
        return sum(verdict.found for verdict in self.verdicts)

    def verify(self) -> None:
        """Go through every file, and fill in its verdict."""
        seen = set()
        for verdict in self.verdicts:
            try:
                for tiling in self._tilings(verdict):
                    rows = tiling.table[np.lexsort(tiling.table.T)].astype(np.int64)
                    digest = blake2b(rows.tobytes(), digest_size=16).digest()
                    verdict.objective = verdict.objective if verdict.found else tiling.objective
                    verdict.found += 1
                    verdict.repeats += digest in seen
                    seen.add(digest)
            except (InputError, WrongTiling) as fault:
                verdict.fault = fault

    def tilings(self) -> Generator[Tiling, None, None]:
        for verdict in self.verdicts:
            yield from self._tilings(verdict)

    def _tilings(self, verdict: Verdict) -> Iterator[Tiling]:
        for tiling in self._read(verdict):
            with about(verdict.path):
                valued = self._valued(tiling)
            yield valued

    def _valued(self, tiling: Tiling) -> Tiling:
        """Checked against the model too, with its objective and the values of its variables."""
        model = self._given
        if not isinstance(model, PuzzleModel):
            return replace(tiling, values={}) if tiling.values else tiling
        columns = selection.numbers(model.columns(tiling.table), model.variables)
        values = model.others.in_order(tiling.values)[None] if model.others else None
        verified = model.tilings(columns[None], values)[0]
        return replace(tiling, objective=verified.objective, values=verified.values)

    def drain(self, take: Callable[[Tiling], object]) -> None:
        for tiling in self.tilings():
            take(tiling)

    def _read(self, verdict: Verdict) -> Iterator[Tiling]:
        opening = _opening(verdict.path)
        printed = None if _is_saved_json(opening) else self.puzzle.text_format(opening)
        if not printed and not _is_saved_json(opening):
            yield from self._from_solver(verdict)
            return
        text = read_text(verdict.path, "max_solution_bytes")
        with about(verdict.path):
            if printed:
                yield from printed.read(self._pick(verdict, printed.split(text)))
            elif proofs.is_proof(text):
                verdict.proof = verdict.proof or self.puzzle.check_proof(text)
            else:
                found = saved_json.read_tilings(self.puzzle, text)
                yield from found if self._line is None else self._pick(verdict, list(found))

    @cached_property
    def _model(self) -> PuzzleModel:
        with about(self._title):
            return built(self._given)

    def _from_solver(self, verdict: Verdict) -> Iterator[Tiling]:
        from tilewright.formats.solutions import read_solutions

        model = self._model
        solutions = list(enumerate(read_solutions(verdict.path, model), 1))
        with about(verdict.path):
            for number, (columns, values) in self._pick(verdict, solutions):
                with about(f"solution {number}"):
                    tiling = model.tilings(columns[None], None if values is None else values[None])[
                        0
                    ]
                yield tiling

    def _pick(self, verdict: Verdict, items: list[T]) -> list[T]:
        line = str(self._line).strip().lower()
        if not items:
            raise InputError("holds no tiling")
        if self._line is None:
            return items
        if line == "random":
            verdict.picked = verdict.picked or self._chance.randrange(len(items)) + 1
        elif re.fullmatch(r"\d{1,12}", line) and 1 <= int(line) <= len(items):
            verdict.picked = int(line)
        else:
            raise InputError(f"line must be random or from 1 to {len(items)}, not {self._line!r}")
        return [items[verdict.picked - 1]]

    def result(self, tilings: Sequence[Tiling] = ()) -> Result:
        if proof := next((verdict.proof for verdict in self.verdicts if verdict.proof), None):
            seconds = {"build": 0.0, "solve": self._watch.seconds}
            return Result(self.puzzle, None, "infeasible", seconds=seconds, reason=Reason(*proof))
        objective = tilings[0].objective if tilings else self.verdicts[0].objective
        return Result(
            self.puzzle,
            solver=None,
            status="solved" if objective is None else "feasible",
            tilings=tuple(tilings),
            seconds={"build": 0.0, "solve": self._watch.seconds},
            objective=objective,
            goal=self._given.goal,
            values=tilings[0].values if tilings else {},
        )


@remembering
def check(
    puzzle: Source,
    solution: StrPath | Iterable[StrPath],
    *,
    line: int | str | None = None,
    seed: int | None = None,
    goal: str | None = None,
) -> Result:
    """Verify the tilings in some files, which tilewright or another solver wrote.

    Args:
        puzzle: A puzzle, a model, a file, or a catalogue name with parameters.
        solution: A file, or several.
        line: Take only this tiling of each file, counted from 1; or a "random" one.
        seed: For that random choice, and for a model script that takes a seed.
        goal: A goal in place of the puzzle's.

    Raises:
        WrongTiling: If one of them is not a tiling. The message says what is wrong.

    Example:
        >>> tw.save(tw.solve("t", all=True), "both.json")
        >>> len(tw.check("t", "both.json").tilings)
        2
    """
    checking = Check(puzzle, solution, line, seed, goal)
    tilings = tuple(checking.tilings())
    return checking.result(tilings)


def _opening(path: StrPath) -> str:
    """Enough of a file to tell its format by."""
    note_input(path)
    with reading(path), Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(4096)


def _is_saved_json(opening: str) -> bool:
    """Gurobi writes JSON too, with the key SolutionInfo."""
    return opening.lstrip().startswith("{") and "SolutionInfo" not in opening


def first_saved(model: PuzzleModel, path: StrPath) -> Tiling:
    """The first tiling in a file. It may break added constraints, and in JSON it may be partial."""
    opening = _opening(path)
    if not _is_saved_json(opening):
        if model.puzzle.text_format(opening):
            return next(Check(model.puzzle, path).tilings())
        from tilewright.formats.solutions import read_solutions

        columns = read_solutions(path, model)[0].columns
        with about(path):
            return model.puzzle.tiling(model.table[columns])
    text = read_text(path, "max_solution_bytes")
    with about(path):
        return model.puzzle.tiling(
            next(saved_json.read_tables(model.puzzle, text))[0], partial=True
        )
