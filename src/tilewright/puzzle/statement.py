"""What a user states: a region, pieces and a goal."""

import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, InitVar, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError, about, choose, warn
from tilewright.geometry import isometries
from tilewright.geometry.discretise import Shape
from tilewright.geometry.surface import Wrap
from tilewright.limits import require
from tilewright.puzzle.free.box_shapes import is_packing
from tilewright.puzzle.free.choice import FREE, lattice_named, lattice_of
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.image import Image, palette_of
from tilewright.puzzle.labels import Match, checked_label, checked_match
from tilewright.puzzle.lattice.marks import Words
from tilewright.puzzle.piece import Piece, distinct_names
from tilewright.puzzle.protocol import AnyPuzzle


@dataclass(frozen=True, eq=False, repr=False)
class Puzzle(AnyPuzzle):
    """A region, and pieces to lay in it. The keywords are those of the puzzle file.

    A shape is a shapely polygon or multipolygon, a list of cells, or the text of a drawing.

    Args:
        region: The shape to be tiled, or a picture from `from_image`.
        pieces: The pieces. A bare shape among them is a piece with the defaults.
        lattice: square, quarter-square, triangle, drafter, hexagon, cube, sphere or free. Left
            out, it is square if the shapes lie on the unit squares, and otherwise free.
        moves: How the pieces may move: flip, turn, upright or slide. Flat ones flip unless told,
            and solid ones turn.
        goal: cover, pack, max-area, max-value, min-pieces, min-cost or min-sheets.
        name: What messages and files call it.
        source: Where it comes from.
        optional: The part of the region that may stay empty.
        symmetry: One or more symmetries that every tiling must have, such as "half-turn".
        cell_size: With this, the region is a real outline that is cut into cells of this side.
        rule: Which cells of such an outline are taken: inside, centres or touching.
        overhang: Whether a piece may stick out of the region, to be cut there.
        rules: Conditions on a tiling, each a table such as `{"meet": 3}`.
        wrap: The sides that are joined: "x", "y", both, or the translations themselves.
        coloured: Whether the characters of a drawing are colours. Also `colored`.
        colours: The colours of the region's cells. Also `colors`.
        lies_on: For a piece's colour, the region's colours on which it may lie.
        match: Which labels of sides go together: "case" pairs A with a, and "equal" A with A.
            Or the pairs, as in [("head", "tail"), ("grass",)], where grass matches itself.
        border: The label that every side on the region's outline must show.
        tolerance: On the lattice free, points this near are one. By default it is 1/10,000 of the
            region's diagonal.
        fit: On the lattice free, whether to scale the region to the pieces' area.
        spacing: The least distance between packed rectangles or boxes, such as a saw's kerf.
        margin: Their least distance from the region's outline.

    Example:
        >>> puzzle = tw.Puzzle(tw.rectangle(20, 3), tw.polyominoes(5))
        >>> tw.count(puzzle)
        8
    """

    region: Shape | str
    pieces: Sequence[Piece]
    lattice: str = None  # type: ignore[assignment]  # it is settled at once
    _: KW_ONLY
    moves: str | None = None
    goal: str = "cover"
    name: str = "puzzle"
    source: str = ""
    optional: Shape | None = None
    symmetry: str | Sequence[str] = ()
    cell_size: float | None = None
    rule: str = "inside"
    overhang: bool = False
    rules: Sequence[Mapping[str, Any]] = ()
    wrap: Wrap = ()
    coloured: bool = False
    colours: Words | None = None
    lies_on: Mapping[str, Words] = field(default_factory=dict)
    match: Match = "case"
    border: str | None = None
    tolerance: float | None = None
    fit: bool = False
    spacing: float | None = None
    margin: float | None = None
    colored: InitVar[bool] = False
    colors: InitVar[Words | None] = None

    def __post_init__(self, colored: bool, colors: Words | None) -> None:
        settle = partial(object.__setattr__, self)
        settle("coloured", self.coloured or colored)
        settle("colours", self.colours if colors is None else colors)
        settle("match", checked_match(self.match))
        settle("goal", choose("goal", self.goal, GOALS))
        settle("pieces", _named(self.pieces))
        if isinstance(self.region, Image):
            self._read_image(self.region)
        if not isinstance(self.overhang, bool | np.bool_):
            raise InputError(f"overhang is true or false, not {self.overhang!r}")
        is_one_rule = isinstance(self.rules, Mapping | str)
        settle("rules", (self.rules,) if is_one_rule else tuple(self.rules))
        if self.border is not None:
            with about("border"):
                settle("border", checked_label(self.border))
        names = [self.symmetry] if isinstance(self.symmetry, str) else self.symmetry
        settle("symmetry", tuple(choose("symmetry", name, isometries.NAMED) for name in names))
        lattice, cause = lattice_of(self)
        settle("lattice", lattice)
        if cause is None:
            self._become_kind()
            return
        with about(f"{cause}, so the lattice is free"):
            self._become_kind()
        warn(f"{cause}, so the lattice is free")

    def _read_image(self, image: Image) -> None:
        """From here on the region is a list of cells, with their colours."""
        palette = palette_of(self.pieces, self.coloured)
        with about("image"):
            if self.lattice is not None and lattice_named(self.lattice) != "square":
                raise InputError("its pixels need the square lattice")
            if self.colours is not None or self.cell_size is not None:
                raise InputError("it takes neither colours nor cell_size; width sets its size")
            cells, colours = image.cells_in(palette)
        object.__setattr__(self, "region", cells)
        object.__setattr__(self, "colours", colours)

    def _become_kind(self) -> None:
        # Users call one constructor, and get the subclass for the kind that they have stated.
        # A copy by `dataclasses.replace` passes through here too, and so may change its kind.
        kind = pkgutil.resolve_name(f"tilewright.puzzle.{self._kind_class()}")
        object.__setattr__(self, "__class__", kind)
        self.read_shapes()

    def _kind_class(self) -> str:
        """The kinds build on this class, so they are found by name."""
        if is_packing(self):
            return "free.packing:PackingPuzzle"
        if self.lattice == FREE:
            return "free.cover:DissectionPuzzle"
        return "lattice.puzzle:LatticePuzzle"

    def read_shapes(self) -> None:
        """Each kind settles here what the shapes mean to it, or raises InputError."""
        raise NotImplementedError

    @cached_property
    def names(self) -> list[str]:
        return [piece.name for piece in self.pieces]

    @cached_property
    def counts(self) -> np.ndarray:
        return np.array([piece.bounds(GOALS[self.goal].copies) for piece in self.pieces], float)

    @cached_property
    def pinned(self) -> np.ndarray:
        return np.array([piece.fixed for piece in self.pieces])

    @cached_property
    def costs(self) -> np.ndarray:
        return np.array([piece.cost for piece in self.pieces], dtype=float)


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
