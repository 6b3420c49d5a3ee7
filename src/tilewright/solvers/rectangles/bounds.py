"""What no packing can beat, from areas.

A *scale* changes every length along one axis so that lengths that fitted side by side still do
(a dual feasible function). The areas of a packing's scaled pieces then fit the scaled region, and
a scale that rounds awkward lengths up gives a better bound than the true areas.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np

from tilewright.model.packing import sums
from tilewright.solvers.rectangles.job import MOST_SUMS, Job, dot

MOST_TRIALS = 400
MOST_WORK = 2_000_000
"""Limits on the combinations of scales that are tried, and on their number times the shapes'."""

Scale = tuple[np.ndarray, int]
"""Each shape's scaled length, and the region's."""


def upper_bound(job: Job) -> float:
    """The most that a layout can be worth, or −inf if there is none."""
    if (job.least > job.most).any():
        return -math.inf
    if not job.most.any():
        return -math.inf if job.covers and job.room else 0
    extent = [_usable_length(job, axis) for axis in range(job.dimension)]
    room = min(job.room, math.prod(extent))
    if job.covers and min(room, dot(job.most, job.volumes)) < job.room:
        return -math.inf
    if _is_pallet(job):
        room = min(room, int(bar_room(*extent, *job.sizes[0].tolist())))
    return min(_bound(job, job.volumes, room), _bound(job, *tightest_scales(job, extent)))


def bar_room(width: int | np.ndarray, height: int | np.ndarray, a: int, b: int) -> np.ndarray:
    """The most area that a×b boxes can cover in a rectangle, by Barnes's bound.

    Such a packing is also one of a×1 bars, and one of b×1 bars, whose least waste is known.
    """
    wastes = []
    for bar in a, b:
        across, up = width % bar, height % bar
        wastes.append(np.minimum(np.multiply(across, up), (bar - across) * (bar - up)))
    return width * height - np.maximum(*wastes)


def _is_pallet(job: Job) -> bool:
    """Whether there is one rectangle, which may turn, and areas fit in 64 bits."""
    sizes = job.sizes.tolist()
    turns = job.dimension == 2 and len(sizes) == 2 and sizes[0] == sizes[1][::-1]
    return turns and job.extent.max() < 2**31


def _usable_length(job: Job, axis: int) -> int:
    """The longest row of pieces that fits along an axis."""
    ends = sums(job.parts(axis), int(job.extent[axis]), at_most=MOST_SUMS)
    return int(job.extent[axis] if ends is None else ends[-1])


def _bound(job: Job, volumes: list[int], room: int) -> float:
    """Take the needed copies, then the others by value for their size, and a part of the last."""
    needed = dot(job.least, volumes)
    if job.many_sheets:
        return -max(1, -(-needed // room)) if room > 0 else -math.inf
    left, value = room - needed, dot(job.least, job.values)
    if left < 0:
        return -math.inf
    spare = (job.most - job.least).tolist()
    kinds = [k for k, copies in enumerate(spare) if copies and job.values[k] > 0]
    for kind in sorted(kinds, key=lambda k: Fraction(volumes[k], job.values[k])):
        if spare[kind] * volumes[kind] > left:
            return value + _whole_or_part(job, kinds, volumes, kind, left)
        left -= spare[kind] * volumes[kind]
        value += spare[kind] * job.values[kind]
    return value


def _whole_or_part(job: Job, kinds: list[int], volumes: list[int], last: int, left: int) -> int:
    """What the room that is left can add. With one kind, only whole copies count."""
    if len(kinds) == 1:
        return left // volumes[last] * job.values[last]
    return left * job.values[last] // volumes[last]


def tightest_scales(job: Job, extent: list[int]) -> tuple[list[int], int]:
    """Each kind's scaled volume and the region's, for the scales that look best in floats."""
    trials = min(MOST_TRIALS, max(1, MOST_WORK // len(job.sizes)))
    each = max(1, int(trials ** (1 / job.dimension)))
    choices = [_scales(job.sizes[:, axis], length, each) for axis, length in enumerate(extent)]
    kinds, firsts = np.unique(job.kind, return_index=True)
    least, spare = job.least[kinds], (job.most - job.least)[kinds]
    values = np.maximum(np.array(job.values, dtype=float)[kinds], 1e-300)

    def promise(scales: tuple[Scale, ...]) -> tuple[float, float]:
        shares = np.prod([lengths / whole for lengths, whole in scales], axis=0)
        shares = np.minimum.reduceat(shares, firsts)
        left = 1 - float(least @ shares)
        order = np.argsort(shares / values)
        filled, worth = (np.r_[0, (spare * x)[order].cumsum()] for x in (shares, values))
        return (float(np.interp(left, filled, worth)) if left > -1e-9 else left), left

    best = min(product(*map(list, choices)), key=promise)
    by_shape = list(map(math.prod, zip(*(lengths.tolist() for lengths, _ in best), strict=True)))
    volumes = [min((by_shape[s] for s in shapes), default=0) for shapes in job.shapes_of]
    return volumes, math.prod(whole for _, whole in best)


def _scales(lengths: np.ndarray, whole: int, how_many: int) -> Iterator[Scale]:
    """The true lengths, and two scales for each of some short lengths."""
    yield lengths, whole
    short = np.unique(np.r_[lengths, whole - lengths + 1])
    short = short[(short > 0) & (2 * short <= whole + 1)]
    picks = np.linspace(0, len(short) - 1, min(len(short), how_many // 2)).astype(int)
    for step in short[picks].tolist():
        # A length that leaves less than a step takes all; one below a step takes nothing.
        yield np.where(lengths > whole - step, whole, np.where(lengths < step, 0, lengths)), whole
        # A short length counts the steps within it; a long one, those that it leaves no room for.
        steps = whole // step
        long = np.where(2 * lengths == whole, steps, 2 * (steps - (whole - lengths) // step))
        yield np.where(2 * lengths < whole, 2 * (lengths // step), long), 2 * steps
