"""Reading Knuth's format for exact cover: a line of items, then one option a line."""

import re
from collections import Counter

import numpy as np

from tilewright.errors import InputError, about, quoted, warn
from tilewright.limits import require
from tilewright.puzzle.cover.exact_cover import ExactCover

_PRIMARY = re.compile(r"(?:(?:([0-9]{1,15}):)?([0-9]{1,15})\|)?([^:|]+)")
_BRACKETED = re.compile(r"([^:|]+)\[([0-9]{1,15}):([0-9]{1,15})\]")
_COMMENT = re.compile(r"^\s*(?:\||//).*|\s//(?:\s.*|$)")


def parse_dlx(text: str, name: str) -> ExactCover:
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        may_have_comment = "|" in line or "//" in line
        if words := (_COMMENT.sub("", line) if may_have_comment else line).split():
            lines.append((number, words))
    if not lines:
        raise InputError("it has no line of items")
    (first, heading), options = lines[0], lines[1:]
    with about(f"line {first}"):
        items, bounds = _items(heading)
    require("max_cells", len(items), "it has {} items")
    numbers, colours = {item: k for k, item in enumerate(items)}, {"": 0}
    known = {item: (k, 0) for item, k in numbers.items()}
    entries = []
    for number, words in options:
        for word in (word for word in words if word not in known):
            item, _, colour = word.partition(":")
            if item not in numbers or not colour or numbers[item] < len(bounds):
                raise InputError(f"line {number}: {_fault(word, numbers, first)}")
            known[word] = numbers[item], colours.setdefault(colour, len(colours))
        own = [known[word] for word in words]
        if len(dict(own)) < len(own):
            twice = Counter(item for item, _ in own).most_common(1)[0][0]
            raise InputError(f"line {number}: it has the item {quoted(items[twice][:40])} twice")
        entries += own
    starts = np.cumsum([0, *(len(words) for _, words in options)])
    flat = np.array(entries, dtype=np.int64).reshape(-1, 2)
    puzzle = ExactCover(items, np.array(bounds), starts, flat[:, 0], flat[:, 1], [*colours], name)
    if len(idle := np.flatnonzero(~puzzle.usable)):
        warn(
            f"line {options[idle[0]][0]}: an option without a primary item is never chosen, "
            f"as in Knuth's programs; the file has {len(idle):,} such"
        )
    if not options:
        warn(f"it has no options: line {first} is read as its items")
    return puzzle


def _items(words: list[str]) -> tuple[list[str], list[tuple[int, int]]]:
    """All the names, and the bounds of the primary ones."""
    bar = next((k for k, word in enumerate(words) if word.startswith("|")), len(words))
    secondary = " ".join(words[bar:])[1:].split()
    items, bounds = [], []
    for word in words[:bar]:
        bracketed = _BRACKETED.fullmatch(word)
        parts = _PRIMARY.fullmatch(bracketed.expand(r"\2:\3|\1") if bracketed else word)
        if not parts:
            raise InputError(
                f"{quoted(word[:40])} is not an item such as A, 2|A, 1:3|A or A[1:3]; a comment "
                "starts with | or //, and a space goes before the | of the secondary items"
            )
        most = int(parts[2] or 1)
        least = int(parts[1] or most)
        if most < max(least, 1):
            raise InputError(f"{quoted(word[:40])}: the upper bound is 0, or below the lower")
        items.append(parts[3])
        bounds.append((least, most))
    for word in secondary:
        if ":" in word or "|" in word:
            raise InputError(f"{quoted(word[:40])}: a secondary item has no : or | in its name")
    item, times = Counter(items + secondary).most_common(1)[0]
    if times > 1:
        raise InputError(f"the item {quoted(item[:40])} is listed twice")
    return items + secondary, bounds


def _fault(word: str, numbers: dict[str, int], first: int) -> str:
    item, _, colour = word.partition(":")
    if word.startswith("|"):
        return "an option has no |: costs are not read, and a comment takes a line of its own"
    if item not in numbers:
        return (
            f"{quoted(item[:40])} is not among the items on line {first}; "
            "spaces separate items, and a title or comment starts with |"
        )
    cause = "only a secondary item takes a colour" if colour else "its colour is missing"
    return f"{quoted(word[:40])}: {cause}"
