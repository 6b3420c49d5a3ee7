"""Sets of pieces by name: generated polyforms, and the tables in `shapes/sets`."""

from dataclasses import replace
from functools import cache
from importlib import resources
from typing import Any

import msgspec
import numpy as np

from tilewright.errors import InputError, choose
from tilewright.geometry import lattices
from tilewright.geometry.cell_array import cell_array
from tilewright.geometry.discretise import discretise
from tilewright.geometry.figure import Frame
from tilewright.geometry.parts import is_flat
from tilewright.geometry.polyforms import generate
from tilewright.puzzle.free.choice import FREE, lattice_named
from tilewright.puzzle.piece import Count, Piece
from tilewright.puzzle.tables import ShapeTable, parse_toml, typed

_FAMILIES = {
    "ominoes": "square",
    "iamonds": "triangle",
    "hexes": "hexagon",
    "cubes": "cube",
    "spheres": "sphere",
}
_ORDERS = ("mono", "di", "tri", "tetra", "penta", "hexa", "hepta", "octa", "nona", "deca")
ONE_SIDED = "one-sided-"


class _Member(ShapeTable):
    name: str = ""
    count: int | None = None


class _SetFile(msgspec.Struct):
    lattice: str
    pieces: list[dict[str, Any]]
    source: str = ""


def _family_name(prefix: str, family: str) -> str:
    elided = family[0] in "oi" and prefix != "poly"
    return (prefix[:-1] if elided else prefix) + family


_GENERATED = {
    _family_name(prefix, family): (lattice, order)
    for family, lattice in _FAMILIES.items()
    for order, prefix in enumerate(("poly", *_ORDERS))
}


def polyforms(
    order: int,
    lattice: str = "square",
    *,
    one_sided: bool = False,
    holes: bool = True,
    count: Count | None = None,
) -> list[Piece]:
    """One piece for each shape of so many cells, lettered where letters are usual.

    Mirror images of cubes always count apart.

    Args:
        order: How many cells each shape has.
        lattice: The lattice's name.
        one_sided: Whether mirror images are different pieces, which may then only turn.
        holes: Whether to keep the shapes that enclose a cell.
        count: The copies of each piece: a number, `(least, most)` or "any".

    Example:
        >>> len(tw.polyforms(6, "triangle"))
        12
    """
    grid = lattices.lattice(lattice)
    solid = grid.dimension == 3
    usual = [n for n, key in _GENERATED.items() if key == (grid.name, order) and n in _stored()]
    if usual:
        pieces = list(_read(usual[0])[1])
    else:
        frame = Frame(grid, np.zeros(2))
        figures = generate(grid, order, "turn" if solid else "flip")
        shapes = [cell_array(f.cells[:, :3]) if solid else frame.shape(f) for f in figures]
        if grid.contacts:  # flat ones can be turned over; at position zero, places may be odd
            free = {figure.key for figure in generate(grid, order, "flip")}
            figures = [figure for figure in figures if figure.key in free or not is_flat(figure)]
            shapes = [
                cell_array(f.at(np.array([f.cells[0].sum() % 2, 0, 0]))[:, :3]) for f in figures
            ]
        pieces = [
            Piece(shape, str(number))
            for number, shape in enumerate(shapes, 1)
            if holes or solid or not shape.interiors  # type: ignore[union-attr]
        ]
    if one_sided and not solid:
        pieces = [side for piece in pieces for side in _sides(piece, grid.name)]
    return [replace(piece, count=count) for piece in pieces]


def polyominoes(
    order: int, *, one_sided: bool = False, holes: bool = True, count: Count | None = None
) -> list[Piece]:
    """One piece for each shape of so many squares.

    Args:
        order: How many squares each shape has.
        one_sided: Whether mirror images are different pieces, which may then only turn.
        holes: Whether to keep the shapes that enclose a cell.
        count: The copies of each piece: a number, `(least, most)` or "any".

    Example:
        >>> len(tw.polyominoes(5)), len(tw.polyominoes(5, one_sided=True))
        (12, 18)
    """
    return polyforms(order, one_sided=one_sided, holes=holes, count=count)


def piece_set(
    name: str, lattice: str | None = None, *, order: int | None = None, holes: bool = True
) -> list[Piece]:
    """The pieces of a named set.

    Args:
        name: Such as "pentominoes", "soma" or "eternity".
        lattice: If this is given, a set that does not suit it is refused.
        order: How many cells each piece has, for a family such as "polyominoes".
        holes: Whether to keep the shapes that enclose a cell.

    Example:
        >>> len(tw.piece_set("soma"))
        7
    """
    name = choose("set", name, _names())
    family = name.removeprefix(ONE_SIDED)
    home, size = _GENERATED.get(family) or (_read(name)[0], -1)
    if (size == 0) != (order is not None):
        raise InputError(f"the set {name} {'needs an' if size == 0 else 'takes no'} order")
    wanted = lattice_named(lattice or home)
    # Plain polygons may suit any lattice, and any flat shape suits the lattice free.
    is_free = home == FREE or (wanted == FREE and lattices.lattice(home).dimension == 2)
    if not is_free and wanted != home and wanted not in _ALSO.get(home, ()):
        raise InputError(f'the set {name} needs lattice = "{home}"')
    if size < 0:
        return list(_read(name)[1])
    pieces = polyforms(size or order or 0, home, one_sided=family != name, holes=holes)
    if (home, wanted) == ("hexagon", "sphere"):
        return [_as_balls(piece) for piece in pieces]
    return pieces


def _as_balls(polyhex: Piece) -> Piece:
    cells = discretise(lattices.HEXAGON, polyhex.shape).figure.cells[:, :2]
    return replace(polyhex, shape=cell_array(cells @ _HEXAGONAL_LAYER))


def by_name(members: list[Piece], family: str) -> dict[str, Piece]:
    """A set's members under their names, and under the other names that are in common use."""
    named = {member.name: member for member in members}
    others = _OTHER_NAMES.get(choose("set", family, _names()).removeprefix(ONE_SIDED), {})
    for other, name in others.items():
        if member := named.get(name) or named.get(name.rstrip("'")):
            named[other] = replace(member, name=other)
        if twin := named.get(f"{name}'"):
            named[f"{other}'"] = replace(twin, name=f"{other}'")
    return named


def _names() -> list[str]:
    flat = [each for each, (home, _) in _GENERATED.items() if home not in ("cube", "sphere")]
    return [*_GENERATED, *_stored(), *(ONE_SIDED + each for each in flat)]


_HEXIAMONDS = (
    "bar/rhomboid sphinx lobster yacht hook/shoe chevron/bat crook/club crown signpost/pistol "
    "hexagon snake butterfly"
)
"""T. H. O'Beirne's names, and after a stroke others that are common, in the order of numbers."""
_OTHER_NAMES = {
    "tetrominoes": {"J": "L'", "Z": "S'"},
    "hexiamonds": {
        name: str(number)
        for number, names in enumerate(_HEXIAMONDS.split(), 1)
        for name in names.split("/")
    },
}
_ALSO = {
    "square": ("quarter-square", "cube", "sphere"),
    "triangle": ("drafter",),
    "hexagon": ("drafter", "sphere"),
}
"""The other lattices on which the sets of a lattice can be laid."""
_HEXAGONAL_LAYER = np.array([[1, 1, 0], [1, 0, 1]])
"""The two translations of the hexagon lattice, as steps between touching balls."""


def _sides(piece: Piece, lattice: str) -> list[Piece]:
    """A piece that may only turn, and its mirror twin if that differs."""
    figure, frame = discretise(lattices.lattice(lattice), piece.shape)
    twin = figure.moved(np.array(frame.lattice.mirror))
    sides = [replace(piece, moves="turn")]
    if all(figure.moved(turn).key != twin.key for turn in frame.lattice.moves("turn")):
        sides.append(Piece(frame.shape(twin), f"{piece.name}'", moves="turn"))
    return sides


def _stored() -> list[str]:
    files = (resources.files("tilewright.shapes") / "sets").iterdir()
    return sorted(file.name.removesuffix(".toml") for file in files)


@cache
def _read(name: str) -> tuple[str, tuple[Piece, ...]]:
    path = resources.files("tilewright.shapes") / "sets" / f"{name}.toml"
    file = typed(parse_toml(path.read_text(encoding="utf-8")), _SetFile)
    lattice = lattices.lattice("square" if file.lattice == FREE else file.lattice)
    pieces = []
    for member in (typed(raw, _Member) for raw in file.pieces):
        shape = member.shape(lattice)
        if member.ascii and lattice.dimension == 2:
            figure, frame = discretise(lattice, shape)
            shape = frame.shape(figure)
        pieces.append(Piece(shape, member.name, member.count))
    return file.lattice, tuple(pieces)
