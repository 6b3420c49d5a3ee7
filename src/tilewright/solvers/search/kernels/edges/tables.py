"""Indexing each place's tiles by their labels. Label 0 is beyond the board."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tilewright.model.presolve.problem import Problem
from tilewright.model.rows import owner_of_entries
from tilewright.model.sweep import tie_breaks

MOST_KEYS = 2**24


class Sides(NamedTuple):
    """By column. `shows` and `wants` have one row for edges across and one for edges down."""

    place: np.ndarray
    usable: np.ndarray
    shows: np.ndarray
    wants: np.ndarray
    labels: int


class Tables(NamedTuple):
    """A *depth* is a place's turn in the order of filling; a *move* is a usable column.

    The moves at depth d that want the labels a and b are `start[k]:start[k + 1]`, where
    `k = d * pairs + pair[a * labels + b]`. Pair 0 is any that no move wants. A last move, which
    shows label 0, lies beyond the board.
    """

    start: Sequence[int]
    pair: Sequence[int]
    stock: Sequence[int]
    across: Sequence[int]
    """By move, the label shown to the next place across, times `labels`."""
    down: Sequence[int]
    left: Sequence[int]
    """By depth, the depth of the place before it across; the number of places if there is none."""
    above: Sequence[int]
    column: Sequence[int]


def sides_of(problem: Problem) -> Sides:
    assert problem.seams
    pairs, sides, labels, *_ = problem.seams
    seam, after = np.divmod(sides.indices, 2)
    down = np.diff(problem.cells[pairs, 1]).ravel()
    marks = np.zeros((2, 2, problem.columns), dtype=np.int64)
    marks[after, down[seam], owner_of_entries(sides)] = sides.data
    place = problem.cover.indices[problem.cover.indptr[:-1]].astype(np.int64)
    return Sides(place, (marks[1] <= labels).all(axis=0), marks[0], marks[1], labels + 1)


def depths(cells: np.ndarray) -> np.ndarray:
    """Each place's turn. A growing square has more places with two neighbours than rows have."""
    x, y = cells[:, 0], cells[:, 1]
    return np.argsort(np.lexsort((x, y, np.maximum(x, y))))


def tables(problem: Problem, sides: Sides, seed: int) -> Tables:
    depth, labels = depths(problem.cells), sides.labels
    columns = tie_breaks(problem.columns, seed)
    columns = columns[(sides.usable & problem.allowed)[columns]]
    wants = sides.wants[:, columns]
    wanted, which = np.unique(wants[0] * labels + wants[1], return_inverse=True)
    pair, pairs = np.zeros(labels**2, dtype=np.int32), len(wanted) + 1
    pair[wanted] = np.arange(1, pairs)
    keys = depth[sides.place[columns]] * pairs + which + 1
    columns = columns[np.argsort(keys, kind="stable")]
    start = np.cumsum(np.bincount(keys + 1, minlength=len(depth) * pairs + 1))
    points = problem.cells[np.argsort(depth), :2].tolist()
    turn = {(x, y): d for d, (x, y) in enumerate(points)}
    arrays = (
        start,
        pair,
        problem.tally.indices[columns],
        np.append(sides.shows[0, columns] * labels, 0),
        np.append(sides.shows[1, columns], 0),
        [turn.get((x - 1, y), len(depth)) for x, y in points],
        [turn.get((x, y - 1), len(depth)) for x, y in points],
        columns,
    )
    return Tables._make(np.asarray(values, dtype=np.int32) for values in arrays)
