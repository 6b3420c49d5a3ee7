"""The model's symmetry group, as permutations of its columns."""

import hashlib
from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from tilewright.geometry.cells import located
from tilewright.geometry.looks import Isometry
from tilewright.geometry.parts import is_flat
from tilewright.limits import require
from tilewright.model.linked_symmetry import keeps
from tilewright.model.model import Model
from tilewright.model.others import Others
from tilewright.model.rows import Rows
from tilewright.stopping import stop_if_unwanted

_groups: WeakKeyDictionary[Model, np.ndarray] = WeakKeyDictionary()


class _Stock(NamedTuple):
    """A piece, as far as symmetry can tell."""

    looks: frozenset[int]
    least: float
    most: float


def group(model: Model) -> np.ndarray:
    """One row per isometry that leaves the model the same: where it takes each column.

    The identity is first, and no permutation is repeated.
    """
    if model not in _groups:
        identity = np.arange(model.variables, dtype=np.int32)
        found = {identity.tobytes(): identity}
        looks, (_, *isometries) = model.symmetry.get()
        require("max_nonzeros", len(isometries) * model.variables, "its symmetries take {} numbers")
        side, keys = _spelling(model.side), looks.keys(model.table)
        loose, linked = _loose(model), _linked(model)
        mirrors = model.mirrors or _is_tray_of_balls(model)
        for isometry in isometries:
            stop_if_unwanted()
            if mirrors or np.linalg.det(isometry.matrix) > 0:
                image = _columns(model, keys, loose, isometry)
                if image is None or side != _spelling(model.side, image):
                    continue
                if linked is None or keeps(linked, image):
                    found.setdefault(image.tobytes(), image)
        _groups[model] = np.array(list(found.values()))
    return _groups[model]


def _linked(model: Model) -> Others | None:
    """The linked rows that a symmetry must keep. A rule's own variables may depend on the order of
    the cells, but the tilings that it allows do not. They matter only if they have costs."""
    others = model.others
    if others is None or (model.objective and model.objective.terms):
        return others
    blocks = [block for block in others.blocks if block.witness is None]
    return Others.of(blocks, None, model.variables) if blocks else None


def _is_tray_of_balls(model: Model) -> bool:
    """Whether the region is one layer of balls, so that each of its mirrors merely turns it over.

    That turn need not be a turn of the whole stack, and then only the mirror stands for it.
    """
    geometry = model.on_lattice
    return geometry is not None and bool(geometry.lattice.contacts) and is_flat(geometry.region)


def fingerprint(permutations: np.ndarray) -> str:
    """A hash of a group, in whatever order it is listed."""
    members = sorted(each.astype("<i4").tobytes() for each in permutations)
    return hashlib.sha256(b"".join(members)).hexdigest()[:16]


def least(batch: np.ndarray, permutations: np.ndarray) -> np.ndarray:
    """Which solutions, as sorted columns, come first among their images: one of each orbit."""
    own = np.sort(batch, axis=1)
    keep = np.ones(len(batch), dtype=bool)
    for permutation in permutations[1:] if batch.size else ():
        image = np.sort(np.where(own < 0, -1, permutation[own]), axis=1)
        first = (image != own).argmax(axis=1)[:, None]
        keep &= np.take_along_axis(own <= image, first, axis=1)[:, 0]
    return keep


def look_sets(model: Model) -> list[frozenset[int]]:
    """By piece, the looks that it may have."""
    return [frozenset(looks) - {-1} for looks in model.symmetry.get().looks.look.tolist()]


def _loose(model: Model) -> dict[int, _Stock]:
    """The pieces that are not fixed, and may be used."""
    pieces = zip(
        look_sets(model), model.pieces.counts.tolist(), model.pieces.pinned.tolist(), strict=True
    )
    return {
        piece: _Stock(looks, least, most)
        for piece, (looks, (least, most), fixed) in enumerate(pieces)
        if most and not fixed
    }


def _columns(
    model: Model, keys: np.ndarray, loose: dict[int, _Stock], isometry: Isometry
) -> np.ndarray | None:
    """Where each column goes; None if the pieces do not allow the isometry."""
    looks, become = model.symmetry.get().looks, isometry.looks.tolist().__getitem__
    fixed = model.pieces.pinned[model.table[:, 0]]
    turned = {p: _Stock(frozenset(map(become, s.looks)), s.least, s.most) for p, s in loose.items()}
    if model.anonymous:
        if _totals(turned) != _totals(loose):
            return None
        before = after = fixed
    else:
        if (twins := _twins(loose, turned, len(model.pieces.pinned))) is None:
            return None
        before, after = (
            np.where(fixed, -1, p) for p in (model.table[:, 0], twins[model.table[:, 0]])
        )
    # Fixed pieces are told apart by their places alone.
    moved = np.column_stack([looks.moved(keys, isometry), after])
    image = located(moved, np.column_stack([keys, before])).astype(np.int32)
    if not np.array_equal(np.sort(image), np.arange(model.variables)):
        return None
    return image if model.costs is None or (model.costs[image] == model.costs).all() else None


def _totals(pieces: dict[int, _Stock]) -> dict[frozenset[int], tuple[float, float]]:
    """How many pieces there may be with each set of looks."""
    totals: dict[frozenset[int], tuple[float, float]] = {}
    for looks, least, most in pieces.values():
        lo, hi = totals.get(looks, (0, 0))
        totals[looks] = lo + least, hi + most
    return totals


def _twins(loose: dict[int, _Stock], turned: dict[int, _Stock], pieces: int) -> np.ndarray | None:
    """The piece that each becomes. Equal pieces pair off in order, which keeps this a group."""
    waiting = defaultdict(list)
    for piece, stock in loose.items():
        waiting[stock].append(piece)
    twins = np.arange(pieces)
    for piece, stock in turned.items():
        if not waiting[stock]:
            return None
        twins[piece] = waiting[stock].pop(0)
    return twins


def _spelling(side: Rows, image: np.ndarray | None = None) -> set[tuple[object, ...]]:
    """The side rows in a form that is equal when they plainly say the same."""
    spelling: set[tuple[object, ...]] = set()
    if not len(side.lo):
        return spelling
    matrix = sparse.csr_array(side.matrix)
    for row, (lo, hi) in enumerate(zip(side.lo, side.hi, strict=True)):
        span = slice(matrix.indptr[row], matrix.indptr[row + 1])
        columns = matrix.indices[span] if image is None else image[matrix.indices[span]]
        order = np.argsort(columns)
        columns, weights = columns[order], matrix.data[span][order]
        if len(weights) and weights[0] < 0:
            weights, lo, hi = -weights, -hi, -lo
        lowest, highest = weights[weights < 0].sum(), weights[weights > 0].sum()
        lo, hi = max(lo, lowest), min(hi, highest)
        if lo == hi and lo in (lowest, highest):  # it settles each of its columns
            used = (weights > 0) == (lo == highest)
            spelling.update(zip(columns.tolist(), used.tolist(), strict=True))
        elif (lo, hi) != (lowest, highest):
            spelling.add((columns.astype(np.int64).tobytes(), weights.tobytes(), lo, hi))
    return spelling
