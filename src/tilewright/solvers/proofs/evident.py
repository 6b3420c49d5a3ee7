"""What is plain without a search. This candidate goes before whichever solver is named."""

import numpy as np

from tilewright.model.model import Model
from tilewright.solvers.contract import ALONE, Events, Finished, Found, Offer, Request
from tilewright.solvers.proofs.reasons import plain_reason

TAKES_VARIABLES = TAKES_COLOURS = True


def refusal(model: Model, request: Request) -> str | None:
    return "needs the pieces' names" if model.anonymous else None


def offer(model: Model, request: Request) -> Offer | None:
    if request.shared.once(plain_reason, model) or _has_no_placement(model):
        return Offer("", head_start=ALONE)
    return None


def run(model: Model, request: Request) -> Events:
    if reason := request.shared.once(plain_reason, model):
        yield Finished(reason=reason)
        return
    # Backends disagree about a model without columns, so it is settled here.
    if (model.rows.lo <= 0).all() and (model.rows.hi >= 0).all():
        copies = request.limit if request.task == "sample" and request.limit else 1
        yield Found(np.zeros((copies, 0), dtype=np.int32))
    yield Finished()


def _has_no_placement(model: Model) -> bool:
    if model.others:  # the empty tiling may still need values, so a backend must settle it
        return False
    return not model.pieces.counts[:, 1].take(model.table[:, 0]).any()
