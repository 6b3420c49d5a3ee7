"""A dissection as the search sees it, and the way back from what it finds to the user's pieces.

The search places kinds of piece. Congruent pieces that are listed separately are one kind, so one
tiling that it finds stands for every way to share the kind's places among them.
"""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np
import shapely

from tilewright.geometry.places import Places, marks_of
from tilewright.geometry.rings import Motion, Rings, area, as_pairs
from tilewright.limits import require
from tilewright.model.dissection import Dissection, Kind
from tilewright.solvers.dissection.arrays import Stock
from tilewright.solvers.dissection.kernel import Laid
from tilewright.solvers.dissection.tables import faces_of, problem_of

REACHES = (1.0, 0.5, 1.5)
"""In tolerances, how near points must be for a search to make them one. A true step or gap of
about that size can mislead a search, so "no tiling" is said only when all of these agree."""


def jobs(
    geometry: Dissection, counts: np.ndarray, costs: np.ndarray | None = None
) -> Iterator["Job"]:
    """The searches to make, one after another, until one of them finds a tiling.

    `counts` has the least and the most copies of each piece, and `costs` what each costs.
    """
    for reach in REACHES if geometry.hole is not None else ():
        hole = geometry.hole_at(reach * geometry.tolerance) if reach < 1 else geometry.hole
        if hole is not None:
            yield Job(geometry, hole, reach, counts, costs)


class Job:
    def __init__(
        self,
        geometry: Dissection,
        hole: Rings,
        reach: float,
        counts: np.ndarray,
        costs: np.ndarray | None,
    ) -> None:
        self.geometry, self.hole, self.reach, self.counts = geometry, hole, reach, counts
        costs = np.zeros(len(counts)) if costs is None else costs
        self.kinds = _kinds(geometry, counts, costs)
        self.faces = faces_of(self.kinds, geometry.tolerance)
        members = [[piece for piece, _ in kind.members] for kind in self.kinds]
        least, most = np.array([counts[own].sum(axis=0) for own in members]).reshape(-1, 2).T
        areas = np.array([area(kind.rings) for kind in self.kinds], float)
        most = np.minimum(most, np.maximum(least, np.ceil(1.5 * area(hole) / areas)))
        longest = min(most.sum(), area(hole) / areas.min(initial=math.inf))
        require("max_pieces", longest, "a tiling may have {} pieces")
        # As decimals, so that the costs of two tilings are compared exactly.
        self.costs = [Fraction(repr(float(costs[own[0]]))) for own in members]
        stock = Stock(
            least.astype(np.int64), most.astype(np.int64), areas, np.array(self.costs, float)
        )
        self.problem = problem_of(hole, self.kinds, self.faces, stock, reach * geometry.tolerance)

    @cached_property
    def digest(self) -> str:
        """A hash of all that the search depends on, for checkpoints."""
        geometry = self.geometry
        digest = hashlib.sha256(repr((geometry.moves, float(geometry.tolerance))).encode())
        digest.update(self.counts.astype("<f8").tobytes())
        for rings in geometry.region, *geometry.shapes:
            digest.update(b"|".join(ring.astype("<c16").tobytes() for ring in rings) + b";")
        return digest.hexdigest()[:16]

    def copies(self, laid: Laid) -> np.ndarray:
        """By tiling and kind."""
        tiling, slot = np.nonzero(laid.face >= 0)
        copies = np.zeros((len(laid.face), len(self.kinds)), np.int64)
        np.add.at(copies, (tiling, self.problem.faces.kind[laid.face[tiling, slot]]), 1)
        return copies

    def cost(self, copies: np.ndarray) -> Fraction:
        """Of one tiling, without its fixed pieces."""
        return sum(map(Fraction.__mul__, self.costs, copies.tolist()), Fraction())

    def misfit(self, laid: Laid) -> float:
        """In the first tiling, the widest gap between a vertex and an outline that it is near."""
        placed = zip(*(field[0][laid.face[0] >= 0].tolist() for field in laid), strict=True)
        shapes = [
            Motion(False, turn, shift).of_rings(self.faces[k].rings) for k, turn, shift in placed
        ]
        rings = [as_pairs(ring) for shape in [*shapes, self.hole] for ring in shape]
        if not rings:
            return 0.0
        outlines = np.array([shapely.linearrings(ring) for ring in rings])
        vertices, reach = shapely.points(np.concatenate(rings)), 2 * self.geometry.tolerance
        vertex, outline = shapely.STRtree(outlines).query(vertices, "dwithin", reach)
        return float(shapely.distance(vertices[vertex], outlines[outline]).max())

    def worth(self, laid: Laid) -> int:
        """How many tilings by the user's pieces these stand for."""
        total = 0
        for copies, times in zip(
            *np.unique(self.copies(laid), axis=0, return_counts=True), strict=True
        ):
            ways = map(_sharings, copies.tolist(), map(self._bounds, self.kinds))
            total += int(times) * math.prod(ways)
        return total

    def tables(self, laid: Laid, number: int) -> Iterator[np.ndarray]:
        """The tilings by the user's pieces that one of the search's stands for."""
        face, turn, shift = (field[number][laid.face[number] >= 0] for field in laid)
        slots = defaultdict(list)
        for slot, kind in enumerate(self.problem.faces.kind[face].tolist()):
            slots[kind].append(slot)
        takers = []
        for kind, own in slots.items():
            bounds = self._bounds(self.kinds[kind])
            for at, (piece, _) in enumerate(self.kinds[kind].members):
                later = np.array(bounds[at + 1 :]).reshape(-1, 2).sum(axis=0)
                takers.append((piece, own, bounds[at], later))
        for pieces in _shared_out(takers, len(face)):
            table = np.concatenate([self.geometry.fixed, self.table(pieces, face, turn, shift)])
            yield table[np.lexsort(table[:, [2, 3, 0]].T)]

    def table(
        self, piece: np.ndarray, face: np.ndarray, turn: np.ndarray, shift: np.ndarray
    ) -> np.ndarray:
        """The placements of these pieces, each in the place of a face of its kind."""
        mirrored = np.array([each.flipped for each in self.faces], bool)[face]
        own_flip, own_turn, own_shift = (field[piece] for field in self._onto_kind)
        own_turn = np.where(mirrored, own_turn.conj(), own_turn)
        own_shift = np.where(mirrored, -own_shift.conj(), own_shift)
        return self.geometry.table(
            piece, mirrored ^ own_flip, turn * own_turn, own_shift * turn + shift
        )

    @cached_property
    def _onto_kind(self) -> list[np.ndarray]:
        """By piece, the fields of the motion that lays it on its kind."""
        motions = dict(member for kind in self.kinds for member in kind.members)
        fields = zip(*(motions.get(k, Motion()) for k in range(len(self.counts))), strict=True)
        return [np.array(field) for field in fields]

    def _bounds(self, kind: Kind) -> list[tuple[float, float]]:
        return [tuple(self.counts[piece].tolist()) for piece, _ in kind.members]


class Numbering:
    """Numbers the places of the tilings that a search finds, whichever piece lies there."""

    def __init__(self, job: Job) -> None:
        self.places = Places(job.geometry.tolerance)
        self.uses: dict[tuple[int, int], tuple[int, complex, complex]] = {}
        """For a kind and a place, a face of that kind with the turn and shift that put it there."""
        self._job = job
        self._marks = [marks_of(face.rings) for face in job.faces]
        self._known: dict[bytes, int] = {}

    def numbers(self, laid: Laid) -> np.ndarray:
        """By tiling, its places, padded with −1."""
        filled = laid.face >= 0
        face, turn, shift = (field[filled] for field in laid)
        # Most placements recur almost exactly, and need not be looked up by their marks again.
        probes = np.array([marks[:2] for marks in self._marks]).reshape(-1, 2)[face]
        probes = (probes * turn[:, None] + shift[:, None]).view(float)
        keys = np.column_stack([face, np.floor(probes * 8 / self._job.geometry.tolerance + 0.3)])
        found = []
        for at, key in enumerate(map(np.ndarray.tobytes, keys)):
            if key not in self._known:
                self._known[key] = self._number(int(face[at]), turn[at], shift[at])
            found.append(self._known[key])
        numbers = np.full(filled.shape, -1)
        numbers[filled] = found
        return numbers

    def _number(self, face: int, turn: complex, shift: complex) -> int:
        place = self.places.number(self._marks[face] * turn + shift)
        self.uses.setdefault((self._job.faces[face].kind, place), (face, turn, shift))
        return place


class Orbits:
    """Tells the tilings that look like no earlier one, even after an isometry."""

    def __init__(self, job: Job, mirrors: bool) -> None:
        self._numbering = Numbering(job)
        isometries = job.geometry.isometries(job.counts)[1:]
        self._isometries = [each for each in isometries if mirrors or not each.flipped]
        self._images: dict[int, list[int]] = {}
        self._seen: set[bytes] = set()

    def __len__(self) -> int:
        return len(self._seen)

    def new(self, laid: Laid) -> list[int]:
        """The numbers of those tilings."""
        new = []
        for number, places in enumerate(self._numbering.numbers(laid).tolist()):
            images = [self._images_of(place) for place in places if place >= 0]
            least = min(map(sorted, zip(*images, strict=True)), default=[])
            key = np.array(least, np.int32).tobytes()
            if key not in self._seen:
                self._seen.add(key)
                new.append(number)
        return new

    def _images_of(self, place: int) -> list[int]:
        if place not in self._images:
            places = self._numbering.places
            moved = [places.number(move(places.marks[place])) for move in self._isometries]
            self._images[place] = [place, *moved]
        return self._images[place]


def _kinds(geometry: Dissection, counts: np.ndarray, costs: np.ndarray) -> list[Kind]:
    """Those that may be used, parted by cost. Large pieces are tried first."""
    kinds = []
    for kind in geometry.kinds:
        by_cost = defaultdict(list)
        for piece, motion in kind.members:
            if counts[piece, 1]:
                by_cost[costs[piece]].append((piece, motion))
        kinds += [kind._replace(members=members) for members in by_cost.values()]
    return sorted(kinds, key=lambda kind: -float(f"{area(kind.rings):.6g}"))


def _sharings(places: int, bounds: Sequence[tuple[float, float]]) -> int:
    """In how many ways the places can be shared among pieces with these least and most copies."""
    ways = {places: 1}
    for least, most in bounds:
        following: dict[int, int] = defaultdict(int)
        for left, count in ways.items():
            for taken in range(int(least), int(min(most, left)) + 1):
                following[left - taken] += count * math.comb(left, taken)
        ways = following
    return ways.get(0, 0)


Taker = tuple[int, list[int], tuple[float, float], np.ndarray]
"""A piece, the slots of its kind, its bounds, and those of the kind's later pieces together."""


def _shared_out(takers: list[Taker], slots: int) -> Iterator[np.ndarray]:
    """Each way to give every slot a piece. There may be very many, so they are made one by one."""
    owners = np.full(slots, -1)

    def choices(
        piece: int, own: list[int], bounds: tuple[float, float], later: np.ndarray
    ) -> Iterator[bool]:
        free = [slot for slot in own if owners[slot] < 0]
        fewest, most = max(bounds[0], len(free) - later[1]), min(bounds[1], len(free) - later[0])
        for size in range(int(fewest), int(most) + 1):
            for chosen in map(list, combinations(free, size)):
                owners[chosen] = piece
                yield True
                owners[chosen] = -1

    stack = [iter([True])]
    while stack:
        if not next(stack[-1], False):
            stack.pop()
        elif len(stack) > len(takers):
            yield owners.copy()
        else:
            stack.append(choices(*takers[len(stack) - 1]))
