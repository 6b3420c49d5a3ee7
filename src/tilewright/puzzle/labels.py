"""The labels of sides, and which of them match."""

import json
import re
import unicodedata
from collections.abc import Collection, Sequence

from tilewright.errors import InputError, about, choose, quoted

LONGEST_LABEL = 24
QUOTED = r'"(?:[^"\\\n]|\\["\\])*"'
"""A label in double quotes, in which a backslash goes before a quote or a backslash."""

Match = str | Sequence[Sequence[str]]
"""The word "case" or "equal"; or pairs of labels, as lists or as in "head = tail, grass"."""


def checked_label(given: object) -> str:
    label = unicodedata.normalize("NFC", str(given)).strip()
    if not label or not label.isprintable() or len(label) > LONGEST_LABEL:
        raise InputError(
            f"the label {quoted(label[:40])} is not 1 to {LONGEST_LABEL} printable characters"
        )
    return label


def require_plain(label: str) -> None:
    """Where no pairs are listed, a sign in a label may mean a pair, or be a slip."""
    if not label.isalnum():
        raise InputError(
            f"the label {quoted(label[:40])} has more than letters and digits; "
            "to use it, list the pairs that match"
        )


def checked_match(given: Match) -> Match:
    """As "case" or "equal", or as a tuple of pairs. A label alone is paired with itself."""
    if isinstance(given, str) and "=" not in given:
        return choose("match", given, ("case", "equal"))
    with about("match"):
        entries = split_pairs(given) if isinstance(given, str) else given
        if not isinstance(entries, list | tuple) or not entries:
            raise InputError('give "case", "equal", or pairs such as [["head", "tail"]]')
        pairs, seen = [], set[str]()
        for entry in entries:
            # ["head", "tail"] could be one pair, or two labels that match themselves.
            if not isinstance(entry, list | tuple) or len(entry) not in (1, 2):
                raise InputError(
                    f"{quoted(str(entry)[:60])} is not a pair; "
                    'write pairs as in [["head", "tail"], ["grass"]]'
                )
            pair = checked_label(entry[0]), checked_label(entry[-1])
            if twice := seen.intersection(pair):
                raise InputError(f"the label {quoted(min(twice))} is in two pairs")
            seen.update(pair)
            pairs.append(pair)
    return tuple(pairs)


def partner(label: str, match: Match) -> str:
    """The label that matches this one, or no text if no pair has it."""
    if match == "equal":
        return label
    if match == "case":
        if label.swapcase().swapcase() != label:
            raise InputError(f"the label {quoted(label)} has no single partner by case")
        return label.swapcase()
    for pair in match:
        if label in pair:
            return pair[1] if label == pair[0] else pair[0]
    return ""


def require_matchable(labels: Collection[str], match: Match, border: str | None) -> None:
    """Refuse a label of which `match` does not clearly say what goes with it."""
    if match == "case" and border is not None:
        with about("border"):
            require_plain(border)
    for label in sorted(labels):
        if match == "case":
            require_plain(label)
        if not partner(label, match) and label != border:
            raise InputError(f"say what the label {quoted(label)} matches; no pair has it")


def spelt(label: str) -> str:
    """The label as it is written in a line of text: in quotes, if it needs them."""
    return label if re.fullmatch(r"[\w+'-]+", label) else json.dumps(label, ensure_ascii=False)


def unspelt(word: str) -> str:
    return json.loads(word, strict=False) if re.fullmatch(QUOTED, word) else word


def pairs_text(pairs: Sequence[Sequence[str]]) -> str:
    return ", ".join(" = ".join(map(spelt, pair)) for pair in pairs)


def split_pairs(text: str) -> list[list[str]]:
    """The reverse. Commas, semicolons or line ends separate the pairs."""
    entries = re.findall(rf"(?:{QUOTED}|[^,;\n])+", text)
    words = (re.findall(rf"(?:{QUOTED}|[^=])+", entry) for entry in entries if entry.strip())
    return [[unspelt(word.strip()) for word in pair] for pair in words]
