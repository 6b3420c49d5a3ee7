"""Writing tilings as they come: text, JSON, GeoJSON, pictures, or things to make."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from tilewright.draw import making, picture
from tilewright.draw.parts import Size
from tilewright.draw.text import style_for, texts
from tilewright.draw.views import view_of
from tilewright.errors import InputError, warn
from tilewright.files import Abandoned, StrPath, require_writable, writing
from tilewright.inputs import remembering
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle, Tiling
from tilewright.puzzle.saved import cut_rows
from tilewright.puzzle.saved.geojson import features, require_flat
from tilewright.puzzle.saved.saved_json import tiling_json
from tilewright.solvers.contract import Text
from tilewright.tasks import show
from tilewright.tasks.check import Check
from tilewright.tasks.clues import Clues
from tilewright.tasks.result import JSON_OPENING, Result, Status, cuts_of
from tilewright.tasks.solve.run import Run

MOST_ON_A_SHEET = 100
GATHERED_PLACEMENTS = 15_000
NUMBER = "{n}"
Write = Callable[[str], object]


class Sink(Protocol):
    def add(self, tiling: Tiling, number: int) -> None: ...

    def close(self, result: Result) -> None: ...


class Stream:
    """Takes the text of a tiling that is too large to hold, straight from the solver."""

    def __init__(self, file: BinaryIO, style: str) -> None:
        self._file, self.style = file, style
        self.is_begun = self.is_whole = False

    def add(self, text: Text) -> None:
        self._file.write(text.lines)
        self._file.flush()
        self.is_begun, self.is_whole = True, text.is_last


class TextSink:
    """It may gather so many placements before it writes, which suits a file but not a reader."""

    def __init__(
        self, write: Write, puzzle: AnyPuzzle, style: str | None, many: bool, placements: int = 0
    ) -> None:
        self._write, self._style = write, style_for(puzzle, style)
        self._waiting: dict[int, Tiling] = {}
        self.stream: Stream | None = None
        self._gathered, self._room = 0, placements
        self._heading = view_of(puzzle).heading if many else None

    def streaming_to(self, file: BinaryIO) -> "TextSink":
        """Let a solver's own text go to this file, which is the one that `write` writes to."""
        self.stream = Stream(file, self._style or "numbers")
        return self

    def add(self, tiling: Tiling, number: int) -> None:
        self._waiting[number] = tiling
        self._gathered += len(tiling.table)
        if self._gathered >= self._room:
            self._flush()

    def _flush(self) -> None:
        shown = texts(list(self._waiting.values()), self._style)
        whole = "".join(map(self._framed, self._waiting, self._waiting.values(), shown))
        self._waiting, self._gathered = {}, 0
        self._write(whole)

    def _framed(self, number: int, tiling: Tiling, shown: str) -> str:
        before = "\n" * (number > 1 and self._style != "sizes")
        if self._heading:
            before += self._heading.format(number) + "\n"
        if tiling.partial:
            before += f"Partial: {len(tiling.table)} pieces placed.\n"
        return f"{before}{shown}\n"

    def close(self, result: Result) -> None:
        self._flush()
        if result.moves is not None:  # as comments, so that the layout still loads
            fewest = "the fewest" if result.complete else "the fewest found so far"
            self._write(
                f"# {len(result.moves)} moves, {fewest}; places are (row, column) from (0, 0)\n"
            )
            self._write("".join(f"# {move}\n" for move in result.moves))


class JsonSink:
    def __init__(self, write: Write) -> None:
        self._write, self._opening = write, JSON_OPENING

    def add(self, tiling: Tiling, number: int) -> None:
        self._write((self._opening or ",") + "\n" + tiling_json(tiling))
        self._opening = ""

    def close(self, result: Result) -> None:
        self._write(self._opening + result.json_closing() + "\n")


class GeoJsonSink:
    def __init__(self, write: Write) -> None:
        self._write, self._between = write, "\n"
        write('{"type": "FeatureCollection", "features": [')

    def add(self, tiling: Tiling, number: int) -> None:
        for feature in features(tiling, number):
            self._write(self._between + feature)
            self._between = ",\n"

    def close(self, result: Result) -> None:
        self._write("]}\n")


class CsvSink:
    def __init__(self, write: Write, puzzle: AnyPuzzle, many: bool) -> None:
        self._write, self._many = write, many
        write(cut_rows.heading_line(puzzle, many))

    def add(self, tiling: Tiling, number: int) -> None:
        if tiling.partial:
            warn(f"the table has only {len(tiling.table):,} pieces, and is no whole tiling")
        self._write(cut_rows.placement_lines(tiling, number if self._many else None))

    def close(self, result: Result) -> None:
        pass


class PictureSink:
    def __init__(self, path: str) -> None:
        self._path = path
        self._sheet: list[Tiling] = []

    def add(self, tiling: Tiling, number: int) -> None:
        if NUMBER in self._path:
            picture.save_scene(
                picture.tiling_scene(tiling), self._path.replace(NUMBER, str(number))
            )
        elif number <= MOST_ON_A_SHEET:
            self._sheet.append(tiling)

    def close(self, result: Result) -> None:
        if self._sheet:
            picture.save_scene(picture.sheet_scene(self._sheet), self._path)


class KitSink:
    def __init__(self, path: str, size: Size) -> None:
        self._path, self._size = path, size

    def add(self, tiling: Tiling, number: int) -> None:
        path = self._path.replace(NUMBER, str(number))
        making.make(tiling.puzzle, path, self._size, tiling.table)

    def close(self, result: Result) -> None:
        pass


class _Counted:
    """A sink that knows whether it has had a tiling."""

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self.is_empty = True
        self.stream = _stream_of(sink)

    def add(self, tiling: Tiling, number: int) -> None:
        self.is_empty = False
        self._sink.add(tiling, number)

    def close(self, result: Result) -> None:
        self._sink.close(result)


def _stream_of(sink: Sink) -> Stream | None:
    return getattr(sink, "stream", None)


@contextmanager
def file_sink(
    path: StrPath, puzzle: AnyPuzzle, style: str | None, many: bool, size: Size | None = None
) -> Iterator[Sink]:
    """The sink for a file, by its ending. What cannot be written is refused before any work.

    If no tiling comes, a file that is already there stays as it is.
    """
    with suppress(Abandoned), _sink_for(path, puzzle, style, many, size) as sink:
        counted = _Counted(sink)
        yield counted
        if counted.stream and counted.stream.is_begun:
            if not counted.stream.is_whole:
                raise Abandoned
        elif counted.is_empty and Path(path).exists():
            warn(f"{path} is left as it was, since there is no tiling to write")
            raise Abandoned


@contextmanager
def _sink_for(
    path: StrPath, puzzle: AnyPuzzle, style: str | None, many: bool, size: Size | None
) -> Iterator[Sink]:
    suffix = Path(path).suffix.lower()
    if size:
        if many and NUMBER not in os.fspath(path):
            raise InputError(
                f"{path}: it holds one tiling; put {NUMBER} in its name for a file each"
            )
        making.require_makeable(puzzle, path)
        require_writable(path)
        yield KitSink(os.fspath(path), size)
        return
    if picture.is_picture(path):
        picture.require_drawable(puzzle)
        require_writable(path)
        yield PictureSink(os.fspath(path))
        return
    if suffix not in (".txt", ".json", ".geojson", ".csv"):
        raise InputError(
            f"{path}: the name must end in .svg, .png, .pdf, .dxf, .stl, .json, .geojson, .csv "
            "or .txt"
        )
    if suffix == ".geojson":
        require_flat(puzzle)
    with writing(path) as file:
        write = _encoder(file)
        if suffix == ".txt":
            yield TextSink(write, puzzle, style, many, GATHERED_PLACEMENTS).streaming_to(file)
        elif suffix == ".csv":
            yield CsvSink(write, puzzle, many)
        else:
            yield JsonSink(write) if suffix == ".json" else GeoJsonSink(write)


def _encoder(file: BinaryIO) -> Write:
    return lambda text: file.write(text.encode())


def pour(work: Run | Check, sinks: list[Sink]) -> Result:
    """Hand each tiling to the sinks as it comes. What is written stays whole after Ctrl-C."""
    numbers = count(1)
    cuts: dict[str, Any] = {}

    def hand_on(tiling: Tiling) -> None:
        nonlocal cuts
        number = next(numbers)
        cuts = cuts_of(tiling) if number == 1 else {}
        for sink in sinks:
            sink.add(tiling, number)

    if isinstance(work, Run) and len(sinks) == 1 and (stream := _stream_of(sinks[0])):
        work.take_text(stream.style, stream.add)
    work.drain(hand_on)
    result = replace(work.result(), **cuts) if cuts else work.result()
    for sink in sinks:
        sink.close(result)
    return result


@remembering
def save(
    found: Result | Tiling | AnyPuzzle | PuzzleModel | Clues,
    path: StrPath,
    style: str | None = None,
    *,
    cell: float | None = None,
    gap: float | None = None,
    paper: str | None = None,
) -> None:
    """Write tilings, a puzzle or clues to a file, as `--out` does.

    Args:
        found: A result, a tiling, a puzzle, a model or clues.
        path: Its ending gives the format: `.svg`, `.png` or `.pdf` for a picture; `.json`,
            `.geojson` or `.txt`; `.toml` for a puzzle file; `.dxf` or `.stl` for the pieces and
            their tray, to make. Several tilings make one sheet of pictures, or a file each if the
            name has `{n}` in it.
        style: How text shows the pieces; see `Tiling.text`.
        cell: A cell's side in millimetres. With it, `.svg` and `.pdf` are things to make too.
        gap: The clearance between made pieces, in millimetres.
        paper: "a4" or "letter", to split a `.pdf` at true size over such pages.

    Example:
        >>> tw.save(tw.solve("t"), "t.svg")
    """
    size = making.size_for(path, cell, gap, paper)
    if isinstance(found, Clues) and not size:
        found.save(path)
        return
    if isinstance(found, AnyPuzzle | PuzzleModel):
        show.save(found, path, size)
        return
    if not isinstance(found, Result | Tiling):
        raise InputError(f"save takes a result, a tiling or a puzzle, not {type(found).__name__}")
    result = found if isinstance(found, Result) else _alone(found)
    with file_sink(path, result.puzzle, style, len(result.tilings) > 1, size) as sink:
        for number, tiling in enumerate(result.tilings, 1):
            sink.add(tiling, number)
        sink.close(result)


def _alone(tiling: Tiling) -> Result:
    if tiling.partial:
        return Result(tiling.puzzle, None, "limit", (tiling,), stop="limit")
    status: Status = "solved" if tiling.objective is None else "feasible"
    return Result(
        tiling.puzzle, None, status, (tiling,), objective=tiling.objective, values=tiling.values
    )
