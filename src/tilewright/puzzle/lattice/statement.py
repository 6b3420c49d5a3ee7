"""What a puzzle of shapes states, and what follows from that. `Puzzle` adds its tilings."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, InitVar, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError, WrongTiling, about, choose, quoted
from tilewright.geometry import isometries, lattices
from tilewright.geometry.approximate import approximate
from tilewright.geometry.discretise import Fit, Shape, as_drawn, discretise, point_text, polygonal
from tilewright.geometry.figure import Figure, Frame
from tilewright.geometry.looks import Isometry, Looks
from tilewright.geometry.notations import from_wkt
from tilewright.geometry.orientations import Orientations
from tilewright.geometry.parts import is_flat
from tilewright.geometry.surface import Surface, Wrap
from tilewright.limits import require
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.lattice import ambiguity
from tilewright.puzzle.lattice.marks import (
    MATCHES,
    Marker,
    Words,
    checked_label,
    partner,
    suiting,
    undrawn,
)
from tilewright.puzzle.piece import MOVES, Piece, distinct_names
from tilewright.puzzle.protocol import AnyPuzzle, SavedPlacement
from tilewright.puzzle.rules import read_rule
from tilewright.puzzle.rules.rule import Rule, Setting


@dataclass(frozen=True, eq=False, repr=False)
class ShapePuzzle(AnyPuzzle):
    region: Shape | str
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
    rules: Sequence[Mapping[str, Any]] = ()
    wrap: Wrap = ()
    coloured: bool = False
    colours: Words | None = None
    lies_on: Mapping[str, Words] = field(default_factory=dict)
    match: str = "case"
    border: str | None = None
    colored: InitVar[bool] = False
    colors: InitVar[Words | None] = None

    figure: Figure = field(init=False)
    """The region on the lattice."""
    frame: Frame = field(init=False)
    drawn: tuple[Figure, ...] = field(init=False)
    """Each piece on the lattice, as it was drawn."""
    backs: tuple[Figure, ...] = field(init=False)
    """The same, with the colours that it has when it is flipped."""
    mark_names: list[str] = field(init=False)
    """The colour or label that each number in a figure's marks stands for."""

    def __post_init__(self, colored: bool, colors: Words | None) -> None:
        settle = partial(object.__setattr__, self)
        settle("coloured", self.coloured or colored)
        settle("colours", self.colours if colors is None else colors)
        settle("match", choose("match", self.match, MATCHES))
        settle(
            "rules", (self.rules,) if isinstance(self.rules, Mapping | str) else tuple(self.rules)
        )
        if self.border is not None:
            with about("border"):
                settle("border", checked_label(self.border))
        lattice = lattices.lattice(self.lattice)
        settle("lattice", lattice.name)
        settle("goal", choose("goal", self.goal, GOALS))
        default = "turn" if lattice.dimension == 3 else "flip"
        settle("moves", choose("moves", self.moves or default, MOVES))
        names = [self.symmetry] if isinstance(self.symmetry, str) else self.symmetry
        settle("symmetry", tuple(choose("symmetry", name, isometries.NAMED) for name in names))
        marker = Marker(lattice)
        with about("region"):
            shape, colours = undrawn(lattice, self.region, self.coloured)
            if self.cell_size is None:
                figure, frame = discretise(lattice, shape)
            else:
                figure, frame = approximate(lattice, shape, self.cell_size, self.rule)
            colours = colours if self.colours is None else self.colours
            settle("figure", figure.marked(marker.colours(figure, shape, colours, "colours")))
        settle("frame", frame)
        settle("pieces", _named(self.pieces))
        # Letters that were not read as colours, and the colours that the region does have.
        letters = ambiguity.letters_of(shape) if colours is None else frozenset()
        grounds = ambiguity.colours_of(self.figure, list(marker.numbers))
        faces = [self._faces(piece, marker, letters, grounds) for piece in self.pieces]
        fronts, backs = zip(*faces, strict=True)
        settle("drawn", fronts)
        settle("backs", backs)
        settle("mark_names", list(marker.numbers))
        if lattice.contacts:
            settle("pieces", tuple(map(self._turned_over, self.pieces, fronts)))
        # So that a fault in any of these is told now:
        _ = self.optional is not None and self.required, self.surface, self.conditions, self.suits
        if self.is_marked:
            ruled = {choose("colour", str(colour), self.mark_names) for colour in self.lies_on}
            ambiguity.require_spelt_alike(
                self.mark_names, self.figure, fronts, self.border, self.match, ruled
            )

    def _faces(
        self,
        piece: Piece,
        marker: Marker,
        region_letters: frozenset[str],
        region_colours: frozenset[str],
    ) -> tuple[Figure, Figure]:
        """The piece on the lattice, with the marks of its front and of its back."""
        with about(f"piece {quoted(piece.name)}"):
            shape, colours = undrawn(self.frame.lattice, piece.shape, self.coloured)
            if piece.fixed:
                fit = Fit(as_drawn(self.frame, shape), self.frame)
            else:
                if self.cell_size is not None:
                    ambiguity.require_cell_units(shape, self.figure, self.frame)
                fit = discretise(self.frame.lattice, shape)
            colours = colours if piece.colours is None else piece.colours
            front = back = fit.figure
            if colours is not None or piece.back is not None or piece.sides is not None:
                sides = marker.sides(fit, shape, piece.sides)
                front, back = (
                    fit.figure.marked(np.r_[sides, marker.colours(fit.figure, shape, given, key)])
                    for key, given in (("colours", colours), ("back", piece.back))
                )
            if region_letters or region_colours:
                letters = ambiguity.letters_of(shape) if colours is None else frozenset()
                own = ambiguity.colours_of(front, list(marker.numbers))
                ambiguity.require_plain_letters(region_letters, region_colours, letters, own)
            return front, front if piece.back is None else back

    def _turned_over(self, piece: Piece, figure: Figure) -> Piece:
        """Balls in one plane can be laid as their mirror image, though no turn of the lattice may
        do that: a layer of triangles has six turns, and the stack only three."""
        turns = (piece.moves or self.moves) == "turn" and not piece.fixed
        return replace(piece, moves="flip") if turns and is_flat(figure) else piece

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
                    read_rule(table, Setting(self.surface, self.frame, self.names, self.required))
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
        marks = f"; marks {self._marks(figure)}" * (figure.marks is not None)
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
        return f"no piece can cover the cell at {point_text(self.frame.centres(self.cells[cell]))}"

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        figure = self.orientations[piece][orientation]
        marks = {"orientation": orientation, "marks": self._marks(figure)} if self.is_marked else {}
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
    return tuple(
        piece if piece.name == name else replace(piece, name=name)
        for piece, name in zip(pieces, names, strict=True)
    )
