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
from tilewright.model.costs import total
from tilewright.model.model import Model
from tilewright.puzzle.protocol import AnyPuzzle, AnyTiling, frame_of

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
        variables: How many variables it has.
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
    def of(puzzle: AnyPuzzle) -> "PuzzleModel":
        """Its matrix is not yet built."""
        return PuzzleModel(**puzzle.encode().__getstate__(), puzzle=puzzle)

    @cached_property
    def placements(self) -> "pd.DataFrame":
        """What each variable means: its piece, orientation, position and centroid."""
        return frame_of(self.puzzle, self.table)

    def columns(self, table: np.ndarray) -> np.ndarray:
        """The numbers of placements that are given as rows like those of `table`; −1 for none."""
        looks = self.puzzle.looks
        own, given = (np.column_stack([t[:, 0], looks.keys(t)]) for t in (self.table, table))
        return located(given, own)

    def tiling(self, columns: ArrayLike) -> AnyTiling:
        """The verified tiling that is made of some placements.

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

    def tilings(self, batch: np.ndarray) -> list[AnyTiling]:
        """Verify many solutions at once: one a row, as column numbers padded with −1."""
        batch = np.sort(batch, axis=1)
        owners, slots = np.nonzero(batch >= 0)
        columns = batch[owners, slots]
        tilings: Sequence[AnyTiling] = self.puzzle.decode(self.table[columns], owners, len(batch))
        if len(self.side.lo) and (row := self.side.broken(batch).max(initial=-1)) >= 0:
            raise WrongTiling(f"it breaks the added constraint c{len(self.lo) + row}")
        if self.costs is None and self.puzzle.weights is None:
            return list(tilings)
        return [
            replace(t, objective=self._worth(row)) for t, row in zip(tilings, batch, strict=True)
        ]

    def _worth(self, columns: np.ndarray) -> float | None:
        return None if self.costs is None else total(self.costs[columns[columns >= 0]])

    def from_pulp(self, problem: "pulp.LpProblem") -> AnyTiling:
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
        from tilewright.model.pulp_bridge import chosen_columns

        return self.tiling(chosen_columns(problem))

    def _repr_svg_(self) -> str | None:
        return self.puzzle._repr_svg_()
