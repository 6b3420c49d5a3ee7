"""Writing models to files for other solvers."""

import gzip
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import chain, count, islice
from pathlib import Path

from tilewright.errors import InputError, about, choose, printable
from tilewright.files import StrPath, writing
from tilewright.formats import dlx, lp, mps
from tilewright.inputs import guarding
from tilewright.model.model import Model
from tilewright.tasks.catalogue.sources import Source, build, resolve

WRITERS: dict[str, Callable[[Model], Iterator[str]]] = {
    ".lp": lp.lines,
    ".mps": mps.lines,
    ".dlx": dlx.lines,
}
FOLDER = Path("lp_out")
LONGEST_STEM = 200  # bytes; file systems take 255
LINES_A_WRITE = 256


def export(puzzle: Source, path: StrPath | None = None) -> Path:
    """Write a puzzle's model, by default to `lp_out/NAME.lp`, and return the path.

    The path ends in `.lp`, `.mps` or `.dlx`, and then in `.gz` to have the file compressed.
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
    puzzles: list[str], out: Path | None, form: str, goal: str | None, seed: int | None
) -> Iterator[Path]:
    """Export one puzzle to the file `out`, or each into the folder `out` under its own name."""
    if out and out.suffix and not out.is_dir():
        if len(puzzles) > 1:
            raise InputError(f"{out}: one file cannot hold {len(puzzles)} models; name a folder")
        _writer(out)
        yield export(resolve(puzzles[0], goal, seed), out)
        return
    suffix = choose("format", form.lstrip("."), [s[1:] + gz for gz in ("", ".gz") for s in WRITERS])
    found = deque(resolve(puzzle, goal, seed) for puzzle in puzzles)
    taken: set[str] = set()
    while found:  # a puzzle's cells are let go once it is written
        stem = file_stem(found[0].name)
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        yield export(found.popleft(), (out or FOLDER) / f"{name}.{suffix}")


def file_stem(name: str) -> str:
    """A name with nothing in it that a path or a shell reads: letters of any script stay."""
    stem = "-".join(re.findall(r"\w+", name))
    return stem.encode()[:LONGEST_STEM].decode(errors="ignore") or "puzzle"


def _writer(path: StrPath) -> Callable[[Model], Iterator[str]]:
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if suffix not in WRITERS:
        raise InputError(f"{path}: a model's file ends in .lp, .mps or .dlx, then .gz if you like")
    return WRITERS[suffix]
