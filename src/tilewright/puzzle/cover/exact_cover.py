"""An exact cover without geometry, and its answers."""

from functools import partial
from itertools import pairwise

import numpy as np

from tilewright.errors import WrongTiling, printable
from tilewright.geometry.cells import ranges
from tilewright.model.model import Model
from tilewright.puzzle.cover.encoding import encoding, encoding_with_colours, has_many_pairs
from tilewright.puzzle.cover.statement import NO_OPTION, ItemsAndOptions
from tilewright.puzzle.protocol import TextFormat, Tiling
from tilewright.puzzle.saved.options import text_format


class ExactCover(ItemsAndOptions):
    """What a `.dlx` file states: items, and options that each name some of them.

    `tw.load` makes one from such a file. Its answers are of the class `Cover`.

    Attributes:
        items: The items' names, the primary ones first.
        size: How many options there are.

    Example:
        >>> puzzle = tw.load(tw.export("t", "t.dlx"))
        >>> puzzle.size, tw.count(puzzle)
        (148, 2)
    """

    kind = "cover"

    def text_format(self, opening: str) -> TextFormat | None:
        return text_format(self, opening)

    def encode(self) -> Model:
        return self._model(None, partial(encoding, self), is_plain=False)

    def encode_for_search(self) -> Model:
        if not has_many_pairs(self):
            return self.encode()
        return self._model(None, partial(encoding_with_colours, self), is_plain=False)

    def decode(
        self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool = False
    ) -> list["Cover"]:
        order = np.lexsort((table[:, 2], owners))
        table, owners = table[order], owners[order].astype(np.int64)
        options = table[:, 2]
        for option in options[~np.isin(options, np.flatnonzero(self.usable))][:1]:
            raise WrongTiling(f"there is no option {option} with a primary item")
        for option in options[1:][(np.diff(options) == 0) & (np.diff(owners) == 0)][:1]:
            raise WrongTiling(f"option {option} is chosen twice")
        ends = np.searchsorted(owners, np.arange(total + 1)).tolist()
        step = max(1, 2**20 // len(self.items))  # bounds the memory that a check takes
        for start in range(0, total, step):
            count = min(step, total - start)
            rows = slice(ends[start], ends[start + count])
            self._check(options[rows], owners[rows] - start, count, partial)
        return [Cover(self, table[a:b], partial) for a, b in pairwise(ends)]

    def _check(self, options: np.ndarray, owners: np.ndarray, total: int, partial: bool) -> None:
        sizes, items = self.starts[options + 1] - self.starts[options], len(self.items)
        at = ranges(self.starts[options], sizes)
        keys, paints = np.repeat(owners * items, sizes) + self.entries[at], self.paints[at]
        uses = np.bincount(keys, minlength=total * items)
        primary, (least, most) = uses.reshape(total, items)[:, : len(self.bounds)], self.bounds.T
        for owner, item in np.argwhere((primary > most) | (primary < least * (not partial)))[:1]:
            wanted = f"{least[item]}" + f" to {most[item]}" * int(most[item] > least[item])
            raise WrongTiling(
                f"{self._item(item)} is in {primary[owner, item]} of the options, not {wanted}"
            )
        last = np.zeros(total * items, dtype=paints.dtype)
        last[keys] = paints
        shared = (self.entries[at] >= len(self.bounds)) & (uses[keys] > 1)
        for key in keys[shared & ((paints == 0) | (paints != last[keys]))][:1]:
            raise WrongTiling(
                f"{self._item(key % items)} is in {uses[key]} of the options, but not in one colour"
            )


class Cover(Tiling):
    """The answer to an exact cover.

    Attributes:
        options: The numbers of the options that are chosen.

    Example:
        >>> cover = next(tw.tilings(tw.export("t", "t.dlx")))
        >>> len(cover.options)
        4
    """

    puzzle: ExactCover

    def __repr__(self) -> str:
        return f"<Cover of {self.puzzle.name!r}: {len(self.table)} options>"

    @property
    def options(self) -> list[int]:
        """Counted from 0, in the order of the file."""
        return list(self.table[:, 2].tolist())

    @property
    def choices(self) -> tuple[int, ...]:
        return tuple(self.options)

    def listing(self) -> str:
        lines = (f"option {j}: {' '.join(self.puzzle.words(j))}" for j in self.options)
        return "\n".join(map(printable, lines)) or NO_OPTION
