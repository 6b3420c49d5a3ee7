"""A square tile with a label on each side."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tilewright.errors import InputError, choose, quoted

TOP, RIGHT, BOTTOM, LEFT = range(4)
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
"""By side, the way to the neighbour there in columns and rows."""
LONGEST_LABEL = 24


@dataclass(frozen=True)
class Tile:
    """`sides` are the top, right, bottom and left of the unturned tile.

    `turns` are the clockwise quarter turns that it now has. It keeps them if its `moves` are
    "slide", and keeps its place as well if it is `fixed`.
    """

    sides: Sequence[str]
    turns: int = 0
    name: str = ""
    moves: str = "turn"
    fixed: bool = False

    def __post_init__(self) -> None:
        sides = tuple(map(checked_label, self.sides))
        if len(sides) != 4:
            raise InputError(f"a tile has 4 sides, not {len(sides)}")
        if self.turns not in range(4):
            raise InputError(f"turns must be 0, 1, 2 or 3, not {self.turns!r}")
        object.__setattr__(self, "turns", int(self.turns))
        object.__setattr__(self, "sides", sides)
        object.__setattr__(self, "moves", choose("moves", self.moves, ("turn", "slide")))

    def turned(self, turns: int) -> "Tile":
        return replace(self, turns=turns % 4)

    def shows(self, turns: int | None = None) -> tuple[str, ...]:
        """The labels at the top, right, bottom and left, as it lies or with other turns."""
        turns = self.turns if turns is None else turns
        return tuple(self.sides[(side - turns) % 4] for side in range(4))

    @property
    def may_turn(self) -> bool:
        return self.moves == "turn" and not self.fixed

    @cached_property
    def period(self) -> int:
        """After how many quarter turns it looks the same again."""
        return len({self.shows(turns) for turns in range(4)})

    @property
    def orientations(self) -> list[int]:
        """The turns that it may have, without those that look the same."""
        return list(range(self.period)) if self.may_turn else [self.turns]


def checked_label(given: object) -> str:
    label = unicodedata.normalize("NFC", str(given))
    if not label.isalnum() or len(label) > LONGEST_LABEL:
        raise InputError(
            f"the label {quoted(label[:40])} is not 1 to {LONGEST_LABEL} letters and digits"
        )
    return label
