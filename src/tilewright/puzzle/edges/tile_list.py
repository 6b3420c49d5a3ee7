"""The tile list: one edge-matching tile a line, in board order."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tilewright.errors import InputError, about, quoted
from tilewright.limits import require
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import Tile

_SIZE = re.compile(r"([1-9]\d{0,8})\s*[x×]\s*([1-9]\d{0,8}):?", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]{3}")
_RULE = re.compile(r"(match|border)\s*[:=][\s,;]*(\S+)", re.IGNORECASE)
_FLAGS: dict[str, dict[str, Any]] = {"fixed": {"fixed": True}, "slide": {"moves": "slide"}}


@dataclass
class _Block:
    """The lines of one layout, as they are read."""

    long_labels: bool
    rules: dict[str, Any] = field(default_factory=dict)
    tiles: list[Tile] = field(default_factory=list)
    doubt: InputError | None = None
    """Why a line that was taken for a title is not a tile."""
    ruled_at: int = 0

    def add_tile(self, line: str, number: int) -> None:
        try:
            with about(f"line {number}"):
                self.tiles.append(parse_tile(line, self.long_labels or "match" in self.rules))
        except InputError as error:
            if self.tiles or not _WORD.search(line):
                raise
            self.doubt = error
        require("max_pieces", len(self.tiles), "there are at least {} tiles")

    def puzzle(self, name: str, known: dict[str, Any]) -> EdgePuzzle:
        if self.rules and not self.tiles:
            raise InputError(f"line {self.ruled_at}: a size or a rule goes before its tiles")
        try:
            return EdgePuzzle(self.tiles, name=name, **known | self.rules)
        except InputError as error:
            raise InputError(
                f"{self.doubt}; without it, {error}" if self.doubt else error
            ) from None


def parse_tile_lists(
    text: str, name: str = "puzzle", like: EdgePuzzle | None = None
) -> list[EdgePuzzle]:
    """Each layout in the text. After tiles, a heading or a size starts another.

    Layouts of a known puzzle, `like`, need not repeat its size or its rules.
    """
    long_labels = like is not None and max(map(len, like.labels)) > 1
    known = {"rows": like.rows, "columns": like.columns, "match": like.match} if like else {}
    blocks = [_Block(long_labels)]
    if not like and not any(map(_could_be_a_tile, text.splitlines())) and "\n" in text.strip():
        raise InputError(
            "no line is a tile such as c a C D; a .txt puzzle is a list of edge-matching tiles, "
            "and a drawing or any other puzzle goes in a .toml file"
        )
    for number, raw in enumerate(unicodedata.normalize("NFC", text).splitlines(), 1):
        line = raw.partition("#")[0].replace('"', " ").strip().strip(" \t,;")
        if not line.strip("-=_*` "):
            continue
        rules = _rules(line)
        if not rules and not line.endswith(":"):
            blocks[-1].add_tile(line, number)
            continue
        if blocks[-1].tiles:
            blocks.append(_Block(long_labels))
        if rules:
            blocks[-1].rules |= rules
            blocks[-1].ruled_at = number
    written = [block for block in blocks if block.tiles or block.rules] or blocks
    return [block.puzzle(name, known) for block in written]


def _could_be_a_tile(line: str) -> bool:
    try:
        return bool(parse_tile(line.partition("#")[0].replace('"', " "), long_labels=True))
    except InputError:
        return False


def _rules(line: str) -> dict[str, Any]:
    if size := _SIZE.fullmatch(line):
        return {"rows": int(size[1]), "columns": int(size[2])}
    rule = _RULE.fullmatch(line)
    return {rule[1].lower(): rule[2]} if rule else {}


def parse_tile(line: str, long_labels: bool = False) -> Tile:
    """`c a C D 0` or `caCD`, then perhaps `fixed` or `slide`."""
    words = re.findall(r"[^\s,;]+", line)
    flags: dict[str, Any] = {}
    while len(words) > 1 and words[-1].lower() in _FLAGS:
        flags |= _FLAGS[words.pop().lower()]
    if len(words) in (1, 2) and len(words[0]) in (4, 6 - len(words)):
        words = [*words[0], *words[1:]]
    if len(words) not in (4, 5):
        raise InputError(f"{quoted(line[:60])} is not four labels and turns, as in c a C D 0")
    if max(map(len, words[:4])) > 1 and not long_labels:
        raise InputError(
            f"{quoted(line[:60])} has labels of several characters; for numbers or words, "
            'put the line "match: equal" (or "match: case") before the tiles'
        )
    turns = words[4].removesuffix(".0") if len(words) == 5 else "0"
    if turns not in ("0", "1", "2", "3"):
        raise InputError(f"turns must be 0, 1, 2 or 3, not {quoted(turns[:20])}")
    return Tile(words[:4], int(turns), **flags)


def tile_list(puzzle: TilePuzzle, tiles: Sequence[Tile] | None = None) -> str:
    """The puzzle's tiles, or another layout of them, with whatever rules are not the default."""
    lines = [f"{puzzle.rows}x{puzzle.columns}"] * (puzzle.rows != puzzle.columns)
    if puzzle.match != "case" or max(map(len, puzzle.labels)) > 1:
        lines.append(f"match: {puzzle.match}")
    if puzzle.border is not None:
        lines.append(f"border: {puzzle.border}")
    for tile in tiles or puzzle.tiles:
        flags = ["fixed"] * tile.fixed + ["slide"] * (tile.moves == "slide")
        lines.append(" ".join([*tile.sides, str(tile.turns), *flags]))
    return "\n".join(lines)
