"""The ways in which each piece may lie."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from tilewright.background import stop_if_unwanted
from tilewright.geometry.discretise import every_fit
from tilewright.geometry.figure import Figure
from tilewright.puzzle.looks import Isometry, Looks


class Orientations(Sequence[tuple[Figure, ...]]):
    """By piece, its distinct figures at position zero: by move, then by the way it fits.

    Saved solutions depend on this order.
    """

    def __init__(self, drawn: Sequence[Figure], moves: Sequence[str | None]) -> None:
        """A piece whose moves are None is fixed."""
        self._lattice = lattice = drawn[0].lattice
        self._look_of: dict[bytes, int] = {}
        self._samples: list[Figure] = []
        self._figures = []
        for figure, move in zip(drawn, moves, strict=True):
            stop_if_unwanted()
            fits, own = every_fit(figure), dict[bytes, Figure]()
            for matrix in lattice.moves(move or "slide"):
                alike = [fit.moved(matrix) for fit in fits]
                if alike[0].key not in self._look_of:
                    self._look_of |= {each.key: len(self._samples) for each in alike}
                    self._samples.append(alike[0])
                own |= {each.key: each for each in alike if move or each.key == figure.key}
            self._figures.append(tuple(own.values()))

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
        return [
            Isometry(matrix, shift, np.array([self._image(s, matrix) for s in self._samples]))
            for matrix, shift in moves
        ]

    def _image(self, figure: Figure, matrix: np.ndarray) -> int:
        return self._look_of.get(figure.moved(matrix).key, -1)
