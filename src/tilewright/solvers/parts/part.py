"""One part of a model, with the best solution and the best bound that are known for it."""

import math

import numpy as np

from tilewright.model.model import Model
from tilewright.model.programme import Programme
from tilewright.solvers.backends import highs_library

NO_SOLUTION = ("kInfeasible", "kUnboundedOrInfeasible")  # binary variables cannot be unbounded


class Part:
    """`costs` are those of the whole model: small whole numbers, to be minimised."""

    def __init__(self, model: Model, columns: np.ndarray, costs: np.ndarray, seed: int) -> None:
        self.columns, self._costs, self._seed = columns, costs, seed
        matrix, lo, hi = model.rows
        own = matrix[:, columns].tocsr()
        rows = np.flatnonzero(np.diff(own.indptr))
        self.cells = rows[rows < len(model.cells)]
        self._rows = own[rows], lo[rows], hi[rows]
        self.chosen: np.ndarray | None = None
        """The columns of its best solution, by their numbers in the whole model."""
        self.bound: float = int(np.minimum(costs[columns], 0).sum())
        """No solution costs less. It is infinite if there is no solution."""

    @property
    def cost(self) -> float:
        return math.inf if self.chosen is None else int(self._costs[self.chosen].sum())

    @property
    def is_settled(self) -> bool:
        return self.cost <= self.bound

    def solve(self, nodes: int | None = None) -> None:
        """By branch and bound, from the best solution so far."""
        programme = Programme.of_rows(*self._rows, costs=self._costs[self.columns])
        options = {"mip_rel_gap": 0.0, "mip_abs_gap": 0.0, "threads": 1, "random_seed": self._seed}
        if nodes is not None:  # on a small part, presolve costs more than it saves
            options |= {"mip_max_nodes": nodes}
        highs = highs_library.loaded(programme, **options, presolve="off" if nodes else "on")
        if self.chosen is not None:
            start = np.isin(self.columns, self.chosen).astype(float)
            highs.setSolution(len(start), np.arange(len(start), dtype=np.int32), start)
        highs.run()
        status, found = highs.getModelStatus().name, highs_library.solution_of(highs)
        if status in NO_SOLUTION and self.chosen is None:
            self.bound = math.inf
        elif found is not None and programme.admits(found):
            self.take(self.columns[found > 0.5])
            if status == "kOptimal":
                self.bound = self.cost
            else:
                self._raise_bound(highs.getInfo().mip_dual_bound)

    def relax(self) -> np.ndarray:
        """Bound it by its LP, and give its columns' reduced costs.

        An interior point makes these 0 only for the columns that some optimum of the LP uses.
        """
        costs = self._costs[self.columns]
        # The cells' rows keep each variable to 1 at most.
        programme = Programme.of_rows(*self._rows, upper=np.inf, integer=False, costs=costs)
        options = {"solver": "ipm", "run_crossover": "off", "presolve": "off", "threads": 1}
        highs = highs_library.loaded(programme, **options)
        highs.run()
        if highs.getModelStatus().name != "kOptimal":  # `solve` will settle it
            return np.zeros(len(self.columns))
        self._raise_bound(highs.getInfo().objective_function_value)
        return np.array(highs.getSolution().col_dual)

    def take(self, chosen: np.ndarray) -> None:
        """Keep this solution, if it is the best so far."""
        if int(self._costs[chosen].sum()) < self.cost:
            self.chosen = chosen

    def _raise_bound(self, reported: float) -> None:
        """Costs are whole, so a bound is rounded up, after allowing for HiGHS's tolerances."""
        if math.isfinite(reported):
            self.bound = max(self.bound, math.ceil(reported - 1e-3 - 1e-6 * abs(reported)))
