"""What a rule is: rows over the placements, and its own check on the cells that pieces cover."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import pairwise
from numbers import Integral
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy import sparse

from tilewright.errors import InputError, quoted
from tilewright.geometry.discretise import point_text
from tilewright.geometry.figure import Frame
from tilewright.geometry.surface import Surface
from tilewright.model.variables import Variable
from tilewright.puzzle.names import piece_named

BATCH = 2**21
"""About how many non-zeros a rule makes at a time."""


class Setting(NamedTuple):
    """What a rule knows of its puzzle."""

    surface: Surface
    frame: Frame
    names: list[str]
    required: np.ndarray
    goal: str


class Laid(NamedTuple):
    """Some tilings, whose placements are numbered through all of them."""

    owners: np.ndarray
    """By tiling and cell, the placement there, or −1."""
    pieces: np.ndarray
    """By placement, its piece; and a last entry, −1, for no placement."""

    def contacts(self, surface: Surface) -> np.ndarray:
        """Two rows: each pair of placements that share a side, both ways round."""
        here, there = (self.owners[:, surface.seams[:, k]].ravel() for k in (0, 2))
        pairs = np.stack([here, there])[:, (here != there) & (here >= 0) & (there >= 0)]
        return np.c_[pairs, pairs[::-1]]

    def meetings(self, surface: Surface) -> tuple[np.ndarray, np.ndarray]:
        """Each placement with each point that it reaches, by point. No tilings share a point."""
        tiling, cell = np.nonzero(self.owners >= 0)
        points = surface.corners[cell] + (tiling * (surface.corners.max() + 1))[:, None]
        keys = np.unique(points * len(self.pieces) + self.owners[tiling, cell, None])
        return keys % len(self.pieces), keys // len(self.pieces)


class Bounded(NamedTuple):
    """`lo ≤ matrix @ x + own @ variables ≤ hi`; a bound may be one number for all rows."""

    matrix: Any
    lo: Any = -np.inf
    hi: Any = np.inf
    own: Any = None
    """The weights on the variables of `Rule.linked`, if the rule has any."""


class Linked(NamedTuple):
    """A rule's own variables, and the function that works them out. See `RowBlock.witness`."""

    variables: tuple[Variable, ...]
    witness: Callable[[np.ndarray], np.ndarray]


class Reward(NamedTuple):
    """What a rule adds to the objective."""

    times: Variable
    value: float


class Rule(ABC):
    key: ClassVar[str]
    extras: ClassVar[tuple[str, ...]] = ()
    """The other keys that its table may have."""
    names_pieces: ClassVar[bool] = True
    """Whether it can tell one piece from another."""
    reward: Reward | None = None

    def __init__(self, table: Mapping[str, Any], setting: Setting) -> None:
        self.table, self.value = table, table[self.key]
        self.surface, self.frame, self.names, self.required, self.goal = setting
        self.read()

    @abstractmethod
    def read(self) -> None:
        """Take in the table, or raise InputError."""

    @abstractmethod
    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterable[Bounded]:
        """`covers` is cells by placements, and `pieces` gives each placement's piece.

        Rows that may outgrow `covers` come a batch at a time, so that a model past the limit on
        non-zeros is refused before the rest are made.
        """

    def linked(self, pieces: np.ndarray) -> Linked | None:
        """The variables that its rows use besides the placements, if any."""
        return None

    def times_earned(self, laid: Laid) -> int:
        """How often one tiling earns the `reward`."""
        return 0

    def estimate(self, covers: sparse.csr_array, pieces: np.ndarray) -> float:
        """Roughly the non-zeros of `rows`, for a rule that may have vastly more than `covers`."""
        return 0

    @abstractmethod
    def breach(self, laid: Laid) -> str | None:
        """How one of these tilings breaks the rule, if one does."""

    def allows(self, piece: int, cells: np.ndarray) -> np.ndarray:
        """For positions of a piece, a row of cells each: False where that alone breaks the rule."""
        return np.ones(len(cells), dtype=bool)

    def where(self, matrix: np.ndarray, shift: np.ndarray) -> Hashable:
        """For a rule about some cells, where an isometry of the region takes it."""
        return None

    def __str__(self) -> str:
        shown = {key: value for key, value in self.table.items() if key != "zone"}
        parts = (
            f"{k} = {json.dumps(v, ensure_ascii=False, default=str)}" for k, v in shown.items()
        )
        return ", ".join((["zone"] if "zone" in self.table else []) + list(parts))

    def listed(self, given: object) -> np.ndarray:
        """A mask over the pieces, with a last entry, False, for no piece."""
        if isinstance(given, str) and given not in self.names and given.strip().lower() == "all":
            given = self.names
        names = given if isinstance(given, list | tuple) else [given]
        if not names or not all(
            isinstance(n, str | int) and not isinstance(n, bool) for n in names
        ):
            raise InputError('it names no piece; give a list of names, or "all"')
        wanted = [str(name) for name in names]
        if wanted == self.names:
            return np.array([True] * len(wanted) + [False])
        known = {piece_named(name, self.names, beside=wanted) for name in wanted}
        return np.array([*(name in known for name in self.names), False])

    def require_corners(self) -> None:
        if self.surface.lattice.contacts:
            raise InputError("balls have no corners or sides; they only touch")

    def whole_number(self) -> int:
        if not isinstance(self.value, Integral) or isinstance(self.value, bool) or self.value < 1:
            raise InputError(f"it takes a whole number from 1 up, not {self.value!r}")
        return int(self.value)

    def flag(self, key: str) -> bool:
        if not isinstance(value := self.table.get(key, False), bool | np.bool_):
            raise InputError(f"{key} is true or false, not {value!r}")
        return bool(value)

    def piece(self, laid: Laid, placement: int) -> str:
        return quoted(self.names[laid.pieces[placement]])

    def place(self, laid: Laid, placement: int) -> str:
        cell = np.argwhere(laid.owners == placement)[0, 1]
        centre = self.frame.centres(self.surface.figure.cells[cell])
        return f"{self.piece(laid, placement)} at {point_text(centre)}"


def whole_variables(name: str, size: int, most: int) -> Variable:
    """For a rule's own use, each from 0 to `most`."""
    return Variable(name, True, np.zeros(size), np.full(size, float(most)), is_shown=False)


def gathering(groups: np.ndarray, cells: np.ndarray, total: int) -> sparse.csr_array:
    """Groups by cells, with a one for each group and cell that these arrays pair."""
    groups, cells = (each.ravel() for each in np.broadcast_arrays(groups, cells))
    shape = (groups.max(initial=-1) + 1, total)
    return ones(sparse.csr_array((np.ones(len(cells), np.int32), (groups, cells)), shape))


def at_points(surface: Surface) -> sparse.csr_array:
    """Points by the cells that have a corner there."""
    return gathering(surface.corners, np.arange(surface.figure.size)[:, None], surface.figure.size)


def at_seams(surface: Surface) -> sparse.csr_array:
    """Seams by their two cells."""
    seams = surface.seams
    return gathering(np.arange(len(seams))[:, None], seams[:, [0, 2]], surface.figure.size)


def batches(sizes: np.ndarray) -> Iterator[slice]:
    """Runs of rows with about `BATCH` non-zeros, given a bound on those of each row."""
    before = np.cumsum(sizes, dtype=np.int64) - sizes
    starts = np.flatnonzero(np.diff(before // BATCH, prepend=-1)).tolist()
    for start, stop in pairwise([*starts, len(sizes)]):
        yield slice(start, stop)


def cells_covered(groups: sparse.csr_array, covers: sparse.csr_array) -> Iterator[sparse.csr_array]:
    """How many cells of each group each placement covers, for a batch of groups at a time."""
    for batch in batches(groups @ depths(covers)):
        yield groups[batch] @ covers


def depths(covers: sparse.csr_array) -> np.ndarray:
    """By cell, how many placements cover it."""
    return np.diff(covers.indptr).astype(np.int64)


def ones(matrix: Any) -> sparse.csr_array:
    return sparse.csr_array(matrix != 0, dtype=np.int32)


def only(matrix: sparse.csr_array, mask: np.ndarray) -> sparse.csr_array:
    """With the other columns emptied."""
    return sparse.csr_array(matrix @ sparse.diags_array(mask, dtype=np.int32))
