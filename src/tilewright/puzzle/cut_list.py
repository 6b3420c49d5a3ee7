"""A cut list: a spreadsheet's table of rectangles or boxes, saved as CSV."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from tilewright.errors import InputError, about, printable, quoted, warn
from tilewright.files import read_text
from tilewright.geometry import notations
from tilewright.limits import require
from tilewright.puzzle.piece import Count, Piece

SIDES = ("width", "height", "depth")
HEADINGS = {heading: heading for heading in (*SIDES, "name", "count", "cost", "moves")} | {
    "quantity": "count",
    "qty": "count",
    "copies": "count",
    "label": "name",
    "value": "cost",
}
SEPARATORS = ",;\t|"
MOST_TITLE_ROWS = 30

Rows = Iterator[tuple[int, list[str]]]
"""Each row's line number and cells."""


def read_cut_list(name: str, folder: Path | None) -> list[Piece]:
    """The file is looked for in `folder`; without one, no file is read."""
    if folder is None or not name.isprintable():
        raise InputError("table: no file can be read from here; list the pieces themselves")
    text = read_text(folder / name)
    with about(name):
        return parse_cut_list(text)


def parse_cut_list(text: str) -> list[Piece]:
    """A piece for each row. Titles above the headings and blank rows are passed over."""
    try:
        separator, headings, rows = _below_headings(text)
        columns = _columns(headings)
        pieces = []
        for line, cells in rows:
            with about(f"line {line}"):
                if any(cells[len(headings) :]):
                    raise InputError("it has more cells than there are headings")
                cells += [""] * len(headings)
                row = {heading: cells[place] for heading, place in columns.items()}
                if not _is_blank_or_total(row, cells) and cells[: len(headings)] != headings:
                    pieces.append(_piece(row, separator))
            require("max_pieces", len(pieces), "there are at least {} pieces")
    except csv.Error as error:
        raise InputError(f"is not a CSV table: {printable(str(error))}") from None
    if not pieces:
        raise InputError("there is no row below the headings")
    return pieces


def _rows(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        yield reader.line_num, [cell.strip() for cell in cells]


def _heading(cell: str) -> str | None:
    """What a cell such as `Width (mm)` is the heading of."""
    bare = re.sub(r"\s*[(\[].*[)\]]$|[ _](mm|cm|m|in)$|[.:]$", "", cell.casefold())
    return HEADINGS.get(bare.strip())


def _below_headings(text: str) -> tuple[str, list[str], Rows]:
    """The separator is the one that gives a row with both `width` and `height`."""
    nearest: set[str | None] = set()
    for separator in SEPARATORS:
        rows = _rows(text, separator)
        for line, cells in rows:
            found = set(map(_heading, cells))
            if {"width", "height"} <= found:
                return separator, cells, rows
            nearest = max(nearest, found, key=lambda headings: len(headings - {None}))
            if line > MOST_TITLE_ROWS:
                break
    missing = " or ".join(quoted(side) for side in SIDES[:2] if side not in nearest)
    raise InputError(
        f"there is no heading {missing}; a cut list has the headings width and height, "
        "and perhaps depth, name, count, cost and moves"
    )


def _columns(cells: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for place, cell in enumerate(cells):
        heading = _heading(cell)
        if heading in columns:
            first = cells[columns[heading]]
            raise InputError(f"the headings {quoted(first)} and {quoted(cell)} mean the same")
        if heading:
            columns[heading] = place
    units = {_unit(cells[columns[side]], side) for side in SIDES if side in columns} - {""}
    if len(units) > 1:
        raise InputError(f"the sizes are in {' and '.join(sorted(units))}; give all in one unit")
    if unread := [quoted(cell) for cell in cells if cell and not _heading(cell)]:
        warn(f"these columns are not read: {', '.join(unread)}")
    return columns


def _unit(cell: str, side: str) -> str:
    return printable(cell.casefold().removeprefix(side).strip(" _()[].:"))


def _is_blank_or_total(row: dict[str, str], cells: list[str]) -> bool:
    first = next(filter(None, cells), "").casefold()
    has_size = any(row.get(side) for side in SIDES)
    if re.fullmatch(r"(grand |sub-?)?totals?:?|sum:?", first):
        if has_size:
            warn("it is read as a row of totals, and not as a piece")
        return True
    return not has_size and (not first or first.startswith(("total", "#")))


def _piece(row: dict[str, str], separator: str) -> Piece:
    sides = [_number(row[side], side, separator) for side in SIDES if side in row]
    for side, length in zip(SIDES, sides, strict=False):
        if length <= 0:
            raise InputError(f"the {side} must be above 0, not {row[side]}")
    return Piece(
        notations.rectangle(*sides) if len(sides) == 2 else notations.cuboid(*sides),
        name=row.get("name", ""),
        count=_count(row.get("count", ""), separator),
        moves=row.get("moves") or None,
        cost=_number(row["cost"], "cost", separator) if row.get("cost") else 1,
    )


def _count(cell: str, separator: str) -> Count | None:
    """A number, `any`, or a range such as `0..3`."""
    if not cell:
        return None
    ends = [end.strip() for end in re.split(r"\.\.|(?<=\d) *(?:-|–|to)", cell)]
    counts = [end if end.isalpha() else f"{_number(end, 'count', separator):.17g}" for end in ends]
    return counts[0] if len(counts) == 1 else counts


def _number(cell: str, heading: str, separator: str) -> float:
    """With a decimal point or a decimal comma, unless that may set off thousands."""
    if not cell:
        raise InputError(f"the {heading} is missing")
    cell = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", cell)  # a space can only set off thousands
    if heading == "cost":
        cell = cell.strip("$€£¥ \xa0")
    marks = "," if separator == "," else ".,"
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}[{marks}]\d{{3}}", cell):
        whole, decimal = re.sub("[.,]", "", cell), cell.replace(",", ".") + "0"
        raise InputError(
            f"the {heading} {cell} can be read in two ways; write {whole} or {decimal}"
        )
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", cell):
        raise InputError(f"the {heading} must be a plain number, not {quoted(cell[:40])}")
    return float(cell.replace(",", "."))
