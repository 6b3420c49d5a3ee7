"""Each method by itself, against a brute force on the unit grid and against published optima."""

import math
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from box_oracle import best_packing, fewest_sheets, grid, turned
from tilewright.model.packing import BoxGeometry, sums
from tilewright.solvers.rectangles import (
    greedy,
    intervals,
    recursive,
    sheets,
    skyline,
    suits,
    tree,
)
from tilewright.solvers.rectangles.bounds import upper_bound
from tilewright.solvers.rectangles.job import Record, Reduction

ANY = math.inf


def reduction(extent, items, **kind):
    geometry = BoxGeometry(
        np.zeros(len(extent), dtype=int),
        np.array(extent),
        tuple(np.array(sizes) for sizes, *_ in items),
        np.zeros((0, 2, len(extent)), dtype=int),
        math.prod(extent),
        **kind,
    )
    counts = np.array([item[1:3] for item in items], dtype=float)
    return Reduction(geometry, counts, [item[3] for item in items])


def assert_is_packing(job, layout):
    low = layout[:, 2:]
    high = low + job.sizes[layout[:, 0]]
    meet = ((low[:, None] < high) & (high[:, None] > low)).all(axis=2)
    assert (low >= 0).all() and (high <= job.extent).all()
    assert (meet & (layout[:, 1, None] == layout[:, 1])).sum() == len(layout)


class CheckedRecord(Record):
    def offer(self, layout):
        assert_is_packing(self.job, layout)
        super().offer(layout)


def record_of(method, job, steps=None):
    record = CheckedRecord(job)
    record.tighten(upper_bound(job))
    if not record.is_proved:
        for _ in islice(method(job, record, 0), steps):
            if record.is_proved:
                break
    return record


def by_intervals(job, record, seed):
    heard = []
    intervals.solve(heard.append, job, None, seed)
    for message in heard[:-1]:
        (record.offer if isinstance(message, np.ndarray) else record.searched)(message)
    yield


@st.composite
def problems(draw, dimension=2, fewest=0, sides=(3, 6)):
    extent = draw(st.tuples(*[st.integers(*sides)] * dimension))
    items = []
    for _ in range(draw(st.integers(1, 3))):
        size = draw(st.tuples(*[st.integers(1, sides[1] - 2 + dimension // 3)] * dimension))
        least = draw(st.integers(fewest, 2))
        most = least + draw(st.sampled_from([0, 1, 2, ANY]))
        items.append(
            (turned(size) if draw(st.booleans()) else [size], least, most, draw(st.integers(-2, 9)))
        )
    return extent, items


def worth(reduced, value):
    return reduced.objective(value) if math.isfinite(value) else None


@given(problems() | problems(dimension=3, sides=(2, 3)), st.booleans())
@settings(max_examples=120)
def test_no_bound_is_below_the_optimum_and_intervals_reach_it(problem, covers):
    extent, items = problem
    reduced, best = reduction(*problem, covers=covers), best_packing(grid(*extent), items, covers)
    job = reduced.job
    if best is not None:
        assert worth(reduced, upper_bound(job)) >= best
    method = by_intervals if job.most.any() else greedy.greedy
    record = record_of(method, job)
    assert record.is_proved and worth(reduced, record.value) == best


@given(problems())
@settings(max_examples=100)
def test_the_tree_search_finds_the_best_cover_or_shows_that_there_is_none(problem):
    reduced = reduction(*problem, covers=True)
    if suits.tree(reduced.job):
        record = record_of(tree.tree, reduced.job)
        assert record.is_proved
        assert worth(reduced, record.value) == best_packing(grid(*problem[0]), problem[1], True)


@given(problems(fewest=1, sides=(3, 5)))
@settings(max_examples=30)
def test_the_fewest_sheets_are_those_of_the_brute_force(problem):
    job = reduction(*problem, many_sheets=True).job
    record = record_of(by_intervals, job)
    fewest = fewest_sheets(grid(*problem[0]), problem[1])
    assert record.is_proved and -record.value == (fewest or math.inf)


@given(problems(sides=(4, 30)) | problems(dimension=3, sides=(4, 9)), st.booleans())
@settings(max_examples=100)
def test_every_layout_of_a_heuristic_is_a_packing_within_the_bound(problem, many_sheets):
    job = reduction(*problem, many_sheets=many_sheets).job
    methods = [(greedy.greedy, True), (greedy.shuffled, True)]
    methods += [(recursive.recursive, suits.recursive(job)), (skyline.skyline, suits.skyline(job))]
    methods += [(sheets.fewer_sheets, suits.sheets(job) and job.least.any())]
    for method in (method for method, takes in methods if takes):
        record = record_of(method, job, steps=300 if method is recursive.recursive else 6)
        assert record.value <= record.bound
    if job.most.any():
        assert_is_packing(job, greedy.shelves(job))


@pytest.mark.parametrize(
    ("pallet", "box", "best"),
    [
        ((43, 26), (7, 3), 53),
        ((49, 28), (8, 3), 57),
        ((26, 43), (7, 3), 53),
        ((57, 34), (7, 4), 69),
    ],
)
def test_l_shapes_fill_the_pallets_that_pinwheels_cannot(pallet, box, best):
    job = reduction(pallet, [(turned(box), 0, ANY, 1)]).job
    record = record_of(recursive.recursive, job)
    assert record.value == record.bound == best


def test_bars_bound_a_pallet_below_its_area():
    assert 153 * 100 // (24 * 7) == 91
    assert upper_bound(reduction((153, 100), [(turned((24, 7)), 0, ANY, 1)]).job) == 90


def test_pieces_that_pass_half_the_sheet_each_take_a_sheet():
    job = reduction(
        (100, 100), [([(51, 52)], 5, 5, 0), ([(55, 60)], 4, 4, 0)], many_sheets=True
    ).job
    assert upper_bound(job) == -9


@given(st.lists(st.tuples(st.sets(st.integers(1, 9), min_size=1), st.integers(0, 5)), max_size=3))
def test_normal_positions_are_the_sums_of_lengths_in_any_unit(parts):
    expected = {0}
    for lengths in (lengths for lengths, copies in parts for _ in range(copies)):
        expected |= {end + n for end in expected for n in lengths if end + n <= 20}
    for unit in 1, 10**9:
        scaled = [([n * unit for n in lengths], copies) for lengths, copies in parts]
        assert sums(scaled, 20 * unit).tolist() == [end * unit for end in sorted(expected)]
