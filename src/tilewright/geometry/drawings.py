"""Shapes drawn in characters, or pasted as tables."""

import re
import textwrap
import unicodedata

import numpy as np
from numpy.typing import ArrayLike

from tilewright.errors import InputError, quoted
from tilewright.geometry.cell_array import CellArray, cell_array
from tilewright.geometry.lattice import Lattice
from tilewright.limits import require

EMPTY = ". 0-_"
WHITE = "□⬜◻◽▫▢☐○◯⚪⬡·░"
"""Empty beside other marks. A drawing with no other mark is made of them."""
OFTEN_EMPTY = "oO"
SEPARATORS = ",;|"
_COMMENT_SIGN = re.compile(r"#|//|%|;|--|<-|←|\(")
_BIT = r"[01](?:\.0*)?"
_MATRIX_ROW = re.compile(rf"{_BIT}(?:[\s,;]+{_BIT})*[\s,;]*")


def from_ascii(drawing: str, layers: bool = False) -> np.ndarray:
    """The cells `[x, y]` of a drawing whose lower left character is at the origin.

    Args:
        drawing: One character a cell, rows from the top down. A dot is an empty cell.
        layers: Whether a blank line starts the next layer up. The cells are then `[x, y, z]`.

    Example:
        >>> tw.from_ascii("#.#").tolist()
        [[0, 0], [2, 0]]
    """
    return _read(drawing, layers, coloured=False)[0]


def drawn_cells(
    drawing: str, lattice: Lattice, coloured: bool = False
) -> tuple[np.ndarray, list[str] | None]:
    """The cells on a lattice, and if `coloured` the character of each. White is then a colour."""
    if not lattice.is_rectangular:
        raise InputError(f"it draws squares; on the {lattice.name} lattice use cells, word or wkt")
    if coloured and "0" in drawing:
        raise InputError(
            '"0" in the drawing could be a cell or an empty cell; '
            "draw a cell as a letter, and an empty cell as a dot"
        )
    cells, marks = _read(drawing, lattice.dimension == 3, coloured, bool(lattice.contacts))
    return cells, marks if coloured else None


def _read(
    drawing: str, layers: bool, coloured: bool, balls: bool = False
) -> tuple[CellArray, list[str]]:
    text = _one_character_a_cell(drawing, layers)
    for number, line in enumerate(text.split("\n"), 1):
        if not line.isprintable():
            mark = quoted(next(c for c in line if not c.isprintable()))
            raise InputError(f"row {number} of the drawing has {mark}; draw an empty cell as a dot")
    marks = set(text) - set(EMPTY + "\n")
    empty = EMPTY
    if marks - set(WHITE) and not coloured:
        empty += WHITE
        marks -= set(WHITE)
    require("max_cells", len(text) - sum(map(text.count, empty + "\n")), "it has {} cells")
    _require_no_remark(text, marks, coloured)
    if not coloured:
        _require_clear_marks(marks, has_empty_cell=bool(set(text) & set(empty)))
    blocks = [block.split("\n") for block in (re.split(r"\n\n+", text) if layers else [text])]
    height = max(map(len, blocks))
    cells = [
        (x + row + z, x - row, z) if balls else (x, height - 1 - row, z)
        for z, block in enumerate(blocks)
        for row, line in enumerate(block)
        for x, mark in enumerate(line)
        if mark not in empty
    ]
    if not cells:
        raise InputError("the drawing has no cells")
    drawn = cell_array(np.array(cells)[:, : 3 if layers else 2])
    drawn.letters = frozenset(filter(str.isalnum, marks))
    return drawn, [c for c in text if c not in empty + "\n"]


def _require_no_remark(text: str, marks: set[str], coloured: bool) -> None:
    """Refuse a comment, a title or a row number, whose characters would all count as cells."""
    rows = [row.strip() for row in text.split("\n")]
    starts = [row.partition(" ")[0] for row in rows]
    strangers = marks - set("".join(starts))  # marks that occur only after a gap
    has_symbols = not all(map(str.isalnum, marks))
    for number, (row, start) in enumerate(zip(rows, starts, strict=True), 1):
        rest = row.removeprefix(start).lstrip()
        if coloured:
            is_remark = bool(_COMMENT_SIGN.match(rest)) and len(strangers.intersection(rest)) > 1
        else:
            is_title = has_symbols and len(set(filter(str.isalpha, row))) > 2
            is_remark = is_title or not strangers.isdisjoint(rest)
        if is_remark:
            raise InputError(
                f"row {number} of the drawing, {quoted(row[:40])}, could hold a comment or only "
                "cells; put a comment outside the drawing, or draw gaps as dots"
                + ("" if coloured else ' and every cell as "#"')
            )


def _require_clear_marks(marks: set[str], has_empty_cell: bool) -> None:
    """Refuse a mark that, beside the others, may well stand for an empty cell or a separator."""
    if marks & set(SEPARATORS) and len(marks) > 1:
        unclear = min(marks & set(SEPARATORS))
    elif len(marks) == 2 and marks & set(OFTEN_EMPTY):
        unclear = max(marks & set(OFTEN_EMPTY))
    elif len(marks) == 2 and not has_empty_cell and not all(map(str.isalnum, marks)):
        unclear = min(marks - {"#"})
    else:
        return
    other = min(marks - {unclear})
    raise InputError(
        f"{quoted(unclear)} beside {quoted(other)} in the drawing could be a cell or not; "
        'draw every cell as "#", and an empty cell as a dot'
    )


def from_matrix(matrix: ArrayLike) -> np.ndarray:
    """The cells `[x, y]` of the ones in a matrix.

    Args:
        matrix: Zeros and ones, in rows that run from the top down.

    Example:
        >>> tw.from_matrix([[1, 0], [1, 1]]).tolist()
        [[0, 0], [1, 0], [0, 1]]
    """
    try:
        values = np.asarray(matrix, dtype=float)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.ndim != 2 or not np.isin(values, (0, 1)).all() or not values.any():
        raise InputError("a matrix has rows of one length, of zeros and ones, and at least one 1")
    require("max_cells", values.sum(), "it has {} cells")
    return cell_array(np.argwhere(values[::-1])[:, ::-1])


def _one_character_a_cell(drawing: str, layers: bool) -> str:
    # Editors and web pages turn spaces into no-break spaces, and emoji carry invisible selectors.
    plain = re.sub("[\ufe0e\ufe0f]", "", unicodedata.normalize("NFC", drawing))
    spaced = "\n".join(re.sub(r"[^\S\t]", " ", line).rstrip() for line in plain.splitlines())
    text = textwrap.dedent(spaced).strip("\n")
    rows = text.split("\n")
    if table := _matrix(rows) or _table(rows):
        return "\n".join(row for row in table if row or layers).strip("\n")
    every_other = max(map(len, rows)) > 2 and not "".join(row[1::2] for row in rows).strip()
    if every_other:
        marks = "\n".join(row[::2] for row in rows)
        if len(rows) > 1 and " " not in marks and set(marks) & set(EMPTY + WHITE):
            return marks
    gapped = [row.strip() for row in rows if " " in row.strip()]
    if every_other or (gapped and not re.search(r"\S\S", text)):
        row = (gapped or [max(rows, key=len)])[0][:21]
        raise InputError(
            "spaces in the drawing could be empty cells or only separate cells; "
            f"write {quoted(row)} as {quoted(row.replace(' ', '.'))} "
            f"or as {quoted(row.replace(' ', ''))}"
        )
    if len(gapped) == sum(map(bool, rows)) and re.search(r"\b\d+ +\d+\b", text):
        raise InputError(
            "a cell in the drawing could be a whole number or each of its digits; "
            "draw one character a cell, and an empty cell as a dot"
        )
    return text


def _matrix(lines: list[str]) -> list[str] | None:
    """Separated zeros and ones, as a spreadsheet, MATLAB or NumPy prints them."""
    text = re.sub(r"\A\s*(?:\w+ *= *)?(?:(?:np\.)?array\()?(?=\[)|(?<=\])\)", "", "\n".join(lines))
    if bracketed := text.lstrip().startswith("["):
        text = re.sub(r"(?:\]|;)[\],; ]*\n?", "\n", text).replace("[", " ")
    rows = [line.strip(" ") for line in text.replace('"', "").split("\n")]
    gapped = not bracketed and any(re.search(r"(?:^|[,;\t]) *[,;\t] *\d", row) for row in rows)
    if gapped or not all(_MATRIX_ROW.fullmatch(row.strip()) for row in rows if row.strip()):
        return None
    return ["".join(bit[0] for bit in re.findall(_BIT, row)) for row in rows]


def _table(lines: list[str]) -> list[str] | None:
    """Fields of at most one character between separators. An empty field is an empty cell."""
    for separator in ",;\t|":
        rows = [line.strip(" ") for line in lines]
        if separator == "|":
            rows = [row.removeprefix("|") for row in rows if not re.fullmatch(r"[|+: -]*--.*", row)]
        elif separator == ",":
            rows = [row.removesuffix(";") for row in rows]
        fields = [[field.strip(' "') for field in row.split(separator)] for row in rows]
        marks = {field for row in fields for field in row}
        split = any(len(row) > 1 for row in fields)
        if split and max(map(len, marks)) == 1 and marks - {"", *EMPTY}:
            return ["".join(f or "." for f in row) if row != [""] else "" for row in fields]
    return None
