"""Where a command's tilings go."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tilewright.cli.output import say
from tilewright.draw.parts import Size
from tilewright.draw.picture import is_picture
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.tasks.save import MOST_ON_A_SHEET, NUMBER, JsonSink, Sink, TextSink, file_sink


@contextmanager
def sinks(
    puzzle: AnyPuzzle,
    out: Path | None,
    json: bool,
    style: str | None,
    many: bool,
    size: Size | None,
) -> Iterator[list[Sink]]:
    """Standard output has JSON if that is asked for, or else text unless there is a file."""
    with ExitStack() as stack:
        opened: list[Sink] = []
        if json:
            opened.append(JsonSink(_write))
        elif not out:
            opened.append(TextSink(_write, puzzle, style, many).streaming_to(sys.stdout.buffer))
        if out:
            opened.append(stack.enter_context(file_sink(out, puzzle, style, many, size)))
        yield opened


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def tell_sheet(out: Path | None, tilings: int) -> None:
    if out and is_picture(out) and NUMBER not in str(out) and tilings > MOST_ON_A_SHEET:
        say(f"{out} shows the first {MOST_ON_A_SHEET}; put {NUMBER} in its name for a file each")
