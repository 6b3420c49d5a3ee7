"""Timing solvers against each other: every puzzle × seed × solver, saved as it goes."""

import math
import os
import pickle
import platform
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from decimal import Decimal
from importlib import metadata
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import asdict

from tilewright.errors import InputError, choose, printable, quoted
from tilewright.files import StrPath, require_writable, writing
from tilewright.inputs import guarding, note_input, origins
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.piece import distinct_names
from tilewright.solvers import registry
from tilewright.solvers.contract import Settings
from tilewright.tasks.catalogue.sources import Source, model_of, resolve
from tilewright.tasks.compare.merge import differences, merged
from tilewright.tasks.compare.plot import PICTURES, plot_profile
from tilewright.tasks.compare.rows import (
    COLUMNS,
    COMMON,
    OF_A_LABEL,
    TASKS,
    Row,
    locked,
    save_rows,
    saved_rows,
)
from tilewright.tasks.compare.run import measured
from tilewright.tasks.compare.summary import disagreements, summary

if TYPE_CHECKING:
    import pandas as pd

TABLES = {".csv": None, ".md": "markdown", ".tex": "latex"}


class Entrant(NamedTuple):
    """A solver under one set of options."""

    label: str
    solver: str
    options: dict[str, str]


def compare(
    puzzles: Source | Sequence[Source] = (),
    solvers: str | Sequence[str] = (),
    *,
    from_: StrPath | Sequence[StrPath] = (),
    repeats: int = 1,
    task: str = "first",
    time_limit: float = 60,
    memory_limit: float = 4000,
    workers: int = 1,
    seed: int = 0,
    goal: str | None = None,
    out: StrPath | None = None,
    plot: StrPath | None = None,
) -> "pd.DataFrame":
    """Run each solver on each puzzle with `repeats` seeds, and return one row a run.

    A solver is `name`, `name:option=value` or `label=name:option=value`. The limits, in seconds
    and megabytes, hold for each run. With `out`, a call goes on from the rows saved there.
    Solvers that disagree raise a warning, and are marked in the column `disagrees`.

    With `from_`, nothing is run: the rows stored in those files are merged, and each setting in
    which they differ raises a warning.
    """
    import pandas as pd

    comparison = Comparison(repeats, task, time_limit, memory_limit, workers, seed, goal, out, plot)
    with guarding():
        if from_:
            rows = comparison.stored(from_, puzzles, solvers)
        else:
            rows = comparison.run(puzzles, solvers)
    disputed = disagreements(rows)
    for remark in (*differences(rows), *disputed.values()) if from_ else disputed.values():
        warnings.warn(remark, stacklevel=2)
    frame = pd.DataFrame(map(asdict, rows), columns=list(COLUMNS))
    frame["count"] = pd.Series(
        [int(Decimal(r.count)) if r.count else None for r in rows], dtype=object
    )
    return frame.assign(disagrees=frame.puzzle.isin(list(disputed)))


@dataclass(frozen=True)
class Comparison:
    repeats: int = 1
    task: str = "first"
    time_limit: float = 60
    memory_limit: float = 4000
    workers: int = 1
    seed: int = 0
    goal: str | None = None
    out: StrPath | None = None
    plot: StrPath | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "task", choose("task", self.task, TASKS))
        if not 1 <= self.repeats <= 10_000:
            raise InputError(f"repeats must be from 1 to 10,000, not {self.repeats}")
        for kind, value in ("time", self.time_limit), ("memory", self.memory_limit):
            if not 0 < value < math.inf:
                raise InputError(f"the {kind} limit must be a number above 0, not {value}")
        for seed in self.seed, self.seed + self.repeats - 1:
            Settings(seed=seed, workers=self.workers)
        for path, suffixes in (self.out, TABLES), (self.plot, PICTURES):
            if path is not None and Path(path).suffix.lower() not in suffixes:
                raise InputError(f"{path}: the name must end in one of {', '.join(suffixes)}")

    def run(
        self,
        puzzles: Source | Sequence[Source],
        solvers: str | Sequence[str],
        progress: Callable[[Row, int, int], None] = lambda row, done, total: None,
    ) -> list[Row]:
        """The rows asked for. `progress` hears of each new one, and how many of all are done."""
        entrants, pickled = _entrants(solvers), self._pickled(puzzles)
        self._require_writable()
        planned = list(self._planned(list(pickled), list(entrants.values())))
        out = None if self.out is None else Path(self.out)
        table = TABLES[out.suffix.lower()] if out else None
        path = out.with_suffix(".csv") if out and table else out
        with locked(path) if path else nullcontext():
            saved = {row.key: row for row in saved_rows(path)} if path else {}
            if difference := next(_differences(list(saved.values()), planned, pickled), None):
                raise InputError(
                    f"{path}: its rows have {difference}; give another file or delete it"
                )
            todo = [row for row in planned if row.key not in saved]
            for done, row in enumerate(todo, len(planned) - len(todo) + 1):
                saved[row.key] = measured(row, pickled[row.puzzle], entrants[row.label].options)
                if path:
                    save_rows(path, saved.values())
                progress(saved[row.key], done, len(planned))
        return self._published([saved[row.key] for row in planned])

    def stored(self, files: StrPath | Sequence[StrPath], *to_run: object) -> list[Row]:
        """The rows of these files, merged. Any puzzles or solvers `to_run` are refused."""
        if any(to_run) or self != Comparison(out=self.out, plot=self.plot):
            raise InputError("stored runs are only summed up; give no puzzles, solvers or settings")
        paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
        rows = merged(paths)
        self._require_writable()
        if self.out is not None and not TABLES[(out := Path(self.out)).suffix.lower()]:
            with locked(out):
                if not set(saved_rows(out)) <= set(rows):
                    raise InputError(f"{out}: it has runs that would be lost; give another file")
                save_rows(out, rows)
        return self._published(rows)

    def _require_writable(self) -> None:
        """The table of rows is left out: it is read first, and refused if it is anything else."""
        if self.out is not None and TABLES[Path(self.out).suffix.lower()]:
            require_writable(self.out)
        if self.plot is not None:
            require_writable(self.plot)

    def _published(self, rows: list[Row]) -> list[Row]:
        if self.out is not None and (table := TABLES[Path(self.out).suffix.lower()]):
            with writing(self.out) as file:
                file.write(summary(rows, table).encode())
        if self.plot is not None:
            plot_profile(rows, self.plot)
        return rows

    def _pickled(self, puzzles: Source | Sequence[Source]) -> dict[str, bytes]:
        """Each puzzle by name. It is read once, so that every run builds the same model."""
        many = isinstance(puzzles, Sequence) and not isinstance(puzzles, str)
        sources: Any = puzzles if many else [puzzles]
        found = [resolve(source, self.goal, self.seed) for source in sources]
        if not found:
            raise InputError("name at least one puzzle to compare solvers on")
        for puzzle in found:
            for path in origins(puzzle):
                note_input(path)
            if self.task == "count" and GOALS[puzzle.goal].measure:
                raise InputError(f"{quoted(puzzle.name)}: the goal {puzzle.goal} has no count")
        names = distinct_names([printable(each.name) for each in found])
        return dict(zip(names, map(pickle.dumps, found), strict=True))

    def _planned(self, puzzles: list[str], entrants: list[Entrant]) -> Iterator[Row]:
        """Solvers take turns, so that a slow spell of the machine falls on all alike."""
        ours, cpu = metadata.version("tilewright"), _cpu()
        names = {entrant.solver for entrant in entrants}
        versions = {name: registry.solver(name).version() for name in names}
        seeds = range(self.seed, self.seed + self.repeats)
        for puzzle, seed, (label, solver, options) in product(puzzles, seeds, entrants):
            yield Row(
                puzzle=puzzle,
                solver=solver,
                label=label,
                seed=seed,
                solver_version=versions[solver],
                options=printable(":".join(map("=".join, sorted(options.items())))),
                task=self.task,
                threads=self.workers,
                time_limit=float(self.time_limit),
                memory_limit_mb=float(self.memory_limit),
                cpu=cpu,
                tilewright_version=ours,
            )


def _entrants(solvers: str | Sequence[str]) -> dict[str, Entrant]:
    entrants = {}
    for spec in filter(str.strip, solvers.split(",") if isinstance(solvers, str) else solvers):
        head, *pairs = (part.strip() for part in spec.split(":"))
        label, _, name = head.rpartition("=")
        if wrong := [pair for pair in pairs if "=" not in pair]:
            raise InputError(f"{quoted(spec)}: write the option {quoted(wrong[0])} as name=value")
        options = {k.strip(): v.strip() for k, _, v in (pair.partition("=") for pair in pairs)}
        solver = registry.named(name)
        label = printable(label.strip() or ":".join([solver, *pairs]))
        if label in entrants:
            raise InputError(f"{quoted(label)} is listed twice; tell them apart as LABEL={solver}")
        entrants[label] = Entrant(label, solver, options)
    if not entrants:
        raise InputError("name at least one solver, as in --solvers highs,cpsat")
    return entrants


def _differences(saved: list[Row], planned: list[Row], pickled: dict[str, bytes]) -> Iterator[str]:
    """Where saved rows were made under other settings, so that new ones would not compare."""
    by_label = {row.label: row for row in planned}
    for old in saved:
        new = by_label.get(old.label, planned[0])
        for column in COMMON + OF_A_LABEL * (old.label in by_label):
            before, now = str(getattr(old, column)), str(getattr(new, column))
            if before != now:
                whose = f" for {old.label}" * (column in OF_A_LABEL)
                yield f"{column} {quoted(before)}{whose}, not {quoted(now)}"
    for puzzle, digest in {(row.puzzle, row.model_hash) for row in saved if row.model_hash}:
        if puzzle in pickled and model_of(pickle.loads(pickled[puzzle])).digest != digest:
            yield f"another model of {quoted(puzzle)}"


def _cpu() -> str:
    name = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        name = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    return f"{name.strip()} ({os.cpu_count()} cores)"
