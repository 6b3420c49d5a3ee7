"""A complete search for covers of a whole rectangle, and for the cheapest. See `tree_core`."""

import numpy as np

from tilewright.solvers.rectangles.job import Job, Record, Steps
from tilewright.solvers.rectangles.suits import most_pieces
from tilewright.solvers.rectangles.tree_core import EXHAUSTED, FOUND, Shapes, Stack, walk

NODES_BETWEEN_PAUSES = 300_000


def tree(job: Job, record: Record, seed: int) -> Steps:
    areas = job.sizes.prod(axis=1)
    order = np.argsort(-areas, kind="stable")
    values = np.array(job.values, dtype=float)[job.kind]
    width, height = job.extent.tolist()
    shapes = Shapes(
        job.sizes[order, 0],
        job.sizes[order, 1],
        job.kind[order],
        values[order],
        width,
        height,
        float(values.max()),
        float((values / areas).max()),
        int(areas.max()),
    )
    stack = _empty_stack(job)
    while (outcome := walk(shapes, stack, float(record.value), NODES_BETWEEN_PAUSES)) != EXHAUSTED:
        if outcome == FOUND:
            depths = np.arange(stack.depth[0] + 1)
            corners = (each[depths, stack.valley[depths]] for each in (stack.xs, stack.ys))
            record.offer(np.column_stack([order[stack.shape[depths]], 0 * depths, *corners]))
        yield
    record.searched(record.value)


def _empty_stack(job: Job) -> Stack:
    depths = most_pieces(job) + 2
    stack = Stack(
        xs=np.zeros((depths, depths + 2), dtype=np.int64),
        ys=np.zeros((depths, depths + 2), dtype=np.int64),
        segments=np.ones(depths, dtype=np.int64),
        valley=np.zeros(depths, dtype=np.int64),
        shape=np.full(depths, -1, dtype=np.int64),
        value=np.zeros(depths),
        open_area=np.full(depths, job.room, dtype=np.int64),
        left=job.most.copy(),
        spare=job.most - job.least,
        depth=np.zeros(1, dtype=np.int64),
    )
    stack.xs[0, 1] = job.extent[0]
    return stack
