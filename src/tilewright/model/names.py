"""What variables and constraints are called in exported files and in PuLP.

Placements are `x0`, `x1`, …, and rows without a name are `c0`, `c1`, … by their numbers. The others
carry the user's names, with `_0`, `_1`, … for a vector. A name that some solver would misread is
cut down to its ASCII letters and digits, and put after a prefix that makes it safe and unique.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tilewright.model.programme import Programme
from tilewright.model.rows import RowBlock
from tilewright.model.variables import Variable

LONGEST = 60
PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
CONSTANT = "obj_constant"
"""A variable fixed at 1, whose cost is the objective's constant, which some readers refuse."""
MISREAD = re.compile(
    r"""(?ix)
    [xc]\d+(_lo)? | obj | obj_constant | objval | v\d+_.* | .*_lo  # ours
    | e(\d.*)? | inf.* | nan.*  # these may be read as numbers
    | min(imi[sz]e|imum)? | max(imi[sz]e|imum)? | subject | such | st | to | that | end | free
    | bounds? | gen(erals?|cons)? | int(egers?|s)? | bin(ary|aries)? | semis? | sos[12]? | s[12]
    | lazy | user | pwl(obj)? | scenario | constraints? | cuts | delta
    | name | rows | columns | rhs | ranges | endata | marker | objsense | objname
    """
)


class Names(NamedTuple):
    variables: list[str]
    """Those that follow the placements."""
    constraints: list[str]


def names_of(
    programme: Programme, variables: Sequence[Variable], blocks: Sequence[RowBlock], first_row: int
) -> Names:
    """`blocks` are the rows from the number `first_row` on."""
    namer = _Namer()
    columns = [name for v in variables for name in namer.names(v.name, v.size, v.is_scalar)]
    rows: dict[int, str] = {}
    for block in blocks:
        size = len(block.rows.lo)
        if block.name:
            rows.update(enumerate(namer.names(block.name, size, block.is_scalar), first_row))
        first_row += size
    return Names(columns, programme.names(rows))


class _Namer:
    def __init__(self) -> None:
        self._taken: set[str] = set()
        """In lower case, as solution files are read."""
        self._changed = 0

    def names(self, given: str, size: int, is_scalar: bool) -> list[str]:
        names = _numbered(given, size, is_scalar)
        if len(given) > LONGEST or not PLAIN.fullmatch(given) or not self._are_free(names):
            stem = "_".join(re.findall(r"[A-Za-z0-9]+", given))[:LONGEST]
            names = _numbered(f"v{self._changed}_{stem}", size, is_scalar)
            self._changed += 1
        self._taken.update(name.lower() for name in names)
        return names

    def _are_free(self, names: Iterable[str]) -> bool:
        return not any(name.lower() in self._taken or MISREAD.fullmatch(name) for name in names)


def _numbered(stem: str, size: int, is_scalar: bool) -> list[str]:
    return [stem] if is_scalar else [f"{stem}_{number}" for number in range(size)]
