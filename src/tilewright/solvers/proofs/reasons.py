"""Reasons for "no tiling", each in one sentence."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from tilewright.errors import quoted
from tilewright.model.dissection import Dissection
from tilewright.model.model import Model, reencoded
from tilewright.model.packing import BoxGeometry
from tilewright.model.pieces import Pieces
from tilewright.model.presolve.settle import reduced
from tilewright.solvers.proofs import boxes, polygon_areas
from tilewright.solvers.proofs.colouring import Colouring, find_colouring
from tilewright.solvers.proofs.parity import Parity, find_parity
from tilewright.solvers.proofs.patterns import placement_weights
from tilewright.stopping import StopToken

NONZEROS_A_SECOND = 5_000_000
"""A model with more than this for each second allowed is too large to look for a proof in."""
QUICK_LP = 20_000
MOST_NAMED = 4


@dataclass(frozen=True)
class Reason:
    kind: str
    """One of area, cell, piece, colouring, parity and search."""
    text: str
    weights: np.ndarray | None = field(default=None, compare=False, repr=False)
    """By cell: a colouring's integers, or 1 on the cells that the sentence is about."""
    lightest: Mapping[str, int] = field(default_factory=dict, compare=False, repr=False)
    """For a colouring, the least that a placement of each piece weighs."""


def plain_reason(model: Model) -> Reason | None:
    """A proof that there is no tiling from areas, a piece that fits nowhere, or a bare cell."""
    if isinstance(model.geometry, BoxGeometry):  # its cells are only sample points
        plain = boxes.obstacle(model.geometry, model.pieces)
        return Reason(*plain) if plain else None
    if isinstance(model.geometry, Dissection):
        # Its cells are only sample points, and its columns only those of whole tilings.
        reason = dissection_reason(model.geometry, model.pieces.counts)
        has_no_column = model.encoder.is_made and not model.variables
        return reason or (exhausted(model) if has_no_column else None)
    pieces, required = model.pieces, model.lo[: len(model.cells)] > 0
    needed, room = int(required.sum()), len(required)
    if not model.overhangs and (text := _areas(pieces.areas, pieces.counts, needed, room)):
        return Reason("area", text)
    model, premise = _presolved(model)
    placed = np.bincount(model.table[:, 0], minlength=len(pieces.names)) > 0
    if len(stuck := np.flatnonzero(~placed & (pieces.counts[:, 0] > 0))):
        name = quoted(pieces.names[stuck[0]])
        return Reason("piece", f"{premise}piece {name} fits nowhere in the region")
    bare = model.lo > 0
    bare[model.matrix.indices] = False
    if len(cells := np.flatnonzero(bare[: len(model.cells)])):
        marks = (np.arange(len(model.cells)) == cells[0]) * 1 if model.lattice else None
        return Reason("cell", premise + model.wording.describe_bare(cells[0]), marks)
    if not (placed.all() or model.overhangs) and (
        text := _areas(pieces.areas, np.where(placed[:, None], pieces.counts, 0), needed, room)
    ):
        return Reason("area", f"{premise}leaving out pieces that fit nowhere, {text}")
    return None


def area_reason(pieces: Pieces, cells: int) -> Reason | None:
    """A proof from areas alone that the pieces cannot cover so many cells."""
    text = _areas(pieces.areas, pieces.counts, cells, cells)
    return Reason("area", text) if text else None


def dissection_reason(geometry: Dissection, counts: np.ndarray) -> Reason | None:
    """A proof that there is no tiling from the fixed pieces or the areas."""
    if geometry.fixed_clash:
        return Reason("piece", "the fixed pieces overlap, or stick out of the region")
    text = polygon_areas.mismatch(geometry, counts)
    return Reason("area", text) if text else None


def _presolved(model: Model) -> tuple[Model, str]:
    """The model that a proof is about, and the words with which its sentence opens."""
    fewer = reduced(model)[0]
    same = fewer.variables == model.variables and np.array_equal(fewer.lo, model.lo)
    cause = "rules" if model.headings[-1].kind == "rule" else "constraints"
    return fewer, "" if same else f"of the placements that the {cause} allow, "


def cheap_proof(model: Model, seconds: float) -> Reason | None:
    """A colouring or parity proof found within the time, in a line that needs no picture."""
    if (reason := proof(model, seconds)) is None:
        return None
    return replace(reason, text=f"{reason.text}; `tilewright explain` shows the cells")


def within_reach(model: Model, seconds: float) -> bool:
    """Whether a proof is worth seeking in this time."""
    return bool(model.lattice and model.nonzeros < NONZEROS_A_SECOND * seconds)


def proof(model: Model, seconds: float, tidy_seconds: float = 0) -> Reason | None:
    """A colouring, or else a parity proof. `tidy_seconds` more may go on smaller weights."""
    if not within_reach(model, seconds):
        return None
    budget = StopToken(seconds)
    model, premise = _presolved(model)
    if model.seams:
        model = reencoded(model, model.encoding.without_seams())
    # In a hurry, parity goes before the colourings that need a large LP.
    colouring = find_colouring(
        model, budget.within(2 * seconds / 3), tidy_seconds, math.inf if tidy_seconds else QUICK_LP
    )
    parity = None if colouring else find_parity(model, budget)
    if not (colouring or parity or tidy_seconds) and model.nonzeros > QUICK_LP:
        colouring = find_colouring(model, budget)
    if colouring:
        names = model.pieces.names
        lightest = {names[piece]: weight for piece, weight in colouring.lightest.items()}
        return Reason(
            "colouring", premise + _weighing(model, colouring), colouring.weights, lightest
        )
    if parity:
        return Reason("parity", premise + _counting(model, parity), parity.marks)
    return None


def exhausted(model: Model) -> Reason:
    """What to say when a solver's proof is all there is."""
    return Reason("search", "; ".join(["exhaustive search found none", *model.wording.remarks()]))


def _weighing(model: Model, colouring: Colouring) -> str:
    weights, lightest, pieces, region = colouring
    values = set(lightest.values())
    each = "each piece weighs at least as much as its lightest placement"
    bound = "at least "
    if len(values) == 1:
        even = np.ptp(placement_weights(model, weights)) == 0
        least, most = model.pieces.counts.T
        if even and (values == {0} or np.array_equal(least, most)):
            bound = ""
        each = f"every piece weighs {'at least ' * (not even)}{min(values)} wherever it lies"
    whole = "the region weighs" if model.lo[: len(weights)].all() else "the cells can weigh at most"
    return (
        f"with cells weighted from {weights.min()} to {weights.max()}, {each}, "
        f"so the pieces weigh {bound}{pieces} in all, but {whole} {region}"
    )


def _counting(model: Model, parity: Parity) -> str:
    marked, names = int(parity.marks.sum()), model.pieces.names
    opening = f"with {marked} cells marked, "
    if not parity.odd:
        return f"{opening}every piece covers an even number of them wherever it lies"
    which, others = "every piece", ""
    if len(parity.odd) < len(names):
        shown = ", ".join(quoted(names[piece]) for piece in parity.odd[:MOST_NAMED])
        more = len(parity.odd) - MOST_NAMED
        which = f"each copy of {shown}" + (f" and {more} more" if more > 0 else "")
        others = " and any other piece an even number"
    total = "an even" if marked % 2 else "an odd"
    return (
        f"{opening}{which} covers an odd number of them wherever it lies{others}; the "
        f"{'areas' if parity.by_area else 'counts'} call for {total} number of such pieces, "
        f"which cover {total} number of marked cells, not {marked}"
    )


def _areas(areas: np.ndarray, counts: np.ndarray, needed: int, room: int) -> str | None:
    spare: dict[int, float] = defaultdict(float)
    least = 0
    for size, (lo, hi) in zip(areas.tolist(), counts.tolist(), strict=True):
        least += size * int(lo)
        spare[size] += hi - lo
    most = least + sum(size * copies for size, copies in spare.items())
    region = f"the region has {room}" if needed == room else f"{needed} must be covered"
    if least > room:
        bound = "at least " if most > least else ""
        return f"the pieces cover {bound}{least} cells, but the region has {room}"
    if most < needed:
        advice = "; to leave cells empty, give the goal pack"
        return (
            f"the pieces cover {'at most ' * (most > least)}{most:.0f} cells, but {region}{advice}"
        )
    totals, within = 1, (2 << (room - least)) - 1  # bit t: spare pieces can cover just t cells
    for size, copies in spare.items():
        left, lot = int(min(copies, room // size)), 1
        while left:
            taken = min(lot, left)
            totals |= (totals << size * taken) & within
            left, lot = left - taken, 2 * lot
    if totals >> max(0, needed - least):
        return None
    used = {*areas[counts[:, 1] > 0].tolist()}
    sizes = ", ".join(map(str, sorted(used)))
    target = room if needed == room else f"between {needed} and {room}"
    return f"no choice of the pieces, of {sizes} cells each, adds up to {target} cells"
