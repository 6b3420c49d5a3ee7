"""What an exact cover states: items, and options that name them. `ExactCover` adds its answers.

It has one piece, and a placement is an option: its position is the option's number.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from tilewright.errors import InputError, WrongTiling, choose, quoted
from tilewright.geometry.looks import Isometry, Looks
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.protocol import AnyPuzzle, SavedPlacement

NO_OPTION = "(no option)"
"""How a cover is printed that needs none."""


@dataclass(frozen=True, eq=False, repr=False)
class ItemsAndOptions(AnyPuzzle):
    """Each primary item must be in a number of chosen options that is within its bounds. A
    secondary item may be in at most one, or in any number that give it the same colour."""

    items: Sequence[str]
    """The primary ones first."""
    bounds: np.ndarray
    """By primary item, the least and the most."""
    starts: np.ndarray
    entries: np.ndarray
    paints: np.ndarray
    """Option j has the items `entries[starts[j]:starts[j + 1]]`, in the colours `paints` there."""
    colours: Sequence[str]
    """The name of each paint. The first is empty, for no colour."""
    name: str = "puzzle"
    source: str = ""
    goal: str = "cover"

    axes = ("option",)
    lattice = "exact-cover"
    cell_size = None
    area_lost = 0.0
    weights = None

    def __post_init__(self) -> None:
        settle, one = partial(object.__setattr__, self), np.ones(1, dtype=np.int64)
        if choose("goal", self.goal, GOALS) != "cover":
            raise InputError("an exact cover takes no goal but cover")
        settle("goal", "cover")
        settle("names", ["option"])
        settle("counts", np.array([[0, np.inf]]))
        settle("pinned", np.zeros(1, dtype=bool))
        settle("areas", one)
        settle("required", np.r_[self.bounds[self.cell_items, 0] > 0, self.loose < 0])
        settle("looks", Looks(0 * one[None], 0 * one[None, None], one, stride=1))
        settle("isometries", [Isometry(one[None], 0 * one, 0 * one)])

    def __repr__(self) -> str:
        return f"<ExactCover {self.name!r}: {len(self.items)} items, {self.size} options>"

    @property
    def size(self) -> int:
        """How many options there are."""
        return len(self.starts) - 1

    @cached_property
    def holders(self) -> np.ndarray:
        """By entry, its option."""
        return np.repeat(np.arange(self.size), np.diff(self.starts))

    @cached_property
    def usable(self) -> np.ndarray:
        """By option, whether it has a primary item. The format leaves the others out."""
        return np.bincount(self.holders[self.entries < len(self.bounds)], minlength=self.size) > 0

    @cached_property
    def cell_items(self) -> np.ndarray:
        """The primary items that are covered at most once. They are the first cells."""
        return np.flatnonzero(self.bounds[:, 1] == 1)

    @cached_property
    def loose(self) -> np.ndarray:
        """The usable options with none of those. Each has an optional cell of its own."""
        held = self.holders[np.isin(self.entries, self.cell_items)]
        return np.setdiff1d(np.flatnonzero(self.usable), held)

    def words(self, option: int) -> list[str]:
        span = slice(self.starts[option], self.starts[option + 1])
        return [
            self.items[item] + (f":{self.colours[paint]}" if paint > 0 else "")
            for item, paint in zip(
                self.entries[span].tolist(), self.paints[span].tolist(), strict=True
            )
        ]

    def outline(self) -> str:
        primary, several = len(self.bounds), int((self.bounds != 1).any(axis=1).sum())
        return (
            f"{primary:,} primary items, {several:,} of them with multiplicities\n"
            f"{len(self.items) - primary:,} secondary items, {len(self.colours) - 1:,} colours\n"
            f"{self.size:,} options"
        )

    def _item(self, item: int) -> str:
        return f"item {quoted(self.items[item])}"

    def describe(self, piece: int, orientation: int) -> str:
        return "an option of the file, counted from 0"

    def describe_cells(self, centres: np.ndarray) -> list[str]:
        return [*map(self._item, self.cell_items), *(f"option {j} alone" for j in self.loose)]

    def describe_bare(self, cell: int) -> str:
        if cell >= len(self.cell_items):
            return f"option {self.loose[cell - len(self.cell_items)]} is needed, but cannot be used"
        return f"no option can cover {self._item(self.cell_items[cell])}"

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        return {"option": position[0]}

    def chosen_json(self, table: np.ndarray) -> str:
        return f'"options": {table[:, 2].tolist()}'

    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        if saved.option is None:
            raise InputError("it has no option")
        if saved.option not in range(self.size):
            raise WrongTiling(f"there is no option {saved.option}; they are counted from 0")
        return [0, 0, saved.option]

    def centroids(self, table: np.ndarray) -> np.ndarray:
        return np.zeros((len(table), 0))
