"""The order in which places are filled, chosen by the expected size of the search tree."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from tilewright.model.presolve.problem import Problem
from tilewright.model.rows import owner_of_entries

FEW_PLACES, MANY_PLACES = 16, 400
CLEAR_GAIN = 1.3
"""The estimate is rough, so another order must beat the growing square by this factor."""


class Sides(NamedTuple):
    """By column. `shows` and `wants` have one row for edges across and one for edges down."""

    place: np.ndarray
    usable: np.ndarray
    shows: np.ndarray
    wants: np.ndarray
    labels: int


class Filling(NamedTuple):
    """An order in which each place follows its neighbours on the side of the first corner."""

    depths: np.ndarray
    """Each place's turn."""
    step: tuple[int, int] = (1, 1)
    """Along x and y, the direction away from the first corner."""


def sides_of(problem: Problem) -> Sides:
    assert problem.seams
    pairs, sides, labels, *_ = problem.seams
    seam, after = np.divmod(sides.indices, 2)
    down = np.diff(problem.cells[pairs, 1]).ravel()
    marks = np.zeros((2, 2, problem.columns), dtype=np.int64)
    marks[after, down[seam], owner_of_entries(sides)] = sides.data
    place = problem.cover.indices[problem.cover.indptr[:-1]].astype(np.int64)
    usable = (marks[1] <= labels).all(axis=0) & problem.allowed
    return Sides(place, usable, marks[0], marks[1], labels + 1)


def growing_square(cells: np.ndarray) -> Filling:
    """It has more places with two neighbours than rows have, so it is best without a frame."""
    x, y = cells[:, 0], cells[:, 1]
    return Filling(_turns(x, y, np.maximum(x, y)))


def best_filling(problem: Problem, sides: Sides) -> Filling:
    square, places = growing_square(problem.cells), len(problem.cells)
    has_one_tile_a_place = sum(problem.hi.tolist()) == places
    if not (FEW_PLACES < places <= MANY_PLACES and has_one_tile_a_place):
        return square
    tree = _ExpectedTree(problem, sides)
    best = min(_fillings(problem.cells), key=tree.log_size)
    return best if tree.log_size(best) + np.log(CLEAR_GAIN) < tree.log_size(square) else square


def _fillings(cells: np.ndarray) -> Iterator[Filling]:
    """From each corner: a growing square, or some rows and then the rest by columns."""
    for step_x, step_y in product((1, -1), repeat=2):
        points = cells[:, :2] * (step_x, step_y)
        points = points - points.min(axis=0)
        yield Filling(growing_square(points).depths, (step_x, step_y))
        for x, y in points.T, points.T[::-1]:
            for rows in np.unique(y)[1:]:
                yield Filling(_turns(y, x, np.minimum(y, rows)), (step_x, step_y))


def _turns(*keys: np.ndarray) -> np.ndarray:
    """Each place's rank. The last key counts most."""
    return np.argsort(np.lexsort(keys))


class _ExpectedTree:
    """Each place multiplies the partial solutions by its moves, by the chance that such a move's
    tile is still spare, and by the chance of a match at each seam with an earlier place."""

    def __init__(self, problem: Problem, sides: Sides) -> None:
        assert problem.seams
        places, place = len(problem.cells), sides.place[sides.usable]
        self._moves = np.maximum(np.bincount(place, minlength=places), 1)

        def shares(by_column: np.ndarray, size: int) -> np.ndarray:
            """By place and value, the share of the place's moves that have that value."""
            counts = np.bincount(place * size + by_column[sides.usable], minlength=places * size)
            return counts.reshape(places, size) / self._moves[:, None]

        tiles = shares(problem.tally.indices, len(problem.hi))
        self._rivalry = tiles @ (tiles / np.maximum(problem.hi, 1)).T
        """By two places, the chance that one has used the copy that the other wants."""
        self._seams = before, after = problem.seams.cells.T
        shown, wanted = (
            np.array([shares(labels, sides.labels) for labels in both])
            for both in (sides.shows, sides.wants)
        )
        axis = problem.cells[after, 1] - problem.cells[before, 1]
        self._matches = _log((shown[axis, before] * wanted[axis, after]).sum(axis=1))

    def log_size(self, filling: Filling) -> float:
        depths, (before, after) = filling.depths, self._seams
        spare = 1 - (self._rivalry * (depths < depths[:, None])).sum(axis=1)
        growth = np.bincount(depths, _log(self._moves * spare))
        closing = np.maximum(depths[before], depths[after])
        growth += np.bincount(closing, self._matches, minlength=len(depths))
        return round(float(np.logaddexp.reduce(growth.cumsum())), 6)


def _log(chances: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(chances, 1e-3))
