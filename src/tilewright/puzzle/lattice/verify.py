"""Checking placements against the puzzle's shapes. The model's matrix plays no part."""

from collections.abc import Sequence

import numpy as np
import shapely

from tilewright.errors import WrongTiling, printable, quoted
from tilewright.geometry.cells import numbered, ranges, translated
from tilewright.geometry.figure import Figure
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.rules.rule import Laid

POINTS = 2**16
"""About how many are compared with a piece at a time."""


class Verifier:
    """Each orientation is compared with its piece's outline once; the rest is whole numbers.

    The arrays have one entry for each orientation of each piece, from `first[piece]` on.
    """

    def __init__(self, puzzle: ShapePuzzle) -> None:
        self.puzzle, self.index = puzzle, puzzle.figure.index
        figures = [figure for own in puzzle.orientations for figure in own]
        self.first = np.cumsum([0, *map(len, puzzle.orientations)])
        self.sizes = np.array([figure.size for figure in figures])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.reach = np.array([figure.reach for figure in figures])
        self.cells = np.concatenate([figure.cells for figure in figures])
        self.keys = self.cells @ self.index.strides
        self.paint = np.concatenate([f.paint for f in figures]) if puzzle.is_marked else None
        self.compared = np.zeros(len(puzzle.pieces), dtype=bool)

    def check(self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool) -> None:
        """Raise WrongTiling, saying what is wrong, unless all are tilings."""
        self._check_moves(table)
        cells = len(self.index.keys)
        numbers, sizes = self.covered(table)
        covers = np.bincount(np.repeat(owners * cells, sizes) + numbers, minlength=total * cells)
        covers = covers.reshape(total, cells)
        pieces = len(self.compared)
        used = np.bincount(owners * pieces + table[:, 0], minlength=total * pieces)
        used = used.reshape(total, pieces)
        least, most = self.puzzle.counts.T
        faults = []
        if covers.max() > 1:
            owner, cell = np.argwhere(covers > 1)[0]
            times = "twice" if covers[owner, cell] == 2 else f"{covers[owner, cell]} times"
            faults.append(f"{self._cell(cell)} is covered {times}")
        if (wrong := (used > most) | (used < least * (not partial))).any():
            owner, piece = np.argwhere(wrong)[0]
            faults.append(
                f"{self._piece(piece)} {_use(used[owner, piece], least[piece], most[piece])}"
            )
        if not partial and (bare := (covers == 0) & self.puzzle.required).any():
            faults.append(f"{self._cell(np.argwhere(bare)[0, 1])} is not covered")
        if faults:
            raise WrongTiling("; ".join(faults))
        if self.paint is not None:
            self._check_marks(table, np.repeat(owners, sizes), numbers, total)
        if not partial:
            self._check_symmetry(table, owners)
        if not partial and self.puzzle.conditions:
            laid = Laid(np.full((total, cells), -1), np.append(table[:, 0], -1))
            laid.owners[np.repeat(owners, sizes), numbers] = np.repeat(np.arange(len(table)), sizes)
            for rule in self.puzzle.conditions:
                if breach := rule.breach(laid):
                    raise WrongTiling(f"it breaks the rule {printable(str(rule))}: {breach}")

    def _check_marks(
        self, table: np.ndarray, owners: np.ndarray, numbers: np.ndarray, total: int
    ) -> None:
        assert self.paint is not None
        puzzle, which = self.puzzle, self.first[table[:, 0]] + table[:, 1]
        ground, names, across = puzzle.figure.paint[:, 0], puzzle.mark_names, puzzle.surface.across
        shown = np.full((total, len(ground), self.paint.shape[1]), -1)
        shown[owners, numbers] = self.paint[ranges(self.starts[which], self.sizes[which])]
        colours, sides = shown[..., 0], shown[..., 1:]
        for owner, cell in np.argwhere(~puzzle.suits[colours, ground])[:1]:
            lying, under = quoted(names[colours[owner, cell]]), quoted(names[ground[cell]])
            raise WrongTiling(f"{self._cell(cell)} has the colour {under}, but {lying} lies on it")
        if sides.max(initial=-1) < 0:
            return
        stray = (across < 0) & (sides >= 0) & (sides != puzzle.border_mark) & bool(puzzle.border)
        for owner, cell, side in np.argwhere(stray)[:1]:
            label = names[sides[owner, cell, side]]
            raise WrongTiling(
                f"{self._cell(cell)} shows {label} on the border, not {puzzle.border}"
            )
        cell, side, other, facing = puzzle.surface.seams.T
        here, there = sides[:, cell, side], sides[:, other, facing]
        for owner, seam in np.argwhere(
            (here >= 0) & (there >= 0) & (puzzle.partners[here] != there)
        )[:1]:
            raise WrongTiling(
                f"{names[here[owner, seam]]} on {self._cell(cell[seam])} does not match "
                f"{names[there[owner, seam]]} on {self._cell(other[seam])}"
            )

    def _check_moves(self, table: np.ndarray) -> None:
        puzzle = self.puzzle
        unknown = (table[:, 1] < 0) | (table[:, 1] >= np.diff(self.first)[table[:, 0]])
        if unknown.any():
            piece, orientation = table[unknown.argmax(), :2]
            raise WrongTiling(f"{self._piece(piece)} has no orientation {orientation}")
        used = np.bincount(table[:, 0], minlength=len(self.compared)) > 0
        for piece in np.flatnonzero(used & ~self.compared).tolist():
            moves = puzzle.frame.lattice.moves(puzzle.pieces[piece].moves or str(puzzle.moves))
            faces = puzzle.drawn[piece], puzzle.backs[piece]
            if not _are_moves(puzzle.orientations[piece], *faces, moves):
                raise WrongTiling(f"an orientation of {self._piece(piece)} is not a move of it")
            self.compared[piece] = True
        for piece in np.flatnonzero(used & puzzle.pinned).tolist():
            if (table[table[:, 0] == piece, 2:] != puzzle.position(piece)).any():
                raise WrongTiling(f"{self._piece(piece)} is fixed, but has been moved")

    def covered(self, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of the cells under each placement, end to end, and how many each has."""
        index = self.index
        which, position = self.first[table[:, 0]] + table[:, 1], table[:, 2:]
        sizes = self.sizes[which]
        if self.puzzle.overhang:
            return self._covered_when_cut(table, which)
        low, high = index.low[:-1], index.high[:-1]
        beyond = (position < low) | (position > (high - self.reach).take(which, axis=0))
        outside = np.flatnonzero(beyond) // len(low)
        if (joined := len(self.puzzle.surface.joins)) or not len(outside):
            own = ranges(self.starts[which], sizes)
            if joined:
                numbers = self.puzzle.surface.find(
                    translated(self.cells[own], np.repeat(position, sizes, 0))
                )
            else:
                numbers = index.at(
                    self.keys[own] + np.repeat((position - low) @ index.strides[:-1], sizes)
                )
            outside = np.searchsorted(np.cumsum(sizes), np.flatnonzero(numbers < 0), side="right")
        if len(outside):
            raise WrongTiling(f"{self._piece(table[outside[0], 0])} reaches outside the region")
        return numbers, sizes

    def _covered_when_cut(
        self, table: np.ndarray, which: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        whole = self.sizes[which]
        cells = self.cells[ranges(self.starts[which], whole)]
        numbers = self.index.find(translated(cells, np.repeat(table[:, 2:], whole, axis=0)))
        owners = np.repeat(np.arange(len(table)), whole)
        sizes = np.bincount(owners[numbers >= 0], minlength=len(table))
        if not sizes.all():
            piece = self._piece(table[sizes.argmin(), 0])
            raise WrongTiling(f"{piece} lies wholly outside the region")
        return numbers[numbers >= 0], sizes

    def _check_symmetry(self, table: np.ndarray, owners: np.ndarray) -> None:
        looks = self.puzzle.looks
        for isometry in self.puzzle.imposed:
            keys = looks.keys(table)
            both = np.concatenate([keys, looks.moved(keys, isometry)])
            if numbered(np.column_stack([both, np.tile(owners, 2)])).max(initial=-1) >= len(table):
                raise WrongTiling(f"it lacks the {' and '.join(self.puzzle.symmetry)} symmetry")

    def _piece(self, piece: int) -> str:
        return f"{self.puzzle.piece_word} {quoted(self.puzzle.names[piece])}"

    def _cell(self, cell: int) -> str:
        return self.puzzle.describe_cell(cell)


def _use(used: int, least: float, most: float) -> str:
    if not used:
        return "is missing"
    bound = f"at least {least:.0f}" if used < least else f"at most {most:.0f}"
    return f"is used {'once' if used == 1 else f'{used} times'}, but {bound} must be"


def _are_moves(placed: Sequence[Figure], drawn: Figure, back: Figure, moves: np.ndarray) -> bool:
    """Whether, for each figure, some move takes every cell into the drawn shape and fills it,
    with its marks on those of the face that is then up."""
    lattice, size = drawn.lattice, drawn.size
    if any(figure.size != size for figure in placed):
        return False
    cells = np.array([figure.cells for figure in placed])
    owned = np.c_[np.arange(len(cells)).repeat(size), np.concatenate(cells)]
    if numbered(owned).max() < len(owned) - 1:
        return False  # a cell is there twice
    centroids = lattice.centroids(cells)
    spread = centroids - centroids.mean(axis=1, keepdims=True)
    front_marks, back_marks = (_marks(face, lattice.point_group[0]) for face in (drawn, back))
    face_up = [front_marks if turn else back_marks for turn in np.linalg.det(moves) > 0]
    step = max(1, POINTS // (len(moves) * size))
    for start in range(0, len(placed), step):
        moved = spread[start : start + step, None] @ moves.transpose(0, 2, 1)
        inside = _within(drawn, (moved + drawn.anchor / size) / len(lattice.kinds[0])).min(axis=2)
        for figure, fitting in zip(placed[start : start + step], inside, strict=True):
            if not any(_marks(figure, moves[k]) == face_up[k] for k in fitting.nonzero()[0]):
                return False
    return True


def _within(figure: Figure, points: np.ndarray) -> np.ndarray:
    if figure.lattice.dimension == 2:
        return np.asarray(shapely.contains_xy(figure.outline, points[..., 0], points[..., 1]))
    cubes = np.zeros((*points.shape[:-1], 4), dtype=np.int64)
    cubes[..., :3] = np.floor(points)
    return figure.index.find(cubes) >= 0


def _marks(figure: Figure, matrix: np.ndarray) -> set[tuple[int, ...]]:
    """About the figure's centre."""
    if figure.marks is None:
        return set()
    points = (figure.marks[:, :-1] * figure.size - 2 * figure.anchor) @ matrix.T
    return set(map(tuple, np.c_[points, figure.marks[:, -1]].tolist()))
