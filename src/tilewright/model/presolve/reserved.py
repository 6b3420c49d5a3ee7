"""Tiles that some places need, and that no other place can therefore have.

In a framed edge puzzle the four corners take only the four corner tiles, so those lie nowhere else.
This is the tight case of Hall's marriage condition.
"""

import numpy as np

from tilewright.model.presolve.problem import Problem

MOST_PAIRS = 1_000_000
"""Of a place and a piece."""


def reserved(problem: Problem) -> Problem:
    """The problem with the same solutions, and those placements forbidden."""
    pieces, places = problem.relaxed, len(problem.cells)
    if not problem.seams or places * len(pieces.lo) > MOST_PAIRS or not _is_assignment(pieces):
        return problem
    place, piece = pieces.cover.indices[pieces.cover.indptr[:-1]], pieces.tally.indices
    takes = np.zeros((places, len(pieces.lo)), dtype=bool)
    takes[place[problem.allowed], piece[problem.allowed]] = True
    if takes.all():
        return problem
    stock, is_required = np.minimum(pieces.hi, places + 1), problem.required[:places]
    for choice in {row.tobytes(): row for row in takes.copy()}.values():
        confined = is_required & ~takes[:, ~choice].any(axis=1)
        if confined.sum() >= stock[choice].sum():
            takes[np.ix_(~confined, choice)] = False
    return problem.changed(allowed=problem.allowed & takes[place, piece])


def _is_assignment(problem: Problem) -> bool:
    """Whether each column puts one copy of one piece on one cell."""
    on_cells = np.count_nonzero(problem.cover.indices < len(problem.cells))
    tally = problem.tally
    is_one_copy = (np.diff(tally.indptr) == 1).all() and (tally.data == 1).all()
    return bool(on_cells == problem.columns and is_one_copy)
