"""A comparison's rows, one a run, and the CSV file that keeps them."""

import csv
import io
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import msgspec

from tilewright.errors import InputError, about, choose
from tilewright.files import read_text, writing
from tilewright.solvers.shards.lock import RunLock

FORMAT = 2
NEW_IN_FORMAT_2 = ("variant", "cpu_seconds", "nodes", "root_bound")
SOLVED = ("solved", "optimal", "infeasible")
STATUSES = (*SOLVED, "feasible", "limit", "memory", "error")
REFUSED = "refused: "
"""How the message starts if a solver would not take the run. Older tables only name the licence."""
Seconds = Annotated[float, msgspec.Meta(ge=0, le=sys.float_info.max)]
FORMULA = re.compile(r"[=+\-@']")  # how text starts that a spreadsheet would run, or our guard


class Row(msgspec.Struct, frozen=True, kw_only=True):
    """`docs/compare.md` says what each column means."""

    puzzle: str
    solver: str
    label: str
    variant: str = ""
    seed: int
    status: str = "error"
    verified: bool = False
    count: Annotated[str, msgspec.Meta(pattern=r"^[0-9]*$")] = ""
    objective: float | None = None
    bound: float | None = None
    build_seconds: float | None = None
    load_seconds: float | None = None
    solve_seconds: Seconds | None = None
    cpu_seconds: Seconds | None = None
    nodes: Annotated[int, msgspec.Meta(ge=0)] | None = None
    root_bound: float | None = None
    peak_memory_mb: float | None = None
    variables: int | None = None
    constraints: int | None = None
    nonzeros: int | None = None
    model_hash: str = ""
    solver_version: str
    options: str = ""
    task: str
    threads: int
    time_limit: Seconds
    memory_limit_mb: float
    cpu: str
    tilewright_version: str
    message: str = ""
    format: int = FORMAT

    @property
    def key(self) -> tuple[str, str, int]:
        return self.puzzle, self.label, self.seed

    @property
    def solved(self) -> bool:
        return self.status in SOLVED

    @property
    def refused(self) -> bool:
        told = self.message.startswith(REFUSED) or re.search(r"\blicence\b", self.message)
        return self.status == "error" and bool(told)

    @property
    def seconds(self) -> float:
        """The time that is compared. Loading is mostly Python's start, not the solver's work."""
        return self.solve_seconds or 0


COLUMNS = Row.__struct_fields__
TASKS = ("first", "count")
COMMON = ("task", "threads", "time_limit", "memory_limit_mb", "cpu", "tilewright_version")
OF_A_LABEL = ("solver", "options", "solver_version")
"""The settings that all runs of one comparison share, and those that a label's runs do."""


def grouped(rows: list[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def with_variant(name: str, variant: str) -> str:
    return f"{name} ({variant})" if variant else name


def csv_text(lines: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in line]
        for line in lines
    )
    return text.getvalue()


def json_text(rows: Iterable[Row]) -> str:
    runs = [
        msgspec.structs.asdict(row) | {"count": msgspec.Raw(row.count or "null")} for row in rows
    ]
    return msgspec.json.encode({"format": 1, "runs": runs}).decode() + "\n"


def save_rows(path: Path, rows: Iterable[Row]) -> None:
    with writing(path, updating=True) as file:
        file.write(csv_text([COLUMNS, *map(msgspec.structs.astuple, rows)]).encode())


def saved_rows(path: Path, resuming: bool = True) -> list[Row]:
    """To a comparison that goes on from it, a file may be missing, or end in a torn row."""
    text = "" if resuming and not path.exists() else read_text(path, "max_solution_bytes")
    with about(path):
        try:
            lines = [line for line in csv.reader(io.StringIO(text)) if any(line)]
        except csv.Error:
            lines = [[]]
        header = lines.pop(0) if lines else list(COLUMNS)
        first_columns = [column for column in COLUMNS if column not in NEW_IN_FORMAT_2]
        if sorted(header) not in (sorted(COLUMNS), sorted(first_columns)):
            raise InputError("it is not a file of compare's rows, and is left alone; give another")
        torn = lines and not text.endswith("\n") and not "".join(lines[-1][len(header) - 1 :])
        if torn and resuming:
            lines.pop()  # that run is done again
        return [_row(number, header, line) for number, line in enumerate(lines, 1)]


def _row(number: int, header: Iterable[str], line: Iterable[str]) -> Row:
    try:
        cells = {k: v.removeprefix("'") for k, v in zip(header, line, strict=True) if v}
        row = msgspec.convert(cells, Row, strict=False)
    except ValueError as error:
        cause = error if isinstance(error, msgspec.ValidationError) else "wrong number of cells"
        raise InputError(f"row {number} is damaged ({cause}); delete it to run it again") from None
    if row.format not in (1, FORMAT):
        raise InputError(f"row {number} has format {row.format}; upgrade tilewright to read it")
    if row.status not in STATUSES or (row.solved and row.solve_seconds is None):
        raise InputError(f"row {number} is damaged (its status or time); delete it to run it again")
    with about(f"row {number}"):
        task = choose("task", row.task.strip(), TASKS)
    return msgspec.structs.replace(row, task=task, format=FORMAT)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep a second comparison from overwriting this one's rows."""
    lock_file = path.resolve().with_name(f".{path.resolve().name}.lock")
    lock = RunLock(lock_file)
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        if not lock.acquire():
            raise InputError(f"{path}: another comparison is writing to it")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock_file.unlink()
        lock.release()
