"""What the candidates of `search` need, each part made once, when it is first asked for."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tilewright.model.model import Model, without_side_rows
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.reserved import reserved
from tilewright.model.presolve.settle import presolve
from tilewright.model.presolve.ties import tied
from tilewright.model.symmetry import group
from tilewright.solvers.contract import Request
from tilewright.solvers.registry import KERNELS
from tilewright.solvers.search.forms import few_kinds, form_for, gentle, method
from tilewright.solvers.search.kernels.contract import Promise
from tilewright.solvers.search.options import Options
from tilewright.solvers.search.symmetry_breaking import SymmetryBreak, single_pieces
from tilewright.solvers.search.worker import SearchJob, Worker
from tilewright.stopping import stop_if_unwanted

MANY_COLUMNS = 100_000


def preparation_of(model: Model, request: Request) -> "Preparation":
    return request.shared.once(Preparation, model, request)


class Preparation:
    def __init__(self, model: Model, request: Request) -> None:
        self.model, self.request = model, request
        self.options = Options.read(request.options)
        self.note = ""
        """For the progress line, whichever candidate writes it."""
        self._promises: dict[str, Promise] = {}

    @cached_property
    def stated(self) -> Problem:
        return Problem.of(self.model)

    @cached_property
    def problem(self) -> Problem:
        return presolve(self.stated).problem

    @cached_property
    def group(self) -> np.ndarray:
        """The symmetries under which solutions count as one."""
        if self.request.distinct and self.request.task == "count":
            return group(self.model)
        return np.arange(self.model.variables, dtype=np.int32)[None]

    @cached_property
    def plentiful(self) -> bool:
        """Whether there are many copies of a few pieces, so that tilings may be countless."""
        return few_kinds(self.problem)

    def form(self, kernel: str) -> Problem | None:
        """What a kernel would search, if it is fit for the request."""
        if self.request.limit is not None and not method(kernel).FINDS_ONE:
            return None
        form = form_for(kernel, self.problem)
        keeps_rows = form is not None and form.side == self.problem.side
        return form if keeps_rows or (form and self._may_filter) else None

    @cached_property
    def _may_filter(self) -> bool:
        """Filtering is hopeless where tilings are countless, or next to none keep the rows."""
        problem = self.problem
        return gentle(problem) or not (self.plentiful or tied(problem).members is not None)

    def promise(self, kernel: str) -> Promise:
        if kernel not in self._promises:
            stop_if_unwanted()
            promise = method(kernel).promise(self.problem)
            self._promises[kernel] = promise if promise and self.form(kernel) else None
        return self._promises[kernel]

    @cached_property
    def likeliest(self) -> str:
        """The kernel that is forced, or else the first that says it is likely to be quickest."""
        if self.options.kernel in KERNELS:
            return self.options.kernel
        return next(kernel for kernel in KERNELS if self.promise(kernel) == "likely")

    @cached_property
    def uses_symmetry(self) -> bool:
        """It does not bring a first tiling nearer, and a huge model's takes long to find."""
        whole, small = self.request.limit is None, self.model.variables <= MANY_COLUMNS
        if self.request.no_symmetry or not (whole or small):
            return False
        return (whole and small) or len(single_pieces(self.problem)) > 0

    @cached_property
    def hidden_group(self) -> np.ndarray | None:
        """The symmetries of the model without its side rows, if those rows spoil some."""
        if not (self.stated.side and self.uses_symmetry):
            return None
        bare = group(without_side_rows(self.model))
        return bare if len(bare) > len(group(self.model)) else None

    def breaking(self, kernel: str, filtering: bool = False) -> SymmetryBreak:
        """Side rows need cost no symmetry: the model can be searched without them, and its
        solutions filtered. That is done when it is asked for, or when the rows are gentle."""
        if not self.uses_symmetry:
            return SymmetryBreak.none(self.model.variables)
        preference = method(kernel).preference
        if (filtering or gentle(self.stated)) and self.hidden_group is not None:
            return SymmetryBreak.of(self.stated.relaxed, self.hidden_group, preference)
        return SymmetryBreak.of(reserved(self.problem), group(self.model), preference)

    def breakings_of_format_1(self) -> Iterator[SymmetryBreak]:
        yield SymmetryBreak.none(self.model.variables)
        for kernel in filter(lambda name: form_for(name, self.stated), KERNELS):
            yield SymmetryBreak.of(
                self.stated, group(self.model), method(kernel).preference, cells=False
            )

    def worker(self, kernel: str, breaking: SymmetryBreak) -> Worker:
        stated, problem = self.stated, self.problem
        if stated.side and len(breaking.group):
            own = {symmetry.tobytes() for symmetry in group(self.model)}
            if not own.issuperset(symmetry.tobytes() for symmetry in breaking.group):
                problem = stated.relaxed
        job = SearchJob(problem, breaking, stated.side_rows, self.group, self.request)
        suits = problem is self.problem or form_for(kernel, problem)
        return Worker(job, kernel if suits else "sparse")
