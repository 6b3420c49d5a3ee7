"""A piece: a shape, how many copies may be used, and how it may move."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, InitVar, dataclass
from numbers import Real
from typing import Any

from tilewright.errors import InputError, choose
from tilewright.geometry.cell_array import require_not_matrix
from tilewright.geometry.discretise import Shape
from tilewright.puzzle.lattice.marks import Words

MOVES = ("flip", "turn", "upright", "slide")
"""From the most freedom to the least."""
Count = int | str | Sequence[int | str]


@dataclass(frozen=True, eq=False)
class Piece:
    """A shape, with how many copies of it may be used and how they may move.

    Args:
        shape: A shapely polygon, a list of cells, or the text of a drawing.
        name: Left out, it is the piece's place in the puzzle's list.
        count: Its copies: a number, `(least, most)` or "any". Left out, it follows the goal.
        moves: flip, turn, slide, or upright for a solid that turns about z only. Left out, it
            follows the puzzle.
        cost: What one copy adds under the goals max-value and min-cost.
        fixed: Whether it stays where it is drawn, in the region's coordinates.
        colours: One colour for all its cells, or one for each. Also `colors`.
        back: The colours that it shows when it is flipped.
        sides: A label for each step of its boundary word.

    Example:
        >>> domino = tw.Piece(tw.rectangle(2, 1), "domino", count="any")
        >>> tw.count(tw.Puzzle(tw.rectangle(4, 4), [domino]))
        36
    """

    shape: Shape | str
    name: str = ""
    count: Count | None = None
    moves: str | None = None
    cost: float = 1
    fixed: bool = False
    _: KW_ONLY
    colours: Words | None = None
    back: Words | None = None
    sides: Words | None = None
    colors: InitVar[Words | None] = None

    def __post_init__(self, colors: Words | None) -> None:
        if colors is not None:
            object.__setattr__(self, "colours", colors)
        object.__setattr__(self, "name", str(self.name))
        require_not_matrix(self.shape)
        if self.moves is not None:
            object.__setattr__(self, "moves", choose("moves", self.moves, MOVES))
        if not isinstance(self.cost, Real) or not abs(self.cost) <= 1e12:
            raise InputError(f"cost must be a number within ±10^12, not {self.cost!r}")
        if self.bounds(default=(1, 1)) != (1, 1) and self.fixed:
            raise InputError("a fixed piece is used exactly once; leave out its count")

    def bounds(self, default: tuple[float, float]) -> tuple[float, float]:
        """The least and the most copies; the most may be infinite."""
        return bounds(self.count, (1, 1) if self.fixed else default)


def bounds(count: Count | None, default: tuple[float, float]) -> tuple[float, float]:
    if count is None:
        return default
    pair: Sequence[Any] = count if isinstance(count, list | tuple) else [count]
    with suppress(TypeError, ValueError, OverflowError):
        least, most = map(_copies, [*pair, *pair] if len(pair) == 1 else pair)
        if len(pair) == 1 and most == math.inf:
            return 0, most
        if least <= most and least < math.inf:
            return least, most
    raise InputError(
        f'count must be a whole number from 0 to 10^15, [least, most] or "any", not {count!r}'
    )


def as_count(bounds: Sequence[float]) -> Count:
    """The least and the most copies, as a piece's `count` is written."""
    return [int(each) if each < math.inf else "any" for each in bounds]


def _copies(count: Any) -> float:
    if str(count).strip().lower() == "any":
        return math.inf
    if isinstance(count, bool) or float(count) % 1 or not 0 <= float(count) <= 10**15:
        raise ValueError(count)
    return float(count)


def distinct_names(names: Sequence[str]) -> list[str]:
    """A nameless piece is named by its place in the list; a repeated name gets "#2", "#3"…"""
    taken, unclaimed, repeats = set(names), set(names), dict[str, int]()
    result = []
    for place, given in enumerate(names, 1):
        name = stem = given or str(place)
        while name in taken and not (given and given in unclaimed):
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem}#{repeats[stem]}"
        unclaimed.discard(given)
        taken.add(name)
        result.append(name)
    return result
