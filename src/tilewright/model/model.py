"""The model: `lo ≤ A x ≤ hi` over binary x, and what each row and column means."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tilewright.errors import InputError, WrongTiling
from tilewright.geometry.cells import located
from tilewright.model import selection
from tilewright.model.rows import Block, Rows
from tilewright.model.structure import Structure
from tilewright.puzzle.goals import GOALS, total
from tilewright.puzzle.protocol import AnyPuzzle, AnyTiling, frame_of

if TYPE_CHECKING:
    import pandas as pd
    import pulp


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """An integer programme for a puzzle. Column j is the variable `xj`; row i is `ci`.

    The rows of `matrix` are, in order:

    - `cell_rows` rows that are covered at most once: exactly once where `lo` is 1. The first
      `len(cells)` of them are the cells; the rows of seams or of secondary items follow.
      Every column covers at least one cell.
    - rows that count pieces, with any bounds: one per piece, unless the model is `anonymous`.
    """

    puzzle: AnyPuzzle
    table: np.ndarray
    """One row per column: piece, orientation, then the position's two or three integers."""
    matrix: sparse.csc_array
    """Zeros and ones, with sorted indices."""
    lo: np.ndarray
    hi: np.ndarray
    cell_rows: int
    cells: np.ndarray
    """One row per cell: its period's x, y (and z), then its kind within the period."""
    centres: np.ndarray
    """One row per cell: its centroid in the plane or in space, in cell sides."""
    side: Rows
    """Further rows with integer coefficients: `constrain` and a required symmetry add them."""
    costs: np.ndarray | None = None
    maximise: bool = False
    anonymous: bool = False
    """Whether pieces' names are forgotten, so that look-alike placements share one column."""
    structure: Structure = field(default_factory=Structure)
    stated: tuple[Block, ...] = ()
    """The first side rows, which come from the puzzle. The rest were added."""
    mirrors: bool = True
    """Whether mirrors count among its symmetries."""

    def __post_init__(self) -> None:
        if self.costs is not None:
            costs = selection.aligned(self.costs, np.arange(self.variables), "costs")
            if costs.dtype.kind not in "biuf" or not np.all(abs(costs) <= 1e12):
                raise InputError("costs must be numbers within ±10^12, one for each placement")
            object.__setattr__(self, "costs", costs.astype(float))

    def __repr__(self) -> str:
        return f"<Model {self.name!r}: {self.variables} variables, {self.constraints} constraints>"

    @property
    def name(self) -> str:
        return self.puzzle.name

    @property
    def variables(self) -> int:
        return len(self.table)

    @property
    def constraints(self) -> int:
        return len(self.lo) + len(self.side.lo)

    @property
    def nonzeros(self) -> int:
        return int(self.matrix.nnz + self.side.matrix.nnz)

    @property
    def goal(self) -> str:
        """The puzzle's goal, unless the model's objective is another."""
        puzzle = self.puzzle
        costs = None if puzzle.weights is None else puzzle.weights[self.table[:, 0]]
        if self.costs is None:
            return (
                puzzle.goal if costs is None else "cover" if GOALS[puzzle.goal].covers else "pack"
            )
        same = costs is not None and np.array_equal(self.costs, costs)
        if same and self.maximise == GOALS[puzzle.goal].maximise:
            return puzzle.goal
        return "max-value" if self.maximise else "min-cost"

    @property
    def blocks(self) -> list[Block]:
        """What the rows mean, in their order."""
        between = "one label at an inner edge" if self.structure.seams else "a secondary item"
        blocks = [
            Block("cells", len(self.cells)),
            Block("seams", self.cell_rows - len(self.cells), between),
            Block("pieces", len(self.lo) - self.cell_rows, "copies of look-alike pieces"),
            *self.stated,
            Block("added", len(self.side.lo) - sum(block.size for block in self.stated)),
        ]
        return [block for block in blocks if block.size > 0]

    @cached_property
    def rows(self) -> Rows:
        """Every constraint: the rows of `matrix`, then the side rows."""
        return Rows(self.matrix, self.lo, self.hi).plus(self.side)

    @cached_property
    def digest(self) -> str:
        """A hash of the mathematics alone. Checkpoints and result tables store it."""
        matrix, lo, hi = self.rows
        costs = [] if self.costs is None else np.r_[self.costs, self.maximise]
        digest = hashlib.sha256(f"{self.constraints} {self.variables}".encode())
        for values in matrix.indptr, matrix.indices, self.side.matrix.data:
            digest.update(np.ascontiguousarray(values, dtype="<i4").data)
        digest.update((np.concatenate([lo, hi, costs]) + 0.0).astype("<f8").data)
        return digest.hexdigest()[:16]

    @cached_property
    def placements(self) -> "pd.DataFrame":
        """What each variable means: its piece, orientation, position and centroid."""
        return frame_of(self.puzzle, self.table)

    @cached_property
    def covers(self) -> sparse.csr_array:
        """Cells by placements: 1 where a placement covers a cell. `centres` gives the cells."""
        return sparse.csr_array(self.matrix[: len(self.cells)], dtype=np.int64)

    def with_costs(self, costs: ArrayLike, maximise: bool = False) -> "Model":
        """A new model whose objective is the sum of these numbers, one for each placement."""
        return replace(self, costs=costs, maximise=bool(maximise))  # type: ignore[arg-type]

    def constrain(
        self,
        which: ArrayLike | sparse.sparray,
        *,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        exactly: ArrayLike | None = None,
        weights: ArrayLike = 1,
        by: ArrayLike | None = None,
    ) -> "Model":
        """A new model with a bound on how many of some placements are used.

        `which` is a mask over `placements`, or their numbers. `weights` gives each of those
        placements an integer coefficient. With `by`, there is a row for each of its values, in
        their sorted order. `which` may also be a matrix with a row for each constraint. A bound is
        one number, or one for each row. A pandas Series is read by its index.
        """
        if (exactly is None) == (at_least is None and at_most is None):
            raise InputError("constrain takes either exactly, or at_least, at_most or both")
        matrix, labels = selection.rows(which, weights, by, self.variables)
        if exactly is not None:
            at_least = at_most = selection.bound("exactly", exactly, 0, labels)
        lo = np.ceil(selection.bound("at_least", at_least, -np.inf, labels))
        hi = np.floor(selection.bound("at_most", at_most, np.inf, labels))
        return replace(self, side=self.side.plus(Rows(matrix, lo, hi)))

    def columns(self, table: np.ndarray) -> np.ndarray:
        """The numbers of placements that are given as rows like those of `table`."""
        looks = self.puzzle.looks
        own, given = (np.column_stack([t[:, 0], looks.keys(t)]) for t in (self.table, table))
        return located(given, own)

    def tiling(self, columns: ArrayLike) -> AnyTiling:
        """The verified tiling made of these columns. Raises WrongTiling if they are not one."""
        return self.tilings(selection.numbers(columns, self.variables)[None, :])[0]

    def tilings(self, batch: np.ndarray) -> list[AnyTiling]:
        """Verify many solutions at once: one a row, as column numbers padded with −1."""
        batch = np.sort(batch, axis=1)
        owners, slots = np.nonzero(batch >= 0)
        columns = batch[owners, slots]
        tilings: Sequence[AnyTiling] = self.puzzle.verified(self.table[columns], owners, len(batch))
        if len(self.side.lo) and (row := self.side.broken(batch).max(initial=-1)) >= 0:
            raise WrongTiling(f"it breaks the added constraint c{len(self.lo) + row}")
        if self.costs is None and self.puzzle.weights is None:
            return list(tilings)
        return [
            replace(t, objective=self._worth(row)) for t, row in zip(tilings, batch, strict=True)
        ]

    def _worth(self, columns: np.ndarray) -> float | None:
        return None if self.costs is None else total(self.costs[columns[columns >= 0]])

    def to_pulp(self) -> "pulp.LpProblem":
        """The model as a PuLP problem with variables `x0`, `x1`, …; see `from_pulp`."""
        from tilewright.model.pulp_bridge import to_pulp

        return to_pulp(self.name, self.rows, len(self.lo), self.costs, self.maximise)

    def from_pulp(self, problem: "pulp.LpProblem") -> AnyTiling:
        """The verified tiling that a solved problem from `to_pulp` holds."""
        from tilewright.model.pulp_bridge import chosen_columns

        return self.tiling(chosen_columns(problem))

    def _repr_svg_(self) -> str | None:
        return self.puzzle._repr_svg_()

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def as_stated(model: Model) -> bool:
    """Whether the bounds of the cells and pieces are still the puzzle's own."""
    puzzle, bounds = model.puzzle, np.column_stack([model.lo, model.hi])
    cells = (
        np.array_equal(model.lo[: len(model.cells)], puzzle.required)
        and model.hi[: model.cell_rows].all()
    )
    return bool(
        model.anonymous or (cells and np.array_equal(bounds[model.cell_rows :], puzzle.counts))
    )


def narrowed(model: Model, columns: np.ndarray) -> Model:
    """The model with only these columns."""
    return replace(
        model,
        table=model.table[columns],
        matrix=model.matrix[:, columns],
        side=model.side._replace(matrix=model.side.matrix[:, columns]),
        costs=None if model.costs is None else model.costs[columns],
        structure=model.structure.narrowed(columns),
    )


def piece_sizes(model: Model) -> np.ndarray:
    """By piece, its cells; 1 if it has no placement."""
    sizes = np.ones(len(model.lo) - model.cell_rows, dtype=np.int64)
    pieces, firsts = np.unique(model.table[:, 0], return_index=True)
    sizes[pieces] = np.diff(model.matrix[:, firsts][: len(model.cells)].indptr)
    return sizes
