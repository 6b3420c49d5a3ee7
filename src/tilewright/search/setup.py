"""What a run needs, each part made when it is first asked for."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from tilewright.errors import InputError
from tilewright.model.model import Model
from tilewright.model.symmetry import group
from tilewright.search import merging
from tilewright.search.brief import MERGING, Brief
from tilewright.search.choice import KERNELS, choose_kernel, method
from tilewright.search.fold import fold_equalities
from tilewright.search.merging import Merger
from tilewright.search.plan import Plan, single_pieces
from tilewright.search.problem import Problem
from tilewright.search.sampling import Tree, sample
from tilewright.search.searcher import Job, Searcher

SAMPLE_SECONDS = 0.4
ENDLESS_SECONDS = 1e4
MANY_COLUMNS = 100_000


class Setup:
    def __init__(self, model: Model, brief: Brief) -> None:
        self.model, self.brief = model, brief

    @cached_property
    def problem(self) -> Problem:
        return Problem.of(self.model)

    @cached_property
    def group(self) -> np.ndarray:
        """The symmetries under which solutions count as one."""
        if self.brief.distinct:
            return group(self.model)
        return np.arange(self.model.variables, dtype=np.int32)[None]

    @cached_property
    def kernel(self) -> str:
        forced, problem = self.brief.kernel, fold_equalities(self.problem).problem
        if forced is None or forced == MERGING:
            return choose_kernel(problem, exhaustive=self.brief.limit is None)
        if not method(forced).suits(problem):
            raise InputError(f"the kernel {forced} cannot search this model; sparse takes any")
        return forced

    @cached_property
    def plan(self) -> Plan:
        # Symmetry does not bring a first tiling nearer, and a huge model's takes long to find.
        futile = self.brief.limit is not None and self.model.variables > MANY_COLUMNS
        if futile or not self.brief.symmetry or not len(single_pieces(self.problem)):
            return Plan.none(self.model.variables)
        return Plan.of(self.problem, group(self.model), method(self.kernel).preference)

    def plans(self) -> Iterator[Plan]:
        """All that any settings would give."""
        yield Plan.none(self.model.variables)
        for kernel in map(method, KERNELS):
            if kernel.suits(fold_equalities(self.problem).problem):
                yield Plan.of(self.problem, group(self.model), kernel.preference)

    @cached_property
    def searcher(self) -> Searcher:
        brief = self.brief
        fixing = self.group if brief.counting and len(self.group) > 1 else None
        listing = not brief.counting
        job = Job(self.problem, self.plan, self.kernel, brief.seed, listing, brief.limit, fixing)
        return Searcher(job)

    @cached_property
    def merger(self) -> Merger | None:
        """Ready to work, or None if states cannot or may not be merged."""
        brief = self.brief
        wanted = brief.counting and brief.kernel in (None, MERGING)
        if wanted and self.model.nonzeros <= merging.MOST_ENTRIES:
            merger = Merger(self.problem, self.group, brief.memory)
            if merger.suits:
                merger.load()
                return merger
        if brief.kernel == MERGING:
            raise InputError("the kernel merging only counts, and only where the board is narrow")
        return None

    def tree(self, seconds: float = SAMPLE_SECONDS) -> Tree:
        return sample(self.searcher, seconds, self.brief.seed)

    def reconsider(self, fruitless: bool) -> None:
        """Before a long search by bitboard, sample the sparse kernel's tree too, and take it if
        it is clearly the quicker, or if tilings are wanted from an endless search with none yet."""
        if self.brief.kernel or self.kernel != "bitboard":
            return
        rival = Searcher(replace(self.searcher.job, kernel="sparse"))
        ours, theirs = self.tree().seconds, sample(rival, SAMPLE_SECONDS, self.brief.seed).seconds
        if theirs < ours / 2 or (fruitless and ours > ENDLESS_SECONDS):
            self.kernel, self.searcher = "sparse", rival
