"""What a puzzle of shapes states, and what follows from that. `Puzzle` adds its tilings."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError, WrongTiling, about, choose, quoted
from tilewright.geometry import isometries, lattices
from tilewright.geometry.approximate import approximate
from tilewright.geometry.discretise import Shape, as_drawn, discretise, point_text, polygonal
from tilewright.geometry.drawings import doubt_cells
from tilewright.geometry.figure import Figure, Frame
from tilewright.geometry.notations import from_wkt
from tilewright.limits import require
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.looks import Isometry, Looks
from tilewright.puzzle.orientations import Orientations
from tilewright.puzzle.piece import MOVES, Piece, distinct_names
from tilewright.puzzle.protocol import AnyPuzzle, SavedPlacement


@dataclass(frozen=True, eq=False, repr=False)
class ShapePuzzle(AnyPuzzle):
    region: Shape
    pieces: Sequence[Piece]
    lattice: str = "square"
    _: KW_ONLY
    moves: str | None = None
    goal: str = "cover"
    name: str = "puzzle"
    source: str = ""
    optional: Shape | None = None
    symmetry: str | Sequence[str] = ()
    cell_size: float | None = None
    rule: str = "inside"

    figure: Figure = field(init=False)
    """The region on the lattice."""
    frame: Frame = field(init=False)
    drawn: tuple[Figure, ...] = field(init=False)
    """Each piece on the lattice, as it was drawn."""

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        lattice = lattices.lattice(self.lattice)
        settle("lattice", lattice.name)
        settle("goal", choose("goal", self.goal, GOALS))
        default = "turn" if lattice.dimension == 3 else "flip"
        settle("moves", choose("moves", self.moves or default, MOVES))
        names = [self.symmetry] if isinstance(self.symmetry, str) else self.symmetry
        settle("symmetry", tuple(choose("symmetry", name, isometries.NAMED) for name in names))
        with about("region"):
            doubt_cells(self.region)
            if self.cell_size is None:
                figure, frame = discretise(lattice, self.region)
            else:
                figure, frame = approximate(lattice, self.region, self.cell_size, self.rule)
        settle("figure", figure)
        settle("frame", frame)
        settle("pieces", _named(self.pieces))
        settle("drawn", tuple(map(self._fit, self.pieces)))
        if self.optional is not None:
            _ = self.required  # so that a fault in it is told now

    def _fit(self, piece: Piece) -> Figure:
        with about(f"piece {quoted(piece.name)}"):
            if piece.fixed:
                return as_drawn(self.frame, piece.shape)
            return discretise(self.frame.lattice, piece.shape).figure

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}: {self.figure.size} cells, {len(self.pieces)} pieces>"

    @property
    def names(self) -> list[str]:
        return [piece.name for piece in self.pieces]

    @property
    def axes(self) -> str:
        return "xyz"[: self.frame.lattice.dimension]

    @property
    def cells(self) -> np.ndarray:
        with about("region"):
            return self.figure.cells

    @cached_property
    def counts(self) -> np.ndarray:
        """By piece, the least and the most copies."""
        return np.array([piece.bounds(GOALS[self.goal].copies) for piece in self.pieces], float)

    @cached_property
    def pinned(self) -> np.ndarray:
        """By piece, whether it is fixed in place."""
        return np.array([piece.fixed for piece in self.pieces])

    @cached_property
    def areas(self) -> np.ndarray:
        return np.array([figure.size for figure in self.drawn])

    def position(self, piece: int) -> np.ndarray:
        """Where a piece was drawn, which is where a fixed piece stays."""
        return self.drawn[piece].cells[:, :-1].min(axis=0)

    @cached_property
    def weights(self) -> np.ndarray | None:
        """By piece, what one copy adds to the objective; None if the goal has no objective."""
        measure = GOALS[self.goal].measure
        values = {
            "cells": self.areas.tolist(),
            "cost": [piece.cost for piece in self.pieces],
            "pieces": [1] * len(self.pieces),
        }
        return np.array(values[measure], float) if measure else None

    @cached_property
    def required(self) -> np.ndarray:
        """By cell, whether it must be covered."""
        required = np.full(len(self.cells), GOALS[self.goal].covers)
        if self.optional is not None:
            with about("optional"):
                numbers = self.figure.index.find(as_drawn(self.frame, self.optional).cells)
                if (numbers < 0).any():
                    raise InputError("it reaches outside the region")
            required[numbers] = False
        return required

    @cached_property
    def orientations(self) -> Orientations:
        require("max_cells", sum(figure.size for figure in self.drawn), "the pieces have {} cells")
        moves = [None if piece.fixed else piece.moves or self.moves for piece in self.pieces]
        return Orientations(self.drawn, moves)

    @cached_property
    def looks(self) -> Looks:
        return self.orientations.looks

    @cached_property
    def isometries(self) -> list[Isometry]:
        """Those of the region that keep its optional part. The identity is first."""
        lattice = self.frame.lattice
        parts = [Figure(lattice, self.cells[self.required])] if np.ptp(self.required * 1) else []
        return self.orientations.acted_on(isometries.isometries(self.figure, *parts))

    @cached_property
    def imposed(self) -> list[Isometry]:
        """The isometries that every tiling must keep: all that `symmetry` generates."""
        if not self.symmetry:
            return []
        lattice = self.frame.lattice
        own = {m.tobytes(): (m, shift) for m, shift in isometries.isometries(self.figure)}
        group = []
        for name in self.symmetry:
            named = [m for m, _ in own.values() if isometries.is_named(lattice, m, name)]
            if not named:
                raise InputError(f"symmetry: the region itself has no {name} symmetry")
            group += named
        generators = list(group)
        for known in group:
            for product in (generator @ known for generator in generators):
                if not any(np.array_equal(product, other) for other in group):
                    group.append(product)
        return self.orientations.acted_on(own[matrix.tobytes()] for matrix in group)

    @cached_property
    def area_lost(self) -> float:
        """How much of a real outline no cell covers, in the user's units."""
        if self.cell_size is None:
            return 0.0
        return float(polygonal(self.region).difference(self.frame.shape(self.figure)).area)

    def describe(self, piece: int, orientation: int) -> str:
        figure = self.orientations[piece][orientation]
        if self.frame.lattice.dimension == 3:
            return f"cells {figure.cells[:, :3].tolist()}"
        return str(shapely.to_wkt(self.frame.shape(figure), rounding_precision=5))

    def describe_bare(self, cell: int) -> str:
        return f"no piece can cover the cell at {point_text(self.frame.centres(self.cells[cell]))}"

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        figure = self.orientations[piece][orientation]
        if len(position) == 3:
            return {"cells": figure.at(np.array(position))[:, :3].tolist()}
        return {"wkt": shapely.to_wkt(self.frame.shape(figure, np.array(position)), 12)}

    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        shape = saved.cells if saved.wkt is None else from_wkt(saved.wkt)
        if shape is None:
            raise InputError("it has neither wkt nor cells")
        try:
            figure = as_drawn(self.frame, shape)
        except InputError as error:
            raise WrongTiling(str(error)) from None
        for orientation, allowed in enumerate(self.orientations[piece]):
            if allowed.size == figure.size and allowed.key == figure.key:
                return [piece, orientation, *figure.cells[:, :-1].min(axis=0)]
        raise WrongTiling("its shape is not an allowed move of the piece")

    @abstractmethod
    def owners(self, table: np.ndarray) -> np.ndarray:
        """By cell, which of these placements covers it, or −1."""


def _named(given: Sequence[Piece | Shape] | Piece) -> tuple[Piece, ...]:
    listed = [given] if isinstance(given, Piece | shapely.Geometry) else list(given)
    if not listed:
        raise InputError("there are no pieces")
    require("max_pieces", len(listed), "there are {} pieces")
    pieces = [piece if isinstance(piece, Piece) else Piece(piece) for piece in listed]
    names = distinct_names([piece.name for piece in pieces])
    return tuple(replace(piece, name=name) for piece, name in zip(pieces, names, strict=True))
