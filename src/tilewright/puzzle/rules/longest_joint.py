"""`longest_joint`: no straight line of joints is longer than so many cell sides.

A *joint* is a side between two cells that different pieces cover. A *stretch* is one seam more in
a straight line than the rule allows, so the rule holds if no stretch is all joints.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tilewright.errors import InputError
from tilewright.geometry.cells import located, ranges
from tilewright.geometry.discretise import point_text
from tilewright.geometry.surface import Surface
from tilewright.puzzle.rules.rule import (
    Bounded,
    Laid,
    Rule,
    at_seams,
    batches,
    depths,
    gathering,
    ones,
)


class Stretches(NamedTuple):
    """Stretch k is `seams[starts[k] : ends[k]]`."""

    seams: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def sums(self, by_seam: np.ndarray) -> np.ndarray:
        """For each stretch, the sum of its seams' entries. Those are on the first axis."""
        running = np.cumsum(by_seam[self.seams], axis=0)
        running = np.concatenate([np.zeros((1, *running.shape[1:]), running.dtype), running])
        return np.asarray(running[self.ends] - running[self.starts])


class LongestJoint(Rule):
    key, names_pieces = "longest_joint", False

    def read(self) -> None:
        self.require_corners()
        if self.surface.lattice.dimension == 3:
            raise InputError("it is for flat puzzles; for cubes there is fault_free")
        self.longest = self.whole_number()

    @cached_property
    def stretches(self) -> Stretches:
        size = self.longest + 1
        seams: list[int] = []
        starts: list[int] = []
        ends: list[int] = []
        for line, is_ring in _straight_lines(self.surface):
            first = len(seams)
            if is_ring and len(line) <= size:  # joints all the way round make an endless line
                starts.append(first)
                seams += line
                ends.append(len(seams))
            elif len(line) >= size:
                seams += (line + line[: size - 1]) if is_ring else line
                starts += range(first, len(seams) - size + 1)
                ends += range(first + size, len(seams) + 1)
        return Stretches(*(np.array(each, dtype=np.int64) for each in (seams, starts, ends)))

    def rows(self, covers: sparse.csr_array, pieces: np.ndarray) -> Iterator[Bounded]:
        """In each stretch some placement crosses a seam, or some cell beside it is empty."""
        seams, (order, starts, ends) = self.surface.seams, self.stretches
        beside = at_seams(self.surface)
        spare = sparse.diags_array(~self.required, dtype=np.int32)
        for batch in batches(self.stretches.sums(beside @ depths(covers) + 1)):
            lengths = ends[batch] - starts[batch]
            owners = np.repeat(np.arange(len(lengths)), lengths)
            stretches = gathering(owners, order[ranges(starts[batch], lengths)], len(seams))
            along = np.unique(stretches.indices)
            crossing = covers[seams[along, 0]].multiply(covers[seams[along, 2]])
            spare_cells = ones(stretches @ beside @ spare)
            matrix = ones(stretches[:, along] @ crossing) - spare_cells @ covers
            yield Bounded(matrix, lo=1 - spare_cells.sum(axis=1))

    def breach(self, laid: Laid) -> str | None:
        seams, stretches = self.surface.seams, self.stretches
        here, there = laid.owners[:, seams[:, 0]], laid.owners[:, seams[:, 2]]
        is_joint = (here != there) & (here >= 0) & (there >= 0)
        too_long = np.flatnonzero((stretches.sums(~is_joint.T) == 0).any(axis=1))
        if not len(too_long):
            return None
        cells = seams[stretches.seams[stretches.starts[too_long[0]]], [0, 2]]
        one, other = map(point_text, self.frame.centres(self.surface.figure.cells[cells]))
        return f"a longer line of joints passes between the cells at {one} and {other}"


def _straight_lines(surface: Surface) -> Iterator[tuple[list[int], bool]]:
    """The seams of each line in order, and whether it closes on itself across a join."""
    following = _following(surface)
    has_earlier = np.isin(np.arange(len(following)), following)
    successors, seen = following.tolist(), set[int]()
    # Lines with an end are walked first, so any seam that is left lies on a ring.
    for seam in np.argsort(has_earlier, kind="stable").tolist():
        line = []
        while seam >= 0 and seam not in seen:
            seen.add(seam)
            line.append(seam)
            seam = successors[seam]
        if line:
            yield line, seam >= 0


def _following(surface: Surface) -> np.ndarray:
    """By seam, the seam that goes straight on from it, or −1."""
    cell, side = surface.seams[:, :2].T
    corners = surface.lattice.cell_corners(surface.figure.cells)
    next_corner = (side + 1) % corners.shape[1]
    steps = corners[cell, next_corner] - corners[cell, side]
    tails, heads = surface.corners[cell, side], surface.corners[cell, next_corner]
    is_backward = np.where(steps[:, 0] != 0, steps[:, 0], steps[:, 1]) < 0
    directions = steps // (np.gcd.reduce(steps, axis=1) * np.where(is_backward, -1, 1))[:, None]
    tails, heads = np.where(is_backward, heads, tails), np.where(is_backward, tails, heads)
    return located(np.column_stack([heads, directions]), np.column_stack([tails, directions]))
