"""A model as a planar graph, with the signs that make a determinant count its matchings."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tilewright.model.model import Model
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.settle import presolve

Links = dict[int, dict[int, int]]
"""A sparse matrix: by cell and neighbour, the number of placements on that pair, with a sign.
Swapping the two cells changes the sign."""


class Graph(NamedTuple):
    links: Links
    """Its cells are those that no fixed placement covers."""
    rows: frozenset[int]
    """The cells that are rows of Kasteleyn's matrix. On a board that can be chequered these are
    the black cells, and the white ones are its columns. Otherwise every cell is both."""
    places: list[list[float]]
    """By axis and cell, the cell's position in the plane."""
    columns: dict[tuple[int, int], list[int]]
    """By pair of cells, the lesser first, the model's columns that cover it."""
    fixed: list[int]
    """The columns that every tiling has."""

    @property
    def is_chequered(self) -> bool:
        return len(self.rows) < len(self.links)

    def swept(self, cells: list[int]) -> list[int]:
        """The cells in order along their longer side, so that a cut across the order is short."""
        xs, ys = ([axis[cell] for cell in cells] for axis in self.places)
        if cells and max(xs) - min(xs) < max(ys) - min(ys):
            xs, ys = ys, xs
        return [cell for _, _, cell in sorted(zip(xs, ys, cells, strict=True))]


def graph_of(model: Model) -> Graph | str:
    """The graph whose perfect matchings are the model's tilings, or why there is none."""
    problem, fixed = presolve(Problem.of(model))
    is_pinned = model.pieces.pinned & (model.pieces.counts[:, 0] > 0)
    fixed = fixed | (is_pinned[model.table[:, 0]] & problem.allowed)
    times_covered = problem.cover @ fixed.astype(np.int32)
    is_open = times_covered == 0
    is_free = problem.allowed & (times_covered @ problem.cover == 0)
    if not problem.required[is_open].all() or times_covered.max(initial=0) > 1:
        return "needs every cell to be covered once"
    if not _keeps_tallies(problem, fixed, is_free, int(is_open.sum()) // 2):
        return "takes only counts that every tiling keeps, and only rules that fix or forbid"

    free = np.flatnonzero(is_free)
    pairs = problem.cover[:, free].indices.reshape(-1, 2).tolist()
    columns = defaultdict(list)
    for column, (cell, other) in zip(free.tolist(), pairs, strict=True):
        columns[cell, other].append(column)
    ends = np.array(list(columns), dtype=np.int64).reshape(-1, 2)
    # One layer of cubes lies in the plane of its two longest sides.
    axes = np.sort(np.argsort(np.ptp(model.centres, axis=0), kind="stable")[-2:])
    faces = _faces(ends, _steps(model, ends)[:, axes])

    links: Links = {cell: {} for cell in np.flatnonzero(is_open).tolist()}
    for (cell, other), sign in zip(columns, _signs(faces, len(ends)), strict=True):
        links[cell][other] = sign * len(columns[cell, other])
        links[other][cell] = -links[cell][other]
    rows, parts = _rows_and_parts(links)
    # By Euler's formula, each connected part has vertices − edges + faces = 2 only if it is drawn
    # without crossings.
    if len(np.unique(ends)) - len(ends) + len(faces) != 2 * parts:
        return "needs a planar board: a plane or a cylinder, on which no placements cross"
    places = model.centres[:, axes].round(6).T.tolist()
    return Graph(links, rows, places, dict(columns), np.flatnonzero(fixed).tolist())


def _keeps_tallies(problem: Problem, fixed: np.ndarray, is_free: np.ndarray, pairs: int) -> bool:
    """Whether the fixed columns, with any `pairs` free ones, keep each tally within its bounds."""
    least = most = problem.tally @ fixed.astype(np.int64)
    if is_free.any():
        free = problem.tally[:, is_free]
        least = least + pairs * free.min(axis=1).toarray().ravel()
        most = most + pairs * free.max(axis=1).toarray().ravel()
    return bool(np.all(problem.lo <= least) and np.all(most <= problem.hi))


def _steps(model: Model, ends: np.ndarray) -> np.ndarray:
    """By edge, the way from its first cell to its second. It may lead across a join."""
    steps = model.centres[ends[:, 1]] - model.centres[ends[:, 0]]
    geometry = model.on_lattice
    assert geometry is not None
    for join in geometry.surface.joins @ np.array(geometry.lattice.translations):
        steps -= np.outer(np.round(steps @ join / (join @ join)), join)
    return steps


def _faces(ends: np.ndarray, steps: np.ndarray) -> list[list[int]]:
    """Each face as the arcs round it. Arc 2e runs along edge e, and arc 2e + 1 against it."""
    tails = ends.ravel()
    ways = np.stack([steps, -steps], axis=1).reshape(-1, 2)
    order = np.lexsort((np.arctan2(ways[:, 1], ways[:, 0]), tails))
    # Round each cell, the arc that comes next anticlockwise. The first follows the last.
    position, sorted_tails = np.arange(len(order)), tails[order]
    is_last = sorted_tails != np.append(sorted_tails[1:], -1)
    beside = np.empty_like(order)
    beside[order] = order[np.where(is_last, sorted_tails.searchsorted(sorted_tails), position + 1)]
    following = beside[position ^ 1].tolist()

    faces, is_seen = [], [False] * len(following)
    for arc in range(len(following)):
        face = []
        while not is_seen[arc]:
            is_seen[arc] = True
            face.append(arc)
            arc = following[arc]
        if face:
            faces.append(face)
    return faces


def _signs(faces: list[list[int]], edges: int) -> list[int]:
    """Kasteleyn's orientation: an odd number of each face's arcs run against their edges' arrows.

    One face of each connected part is exempt. The others hang from it in a tree, and each is put
    right, leaves first, by turning the arrow of the edge that it shares with its parent.
    """
    face_of = {arc: number for number, face in enumerate(faces) for arc in face}
    is_turned, is_reached = [0] * edges, [False] * len(faces)
    for root in range(len(faces)):
        if is_reached[root]:
            continue
        is_reached[root] = True
        tree = [(root, -1)]
        for face, _ in tree:
            for arc in faces[face]:
                neighbour = face_of[arc ^ 1]
                if not is_reached[neighbour]:
                    is_reached[neighbour] = True
                    tree.append((neighbour, arc // 2))
        for face, shared_edge in reversed(tree[1:]):
            against = sum(arc % 2 != is_turned[arc // 2] for arc in faces[face])
            if against % 2 == 0:
                is_turned[shared_edge] = 1
    return [-1 if turned else 1 for turned in is_turned]


def _rows_and_parts(links: Links) -> tuple[frozenset[int], int]:
    """The graph's `rows`, and how many of its connected parts have an edge."""
    is_black: dict[int, bool] = {}
    parts, is_chequered = 0, True
    for first in links:
        if first in is_black:
            continue
        is_black[first], part = True, [first]
        for cell in part:
            for other in links[cell]:
                if other not in is_black:
                    is_black[other] = not is_black[cell]
                    part.append(other)
                is_chequered &= is_black[other] != is_black[cell]
        parts += len(part) > 1
    return frozenset(cell for cell in links if is_black[cell] or not is_chequered), parts
