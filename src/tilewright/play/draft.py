"""A draft: a puzzle as the editor holds it, which need not be a puzzle yet."""

import re
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from shapely.affinity import translate

from tilewright.errors import InputError, about, quoted
from tilewright.geometry import lattices
from tilewright.geometry.discretise import Shape
from tilewright.geometry.figure import Figure, Frame
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.notations import from_wkt
from tilewright.geometry.words import from_word, to_word
from tilewright.play.pairs import typed_pairs
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.labels import Match, split_pairs
from tilewright.puzzle.piece import Count, Piece, distinct_names
from tilewright.puzzle.statement import Puzzle

Cells = dict[Annotated[str, msgspec.Meta(pattern=r"^-?\d{1,9},-?\d{1,9},\d{1,2}$")], str]
"""The colour of each cell "x,y,kind", or no text if it has none."""


class DraftPiece(msgspec.Struct):
    name: str = ""
    cells: Cells = {}
    back: Cells | None = None
    count: str = ""
    moves: str = ""
    cost: str = ""
    fixed: bool = False
    sides: str = ""
    outline: str = ""
    """The WKT whose edges the `sides` follow, if they came with one."""

    @property
    def labels(self) -> list[str]:
        """Commas separate them if there are any, so that a label may have a space."""
        if "," not in self.sides:
            return self.sides.split()
        return ["=".join(parts) for parts in split_pairs(self.sides)]


class DraftTile(msgspec.Struct):
    name: str = ""
    sides: tuple[str, str, str, str] = ("", "", "", "")
    count: str = ""
    moves: str = ""
    """Or "fixed"."""
    turns: int = 0


class DraftRule(msgspec.Struct):
    kind: str
    pieces: str = ""
    count: str = ""
    corners: bool = False
    zone: Cells = {}


class Draft(msgspec.Struct):
    """Numbers are text, as they are typed."""

    kind: Literal["flat", "edges"] = "flat"
    name: str = ""
    source: str = ""
    lattice: str = "square"
    moves: str = ""
    goal: str = "cover"
    match: str = "case"
    """Or "pairs", for those that `pairs` lists."""
    pairs: str = ""
    border: str = ""
    lies_on: dict[str, list[str]] = {}
    region: Cells = {}
    optional: Cells = {}
    pieces: list[DraftPiece] = []
    rules: list[DraftRule] = []
    symmetry: str = ""
    wrap: str = ""
    """Axes, or "own" for the `shifts`."""
    shifts: str = ""
    tiles: list[DraftTile] = []
    rows: str = ""
    columns: str = ""

    @property
    def labels(self) -> set[str]:
        """All that are on the sides of its tiles or pieces."""
        if self.kind == "edges":
            return {side.strip() for tile in self.tiles for side in tile.sides} - {""}
        return {label for piece in self.pieces for label in piece.labels}

    @property
    def typed_tiles(self) -> dict[int, DraftTile]:
        """By their numbers in the table, where a blank row has a number too."""
        rows = enumerate(self.tiles, 1)
        return {number: tile for number, tile in rows if "".join(tile.sides).strip()}


def flat_lattice(name: str) -> Lattice:
    if (lattice := lattices.lattice(name)).dimension != 2:
        raise InputError("the editor draws flat puzzles; a solid one goes in a puzzle file")
    return lattice


def puzzle_from(draft: Draft) -> Puzzle | EdgePuzzle:
    """Raises InputError with what the draft lacks."""
    match: Match = draft.match
    if match == "pairs":
        match = typed_pairs(draft.pairs, draft.labels | {draft.border.strip()})
    shared: dict[str, Any] = {
        "name": draft.name.strip() or "drawing",
        "source": draft.source,
        "goal": draft.goal,
        "match": match,
        "border": draft.border.strip() or None,
    }
    return (_of_tiles if draft.kind == "edges" else _of_shapes)(draft, shared)


def _of_tiles(draft: Draft, shared: dict[str, Any]) -> EdgePuzzle:
    tiles = []
    names = distinct_names([tile.name.strip() for tile in draft.tiles])
    for number, tile in draft.typed_tiles.items():
        with about(f"tile {quoted(tile.name) if tile.name else number}"):
            if not all(sides := [side.strip() for side in tile.sides]):
                raise InputError("each of its four sides needs a label")
            fixed = tile.moves == "fixed"
            moves = ("" if fixed else tile.moves) or draft.moves or "turn"
            tiles.append(
                Tile(sides, tile.turns, names[number - 1], moves, fixed, count_of(tile.count))
            )
    if not tiles:
        raise InputError("there are no tiles yet; type the labels of one")
    rows, columns = _whole("rows", draft.rows or "0"), _whole("columns", draft.columns or "0")
    return EdgePuzzle(tiles, rows, columns, **shared)


def _of_shapes(draft: Draft, shared: dict[str, Any]) -> Puzzle:
    if not draft.region:
        raise InputError("the region has no cells yet; paint some")
    if not draft.pieces:
        raise InputError("there are no pieces yet; draw one, or add a set")
    lattice = flat_lattice(draft.lattice)
    corner = _rows(draft.region).min(axis=0) * (1, 1, 0)
    pieces = []
    for number, piece in enumerate(draft.pieces, 1):
        with about(f"piece {quoted(piece.name) if piece.name else number}"):
            pieces.append(_piece(lattice, piece, corner))
    rules = []
    for number, rule in enumerate(draft.rules, 1):
        with about(f"rule {number}"):
            rules.append(_rule(lattice, rule, corner, [piece.name for piece in pieces]))
    optional = {cell: "" for cell in draft.optional if cell in draft.region}
    shifts = [re.findall(r"[^\s\[\]()]+", shift) for shift in draft.shifts.split(",")]
    if draft.wrap == "own" and not all(len(shift) == 2 for shift in shifts):
        raise InputError("joins: give one or two shifts, as in 6 0, 2 3")
    return Puzzle(
        _listed(lattice, draft.region, corner),
        pieces,
        lattice.name,
        moves=draft.moves or None,
        optional=_listed(lattice, optional, corner) if optional else None,
        colours=_colours(draft.region),
        lies_on=draft.lies_on,
        symmetry=draft.symmetry.split(),
        rules=rules,
        wrap=(
            [[_whole("joins", step) for step in shift] for shift in shifts]
            if draft.wrap == "own"
            else list(draft.wrap)
        ),
        **shared,
    )


def _piece(lattice: Lattice, piece: DraftPiece, corner: np.ndarray) -> Piece:
    if not piece.cells:
        raise InputError("it has no cells yet; paint some, or remove it")
    if not piece.fixed:
        corner = _rows(piece.cells).min(axis=0) * (1, 1, 0)
    shape: Shape = _listed(lattice, piece.cells, corner)
    colours, back = _colours(piece.cells), None
    if piece.back is not None:
        back = [piece.back.get(cell) or "#" for cell in piece.cells]
    sides = piece.labels or None
    if sides:
        walked = (
            from_wkt(piece.outline)
            if piece.outline
            else from_word(to_word(shape, lattice), lattice)
        )
        drawn = Frame(lattice, np.zeros(2)).shape(Figure(lattice, _rows(piece.cells) - corner))
        shift = np.subtract(drawn.bounds[:2], walked.bounds[:2])
        shape = translate(walked, *shift) if piece.fixed else walked
        colours, back = (each and list(dict.fromkeys(each)) for each in (colours, back))
        if max(len(colours or ()), len(back or ())) > 1:
            raise InputError("a piece with marked sides takes one colour")
    cost = _number("its value or cost", piece.cost or "1")
    count = None if piece.fixed else count_of(piece.count)
    return Piece(
        shape,
        piece.name.strip(),
        count,
        piece.moves or None,
        cost,
        piece.fixed,
        colours=colours,
        back=back,
        sides=sides,
    )


def _named(text: str, known: list[str]) -> list[str]:
    """The names in a list with commas. A known name may itself have a comma."""
    with_commas = sorted((name for name in known if "," in name), key=len, reverse=True)
    name = "|".join([*map(re.escape, with_commas), r"[^,\s][^,]*?"])
    return re.findall(rf"({name})\s*(?:,|$)", text)


def _rule(
    lattice: Lattice, rule: DraftRule, corner: np.ndarray, known: list[str]
) -> dict[str, Any]:
    names = _named(rule.pieces, known) or ["all"]
    pieces = names[0] if len(names) == 1 else names
    match rule.kind:
        case "meet":
            return {"meet": _whole("the number of pieces", rule.count)}
        case "longest_joint":
            return {"longest_joint": _whole("the length", rule.count)}
        case "connected":
            return {"connected": rule.pieces or "covered"}
        case "bonus":
            return {"touch": pieces, "bonus": _number("the bonus", rule.count)}
        case "fault_free":
            return {"fault_free": True}
        case "zone" if not rule.zone:
            raise InputError("its zone has no cells yet; paint some")
        case "zone":
            zone = {"cells": list(map(list, _listed(lattice, rule.zone, corner)))}
            return {"zone": zone, "pieces": pieces, "count": count_of(rule.count)}
    return {rule.kind: pieces} | ({"corners": True} if rule.corners else {})


def count_of(text: str) -> Count | None:
    """Typed as 2, 0-2, 1-any or any."""
    if not (text := text.strip().lower()):
        return None
    if not (found := re.fullmatch(r"(\d{1,15}|any)(?:\s*(?:[-–,]|to)\s*(\d{1,15}|any))?", text)):
        raise InputError(f"a count is typed as 2, 0-2 or any, not {quoted(text[:40])}")
    ends = [end if end == "any" else int(end) for end in found.groups() if end]
    return ends[0] if len(ends) == 1 else ends


def _number(what: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        raise InputError(f"{what} must be a number, not {quoted(text)}") from None
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _whole(what: str, text: str) -> int:
    if not re.fullmatch(r"-?\d{1,9}", text.strip()):
        raise InputError(f"{what} must be a whole number, not {quoted(text[:40])}")
    return int(text)


def _rows(cells: Cells) -> np.ndarray:
    return np.array([list(map(int, cell.split(","))) for cell in cells])


def _listed(lattice: Lattice, cells: Cells, corner: np.ndarray) -> list[tuple[int, ...]]:
    if _rows(cells)[:, 2].max() >= len(lattice.kinds):
        raise InputError(f"it has what is no cell of the {lattice.name} lattice")
    rows = (_rows(cells) - corner)[:, : 2 + (len(lattice.kinds) > 1)]
    return list(map(tuple, rows.tolist()))


def _colours(cells: Cells) -> list[str] | None:
    return [colour or "#" for colour in cells.values()] if any(cells.values()) else None
