"""Pairs of labels in the editor: reading those that are typed, and guessing those that are not."""

import re
from collections.abc import Collection

from tilewright.errors import InputError, quoted
from tilewright.puzzle.labels import split_pairs

_SEPARATOR = re.compile(r"[\s:/↔-]+")
_OPPOSITES = {
    "head": "tail",
    "top": "bottom",
    "left": "right",
    "front": "back",
    "in": "out",
    "up": "down",
    "+": "-",
}


def typed_pairs(text: str, used: Collection[str]) -> list[list[str]]:
    """The `=` of a pair may be left out, as in `head tail`; `used` are the labels on the sides."""
    pairs = [
        pair if len(pair) > 1 else _halves(pair[0], used) for pair in split_pairs(text) if pair
    ]
    for pair in pairs:
        if len(pair) > 2:
            raise InputError(
                f"pairs: {quoted(' '.join(pair))} is more than two labels; write as in a = b, c = d"
            )
    if not pairs:
        raise InputError("list the pairs that match, as in head = tail")
    return pairs


def _halves(text: str, used: Collection[str]) -> list[str]:
    if text in used:
        return [text]
    for gap in [*re.finditer(r"\s+", text), *_SEPARATOR.finditer(text)]:
        halves = [text[: gap.start()], text[gap.end() :]]
        if all(half in used for half in halves):
            return halves
    return [word for word in _SEPARATOR.split(text) if word] or [text]


def guessed_pairs(labels: Collection[str]) -> list[list[str]]:
    """Opposites such as `red head` and `red tail`, `A+` and `A-`, or `1` and `-1`, go together.

    So do two labels if there are no others. The rest are taken to match themselves.
    """
    left = sorted(labels, reverse=True)
    pairs, alone = [], []
    while left:
        label = left.pop()
        other = next((each for each in _opposites(label) if each in left), None)
        if other is None:
            alone.append(label)
        else:
            left.remove(other)
            pairs.append([label, other])
    if len(alone) == 2 and not pairs:
        return [alone]
    return pairs + [[label] for label in alone]


def _opposites(label: str) -> list[str]:
    found = [label.swapcase()]
    for one, other in _OPPOSITES.items():
        for form in str.lower, str.title, str.upper:
            found.append(label.replace(form(one), form(other)))
            found.append(label.replace(form(other), form(one)))
    return [*found, label.removeprefix("-"), f"-{label}", f"{label}-", f"{label}'"]
