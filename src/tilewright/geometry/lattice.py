"""What follows from a lattice's table: its point group, its cell sides, and moves of cells.

A *point* is a pair (or triple) of integers, in translations divided by `grain`. A *cell* is a row
of integers: its period's position in translations, then its kind within the period.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from tilewright.errors import InputError

Points = Sequence[Sequence[int]]
UPRIGHT_IS_FOR_SOLIDS = 'the moves "upright" are for boxes and cubes; give "turn" or "slide"'


@dataclass(frozen=True, eq=False, repr=False)
class Lattice:
    name: str
    translations: Sequence[Sequence[float]]
    grain: int
    kinds: Sequence[Points]
    """The corners of each cell of one period, anticlockwise. All cells are congruent."""
    turns: Sequence[Points]
    """Integer matrices that generate the turns about the origin."""
    mirror: Points
    letters: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The steps of a boundary word. Of two letters for one step, the first is written."""
    contacts: Points = ()
    """For stacked balls, the steps to those that one touches. A ball stands in a cube of the table
    whose coordinates have an even sum, and the other cubes are never cells."""

    def __repr__(self) -> str:
        return f"<Lattice {self.name}>"

    @property
    def dimension(self) -> int:
        return len(self.translations)

    @property
    def is_rectangular(self) -> bool:
        """Whether a period is a unit square or cube."""
        return np.array_equal(self.translations, np.eye(self.dimension))

    @cached_property
    def corners(self) -> np.ndarray:
        return np.array(self.kinds)

    @cached_property
    def vertices(self) -> np.ndarray:
        """The points of one period at which cells have corners."""
        return np.unique(self.corners.reshape(-1, self.dimension) % self.grain, axis=0)

    def is_vertex(self, points: np.ndarray) -> np.ndarray:
        return np.any((points[:, None] % self.grain == self.vertices).all(axis=2), axis=1)

    @cached_property
    def basis(self) -> np.ndarray:
        """`points @ basis` is their place in the plane."""
        return np.array(self.translations) / self.grain

    @cached_property
    def inverse(self) -> np.ndarray:
        return np.linalg.inv(self.basis)

    @cached_property
    def cell_area(self) -> float:
        return float(abs(np.linalg.det(self.translations))) / len(self.kinds)

    @cached_property
    def point_group(self) -> np.ndarray:
        """The identity, the other turns, then each of these after the mirror."""
        turns = [np.eye(self.dimension, dtype=np.int64)]
        for known in turns:
            for generator in self.turns:
                turn = np.array(generator) @ known
                if not any(np.array_equal(turn, other) for other in turns):
                    turns.append(turn)
        return np.array(turns + [turn @ np.array(self.mirror) for turn in turns])

    def moves(self, name: str) -> np.ndarray:
        """The matrices that a piece may be moved by."""
        if name == "upright":
            if self.dimension == 2 or self.contacts:
                raise InputError(UPRIGHT_IS_FOR_SOLIDS)
            turns = self.moves("turn")
            return turns[turns[:, 2, 2] == 1]
        order = len(self.point_group)
        return self.point_group[: {"slide": 1, "turn": order // 2, "flip": order}[name]]

    @property
    def stride(self) -> int:
        """One translation, in the units of `centroids`."""
        return self.grain * len(self.kinds[0])

    def centroids(self, cells: np.ndarray) -> np.ndarray:
        """Each cell's corners added up, which is its centroid in whole numbers."""
        periods = cells[..., :-1].astype(np.int64)
        return periods * self.stride + self._centroids[cells[..., -1]]

    @cached_property
    def _centroids(self) -> np.ndarray:
        return np.asarray(self.corners.sum(axis=1))

    def centres(self, cells: np.ndarray) -> np.ndarray:
        return self.centroids(cells) / len(self.kinds[0]) @ self.basis

    def cell_corners(self, cells: np.ndarray) -> np.ndarray:
        return cells[:, None, :-1].astype(np.int64) * self.grain + self.corners[cells[:, -1]]

    def mark_points(self, cells: np.ndarray) -> np.ndarray:
        """By cell, its centre and the middle of each side, in half the units of `centroids`."""
        corners, centres = self.cell_corners(cells), 2 * self.centroids(cells)[:, None]
        if self.dimension == 3:
            return centres
        return np.concatenate([centres, (corners + np.roll(corners, -1, 1)) * corners.shape[1]], 1)

    @cached_property
    def facing(self) -> np.ndarray:
        """By kind of cell and side, which side of the neighbour there it is."""
        own = np.pad(np.arange(len(self.kinds))[:, None], ((0, 0), (self.dimension, 0)))
        back = self.neighbours(self.neighbours(own))
        return (back == own[:, None, None]).all(axis=3).argmax(axis=2)

    def moved(self, cells: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        """The cells turned or mirrored about the origin."""
        centroids = self.centroids(cells) @ matrix.T
        kind = self._kind_at[tuple((centroids % self.stride).T)].T
        periods = (centroids - self._centroids[kind]) // self.stride
        return np.concatenate([periods, kind[..., None]], axis=-1)

    @cached_property
    def _kind_at(self) -> np.ndarray:
        table = np.full((self.stride,) * self.dimension, -1)
        table[tuple(self._centroids.T % self.stride)] = range(len(self.kinds))
        return table

    def neighbours(self, cells: np.ndarray) -> np.ndarray:
        """For each cell, the cell across each of its sides."""
        across = self._across[cells[..., -1]]
        across[..., :-1] += cells[..., None, :-1]
        return across

    @cached_property
    def _across(self) -> np.ndarray:
        if self.contacts:
            return np.pad(np.array(self.contacts), ((0, 0), (0, 1)))[None]
        near = np.array(list(product(*[(-1, 0, 1)] * self.dimension, range(len(self.kinds)))))
        outlines = [set(map(tuple, corners)) for corners in self.cell_corners(near).tolist()]
        table = []
        for kind in self.corners.tolist():
            own = [tuple(corner) for corner in kind]
            sides = [set(side) for side in zip(own, own[1:] + own[:1], strict=True)]
            if self.dimension == 3:
                sides = [o & set(own) for o in outlines if 2 < len(o & set(own)) < len(own)]
            touching = [[o & set(own) for o in outlines].index(side) for side in sides]
            table.append(near[touching])
        return np.array(table)

    def along_sides(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Which of these edges between vertices run along cell sides all the way."""
        length = np.gcd.reduce(ends - starts, axis=1)
        step = (ends - starts) // np.maximum(length, 1)[:, None]
        along = np.abs(step).max(axis=1) <= self.grain
        step = np.clip(step, -self.grain, self.grain)
        for taken in range(self.grain):  # after this many steps the lattice repeats
            here = (starts + taken * step) % self.grain
            along &= (taken >= length) | self._side_steps[(*here.T, *step.T)]
        return along

    @cached_property
    def _side_steps(self) -> np.ndarray:
        """Whether the shortest step in a direction, from a point, lies on a cell side."""
        table = np.zeros((self.grain,) * 2 + (2 * self.grain + 1,) * 2, dtype=bool)
        here, there = self.corners.reshape(-1, 2), np.roll(self.corners, 1, 1).reshape(-1, 2)
        for start, end in zip([*here, *there], [*there, *here], strict=True):
            length = np.gcd.reduce(end - start)
            step = (end - start) // length
            for taken in range(length):
                table[(*(start + taken * step) % self.grain, *step)] = True
        return table
