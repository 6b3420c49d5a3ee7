"""A beam search for one tiling by many unlike pieces, such as shards.

The complete search is lost among the many ways to fill a corner in part. This one keeps the
partial tilings in which the most angles and lengths match. It proves nothing if it fails.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from tilewright.solvers.dissection.job import Job
from tilewright.solvers.dissection.kernel import Kernel, Laid

WIDTHS = (1, 4, 16, 64, 256, 1024)


class _Partial(NamedTuple):
    rank: tuple[int, float]
    """The least is the likeliest."""
    path: tuple[int, ...]
    kinds: tuple[int, ...]
    vertices: int
    area: float


def tilings(job: Job) -> Iterator[Laid | None]:
    """Tilings, from ever wider beams; and None after each node, as a sign of life."""
    kernel = Kernel(job.problem, job.hole, compiled=True)
    for width in WIDTHS:
        for path in _paths(job, kernel, width):
            found = None if path is None else kernel.run(path, 1, 1, math.inf).tilings
            yield found if found and len(found.face) else None


def _paths(job: Job, kernel: Kernel, width: int) -> Iterator[tuple[int, ...] | None]:
    """Paths that leave no hole, or None."""
    faces, stock, grain = job.problem.faces, job.problem.stock, 10 * job.problem.tolerance
    beam = [_Partial((0, 0.0), (), (), 0, 0.0)]
    for _ in range(kernel.deepest - 1):
        following = {}
        for partial in beam:
            for step, face, corners, mark in kernel.matches(partial.path):
                path, kind = (*partial.path, step), int(faces.kind[face])
                if not corners:
                    yield path
                    continue
                kinds = tuple(sorted((*partial.kinds, kind)))
                vertices = partial.vertices + int(faces.first[face + 1] - faces.first[face])
                area = partial.area + float(stock.area[kind])
                key = kinds, round(mark.real / grain), round(mark.imag / grain)
                following[key] = _Partial((corners - vertices, -area), path, kinds, vertices, area)
            yield None
        beam = sorted(following.values())[:width]
