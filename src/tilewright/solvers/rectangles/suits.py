"""Which jobs each method takes. This stands apart so that asking imports no compiled code."""

import math

import numpy as np

from tilewright.solvers.rectangles.job import Job, dot

MOST_RECURSIVE_SHAPES = 60
MOST_SKYLINE_ITEMS = 3000
LEAST_CHOICE = 50
DEEPEST_TREE = 1000
MOST_INTERVALS = {2: 400, 3: 60}
"""Copies, by dimension. In space, each pair of boxes needs a constraint of its own."""
LARGEST_EXACT = 2**50
"""Sums up to this are exact in the kernels' floats, and in CP-SAT's bounds."""


def most_pieces(job: Job) -> int:
    """That a layout can have."""
    copies, smallest = sum(job.most.tolist()), min(filter(None, job.volumes), default=1)
    return copies if job.many_sheets else min(copies, job.room // smallest)


def recursive(job: Job) -> bool:
    """The cuts do not count copies, so there must be one kind, or plenty of each."""
    if len(job.obstacles) or not 0 < len(job.sizes) <= MOST_RECURSIVE_SHAPES:
        return False
    kinds = np.flatnonzero(job.most).tolist()
    if len(kinds) == 1:
        return True
    plenty = all(2 * (int(job.most[k]) + 1) * job.volumes[k] > job.room for k in kinds)
    return plenty and not job.many_sheets and min((job.values[k] for k in kinds), default=0) > 0


def skyline(job: Job) -> bool:
    return job.is_plain_sheet and not job.many_sheets and 0 < job.most.sum() <= MOST_SKYLINE_ITEMS


def sheets(job: Job) -> bool:
    return job.is_plain_sheet and job.many_sheets and choice_for_a_sheet(job) <= MOST_SKYLINE_ITEMS


def choice_for_a_sheet(job: Job) -> int:
    """From how many of the waiting pieces one sheet is filled: at least three sheets' worth."""
    on_a_sheet = int(job.least.sum()) * job.room // max(dot(job.least, job.volumes), job.room)
    return max(LEAST_CHOICE, 3 * on_a_sheet)


def tree(job: Job) -> bool:
    """Nothing may stay empty."""
    is_tight = job.covers or dot(job.least, job.volumes) == job.room
    plain = job.is_plain_sheet and job.exact and not job.many_sheets
    return plain and is_tight and 0 < most_pieces(job) <= DEEPEST_TREE and _has_small_numbers(job)


def intervals(job: Job) -> bool:
    return 0 < job.most.sum() <= MOST_INTERVALS[job.dimension] and _has_small_numbers(job)


def _has_small_numbers(job: Job) -> bool:
    largest = max([math.prod(job.extent.tolist()), *map(abs, job.values)])
    return largest * sum(job.most.tolist()) < LARGEST_EXACT
