"""A square tile with a label on each side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tilewright.errors import InputError, WrongTiling, choose
from tilewright.puzzle.labels import checked_label, require_plain
from tilewright.puzzle.piece import MOVES, Count, bounds

TOP, RIGHT, BOTTOM, LEFT = range(4)


@dataclass(frozen=True)
class Tile:
    """A square tile of an edge puzzle.

    Args:
        sides: The labels at the top, right, bottom and left of the unturned tile.
        turns: The clockwise quarter turns that it now has.
        name: Left out, it is the tile's place in the list.
        moves: With "slide" it keeps its turns. With "flip" it may be turned over, which swaps its
            left and right; the turns 4 to 7 are those that follow that.
        fixed: Whether it keeps both its turns and the place at which it is listed.
        count: Its copies: a number, `(least, most)` or "any".

    Example:
        >>> tw.Tile("ABCD", turns=1).shows()
        ('D', 'A', 'B', 'C')
    """

    sides: Sequence[str]
    turns: int = 0
    name: str = ""
    moves: str = "turn"
    fixed: bool = False
    count: Count | None = None

    def __post_init__(self) -> None:
        sides = tuple(map(checked_label, self.sides))
        for label in sides if isinstance(self.sides, str) else ():
            require_plain(label)
        if len(sides) != 4:
            raise InputError(f"a tile has 4 sides, not {len(sides)}")
        if self.turns not in range(4):
            raise InputError(f"turns must be 0, 1, 2 or 3, not {self.turns!r}")
        object.__setattr__(self, "turns", int(self.turns))
        object.__setattr__(self, "sides", sides)
        object.__setattr__(self, "moves", choose("moves", self.moves, MOVES))
        if bounds(self.count, (1, 1)) != (1, 1) and self.fixed:
            raise InputError("a fixed tile is used exactly once; leave out its count")

    def turned(self, turns: int) -> "Tile":
        return replace(self, turns=turns % 4)

    def lying(self, orientation: int) -> "Tile":
        """One copy in that orientation. If it is turned over, its sides are those of its back."""
        return replace(
            self, sides=self.shows(orientation // 4 * 4), turns=orientation % 4, count=None
        )

    def shows(self, turns: int | None = None) -> tuple[str, ...]:
        """The labels at the top, right, bottom and left, as it lies or with other turns."""
        turns = self.turns if turns is None else turns
        way = -1 if turns in range(4, 8) else 1
        return tuple(self.sides[way * (side - turns) % 4] for side in range(4))

    @property
    def may_turn(self) -> bool:
        return self.moves != "slide" and not self.fixed

    @cached_property
    def period(self) -> int:
        """After how many quarter turns it looks the same again."""
        return len({self.shows(turns) for turns in range(4)})

    @cached_property
    def orientations(self) -> list[int]:
        """The turns that it may have, without those that look the same."""
        turns = list(range(self.period)) if self.may_turn else [self.turns]
        handed = (
            self.moves == "flip" and self.may_turn and self.shows(4) not in map(self.shows, turns)
        )
        return turns + [4 + each for each in turns] * handed

    def orientation(self, turns: int) -> int:
        """Which of its orientations looks like these turns. Raises WrongTiling if none may."""
        allowed = [self.shows(each) for each in self.orientations]
        if turns > 3 and (self.moves != "flip" or self.shows(turns) not in allowed):
            raise WrongTiling("it may not be turned over")
        if self.shows(turns) not in allowed:
            raise WrongTiling("it may not turn")
        return allowed.index(self.shows(turns))
