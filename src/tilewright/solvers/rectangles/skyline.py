"""A local search for unlike rectangles on one whole sheet. See `skyline_core` for the method.

The pieces that are placed last make most of the waste. So once the search of the whole sheet
slows down, the pieces along one side are taken up and packed again, side after side.
"""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.rectangles.job import CORNER, SHAPE, Job, Record, Steps
from tilewright.solvers.rectangles.skyline_core import State, improve

WORK_BETWEEN_PAUSES = 4_000_000
"""One layout of n items costs about n² of these."""
MOST_CHANGES = 2000
TRIAL_STEPS = 4
TAKEN_UP = 6, 36
"""The fewest and the most pieces that are packed again at a time."""
SIDE_CHANGES = 600
PATIENCE = 2
"""The search starts afresh after this many sides for each item have brought no gain."""


class Packed(NamedTuple):
    numbers: np.ndarray
    """The items that are placed."""
    layout: np.ndarray


class Search:
    """Packs the most weight of some items, which are given by their kinds.

    The skyline rises along the axis `up`, and starts above the layout `beneath`.
    """

    def __init__(
        self,
        job: Job,
        kinds: np.ndarray,
        weights: np.ndarray,
        chance: np.random.Generator,
        slack: int,
        up: int | None = None,
        beneath: np.ndarray | None = None,
    ) -> None:
        self._job, self._chance, total = job, chance, len(kinds)
        up = int(chance.integers(2)) if up is None else up
        self._axes = [1 - up, up]
        self._first_shape = np.searchsorted(job.kind, kinds)
        turns = np.searchsorted(job.kind, kinds, side="right") - self._first_shape > 1
        sizes = job.sizes[self._first_shape]
        items = np.column_stack([sizes[:, self._axes], turns, np.arange(total)])
        density = weights / sizes.prod(axis=1, dtype=float)
        length = sizes.sum(axis=1) * np.exp(chance.normal(0, 0.1, total))
        ground = self._outline(job.layout([]) if beneath is None else beneath)
        self._state = State(
            items=items[np.argsort(-length * (density / density.max()) ** 2)],
            weights=weights.astype(float),
            waiting=np.zeros((total, 4), dtype=np.int64),
            ground=ground,
            xs=np.zeros(total + len(ground) + 2, dtype=np.int64),
            ys=np.zeros(total + len(ground) + 2, dtype=np.int64),
            placed=np.zeros((total, 4), dtype=np.int64),
            best=np.zeros((total, 4), dtype=np.int64),
            best_count=np.zeros(1, dtype=np.int64),
            score=np.zeros(1),
            slack=slack,
        )
        self._turnings = int(np.ceil(turns.sum() / 5))
        self._everything = float(weights.sum()) * (1 - 1e-12)

    def _outline(self, layout: np.ndarray) -> np.ndarray:
        """The skyline of a layout, as `State.ground`."""
        across, up = self._axes
        low = layout[:, CORNER]
        high = low + self._job.sizes[layout[:, SHAPE]]
        xs = np.unique(np.concatenate([[0], low[:, across], high[:, across]]))
        xs = xs[xs < self._job.extent[across]]
        under = (low[:, across] <= xs[:, None]) & (xs[:, None] < high[:, across])
        ys = (under * high[:, up]).max(axis=1, initial=0)
        return np.column_stack([xs, ys])[np.diff(ys, prepend=-1) != 0]

    @property
    def score(self) -> float:
        return float(self._state.score[0])

    def run(self, changes: int) -> None:
        total = len(self._state.items)
        draws = self._chance.integers([total, total + self._turnings], size=(changes, 2))
        width, height = self._job.extent[self._axes].tolist()
        improve(self._state, width, height, draws, self._everything)

    def best(self) -> Packed:
        numbers, x, y, across = self._state.best[: self._state.best_count[0]].T
        shapes = self._first_shape[numbers]
        shapes = shapes + (self._job.sizes[shapes, self._axes[0]] != across)
        corners = np.column_stack([x, y])[:, self._axes]
        return Packed(numbers.copy(), np.column_stack([shapes, 0 * shapes, corners]))


def slacks(job: Job) -> list[int]:
    """Exact fits guide a puzzle well, near fits a cut list, and a few pieces need no guide."""
    typical = float(np.median(job.sizes))
    return sorted({0, int(typical / 30), int(typical / 12), int(job.extent.max())})


def skyline(job: Job, record: Record, seed: int) -> Steps:
    chance = np.random.default_rng(seed)
    kinds, weights = _items(job)
    changes = _changes(len(kinds), MOST_CHANGES)
    while True:
        searches = [Search(job, kinds, weights, chance, slack) for slack in slacks(job)]
        while searches:  # the worst drops out after each round
            for search in searches * TRIAL_STEPS:
                search.run(changes)
                record.offer(search.best().layout)
                yield
            searches.sort(key=lambda search: search.score)
            packed = searches.pop(0).best()
        yield from _side_by_side(job, record, packed, chance)


def _changes(items: int, most: int) -> int:
    return max(1, min(WORK_BETWEEN_PAUSES // items**2, most))


def _side_by_side(job: Job, record: Record, packed: Packed, chance: np.random.Generator) -> Steps:
    kinds, weights = _items(job)
    numbers, layout = packed
    idle, choices = 0, slacks(job)
    while idle < PATIENCE * len(kinds):
        up = int(chance.integers(2))
        if chance.random() < 0.5:
            layout = _mirrored(job, layout, up)
        tops = layout[:, 2 + up] + job.sizes[layout[:, SHAPE], up]
        order = np.argsort(-(tops + chance.random(len(tops))))
        taken, kept = np.split(order, [chance.integers(*TAKEN_UP)])
        spare = np.setdiff1d(np.arange(len(kinds)), numbers)
        loose = np.r_[numbers[taken], chance.permutation(spare)[: TAKEN_UP[1]]]
        slack = int(chance.choice(choices))
        search = Search(job, kinds[loose], weights[loose], chance, slack, up, layout[kept])
        search.run(_changes(len(loose), SIDE_CHANGES))
        gain = search.score / weights[numbers[taken]].sum() - 1
        idle = 0 if gain > 1e-12 else idle + 1
        if gain > -1e-12:
            again = search.best()
            numbers = np.r_[numbers[kept], loose[again.numbers]]
            layout = np.concatenate([layout[kept], again.layout])
            record.offer(layout)
        yield


def _mirrored(job: Job, layout: np.ndarray, axis: int) -> np.ndarray:
    mirrored = layout.copy()
    ends = layout[:, 2 + axis] + job.sizes[layout[:, SHAPE], axis]
    mirrored[:, 2 + axis] = job.extent[axis] - ends
    return mirrored


def _items(job: Job) -> tuple[np.ndarray, np.ndarray]:
    """Every copy's kind and weight. A copy that is needed outweighs all that are not."""
    volumes = np.array(job.volumes, dtype=float)
    worth = volumes if job.covers else np.array(job.values, dtype=float)
    needed, spare = (np.repeat(np.arange(len(worth)), n) for n in (job.least, job.most - job.least))
    bonus = (worth[spare].sum() + 1) / volumes[needed].min(initial=np.inf)
    return np.r_[needed, spare], np.r_[volumes[needed] * bonus, worth[spare]]
