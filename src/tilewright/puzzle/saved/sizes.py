"""The Partridge format: one tiling a line, each square placed at the first free cell."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from tilewright.errors import InputError, WrongTiling, about, quoted
from tilewright.limits import require
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.lattice.tiling import LatticeTiling
from tilewright.puzzle.protocol import TextFormat
from tilewright.puzzle.saved.origin import is_from_a_solver

_SIZES = re.compile(r'[\s,;"\[\]]*(?:\d{1,9}(?:[\s,;"\[\]]+|$))+')


@lru_cache(maxsize=4)
def square_sides(puzzle: ShapePuzzle) -> np.ndarray:
    """By piece, its side if it is a square, else 0."""
    if puzzle.lattice != "square" or puzzle.is_marked or len(puzzle.surface.joins):
        raise InputError("the sizes format is for plain squares on the square lattice")
    sides = np.array([np.ptp(figure.cells[:, :2], axis=0).max() + 1 for figure in puzzle.drawn])
    return np.where(sides**2 == [figure.size for figure in puzzle.drawn], sides, 0)


def text_format(puzzle: ShapePuzzle, opening: str) -> TextFormat | None:
    if is_from_a_solver(opening) or not any(map(is_sizes, opening.splitlines())):
        return None
    return TextFormat(size_lines, partial(read_tilings, puzzle))


def is_sizes(line: str) -> bool:
    return bool(_SIZES.fullmatch(line))


def size_lines(text: str) -> list[tuple[int, str]]:
    """The lines that hold tilings, with their numbers. Titles may come first."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip(' \t,;"') or line.lstrip().startswith("#"):
            continue
        if lines or not re.search(r"[^\W\d]{2}", line):
            lines.append((number, line))
    return lines


def read_tilings(puzzle: ShapePuzzle, lines: list[tuple[int, str]]) -> Iterator[LatticeTiling]:
    sides = square_sides(puzzle).tolist()
    left, bottom = puzzle.cells[:, :2].min(axis=0).tolist()
    right, top = puzzle.cells[:, :2].max(axis=0).tolist()
    width = right - left + 1
    require("max_cells", width * (top - bottom + 1), "the region's box has {} cells")
    board = np.zeros((top - bottom + 1, width), dtype=bool)
    board[top - puzzle.cells[:, 1], puzzle.cells[:, 0] - left] = True
    whole = int.from_bytes(np.packbits(board, bitorder="little").tobytes(), "little")
    squares = {s: sum((2**s - 1) << row * width for row in range(s)) for s in sides if s}
    for number, line in lines:
        with about(f"line {number}"):
            if not is_sizes(line):
                raise InputError(f"{quoted(line[:40])} is not a list of sizes")
            free, used, rows = whole, Counter[int](), []
            for side in map(int, re.findall(r"\d+", line)):
                if side not in squares:
                    raise WrongTiling(f"the puzzle has no square of side {side}")
                if not free:
                    raise WrongTiling(f"the region is full before the square of side {side}")
                cell = (free & -free).bit_length() - 1
                free &= ~(squares[side] << cell)
                place = [left + cell % width, top - cell // width - side + 1]
                piece = _piece(puzzle, [p for p, s in enumerate(sides) if s == side], used, place)
                used[piece] += 1
                rows.append([piece, 0, *place])
            tiling = puzzle.tiling(np.array(rows))
        yield tiling


def _piece(puzzle: ShapePuzzle, equal: list[int], used: Counter[int], place: list[int]) -> int:
    """Among equal squares: one fixed here, else one still owed, else one with copies to spare."""

    def need(piece: int) -> tuple[int, int, int]:
        least, most = puzzle.counts[piece]
        here = puzzle.pinned[piece] and (1 if puzzle.position(piece).tolist() == place else -1)
        return here, used[piece] < least, used[piece] < most

    return max(equal, key=need) if len(equal) > 1 else equal[0]
