"""Writing models to files for other solvers."""

import gzip
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, count, islice
from pathlib import Path

from tilewright.errors import InputError, about, choose, printable
from tilewright.files import StrPath, writing
from tilewright.formats import cnf, dlx, lp, mps, opb
from tilewright.inputs import guarding
from tilewright.model.model import Model
from tilewright.tasks.catalogue.sources import Source, build, resolve
from tilewright.tasks.catalogue.sweep import Sweep, grid_of, points

WRITERS: dict[str, Callable[[Model], Iterator[str]]] = {
    ".lp": lp.lines,
    ".mps": mps.lines,
    ".dlx": dlx.lines,
    ".cnf": cnf.lines,
    ".opb": opb.lines,
}
FOLDER = Path("lp_out")
LONGEST_STEM = 200  # bytes; file systems take 255
LINES_A_WRITE = 256


def export(puzzle: Source, path: StrPath | None = None) -> Path:
    """Write a puzzle's model to a file for another solver, and return the file's path.

    Args:
        puzzle: A puzzle, a model, a file, or a catalogue name with parameters.
        path: Its ending gives the format, `.lp`, `.mps`, `.dlx`, `.cnf` or `.opb`. A further
            `.gz` has it compressed. Left out, it is `lp_out/NAME.lp`.

    Example:
        >>> tw.export("t", "t.mps.gz").name
        't.mps.gz'
    """
    writer = _writer(path or "model.lp")
    model = build(puzzle)
    target = Path(path or FOLDER / f"{file_stem(model.name)}.lp")
    lines = writer(model)
    with about(printable(model.name)):
        block = list(islice(lines, LINES_A_WRITE))  # a refusal comes before any folder is made
    with guarding(model), writing(target) as file:
        zipped = target.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 3, file, mtime=0) if zipped else nullcontext(file) as out:
            while block:
                out.write("\n".join([*block, ""]).encode("ascii"))
                block = list(islice(lines, LINES_A_WRITE))
    return target


def export_each(
    puzzles: list[str],
    out: Path | None,
    form: str,
    goal: str | None,
    seed: int | None,
    sweep: Sweep | None = None,
) -> Iterator[Path]:
    """Export one puzzle to the file `out`, or each into the folder `out` under its own name."""
    grid = grid_of(sweep)
    family = [point for puzzle in puzzles for point in points(puzzle, grid)] if grid else []
    is_file = bool(out and out.suffix and not out.is_dir())
    if out and is_file:
        if (total := len(family or puzzles)) > 1:
            raise InputError(f"{out}: one file cannot hold {total} models; name a folder")
        _writer(out)
    suffix = choose("format", form.lstrip("."), [s[1:] + gz for gz in ("", ".gz") for s in WRITERS])
    if family:
        found = deque(point.load(goal, seed) for point in family)
        names = [point.name() for point in family]
    else:
        found = deque(resolve(puzzle, goal, seed) for puzzle in puzzles)
        names = [each.name for each in found]
    for stem in file_stems(names):
        path = out if is_file else (out or FOLDER) / f"{stem}.{suffix}"
        yield export(found.popleft(), path)  # a puzzle's cells are let go once it is written


def file_stems(names: Iterable[str]) -> Iterator[str]:
    """The stem of each name. One that is taken, in any letter case, gets a number."""
    taken: set[str] = set()
    for stem in map(file_stem, names):
        numbered = chain([stem], (f"{stem}-{number}" for number in count(2)))
        free = next(each for each in numbered if each.casefold() not in taken)
        taken.add(free.casefold())
        yield free


def file_stem(name: str) -> str:
    """A name with nothing in it that a path or a shell reads: letters of any script stay."""
    stem = "-".join(re.findall(r"\w+", name))
    return stem.encode()[:LONGEST_STEM].decode(errors="ignore") or "puzzle"


def _writer(path: StrPath) -> Callable[[Model], Iterator[str]]:
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if suffix not in WRITERS:
        raise InputError(
            f"{path}: a model's file ends in .lp, .mps, .dlx, .cnf or .opb, then .gz if you like"
        )
    return WRITERS[suffix]
