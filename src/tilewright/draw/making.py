"""Which files are things to make, and writing them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tilewright.draw import cutting
from tilewright.draw.parts import Size, kit
from tilewright.draw.poster import PAPERS
from tilewright.draw.views import view_of
from tilewright.errors import InputError, about, choose, warn
from tilewright.files import StrPath, writing
from tilewright.puzzle.protocol import AnyPuzzle

SHEETS = {".svg": cutting.to_svg, ".pdf": cutting.to_pdf, ".dxf": cutting.to_dxf}
LEAST_GAP = 0.002
"""In millimetres. Cells that meet only at a corner would otherwise pinch a surface shut."""


def size_for(
    path: StrPath | None, cell: float | None, gap: float | None, paper: str | None = None
) -> Size | None:
    """None if the file is not a thing to make. An SVG or a PDF is one if it is given a size."""
    given = {key: value for key, value in (("cell", cell), ("gap", gap)) if value is not None}
    suffix = Path(path or "").suffix.lower()
    if given and suffix not in (*SHEETS, ".stl"):
        raise InputError(f"{min(given)} goes with a file that ends in .svg, .pdf, .dxf or .stl")
    if paper is not None:
        if suffix != ".pdf":
            raise InputError("paper goes with a file that ends in .pdf")
        return Size(**given, paper=choose("paper", paper, PAPERS))
    return Size(**given, paper=None) if given or suffix in (".dxf", ".stl") else None


def require_makeable(puzzle: AnyPuzzle, path: StrPath) -> None:
    with about(path):
        if Path(path).suffix.lower() == ".dxf" and view_of(puzzle).plan(None):
            return
        if view_of(puzzle).region_form().cubes is not None and Path(path).suffix.lower() in SHEETS:
            raise InputError("solid pieces cannot be cut from a sheet; write .stl")


def make(puzzle: AnyPuzzle, path: StrPath, size: Size, table: np.ndarray | None = None) -> None:
    """The tray, with the pieces of a table or else with all of the puzzle's."""
    require_makeable(puzzle, path)
    with about(path):
        if layers := view_of(puzzle).plan(table):
            if size != Size():
                raise InputError("the shapes have their own size; leave out the cell and the gap")
            data = cutting.layers_dxf(layers, in_millimetres=False)
        elif size.paper:
            data = cutting.to_poster(kit(puzzle, size, table, apart=False), size.paper)
        elif sheet := SHEETS.get(Path(path).suffix.lower()):
            data = sheet(kit(puzzle, size, table, apart=False))
        else:
            from tilewright.draw.mesh import to_stl

            size = replace(size, gap=max(size.gap, LEAST_GAP))
            data = to_stl(kit(puzzle, size, table, apart=True), size)
            if view_of(puzzle).has_marks:
                warn("STL holds no colours or labels; mark the pieces by hand")
    with writing(path) as file:
        file.write(data)
