"""Keeping a solver from claiming too much, when its model has only some of the placements."""

from contextlib import closing
from dataclasses import replace

from tilewright.model.model import Model
from tilewright.model.packing import BoxGeometry
from tilewright.model.packing_encoding import keeps_optimum
from tilewright.solvers.contract import Events, Finished, Progress, Request
from tilewright.solvers.entrant import Run


def guarded(run: Run, model: Model) -> Run:
    """For a solver that reads the matrix. Its bounds and proofs may speak only of the columns."""
    if not isinstance(model.geometry, BoxGeometry) or keeps_optimum(model):
        return run

    def without_proofs(request: Request) -> Events:
        with closing(run(request)) as events:
            for event in events:
                if isinstance(event, Finished):
                    yield Finished("positions" if event.stop == "done" else event.stop)
                else:
                    yield replace(event, bound=None) if isinstance(event, Progress) else event

    return without_proofs
