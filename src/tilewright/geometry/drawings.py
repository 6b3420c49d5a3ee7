"""Shapes drawn in characters, or pasted as tables."""

import re
import textwrap
import unicodedata

import numpy as np
from numpy.typing import ArrayLike

from tilewright.errors import InputError, quoted, warn
from tilewright.geometry.lattice import Lattice
from tilewright.limits import require

EMPTY = ". 0-_"
WHITE = "□⬜◻◽▫▢☐○◯⚪⬡·░"
"""Empty beside other marks. A drawing with no other mark is made of them."""
DOUBTFUL = "oO⬛,;|"
"""Cells, though beside other marks they may well be meant as empty or as separators."""
_BIT = r"[01](?:\.0*)?"
_MATRIX_ROW = re.compile(rf"{_BIT}(?:[\s,;]+{_BIT})*[\s,;]*")


def from_ascii(drawing: str, layers: bool = False) -> np.ndarray:
    """The cells `[x, y]` of a drawing whose lower left character is at the origin.

    With `layers`, a blank line starts the next layer up, and the cells are `[x, y, z]`.
    """
    return _read(drawing, layers, coloured=False)[0]


def drawn_cells(
    drawing: str, lattice: Lattice, coloured: bool = False
) -> tuple[np.ndarray, list[str] | None]:
    """The cells on a lattice, and if `coloured` the character of each. White is then a colour."""
    if not lattice.is_rectangular:
        raise InputError(f"it draws squares; on the {lattice.name} lattice use cells, word or wkt")
    if coloured and "0" in drawing:
        warn('"0" in the drawing is read as an empty cell; draw cells as letters')
    cells, marks = _read(drawing, lattice.dimension == 3, coloured, bool(lattice.contacts))
    return cells, marks if coloured else None


def _read(
    drawing: str, layers: bool, coloured: bool, balls: bool = False
) -> tuple[np.ndarray, list[str]]:
    text = _one_character_a_cell(drawing, layers)
    for number, line in enumerate(text.split("\n"), 1):
        if not line.isprintable():
            mark = quoted(next(c for c in line if not c.isprintable()))
            raise InputError(f"row {number} of the drawing has {mark}; draw an empty cell as a dot")
    marks = set(text) - set(EMPTY + "\n")
    empty = EMPTY + WHITE * bool(marks - set(WHITE) and not coloured)
    require("max_cells", len(text) - sum(map(text.count, empty + "\n")), "it has {} cells")
    doubtful = marks & set(DOUBTFUL)
    if (
        doubtful
        and not coloured
        and marks - doubtful
        and (len(marks) == 2 or doubtful & set(",;|"))
    ):
        warn(f"{quoted(min(doubtful))} in the drawing is read as a cell; an empty cell is a dot")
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
    return np.array(cells)[:, : 3 if layers else 2], [c for c in text if c not in empty + "\n"]


def from_matrix(matrix: ArrayLike) -> np.ndarray:
    """The cells `[x, y]` of the ones in an array, whose rows run from the top down."""
    try:
        values = np.asarray(matrix, dtype=float)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.ndim != 2 or not np.isin(values, (0, 1)).all() or not values.any():
        raise InputError("a matrix has rows of one length, of zeros and ones, and at least one 1")
    require("max_cells", values.sum(), "it has {} cells")
    return np.argwhere(values[::-1])[:, ::-1]


def doubt_cells(shape: object) -> None:
    """Warn of a list of cells that makes sense as a matrix too."""
    # The arrays that tilewright makes are views, and its files give tuples.
    typed = shape.base is None if isinstance(shape, np.ndarray) else isinstance(shape, list)
    rows = list(shape[:8]) if typed else []  # type: ignore[index]
    if len(rows) > 1 and all(isinstance(row, list | np.ndarray) for row in rows):
        flags = [set(np.ravel(row).tolist()) for row in rows]
        if len(rows) < 8 and all({1} <= row <= {0, 1} for row in flags):
            warn(
                f"{[np.asarray(row).tolist() for row in rows]} is read as {len(rows)} cells; "
                "write a matrix as tw.from_matrix(…), and cells as tuples"
            )


def _one_character_a_cell(drawing: str, layers: bool) -> str:
    # Editors and web pages turn spaces into no-break spaces, and emoji carry invisible selectors.
    plain = re.sub("[\ufe0e\ufe0f]", "", unicodedata.normalize("NFC", drawing))
    spaced = "\n".join(re.sub(r"[^\S\t]", " ", line).rstrip() for line in plain.splitlines())
    text = textwrap.dedent(spaced).strip("\n")
    rows = text.split("\n")
    if table := _matrix(rows) or _table(rows):
        return "\n".join(row for row in table if row or layers).strip("\n")
    if max(map(len, rows)) > 2 and not "".join(row[1::2] for row in rows).strip():
        marks = "\n".join(row[::2] for row in rows)
        if len(rows) > 1 and " " not in marks and set(marks) & set(EMPTY + WHITE):
            return marks
        warn("spaces in the drawing are read as empty cells; leave them out, or draw them as dots")
    elif all(" " in row.strip() for row in rows if row) and re.search(r"\b\d+ +\d+\b", text):
        warn("each digit in the drawing is read as a cell; draw one character a cell, unspaced")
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
