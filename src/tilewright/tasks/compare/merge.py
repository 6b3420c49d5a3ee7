"""Stored runs from several files as one comparison, and where their settings differ."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from tilewright.errors import InputError, printable, quoted
from tilewright.tasks.compare.rows import COMMON, OF_A_LABEL, Row, grouped, saved_rows, with_variant

Files = dict[str, list[Row]]


def merged(paths: Sequence[Path]) -> list[Row]:
    """Runs that cannot share a row or a column of the summary get their file's name added."""
    stems = len({path.stem for path in paths}) == len(set(paths))
    files, seen = {}, set[Row]()
    for path in dict.fromkeys(paths):
        if not (rows := saved_rows(path, resuming=False)):
            raise InputError(f"{path}: it holds no runs")
        if len({row.key for row in rows}) < len(rows):
            raise InputError(f"{path}: it has two rows for one puzzle, label and seed")
        files[printable(path.stem if stems else str(path))] = [r for r in rows if r not in seen]
        seen.update(rows)
    files = _told_apart(files, "puzzle", _are_other_problems)
    files = _told_apart(files, "label", _are_other_entrants)
    return [row for rows in files.values() for row in rows]


def _told_apart(files: Files, column: str, clash: Callable[[list[Row]], bool]) -> Files:
    groups = grouped([r for rows in files.values() for r in rows], lambda r: getattr(r, column))
    holders = defaultdict(set)
    for file, rows in files.items():
        for row in rows:
            holders[getattr(row, column)].add(file)
    split = {name for name, runs in groups.items() if len(holders[name]) > 1 and clash(runs)}
    return {
        file: [
            replace(row, **{column: f"{name} ({file})"})
            if (name := getattr(row, column)) in split
            else row
            for row in rows
        ]
        for file, rows in files.items()
    }


def _are_other_problems(runs: list[Row]) -> bool:
    models = {(run.variant, run.model_hash) for run in runs if run.model_hash}
    variants = {variant for variant, _ in models}
    return len({run.task for run in runs}) > 1 or len(models) > len(variants)


def _are_other_entrants(runs: list[Row]) -> bool:
    settings = {tuple(getattr(run, column) for column in COMMON + OF_A_LABEL) for run in runs}
    return len(settings) > 1 or len({run.key for run in runs}) < len(runs)


def differences(rows: list[Row]) -> Iterator[str]:
    """A line on each setting that the runs do not share, and on each puzzle with two models."""
    for column in COMMON:
        yield from _differing(column, rows, column, "label")
    for solver, runs in grouped(rows, lambda row: row.solver).items():
        yield from _differing(f"the version of {solver}", runs, "solver_version", "label")
    for label, runs in grouped(rows, lambda row: _unsplit(row.label)).items():
        yield from _differing(f"the options of {label}", runs, "options", "label")
    built = [row for row in rows if row.model_hash]
    for puzzle, runs in grouped(
        built, lambda row: with_variant(_unsplit(row.puzzle), row.variant)
    ).items():
        yield from _differing(f"the model of {puzzle}", runs, "model_hash", "puzzle")


def _unsplit(name: str) -> str:
    return name.rpartition(" (")[0] or name


def _differing(what: str, rows: list[Row], column: str, whose: str) -> Iterator[str]:
    groups = grouped(rows, lambda row: str(getattr(row, column)))
    if len(groups) > 1:
        parts = (
            f"{quoted(value)} for {', '.join(dict.fromkeys(getattr(r, whose) for r in runs))}"
            for value, runs in groups.items()
        )
        yield printable(f"the runs differ in {what}: {'; '.join(parts)}")
