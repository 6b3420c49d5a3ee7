"""Using symmetry to shorten a search, and making up for it in what is found."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tilewright.model.presolve.problem import Problem


@dataclass(frozen=True, eq=False)
class SymmetryBreak:
    """Every solution has exactly one column of some row. Only those with a column in `kept` are
    searched; each stands for its images under one symmetry per column in that column's orbit.
    """

    kept: np.ndarray
    group: np.ndarray
    """The column permutations that map the row to itself, the identity first."""

    @staticmethod
    def none(columns: int) -> "SymmetryBreak":
        return SymmetryBreak(np.zeros(0, dtype=np.int64), np.zeros((0, columns), dtype=np.int32))

    @staticmethod
    def of(
        problem: Problem,
        group: np.ndarray,
        preference: Callable[[Problem], np.ndarray],
        cells: bool = True,
    ) -> "SymmetryBreak":
        """Use the piece that breaks the most symmetry, and then has the fewest places. Without
        a single piece, and if `cells`, use a cell at the centre."""
        best, merit = None, (1.0, 0)
        rows = problem.tally.tocsr()[single_pieces(problem)]
        if cells and not rows.shape[0] and len(group) > 1:
            rows = problem.cover.tocsr()[_central(problem)]
        for columns in np.split(rows.indices, rows.indptr[1:-1])[: rows.shape[0]]:
            inside = np.zeros(problem.columns, dtype=bool)
            inside[columns] = True
            fixing = np.flatnonzero(inside[group[:, columns]].all(axis=1))
            orbits = np.unique(group[np.ix_(fixing, columns)].min(axis=0))
            places = int(problem.allowed[orbits].sum())
            if len(orbits) < len(columns) and (len(fixing), -places) > merit:
                best, merit = (columns, fixing), (len(fixing), -places)
        if best is None:
            return SymmetryBreak.none(problem.columns)
        columns, fixing = best
        images = np.sort(group[np.ix_(fixing, columns)], axis=0)
        chosen = np.argmax(preference(problem)[images], axis=0)
        return SymmetryBreak(np.unique(images[chosen, np.arange(len(columns))]), group[fixing])

    @staticmethod
    def from_json(stored: dict[str, Any], columns: int) -> "SymmetryBreak":
        group = np.array(stored["group"], dtype=np.int32).reshape(-1, columns)
        return SymmetryBreak(np.array(stored["kept"], dtype=np.int64), group)

    def to_json(self) -> dict[str, Any]:
        return {"kept": self.kept.tolist(), "group": self.group.tolist()}

    def restrict(self, problem: Problem) -> Problem:
        allowed = problem.allowed.copy()
        allowed[self.group[:, self.kept]] = False
        allowed[self.kept] = problem.allowed[self.kept]
        return problem.changed(allowed=allowed)

    def weights(self, solutions: np.ndarray) -> np.ndarray:
        """How many solutions each of those found stands for."""
        if not len(self.kept):
            return np.ones(len(solutions), dtype=np.int64)
        return self._uses(solutions).sum(axis=1)

    def expand(self, solutions: np.ndarray) -> np.ndarray:
        """All the solutions that these stand for, each followed by its images."""
        if not len(self.kept) or not len(solutions):
            return solutions
        which, symmetry = np.nonzero(self._uses(solutions))
        sources = solutions[which]
        return np.where(sources < 0, -1, self.group[symmetry[:, None], sources]).astype(np.int32)

    def _uses(self, solutions: np.ndarray) -> np.ndarray:
        """For each solution and symmetry, whether the image is one that it stands for."""
        number, firsts = self._cosets
        return firsts[number[solutions].max(axis=1, initial=0)]

    @cached_property
    def _cosets(self) -> tuple[np.ndarray, np.ndarray]:
        number = np.zeros(self.group.shape[1] + 1, dtype=np.int32)
        number[self.kept] = np.arange(len(self.kept))
        firsts = np.zeros((len(self.kept), len(self.group)), dtype=bool)
        for first, images in zip(firsts, self.group[:, self.kept].T, strict=True):
            first[np.unique(images, return_index=True)[1]] = True
        return number, firsts


def single_pieces(problem: Problem) -> np.ndarray:
    """The tallies that make every solution have exactly one of their columns."""
    single = (problem.lo == 1) & (problem.hi == 1)
    single[problem.tally.indices[problem.tally.data != 1]] = False
    return np.flatnonzero(single)


def _central(problem: Problem) -> np.ndarray:
    """The cell that must be covered and is nearest to the middle, which most symmetries fix."""
    away = np.linalg.norm(problem.centres - problem.centres.mean(axis=0), axis=1)
    order = np.argsort(away.round(6), kind="stable")
    return order[problem.required[order]][:1]


def stabilisers(solutions: np.ndarray, group: np.ndarray) -> np.ndarray:
    """For each solution, how many of the symmetries map it to itself."""
    sizes = np.ones(len(solutions), dtype=np.int64)
    probe = solutions.max(axis=1, initial=-1) if len(group) > 1 else sizes
    for symmetry in group[1:]:
        # Most solutions are told from their image by one column.
        likely = np.flatnonzero((solutions == symmetry[probe, None]).any(axis=1) | (probe < 0))
        rows = solutions[likely]
        images = np.where(rows < 0, -1, symmetry[rows])
        sizes[likely] += (np.sort(images, axis=1) == np.sort(rows, axis=1)).all(axis=1)
    return sizes
