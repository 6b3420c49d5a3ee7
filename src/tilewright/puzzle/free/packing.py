"""A `Puzzle` of rectangles or boxes in real units, which lie anywhere parallel to the axes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from tilewright.errors import InputError, WrongTiling, about, choose, quoted
from tilewright.geometry.discretise import Shape
from tilewright.geometry.lattice import UPRIGHT_IS_FOR_SOLIDS
from tilewright.geometry.looks import Isometry, Looks
from tilewright.geometry.notations import cuboid, from_wkt
from tilewright.model.costs import total
from tilewright.model.model import Model
from tilewright.puzzle.free import box_shapes, packing_model
from tilewright.puzzle.free.box_shapes import Measures
from tilewright.puzzle.free.box_verify import BoxVerifier
from tilewright.puzzle.free.choice import FREE
from tilewright.puzzle.free.decimals import number_text, size_text
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.piece import MOVES
from tilewright.puzzle.protocol import SavedPlacement, Shrunk, Tiling
from tilewright.puzzle.statement import Puzzle
from tilewright.puzzle.writer import Table, fields, stated


class PackingPuzzle(Puzzle):
    """A position is a piece's least corner, in `measures.unit`, and perhaps its sheet."""

    kind = "packing"
    area_lost = 0.0
    measures: Measures

    def __repr__(self) -> str:
        return f"<Puzzle {self.name!r}: {size_text(self.extent)}, {len(self.pieces)} pieces>"

    def read_shapes(self) -> None:
        settle = partial(object.__setattr__, self)
        if keys := box_shapes.lattice_keys(self):
            raise InputError(f"a packing of rectangles or boxes in real units takes no {keys[0]}")
        settle("measures", box_shapes.measures(self))
        default = "turn" if self.dimension == 3 else "flip"
        settle("moves", choose("moves", self.moves or default, MOVES))
        if self.dimension == 2 and "upright" in self._moves:
            raise InputError(UPRIGHT_IS_FOR_SOLIDS)
        if GOALS[self.goal].covers and (self.measures.spacing or self.measures.margin):
            raise InputError(
                f"the goal {self.goal} leaves no room for a spacing or a margin; "
                "give the goal pack, max-area, max-value or min-sheets"
            )
        if self.many_sheets:
            self._require_cut_list()
        try:
            self.tiling(self.fixed_table(), partial=True)
        except WrongTiling as fault:
            raise InputError(f"among the fixed pieces, {fault}") from None

    def _require_cut_list(self) -> None:
        for piece, (least, most) in zip(self.pieces, self.counts.tolist(), strict=True):
            with about(f"piece {quoted(piece.name)}"):
                if piece.fixed:
                    raise InputError("min-sheets fixes no piece; cut a hole in the region instead")
                if least != most:
                    raise InputError("min-sheets uses every copy, so count must be one number")

    # What follows from the shapes.

    @property
    def dimension(self) -> int:
        return int(self.measures.drawn.shape[2])

    @property
    def is_flat(self) -> bool:
        return self.dimension == 2

    @property
    def many_sheets(self) -> bool:
        return GOALS[self.goal].measure == "sheets"

    @property
    def axes(self) -> tuple[str, ...]:
        corner = ("x", "y", "z")[: self.dimension]
        return (*corner, "sheet") if self.many_sheets else corner

    @property
    def _moves(self) -> list[str | None]:
        return [None if piece.fixed else piece.moves or self.moves for piece in self.pieces]

    @cached_property
    def sizes(self) -> tuple[np.ndarray, ...]:
        """By piece and orientation, its length along each axis, in the unit of positions."""
        sides = np.diff(self.measures.drawn, axis=1)[:, 0] // self.measures.step
        return tuple(map(box_shapes.orientations, sides.tolist(), self._moves))

    @cached_property
    def areas(self) -> np.ndarray:
        """In the user's units, squared or cubed."""
        cell = Fraction(10) ** (-self.measures.unit.places * self.dimension)
        return np.array([float(math.prod(sizes[0].tolist()) * cell) for sizes in self.sizes])

    @cached_property
    def weights(self) -> np.ndarray | None:
        measure = GOALS[self.goal].measure
        by_measure = {
            "cells": self.areas,
            "cost": [piece.cost for piece in self.pieces],
            "pieces": np.ones(len(self.pieces)),
            "sheets": np.zeros(len(self.pieces)),
        }
        return np.array(by_measure[measure], dtype=float) if measure else None

    @cached_property
    def outline(self) -> shapely.Geometry:
        """The region in the user's units; a box as it is seen from above."""
        region, fine = self.measures.region, self.measures.fine
        if isinstance(region, np.ndarray):
            return shapely.box(*fine.length(region[:, :2]).ravel())
        return shapely.transform(region, fine.length)

    @cached_property
    def corners(self) -> np.ndarray:
        """The least and greatest corner of the region, in the user's units."""
        if self.is_flat:
            return np.reshape(self.outline.bounds, (2, 2))
        return self.measures.fine.length(self.measures.region)

    @property
    def extent(self) -> np.ndarray:
        fine = self.measures.fine
        return fine.length(np.diff(fine.count(self.corners), axis=0)[0])

    @property
    def room(self) -> float:
        return float(self.outline.area if self.is_flat else self.extent.prod())

    @cached_property
    def looks(self) -> Looks:
        """Each orientation of each piece is its own look: no two packings count as alike."""
        shape = len(self.sizes), max(map(len, self.sizes))
        look = np.arange(math.prod(shape)).reshape(shape)
        anchor = np.zeros((*shape, len(self.axes)), dtype=np.int64)
        return Looks(look, anchor, np.ones(look.size, dtype=np.int64), stride=1)

    @cached_property
    def isometries(self) -> list[Isometry]:
        identity = np.eye(len(self.axes), dtype=np.int64)
        return [Isometry(identity, 0 * identity[0], self.looks.look.ravel())]

    # Encoding and decoding.

    def encode(self) -> Model:
        geometry = packing_model.geometry_of(self)
        model = self._model(geometry, partial(packing_model.encoding, self, geometry), True)
        return packing_model.completed(model, geometry)

    def decode(
        self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool = False
    ) -> list[Tiling]:
        ends = np.searchsorted(owners, np.arange(total + 1)).tolist()
        return [self._verified(table[start:end], partial) for start, end in pairwise(ends)]

    def _verified(self, table: np.ndarray, partial: bool) -> Tiling:
        sheets = self.sheets(table)
        boxes = self._whole_boxes(table) * self.measures.step
        self._verifier.check(table[:, 0], boxes, sheets, partial)
        objective = None if self.weights is None else total(self.weights[table[:, 0]])
        if self.many_sheets:
            objective = len(np.unique(sheets))
        return Tiling(self, table, partial, objective)

    @cached_property
    def _verifier(self) -> BoxVerifier:
        read, covers = self.measures, GOALS[self.goal].covers
        return BoxVerifier(
            read.region,
            self.names,
            read.drawn,
            self._moves,
            self.counts,
            read.spacing,
            read.margin,
            covers,
        )

    # Where a placement lies.

    def sheets(self, table: np.ndarray) -> np.ndarray:
        return table[:, -1] if self.many_sheets else np.zeros(len(table), dtype=np.int64)

    @cached_property
    def _size_table(self) -> np.ndarray:
        table = np.zeros((len(self.sizes), max(map(len, self.sizes)), self.dimension), np.int64)
        for row, sizes in zip(table, self.sizes, strict=True):
            row[: len(sizes)] = sizes
        return table

    def _whole_boxes(self, table: np.ndarray) -> np.ndarray:
        low = table[:, 2 : 2 + self.dimension].astype(np.int64)
        return np.stack([low, low + self._size_table[table[:, 0], table[:, 1]]], axis=1)

    def boxes(self, table: np.ndarray) -> np.ndarray:
        """Each placement's least and greatest corner, in the user's units."""
        return self.measures.unit.length(self._whole_boxes(table))

    def placed_sizes(self, table: np.ndarray) -> np.ndarray:
        return self.measures.unit.length(self._size_table[table[:, 0], table[:, 1]])

    def positions(self, table: np.ndarray) -> np.ndarray:
        if not self.measures.unit.places:
            return table[:, 2:]
        return np.column_stack([self.boxes(table)[:, 0], table[:, 2 + self.dimension :]])

    def centroids(self, table: np.ndarray) -> np.ndarray:
        return np.asarray(self.boxes(table).mean(axis=1))

    def placed_shape(self, piece: int, orientation: int, *position: int) -> shapely.Geometry:
        if not self.is_flat:
            raise InputError("a placement of a box has no flat shape; use its box")
        return shapely.box(*self.boxes(np.array([[piece, orientation, *position]])).ravel())

    def describe(self, piece: int, orientation: int) -> str:
        return size_text(self.placed_sizes(np.array([[piece, orientation]]))[0]).replace("×", " x ")

    def describe_cells(self, centres: np.ndarray) -> list[str]:
        points = self.positions(np.pad(centres, ((0, 0), (2, 0))))
        return [f"the point ({', '.join(map(number_text, point))})" for point in points.tolist()]

    def describe_bare(self, cell: int) -> str:
        return "no piece can cover a part of the region"

    # Files.

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        box = self.boxes(np.array([[piece, orientation, *position]])).ravel().tolist()
        sheet = {"sheet": position[-1]} if self.many_sheets else {}
        if not self.is_flat:
            return {"box": [int(n) if n.is_integer() else n for n in box], **sheet}
        x0, y0, x1, y1 = map(number_text, box)
        return {
            "wkt": f"POLYGON (({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))",
            **sheet,
        }

    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        read, box = self.measures, self._saved_box(saved)
        if not (np.abs(box) < read.fine.length(10**15)).all():
            raise WrongTiling("it is outside the region")
        low, high = read.fine.count(box)
        matching = np.flatnonzero((self.sizes[piece] * read.step == high - low).all(axis=1))
        if not len(matching):
            raise WrongTiling("its shape is not an allowed move of the piece")
        if (low % read.step).any():
            step = number_text(float(read.unit.length(1)))
            raise InputError(
                f"its position must be a multiple of {step}, as the puzzle's sizes are"
            )
        if saved.sheet and not self.many_sheets:
            raise WrongTiling(f"it is on sheet {saved.sheet}, but the goal has only one")
        if self.many_sheets and (saved.sheet is None or not 0 <= saved.sheet < 2**31):
            raise InputError("it needs a sheet, numbered from 0")
        sheet = [saved.sheet or 0] if self.many_sheets else []
        return [piece, int(matching[0]), *(low // read.step).tolist(), *sheet]

    def _saved_box(self, saved: SavedPlacement) -> np.ndarray:
        if not self.is_flat:
            if saved.box is None or len(saved.box) != 6:
                raise InputError("it needs box = [x0, y0, z0, x1, y1, z1]")
            return np.reshape(saved.box, (2, 3))
        if saved.wkt is None:
            raise InputError("it has no wkt")
        shape = from_wkt(saved.wkt)
        if shape.is_empty or not shape.is_valid or not shape.equals(shape.envelope):
            raise WrongTiling("its shape is not an allowed move of the piece")
        return np.reshape(shape.bounds, (2, 2))

    def file_table(self) -> Table:
        fine, region = self.measures.fine, _box_table(self.corners)
        if self.is_flat and not self.outline.equals(self.outline.envelope):
            region = {"wkt": shapely.to_wkt(self.outline, rounding_precision=-1)}
        pieces = []
        for piece, box in zip(self.pieces, self.measures.drawn, strict=True):
            shape = _box_table(fine.length(box if piece.fixed else box - box[0]))
            rest = fields(piece, "count moves cost fixed")
            pieces.append(stated({"name": piece.name} | shape | rest))
        keys = "name source lattice moves goal spacing margin"
        return fields(self, keys) | {"region": stated(region), "pieces": pieces}

    # Related puzzles.

    def fixed_table(self) -> np.ndarray:
        pieces = np.flatnonzero(self.pinned)
        corners = self.measures.drawn[pieces, 0] // self.measures.step
        return np.column_stack([pieces, 0 * pieces, corners]).reshape(-1, 2 + len(self.axes))

    def shrunk(self, keeps_every_tiling: bool) -> Shrunk | None:
        """A cover with too many cells may be counted once its common factor is divided out."""
        read = self.measures
        if self.lattice == FREE or not (keeps_every_tiling and GOALS[self.goal].covers):
            return None
        points = shapely.get_coordinates(self.outline) if self.is_flat else self.corners
        origin, drawn = self.corners[0].astype(np.int64), read.drawn // read.step
        drawn = drawn - np.where(self.pinned[:, None], origin, drawn[:, 0])[:, None]
        factor = int(np.gcd.reduce(np.r_[(points - origin).astype(np.int64).flat, drawn.flat]))
        if factor == 1:
            return None
        region: Shape = shapely.transform(self.outline, lambda xy: (xy - origin[:2]) / factor)
        if not self.is_flat:
            region = cuboid(*self.extent / factor)
        shapes = [_box_shape(box // factor) for box in drawn]
        pieces = [replace(p, shape=shape) for p, shape in zip(self.pieces, shapes, strict=True)]
        small = replace(self, region=region, pieces=pieces)

        def enlarged(table: np.ndarray) -> np.ndarray:
            boxes = small.boxes(table).astype(np.int64) * factor + origin
            pairs = zip(table[:, 0].tolist(), (boxes[:, 1] - boxes[:, 0]).tolist(), strict=True)
            turns = [self.sizes[piece].tolist().index(sides) for piece, sides in pairs]
            return np.column_stack([table[:, 0], turns, boxes[:, 0]])

        return Shrunk(small, factor, 1, enlarged)

    def looser_puzzles(self) -> Iterator[tuple[str, Puzzle]]:
        if {"slide", "upright"} & set(self._moves):
            pieces = [replace(piece, moves=None) for piece in self.pieces]
            yield "every piece may be turned", replace(self, moves="turn", pieces=pieces)
        if self.spacing:
            yield "there is no spacing", replace(self, spacing=None)
        if self.margin:
            yield "there is no margin", replace(self, margin=None)


def _box_shape(corners: np.ndarray) -> Shape:
    if corners.shape[1] == 2:
        return shapely.box(*corners.ravel())
    sides = cuboid(*(corners[1] - corners[0]).tolist())
    return list(map(tuple, np.asarray(sides) + corners[0])) if corners[0].any() else sides


def _box_table(corners: np.ndarray) -> Table:
    """The keys of a puzzle file for a rectangle or a box."""
    if not corners[0].any():
        return {"rectangle" if corners.shape[1] == 2 else "box": corners[1]}
    if corners.shape[1] == 2:
        return {"wkt": shapely.to_wkt(shapely.box(*corners.ravel()), rounding_precision=-1)}
    raise InputError("a puzzle file cannot state a box that does not start at the origin")
