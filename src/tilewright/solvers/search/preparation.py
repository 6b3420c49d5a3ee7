"""What a search needs, each part made when it is first asked for."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tilewright.errors import InputError
from tilewright.model.model import Model, without_side_rows
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.settle import presolve
from tilewright.model.symmetry import group
from tilewright.solvers.contract import Request
from tilewright.solvers.merging import merging
from tilewright.solvers.merging.merging import Merger
from tilewright.solvers.search.choose import (
    KERNELS,
    MERGING,
    Choice,
    choice,
    form_for,
    gentle,
    method,
)
from tilewright.solvers.search.estimate.sampling import Tree, sample
from tilewright.solvers.search.symmetry_breaking import SymmetryBreak, single_pieces
from tilewright.solvers.search.worker import Job, Worker

SAMPLE_SECONDS = 0.4
BRANCHING = {"sparse", "dense"}
CLEARLY = 0.75
ENDLESS_SECONDS = 1e4
MANY_COLUMNS = 100_000


class Preparation:
    def __init__(self, model: Model, request: Request) -> None:
        self.model, self.request = model, request

    @cached_property
    def stated(self) -> Problem:
        return Problem.of(self.model)

    @cached_property
    def problem(self) -> Problem:
        return presolve(self.stated).problem

    @cached_property
    def choice(self) -> Choice:
        return choice(self.problem, self.request)

    @cached_property
    def group(self) -> np.ndarray:
        """The symmetries under which solutions count as one."""
        if self.request.distinct and self.request.task == "count":
            return group(self.model)
        return np.arange(self.model.variables, dtype=np.int32)[None]

    @cached_property
    def breaking(self) -> SymmetryBreak:
        """Side rows need cost no symmetry: the model can be searched without them, and sifted. That
        is done if they are gentle; and for a count that may begin again, until it looks long."""
        model, request = self.model, self.request
        # Symmetry does not bring a first tiling nearer, and a huge model's takes long to find.
        futile = request.limit is not None and model.variables > MANY_COLUMNS
        # By a cell it pays only in a whole search that branches wherever there are few ways on.
        by_cell = (
            request.limit is None
            and bool(BRANCHING & {*self.choice.kernels})
            and model.variables <= MANY_COLUMNS
        )
        if futile or request.no_symmetry or not (by_cell or len(single_pieces(self.problem))):
            return SymmetryBreak.none(model.variables)
        preference = method(self.choice.kernels[0]).preference
        if self.stated.side and (gentle(self.stated) or self._may_begin_again):
            bare = group(without_side_rows(model))
            if len(bare) > len(group(model)):
                return SymmetryBreak.of(self.stated.relaxed, bare, preference)
        return SymmetryBreak.of(self.problem, group(model), preference)

    @cached_property
    def _may_begin_again(self) -> bool:
        mild = 2 * self.problem.allowed.sum() > self.problem.columns and self.problem.side
        return bool(mild and self.request.task == "count" and not self.request.checkpoint)

    def breakings_of_format_1(self) -> Iterator[SymmetryBreak]:
        yield SymmetryBreak.none(self.model.variables)
        for kernel in filter(lambda name: form_for(name, self.stated), KERNELS):
            yield SymmetryBreak.of(
                self.stated, group(self.model), method(kernel).preference, cells=False
            )

    @cached_property
    def worker(self) -> Worker:
        stated, problem, kernel = self.stated, self.problem, self.choice.kernels[0]
        if stated.side and len(symmetries := self.breaking.group):
            own = {symmetry.tobytes() for symmetry in group(self.model)}
            if not own.issuperset(symmetry.tobytes() for symmetry in symmetries):
                problem = stated.relaxed
        job = Job(problem, self.breaking, stated.side_rows, self.group, self.request)
        return Worker(
            job, kernel if problem is self.problem or form_for(kernel, problem) else "sparse"
        )

    @cached_property
    def merger(self) -> Merger | None:
        """Ready to work, or None if states cannot or may not be merged."""
        if self.request.task in ("count", "sample") and self.model.nonzeros <= merging.MOST_ENTRIES:
            merger = Merger(self.problem, self.group, self.choice.memory, self.request.workers)
            if merger.suits:
                merger.load()
                return merger
        if self.choice.forced == MERGING:
            raise InputError("the kernel merging only counts, and only where the board is narrow")
        return None

    def tree(self, seconds: float = SAMPLE_SECONDS) -> Tree:
        return sample(self.worker, seconds, self.request.seed)

    def reconsider(self, fruitless: bool) -> bool:
        """Before a long search, sample the other kernels' trees too, and take one that is clearly
        the quicker, or any if tilings are wanted from an endless search with none yet. Returns
        whether the search must begin again."""
        again = (
            self.worker.job.problem is not self.problem
            and self._may_begin_again
            and not gentle(self.stated)
        )
        if again:
            self._may_begin_again = False
            del self.breaking, self.worker
        for rival in (Worker(self.worker.job, name) for name in self.choice.kernels[1:]):
            ours, theirs = (
                self.tree().seconds,
                sample(rival, SAMPLE_SECONDS, self.request.seed).seconds,
            )
            if theirs < CLEARLY * ours or (fruitless and ours > ENDLESS_SECONDS):
                self.worker = rival
        return again
