"""A `Puzzle` on the lattice `free` whose pieces must cover the region: a dissection."""

import math
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError, WrongTiling, about, choose, quoted
from tilewright.geometry.cleaning import cleaned
from tilewright.geometry.congruence import congruences
from tilewright.geometry.looks import Isometry
from tilewright.geometry.notations import from_wkt
from tilewright.geometry.places import Places
from tilewright.geometry.rings import area, perimeter, rings_of
from tilewright.model.costs import total as total_cost
from tilewright.model.dissection import Dissection
from tilewright.model.encoding import Encoding
from tilewright.model.model import Model
from tilewright.puzzle.free import cover_shapes
from tilewright.puzzle.free.box_shapes import lattice_keys
from tilewright.puzzle.free.cover_looks import PlaceLooks
from tilewright.puzzle.free.cover_verify import Verifier, laid, valid
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.piece import Piece, as_count
from tilewright.puzzle.protocol import SavedPlacement, Tiling
from tilewright.puzzle.statement import Puzzle
from tilewright.puzzle.writer import fields, stated

MOVES = ("flip", "turn", "slide")
KEYS = ("region", "pieces", "lattice", "moves", "goal", "name", "source", "tolerance", "fit")


class FreeTiling(Tiling):
    puzzle: "DissectionPuzzle"

    def __repr__(self) -> str:
        return f"<Tiling of {self.puzzle.name!r}: {len(self.table)} pieces>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, FreeTiling):
            return NotImplemented
        places = Places(self.puzzle.geometry.tolerance)
        return self.puzzle.names == other.puzzle.names and self._laid(places) == other._laid(places)

    def __hash__(self) -> int:
        """Of the pieces alone, since places that are equal may differ in their digits."""
        return hash(tuple(sorted(self.table[:, 0].tolist())))

    def _laid(self, places: Places) -> set[tuple[int, int]]:
        numbers = map(places.number, self.puzzle.geometry.marks_at(self.table))
        return set(zip(self.table[:, 0].tolist(), numbers, strict=True))


class DissectionPuzzle(Puzzle):
    kind = "dissection"
    axes = ("x", "y", "angle")
    area_lost = 0.0
    is_flat = True
    outline: shapely.Geometry
    """The region, as valid polygons."""
    shapes: list[shapely.Geometry]
    """By piece, as valid polygons in the region's scale."""
    geometry: Dissection

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}: area {self.outline.area:.6g}, {len(self.pieces)} pieces>"

    def read_shapes(self) -> None:
        settle = partial(object.__setattr__, self)
        settle("moves", choose("moves", self.moves or "flip", MOVES))
        if unused := lattice_keys(self, KEYS):
            raise InputError(f"the key {unused[0]} is about cells, and the lattice free has none")
        moves: list[str | None] = []
        for piece in self.pieces:
            with about(f"piece {quoted(piece.name)}"):
                moves.append(
                    None if piece.fixed else choose("moves", piece.moves or str(self.moves), MOVES)
                )
        read = cover_shapes.read(
            self.region, self.pieces, moves, self.counts, self.tolerance, self.fit
        )
        settle("outline", valid(read.region))
        settle("shapes", list(map(valid, read.pieces)))
        settle("geometry", read.geometry)

    @cached_property
    def areas(self) -> np.ndarray:
        return np.array([area(rings) for rings in self.geometry.shapes])

    @property
    def room(self) -> float:
        return area(self.geometry.region) + self._area_doubt

    @property
    def least_covered(self) -> float:
        return area(self.geometry.region) - self._area_doubt

    @cached_property
    def _area_doubt(self) -> float:
        """Each area may be off by the tolerance all along its outline."""
        outlines = np.array([perimeter(rings) for rings in self.geometry.shapes])
        longest = (outlines / self.areas).max() * self.outline.area
        return float(self.geometry.tolerance * (self.outline.length + longest))

    @cached_property
    def weights(self) -> np.ndarray | None:
        measure = GOALS[self.goal].measure
        costs = [piece.cost if measure == "cost" else 1 for piece in self.pieces]
        return np.array(costs, float) if measure else None

    def encode(self) -> Model:
        return self._model(self.geometry, partial(getattr, self, "_encoding"), is_plain=True)

    @cached_property
    def _encoding(self) -> Encoding:
        from tilewright.puzzle.free.cover_encoding import encoding  # it loads the search

        return encoding(self.geometry, self.counts)

    @cached_property
    def looks(self) -> PlaceLooks:
        return PlaceLooks.of(self.geometry, self._encoding.table)

    @cached_property
    def isometries(self) -> list[Isometry]:
        return list(map(self.looks.isometry, self.geometry.isometries(self.counts)))

    def decode(
        self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool = False
    ) -> list[FreeTiling]:
        ends = np.searchsorted(owners, np.arange(total + 1)).tolist()
        tilings = []
        for own in (table[start:end] for start, end in pairwise(ends)):
            self._verifier.check(
                np.column_stack([own[:, :2], own[:, 2:] * self.geometry.units]), partial
            )
            worth = None if self.weights is None else total_cost(self.weights[own[:, 0]])
            tilings.append(FreeTiling(self, own, partial, worth))
        return tilings

    @cached_property
    def _verifier(self) -> Verifier:
        geometry = self.geometry
        pieces = self.shapes, geometry.centroids, geometry.moves, self.names, self.counts
        return Verifier(self.outline, *pieces, geometry.tolerance)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_verifier"}

    @cached_property
    def digits(self) -> int:
        """After the decimal point: enough for a tenth of the tolerance."""
        return 1 - math.floor(math.log10(self.geometry.tolerance))

    def positions(self, table: np.ndarray) -> np.ndarray:
        return (table[:, 2:] * self.geometry.units).round(self.digits + 5) + 0.0

    def turns(self, table: np.ndarray) -> list[str]:
        """In degrees."""
        ways = zip(table[:, 1].tolist(), self.positions(table)[:, 2].tolist(), strict=True)
        return [f"{angle:.9g} flipped" if flipped else f"{angle:.9g}" for flipped, angle in ways]

    def centroids(self, table: np.ndarray) -> np.ndarray:
        return self.positions(table)[:, :2]

    def placed_shape(self, piece: int, orientation: int, *position: int) -> shapely.Geometry:
        x, y, degrees = position * self.geometry.units
        shape = laid(self.shapes[piece], self.geometry.centroids[piece], orientation, x, y, degrees)
        # Rounding keeps 3 from showing as 2.9999999999999996.
        shape = shapely.transform(shape, lambda points: points.round(self.digits + 7) + 0.0)
        return shapely.orient_polygons(shape if shape.is_valid else valid(shape))

    def describe(self, piece: int, orientation: int) -> str:
        return shapely.to_wkt(self.placed_shape(piece, orientation, 0, 0, 0), self.digits + 5)

    def describe_cells(self, centres: np.ndarray) -> list[str]:
        if common := self.geometry.common_lattice:
            points = common.outward(centres)
            centres = np.column_stack([points.real, points.imag])
        places = (centres.round(self.digits) + 0.0).tolist()
        return [f"the point ({x:.12g}, {y:.12g})" for x, y in places]

    def describe_bare(self, cell: int) -> str:
        return f"no piece can cover {self.describe_cells(self._encoding.centres[[cell]])[0]}"

    def remarks(self) -> list[str]:
        remarks = [f"that holds within the tolerance {self.geometry.tolerance:.3g}"]
        least, most = self.counts.T
        if np.array_equal(least, most) and least.any() and not self.pinned.any():
            scale = math.sqrt(least @ self.areas / self.outline.area)
            if abs(scale - 1) * math.sqrt(self.outline.area) > self.geometry.tolerance / 2:
                remarks.append(f"the areas would agree with the region scaled by {scale:.6g}")
        return remarks

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        wkt = shapely.to_wkt(self.placed_shape(piece, orientation, *position), -1)
        angle = self.positions(np.array([[piece, orientation, *position]]))[0, 2]
        return {"wkt": wkt, "flipped": bool(orientation), "angle": float(angle)}

    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        if saved.wkt is None:
            raise InputError("it has no wkt")
        geometry, shape = self.geometry, cover_shapes.polygons("wkt", from_wkt(saved.wkt))
        rings, moves = (
            cleaned(rings_of(shape), geometry.tolerance),
            geometry.moves[piece] or "slide",
        )
        motions = list(congruences(geometry.shapes[piece], rings, geometry.tolerance, moves))
        if not motions:
            raise WrongTiling("its shape is not an allowed move of the piece")
        motion = min(motions, key=lambda each: each.flipped != saved.flipped)
        return list(geometry.placement(piece, motion).tolist())

    def file_table(self) -> dict[str, Any]:
        def written(shape: Any) -> dict[str, str]:
            return {"wkt": shapely.to_wkt(cover_shapes.polygons("shape", shape), -1)}

        pieces = [
            stated(
                {"name": piece.name}
                | written(piece.shape)
                | fields(piece, "count moves cost fixed")
            )
            for piece in self.pieces
        ]
        region = written(self.region) | ({"fit": True} if self.fit else {})
        keys = fields(self, "name source lattice moves goal tolerance")
        return keys | {"region": region, "pieces": pieces}

    def fixed_table(self) -> np.ndarray:
        return self.geometry.fixed

    def with_fixed(self, table: np.ndarray) -> "DissectionPuzzle":
        """A fixed copy of a repeated piece becomes a piece of its own: "L#2", "L#3"…"""
        pieces: list[Piece] = []
        for number, (piece, left) in enumerate(
            zip(self.pieces, self.copies_left(table), strict=True)
        ):
            rows = table[table[:, 0] == number].tolist()
            if not rows:
                pieces.append(piece)
            elif left[1]:
                pieces.append(replace(piece, count=as_count(left)))
            for row in rows:
                pieces.append(
                    Piece(self.placed_shape(*row), piece.name, cost=piece.cost, fixed=True)
                )
        return replace(self, pieces=pieces, fit=self.fit and not all(p.fixed for p in pieces))
