"""What follows from a region and pieces that lie on a lattice, however they were stated."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import shapely

from tilewright.errors import InputError, WrongTiling, about
from tilewright.geometry import isometries
from tilewright.geometry.cell_array import cell_array
from tilewright.geometry.discretise import Shape, as_drawn, point_text, polygonal
from tilewright.geometry.figure import Figure, Frame
from tilewright.geometry.looks import Isometry, Looks
from tilewright.geometry.notations import from_wkt
from tilewright.geometry.orientations import Orientations
from tilewright.geometry.surface import Surface, Wrap
from tilewright.limits import require
from tilewright.model import placements
from tilewright.model.geometry import LatticeGeometry
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.labels import Match, partner
from tilewright.puzzle.lattice.marks import (
    Words,
    suiting,
    undrawn,
)
from tilewright.puzzle.piece import Piece
from tilewright.puzzle.protocol import AnyPuzzle, SavedPlacement
from tilewright.puzzle.rules import read_rule
from tilewright.puzzle.rules.rule import Rule, Setting


class SeamPlan(NamedTuple):
    """How the sides between cells become rows of the model. Checkpoints depend on it."""

    sides: np.ndarray
    """The rows of `Surface.seams`, in the order of the model's rows."""
    labels: int | None = None
    """How many of the marks have rows. Left out, those that some placement brings to a seam."""
    width: int | None = None
    """The rows for each seam. Left out, it follows from the model's size."""
    full: bool = False
    """Whether each of these rows is covered exactly once, rather than at most once."""


class ShapePuzzle(AnyPuzzle):
    """A subclass gives the attributes. Most are keywords of `Puzzle`, and are explained there."""

    piece_word: ClassVar[str] = "piece"
    """What messages call one."""
    region: Shape | str
    pieces: Sequence[Piece]
    moves: str | None
    optional: Shape | None
    symmetry: str | Sequence[str]
    rules: Sequence[Mapping[str, Any]]
    wrap: Wrap
    overhang: bool = False
    rule: str = "inside"
    lies_on: Mapping[str, Words]
    match: Match
    border: str | None
    figure: Figure
    """The region on the lattice."""
    frame: Frame
    drawn: tuple[Figure, ...]
    """Each piece on the lattice, as it was drawn."""
    backs: tuple[Figure, ...]
    """The same, with the colours that it has when it is flipped."""
    mark_names: list[str]
    """The colour or label that each number in a figure's marks stands for."""

    @property
    def centres(self) -> np.ndarray:
        """The cells', as the model gives them."""
        return self.frame.lattice.centres(self.cells)

    def require_room(self, geometry: LatticeGeometry) -> None:
        """Refuse a model that would be too large, before any work is spent on it."""
        placements.require_room(geometry)

    @property
    def seam_plan(self) -> SeamPlan:
        return SeamPlan(self.surface.seams)

    @cached_property
    def suits(self) -> np.ndarray:
        """By a piece's colour and the region's, whether one may lie on the other. −1 is none."""
        with about("lies_on"):
            return suiting(self.mark_names, self.lies_on)

    @cached_property
    def surface(self) -> Surface:
        with about("wrap"):
            return Surface(self.figure, self.wrap)

    @cached_property
    def conditions(self) -> list[Rule]:
        """The rules, read."""
        read = []
        for number, table in enumerate(self.rules, 1):
            with about(f"rule {number}"):
                read.append(
                    read_rule(
                        table,
                        Setting(self.surface, self.frame, self.names, self.required, self.goal),
                    )
                )
        return read

    @cached_property
    def partners(self) -> np.ndarray:
        """By mark, the mark that matches it on a side, or −2; and a last entry, −1, for no mark."""
        number = {name: k for k, name in enumerate(self.mark_names)}
        return np.array([*(number.get(partner(name, self.match), -2) for name in number), -1])

    @property
    def border_mark(self) -> int:
        return self.mark_names.index(self.border) if self.border in self.mark_names else -2

    @cached_property
    def is_marked(self) -> bool:
        return any(figure.marks is not None for figure in (*self.drawn, *self.backs))

    def remarks(self) -> list[str]:
        shown = {
            mark
            for figure in self.drawn
            if figure.marks is not None
            for mark in figure.paint[:, 1:].flat
        }
        lone = (
            self.mark_names[k]
            for k in sorted(shown - {-1, self.border_mark})
            if self.partners[k] not in shown
        )
        return [f"{label} has no partner {partner(label, self.match)}" for label in lone]

    @property
    def axes(self) -> Sequence[str]:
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
        return self.surface.home(
            self.orientations[piece][0], self.drawn[piece].cells[:, :-1].min(axis=0)
        )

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
                shape, _ = undrawn(self.frame.lattice, self.optional, coloured=False)
                numbers = self.figure.index.find(as_drawn(self.frame, shape).cells)
                if (numbers < 0).any():
                    raise InputError("it reaches outside the region")
            required[numbers] = False
        return required

    @cached_property
    def orientations(self) -> Orientations:
        require("max_cells", sum(figure.size for figure in self.drawn), "the pieces have {} cells")
        moves = [None if piece.fixed else piece.moves or self.moves for piece in self.pieces]
        return Orientations(list(zip(self.drawn, self.backs, strict=True)), moves)

    @cached_property
    def looks(self) -> Looks:
        return replace(self.orientations.looks, joins=self.surface.joins)

    @cached_property
    def isometries(self) -> list[Isometry]:
        """Those that keep the region, its optional part, colours and zones; the identity first."""
        lattice, sorts = self.frame.lattice, self.required * 1
        if self.figure.marks is not None:
            sorts = sorts + 2 * self.figure.paint[:, 0]
        if len(self.surface.joins):
            moves = self.surface.isometries(sorts)
        else:
            parts = [Figure(lattice, self.cells[sorts == sort]) for sort in np.unique(sorts)[1:]]
            moves = isometries.isometries(self.figure, *parts)
        places = [{rule.where(*move) for rule in self.conditions} for move in moves]
        kept = (move for move, moved in zip(moves, places, strict=True) if moved == places[0])
        return self.orientations.acted_on(kept)

    @cached_property
    def imposed(self) -> list[Isometry]:
        """The isometries that every tiling must keep: all that `symmetry` generates."""
        if not self.symmetry:
            return []
        lattice = self.frame.lattice
        own = {
            m.tobytes(): (m, shift)
            for m, shift in isometries.isometries(self.figure)
            if self.surface.keeps_joins(m)
        }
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
        marks = f"; marks {self._marks(figure)}" if figure.marks is not None else ""
        if self.frame.lattice.dimension == 3:
            return f"cells {figure.cells[:, :3].tolist()}{marks}"
        return shapely.to_wkt(self.frame.shape(figure), rounding_precision=5) + marks

    def _marks(self, figure: Figure) -> list[str]:
        """Cell by cell: its colour, then its labels anticlockwise."""
        return [self.mark_names[mark] for mark in figure.paint.flat if mark >= 0]

    def centroids(self, table: np.ndarray) -> np.ndarray:
        lattice, (piece, orientation) = self.frame.lattice, table[:, :2].T
        anchors = self.looks.anchor[piece, orientation] / self.areas[piece, None]
        return self.frame.outward(anchors / len(lattice.kinds[0]) + table[:, 2:] * lattice.grain)

    def describe_bare(self, cell: int) -> str:
        return f"no {self.piece_word} can cover {self.describe_cell(cell)}"

    def describe_cell(self, cell: int) -> str:
        return f"the cell at {point_text(self.frame.centres(self.cells[cell]))}"

    def placed_shape(self, piece: int, orientation: int, *position: int) -> shapely.Geometry:
        if self.frame.lattice.dimension == 3:
            raise InputError("a placement of cubes or balls has no flat shape; use its cells")
        return self.frame.shape(self.orientations[piece][orientation], np.array(position))

    def placed_cells(self, piece: int, orientation: int, *position: int) -> np.ndarray:
        cells = self.orientations[piece][orientation].at(np.array(position))
        return cell_array(cells if len(self.frame.lattice.kinds) > 1 else cells[:, :-1])

    def fixed_table(self) -> np.ndarray:
        fixed = np.flatnonzero(self.pinned).tolist()
        rows = [[piece, 0, *self.position(piece)] for piece in fixed]
        return np.array(rows, dtype=np.int64).reshape(-1, 2 + len(self.axes))

    def unchecked_owners(self, table: np.ndarray) -> np.ndarray:
        """As `owners`, for placements that may overlap or stick out, as fixed pieces can."""
        owners = np.full(self.figure.size + 1, -1)
        for number, row in enumerate(table):
            owners[self.surface.find(self.orientations[row[0]][row[1]].at(row[2:]))] = number
        return owners[:-1]

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        figure = self.orientations[piece][orientation]
        marks = {"orientation": orientation, "marks": self._marks(figure)} if self.is_marked else {}
        if self.may_cut:
            marks["cut"] = bool(self.are_cut(np.array([[piece, orientation, *position]]))[0])
        if len(position) == 3:
            return {"cells": figure.at(np.array(position))[:, :3].tolist(), **marks}
        return {"wkt": shapely.to_wkt(self.frame.shape(figure, np.array(position)), 12), **marks}

    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        shape = saved.cells if saved.wkt is None else from_wkt(saved.wkt)
        if shape is None:
            raise InputError("it has neither wkt nor cells")
        try:
            figure = as_drawn(self.frame, shape)
        except InputError as error:
            raise WrongTiling(str(error)) from None
        fitting = [
            (orientation, allowed)
            for orientation, allowed in enumerate(self.orientations[piece])
            if allowed.size == figure.size
            and allowed.marked(None).key == figure.key
            and saved.orientation in (None, orientation)
        ]
        if not fitting:
            raise WrongTiling("its shape is not an allowed move of the piece")
        if len(fitting) > 1:
            raise InputError("its marks can lie in several ways; give its orientation")
        orientation, allowed = fitting[0]
        return [piece, orientation, *self.surface.home(allowed, figure.cells[:, :-1].min(axis=0))]

    def owners(self, table: np.ndarray) -> np.ndarray:
        """By cell, which of these placements covers it, or −1."""
        raise NotImplementedError
