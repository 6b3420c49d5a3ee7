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
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import asdict

from tilewright.errors import InputError, choose, printable, quoted
from tilewright.files import StrPath, require_writable, writing
from tilewright.inputs import guarding
from tilewright.solvers import registry
from tilewright.solvers.contract import Settings
from tilewright.tasks.catalogue.sources import model_of
from tilewright.tasks.catalogue.sweep import Sweep
from tilewright.tasks.compare.disputes import disagreements, disputes
from tilewright.tasks.compare.instances import Instance, Puzzles, instances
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
    with_variant,
)
from tilewright.tasks.compare.run import measured
from tilewright.tasks.compare.summary import summary

if TYPE_CHECKING:
    import pandas as pd

TABLES = {".csv": None, ".md": "markdown", ".tex": "latex"}
Key = tuple[str, str]
"""A puzzle's name and its variant."""


class Entrant(NamedTuple):
    """A solver under one set of options."""

    label: str
    solver: str
    options: dict[str, str]


def compare(
    puzzles: Puzzles = (),
    solvers: str | Sequence[str] = (),
    *,
    sweep: Sweep | None = None,
    versus: str | None = None,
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
    """Time each solver on each puzzle, and return a row for each run.

    Answers that cannot all be right raise a warning. Where solvers disagree on one model, the
    column `disagrees` marks it.

    Args:
        puzzles: A file, a name, a puzzle or a model; a list of them; or a dict of them by name.
            A value of that dict may be a dict of variants, such as two formulations.
        solvers: Each is `name`, `name:option=value` or `label=name:option=value`.
        sweep: Values for a model script's parameters, as `{"n": range(3, 6)}` or `"n=3..5"`.
            Each combination is a puzzle, and each parameter a column of the answer.
        versus: The parameter whose values are variants of one puzzle, to be set side by side.
        from_: Files of stored runs to merge, in place of running anything. Each setting in
            which they differ raises a warning.
        repeats: How many seeds to run.
        task: "first" for one tiling, or the best; or "count".
        time_limit: Seconds for each run.
        memory_limit: Megabytes for each run.
        workers: Threads for each run.
        seed: The first seed.
        goal: In place of each puzzle's own.
        out: A .csv file for the rows, from which a later call goes on. With .md or .tex, the
            summary is written there and the rows beside it.
        plot: A .png, .svg or .pdf file for the performance profile.

    Example:
        >>> runs = tw.compare("dominoes", "highs,search", sweep={"width": [2, 4]})
        >>> runs[["width", "solver", "status"]].values.tolist()[0]
        [2, 'highs', 'solved']
    """
    comparison = Comparison(repeats, task, time_limit, memory_limit, workers, seed, goal, out, plot)
    found: list[Instance] = []
    with guarding():
        if from_:
            rows = comparison.stored(from_, puzzles, solvers, sweep, versus)
        else:
            found = comparison.instances(puzzles, sweep, versus)
            rows = comparison.run(found, solvers)
    for remark in [*(differences(rows) if from_ else ()), *disputes(rows)]:
        warnings.warn(remark, stacklevel=2)
    return _frame(rows, found)


def _frame(rows: list[Row], found: list[Instance]) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(map(asdict, rows), columns=list(COLUMNS))
    counts = [int(Decimal(row.count)) if row.count else None for row in rows]
    frame["count"] = pd.Series(counts, dtype=object)
    frame["disagrees"] = frame.puzzle.isin(list(disagreements(rows)))
    swept = {(each.puzzle, each.variant): each.parameters for each in found}
    for name in found[0].parameters if found else ():
        column = f"parameter_{name}" if name in frame else name
        frame[column] = [swept[row.puzzle, row.variant][name] for row in rows]
    return frame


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
    measure: str = "seconds"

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

    def instances(
        self, puzzles: Puzzles, sweep: Sweep | None, versus: str | None
    ) -> list[Instance]:
        return instances(puzzles, sweep, versus, task=self.task, goal=self.goal, seed=self.seed)

    def run(
        self,
        found: list[Instance],
        solvers: str | Sequence[str],
        progress: Callable[[Row, int, int], None] = lambda row, done, total: None,
    ) -> list[Row]:
        """The rows asked for. `progress` hears of each new one, and how many of all are done."""
        entrants = _entrants(solvers)
        pickled = {(each.puzzle, each.variant): each.pickled for each in found}
        self._require_writable()
        options = dict(self._planned(list(pickled), list(entrants.values())))
        planned = list(options)
        if len({row.key for row in planned}) < len(planned):
            raise InputError("a solver's label is another's with a variant added; rename it")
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
                saved[row.key] = measured(row, pickled[row.puzzle, row.variant], options[row])
                if path:
                    save_rows(path, saved.values())
                progress(saved[row.key], done, len(planned))
        return self._published([saved[row.key] for row in planned])

    def stored(self, files: StrPath | Sequence[StrPath], *to_run: object) -> list[Row]:
        """The rows of these files, merged. Any puzzles or solvers `to_run` are refused."""
        if any(to_run) or self != Comparison(out=self.out, plot=self.plot, measure=self.measure):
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
                file.write(summary(rows, table, self.measure).encode())
        if self.plot is not None:
            plot_profile(rows, self.plot)
        return rows

    def _planned(
        self, puzzles: list[Key], entrants: list[Entrant]
    ) -> Iterator[tuple[Row, dict[str, str]]]:
        """Each run with its options. Solvers take turns, so a slow spell falls on all alike."""
        ours, cpu = metadata.version("tilewright"), _cpu()
        names = {entrant.solver for entrant in entrants}
        versions = {name: registry.solver(name).version() for name in names}
        seeds = range(self.seed, self.seed + self.repeats)
        for (puzzle, variant), seed, (label, solver, options) in product(puzzles, seeds, entrants):
            row = Row(
                puzzle=puzzle,
                solver=solver,
                label=with_variant(label, variant),
                variant=variant,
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
            yield row, options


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


def _differences(saved: list[Row], planned: list[Row], pickled: dict[Key, bytes]) -> Iterator[str]:
    """Where saved rows were made under other settings, so that new ones would not compare."""
    by_label = {row.label: row for row in planned}
    for old in saved:
        new = by_label.get(old.label, planned[0])
        for column in COMMON + OF_A_LABEL * (old.label in by_label):
            before, now = str(getattr(old, column)), str(getattr(new, column))
            if before != now:
                whose = f" for {old.label}" if column in OF_A_LABEL else ""
                yield f"{column} {quoted(before)}{whose}, not {quoted(now)}"
    digests = {((row.puzzle, row.variant), row.model_hash) for row in saved if row.model_hash}
    for key, digest in digests:
        if key in pickled and model_of(pickle.loads(pickled[key])).digest != digest:
            yield f"another model of {quoted(with_variant(*key))}"


def _cpu() -> str:
    name = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        name = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    return f"{name.strip()} ({os.cpu_count()} cores)"
