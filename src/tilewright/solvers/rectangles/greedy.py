"""Greedy packing, in any dimension and round any obstacles, with nothing to compile.

The free part of the sheets is kept as a list of *spaces*: the largest empty boxes, which overlap.
Each kind in turn goes into the first space that takes it, as a block of as many copies as fit.
"""

import numpy as np

from tilewright.model.packing import grid_points, overlapping
from tilewright.solvers.rectangles.job import Job, Record, Steps
from tilewright.stopping import stop_if_unwanted

MOST_SPACES = 400
"""Beyond this many, the smallest spaces are given up, so that a step's time stays the same."""
MOST_KINDS = 1500
"""With more kinds than this, shelves give the first layout."""
STEPS_BETWEEN_PAUSES = 100


def greedy(job: Job, record: Record, seed: int) -> Steps:
    """One pass: large pieces first, and then the valuable ones."""
    if len(job.most) > MOST_KINDS and not len(job.obstacles):
        record.offer(shelves(job))
        yield
    spaces = Spaces(job)
    if len(job.obstacles) and spaces.has_all:
        needed = (job.sizes[job.kind == kind] for kind in np.flatnonzero(job.least))
        if not all(map(spaces.fits_empty_sheet, needed)):
            record.searched(-np.inf)
    yield from _fill(job, record, spaces, None)


def shuffled(job: Job, record: Record, seed: int) -> Steps:
    """Passes without end, with chance in the order, the orientations and the blocks."""
    chance, empty = np.random.default_rng(seed), Spaces(job)
    while True:
        yield from _fill(job, record, empty.copy(), chance)


class Spaces:
    def __init__(self, job: Job) -> None:
        self._shortest = job.sizes.min(axis=0, initial=job.extent.max() + 1)
        self.boxes = np.array([[0 * job.extent, job.extent]])
        self.sheets = np.zeros(1, dtype=np.int64)
        self.has_all = True
        for obstacle in job.obstacles:
            stop_if_unwanted()
            self.take(obstacle, 0)
        self._empty_sheet, self._opened = self.boxes, 1

    def copy(self) -> "Spaces":
        twin = object.__new__(Spaces)
        vars(twin).update(vars(self))  # the arrays are replaced, and never changed
        return twin

    def open_sheet(self) -> None:
        self.boxes = np.concatenate([self.boxes, self._empty_sheet])
        self.sheets = np.r_[self.sheets, np.full(len(self._empty_sheet), self._opened)]
        self._opened += 1

    def fits_empty_sheet(self, sizes: np.ndarray) -> bool:
        return bool(_fitting(self._empty_sheet, sizes).any())

    def first(self, sizes: np.ndarray, axes: np.ndarray) -> int | None:
        """The space that takes one of these sizes: on the first sheet, then lowest on `axes`."""
        able = np.flatnonzero(_fitting(self.boxes, sizes))
        if not len(able):
            return None
        return int(able[np.lexsort([*self.boxes[able, 0][:, axes].T, self.sheets[able]])[0]])

    def take(self, box: np.ndarray, sheet: int) -> None:
        """Replace each space that the box cuts by what is left on each side of the box."""
        here = self.sheets == sheet
        cut = here & overlapping(self.boxes, box)
        dimension = box.shape[1]
        parts = np.tile(self.boxes[cut], (dimension, 2, 1, 1, 1))
        for axis in range(dimension):
            parts[axis, 0, :, 1, axis] = box[0, axis]
            parts[axis, 1, :, 0, axis] = box[1, axis]
        parts = parts.reshape(-1, 2, dimension)
        parts = parts[(parts[:, 1] - parts[:, 0] >= self._shortest).all(axis=1)]
        parts = parts[_are_largest(parts, self.boxes[here & ~cut])]
        self.boxes = np.concatenate([self.boxes[~cut], parts])
        self.sheets = np.concatenate([self.sheets[~cut], np.full(len(parts), sheet)])
        if len(self.boxes) > 2 * MOST_SPACES:
            volumes = np.prod(self.boxes[:, 1] - self.boxes[:, 0], axis=1, dtype=float)
            kept = np.argsort(-volumes, kind="stable")[:MOST_SPACES]
            self.boxes, self.sheets = self.boxes[kept], self.sheets[kept]
            self.has_all = False


def _fitting(boxes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return ((boxes[:, 1] - boxes[:, 0])[:, None] >= sizes).all(axis=2).any(axis=1)


def _are_largest(parts: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which parts lie inside no other box. Of equal parts, the first stays."""
    boxes = np.concatenate([parts, others])
    within = (parts[:, None, 0] >= boxes[:, 0]) & (parts[:, None, 1] <= boxes[:, 1])
    inside = np.asarray(within.all(axis=2))
    among = inside[:, : len(parts)]
    among &= ~among.T | np.tri(len(parts), k=-1, dtype=bool)
    return np.logical_not(inside.any(axis=1))


def _fill(job: Job, record: Record, spaces: Spaces, chance: np.random.Generator | None) -> Steps:
    axes = np.arange(job.dimension) if chance is None else chance.permutation(job.dimension)
    blocks = [job.layout([])]
    for kind, copies in _order(job, chance):
        shapes = job.shapes_of[kind]
        sizes = job.sizes[shapes.start : shapes.stop]
        while copies:
            space = spaces.first(sizes, axes)
            if space is None:
                if not (job.many_sheets and spaces.fits_empty_sheet(sizes)):
                    break
                spaces.open_sheet()
                continue
            (corner, far), sheet = spaces.boxes[space], int(spaces.sheets[space])
            turn, repeats = _block(far - corner, sizes, copies, axes, chance)
            spaces.take(np.array([corner, corner + repeats * sizes[turn]]), sheet)
            blocks.append(block_rows(shapes[turn], sheet, corner, sizes[turn], repeats))
            copies -= len(blocks[-1])
            if len(blocks) % STEPS_BETWEEN_PAUSES == 0:
                yield
    record.offer(np.concatenate(blocks))
    yield


def _order(job: Job, chance: np.random.Generator | None) -> list[tuple[int, int]]:
    """Kinds with their copies: the needed ones by size, then the rest by value for their size."""
    volumes = np.maximum(np.array(job.volumes, dtype=float), 1)
    density = np.array(job.values, dtype=float) / volumes
    if chance is not None:
        noise = np.exp(chance.normal(0, chance.uniform(0, 0.7), (2, len(volumes))))
        volumes, density = volumes * noise[0], density * noise[1]
    needed = [(k, int(job.least[k])) for k in np.argsort(-volumes, kind="stable")]
    others = [(k, int(job.most[k] - job.least[k])) for k in np.lexsort([-volumes, -density])]
    return [(kind, copies) for kind, copies in needed + others if copies > 0]


def _block(
    room: np.ndarray,
    sizes: np.ndarray,
    copies: int,
    axes: np.ndarray,
    chance: np.random.Generator | None,
) -> tuple[int, np.ndarray]:
    """An orientation, and its copies along each axis."""
    across = room // sizes
    totals = across.prod(axis=1, dtype=float)
    turn = int(totals.argmax())
    if chance is not None and chance.random() < 0.4:
        turn = int(chance.choice(np.flatnonzero(totals)))
    repeats = across[turn]
    for axis in axes:
        repeats[axis] = min(repeats[axis], copies)
        if chance is not None and repeats[axis] > 1 and chance.random() < 0.2:
            repeats[axis] = chance.integers(1, repeats[axis])
        copies //= int(repeats[axis])
    return turn, repeats


def block_rows(
    shape: int, sheet: int, corner: np.ndarray, size: np.ndarray, repeats: np.ndarray
) -> np.ndarray:
    """The layout of a block of copies."""
    if (repeats == 1).all():
        return np.array([[shape, sheet, *corner]])
    corners = corner + size * grid_points(map(np.arange, repeats))
    return np.column_stack([np.tile([shape, sheet], (len(corners), 1)), corners])


def shelves(job: Job) -> np.ndarray:
    """Pieces in rows, tallest first. It wastes more than `greedy`, but takes no time."""
    sizes, extent = job.sizes.tolist(), job.extent.tolist()
    flattest = [min(s, key=lambda s: sizes[s][::-1], default=0) for s in job.shapes_of]
    wanted = []
    for copies in job.least, np.maximum(job.most - job.least, 0):
        shapes = np.repeat(flattest, np.minimum(copies, job.most)).tolist()
        wanted += sorted(shapes, key=lambda s: sizes[s][::-1], reverse=True)
    rows, sheet = [], 0
    at, reach = [0] * job.dimension, [0] * job.dimension
    for shape in wanted:
        size = sizes[shape]
        for axis in range(job.dimension - 1):
            if at[axis] + size[axis] > extent[axis]:
                at[: axis + 1] = reach[: axis + 1] = [0] * (axis + 1)
                at[axis + 1] = reach[axis + 1]
        if at[-1] + size[-1] > extent[-1]:
            if not job.many_sheets:
                continue
            sheet += 1
            at, reach = [0] * job.dimension, [0] * job.dimension
        rows.append([shape, sheet, *at])
        reach = [
            max(far, start + length) for far, start, length in zip(reach, at, size, strict=True)
        ]
        at[0] += size[0]
    return job.layout(rows)
