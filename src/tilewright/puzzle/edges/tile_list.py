"""The tile list: one edge-matching tile a line, in board order."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tilewright.errors import InputError, about, quoted
from tilewright.limits import limit, require
from tilewright.puzzle.edges.order import (
    USUAL,
    likelier_order,
    read_order,
    reordered,
)
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.labels import QUOTED, pairs_text, require_plain, spelt, unspelt
from tilewright.puzzle.piece import bounds

SIZE = re.compile(r"([1-9]\d{0,8})\s*[x×]\s*([1-9]\d{0,8}):?", re.IGNORECASE)
_BARE_SIZE = re.compile(r"([1-9]\d{0,2})[\s,;]+([1-9]\d{0,2})")
_WORD = re.compile(r"[^\W\d]{3}")
_RULE = re.compile(rf"(match|border|moves|goal)\s*[:=][\s,;]*({QUOTED}|\S+)", re.IGNORECASE)
_PAIRS = re.compile(rf"""(?im)^[ \t]*match[ \t]*[:=]((?:{QUOTED}|[^#"=\n])+=.*)""")
_ORDER = re.compile(r"order\s*[:=][\s,;]*(\S.*)", re.IGNORECASE)
_NUMBERED = re.compile(r"numbered\s*[:=][\s,;]*(yes|true|no|false)", re.IGNORECASE)
_NUMBER = re.compile(r"(\d{1,9})[.:)]?[\s,;]+(\S.*)")
_NEARLY_A_RULE = re.compile(
    r"""(match|move|goal)(e?s|ing)?\b (\s*[:=] | .*\b(case|equal|flip|turn|slide|cover|max.area))
      | (border|order|numbered)s?\b (\s*[:=] | (\W+\w+){1,4}\W*$)
      | (size|board)\b.*\d
      | .*\d\s*[x×]\s*\d""",
    re.IGNORECASE | re.VERBOSE,
)
_FLAGS: dict[str, dict[str, Any]] = {"fixed": {"fixed": True}, "slide": {"moves": "slide"}}
_MORE_FLAGS: dict[str, dict[str, Any]] = {
    "flip": {"moves": "flip"},
    "spare": {"count": (0, 1)},
    "any": {"count": "any"},
}
_COPIES = re.compile(r"[x×](\d{1,9})(?:-(\d{1,9}))?")
EMPTY = "(empty)"


@dataclass
class Listed:
    """The lines of one layout, as they are read."""

    long_labels: bool
    numbered: bool = False
    """Whether each tile's line starts with its number."""
    any_labels: bool = False
    """Whether labels may have signs, and be quoted. They may once the pairs are listed."""
    rules: dict[str, Any] = field(default_factory=dict)
    tiles: list[Any] = field(default_factory=list)
    doubt: InputError | None = None
    """Why a line that was taken for a title is not a tile."""
    ruled_at: int = 0
    order: str = ""
    unheeded: list[tuple[int, str]] = field(default_factory=list)
    """Titles that may be meant as rules."""

    def add_tile(self, line: str, number: int) -> None:
        if line.lower() == EMPTY:
            self.tiles.append(None)
            return
        try:
            with about(f"line {number}"):
                sides = _without_number(line) if self.numbered else line
                tile = parse_tile(sides, self.long_labels or "match" in self.rules, self.any_labels)
            self.tiles.append(reordered(tile, self.order) if self.order else tile)
        except InputError as error:
            if self.tiles or not _WORD.search(line):
                raise
            self.doubt = error
            if _NEARLY_A_RULE.match(line):
                self.unheeded.append((number, line))
        require("max_pieces", len(self.tiles), "there are at least {} tiles")

    def add_rules(self, rules: dict[str, Any], order: str) -> None:
        earlier = self.rules | {"order": self.order or order}
        for key, value in (rules | {"order": order or self.order}).items():
            if earlier.get(key, value) != value:
                raise InputError(f"an earlier line gives the {key} differently; keep one of them")
        self.rules |= rules
        self.order = order or self.order


def blocks_of(text: str, like: TilePuzzle | None) -> list[Listed]:
    any_labels = bool(_PAIRS.search(text)) or (like is not None and _needs_pairs(like))
    lines = _lines(text, any_labels)
    long_labels = like is not None and max(map(len, like.labels)) > 1
    numbered = _is_numbered(lines[: limit("max_pieces")], any_labels, is_layout=like is not None)
    has_tile = numbered or any(_could_be_a_tile(line, any_labels) for _, line in lines)
    if not like and not has_tile and "\n" in text.strip():
        raise InputError(
            "no line is a tile such as c a C D; a .txt puzzle is a list of edge-matching tiles, "
            "and a drawing or any other puzzle goes in a .toml file"
        )
    blocks = [Listed(long_labels, numbered, any_labels)]
    for number, line in lines:
        rules, order = _rules(line), _ORDER.fullmatch(line)
        if not blocks[-1].tiles and (size := _BARE_SIZE.fullmatch(line)):
            rules = {"rows": int(size[1]), "columns": int(size[2])}
        if not (rules or order or line.endswith(":") or _NUMBERED.fullmatch(line)):
            blocks[-1].add_tile(line, number)
            continue
        if blocks[-1].tiles:
            blocks.append(Listed(long_labels, numbered, any_labels))
        if rules or order:
            with about(f"line {number}"):
                blocks[-1].add_rules(rules, read_order(order[1]) if order else "")
            blocks[-1].ruled_at = number
    return [block for block in blocks if block.tiles or block.ruled_at] or blocks


def _lines(text: str, keep_quotes: bool) -> list[tuple[int, str]]:
    """Each line that says something, with its number, and without its comment."""
    lines = []
    for number, raw in enumerate(unicodedata.normalize("NFC", text).splitlines(), 1):
        if keep_quotes:
            uncommented = re.sub(f"({QUOTED})|#.*", r"\1", raw)
        else:
            uncommented = raw.partition("#")[0].replace('"', " ")
        line = uncommented.strip().strip(" \t,;")
        if line.strip("-=_*` "):
            lines.append((number, line))
    return lines


def _is_numbered(lines: list[tuple[int, str]], any_labels: bool, is_layout: bool) -> bool:
    """Whether the first column numbers the tiles. Where it could also be a side, refuse."""
    for _, line in lines:
        if stated := _NUMBERED.fullmatch(line):
            return stated[1].lower() in ("yes", "true")
    rows = _counting_rows([line for _, line in lines], any_labels)
    if not rows:
        return False
    if not all(_could_be_a_tile(row, any_labels) for row in rows):
        return True
    if is_layout:  # tilewright writes layouts without numbers
        return False
    raise InputError(
        "the first column counts up, so it could number the tiles or be their top sides; "
        'put the line "numbered: yes" or "numbered: no" before the tiles'
    )


def _counting_rows(lines: list[str], any_labels: bool) -> list[str]:
    """The lines of tiles, if their first column counts up from 0 or 1 and a tile follows it."""
    rows: list[str] = []
    numbers: list[int] = []
    for line in lines:
        parts = _NUMBER.fullmatch(line)
        if parts and _could_be_a_tile(parts[2], any_labels):
            if int(parts[1]) not in ([numbers[-1] + 1] if numbers else [0, 1]):
                return []
            rows.append(line)
            numbers.append(int(parts[1]))
        elif _could_be_a_tile(line, any_labels) and (rows or not _WORD.search(line)):
            return []
    return rows if len(rows) > 1 else []


def _without_number(line: str) -> str:
    parts = _NUMBER.fullmatch(line)
    if not parts:
        raise InputError(f"{quoted(line[:60])} does not start with the tile's number")
    return parts[2]


def _could_be_a_tile(line: str, any_labels: bool) -> bool:
    try:
        return bool(parse_tile(line, long_labels=True, any_labels=any_labels))
    except InputError:
        return False


def _rules(line: str) -> dict[str, Any]:
    if size := SIZE.fullmatch(line):
        return {"rows": int(size[1]), "columns": int(size[2])}
    if pairs := _PAIRS.fullmatch(line):
        return {"match": pairs[1]}
    rule = _RULE.fullmatch(line)
    return {rule[1].lower(): unspelt(rule[2])} if rule else {}


def parse_tile(line: str, long_labels: bool = False, any_labels: bool = False) -> Tile:
    """`c a C D 0` or `caCD`, then perhaps flags such as `fixed`, `flip` or `x2`."""
    words = re.findall(rf"{QUOTED}|[^\s,;]+", line)
    flags: dict[str, Any] = {}
    while len(words) > 1:
        last = words[-1].lower()
        more = _MORE_FLAGS.get(last)
        if copies := _COPIES.fullmatch(last):
            more = {"count": (int(copies[1]), int(copies[2] or copies[1]))}
        is_label = long_labels and len(words) == 4
        if not (flag := _FLAGS.get(last) or (not is_label and more)):
            break
        for key in (key for key, value in flag.items() if flags.get(key, value) != value):
            raise InputError(f"{quoted(line[:60])} gives its {key} twice")
        flags |= flag
        words.pop()
    if len(words) in (1, 2) and len(words[0]) in (4, 6 - len(words)):
        words = [*words[0], *words[1:]]
    if len(words) not in (4, 5):
        raise InputError(f"{quoted(line[:60])} is not four labels and turns, as in c a C D 0")
    labels = [unspelt(word) for word in words[:4]]
    if max(map(len, labels)) > 1 and not long_labels:
        raise InputError(
            f"{quoted(line[:60])} has labels of several characters; for numbers or words, "
            'put the line "match: equal" (or "match: case") before the tiles'
        )
    turns = words[4].removesuffix(".0") if len(words) == 5 else "0"
    if turns not in ("0", "1", "2", "3"):
        raise InputError(f"turns must be 0, 1, 2 or 3, not {quoted(turns[:20])}")
    for label in () if any_labels else labels:
        require_plain(label)
    return Tile(labels, int(turns), **flags)


def tile_list(puzzle: TilePuzzle, tiles: Sequence[Tile | None] | None = None) -> str:
    """The puzzle's tiles, or another layout of them, with whatever rules are not the default."""
    lines = []
    if puzzle.rows != puzzle.columns or not puzzle.is_rearranged:
        lines.append(f"{puzzle.rows}x{puzzle.columns}")
    if _needs_pairs(puzzle):
        lines.append(f"match: {pairs_text(_pairs(puzzle))}")
    elif puzzle.match != "case" or max(map(len, puzzle.labels)) > 1:
        lines.append(f"match: {puzzle.match}")
    if puzzle.border is not None:
        lines.append(f"border: {spelt(puzzle.border)}")
    if puzzle.goal != "cover":
        lines.append(f"goal: {puzzle.goal}")
    if likelier_order(puzzle):
        lines.append(f"order: {USUAL}")
    rows = [_line(tile) for tile in tiles or puzzle.tiles]
    if _counting_rows(rows, _needs_pairs(puzzle)):
        lines.append("numbered: no")
    return "\n".join(lines + rows)


def _needs_pairs(puzzle: TilePuzzle) -> bool:
    """Whether its tile list has to list the pairs that match."""
    plain = all(label.isalnum() for label in [*puzzle.labels, puzzle.border or "0"])
    return not plain or not isinstance(puzzle.match, str)


def _pairs(puzzle: TilePuzzle) -> Sequence[Sequence[str]]:
    if not isinstance(puzzle.match, str):
        return puzzle.match
    return sorted({tuple(sorted([label, puzzle.partner(label)])) for label in puzzle.labels})


def _line(tile: Tile | None) -> str:
    if tile is None:
        return EMPTY
    flags = ["fixed"] * tile.fixed + ([tile.moves] if tile.moves != "turn" else [])
    least, most = bounds(tile.count, (1, 1))
    if tile.count is not None:
        span = f"x{least:.0f}" + (f"-{min(most, 10**9 - 1):.0f}" if most > least else "")
        flags.append("any" if (least, most) == (0, math.inf) else span)
    return " ".join([*map(spelt, tile.sides), str(tile.turns), *flags])
