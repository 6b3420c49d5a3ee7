"""The fewest sheets for unlike rectangles, by sequential value correction.

Sheets are filled one after another, each with the most weight that the skyline search can pack.
After each pass, pieces that lay on wasteful sheets gain weight, so that the next pass places them
while there is still a choice of neighbours.
"""

from collections.abc import Generator

import numpy as np

from tilewright.solvers.rectangles.job import SHEET, Job, Record, Steps
from tilewright.solvers.rectangles.skyline import Search, slacks
from tilewright.solvers.rectangles.suits import choice_for_a_sheet

FIRST_WORK, MOST_WORK = 500_000, 10_000_000
"""For one search of one sheet, as in `skyline`. It doubles from pass to pass."""
LARGE_FIRST = 1.1
"""A piece's weight starts as its area to this power, since small pieces are easier to place."""
CORRECTION = 0.1


def fewer_sheets(job: Job, record: Record, seed: int) -> Steps:
    chance = np.random.default_rng(seed)
    areas = np.array(job.volumes, dtype=float) / job.room
    weights, work = areas**LARGE_FIRST, FIRST_WORK
    while True:
        waiting, sheets = np.repeat(np.arange(len(areas)), job.least), list[np.ndarray]()
        corrected = np.zeros(len(areas))
        while len(waiting):
            waiting = chance.permutation(waiting)
            taken, layout = yield from _one_sheet(job, waiting, weights, work, chance)
            layout[:, SHEET] = len(sheets)
            sheets.append(layout)
            kinds, waiting = waiting[taken], np.delete(waiting, taken)
            np.add.at(corrected, kinds, areas[kinds] ** LARGE_FIRST / areas[kinds].sum())
        record.offer(np.concatenate(sheets))
        weights += CORRECTION * (corrected / np.maximum(job.least, 1) - weights)
        work = min(2 * work, MOST_WORK)


def _one_sheet(
    job: Job, waiting: np.ndarray, weights: np.ndarray, work: int, chance: np.random.Generator
) -> Generator[None, None, tuple[np.ndarray, np.ndarray]]:
    """Which of the waiting pieces go on the next sheet, and their layout."""
    kinds = waiting[: choice_for_a_sheet(job)]
    searches = [Search(job, kinds, weights[kinds], chance, slack) for slack in slacks(job)]
    for search in searches:
        search.run(max(1, work // len(kinds) ** 2))
        yield
    return max(searches, key=lambda search: search.score).best()
