"""The geometry of a dissection: polygons that are to cover a region, at any place and angle.

A placement is a row of whole numbers: the piece, whether it is flipped, x, y and an angle. The
piece is mirrored from left to right if it is flipped, and turned anticlockwise by the angle. Its
centroid then lies at (x, y). `Dissection.units` says how much 1 is in each of the last three.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tilewright.errors import InputError
from tilewright.geometry.cleaning import cleaned
from tilewright.geometry.common_lattice import CommonLattice, common_lattice
from tilewright.geometry.congruence import congruences
from tilewright.geometry.places import Places, marks_of
from tilewright.geometry.rings import Motion, Rings, area, centroid, edges_of, perimeter
from tilewright.model.geometry import Geometry
from tilewright.stopping import stop_if_unwanted


class Kind(NamedTuple):
    """Loose pieces that can stand in for one another: they are congruent and move alike."""

    rings: Rings
    moves: str
    """Never "flip" for a shape that is its own mirror image."""
    members: list[tuple[int, Motion]]
    """Each piece, and the motion that lays it on `rings`."""


@dataclass(frozen=True, eq=False)
class Dissection(Geometry):
    """All its polygons are clean; see `geometry.cleaning`."""

    region: Rings
    drawn_hole: Rings
    """The region's rings and, reversed, those of the fixed pieces. These alone are not clean."""
    shapes: list[Rings]
    """By piece, as drawn."""
    moves: list[str | None]
    """By piece: "flip", "turn" or "slide"; None for a piece that is fixed where it is drawn."""
    tolerance: float

    def hole_at(self, tolerance: float) -> Rings | None:
        """What the fixed pieces leave of the region; None if they overlap or stick out."""
        try:
            return cleaned(self.drawn_hole, tolerance)
        except InputError:
            return None

    @cached_property
    def hole(self) -> Rings | None:
        return self.hole_at(self.tolerance)

    @property
    def fixed_clash(self) -> bool:
        return self.hole is None

    @cached_property
    def units(self) -> np.ndarray:
        """Of x and y in the region's coordinates, and of the angle in degrees."""
        reach = np.abs(edges_of(self.region)[0]).max()
        grain = 10.0 ** (math.ceil(math.log10(reach)) - 14)
        return np.array([grain, grain, 1e-12])

    @cached_property
    def centroids(self) -> np.ndarray:
        """By piece, as drawn."""
        return np.array([centroid(rings) for rings in self.shapes])

    def table(
        self, piece: np.ndarray, flipped: np.ndarray, turn: np.ndarray, shift: np.ndarray
    ) -> np.ndarray:
        """The placements of pieces that are moved so, as in `Motion`."""
        drawn = self.centroids[piece]
        centre = np.where(flipped, -drawn.conj(), drawn) * turn + shift
        return self.centred(piece, flipped, turn, centre)

    def centred(
        self, piece: np.ndarray, flipped: np.ndarray, turn: np.ndarray, centre: np.ndarray
    ) -> np.ndarray:
        """The placements of pieces that are flipped and turned so, with these centroids."""
        degrees = np.degrees(np.angle(turn)).round(11) % 360
        position = np.column_stack([centre.real, centre.imag, degrees]) / self.units
        return np.column_stack([piece, flipped, position.round().astype(np.int64)])

    def placement(self, piece: int, motion: Motion) -> np.ndarray:
        return self.table(*(np.array([value]) for value in (piece, *motion)))[0]

    def motions(self, table: np.ndarray) -> list[Motion]:
        """By placement, what moves its piece there."""
        x, y, degrees = (table[:, 2:] * self.units).T
        flipped, drawn = table[:, 1] > 0, self.centroids[table[:, 0]]
        turn = np.exp(1j * np.radians(degrees))
        shift = x + 1j * y - np.where(flipped, -drawn.conj(), drawn) * turn
        return list(map(Motion, flipped.tolist(), turn.tolist(), shift.tolist()))

    @cached_property
    def marks(self) -> list[np.ndarray]:
        """By piece, as drawn; see `geometry.places`."""
        return [marks_of(rings) for rings in self.shapes]

    def marks_at(self, table: np.ndarray) -> list[np.ndarray]:
        pieces = table[:, 0].tolist()
        return [move(self.marks[k]) for k, move in zip(pieces, self.motions(table), strict=True)]

    def without(self, table: np.ndarray) -> "Dissection":
        """With these placements cut out of the region."""
        moved = zip(table[:, 0].tolist(), self.motions(table), strict=True)
        cuts = [ring[::-1] for piece, move in moved for ring in move.of_rings(self.shapes[piece])]
        return replace(self, drawn_hole=[*self.drawn_hole, *cuts])

    @cached_property
    def fixed(self) -> np.ndarray:
        """The placements of the fixed pieces."""
        pieces = np.flatnonzero([moves is None for moves in self.moves])
        return self.table(pieces, np.zeros(len(pieces), bool), np.ones(len(pieces)), 0 * pieces)

    @cached_property
    def common_lattice(self) -> CommonLattice | None:
        """A lattice that every tiling of the hole must keep to, if there is one."""
        return common_lattice(self.hole or [], self.shapes, self.moves, self.tolerance)

    @property
    def columns_need_search(self) -> bool:
        return self.common_lattice is None

    @cached_property
    def kinds(self) -> list[Kind]:
        kinds: list[Kind] = []
        sizes = np.full(len(self.shapes), np.inf)
        for piece, (rings, moves) in enumerate(zip(self.shapes, self.moves, strict=True)):
            stop_if_unwanted()
            if moves is None:
                continue
            if moves == "flip" and self._alike(Motion(True).of_rings(rings), rings, "turn"):
                moves = "turn"
            size, doubt = area(rings), self.tolerance * perimeter(rings)
            for number in np.flatnonzero(np.abs(sizes[: len(kinds)] - size) <= doubt):
                kind = kinds[number]
                if kind.moves == moves and (motion := self._alike(rings, kind.rings, moves)):
                    kind.members.append((piece, motion))
                    break
            else:
                sizes[len(kinds)] = size
                kinds.append(Kind(rings, moves, [(piece, Motion())]))
        return kinds

    def _alike(self, one: Rings, other: Rings, moves: str) -> Motion | None:
        return next(congruences(one, other, self.tolerance, moves), None)

    def isometries(self, counts: np.ndarray) -> list[Motion]:
        """Those that take every tiling to one that the pieces can make too; the identity first.

        `counts` has the least and the most copies of each piece.
        """
        fixed = Places(self.tolerance)
        for marks in self.marks_at(self.fixed):
            fixed.number(marks)
        stock: dict[tuple[float, float], list[Kind]] = defaultdict(list)
        for kind in self.kinds:
            least, most = counts[[piece for piece, _ in kind.members]].sum(axis=0)
            if most and kind.moves != "flip":
                stock[least, most].append(kind)

        def keeps_puzzle(motion: Motion) -> bool:
            if any(fixed.find(motion(marks)) < 0 for marks in fixed.marks):
                return False
            return all(self._has_twin(k, motion, own) for own in stock.values() for k in own)

        found = list(congruences(self.region, self.region, self.tolerance, "flip"))
        found.sort(key=lambda motion: (motion.flipped, abs(motion.turn - 1)))
        return [Motion(), *filter(keeps_puzzle, found[1:])]

    def _has_twin(self, kind: Kind, motion: Motion, others: list[Kind]) -> bool:
        """Whether one of the others can lie wherever the motion takes this kind."""
        if kind.moves == "turn" and not motion.flipped:
            return True
        moved = motion.of_rings(kind.rings)
        return any(
            other.moves == kind.moves and self._alike(moved, other.rings, kind.moves)
            for other in others
        )
