"""A complete search by CP-SAT: each copy has an interval on each axis, and they must not overlap.

Redundant constraints do most of the work: the pieces that cross any line are together no longer
than that line, and their scaled areas (see `bounds`) fit the region's. Many sheets lie side by
side along x.
"""

import math
from collections.abc import Callable
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from tilewright.solvers.child import Child
from tilewright.solvers.rectangles.bounds import tightest_scales
from tilewright.solvers.rectangles.job import Job, Record, Steps
from tilewright.stopping import HEARTBEAT

MOST_DOMAIN = 300


class Copy(NamedTuple):
    kind: int
    used: Any
    shapes: dict[int, Any]
    """By shape, whether the copy lies so."""
    corner: list[Any]
    sheet: Any


def intervals(job: Job, record: Record, seed: int) -> Steps:
    with Child("CP-SAT") as child:
        child.start(solve, lambda: (job, record.layout, seed))
        while True:
            for message in child.receive(HEARTBEAT):
                if message is None:
                    return
                if isinstance(message, Exception):
                    raise message
                if isinstance(message, np.ndarray):
                    record.offer(message)
                else:
                    record.searched(message)
            yield


def solve(send: Callable[[Any], None], job: Job, start: np.ndarray | None, seed: int) -> None:
    """Send each layout that is better than `start`, and each bound; and at the end, None."""
    from ortools.sat.python import cp_model

    to_beat = None if start is None else job.value(start)
    formulation = Formulation(cp_model, job, to_beat)

    class Listener(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            send(formulation.layout(self.value))

    floor = -math.inf if to_beat is None else to_beat
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.random_seed = seed
    solver.parameters.catch_sigint_signal = False
    solver.parameters.absolute_gap_limit = 0
    solver.parameters.linearization_level = int((job.least < job.most).any())
    solver.best_bound_callback = lambda bound: send(max(floor, math.floor(bound + 0.5)))
    status = solver.solve(formulation.model, Listener())
    if status == cp_model.INFEASIBLE:
        send(floor)
    elif status == cp_model.OPTIMAL:
        send(job.value(formulation.layout(solver.value)))
    send(None)


class Formulation:
    def __init__(self, cp_model: Any, job: Job, to_beat: int | None) -> None:
        self._cp, self._job, self.model = cp_model, job, cp_model.CpModel()
        self._sheets = 1
        if job.many_sheets:
            self._sheets = int(job.most.sum()) if to_beat is None else max(1, -to_beat - 1)
        self._normal = [job.normal_positions(axis, MOST_DOMAIN) for axis in range(job.dimension)]
        by_size = sorted(range(len(job.most)), key=lambda kind: -job.volumes[kind])
        self._copies = [self._copy(kind, n) for kind in by_size for n in range(job.most[kind])]
        self._keep_apart()
        self._limit_areas()
        self._break_symmetry()
        objective = self._objective()
        if to_beat is not None:
            self.model.add(objective > to_beat)
        if job.many_sheets or any(job.values):
            self.model.maximize(objective)

    def layout(self, value: Callable[[Any], int]) -> np.ndarray:
        rows = []
        for copy in self._copies:
            for shape in (shape for shape, lies_so in copy.shapes.items() if value(lies_so)):
                rows.append([shape, value(copy.sheet), *map(value, copy.corner)])
        return self._job.layout(rows)

    def _copy(self, kind: int, number: int) -> Copy:
        job, model = self._job, self.model
        used = model.new_constant(1) if number < job.least[kind] else model.new_bool_var("")
        able = job.shapes_of[kind]
        shapes = {shape: used if len(able) == 1 else model.new_bool_var("") for shape in able}
        model.add(sum(shapes.values()) == used)
        corner = []
        for axis, normal in enumerate(self._normal):
            lengths = {shape: int(job.sizes[shape, axis]) for shape in able}
            last = int(job.extent[axis]) - min(lengths.values())
            domain = self._cp.Domain(0, last)
            if normal is not None:
                domain = self._cp.Domain.from_values(normal[normal <= last].tolist())
            corner.append(model.new_int_var_from_domain(domain, ""))
            length = sum(lengths[shape] * lies_so for shape, lies_so in shapes.items())
            model.add(corner[axis] + length <= int(job.extent[axis]))
        return Copy(kind, used, shapes, corner, model.new_int_var(0, self._sheets - 1, ""))

    def _keep_apart(self) -> None:
        job, model = self._job, self.model
        width = int(job.extent[0])
        boxes = []  # each: its corner, its size, whether it is there, and whose it is
        for number, copy in enumerate(self._copies):
            x = copy.corner[0]
            if self._sheets > 1:
                x = model.new_int_var(0, width * self._sheets, "")
                model.add(x == copy.corner[0] + width * copy.sheet)
            for shape, lies_so in copy.shapes.items():
                boxes.append(([x, *copy.corner[1:]], job.sizes[shape].tolist(), lies_so, number))
        for sheet in range(self._sheets):
            for low, high in job.obstacles:
                corner = [int(low[0]) + width * sheet, *low[1:].tolist()]
                boxes.append((corner, (high - low).tolist(), model.new_constant(1), -1))
        intervals = [
            [
                model.new_optional_fixed_size_interval_var(corner[axis], size[axis], there, "")
                for corner, size, there, _ in boxes
            ]
            for axis in range(job.dimension)
        ]
        for axis, length in enumerate(job.extent.tolist()):
            across = math.prod(job.extent.tolist()) // length * (self._sheets if axis else 1)
            faces = [math.prod(size) // size[axis] for _, size, _, _ in boxes]
            model.add_cumulative(intervals[axis], faces, across)
        if job.dimension == 2:
            model.add_no_overlap_2d(*intervals)
            return
        for first, second in combinations(boxes, 2):
            if first[3] != second[3]:
                self._separate(first[:3], second[:3])

    def _separate(self, *pair: tuple[list[Any], list[int], Any]) -> None:
        """If both boxes are there, one ends before the other begins on some axis."""
        ways = [~there for _, _, there in pair]
        for (corner, size, _), (other, _, _) in (pair, pair[::-1]):
            for start, length, next_start in zip(corner, size, other, strict=True):
                ways.append(self.model.new_bool_var(""))
                self.model.add(start + length <= next_start).only_enforce_if(ways[-1])
        self.model.add_bool_or(ways)

    def _limit_areas(self) -> None:
        job = self._job
        covered = sum(job.volumes[copy.kind] * copy.used for copy in self._copies)
        self.model.add(covered == job.room if job.covers else covered <= job.room * self._sheets)
        volumes, room = tightest_scales(job, job.extent.tolist())
        scaled = sum(volumes[copy.kind] * copy.used for copy in self._copies)
        self.model.add(scaled <= room * self._sheets)

    def _break_symmetry(self) -> None:
        job, model, copies = self._job, self.model, self._copies
        width = int(job.extent[0])
        for first, second in pairwise(copies):
            if first.kind == second.kind:  # copies are used in turn, from left to right
                model.add_implication(second.used, first.used)
                xs = [copy.corner[0] + width * copy.sheet for copy in (first, second)]
                model.add(xs[0] <= xs[1]).only_enforce_if(second.used)
        for number, copy in enumerate(copies):  # sheets are numbered as they are first used
            model.add(copy.sheet <= number)
        largest = copies[0]
        if len(job.obstacles) or job.most[largest.kind] > 1:
            return
        # A mirror brings the largest piece into the near half, and pushing keeps it there.
        for axis, start in enumerate(largest.corner):
            length = sum(int(job.sizes[s, axis]) * lies for s, lies in largest.shapes.items())
            model.add(2 * start + length <= int(job.extent[axis]))

    def _objective(self) -> Any:
        if not self._job.many_sheets:
            return sum(self._job.values[copy.kind] * copy.used for copy in self._copies)
        last = self.model.new_int_var(0, self._sheets - 1, "")
        self.model.add_max_equality(last, [copy.sheet for copy in self._copies])
        return -1 - last
