"""Reading a BurrTools file. All that bears on its assemblies is honoured, or the file is refused.

Groups, weights and stored solutions bear only on taking an assembly apart, and are passed over.
"""

import re
from dataclasses import dataclass
from typing import NoReturn
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, fromstring

import numpy as np

from tilewright.errors import InputError, about, printable, quoted, warn
from tilewright.geometry.cell_array import cell_array
from tilewright.geometry.lattices import SPHERE
from tilewright.geometry.parts import parts
from tilewright.limits import require
from tilewright.puzzle.lattice.puzzle import LatticePuzzle
from tilewright.puzzle.piece import Piece

CAVEAT = "tilewright finds assemblies; it does not test whether they can be taken apart"
_LATTICES = {0: "cube", 2: "sphere"}
_OTHER_GRIDS = {1: "triangular prisms", 3: "rhombic tetrahedra", 4: "tetrahedra and octahedra"}
_PARTS = {
    "puzzle": {"gridType", "colors", "shapes", "problems", "comment"},
    "problems": {"problem"},
    "problem": {
        "shapes",
        "result",
        "bitmap",
        "assembler",
        "pending",
        "solutions",
        "solutionsWithRotations",
    },
    "shapes": {"voxel", "shape"},
    "shape": {"group"},
    "bitmap": {"pair"},
}
# Early versions wrote the angles and lengths of a brick. BurrTools itself now passes over them.
_BRICK = {
    *("axy_ortho", "axz_ortho", "ayz_ortho"),
    *("x_differs_y", "x_differs_z", "y_differs_z"),
    *("axy_differs_axz", "axy_differs_ayz", "axz_differs_ayz"),
}
_LAST_SEARCH = {
    *("state", "assemblies", "solutions", "time", "timeMs"),
    *("searched", "searchDepth", "triedApart"),
}
_ATTRIBUTES = {
    "gridType": {"type", *_BRICK},
    "problem": {"name", "uid", "maxHoles", *_LAST_SEARCH},
    "shape": {"id", "count", "min", "max", "group"},
    "voxel": {"x", "y", "z", "hx", "hy", "hz", "type", "name", "weight"},
    "result": {"id"},
    "pair": {"piece", "result"},
}


@dataclass(frozen=True)
class _Voxels:
    name: str
    cells: np.ndarray
    variable: np.ndarray
    colours: np.ndarray
    """Counted from 1; 0 is none."""

    @property
    def paint(self) -> list[str] | None:
        return (
            [f"C{k}" if k > 0 else "" for k in self.colours.tolist()]
            if self.colours.any()
            else None
        )


class _PlainTree(TreeBuilder):
    def doctype(self, *_: object) -> NoReturn:
        """Its entities could make the text far larger than the file."""
        raise InputError("it has a DOCTYPE, which no BurrTools file has")


def parse_xmpuzzle(text: str, name: str, problem: object = None) -> LatticePuzzle:
    try:
        root = fromstring(text.lstrip(), XMLParser(target=_PlainTree()))
    except ParseError as error:
        raise InputError(f"is not valid XML: {printable(str(error))}") from None
    if root.tag != "puzzle" or root.get("version") not in ("1", "2"):
        raise InputError("is not a BurrTools puzzle of version 1 or 2")
    _require_known(root)
    grid = 0 if (kind := root.find("gridType")) is None else _number(kind, "type")
    if grid not in _LATTICES:
        raise InputError(
            f"its grid is of {_OTHER_GRIDS.get(grid, f'type {grid}')}; "
            "only cubes and spheres are read"
        )
    problems = root.findall("problems/problem")
    if not problems:
        raise InputError("it has shapes only; state a problem in BurrTools' Puzzle tab")
    if problem is None and len(problems) > 1:
        raise InputError(
            f"it has {len(problems)} problems; choose one by adding to the file's name, "
            f"from :problem=1 to :problem={len(problems)}"
        )
    given = "1" if problem is None else str(problem).strip()
    if not re.fullmatch("[0-9]{1,9}", given) or not 1 <= int(given) <= len(problems):
        raise InputError(f"problem must be from 1 to {len(problems)}, not {quoted(given[:40])}")
    with about(f"problem {given}"):
        title = name + (f":problem={int(given)}" if len(problems) > 1 else "")
        puzzle = _puzzle(root, problems[int(given) - 1], _LATTICES[grid], title)
    warn(CAVEAT)
    for difference in _differences(puzzle):
        warn(difference)
    return puzzle


def _differences(puzzle: LatticePuzzle) -> list[str]:
    """Why the distinct tilings of this puzzle may not be as many as BurrTools' assemblies."""
    mirror = np.array(puzzle.frame.lattice.mirror)
    first_alike: dict[frozenset[bytes], str] = {}
    twins, handed = [], []
    for name, figures, (least, most) in zip(
        puzzle.names, puzzle.orientations, puzzle.counts, strict=True
    ):
        shape = frozenset(figure.key for figure in figures)
        if most > 0 and first_alike.setdefault(shape, name) != name:
            twins.append(f"{quoted(first_alike[shape])} and {quoted(name)}")
        if least < most and figures[0].moved(mirror).key not in shape:
            handed.append(quoted(name))
    differences = []
    if twins:
        differences.append(
            f"{twins[0]} have one shape: --distinct does not tell them apart, "
            "but BurrTools does, and may count more"
        )
    if handed:
        differences.append(
            f"{handed[0]} is chiral and has a range of counts: --distinct uses mirrors only if the "
            "whole set of pieces is its own mirror image, so BurrTools may count otherwise"
        )
    return differences


def _require_known(element: Element) -> None:
    if strange := set(element.attrib) - _ATTRIBUTES.get(element.tag, set(element.attrib)):
        raise InputError(f"<{element.tag}> has the unknown attribute {quoted(min(strange)[:40])}")
    for child in element if element.tag in _PARTS else ():
        if child.tag not in _PARTS[element.tag]:
            raise InputError(f"<{element.tag}> has the unknown element {quoted(child.tag[:40])}")
        _require_known(child)


def _number(element: Element, key: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,10}\s*", text := element.get(key, "")):
        raise InputError(f"<{element.tag}> needs a whole number as {key}, not {quoted(text[:40])}")
    return int(text)


def _puzzle(root: Element, problem: Element, lattice: str, name: str) -> LatticePuzzle:
    shapes, palette = root.findall("shapes/voxel"), len(root.findall("colors/color"))
    if len(results := problem.findall("result")) != 1 or _number(results[0], "id") >= len(shapes):
        raise InputError("it has no result shape, or several")
    region = _voxels(shapes, results[0], palette)
    entries = problem.findall("shapes/shape")
    require("max_pieces", len(entries), "there are {} pieces")
    pieces, painted, area = [], set[int](), 0
    for part in entries:
        own = _voxels(shapes, part, palette)
        require("max_cells", area := area + len(own.cells), "the pieces have at least {} cells")
        with about(f"piece {quoted(own.name)}"):
            if own.variable.any():
                raise InputError("it has variable cells, which only the result may have")
            if lattice == "sphere" and parts(SPHERE, own.cells) > 1:
                raise InputError("its balls are not joined, so it may turn in ways not read here")
            pieces.append(Piece(cell_array(own.cells), own.name, _count(part), colours=own.paint))
        painted.update(own.colours.tolist())
    pairs = {
        (_number(pair, "piece") + 1, _number(pair, "result") + 1)
        for pair in problem.findall("bitmap/pair")
    }
    grounds = sorted(set(region.colours.tolist()) - {0})
    lies_on = {
        f"C{colour}": [f"C{ground}" for ground in under]
        for colour in sorted(painted - {0})
        if (under := [g for g in grounds if (colour, g) in pairs]) != [colour]
    }
    spare, rules = region.cells[region.variable], []
    # BurrTools heeds its limit on holes only where the pieces' volume is not settled.
    ranged = any(least < most for least, most in map(_count, entries))
    if (
        ranged
        and "maxHoles" in problem.attrib
        and (holes := _number(problem, "maxHoles")) < len(spare)
    ):
        rules = [{"zone": {"cells": spare.tolist()}, "count": [len(spare) - holes, len(spare)]}]
    return LatticePuzzle(
        cell_array(region.cells),
        pieces,
        lattice,
        name=name,
        source=f"From BurrTools: {CAVEAT}.",
        optional=cell_array(spare) if len(spare) else None,
        colours=region.paint,
        lies_on=lies_on,
        rules=rules,
    )


def _count(part: Element) -> tuple[int, int]:
    if "count" in part.attrib:
        return (_number(part, "count"),) * 2
    ranged = {"min", "max"} & set(part.attrib)
    return (_number(part, "min"), _number(part, "max")) if ranged else (1, 1)


def _voxels(shapes: list[Element], reference: Element, palette: int) -> _Voxels:
    """Each is `#`, `+` for variable or `_` for empty, then any colour. x runs fastest."""
    if (number := _number(reference, "id")) >= len(shapes):
        raise InputError(f"it uses shape S{number + 1}, but the file has {len(shapes)}")
    element = shapes[number]
    with about(f"shape S{number + 1}"):
        x, y, z = (_number(element, axis) for axis in "xyz")
        if _number(element, "type"):
            raise InputError("its voxels are of an unknown type")
        text = "".join("".join(element.itertext()).split())
        if stray := re.search(r"^[0-9]|[^#+_0-9]|[0-9]{3}", text):
            raise InputError(f"it has {quoted(stray[0])} among its voxels")
        codes = np.frombuffer(re.sub("[0-9]", "", text).encode(), np.uint8)
        if len(codes) != x * y * z:
            raise InputError(f"it has {len(codes):,} voxels, not {x}×{y}×{z}")
        filled = np.flatnonzero(codes != ord("_"))
        if not len(filled):
            raise InputError("it is empty")
        require("max_cells", len(filled), "it has {} cells")
        colours = np.array([int(digits or 0) for digits in re.findall("[#+]([0-9]*)", text)])
        if colours.max() > palette:
            raise InputError(f"it has the colour {colours.max()}, but the file has {palette}")
    cells = np.column_stack(np.unravel_index(filled, (z, y, x)))[:, ::-1]
    name = element.get("name") or f"S{number + 1}"
    return _Voxels(name, cells, codes[filled] == ord("+"), colours)
