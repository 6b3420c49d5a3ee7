"""The model: `lo ≤ A x ≤ hi` over binary x, and what each row and column means."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tilewright.errors import InputError
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.looks import Isometry, Looks
from tilewright.model import selection
from tilewright.model.encoding import Encoding
from tilewright.model.frozen import freeze
from tilewright.model.geometry import Geometry, LatticeGeometry
from tilewright.model.lazy import Lazy
from tilewright.model.objective import Objective
from tilewright.model.pieces import Pieces
from tilewright.model.programme import Programme
from tilewright.model.rows import Heading, RowBlock, Rows
from tilewright.model.seams import Seams, with_seams
from tilewright.model.wording import Wording

if TYPE_CHECKING:
    import pulp


class Symmetry(NamedTuple):
    """What it takes to tell which tilings look alike."""

    looks: Looks
    isometries: list[Isometry]
    """Those that keep the region, the identity first. The pieces or the rows may break some."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """An integer programme. Column j is the variable `xj`, and row i is `ci`.

    The fields are cheap to read. Whatever speaks of columns or rows builds the matrix on first use.
    """

    name: str
    goal: str
    pieces: Pieces
    geometry: Geometry | None
    encoder: Lazy[Encoding]
    symmetry: Lazy[Symmetry]
    wording: Wording
    is_plain: bool
    """Whether the geometry, the pieces and the objective say all that the matrix does. They do not
    if it has rules or added rows, or has lost columns."""
    objective: Objective | None = None
    added: tuple[RowBlock, ...] = ()
    """The rows that a user has added."""
    anonymous: bool = False
    """Whether pieces' names are forgotten, so that look-alike placements share one column."""
    mirrors: bool = True
    """Whether mirrors count among its symmetries."""

    def __repr__(self) -> str:
        if not self.encoder.is_made:
            return f"<Model {self.name!r}: not yet built>"
        return f"<Model {self.name!r}: {self.variables} variables, {self.constraints} constraints>"

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached, which another process can work out again."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @property
    def on_lattice(self) -> LatticeGeometry | None:
        """The geometry, if its shapes are made of cells."""
        return self.geometry if isinstance(self.geometry, LatticeGeometry) else None

    @property
    def lattice(self) -> Lattice | None:
        return self.on_lattice.lattice if self.on_lattice else None

    @property
    def maximise(self) -> bool:
        return self.objective is not None and self.objective.maximise

    @cached_property
    def encoding(self) -> Encoding:
        """It explains the seven properties that follow."""
        return self.encoder.get()

    @property
    def table(self) -> np.ndarray:
        return self.encoding.table

    @property
    def matrix(self) -> sparse.csc_array:
        return self.encoding.matrix

    @property
    def lo(self) -> np.ndarray:
        return self.encoding.lo

    @property
    def hi(self) -> np.ndarray:
        return self.encoding.hi

    @property
    def cell_rows(self) -> int:
        return self.encoding.cell_rows

    @property
    def cells(self) -> np.ndarray:
        return self.encoding.cells

    @property
    def seams(self) -> Seams | None:
        return self.encoding.seams

    @property
    def centres(self) -> np.ndarray:
        """One row for each cell: its centroid, in cell sides."""
        return self.encoding.centres

    @cached_property
    def covers(self) -> sparse.csr_array:
        """Cells by placements: 1 where a placement covers a cell. `centres` gives the cells."""
        covers = sparse.csr_array(self.matrix[: len(self.cells)], dtype=np.int64)
        freeze(covers)
        return covers

    @cached_property
    def costs(self) -> np.ndarray | None:
        """By placement, what it adds to the objective; None without an objective."""
        if self.objective is None:
            return None
        if not self.objective.by_piece:
            return self.objective.costs
        costs = self.objective.costs[self.table[:, 0]]
        freeze(costs)
        return costs

    @cached_property
    def side(self) -> Rows:
        """The rows below those of `matrix`: first the stated ones, and then the added ones."""
        blocks = (*self.encoding.stated, *self.added)
        side = Rows.stacked([block.rows for block in blocks], self.variables)
        freeze(*side)
        return side

    @cached_property
    def rows(self) -> Rows:
        """Every constraint, as `matrix`, `lo` and `hi`."""
        rows = Rows(self.matrix, self.lo, self.hi).plus(self.side)
        freeze(*rows)
        return rows

    @property
    def headings(self) -> list[Heading]:
        """What the rows mean, in their order."""
        between = "one label at an inner edge" if self.seams else "a secondary item"
        headings = [
            Heading("cells", len(self.cells), "a cell"),
            Heading("seams", self.cell_rows - len(self.cells), between),
            Heading("pieces", len(self.lo) - self.cell_rows, "copies of look-alike pieces"),
            *(block.heading for block in (*self.encoding.stated, *self.added)),
        ]
        return [heading for heading in headings if heading.size > 0]

    @property
    def variables(self) -> int:
        return len(self.table)

    @property
    def constraints(self) -> int:
        return len(self.lo) + len(self.side.lo)

    @property
    def nonzeros(self) -> int:
        return int(self.matrix.nnz + self.side.matrix.nnz)

    @cached_property
    def digest(self) -> str:
        """A hash of the mathematics alone. Checkpoints and result tables store it."""
        matrix, lo, hi = self.rows
        costs = [] if self.costs is None else np.r_[self.costs, self.maximise]
        digest = hashlib.sha256(f"{self.constraints} {self.variables}".encode())
        for values in matrix.indptr, matrix.indices, self.side.matrix.data:
            digest.update(np.ascontiguousarray(values, dtype="<i4").data)
        # Adding zero turns −0.0, which has other bytes, into 0.0.
        digest.update((np.concatenate([lo, hi, costs]) + 0.0).astype("<f8").data)
        return digest.hexdigest()[:16]

    @property
    def programme(self) -> Programme:
        """The mathematics alone, in the form that files and outside solvers take."""
        return Programme.of(self.rows, len(self.lo), self.costs, self.maximise)

    def with_costs(self, costs: ArrayLike, maximise: bool = False) -> Self:
        """A new model with an objective of your own, in place of the goal's.

        Args:
            costs: One number for each placement, within ±10^12. A Series is read by its index.
            maximise: Whether the greatest sum is wanted, rather than the least.

        Example:
            >>> model = tw.build("dominoes:width=4:height=4")
            >>> flat = model.placements.orientation == 0
            >>> tw.solve(model.with_costs(flat, maximise=True)).objective
            8
        """
        given = selection.aligned(costs, np.arange(self.variables), "costs")
        if given.dtype.kind not in "biuf" or not np.all(abs(given) <= 1e12):
            raise InputError("costs must be numbers within ±10^12, one for each placement")
        objective = Objective(given.astype(float), bool(maximise), by_piece=False)
        return replace(self, objective=objective, goal="max-value" if maximise else "min-cost")

    def constrain(
        self,
        which: ArrayLike | sparse.sparray,
        *,
        at_least: ArrayLike | None = None,
        at_most: ArrayLike | None = None,
        exactly: ArrayLike | None = None,
        weights: ArrayLike = 1,
        by: ArrayLike | None = None,
    ) -> Self:
        """A new model with a bound on how many of some placements are used.

        A bound is one number, or one for each row. A pandas Series is read by its index.

        Args:
            which: A mask over `placements`, their numbers, or a matrix with a row for each
                constraint.
            at_least: The lower bound.
            at_most: The upper bound.
            exactly: Both bounds at once.
            weights: An integer coefficient for each of the chosen placements.
            by: A value for each placement. There is then a row for each value, in sorted order.

        Example:
            >>> model = tw.build("dominoes:width=4:height=4")
            >>> p = model.placements
            >>> tw.count(model.constrain(p.orientation == 0, by=p.y, at_most=1))
            19
        """
        if (exactly is None) == (at_least is None and at_most is None):
            raise InputError("constrain takes either exactly, or at_least, at_most or both")
        matrix, labels = selection.rows(which, weights, by, self.variables)
        if exactly is not None:
            at_least = at_most = selection.bound("exactly", exactly, 0, labels)
        lo = np.ceil(selection.bound("at_least", at_least, -np.inf, labels))
        hi = np.floor(selection.bound("at_most", at_most, np.inf, labels))
        block = RowBlock("added", "an added constraint", Rows(matrix, lo, hi))
        return replace(self, added=(*self.added, block), is_plain=False)

    def to_pulp(self) -> "pulp.LpProblem":
        """The model as a PuLP problem with variables `x0`, `x1`, …; see `from_pulp`.

        Example:
            >>> tw.build("dominoes:width=4:height=4").to_pulp().numVariables()
            24
        """
        from tilewright.model.pulp_bridge import to_pulp

        return to_pulp(self.name, self.programme)


AnyModel = TypeVar("AnyModel", bound=Model)


def reencoded(model: AnyModel, encoding: Encoding) -> AnyModel:
    """The model with other rows, which its geometry no longer accounts for."""
    return replace(model, encoder=Lazy.of(encoding), is_plain=False)


def narrowed(model: Model, columns: np.ndarray) -> Model:
    """The model with only these columns."""
    objective = model.objective
    if objective is not None and not objective.by_piece:
        objective = replace(objective, costs=objective.costs[columns])
    added = tuple(block.narrowed(columns) for block in model.added)
    fewer = reencoded(model, model.encoding.narrowed(columns))
    return replace(fewer, objective=objective, added=added)


def without_side_rows(model: AnyModel) -> AnyModel:
    return replace(reencoded(model, replace(model.encoding, stated=())), added=())


def digests(model: Model) -> Iterator[str]:
    """Each digest that a checkpoint of this model may hold.

    Checkpoints of format 1 were made when every label had a row of its own at every seam.
    """
    yield model.digest
    seams = model.seams
    if seams and seams.width < seams.labels:
        bare, cells = model.encoding.without_seams(), len(model.cells)
        matrix = with_seams(bare.matrix, cells, seams._replace(width=seams.labels))
        between = np.ones(len(seams.cells) * seams.labels)
        lo, hi = (np.insert(bounds, cells, between) for bounds in (bare.lo, bare.hi))
        yield reencoded(model, replace(bare, matrix=matrix, lo=lo, hi=hi)).digest
