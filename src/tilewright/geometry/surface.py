"""A region, its sides perhaps joined: which cells are the same, adjacent, or meet at a point."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tilewright.errors import InputError, choose
from tilewright.geometry.cells import CellIndex, numbered, ordered, translated
from tilewright.geometry.figure import Figure

Wrap = str | Sequence[str] | Sequence[Sequence[int]]


class Surface:
    def __init__(self, figure: Figure, wrap: Wrap = ()) -> None:
        self.figure, self.lattice = figure, figure.lattice
        self.translations = _translations(figure, wrap)
        self.joins = _echelon(self.translations)
        """The same translations, in a form by which `reduced` can divide."""
        if not len(self.joins):
            return
        least = self._least(figure.cells)
        if len(np.unique(least, axis=0)) < len(least):
            raise InputError("the region overlaps itself after these translations")
        self._index = CellIndex(ordered(least), len(self.lattice.kinds))
        self._numbers = np.append(np.argsort(self._index.find(least)), -1)
        beside = self.lattice.neighbours(figure.cells)
        steps = (beside - figure.cells[self.across])[self.across >= 0][:, :-1]
        if len(_echelon(np.unique(steps, axis=0), strict=False)) < len(self.joins):
            raise InputError("the region does not meet itself after each of these translations")

    def find(self, cells: np.ndarray) -> np.ndarray:
        """The number of the region's cell that each is, or −1."""
        if not len(self.joins):
            return self.figure.index.find(cells)
        return self._numbers[self._index.find(self._least(cells))]

    def _least(self, cells: np.ndarray) -> np.ndarray:
        return np.concatenate([reduced(cells[..., :-1], self.joins, 1), cells[..., -1:]], axis=-1)

    def home(self, figure: Figure, position: np.ndarray) -> np.ndarray:
        """The same position, taken across the joins until its first cell is in the region."""
        number = self.find(figure.at(position)[0]) if len(self.joins) else -1
        return position if number < 0 else (self.figure.cells[number] - figure.cells[0])[:-1]

    @cached_property
    def across(self) -> np.ndarray:
        """By cell and side, the cell there; −1 on the outline."""
        return self.find(self.lattice.neighbours(self.figure.cells))

    @cached_property
    def seams(self) -> np.ndarray:
        """Each side between two cells, once: a cell and its side, then the other cell and its."""
        cell, side = np.nonzero(self.across >= 0)
        other, facing = (
            self.across[cell, side],
            self.lattice.facing[self.figure.cells[cell, -1], side],
        )
        first = (cell < other) | (cell == other) & (side < facing)
        return np.column_stack([cell, side, other, facing])[first]

    @cached_property
    def corners(self) -> np.ndarray:
        """By cell and corner, a number for the point there."""
        points = reduced(
            self.lattice.cell_corners(self.figure.cells), self.joins, self.lattice.grain
        )
        return numbered(points.reshape(-1, points.shape[2])).reshape(points.shape[:2])

    def keeps_joins(self, matrix: np.ndarray) -> bool:
        return not reduced(self.joins @ matrix.T, self.joins, 1).any()

    def isometries(self, sorts: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """Of a joined region, those that take each cell to one of its sort, shifts included."""
        cells, found = self.figure.cells, []
        for matrix in filter(self.keeps_joins, self.lattice.point_group):
            moved = self.lattice.moved(cells, matrix)
            for target in cells[(cells[:, -1] == moved[0, -1]) & (sorts == sorts[0])]:
                periods = (target - moved[0])[:-1]
                image = self.find(translated(moved, periods))
                if image.min() >= 0 and np.array_equal(sorts[image], sorts):
                    found.append((matrix, periods * self.lattice.stride))
        return found


def reduced(points: np.ndarray, joins: np.ndarray, unit: int | np.ndarray) -> np.ndarray:
    """The least of the points that the joins make the same. `unit` is one period in their units."""
    for join in joins:
        axis, step = np.flatnonzero(join)[0], join * np.asarray(unit)[..., None]
        points = points - points[..., axis, None] // step[..., axis, None] * step
    return points


def _translations(figure: Figure, wrap: Wrap) -> np.ndarray:
    size = figure.lattice.dimension
    if isinstance(wrap, str):
        wrap = [letter for letter in wrap if letter not in " ,"] if len(wrap) < 8 else [wrap]
    if not isinstance(wrap, list | tuple | np.ndarray):
        wrap = [None]  # type: ignore[assignment]
    if not len(wrap):
        return np.zeros((0, size), dtype=np.int64)
    if figure.lattice.contacts:
        raise InputError("a stack of balls has no sides to join")
    if all(isinstance(axis, str) for axis in wrap):
        axes = sorted({"xyz".index(choose("axis", str(axis), "xyz"[:size])) for axis in wrap})
        extent = np.ptp(figure.cells[:, :-1], axis=0) + 1
        if extent.prod(dtype=float) * len(figure.lattice.kinds) != figure.size:
            raise InputError(
                "the region is not a rectangle or parallelogram of whole periods; "
                "give the translations themselves, as in [[6, 0], [2, 3]]"
            )
        return np.diag(extent)[axes]
    try:
        given = np.atleast_2d(np.array(wrap, dtype=float))
    except (TypeError, ValueError):
        given = np.zeros(0)
    if given.shape[1:] != (size,) or not np.all(abs(given) < 1e8) or np.any(given % 1):
        raise InputError(f'give "x", "y", both, or translations of {size} whole numbers each')
    return given.astype(np.int64)


def _echelon(vectors: np.ndarray, strict: bool = True) -> np.ndarray:
    """Whole-number row reduction, by Euclid's algorithm down each axis."""
    rest, rows = list(vectors), []
    for axis in range(vectors.shape[1]):
        while len(live := sorted((v for v in rest if v[axis]), key=lambda v: abs(v[axis]))) > 1:
            rest = [v if v is live[0] else v - v[axis] // live[0][axis] * live[0] for v in rest]
        rows += [v * np.sign(v[axis]) for v in live]
        rest = [v for v in rest if not v[axis]]
    if strict and len(rows) < len(vectors):
        raise InputError("the translations must point in different directions")
    return np.array(rows, dtype=np.int64).reshape(-1, vectors.shape[1])
