"""Which descent comes next: a narrow *lesson*, which learns, or a wide *attempt*."""

from tilewright.solvers.guided.record import Tally

FIRST_WIDTH, LESSON_WIDTH, GROWTH = 32, 600, 1.3
FIRST_LESSONS = 12
WIDTH_EARNED = 30
"""Attempts may add up to this width times the square of the further lessons, so learning takes an
ever smaller share of the time."""


def next_descent(tally: Tally, widest: int, timely: float) -> tuple[int, bool]:
    """Its width, and whether it is a lesson. `timely` is the width that would just end in time."""
    # One attempt reaches further than two of half its width, so the last takes all the time left.
    width = min(widest, tally.widths + 2 * LESSON_WIDTH)
    if timely < 4 * width:
        return int(min(widest, max(FIRST_WIDTH, 0.85 * timely))), False
    if tally.widths + width <= WIDTH_EARNED * max(0, tally.lessons - FIRST_LESSONS) ** 2:
        return width, False
    return int(min(widest, LESSON_WIDTH, FIRST_WIDTH * GROWTH ** min(tally.lessons, 100))), True
