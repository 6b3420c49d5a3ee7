"""Each method as a candidate. They take turns on one record, so that a bound from one and a layout
from another make a proof."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from tilewright.limits import require
from tilewright.model.costs import WholeCosts
from tilewright.model.geometry import LatticeGeometry
from tilewright.model.model import Model
from tilewright.model.packing import BoxGeometry
from tilewright.model.walls import box_walls, polygon_walls
from tilewright.solvers import rectangles
from tilewright.solvers.contract import (
    ALONE,
    Event,
    Events,
    Finished,
    Loaded,
    Offer,
    Progress,
    Request,
    Stop,
    Tiled,
)
from tilewright.solvers.proofs.boxes import obstacle
from tilewright.solvers.proofs.reasons import Reason
from tilewright.solvers.rectangles import suits
from tilewright.solvers.rectangles.bounds import upper_bound
from tilewright.solvers.rectangles.job import Job, Record, Reduction

LEAST_NONZEROS, LEAST_AREA = 3000, 6
"""On a lattice, `search` is quicker for smaller models than this, and for smaller pieces."""
LATTICE_HEAD_START, FOR_EVER = 2.0, 1e9
"""Seconds before the matrix is built for other solvers. Off a lattice, they cannot do better."""
SMALL_NONZEROS, OTHERS_HEAD_START = 100_000, 0.3
"""With a matrix so small, its solvers have so many seconds to themselves."""
MOST_FOR_A_QUICK_PROOF = 30
"""With more pieces, a complete search seldom ends. With fewer, heuristics need little time."""
NONZEROS_A_SECOND = 500_000
"""A larger matrix waits longer, since it takes memory, and its solvers are less likely to help."""


class Method(NamedTuple):
    function: str
    """In this folder. It takes the job, the record and a seed."""
    takes: Callable[[Job], bool]
    after: float = 0
    """As in `Offer`."""


METHODS = {
    "greedy": Method("greedy:greedy", lambda job: True),
    "recursive cuts": Method("recursive:recursive", suits.recursive),
    "skyline heuristic": Method("skyline:skyline", suits.skyline, after=0.05),
    "value correction": Method("sheets:fewer_sheets", suits.sheets, after=0.05),
    "valley search": Method("tree:tree", suits.tree, after=0.05),
    "intervals": Method("intervals:intervals", suits.intervals, after=0.3),
    "shuffled greedy": Method("greedy:shuffled", lambda job: True, after=0.3),
}


class Candidate:
    TAKES_VARIABLES = rectangles.TAKES_VARIABLES

    def __init__(self, name: str) -> None:
        self._name, self._method = name, METHODS[name]

    def refusal(self, model: Model, request: Request) -> str | None:
        if request.solver == "auto" and model.on_lattice and not _is_large(model, request):
            return "is slower than others for this model"
        return rectangles.refusal(model, request)

    def offer(self, model: Model, request: Request) -> Offer | None:
        job = request.shared.once(_Work, model).record.job
        if not self._method.takes(job):
            return None
        offer = Offer("its pieces are rectangles or boxes", after=self._method.after)
        if self._name == "greedy":
            return offer._replace(head_start=ALONE)
        if self._name != "recursive cuts" and _is_for_others_first(model, request):
            offer = offer._replace(after=offer.after + OTHERS_HEAD_START)
            if self._name != "intervals":
                return offer._replace(share=0.25)
        if self._name == "shuffled greedy":  # the last, so it holds back the other solvers
            wait = FOR_EVER
            if model.on_lattice:
                wait = LATTICE_HEAD_START + _nonzeros(model) / NONZEROS_A_SECOND
            return offer._replace(head_start=wait, share=0.05 if job.is_plain_sheet else 1)
        if self._name == "intervals":
            return offer._replace(share=0.25 if job.most.sum() > MOST_FOR_A_QUICK_PROOF else 6)
        if self._name == "recursive cuts":  # it ends by itself, and mostly at the bound
            return offer._replace(share=4, head_start=1.0)
        return offer

    def run(self, model: Model, request: Request) -> Events:
        work = request.shared.once(_Work, model)
        record = work.record
        module, function = self._method.function.split(":")
        method: Any = getattr(import_module(f"{rectangles.__name__}.{module}"), function)
        yield Loaded(self._name)
        if plain := obstacle(work.reduction.geometry, model.pieces):
            yield Finished(reason=Reason(*plain))
            return
        with closing(method(record.job, record, request.seed)) as steps:
            while not work.is_over and next(steps, StopIteration) is not StopIteration:
                yield from work.news()
        # This is settled before the last news, since another thread may be improving the record.
        stop: Stop = "done" if work.is_settled else "positions" if work.is_over else "limit"
        yield from work.news()
        yield Finished(stop, bound=work.bound)


class _Work:
    """What the methods share."""

    def __init__(self, model: Model) -> None:
        geometry, objective = model.geometry, model.objective
        if isinstance(geometry, LatticeGeometry):
            geometry = _from_lattice(geometry)
        assert isinstance(geometry, BoxGeometry)
        self._has_objective, self._sign = objective is not None, 1 if model.maximising else -1
        self._costs = WholeCosts(np.zeros(len(geometry.sizes), dtype=np.int64), 1)
        if objective is not None and not geometry.many_sheets:
            self._costs = WholeCosts.of(objective.costs)
        values = [self._sign * cost for cost in self._costs.whole.tolist()]
        self.reduction = Reduction(geometry, model.pieces.counts, values)
        job = self.reduction.job
        self.record = Record(job)
        self._told = self.record.partial
        self.record.tighten(upper_bound(job))
        if not self.record.is_proved:
            require("max_cells", suits.most_pieces(job), "a packing may have {} pieces")

    @property
    def is_settled(self) -> bool:
        has_one = self.record.layout is not None
        return self.record.is_proved or (has_one and not self._has_objective)

    @property
    def is_over(self) -> bool:
        return self.is_settled or self.record.is_closed

    @property
    def bound(self) -> float | None:
        """In the goal's own units."""
        if not self._has_objective or not math.isfinite(self.record.bound):
            return None
        whole = self._sign * self.reduction.objective(int(self.record.bound))
        return self._costs.shown_bound(whole, maximise=self._sign > 0)

    def news(self) -> Iterator[Event]:
        """The best layout, unless it has been heard already, and the bound."""
        record = self.record
        best = record.partial if record.layout is None else record.layout
        if best is not self._told:
            yield Tiled(self.reduction.table(best), partial=record.job.value(best) is None)
            self._told = best
        yield Progress(bound=self.bound)


def _is_large(model: Model, request: Request) -> bool:
    """Whether a model on a lattice is better solved here. An exact cover with no costs is not."""
    geometry, areas = model.on_lattice, model.pieces.areas
    assert geometry
    if geometry.covers_all and request.task == "first":
        return False
    return bool(areas.max() >= LEAST_AREA and _nonzeros(model) >= LEAST_NONZEROS)


def _is_for_others_first(model: Model, request: Request) -> bool:
    """On a small lattice, the solvers that use the matrix mostly prove an optimum in a moment."""
    if request.solver != "auto" or request.task != "optimise" or not model.on_lattice:
        return False
    return _nonzeros(model) < SMALL_NONZEROS


def _nonzeros(model: Model) -> float:
    """Roughly those of a model on a lattice: each piece's cells, at each cell of the region."""
    assert model.on_lattice
    return float(model.on_lattice.region.size * model.pieces.areas.sum())


def _from_lattice(geometry: LatticeGeometry) -> BoxGeometry:
    assert geometry.piece_boxes is not None
    if geometry.region_box is None:
        walls = polygon_walls(geometry.region.outline, unit=1, spacing=0, margin=0, grain=1)
    else:
        corner = geometry.cells[0, :-1]
        walls = box_walls(np.array([corner, corner + geometry.region_box]), spacing=0, margin=0)
    return BoxGeometry(
        walls.origin,
        walls.extent,
        tuple(sizes[sizes.all(axis=1)] for sizes in geometry.piece_boxes),
        walls.obstacles,
        walls.room,
        fixed={
            piece: tuple(geometry.fixed_offset(piece) - walls.origin)
            for piece in np.flatnonzero(geometry.pinned).tolist()
        },
        covers=geometry.covers_all,
    )
