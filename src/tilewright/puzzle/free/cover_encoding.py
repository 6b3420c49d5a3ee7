"""The columns and rows of a dissection's model.

Where every tiling keeps to a lattice, they are that lattice's. Otherwise a piece has endlessly many
places, and the columns are those that some tiling uses, which takes a whole search to find out.
Pieces then tile the region exactly when their directed edges cancel down to its outline. That is
one signed row for each point and each line through it. The "cells" are sample points, each of
which one piece covers. They rule out nothing more, but lead a solver far better.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tilewright.errors import InputError
from tilewright.geometry.common_lattice import CommonLattice
from tilewright.geometry.orientations import Orientations
from tilewright.geometry.rings import Rings, as_complex, as_pairs, edges_of, shape_of
from tilewright.geometry.surface import Surface
from tilewright.model import placements
from tilewright.model.dissection import Dissection
from tilewright.model.encoding import Encoding
from tilewright.model.geometry import LatticeGeometry
from tilewright.model.lazy import Lazy
from tilewright.model.rows import RowBlock, Rows, padded
from tilewright.solvers.dissection.job import Job, Numbering, jobs
from tilewright.solvers.dissection.worker import every_tiling, fits_only_just
from tilewright.stopping import stop_if_unwanted

SAMPLES_A_PIECE = 16
MOST_CHECKED = 20_000
"""So many of the search's tilings are checked against the rows."""
CANCELLING = "edges that start and end at one point, along one line, cancel"


class Columns(NamedTuple):
    table: np.ndarray
    covers: sparse.csc_array
    """Cells by columns."""
    centres: np.ndarray
    stated: tuple[RowBlock, ...] = ()


def encoding(geometry: Dissection, counts: np.ndarray) -> Encoding:
    """`counts` has the least and the most copies of each piece."""
    common = geometry.common_lattice
    table, covers, centres, stated = (
        _on_lattice(geometry, common) if common else _searched(geometry, counts)
    )
    columns = np.arange(len(table))
    pieces = sparse.csc_array(
        (np.ones(len(table)), (table[:, 0], columns)), (len(counts), len(table))
    )
    matrix = sparse.vstack([covers, pieces], format="csc", dtype=np.int8)
    matrix.sort_indices()
    matrix.indices, matrix.indptr = (a.astype(np.int32) for a in (matrix.indices, matrix.indptr))
    cells = np.pad(np.arange(len(centres))[:, None], ((0, 0), (0, 2)))
    required = np.ones(len(centres), bool)
    return Encoding.of(
        table, matrix, cells=cells, centres=centres, required=required, counts=counts, stated=stated
    )


def _on_lattice(geometry: Dissection, common: CommonLattice) -> Columns:
    """Each fixed piece is one more cell, which only it covers."""
    lattice, loose = common.lattice, np.array(list(common.pieces))
    drawn = tuple(figure for figure, _ in common.pieces.values())
    moves = [geometry.moves[piece] for piece in loose]
    turned = Orientations(list(zip(drawn, drawn, strict=True)), moves)
    pinned = np.zeros(len(drawn), bool)
    cells = LatticeGeometry(
        Surface(common.region), drawn, pinned, Lazy.of(turned), "flip", True, False
    )
    placements.require_room(cells)
    own, matrix = placements.gathered(cells, placements.runs(cells))
    covers, centres = matrix[: common.region.size], lattice.centres(common.region.cells)
    # By piece and orientation, the move that gives it.
    flips, turns = (
        np.zeros((len(drawn), len(lattice.point_group)), kind) for kind in (bool, complex)
    )
    for number, (figure, heading) in enumerate(common.pieces.values()):
        keys = [each.key for each in turned[number]]
        for move in lattice.moves(moves[number] or "slide")[::-1]:
            at, flipped = (number, keys.index(figure.moved(move).key)), np.linalg.det(move) < 0
            image = complex(as_complex(move[:, 0] @ lattice.basis)) * common.side / abs(common.side)
            flips[at], turns[at] = flipped, -image * heading if flipped else image / heading
    piece, ways = loose[own[:, 0]], (own[:, 0], own[:, 1])
    middles = common.outward(covers.T @ centres / np.diff(covers.indptr)[:, None])
    table = geometry.centred(piece, flips[ways], turns[ways], middles)
    table = np.concatenate([table, geometry.fixed])
    covers = sparse.block_diag([covers, sparse.eye_array(len(geometry.fixed))], format="csc")
    fixed_centres = geometry.centroids[geometry.fixed[:, 0]]
    centres = np.concatenate([centres, as_pairs((fixed_centres - common.origin) / common.side)])
    order = _order(geometry, table)
    return Columns(table[order], covers[:, order], centres)


def _searched(geometry: Dissection, counts: np.ndarray) -> Columns:
    for job in jobs(geometry, counts):
        numbering, checked = Numbering(job), list[np.ndarray]()
        for laid in every_tiling(job):
            checked += list(numbering.numbers(laid)[: MOST_CHECKED - len(checked)])
        if checked and fits_only_just(job):
            raise InputError(
                f"the pieces fit only just within the tolerance {geometry.tolerance:.3g}, so a "
                "model could miss tilings; give a larger tolerance"
            )
        if checked:
            return _used_columns(job, numbering, checked)
    # There is no tiling: one cell that nothing covers.
    point = shapely.get_coordinates(shape_of(geometry.region).representative_point())
    return Columns(geometry.fixed[:0], sparse.csc_array((1, 0)), point)


def _used_columns(job: Job, numbering: Numbering, checked: list[np.ndarray]) -> Columns:
    """`checked` has some tilings, as the numbers of their places. The rows must hold for them."""
    geometry = job.geometry
    uses = [
        (piece, *pose, place)
        for (kind, place), pose in numbering.uses.items()
        for piece, _ in job.kinds[kind].members
    ]
    fields = np.array(uses, complex).reshape(-1, 5).T
    piece, face, place = fields[[0, 1, 4]].real.astype(np.int64)
    table = np.concatenate([job.table(piece, face, fields[2], fields[3]), geometry.fixed])
    order = _order(geometry, table)
    table, places = table[order], np.append(place, np.full(len(geometry.fixed), -1))[order]
    motions = zip(table[:, 0].tolist(), geometry.motions(table), strict=True)
    outlines = [motion.of_rings(geometry.shapes[piece]) for piece, motion in motions]
    column_at = np.full(places.max() + 2, -1)
    column_at[places[places >= 0]] = np.flatnonzero(places >= 0)
    tilings = column_at[padded(checked)]
    # A fixed piece is in no row: the hole's outline allows for it.
    loose = [rings if place >= 0 else [] for rings, place in zip(outlines, places, strict=True)]
    for reach in np.array([2, 4]) * geometry.tolerance:
        rows = _cancelling(loose, job.hole, reach)
        if (rows.broken(tilings) < 0).all():
            points, covers = _samples(outlines, reach, SAMPLES_A_PIECE * tilings.shape[1])
            return Columns(table, covers, points, (RowBlock("outline", CANCELLING, rows),))
    raise _blurred()


def _order(geometry: Dissection, table: np.ndarray) -> np.ndarray:
    """By piece, then by the centroid's y and x, and then by the corners. Saved solutions depend on
    this order, so it is the same whichever of a symmetric piece's turns was found."""

    def rounded(values: np.ndarray) -> np.ndarray:
        # Round numbers must not fall on the border between two steps.
        return np.floor(values / (16 * geometry.tolerance) + math.pi)

    x, y = rounded(table[:, 2:4] * geometry.units[:2]).T
    heads = np.column_stack([table[:, 0], y, x])
    _, group, sizes = np.unique(heads, axis=0, return_inverse=True, return_counts=True)
    corners = {}
    tied = np.flatnonzero(sizes[group] > 1)
    for column, marks in zip(tied.tolist(), geometry.marks_at(table[tied]), strict=True):
        corners[column] = sorted(rounded(as_pairs(marks)[:, ::-1]).tolist())
    return np.array(sorted(range(len(table)), key=lambda k: (group[k], corners.get(k, []))), int)


def _cancelling(outlines: list[Rings], hole: Rings, reach: float) -> Rows:
    """An edge counts +1 at its start and −1 at its end, in the row of that point and its line."""
    starts, ends = edges_of([ring for rings in [*outlines, hole] for ring in rings])
    sizes = [sum(map(len, rings)) for rings in [*outlines, hole]]
    column = np.tile(np.repeat(np.arange(len(sizes)), sizes), 2)
    sign = np.repeat([1, -1], len(starts))
    along = np.tile(ends - starts, 2)
    points = _clusters(np.concatenate([starts, ends]), reach)
    row = _lines(points, np.angle(along), reach / np.abs(along))
    shape = row.max(initial=-1) + 1, len(sizes)
    whole = sparse.csr_array((sign, (row, column)), shape, dtype=np.int64)
    whole.eliminate_zeros()
    whole = whole[np.diff(whole.indptr) > 0]
    outline = whole[:, [-1]].toarray().ravel().astype(float)
    return Rows(whole[:, :-1].tocsc(), outline, outline)


def _clusters(points: np.ndarray, reach: float) -> np.ndarray:
    """A number for each point. Points within reach of each other have the same."""
    squares = np.floor(as_pairs(points) * 8 / reach)
    _, first, square = np.unique(squares, axis=0, return_index=True, return_inverse=True)
    samples = shapely.points(as_pairs(points[first]))
    one, other = shapely.STRtree(samples).query(samples, "dwithin", reach)
    near = sparse.coo_array((np.ones(len(one)), (one, other)), (len(first), len(first)))
    return connected_components(near, directed=False)[1][square]


def _lines(points: np.ndarray, angles: np.ndarray, doubts: np.ndarray) -> np.ndarray:
    """A number for each line through each point. Angles within their doubts are one line."""
    angles = angles % math.pi
    order = np.lexsort((angles, points))
    points, angles, doubts = points[order], angles[order], doubts[order]
    new_point = np.diff(points, prepend=-1) > 0
    new_line = np.diff(angles, prepend=0) > np.maximum(doubts, np.roll(doubts, 1))
    line = np.cumsum(new_point | new_line) - 1
    # An angle just under a half turn is the same line as one just over 0.
    first, last = np.flatnonzero(new_point), np.flatnonzero(np.roll(new_point, -1))
    wraps = angles[first] + math.pi - angles[last] <= np.maximum(doubts[first], doubts[last])
    renamed = np.arange(len(line))
    renamed[line[last[wraps]]] = line[first[wraps]]
    return renamed[line][np.argsort(order)]


def _samples(
    outlines: list[Rings], reach: float, wanted: int
) -> tuple[np.ndarray, sparse.csc_array]:
    """Points that are clear of all outlines, with at least one in each; and points by outlines."""
    shapes = np.array([shape_of(rings) for rings in outlines])
    inside, edges = shapely.STRtree(shapes), shapely.STRtree(shapely.boundary(shapes))
    rng = np.random.default_rng(0)
    chosen: dict[bytes, tuple[shapely.Point, np.ndarray]] = {}
    has_point = np.zeros(len(shapes), bool)
    for number, column in enumerate([*rng.integers(len(shapes), size=wanted), *range(len(shapes))]):
        stop_if_unwanted()
        if number >= wanted and has_point[column]:
            continue
        for point in _points_in(shapes[column], rng):
            if not len(edges.query(point, "dwithin", reach)):
                covering = np.sort(inside.query(point, "within"))
                chosen.setdefault(covering.tobytes(), (point, covering))
                has_point[covering] = True
                break
    if not has_point.all():
        raise _blurred()
    points, rows = zip(
        *sorted(chosen.values(), key=lambda each: (each[0].y, each[0].x)), strict=True
    )
    columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    covers = sparse.csr_array((np.ones(len(columns)), columns, starts), (len(rows), len(shapes)))
    return shapely.get_coordinates(points), covers.tocsc()


def _points_in(shape: shapely.Geometry, rng: np.random.Generator) -> Iterator[shapely.Point]:
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(shape))
    shares = shapely.area(triangles) / shapely.area(triangles).sum()
    for _ in range(100):
        corners = shapely.get_coordinates(triangles[rng.choice(len(shares), p=shares)])[:3]
        yield shapely.Point(rng.dirichlet([2, 2, 2]) @ corners)


def _blurred() -> InputError:
    return InputError(
        "its placements cannot be told apart at this tolerance, so no model can be built; "
        "give more exact coordinates and a smaller tolerance"
    )
