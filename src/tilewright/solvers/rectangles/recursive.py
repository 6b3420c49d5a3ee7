"""Many alike boxes: recursive cuts of a sheet, and layers of such sheets in a crate."""

from collections.abc import Generator

import numpy as np

from tilewright.model.packing import sums
from tilewright.solvers.rectangles.five_blocks import FiveBlocks, axes_for
from tilewright.solvers.rectangles.job import SHAPE, SHEET, Job, Record, Steps


def recursive(job: Job, record: Record, seed: int) -> Steps:
    shapes = np.flatnonzero(job.most[job.kind])
    values = np.array(job.values, dtype=float)[job.kind[shapes]]
    if np.count_nonzero(job.most) == 1:
        values[:] = 1
    for effort in range(3):
        pack = _sheet if job.dimension == 2 else _crate
        layout = yield from pack(job.sizes[shapes], values, job.extent, effort)
        if len(layout):
            layout[:, SHAPE] = shapes[layout[:, SHAPE]]
            record.offer(_within_counts(job, layout))
        yield


def _sheet(
    sizes: np.ndarray, values: np.ndarray, extent: np.ndarray, effort: int
) -> Generator[None, None, np.ndarray]:
    """Effort 0 cuts in two, 1 also into pinwheels, and 2 also into L shapes."""
    axes = axes_for(sizes, extent)
    if axes is None:
        return np.zeros((0, 4), dtype=np.int64)
    rectangles = FiveBlocks(sizes, values, axes)
    yield from rectangles.improve(pinwheels=effort == 1)
    if effort == 2 and rectangles.value < rectangles.ceiling[-1, -1]:
        from tilewright.solvers.rectangles.l_shapes import LShapes  # it alone needs numba

        if LShapes.suits(rectangles):
            shapes = LShapes(rectangles)
            yield from shapes.improve()
            return shapes.layout()
    return rectangles.layout()


def _crate(
    sizes: np.ndarray, values: np.ndarray, extent: np.ndarray, effort: int
) -> Generator[None, None, np.ndarray]:
    """The best stack of layers across any one axis."""
    best = np.zeros((0, 5), dtype=np.int64)
    for axis in 2, 1, 0:
        others, layers = [a for a in range(3) if a != axis], {}
        for thickness in np.unique(sizes[:, axis]).tolist():
            able = np.flatnonzero(sizes[:, axis] <= thickness)
            flat = yield from _sheet(sizes[able][:, others], values[able], extent[others], effort)
            flat[:, SHAPE] = able[flat[:, SHAPE]]
            layers[thickness] = np.insert(flat, 2 + axis, 0, axis=1)
        worth = {thickness: values[rows[:, SHAPE]].sum() for thickness, rows in layers.items()}
        stack, level = [best[:0]], np.zeros(5, dtype=np.int64)
        for thickness in _best_stack(worth, int(extent[axis])):
            stack.append(layers[thickness] + level)
            level[2 + axis] += thickness
        best = max(best, np.concatenate(stack), key=lambda rows: values[rows[:, SHAPE]].sum())
    return best


def _best_stack(worth: dict[int, float], height: int) -> list[int]:
    """The thicknesses of the layers that are worth most within a height."""
    levels = sums([(worth, height)], height, at_most=20_000)
    stacks: dict[int, tuple[float, int]] = {0: (0.0, 0)}  # by height: its worth, and its top layer
    for level in [] if levels is None else levels[1:].tolist():
        stacks[level] = max(
            (stacks[level - top][0] + value, top)
            for top, value in worth.items()
            if level - top in stacks
        )
    level, layers = max(stacks, key=lambda level: stacks[level][0]), []
    while level:
        layers.append(stacks[level][1])
        level -= layers[-1]
    return layers


def _within_counts(job: Job, layout: np.ndarray) -> np.ndarray:
    """The pattern on as many sheets as it takes, less the highest copies that are too many."""
    layout = layout[np.lexsort(layout.T)]
    if job.many_sheets:
        pattern, sheets = len(layout), -(-int(job.most.sum()) // len(layout))
        layout = np.tile(layout, (sheets, 1))
        layout[:, SHEET] = np.arange(sheets).repeat(pattern)
    kinds = job.kind[layout[:, SHAPE]]
    return np.concatenate([layout[kinds == kind][:most] for kind, most in enumerate(job.most)])
