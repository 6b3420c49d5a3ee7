"""A `Puzzle` whose shapes lie on a lattice."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tilewright.errors import InputError, about, choose, quoted
from tilewright.geometry import lattices
from tilewright.geometry.approximate import RULES, approximate
from tilewright.geometry.discretise import Fit, as_drawn, discretise
from tilewright.geometry.figure import Figure
from tilewright.geometry.parts import is_flat
from tilewright.puzzle.lattice import ambiguity, file_table, fixing, loosening, shrinking
from tilewright.puzzle.lattice.kind import LatticeKind
from tilewright.puzzle.lattice.marks import (
    Marker,
    undrawn,
)
from tilewright.puzzle.piece import MOVES, Piece
from tilewright.puzzle.protocol import Shrunk, TextFormat
from tilewright.puzzle.saved import sizes
from tilewright.puzzle.statement import Puzzle


class LatticePuzzle(Puzzle, LatticeKind):
    """Shapes are checked against the lattice at once, but cut into cells only when needed."""

    kind = "lattice"

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}: {self.figure.size} cells, {len(self.pieces)} pieces>"

    def read_shapes(self) -> None:
        settle = partial(object.__setattr__, self)
        lattice = lattices.lattice(self.lattice)
        settle("lattice", lattice.name)
        default = "turn" if lattice.dimension == 3 else "flip"
        settle("moves", choose("moves", self.moves or default, MOVES))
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
        settle("rule", choose("rule", self.rule, RULES))
        if self.overhang:
            self._require_cuttable()
        # So that a fault in any of these is told now:
        _ = self.optional is not None and self.required, self.surface, self.conditions, self.suits
        if self.is_marked:
            ruled = {choose("colour", str(colour), self.mark_names) for colour in self.lies_on}
            ambiguity.require_spelt_alike(
                self.mark_names, self.figure, fronts, self.border, self.match, ruled
            )

    def _require_cuttable(self) -> None:
        obstacles = {
            "solids": self.frame.lattice.dimension == 3,
            "wrap": len(self.surface.joins) > 0,
            "pieces with colours or sides": self.is_marked,
            "the goal max-area, as a piece's area is not what it covers": self.goal == "max-area",
        }
        for obstacle, is_present in obstacles.items():
            if is_present:
                raise InputError(f"overhang cannot be used with {obstacle}")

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

    def text_format(self, opening: str) -> TextFormat | None:
        return sizes.text_format(self, opening)

    def file_table(self) -> dict[str, Any]:
        return file_table.of(self, self.frame.lattice, self.conditions)

    def shrunk(self, keeps_every_tiling: bool) -> Shrunk | None:
        return shrinking.shrunk(self, keeps_every_tiling)

    def with_fixed(self, table: np.ndarray) -> Puzzle:
        return replace(self, pieces=fixing.pieces_with_fixed(self, table))

    def looser_puzzles(self) -> Iterator[tuple[str, Puzzle]]:
        return loosening.looser_puzzles(self, self.conditions, self.figure.marks is not None)

    def partial_covers(self) -> Puzzle | None:
        return None if self.overhang else loosening.partial_covers(self)
