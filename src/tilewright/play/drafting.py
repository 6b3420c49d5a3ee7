"""What the editor starts from: its lattices and menus, and puzzles and pieces as drafts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
import shapely

from tilewright.draw.colours import NAMED, PALETTE, named_colour
from tilewright.errors import InputError, about
from tilewright.geometry import isometries
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattices import LATTICES
from tilewright.play import aims
from tilewright.play.draft import Cells, Draft, DraftPiece, DraftRule, DraftTile, flat_lattice
from tilewright.play.game import Json
from tilewright.play.outlines import on_screen
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.labels import pairs_text, spelt
from tilewright.puzzle.lattice.puzzle import LatticePuzzle
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.piece import Count, bounds
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.puzzle.rules.rule import Rule
from tilewright.puzzle.rules.zone import Zone
from tilewright.puzzle.sets import piece_set

_OMINOES = "dominoes trominoes tetrominoes pentominoes hexominoes heptominoes "
_IAMONDS = "diamonds triamonds tetriamonds pentiamonds hexiamonds heptiamonds octiamonds "
_HEXES = "dihexes trihexes tetrahexes pentahexes hexahexes "
SETS = {
    "square": _OMINOES + "one-sided-tetrominoes one-sided-pentominoes one-sided-hexominoes",
    "quarter-square": _OMINOES + "t-puzzle",
    "triangle": _IAMONDS + "one-sided-hexiamonds",
    "drafter": _IAMONDS + "eternity",
    "hexagon": _HEXES + "one-sided-tetrahexes",
}
"""By lattice, the named sets that the editor's menu offers."""
SMALLEST_SET_USED_ONCE = 4
"""A set of fewer shapes, such as the dominoes, comes with any number of copies of each."""


def kit() -> Json:
    lattices = {
        name: {
            "steps": on_screen(lattice, np.eye(2) * lattice.grain).tolist(),
            "kinds": on_screen(lattice, lattice.corners).tolist(),
            "sets": SETS.get(name, "").split(),
        }
        for name, lattice in LATTICES.items()
        if lattice.dimension == 2
    }
    return {
        "lattices": lattices,
        "blank": Draft(),
        "goals": aims.GOALS,
        "symmetries": list(isometries.NAMED),
        "fills": PALETTE,
        "colours": {name: NAMED[name] for name in ("black", "white", "red", "green", "blue")},
    }


def of_set(name: str, lattice: str) -> Json:
    grid = flat_lattice(lattice)
    cell = [(0,) * (2 + (len(grid.kinds) > 1))]
    pieces = piece_set(name, grid.name)
    if len(pieces) < SMALLEST_SET_USED_ONCE:
        pieces = [replace(piece, count="any") for piece in pieces]
    return of_pieces(LatticePuzzle(cell, pieces, grid.name), lattice)


def of_pieces(found: AnyPuzzle, lattice: str) -> Json:
    """Each keeps the count and the moves that it has in its puzzle."""
    with about(found.name):
        if found.lattice != lattice or lattice not in LATTICES:
            raise InputError(f"its pieces are for {found.lattice}, and the drawing is on {lattice}")
    puzzle = cast(LatticePuzzle, found)
    pieces = [_piece(puzzle, number) for number in range(len(puzzle.pieces))]
    for piece in pieces:
        piece.moves = piece.moves or str(puzzle.moves) * (puzzle.moves != "flip")
        piece.fixed = False
    return {"pieces": pieces, "colours": _fills(puzzle)}


def of_puzzle(found: AnyPuzzle | PuzzleModel) -> Json:
    if isinstance(found, PuzzleModel):
        raise InputError("its script adds constraints, which the editor cannot hold")
    drafters: dict[str, Callable[[Any], Draft]] = {"lattice": _of_shapes, "edges": _of_tiles}
    if found.kind not in drafters:
        raise InputError("the editor draws puzzles of shapes and of tiles")
    draft, puzzle = drafters[found.kind](found), cast(ShapePuzzle, found)
    draft.name, draft.source, draft.goal = puzzle.name, puzzle.source, puzzle.goal
    draft.border = puzzle.border or ""
    if isinstance(puzzle.match, str):
        draft.match = puzzle.match
    else:
        draft.match, draft.pairs = "pairs", pairs_text(puzzle.match)
    return {"draft": draft, "colours": {} if draft.tiles else _fills(puzzle)}


def _of_tiles(puzzle: EdgePuzzle) -> Draft:
    tiles = [
        DraftTile(
            tile.name,
            tuple(tile.sides),  # type: ignore[arg-type]
            _count(tile.count),
            "fixed" if tile.fixed else tile.moves * (tile.moves != "turn"),
            tile.turns,
        )
        for tile in puzzle.tiles
    ]
    return Draft("edges", tiles=tiles, rows=str(puzzle.rows), columns=str(puzzle.columns))


def _of_shapes(puzzle: LatticePuzzle) -> Draft:
    if puzzle.overhang:
        raise InputError("the editor cannot hold overhang; edit the puzzle's file")
    lattice, joins = flat_lattice(puzzle.lattice), puzzle.surface.translations.tolist()
    spare = puzzle.cells[~puzzle.required] if puzzle.optional is not None else puzzle.cells[:0]
    by_axis = bool(joins) and isinstance(puzzle.wrap[0], str)
    return Draft(
        lattice=lattice.name,
        moves=str(puzzle.moves) * (puzzle.moves != "flip"),
        region=_painted(puzzle, puzzle.figure),
        optional=_plain(spare),
        pieces=[_piece(puzzle, number) for number in range(len(puzzle.pieces))],
        rules=[_rule(puzzle, r) for r in puzzle.conditions if r.value is not False],
        lies_on=aims.grounds(puzzle),
        symmetry=" ".join(puzzle.symmetry),
        wrap="".join("xy"[x == 0] for x, _ in joins) if by_axis else ("own" if joins else ""),
        shifts=", ".join(f"{x} {y}" for x, y in joins),
    )


def _piece(puzzle: LatticePuzzle, number: int) -> DraftPiece:
    piece: Any = puzzle.pieces[number]
    front, back = (_painted(puzzle, face[number]) for face in (puzzle.drawn, puzzle.backs))
    draft = DraftPiece(
        piece.name,
        front,
        None if back == front else back,
        _count(piece.count),
        piece.moves or "",
        "" if piece.cost == 1 else str(piece.cost),
        piece.fixed,
    )
    if piece.sides is not None:
        draft.outline = shapely.to_wkt(piece.shape, rounding_precision=-1)
        draft.sides = _labels_text(piece.sides)
    return draft


def _labels_text(sides: str | Sequence[object]) -> str:
    if isinstance(sides, str):
        words = sides.replace(",", " ").replace(";", " ").split()
        sides = list(words[0]) if len(words) == 1 else words
    labels = [spelt(str(label)) for label in sides]
    return (", " if any(label.startswith('"') for label in labels) else " ").join(labels)


def _rule(puzzle: LatticePuzzle, rule: Rule) -> DraftRule:
    if isinstance(rule, Zone):
        pieces, count = _names(rule.table.get("pieces", "")), _count(rule.table.get("count"))
        return DraftRule("zone", pieces, count, zone=_plain(puzzle.cells[rule.cells]))
    if rule.key in ("meet", "longest_joint"):
        return DraftRule(rule.key, count=str(rule.value))
    if rule.key == "fault_free":
        return DraftRule(rule.key)
    if "bonus" in rule.table:
        return DraftRule("bonus", _names(rule.value), str(rule.table["bonus"]))
    return DraftRule(rule.key, _names(rule.value), corners=rule.flag("corners"))


def _names(given: object) -> str:
    return ", ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)


def _count(count: Count | None) -> str:
    if count is None:
        return ""
    least, most = ("any" if end == np.inf else f"{end:.0f}" for end in bounds(count, (1, 1)))
    return most if least == most or (least, most) == ("0", "any") else f"{least}-{most}"


def _plain(cells: np.ndarray) -> Cells:
    return {",".join(map(str, cell)): "" for cell in cells.tolist()}


def _painted(puzzle: LatticePuzzle, figure: Figure) -> Cells:
    names = [*puzzle.mark_names, ""]
    return {c: names[k] for c, k in zip(_plain(figure.cells), figure.paint[:, 0], strict=True)}


def _fills(puzzle: ShapePuzzle) -> dict[str, str]:
    figures = (puzzle.figure, *puzzle.drawn, *puzzle.backs)
    used = {k for each in figures if each.marks is not None for k in each.paint[:, 0].tolist()}
    names = puzzle.mark_names
    return {names[k]: named_colour(names[k], k, letters=True) for k in sorted(used - {-1})}
