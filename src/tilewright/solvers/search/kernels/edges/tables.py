"""Indexing each place's tiles by their labels. Label 0 is beyond the board."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tilewright.model.presolve.problem import Problem
from tilewright.model.sweep import tie_breaks
from tilewright.solvers.search.kernels.edges.filling import Filling, Sides

MOST_KEYS = 2**24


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


def tables(problem: Problem, sides: Sides, filling: Filling, seed: int) -> Tables:
    (depth, (step_x, step_y)), labels = filling, sides.labels
    columns = tie_breaks(problem.columns, seed)
    columns = columns[sides.usable[columns]]
    # Along an axis that is filled backwards, a tile shows what it would want, and the reverse.
    is_forward = np.array(filling.step)[:, None] > 0
    shows = np.where(is_forward, sides.shows, sides.wants)
    wants = np.where(is_forward, sides.wants, sides.shows)[:, columns]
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
        np.append(shows[0, columns] * labels, 0),
        np.append(shows[1, columns], 0),
        [turn.get((x - step_x, y), len(depth)) for x, y in points],
        [turn.get((x, y - step_y), len(depth)) for x, y in points],
        columns,
    )
    # Compiled code indexes faster by numbers that cannot be negative.
    return Tables._make(np.asarray(values, dtype=np.uint32) for values in arrays)
