"""Checking a proof that there is no tiling against the puzzle's shapes.

Each piece is laid in every position afresh. The model's placements, its matrix and the code that
finds proofs play no part, and all sums are in whole numbers.
"""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from tilewright.errors import WrongTiling, quoted
from tilewright.geometry.cells import translated
from tilewright.geometry.discretise import every_fit
from tilewright.geometry.figure import Figure
from tilewright.limits import require
from tilewright.puzzle.lattice.shapes import ShapePuzzle

CELLS_AT_ONCE = 2**20


def check_colouring(puzzle: ShapePuzzle, weights: np.ndarray, stated: Mapping[str, int]) -> str:
    """What the weights show, or WrongTiling. `stated` is a claim about the lightest placements."""
    sums = _sums_by_piece(puzzle, weights)
    if misfit := _misfit(puzzle, sums):
        return misfit
    pieces = 0
    for piece, own in sums.items():
        name, lightest = puzzle.names[piece], min(own, default=0)
        least, most = puzzle.counts[piece].tolist()
        if own and lightest < stated.get(name, lightest):
            raise WrongTiling(
                f"piece {quoted(name)} can lie where it weighs {lightest}, "
                f"which is less than the stated {stated[name]}"
            )
        if lightest < 0 and most == math.inf:
            raise WrongTiling(f"any number of {quoted(name)} may be used, at {lightest} each")
        pieces += lightest * int(most if lightest < 0 else least)
    region = int(weights[puzzle.required | (weights > 0)].sum())
    if pieces <= region:
        raise WrongTiling(f"the pieces may weigh as little as {pieces}, and the cells {region}")
    return f"the pieces weigh at least {pieces}, but the covered cells at most {region}"


def check_parity(puzzle: ShapePuzzle, marks: np.ndarray) -> str:
    """What the marked cells show, or WrongTiling. With no marks, the areas alone must show it."""
    if len(spare := np.flatnonzero(marks & ~puzzle.required)):
        raise WrongTiling(f"{puzzle.describe_cell(spare[0])} is marked, but may stay empty")
    sums = _sums_by_piece(puzzle, marks.astype(np.int64))
    if misfit := _misfit(puzzle, sums):
        return misfit
    room, marked = len(marks), int(marks.sum())
    # Bit a of `reach[p]` says that some choice of pieces covers a cells, with marks of parity p.
    reach = [1, 0]
    for piece, own in sums.items():
        parities = {total % 2 for total in own}
        if len(parities) > 1:
            name = quoted(puzzle.names[piece])
            raise WrongTiling(f"piece {name} can cover an odd or an even number of marked cells")
        if parities:
            area, parity = int(puzzle.areas[piece]), parities.pop()
            least, most = puzzle.counts[piece].tolist()
            reach = _with_copies(reach, area, parity, least, most, room)
    what = f"cover an {'odd' if marked % 2 else 'even'} number of the {marked} marked cells"
    what = f"have the area and {what}" if marked else "have the right area"
    if reach[marked % 2] >> int(puzzle.required.sum()):
        raise WrongTiling(f"some choice of the pieces can {what}")
    return f"no choice of the pieces can {what}"


def _with_copies(
    reach: list[int], area: int, parity: int, least: float, most: float, room: int
) -> list[int]:
    def plus(reach: list[int], copies: int) -> list[int]:
        moved = [(bits << min(area * copies, room + 1)) & ((2 << room) - 1) for bits in reach]
        return moved[::-1] if parity * copies % 2 else moved

    reach = plus(reach, int(least))
    left, lot = int(min(most - least, room // area)), 1
    while left:  # lots of 1, 2, 4, ... copies add up to any number of them
        taken = min(lot, left)
        reach = [old | new for old, new in zip(reach, plus(reach, taken), strict=True)]
        left, lot = left - taken, 2 * lot
    return reach


def _misfit(puzzle: ShapePuzzle, sums: Mapping[int, set[int]]) -> str | None:
    for piece, own in sums.items():
        if not own and puzzle.counts[piece, 0] > 0:
            return f"{puzzle.piece_word} {quoted(puzzle.names[piece])} fits nowhere"
    return None


def _sums_by_piece(puzzle: ShapePuzzle, weights: np.ndarray) -> dict[int, set[int]]:
    """For each piece that may be used, every weight that it can cover."""
    figures = {p: _figures(puzzle, p) for p in np.flatnonzero(puzzle.counts[:, 1] > 0).tolist()}
    starts = len(weights) / len(puzzle.frame.lattice.kinds)
    work = starts * sum(len(own) for own in figures.values())
    require("max_nonzeros", work, "checking it means trying {} positions")
    sums: dict[int, set[int]] = {piece: set() for piece in figures}
    for piece, own in figures.items():
        for figure in own:
            for cells in _positions(puzzle, figure, is_fixed=puzzle.pinned[piece]):
                allowed = _suit_marks(puzzle, figure, cells)
                for rule in puzzle.conditions:
                    allowed &= rule.allows(piece, cells)
                sums[piece].update(np.unique(weights[cells[allowed]].sum(axis=1)).tolist())
    return sums


def _figures(puzzle: ShapePuzzle, piece: int) -> list[Figure]:
    """The piece after each of its moves."""
    if puzzle.pinned[piece]:
        return [puzzle.drawn[piece]]
    figures: dict[bytes, Figure] = {}
    for move in puzzle.frame.lattice.moves(puzzle.pieces[piece].moves or str(puzzle.moves)):
        face = puzzle.drawn[piece] if np.linalg.det(move) > 0 else puzzle.backs[piece]
        figures |= {fit.moved(move).key: fit.moved(move) for fit in every_fit(face)}
    return list(figures.values())


def _positions(puzzle: ShapePuzzle, figure: Figure, is_fixed: bool) -> Iterator[np.ndarray]:
    """Batches of the figure's positions in the region, each a row of the cells that it covers."""
    first, region = figure.cells[0], puzzle.cells
    targets = first[None] if is_fixed else region[region[:, -1] == first[-1]]
    slides, step = (targets - first)[:, None, :-1], max(1, CELLS_AT_ONCE // figure.size)
    for start in range(0, len(slides), step):
        some = slides[start : start + step]
        copies = np.broadcast_to(figure.cells, (len(some), *figure.cells.shape))
        cells = puzzle.surface.find(translated(copies, some))
        cells = cells[(cells >= 0).all(axis=1)]
        # Across a join, a piece could lie on itself.
        yield cells[(np.diff(np.sort(cells, axis=1), axis=1) > 0).all(axis=1)]


def _suit_marks(puzzle: ShapePuzzle, figure: Figure, cells: np.ndarray) -> np.ndarray:
    """By position, whether the piece's colours suit the region's, and its labels the border."""
    if figure.marks is None:
        return np.ones(len(cells), dtype=bool)
    colours, sides = figure.paint[:, 0], figure.paint[:, 1:]
    suits = puzzle.suits[colours, puzzle.figure.paint[cells, 0]].all(axis=1)
    if puzzle.border is not None and sides.size:
        wrong = (puzzle.surface.across[cells] < 0) & (sides >= 0) & (sides != puzzle.border_mark)
        suits &= ~wrong.any(axis=(1, 2))
    return np.asarray(suits)
