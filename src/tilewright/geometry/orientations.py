"""The ways in which each piece may lie."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from tilewright.geometry.discretise import every_fit
from tilewright.geometry.figure import Figure
from tilewright.geometry.looks import Isometry, Looks
from tilewright.stopping import stop_if_unwanted


class Orientations(Sequence[tuple[Figure, ...]]):
    """By piece, its distinct figures at position zero: by move, then by the way it fits.

    Saved solutions depend on this order.
    """

    def __init__(self, faces: Sequence[tuple[Figure, Figure]], moves: Sequence[str | None]) -> None:
        """`faces` are each piece's front and back. A piece whose moves are None is fixed."""
        self._lattice = lattice = faces[0][0].lattice
        self._look_of: dict[bytes, int] = {}
        self._samples: list[Figure] = []
        self._origins: list[tuple[Figure, np.ndarray]] = []
        """By look, a face and the move that gives it. A face keeps its images."""
        self._figures, self._made, self._moves = [], [], moves
        turns = len(lattice.moves("turn"))
        for (front, back), move in zip(faces, moves, strict=True):
            stop_if_unwanted()
            fits, own = [every_fit(front)], dict[bytes, Figure]()
            fits.append(fits[0] if back is front else every_fit(back))
            made = [
                [fit.moved(matrix) for fit in fits[k >= turns]]
                for k, matrix in enumerate(lattice.moves(move or "slide"))
            ]
            for k, alike in enumerate(made):
                if alike[0].key not in self._look_of:
                    self._look_of |= {each.key: len(self._samples) for each in alike}
                    self._samples.append(alike[0])
                    self._origins.append((fits[k >= turns][0], lattice.moves(move or "slide")[k]))
                own |= {each.key: each for each in alike if move or each.key == front.key}
            self._figures.append(tuple(own.values()))
            self._made.append([[each.key for each in alike] for alike in made])

    def after(self, piece: int, orientation: int, matrix: np.ndarray) -> int:
        """The orientation that a move, which the piece must be allowed, leads to."""
        keys, made = [figure.key for figure in self[piece]], self._made[piece]
        move = next(k for k, alike in enumerate(made) if keys[orientation] in alike)
        group = self._lattice.moves(self._moves[piece] or "slide")
        both = (group == matrix @ group[move]).all(axis=(1, 2)).argmax()
        return keys.index(made[both][made[move].index(keys[orientation])])

    def __len__(self) -> int:
        return len(self._figures)

    def __getitem__(self, piece: int) -> tuple[Figure, ...]:  # type: ignore[override]
        return self._figures[piece]

    @cached_property
    def looks(self) -> Looks:
        look = np.full((len(self), max(map(len, self))), -1)
        anchor = np.zeros((*look.shape, self._lattice.dimension), dtype=np.int64)
        for piece, figures in enumerate(self):
            look[piece, : len(figures)] = [self._look_of[figure.key] for figure in figures]
            anchor[piece, : len(figures)] = [figure.anchor for figure in figures]
        sizes = np.array([sample.size for sample in self._samples])
        return Looks(look, anchor, sizes, self._lattice.stride)

    def acted_on(self, moves: Iterable[tuple[np.ndarray, np.ndarray]]) -> list[Isometry]:
        images: dict[bytes, np.ndarray] = {}
        found, faces = [], [face for face, _ in self._origins]
        firsts = np.array([move for _, move in self._origins])
        for matrix, shift in moves:
            if (key := matrix.tobytes()) not in images:
                moved = map(Figure.moved, faces, matrix @ firsts)
                images[key] = np.array([self._look_of.get(each.key, -1) for each in moved])
            found.append(Isometry(matrix, shift, images[key]))
        return found
