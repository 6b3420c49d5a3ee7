"""What a model's variables and rows mean, for the comments of an exported file.

Comments are ASCII lines of at most `WIDTH` characters, whatever the pieces are called.
"""

import json
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tilewright.model.costs import TRUSTED_SPREAD, spread
from tilewright.model.names import CONSTANT, Names
from tilewright.model.programme import Programme

if TYPE_CHECKING:
    from tilewright.model.model import Model

WIDTH = 200
LONGEST_NAME = 80
CHUNK = 65_536


def heading(model: "Model") -> Iterator[str]:
    """The model's name and size, and each piece's outline in each orientation that it takes."""
    yield f"Tiling model {_name(model.name)}, written by tilewright."
    yield f"{model.all_variables} variables, {model.constraints} constraints, hash {model.digest}."
    yield "A variable is 1 if its placement is used: a piece in one of the orientations below,"
    yield f"moved to a position ({', '.join(model.wording.axes)})."
    if model.others and model.others.size:
        yield "That is so for x0, x1 and so on. The variables with other names were added."
    names = model.pieces.names
    turns = int(model.table[:, 1].max(initial=0)) + 1
    for key in np.unique(model.table[:, 0].astype(np.int64) * turns + model.table[:, 1]).tolist():
        piece, orientation = divmod(key, turns)
        outline = json.dumps(model.wording.describe(piece, orientation))[1:-1]
        line = f"piece {_name(names[piece])}, orientation {orientation}: {outline}"
        yield from textwrap.wrap(line, WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def variable_meanings(model: "Model") -> Iterator[str]:
    if not model.variables:
        yield "a stand-in, as no piece fits anywhere"
    names = [_name(name) for name in model.pieces.names]
    form = (
        "piece %s, orientation %d, position (" + ", ".join(["%s"] * len(model.wording.axes)) + ")"
    )
    for start in range(0, model.variables, CHUNK):
        table = model.table[start : start + CHUNK]
        positions = model.wording.positions(table).tolist()
        for (piece, orientation), position in zip(table[:, :2].tolist(), positions, strict=True):
            yield form % (names[piece], orientation, *position)
    for block in model.others.variables if model.others else ():
        meaning = f"variable {_name(block.name)}"
        yield from [meaning] if block.is_scalar else (f"{meaning}[{i}]" for i in range(block.size))
    if model.constant:
        yield "fixed at 1; its cost is the objective's constant"


def caution(model: "Model") -> list[str]:
    """Lines for an exported file whose costs a solver's tolerances may not tell apart."""
    if model.costs is None:
        return []
    costs = np.r_[model.costs, model.others.costs if model.others else ()]
    if spread(costs) > TRUSTED_SPREAD:
        cause = "too spread for a solver's tolerances: they need more than six digits"
    elif 0 < abs(costs).max(initial=0) < 1e-3:
        cause = "too small for a solver's tolerances: multiply them by a power of ten"
    else:
        return []
    return [
        f"Caution: the costs are {cause}.",
        "A solver may call a worse tiling optimal. `tilewright solve` compares costs exactly.",
    ]


def stated(model: "Model") -> tuple[Programme, Names]:
    """The programme as a file has it, with the names of its variables and constraints."""
    programme = model.programme
    names = model.names(programme)
    if model.constant:
        names.variables.append(CONSTANT)
    return programme.with_constant(model.constant), names


def row_meanings(model: "Model") -> list[str]:
    cells = [
        text[:WIDTH].encode("ascii", "backslashreplace").decode()[: WIDTH - 20]
        for text in model.wording.describe_cells(model.centres)
    ]
    names = [] if model.anonymous else model.pieces.names
    each = {"cells": cells, "pieces": [f"copies of piece {_name(name)}" for name in names]}
    return [
        m for block in model.headings for m in each.get(block.kind) or [block.meaning] * block.size
    ]


def number(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(value + 0.0).removesuffix(".0")


def _name(name: str) -> str:
    text = json.dumps(name)
    return text if len(text) <= LONGEST_NAME else f'{text[: LONGEST_NAME - 4]}..."'
