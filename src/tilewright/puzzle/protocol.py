"""What every kind of puzzle, and of tiling, offers to the model, the solvers and the files.

A *table* has a row for each placement: its piece, its orientation, then its position.
"""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import msgspec
import numpy as np

from tilewright.geometry.looks import Isometry, Looks
from tilewright.model.encoding import Encoding
from tilewright.model.geometry import Geometry
from tilewright.model.lazy import Lazy
from tilewright.model.model import Model, Symmetry
from tilewright.model.objective import Objective
from tilewright.model.pieces import Pieces
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.rules.rule import Rule

if TYPE_CHECKING:
    import pandas as pd


class SavedPlacement(msgspec.Struct, frozen=True):
    """As JSON has it. Each kind of puzzle uses some of the fields."""

    piece: str
    wkt: str | None = None
    cells: tuple[tuple[int, ...], ...] | None = None
    row: int | None = None
    column: int | None = None
    turns: int = 0
    flipped: bool = False
    orientation: int | None = None
    option: int | None = None


class AnyPuzzle(ABC):
    """A frozen dataclass. A kind may make each of these a field or a property."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    name: str
    source: str
    lattice: str
    goal: str
    axes: Sequence[str]
    names: list[str]
    cell_size: float | None
    area_lost: float
    counts: np.ndarray
    pinned: np.ndarray
    areas: np.ndarray
    weights: np.ndarray | None
    """By piece: its least and most copies, whether it is fixed, its cells, and its objective."""
    required: np.ndarray
    looks: Looks
    isometries: list[Isometry]
    imposed: list[Isometry]
    conditions: list[Rule]

    @abstractmethod
    def encode(self) -> Model:
        """The puzzle's model. This is quick: the matrix is built when it is first used."""

    def _model(
        self, geometry: Geometry | None, encoding: Callable[[], Encoding], is_plain: bool
    ) -> Model:
        """For `encode`: a model whose pieces, objective and symmetry are this puzzle's."""
        objective = None
        if self.weights is not None:
            objective = Objective(self.weights, GOALS[self.goal].maximise, by_piece=True)
        return Model(
            name=self.name,
            goal=self.goal,
            pieces=Pieces(self.names, self.counts, self.pinned, self.areas),
            geometry=geometry,
            encoder=Lazy(encoding),
            symmetry=Lazy(self._symmetry),
            wording=self,
            is_plain=is_plain,
            objective=objective,
        )

    def _symmetry(self) -> Symmetry:
        return Symmetry(self.looks, self.isometries)

    @abstractmethod
    def verified(
        self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool = False
    ) -> Sequence["AnyTiling"]:
        """Check `total` tilings at once. `owners` says, in order, whose each placement is."""

    def tiling(self, table: np.ndarray, partial: bool = False) -> Any:
        """The verified tiling whose placements are the rows of this table."""
        return self.verified(table, np.zeros(len(table), dtype=np.int64), 1, partial)[0]

    @abstractmethod
    def describe(self, piece: int, orientation: int) -> str:
        """One orientation at position zero, on one line."""

    def describe_cells(self, centres: np.ndarray) -> list[str]:
        """What each cell is, given the model's centres."""
        places = (", ".join(f"{x:.12g}" for x in at) for at in (centres.round(3) + 0.0).tolist())
        return [f"the cell centred at ({place})" for place in places]

    @abstractmethod
    def describe_bare(self, cell: int) -> str:
        """That nothing can cover this cell."""

    @abstractmethod
    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        """A placement's fields in JSON, after its piece's name."""

    @abstractmethod
    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        """A saved placement as a row of a table."""

    @abstractmethod
    def centroids(self, table: np.ndarray) -> np.ndarray:
        """Of these placements, in the region's coordinates."""

    def _repr_svg_(self) -> str | None:
        return _drawn("picture:puzzle_svg", self)

    def remarks(self) -> list[str]:
        """What may be why there is no tiling."""
        return []


@dataclass(frozen=True, eq=False, repr=False)
class AnyTiling:
    """A verified answer. Only a puzzle's `verified` makes one."""

    puzzle: AnyPuzzle
    table: np.ndarray
    partial: bool = False
    """A partial tiling may leave cells bare and pieces over."""
    objective: float | None = None
    """By the costs of the model that it came from, or else by the puzzle's goal."""

    def text(self, style: str | None = None) -> str:
        """A picture in characters, in the style names, numbers, colours or sizes."""
        return _drawn("text:text", self, style)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each placement, with the columns of a model's `placements`."""
        return frame_of(self.puzzle, self.table)

    def __str__(self) -> str:
        return self.text()

    def _repr_svg_(self) -> str | None:
        return _drawn("picture:svg", self)


def frame_of(puzzle: AnyPuzzle, table: np.ndarray) -> "pd.DataFrame":
    import pandas as pd

    position = table[:, 2:].T
    return pd.DataFrame(
        {
            "piece": pd.Categorical.from_codes(table[:, 0], puzzle.names),
            "orientation": table[:, 1],
            "position": list(zip(*position.tolist(), strict=True)),
            **dict(zip(puzzle.axes, position, strict=True)),
            **dict(zip(("cx", "cy", "cz"), puzzle.centroids(table).T, strict=False)),
        }
    )


def _drawn(function: str, *arguments: object) -> str:
    """`draw` builds on this folder, so it is found by name, as a solver is."""
    return pkgutil.resolve_name(f"tilewright.draw.{function}")(*arguments)
