"""Labels that match as the user pairs them, spelt so that they match by case."""

import re

from tilewright.errors import InputError, quoted
from tilewright.puzzle.lattice.marks import LONGEST_LABEL


def spellings(text: str, used: set[str], border: str) -> dict[str, str]:
    """`head tail` gives HEADtail and headTAIL: the capitals tell which half it is.

    Pairs are separated by commas or lines. A label that is alone matches itself, as digits do.
    Where the words will not do, the pair's number stands for them.
    """
    pairs = [re.findall(r"[^\s=:/↔-]+", line) for line in re.split(r"[,;\n]", text)]
    spelt: dict[str, str] = {}
    for number, pair in enumerate(filter(None, pairs), 1):
        if len(pair) > 2:
            raise InputError(
                f"pairs: {quoted(' '.join(pair))} is more than two labels; add a comma"
            )
        one, other = pair[0], pair[-1]
        if twice := {one, other} & spelt.keys():
            raise InputError(f"pairs: the label {quoted(min(twice))} is in two pairs")
        name = one.upper() + other.lower()
        clashes = name in spelt.values()
        if one == other:
            name = str(number)
        elif clashes or len(name) > LONGEST_LABEL or not (name.isascii() and name.isalpha()):
            name = f"P{number}"
        spelt |= {one: name, other: name.swapcase()}
    if lone := used - spelt.keys() - {"", border}:
        raise InputError(f"pairs: say what the label {quoted(min(lone))} matches")
    if border not in spelt and {border, border.swapcase()} & {*spelt.values()}:
        spelt[border] = "0"
    return spelt
