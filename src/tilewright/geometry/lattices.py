"""The lattices, each one table. Saved solutions depend on the order of kinds and turns."""

import copyreg
from itertools import product
from math import sqrt

from tilewright.errors import choose
from tilewright.geometry.lattice import Lattice

_RIGHT_ANGLES = ((1, 0), (0, 1))
_QUARTER_TURN = ((0, -1), (1, 0))
_SIXTY_DEGREES = ((1, 0), (1 / 2, sqrt(3) / 2))
_SIXTH_TURN = ((0, -1), (1, 1))
_SKEW_MIRROR = ((-1, -1), (0, 1))

# fmt: off
SQUARE = Lattice(
    "square", _RIGHT_ANGLES, grain=1,
    kinds=[[(0, 0), (1, 0), (1, 1), (0, 1)]],
    turns=[_QUARTER_TURN], mirror=((-1, 0), (0, 1)),
    letters=dict(zip("RULDENWS", [(1, 0), (0, 1), (-1, 0), (0, -1)] * 2, strict=True)),
)

QUARTER_SQUARE = Lattice(
    "quarter-square", _RIGHT_ANGLES, grain=2,
    kinds=[[(0, 0), (2, 0), (1, 1)], [(2, 0), (2, 2), (1, 1)],
           [(2, 2), (0, 2), (1, 1)], [(0, 2), (0, 0), (1, 1)]],
    turns=[_QUARTER_TURN], mirror=SQUARE.mirror,
    letters={"A": (2, 0), "B": (1, 1), "C": (0, 2), "D": (-1, 1),
             "E": (-2, 0), "F": (-1, -1), "G": (0, -2), "H": (1, -1)},
)

TRIANGLE = Lattice(
    "triangle", _SIXTY_DEGREES, grain=1,
    kinds=[[(0, 0), (1, 0), (0, 1)], [(1, 0), (1, 1), (0, 1)]],
    turns=[_SIXTH_TURN], mirror=_SKEW_MIRROR,
    letters={"A": (1, 0), "B": (0, 1), "C": (-1, 1), "D": (-1, 0), "E": (0, -1), "F": (1, -1)},
)

# The letters are John Burkardt's.
DRAFTER = Lattice(
    "drafter", _SIXTY_DEGREES, grain=6,
    kinds=[[(0, 0), (3, 0), (2, 2)], [(3, 0), (6, 0), (2, 2)], [(6, 0), (3, 3), (2, 2)],
           [(3, 3), (0, 6), (2, 2)], [(0, 6), (0, 3), (2, 2)], [(0, 3), (0, 0), (2, 2)],
           [(6, 0), (6, 3), (4, 4)], [(6, 3), (6, 6), (4, 4)], [(6, 6), (3, 6), (4, 4)],
           [(3, 6), (0, 6), (4, 4)], [(0, 6), (3, 3), (4, 4)], [(3, 3), (6, 0), (4, 4)]],
    turns=[_SIXTH_TURN], mirror=_SKEW_MIRROR,
    letters={"A": (3, 0), "B": (2, 2), "b": (1, 1), "C": (0, 3), "D": (-2, 4), "d": (-1, 2),
             "E": (-3, 3), "F": (-4, 2), "f": (-2, 1), "G": (-3, 0), "H": (-2, -2), "h": (-1, -1),
             "I": (0, -3), "J": (2, -4), "j": (1, -2), "K": (3, -3), "L": (4, -2), "l": (2, -1)},
)

HEXAGON = Lattice(
    "hexagon", ((sqrt(3), 0), (sqrt(3) / 2, 3 / 2)), grain=3,
    kinds=[[(1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2), (2, -1)]],
    turns=[_SIXTH_TURN], mirror=_SKEW_MIRROR,
    letters={"A": (1, 1), "B": (-1, 2), "C": (-2, 1), "D": (-1, -1), "E": (1, -2), "F": (2, -1)},
)

CUBE = Lattice(
    "cube", ((1, 0, 0), (0, 1, 0), (0, 0, 1)), grain=1,
    kinds=[[(x, y, z) for z in (0, 1) for x, y in SQUARE.kinds[0]]],
    turns=[((0, -1, 0), (1, 0, 0), (0, 0, 1)), ((1, 0, 0), (0, 0, -1), (0, 1, 0))],
    mirror=((-1, 0, 0), (0, 1, 0), (0, 0, 1)),
)

SPHERE = Lattice(
    "sphere", CUBE.translations, grain=1, kinds=CUBE.kinds, turns=CUBE.turns, mirror=CUBE.mirror,
    contacts=[step for step in product((-1, 0, 1), repeat=3) if step.count(0) == 1],
)
# fmt: on

LATTICES = {
    each.name: each for each in (SQUARE, QUARTER_SQUARE, TRIANGLE, DRAFTER, HEXAGON, CUBE, SPHERE)
}


def lattice(name: str | Lattice) -> Lattice:
    return name if isinstance(name, Lattice) else LATTICES[choose("lattice", name, LATTICES)]


copyreg.pickle(Lattice, lambda each: (lattice, (each.name,)))
