"""The puzzle file."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tilewright.errors import InputError, about, choose, quoted
from tilewright.files import StrPath, read_unpacked
from tilewright.geometry import lattices, notations
from tilewright.geometry.discretise import Shape
from tilewright.geometry.lattice import Lattice
from tilewright.limits import require
from tilewright.puzzle.burr_file import parse_xmpuzzle
from tilewright.puzzle.cover.dlx_file import parse_dlx
from tilewright.puzzle.cut_list import read_cut_list
from tilewright.puzzle.edges.order import USUAL, read_order, reordered, require_clear_order
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.edges.tile import Tile
from tilewright.puzzle.edges.tile_file import parse_tile_lists
from tilewright.puzzle.edges.tile_list import parse_tile
from tilewright.puzzle.free.choice import FREE, lattice_named
from tilewright.puzzle.image import Image, from_image
from tilewright.puzzle.piece import Piece, as_count, bounds
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.puzzle.sets import by_name, piece_set
from tilewright.puzzle.sheet import from_sheet
from tilewright.puzzle.statement import Puzzle
from tilewright.puzzle.tables import VECTOR_FILES, ShapeTable, parse_toml, typed
from tilewright.puzzle.vector_files import VectorFiles


class _File(msgspec.Struct):
    name: str | int = ""
    source: str = ""
    lattice: str | None = None
    tolerance: float | None = None
    spacing: float | None = None
    margin: float | None = None
    moves: str | None = None
    goal: str = "cover"
    symmetry: str | list[str] = []
    region: dict[str, Any] | None = None
    optional: dict[str, Any] | None = None
    pieces: list[Any] | dict[str, Any] = []
    rules: list[Any] | dict[str, Any] = []
    wrap: str | list[Any] = []
    overhang: bool = False
    coloured: bool = False
    lies_on: dict[str, str | list[str | int]] = {}
    match: str | list[Any] = "case"
    border: str | int | None = None


_Words = str | list[str | int] | None


class _Region(ShapeTable):
    image: str | None = None
    width: int | None = None
    cell_size: float | None = None
    fit: bool = False
    rule: str | None = None
    colours: _Words = None


class _Piece(ShapeTable):
    name: str | int = ""
    count: Any = None
    moves: str | None = None
    cost: float | None = None
    fixed: bool = False
    table: str | None = None
    set: str | None = None
    sheet: str | None = None
    only: list[str | int] | str | None = None
    order: int | None = None
    holes: bool | None = None
    colours: _Words = None
    back: _Words = None
    sides: _Words = None


class _EdgeFile(msgspec.Struct):
    tiles: list[Any]
    name: str | int = ""
    source: str = ""
    board: list[float] | str | None = None
    match: str | list[Any] = "case"
    border: str | int | None = None
    moves: str = "turn"
    order: str | None = None
    goal: str = "cover"


class _Tile(msgspec.Struct):
    sides: str | list[str | int]
    turns: int | None = None
    name: str | int = ""
    moves: str | None = None
    fixed: bool = False
    count: Any = None


def read_puzzle(path: StrPath, problem: object = None) -> AnyPuzzle:
    # BurrTools writes names and comments in any encoding, and nothing else depends on them.
    lenient = Path(path).suffix.lower() == ".xmpuzzle"
    text = read_unpacked(path, errors="replace" if lenient else "strict")
    with about(path):
        return parse_puzzle(text, Path(path).name, Path(path).parent, problem)


def parse_puzzle(
    text: str, file_name: str, folder: Path | None = None, problem: object = None
) -> AnyPuzzle:
    """In the format that the name's ending tells, else TOML. Without `folder`, no file is read."""
    name = Path(re.sub(r"(?i)\.gz$", "", file_name))
    stem = name.stem
    match name.suffix.lower():
        case ".txt":
            return parse_tile_lists(text, stem)[0]
        case ".dlx":
            return parse_dlx(text, stem)
        case ".xmpuzzle":
            return parse_xmpuzzle(text, stem, problem)
    raw = parse_toml(text)
    if "tiles" in map(str.lower, raw):
        return _edge_puzzle(typed(raw, _EdgeFile), stem)
    return _puzzle(typed(raw, _File), stem, VectorFiles(folder))


def _puzzle(file: _File, stem: str, files: VectorFiles) -> Puzzle:
    named = None if file.lattice is None else lattice_named(file.lattice)
    # On the lattice free, drawings, cells and words are of unit squares.
    lattice = lattices.lattice("square" if named in (None, FREE) else str(named))
    if file.region is None:
        raise InputError("there is no [region]")
    with about("region"):
        region = typed(file.region, _Region)
        outline = _image(region, files) or _shape(region, lattice, files, file.coloured)
        if region.rule and region.cell_size is None:
            raise InputError("rule needs a cell_size")
    with about("optional"):
        table = None if file.optional is None else typed(file.optional, ShapeTable)
        optional = table.shape(lattice, files) if table else None
    pieces: list[Piece] = []
    for place, raw in enumerate(file.pieces if isinstance(file.pieces, list) else [file.pieces], 1):
        with about(_title("piece", place, raw)):
            pieces += _pieces(typed(raw, _Piece), lattice, files, file)
        require("max_pieces", len(pieces), "there are at least {} pieces")
    return Puzzle(
        outline,
        pieces,
        named,  # type: ignore[arg-type]
        tolerance=file.tolerance,
        fit=region.fit,
        spacing=file.spacing,
        margin=file.margin,
        moves=file.moves,
        goal=file.goal,
        name=str(file.name) or stem,
        source=file.source,
        optional=optional,
        symmetry=file.symmetry,
        cell_size=region.cell_size,
        rule=region.rule or "inside",
        rules=file.rules if isinstance(file.rules, list) else [file.rules],
        overhang=file.overhang,
        wrap=file.wrap,
        coloured=file.coloured,
        colours=region.colours,
        lies_on=file.lies_on,
        match=file.match,
        border=None if file.border is None else str(file.border),
    )


def _image(region: _Region, files: VectorFiles) -> Image | None:
    if region.image is None:
        if region.width is not None:
            raise InputError("width goes with image")
        return None
    if region.notations:
        raise InputError(f"give its shape by exactly one of image, {', '.join(region.notations)}")
    if files.folder is None or not region.image.isprintable():
        raise InputError("image: no file can be read from here; give the cells and their colours")
    return from_image(files.folder / region.image, region.width)


def _shape(table: ShapeTable, lattice: Lattice, files: VectorFiles, coloured: bool) -> Shape | str:
    """A coloured drawing stays text, for the puzzle to read."""
    return (
        str(table.ascii)
        if coloured and table.notations == ["ascii"]
        else table.shape(lattice, files)
    )


def _title(kind: str, place: int, raw: object) -> str:
    names = [v for k, v in raw.items() if k.lower() == "name"] if isinstance(raw, dict) else []
    return f"{kind} {quoted(str(names[0])) if names else place}"


def _pieces(entry: _Piece, lattice: Lattice, files: VectorFiles, file: _File) -> list[Piece]:
    if entry.sides is not None and entry.word is None and entry.wkt is None:
        raise InputError("sides go with a word: one label for each of its steps")
    members = _members(entry, lattice, files, file)
    prefix = f"{entry.name} " if entry.name != "" else ""
    return [
        replace(
            member,
            name=(len(members) == 1 and str(entry.name)) or prefix + member.name,
            count=_copies(entry.count, member),
            moves=entry.moves or member.moves,
            cost=member.cost if entry.cost is None else entry.cost,
            fixed=entry.fixed,
            colours=entry.colours,
            back=entry.back,
            sides=entry.sides,
        )
        for member in members
    ]


def _copies(count: Any, member: Piece) -> Any:
    """A set may have several of a member, and `count` is then so many times that."""
    if member.count is None or count is None:
        return member.count if count is None else count
    return as_count(np.array(bounds(count, (1, 1))) * member.bounds((1, 1)))


def _members(entry: _Piece, lattice: Lattice, files: VectorFiles, file: _File) -> list[Piece]:
    """The one shape of a table, or those of its set, sheet, cut list or file."""
    is_file = any(key in VECTOR_FILES for key in entry.notations)
    only = entry.only.replace(",", " ").split() if isinstance(entry.only, str) else entry.only
    others = entry.notations + (["sheet"] if entry.sheet is not None else [])
    if entry.table is not None:
        if others or entry.set or entry.fixed or only or entry.order or entry.holes is not None:
            raise InputError("a table goes only with name, count, cost and moves")
        return read_cut_list(entry.table, files.folder)
    if entry.set is not None:
        if others or entry.fixed:
            raise InputError(f"a set cannot also have {[*others, 'fixed'][0]}")
        holes = entry.holes is not False
        members = piece_set(entry.set, file.lattice or "square", order=entry.order, holes=holes)
        named = by_name(members, entry.set)
    elif (entry.order, entry.holes, None if entry.sheet or is_file else only) != (None, None, None):
        raise InputError("only, order and holes go with a set")
    elif entry.sheet is None and is_file:
        key = entry.notation
        with about(key):
            members = files.pieces(key, getattr(entry, key), entry.layer, entry.unit)
        named = {member.name: member for member in members}
    elif entry.sheet is None:
        return [Piece(_shape(entry, lattice, files, file.coloured))]
    elif entry.notations:
        raise InputError(f"a sheet cannot also have {entry.notations[0]}")
    else:
        with about("sheet"):
            members = from_sheet(entry.sheet, lattice.name)
        named = {member.name: member for member in members}
    return members if only is None else [named[choose("piece", str(n), named)] for n in only]


def _edge_puzzle(file: _EdgeFile, stem: str) -> EdgePuzzle:
    with about("board"):
        rows, columns = notations.lengths(file.board, 2) if file.board is not None else (0, 0)
        if rows % 1 or columns % 1:
            raise InputError("rows and columns are whole numbers")
    tiles, order = [], read_order(USUAL if file.order is None else file.order)
    for place, raw in enumerate(file.tiles, 1):
        with about(_title("tile", place, raw)):
            entry = typed(raw if isinstance(raw, dict) else {"sides": raw}, _Tile)
            if isinstance(entry.sides, str):
                tile = parse_tile(entry.sides, long_labels=True, any_labels=True)
            else:
                tile = Tile([str(label) for label in entry.sides])
            tile = reordered(tile, order)
            turns = tile.turns if entry.turns is None else entry.turns
            moves = entry.moves or (file.moves if tile.moves == "turn" else tile.moves)
            count = tile.count if entry.count is None else entry.count
            tiles.append(
                Tile(tile.sides, turns, str(entry.name), moves, entry.fixed or tile.fixed, count)
            )
    puzzle = EdgePuzzle(
        tiles,
        int(rows),
        int(columns),
        goal=file.goal,
        match=file.match,
        border=None if file.border is None else str(file.border),
        name=str(file.name) or stem,
        source=file.source,
    )
    if file.order is None:
        require_clear_order(puzzle)
    return puzzle
