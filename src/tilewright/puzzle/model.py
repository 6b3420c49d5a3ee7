"""A model together with the puzzle that it was made from, which can read its solutions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tilewright.errors import WrongTiling
from tilewright.geometry.cells import located
from tilewright.model import selection
from tilewright.model.costs import as_number
from tilewright.model.model import Model
from tilewright.puzzle.protocol import AnyPuzzle, Tiling, frame_of

if TYPE_CHECKING:
    import pandas as pd
    import pulp


@dataclass(frozen=True, eq=False, repr=False)
class PuzzleModel(Model):
    """A puzzle's integer programme: one binary variable for each placement, and one row for each
    cell and each piece. `tw.build` makes one, and every function that takes a puzzle takes it.

    Attributes:
        puzzle: The puzzle that it was made from.
        placements: A DataFrame that says what each variable means.
        x: The vector of placement variables, for expressions.
        variables: How many placement variables it has.
        constraints: How many rows it has.
        nonzeros: How many entries its matrix has.
        rows: The sparse `matrix`, with its bounds `lo` and `hi`.
        covers: The sparse matrix of cells by placements.
        centres: The cells' centres.

    Example:
        >>> model = tw.build("dominoes:width=4:height=4")
        >>> model.variables, model.constraints
        (24, 17)
    """

    puzzle: AnyPuzzle = field(kw_only=True)

    @staticmethod
    def of(puzzle: AnyPuzzle, for_search: bool = False) -> "PuzzleModel":
        """Its matrix is not yet built."""
        model = puzzle.encode_for_search() if for_search else puzzle.encode()
        return PuzzleModel(**model.__getstate__(), puzzle=puzzle)

    @cached_property
    def placements(self) -> "pd.DataFrame":
        """What each variable means: its piece, orientation, position and centroid."""
        return frame_of(self.puzzle, self.table)

    def columns(self, table: np.ndarray) -> np.ndarray:
        """The numbers of placements that are given as rows like those of `table`; −1 for none."""
        looks = self.puzzle.looks
        own, given = (np.column_stack([t[:, 0], looks.keys(t)]) for t in (self.table, table))
        return located(given, own)

    def tiling(self, columns: ArrayLike) -> Tiling:
        """The verified tiling that is made of some placements.

        Variables of your own get the best values that suit it.

        Args:
            columns: The placements' numbers, or a mask over `placements`.

        Raises:
            WrongTiling: If they are not a tiling.

        Example:
            >>> model = tw.build("dominoes:width=2:height=2")
            >>> len(model.tiling([0, 1]).placements)
            2
        """
        return self.tilings(selection.numbers(columns, self.variables)[None, :])[0]

    def tilings(self, batch: np.ndarray, values: np.ndarray | None = None) -> list[Tiling]:
        """Verify many solutions at once: one a row, as column numbers padded with −1.

        `values` has a row for each too, for the other variables. Any that are NaN are worked out.
        """
        batch = np.sort(batch, axis=1)
        owners, slots = np.nonzero(batch >= 0)
        columns = batch[owners, slots]
        tilings: Sequence[Tiling] = self.puzzle.decode(self.table[columns], owners, len(batch))
        first_row = len(self.lo)
        for block in self.blocks:  # one at a time, since joining them would copy most of the model
            if block.terms is None and (row := block.rows.broken(batch).max(initial=-1)) >= 0:
                raise WrongTiling(f"it breaks the added constraint c{first_row + row}")
            first_row += len(block.rows.lo)
        # The shapes have shown that the rules hold, so a rule's variables need no values.
        has_values = self.others is not None and not self.others.has_witnesses
        if not has_values and self.costs is None and self.puzzle.weights is None:
            return list(tilings)
        return [
            self._valued(tiling, row[row >= 0], None if values is None else values[number])
            for number, (tiling, row) in enumerate(zip(tilings, batch, strict=True))
        ]

    def _valued(self, tiling: Tiling, columns: np.ndarray, values: np.ndarray | None) -> Tiling:
        """With its objective, and the verified values of the other variables."""
        if self.others:
            values = self.values_for(columns, values)
            assert values is not None
            tiling = replace(tiling, values=self.others.named(values))
        objective = None if self.costs is None else as_number(self.worth(columns, values))
        has_bonuses = self.objective and self.objective.by_piece and self.objective.terms
        if has_bonuses and objective != tiling.objective:
            raise WrongTiling(f"by its shapes it is worth {tiling.objective}, not {objective}")
        return replace(tiling, objective=objective)

    def values_for(self, columns: np.ndarray, given: np.ndarray | None = None) -> np.ndarray | None:
        """Verified values of the other variables, if there are any: those given, or the best."""
        others, values = self.others, given
        if others is None:
            return None
        if values is None:
            values = np.full(others.size, np.nan)
        if np.isnan(values).any():
            values = np.where(np.isnan(values), others.witnessed(columns[None])[0], values)
        if np.isnan(values).any():
            from tilewright.solvers.backends.completion import completed, require_bounded

            require_bounded(others)
            if (values := completed(others, columns, values)) is None:
                raise WrongTiling("no values of the model's other variables meet its constraints")
        if fault := others.fault(columns, values):
            raise WrongTiling(fault)
        return values

    def from_pulp(self, problem: "pulp.LpProblem") -> Tiling:
        """The verified tiling that a solved PuLP problem holds.

        Args:
            problem: What `to_pulp` gave, once it has been solved.

        Example:
            >>> import pulp
            >>> model = tw.build("dominoes:width=4:height=4")
            >>> problem = model.to_pulp()
            >>> status = problem.solve(pulp.PULP_CBC_CMD(msg=False))
            >>> len(model.from_pulp(problem).placements)
            8
        """
        from tilewright.model.pulp_bridge import solution_of

        others = self.others
        columns, values = solution_of(
            problem, self.names(self.programme).variables if others else []
        )
        columns = selection.numbers(columns if self.variables else [], self.variables)
        return self.tilings(columns[None], others.from_solver(values)[None] if others else None)[0]

    def _repr_svg_(self) -> str | None:
        return self.puzzle._repr_svg_()
