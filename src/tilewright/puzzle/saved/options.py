"""The text of chosen options, read back: `option 3: a b`, with a blank line between covers."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from tilewright.errors import InputError, WrongTiling, about, printable, quoted
from tilewright.puzzle.cover.statement import NO_OPTION, ItemsAndOptions
from tilewright.puzzle.protocol import SavedPlacement, TextFormat, Tiling

_OPTION = re.compile(r"option\s+([0-9]{1,15})\s*(?::(.*))?", re.IGNORECASE)


def text_format(puzzle: ItemsAndOptions, opening: str) -> TextFormat | None:
    lines = map(str.strip, opening.splitlines())
    if not any(line == NO_OPTION or _OPTION.fullmatch(line) for line in lines):
        return None
    return TextFormat(_paragraphs, partial(_read_covers, puzzle))


def _paragraphs(text: str) -> list[tuple[int, str]]:
    return list(enumerate(re.split(r"\n\s*\n", text.strip()), 1))


def _read_covers(puzzle: ItemsAndOptions, blocks: list[tuple[int, str]]) -> Iterator[Tiling]:
    for number, block in blocks:
        with about(f"tiling {number}"):
            lines = map(str.strip, block.splitlines())
            table = [_row(puzzle, line) for line in lines if line != NO_OPTION]
            cover = puzzle.tiling(np.array(table, dtype=np.int64).reshape(-1, 3))
        yield cover


def _row(puzzle: ItemsAndOptions, line: str) -> list[int]:
    if not (parts := _OPTION.fullmatch(line)):
        raise InputError(f"{quoted(line[:60])} is not a line such as option 3: a b")
    row = puzzle.restored(0, SavedPlacement(puzzle.names[0], option=int(parts[1])))
    words = list(map(printable, puzzle.words(row[2])))
    if parts[2] and set(parts[2].split()) != set(words):
        raise WrongTiling(f"option {row[2]} of the puzzle is {quoted(' '.join(words)[:60])}")
    return row
