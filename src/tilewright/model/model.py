"""The model: blocks of variables, blocks of rows, an objective, and what they all mean."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tilewright.errors import InputError
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.looks import Isometry, Looks
from tilewright.model import selection, stating
from tilewright.model.costs import exact, exact_total
from tilewright.model.encoding import Encoding
from tilewright.model.expression import Comparison, Expression
from tilewright.model.frozen import freeze
from tilewright.model.geometry import Geometry, LatticeGeometry
from tilewright.model.lazy import Lazy
from tilewright.model.names import Names, names_of
from tilewright.model.objective import Objective
from tilewright.model.others import Others
from tilewright.model.pieces import Pieces
from tilewright.model.programme import Programme
from tilewright.model.rows import Heading, RowBlock, Rows
from tilewright.model.seams import Seams, with_seams
from tilewright.model.variables import Variable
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

    The columns are the placements. Any other variables, and the rows that use them, are `others`.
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
    def overhangs(self) -> bool:
        """Whether pieces may be cut, so that nothing follows from `pieces.areas`."""
        return self.on_lattice is not None and self.on_lattice.overhangs

    @property
    def maximising(self) -> bool:
        return self.objective is not None and self.objective.maximise

    @property
    def constant(self) -> float:
        """What the objective adds to the costs."""
        return self.objective.constant if self.objective else 0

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

    @property
    def blocks(self) -> list[RowBlock]:
        """The rows below those of `matrix`, in their order: the side rows, then the linked ones."""
        return sorted((*self.encoding.stated, *self.added), key=lambda b: b.terms is not None)

    @property
    def has_others(self) -> bool:
        """As `others`, but it builds no matrix; so until that is built it overlooks the rules."""
        if self.objective is not None and self.objective.terms is not None:
            return True
        blocks = self.blocks if self.encoder.is_made else self.added
        return any(block.terms is not None for block in blocks)

    @cached_property
    def others(self) -> Others | None:
        """The variables other than placements, and the linked rows; None if there are neither."""
        linked = [block for block in self.blocks if block.terms is not None]
        return Others.of(linked, self.objective, self.variables) if self.has_others else None

    @cached_property
    def x(self) -> Expression:
        """The vector of placement variables: `x[j]` is 1 if row j of `placements` is used."""
        zeros, ones = (np.broadcast_to(bound, self.variables) for bound in (0.0, 1.0))
        return Expression.of(Variable("x", True, zeros, ones, table=self.table))

    @cached_property
    def side(self) -> Rows:
        """The rows below those of `matrix`: the stated ones, then the added. None is linked."""
        blocks = [block for block in self.blocks if block.terms is None]
        side = Rows.stacked([block.rows for block in blocks], self.variables)
        freeze(*side)
        return side

    @cached_property
    def rows(self) -> Rows:
        """The constraints on the placements alone, as `matrix`, `lo` and `hi`."""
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
            *(block.heading for block in self.blocks),
        ]
        return [heading for heading in headings if heading.size > 0]

    @property
    def variables(self) -> int:
        """How many placements there are."""
        return len(self.table)

    @property
    def all_variables(self) -> int:
        """The placements and the other variables."""
        return self.variables + (self.others.size if self.others else 0)

    @property
    def constraints(self) -> int:
        return len(self.lo) + sum(len(block.rows.lo) for block in self.blocks)

    @property
    def nonzeros(self) -> int:
        on_others = sum(block.terms.matrix.nnz for block in self.blocks if block.terms)
        return int(self.matrix.nnz + sum(b.rows.matrix.nnz for b in self.blocks) + on_others)

    @cached_property
    def digest(self) -> str:
        """A hash of the mathematics alone. Checkpoints and result tables store it."""
        matrix, lo, hi = self.rows
        costs = [] if self.costs is None else np.r_[self.costs, self.maximising]
        digest = hashlib.sha256(f"{self.constraints} {self.variables}".encode())
        for values in matrix.indptr, matrix.indices, self.side.matrix.data:
            digest.update(np.ascontiguousarray(values, dtype="<i4").data)
        # Adding zero turns −0.0, which has other bytes, into 0.0.
        digest.update((np.concatenate([lo, hi, costs]) + 0.0).astype("<f8").data)
        more: list[ArrayLike] = [[self.constant]] if self.constant else []
        if others := self.others:
            joined = others.joined.sorted_indices()
            more += [joined.indptr, joined.indices, joined.data, others.lo, others.hi]
            more += [others.lower, others.upper, others.integer, others.costs]
        for numbers in more:
            digest.update((np.asarray(numbers, dtype="<f8") + 0.0).data)
        return digest.hexdigest()[:16]

    @property
    def programme(self) -> Programme:
        """The mathematics alone, in the form that files and outside solvers take."""
        programme = Programme.of(self.rows, len(self.lo), self.costs, self.maximising)
        return programme.with_others(self.others, len(self.rows.lo)) if self.others else programme

    def names(self, programme: Programme) -> Names:
        """What files call the other variables and the constraints of this model's `programme`."""
        variables = self.others.variables if self.others else ()
        return names_of(programme, variables, self.blocks, len(self.lo))

    def worth(self, columns: np.ndarray, values: np.ndarray | None = None) -> Fraction:
        """The exact objective of these placements, with these values of the other variables."""
        assert self.costs is not None
        worth = exact_total(self.costs[columns[columns >= 0]]) + exact(self.constant)
        return worth + self.others.cost(values) if self.others and values is not None else worth

    def subject_to(
        self, *constraints: Comparison | Iterable[Comparison], name: str | None = None
    ) -> Self:
        """A new model with more constraints. Variables that they use become part of it.

        Args:
            constraints: Comparisons of expressions by `<=`, `>=` or `==`, or lists of them.
            name: What exported files and messages call the rows.

        Example:
            >>> model = tw.build("dominoes:width=4:height=4")
            >>> flat = model.x[model.placements.orientation == 0]
            >>> tw.count(model.subject_to(flat.sum() == 4, name="flat"))
            16
        """
        block = stating.block_of(constraints, name, self.table)
        if block is None:
            return self
        return replace(self, added=(*self.added, block), is_plain=False)._with_names_checked()

    def minimise(self, objective: Expression) -> Self:
        """A new model that seeks the least value of an expression, in place of the goal's.

        Args:
            objective: An expression with one entry.

        Example:
            >>> model = tw.build("dominoes:width=4:height=4")
            >>> tw.solve(model.minimise(model.x @ model.placements.x)).objective
            8
        """
        return self._seeking(stating.objective_of(objective, False, self.table))

    def maximise(self, objective: Expression) -> Self:
        """A new model that seeks the greatest value of an expression, in place of the goal's.

        Args:
            objective: An expression with one entry.

        Example:
            >>> model = tw.build("dominoes:width=4:height=4")
            >>> flat = model.x[model.placements.orientation == 0]
            >>> tw.solve(model.maximise(flat.sum())).objective
            8
        """
        return self._seeking(stating.objective_of(objective, True, self.table))

    minimize, maximize = minimise, maximise

    def _seeking(self, objective: Objective) -> Self:
        goal = "max-value" if objective.maximise else "min-cost"
        is_plain = self.is_plain and objective.terms is None
        return replace(
            self, objective=objective, goal=goal, is_plain=is_plain
        )._with_names_checked()

    def _with_names_checked(self) -> Self:
        terms = [block.terms for block in self.blocks]
        terms.append(self.objective.terms if self.objective else None)
        variables = (block for each in terms if each for block in each.variables)
        stating.require_distinct_names(variables, self.added)
        return self

    def with_costs(self, costs: ArrayLike, maximise: bool = False) -> Self:
        """A new model with an objective of your own, in place of the goal's.

        It is short for `minimise(x @ costs)` or `maximise(x @ costs)`.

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
        total = self.x @ given.astype(float)
        return self._seeking(stating.objective_of(total, bool(maximise), self.table))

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

        It is short for `subject_to` with a sum of `x`.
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
        lo = selection.bound("at_least", at_least, -np.inf, labels)
        hi = selection.bound("at_most", at_most, np.inf, labels)
        return self.subject_to(Comparison((matrix @ self.x).terms, lo, hi))

    def to_pulp(self) -> "pulp.LpProblem":
        """The model as a PuLP problem with variables `x0`, `x1`, …; see `from_pulp`.

        Example:
            >>> tw.build("dominoes:width=4:height=4").to_pulp().numVariables()
            24
        """
        from tilewright.model.pulp_bridge import to_pulp

        programme = self.programme
        return to_pulp(self.name, programme, self.names(programme), self.constant)

    def with_pulp(self, problem: "pulp.LpProblem") -> Self:
        """A new model with the variables, constraints and objective that were added in PuLP.

        Args:
            problem: What this model's `to_pulp` gave, with your additions.

        Example:
            >>> model = tw.build("dominoes:width=4:height=4")
            >>> problem = model.to_pulp()
            >>> problem += problem.variablesDict()["x0"] == 1, "corner"
            >>> tw.count(model.with_pulp(problem))
            18
        """
        from tilewright.model.pulp_bridge import additions, is_maximum

        programme = self.programme
        known = self.x.terms.variables + (self.others.variables if self.others else ())
        constraints, objective = additions(problem, programme, self.names(programme), known)
        blocks = [stating.block_of([rows], name, self.table) for name, rows in constraints]
        added = (*self.added, *filter(None, blocks))
        model = replace(self, added=added, is_plain=self.is_plain and not blocks)
        if objective is None:  # PuLP has no way to say "no objective" but a sum of zeros
            if not programme.objective.any() and not self.constant:
                return model._with_names_checked()
            objective = 0 * self.x.sum()
        changed = model._seeking(stating.objective_of(objective, is_maximum(problem), self.table))
        is_same = self.objective is not None and changed.digest == model.digest
        return model if is_same else changed


AnyModel = TypeVar("AnyModel", bound=Model)


def require_countable(model: Model) -> None:
    if model.geometry and model.geometry.why_uncountable:
        raise InputError(model.geometry.why_uncountable)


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
