"""Variables of one's own: how fast they are added, and a min-max against bisection by hand."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pulp
from scipy import sparse

import tilewright as tw
from benchmarks import Peers, Row, budget, race, timed

ROWS, VARIABLES, TERMS = 100_000, 10_000, 10
SECONDS = 10


def measure(peers: Peers) -> Iterator[Row]:
    yield from _min_max()
    yield from _adding()


def _adding() -> Iterator[Row]:
    """Each row bounds ten placements by one of the new variables."""
    model = tw.build("dominoes:width=708:height=708")
    columns = np.random.default_rng(0).integers(model.variables, size=(ROWS, TERMS))
    owner = np.arange(ROWS) % VARIABLES

    def ours() -> int:
        arrays = np.ones(columns.size), columns.ravel(), TERMS * np.arange(ROWS + 1)
        matrix = sparse.csr_array(arrays, shape=(ROWS, model.variables))
        load = tw.variable("load", kind="integer", lower=0, size=VARIABLES)
        fresh = replace(model)  # so that its `x` is made again
        larger = fresh.subject_to(matrix @ fresh.x <= load[owner]).minimise(load.sum())
        return larger.all_variables  # which joins the new rows and variables to the model

    def theirs() -> None:
        load = [problem.add_variable(f"load_{i}", 0, None, "Integer") for i in range(VARIABLES)]
        for row, own in zip(columns.tolist(), owner.tolist(), strict=True):
            problem.addConstraint(pulp.lpSum(x[j] for j in row) <= load[own])
        problem.setObjective(pulp.lpSum(load))

    seconds, _ = timed(ours, 3)
    exporting, problem = timed(model.to_pulp)
    x = list(problem.objective)
    adding, _ = timed(theirs, 3)
    work = f"add {ROWS:,} rows and {VARIABLES:,} variables to {model.variables:,} columns"
    yield budget(work, seconds, 2)
    yield race("the same, against adding them in PuLP", seconds, "PuLP", adding, 20)
    yield race("the same, with `to_pulp` counted", seconds, "PuLP", exporting + adding, None)


def _min_max() -> Iterator[Row]:
    """The most centroids in any column of an antenna, as low as ten seconds make it."""
    region = tw.rectangle(16, 16) - tw.rectangle(1, 1)
    model = tw.build(tw.Puzzle(region, [tw.Piece(tw.from_ascii("#.\n##"), count="any")]))
    column = model.placements.cx.astype(int)
    worst = tw.variable("worst", kind="integer", lower=0, upper=16)
    stated = model.subject_to(model.x.sum(by=column) <= worst).minimise(worst)
    seconds, result = timed(lambda: tw.solve(stated, time_limit=SECONDS))
    by_hand, reached = timed(lambda: _bisected(model, column))
    is_met = result.objective is not None and result.objective <= reached
    yield Row(
        f"min-max of L-trominoes on 16×16 less a corner, in {SECONDS} s",
        f"{result.objective}, {result.status}, {seconds:.2g} s",
        f"bisection {reached}, {by_hand:.2g} s",
        target=f"as good: {'met' if is_met else 'MISSED'}",
    )


def _bisected(model: tw.Model, column: np.ndarray) -> int:
    """Each try may take half of the time that is left."""
    low, high, end = 0, 17, time.monotonic() + SECONDS
    while low < high:
        middle = (low + high) // 2
        capped = model.constrain(range(model.variables), by=column, at_most=middle)
        if tw.solve(capped, time_limit=max(0, end - time.monotonic()) / 2).status == "solved":
            high = middle
        else:
            low = middle + 1
    return high
