"""A packing problem in the one form that all the methods read, and the best that they have found.

A *kind* is all the pieces with the same sizes and value, and a *shape* is one orientation of a
kind. A *layout* has a row for each copy placed: its shape, its sheet, then its least corner.
Every goal is to maximise a whole number: costs to be minimised are negated, and so are sheets.
"""

import math
import threading
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tilewright.model.packing import BoxGeometry, sums

SHAPE, SHEET, CORNER = 0, 1, slice(2, None)
MOST_SUMS = 20_000
"""Finding more normal positions than this, in very fine units, takes longer than they save."""

Steps = Generator[None, None, None]
"""A method at work. It yields every few hundredths of a second, so that it can be paused."""


@dataclass(frozen=True, eq=False)
class Job:
    extent: np.ndarray
    obstacles: np.ndarray
    room: int
    sizes: np.ndarray
    """By shape. Each fits the extent."""
    kind: np.ndarray
    """By shape, in rising order."""
    least: np.ndarray
    most: np.ndarray
    """By kind, its copies. `most` is finite, and 0 for a kind without a shape."""
    values: Sequence[int]
    exact: bool = True
    covers: bool = False
    many_sheets: bool = False

    @property
    def dimension(self) -> int:
        return len(self.extent)

    @property
    def is_plain_sheet(self) -> bool:
        """Whether the region is a whole rectangle."""
        return self.dimension == 2 and not len(self.obstacles)

    @cached_property
    def shapes_of(self) -> list[range]:
        """By kind, its shapes."""
        starts = np.searchsorted(self.kind, np.arange(len(self.most) + 1)).tolist()
        return list(map(range, starts, starts[1:]))

    @cached_property
    def volumes(self) -> list[int]:
        """By kind, the least area or volume of its shapes, or 0 if it has none."""
        by_shape = [math.prod(size) for size in self.sizes.tolist()]
        return [min((by_shape[s] for s in shapes), default=0) for shapes in self.shapes_of]

    def normal_positions(self, axis: int, at_most: int = MOST_SUMS) -> np.ndarray | None:
        """Where pieces can begin or end once all are pushed towards the origin."""
        starts = [0, *self.obstacles[:, 1, axis]]
        return sums(self.parts(axis), int(self.extent[axis]), starts, at_most)

    def parts(self, axis: int) -> list[tuple[list[int], int]]:
        """By kind, its lengths along an axis and its most copies."""
        lengths = self.sizes[:, axis].tolist()
        pairs = zip(self.shapes_of, self.most.tolist(), strict=True)
        return [(lengths[shapes.start : shapes.stop], most) for shapes, most in pairs]

    def copies(self, layout: np.ndarray) -> np.ndarray:
        """By kind, how many the layout has."""
        return np.bincount(self.kind[layout[:, SHAPE]], minlength=len(self.most))

    def value(self, layout: np.ndarray) -> int | None:
        """What a layout is worth; None if it breaks a count or leaves a cover open."""
        copies = self.copies(layout)
        if (copies < self.least).any() or (copies > self.most).any():
            return None
        if self.covers and dot(copies, self.volumes) != self.room:
            return None
        if self.many_sheets:
            return -len(np.unique(layout[:, SHEET]))
        return dot(copies, self.values)

    def layout(self, rows: Sequence[Sequence[int]] | np.ndarray) -> np.ndarray:
        return np.array(rows, dtype=np.int64).reshape(-1, 2 + self.dimension)


class Record:
    """The best layout and the best bound so far, which the methods share."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.layout: np.ndarray | None = None
        self.value: float = -math.inf
        self.bound: float = math.inf
        """No layout is worth more. It is −inf once it is proved that there is none."""
        self.partial = job.layout([])
        """Of the layouts that are no answer, the one with the most pieces."""
        self.reachable: float = math.inf
        """No layout of the job is worth more, though with an inexact job a packing may be."""
        self._lock = threading.Lock()

    @property
    def is_proved(self) -> bool:
        return self.value >= self.bound

    @property
    def is_closed(self) -> bool:
        """Whether no method can do better."""
        return self.value >= min(self.bound, self.reachable)

    def offer(self, layout: np.ndarray) -> None:
        value = self.job.value(layout)
        with self._lock:
            if value is not None and value > self.value:
                self.layout, self.value = layout, value
            elif value is None and len(layout) > len(self.partial):
                self.partial = layout

    def tighten(self, bound: float) -> None:
        """Note a bound on every packing."""
        with self._lock:
            self.bound = min(self.bound, bound)

    def searched(self, bound: float) -> None:
        """Note a bound from a search of the job, which proves nothing if the job is inexact."""
        with self._lock:
            self.reachable = min(self.reachable, bound)
        if self.job.exact:
            self.tighten(bound)


def dot(copies: np.ndarray, amounts: Sequence[int]) -> int:
    """In Python's integers, since volumes in fine units overflow 64 bits."""
    return sum(n * amount for n, amount in zip(copies.tolist(), amounts, strict=True))


class Reduction:
    """A geometry as a job in the coarsest units, and the way back from layouts to tables.

    `counts` has each piece's least and most copies, and `values` what each copy is worth.
    """

    def __init__(self, geometry: BoxGeometry, counts: np.ndarray, values: Sequence[int]) -> None:
        self.geometry, self._counts = geometry, counts
        self._fixed_value = sum(values[piece] for piece in geometry.fixed)
        kinds: dict[tuple[tuple[tuple[int, ...], ...], int], list[int]] = {}
        for piece, sizes in enumerate(geometry.sizes):
            if piece not in geometry.fixed:
                fitting = sizes[(sizes <= geometry.extent).all(axis=1)].tolist()
                key = tuple(sorted(map(tuple, fitting))), values[piece]
                kinds.setdefault(key, []).append(piece)
        self._members = list(kinds.values())
        self._step = math.gcd(*(value for _, value in kinds)) or 1
        self._sizes = [size for sizes, _ in kinds for size in sizes]
        sizes = np.array(self._sizes, dtype=np.int64).reshape(-1, geometry.dimension)
        obstacles = geometry.blocked
        self.unit = _common_factors(geometry, sizes, obstacles)
        fixed_room = sum(math.prod(geometry.sizes[piece][0].tolist()) for piece in geometry.fixed)
        least, most = np.array([self._copies(*kind) for kind in kinds.items()]).reshape(-1, 2).T
        extent = geometry.extent // self.unit
        room = (geometry.room - fixed_room) // math.prod(self.unit.tolist())
        self.job = Job(
            extent,
            obstacles // self.unit,
            min(room, math.prod(extent.tolist())),
            sizes // self.unit,
            np.repeat(np.arange(len(kinds)), [len(sizes) for sizes, _ in kinds]),
            least.astype(np.int64),
            most.astype(np.int64),
            [value // self._step for _, value in kinds],
            geometry.exact,
            geometry.covers,
            geometry.many_sheets,
        )

    def _copies(
        self, kind: tuple[tuple[tuple[int, ...], ...], int], members: list[int]
    ) -> tuple[int, int]:
        """The least copies of a kind, and the most that can be of use."""
        sizes, value = kind
        least, most = (min(total, 2**62) for total in self._counts[members].sum(axis=0).tolist())
        if not sizes:
            return int(least), 0
        if self.geometry.many_sheets or (value <= 0 and not self.geometry.covers):
            return int(least), int(least)
        return int(least), int(min(most, self.geometry.room // min(map(math.prod, sizes))))

    def objective(self, value: int) -> int:
        """A job's value in the units of the `values` that were given."""
        return value if self.job.many_sheets else value * self._step + self._fixed_value

    def table(self, layout: np.ndarray) -> np.ndarray:
        """Copies of a kind go to its pieces in turn: first those that are needed, then others."""
        geometry = self.geometry
        layout = layout[np.argsort(layout[:, SHAPE], kind="stable")]
        shares = map(self._shared_out, self._members, self.job.copies(layout).tolist())
        pieces = [piece for share in shares for piece in share]
        pairs = list(zip(pieces, layout[:, SHAPE].tolist(), strict=True))
        turned = {
            (piece, shape): geometry.sizes[piece].tolist().index(list(self._sizes[shape]))
            for piece, shape in set(pairs)
        }
        columns = [pieces, [turned[pair] for pair in pairs], layout[:, CORNER] * self.unit]
        if geometry.many_sheets:
            columns.append(np.unique(layout[:, SHEET], return_inverse=True)[1])
        fixed = [np.array([[piece, 0, *at]]) for piece, at in geometry.fixed.items()]
        table = np.concatenate([*fixed, np.column_stack(columns).astype(np.int64)])
        table[:, 2 : 2 + geometry.dimension] += geometry.origin
        return table

    def _shared_out(self, members: list[int], copies: int) -> list[int]:
        taken = dict.fromkeys(members, 0)
        for bounds in self._counts[members].T.tolist():
            for piece, bound in zip(members, bounds, strict=True):
                more = int(min(copies, bound - taken[piece]))
                taken[piece] += more
                copies -= more
        return [piece for piece, count in taken.items() for _ in range(count)]


def _common_factors(geometry: BoxGeometry, sizes: np.ndarray, obstacles: np.ndarray) -> np.ndarray:
    """By axis, a length that divides every position of a packing pushed towards the origin."""
    lengths = [sizes, obstacles.reshape(-1, geometry.dimension)]
    if geometry.covers:
        lengths.append(geometry.extent[None])
    return np.maximum(np.gcd.reduce(np.concatenate(lengths), axis=0, initial=0), 1)
