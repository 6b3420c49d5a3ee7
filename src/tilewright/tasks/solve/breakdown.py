"""A count for each number of copies of a piece, or for each choice of pieces."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from scipy import sparse

from tilewright.errors import InputError, about
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.names import piece_named
from tilewright.solvers.contract import Settings
from tilewright.stopping import Stopwatch
from tilewright.tasks.catalogue.sources import Source, build, title
from tilewright.tasks.result import Result
from tilewright.tasks.solve.loading import prepared
from tilewright.tasks.solve.run import Run

FEW_CHOICES = 300
"""So many are each counted under a constraint. More are found by listing the tilings."""


def counted_by(source: Source, by: str, settings: Settings) -> Result:
    watch, request = Stopwatch(), settings.request("count", None)
    model = prepared(
        partial(build, source, settings.goal, settings.seed), title(source), request.stop
    )
    names = model.puzzle.names

    def run(part: PuzzleModel, folder: str, counting: bool) -> Run:
        own = replace(
            settings,
            goal=None,
            time_limit=settings.time_limit and request.seconds_left,
            checkpoint=request.checkpoint and request.checkpoint / folder,
            distinct=request.distinct and counting,
            keep_mirrors=request.keep_mirrors and counting,
        )
        return Run(part, own, None, counting)

    last, counts = run(model, "", True), Counter[tuple[int, ...]]()  # refuses what has no count
    with about(title(source)):
        single = _single_piece(by, names)
    pieces = list(range(len(names))) if single is None else [single]
    if (choices := _choices(model, pieces)) is None:
        last = run(model, "list", False)
        last.drain(
            lambda t: counts.update(
                [tuple(np.bincount(t.table[:, 0], minlength=len(names)).tolist())]
            )
        )
        choices = list(counts) if request.distinct and last.result().complete else []
        counts = Counter() if request.distinct else counts
    else:
        last.collector.stop("done")
    entries = np.ones(model.variables), (model.table[:, 0], np.arange(model.variables))
    copies = sparse.csr_array(entries, (len(names), model.variables))[pieces]
    for choice in choices:
        part = model.constrain(copies, exactly=choice)
        last = run(part, part.digest, True)
        last.drain(lambda _: None)
        counts[choice] = last.collector.count
        if not last.result().complete:
            break
    keyed = {
        _choice_name(names, choice) if single is None else choice[0]: count
        for choice, count in counts.items()
        if count
    }
    result = last.result()
    return replace(
        result,
        status="limit" if not result.complete else "solved" if keyed else "infeasible",
        constraints=model.constraints,
        variables=model.all_variables,
        seconds={"build": 0.0, "solve": watch.seconds},
        count=sum(keyed.values()),
        counts=dict(sorted(keyed.items())),
        distinct=request.distinct,
        reason=None,
        shards=None,
    )


def _single_piece(by: str, names: Sequence[str]) -> int | None:
    """The number of the piece that `by` names; None if it asks for each choice of pieces."""
    if by == "pieces" and by in names:
        raise InputError(
            'a piece is named "pieces"; write "pieces#1" to count by that piece, '
            "or rename it to count by choices of pieces"
        )
    name = piece_named(by, [*names, "pieces"])
    return names.index(name) if name in names else None


def _choice_name(names: Sequence[str], copies: Sequence[int]) -> str:
    """Each copy's name, in sorted order. Quoting names with spaces keeps the choices apart."""
    words = []
    for name, times in sorted(zip(names, copies, strict=True)):
        word = json.dumps(name, ensure_ascii=False) if re.search(r'[\s"]', name) else name
        words += [word] * times
    return " ".join(words)


def _choices(model: PuzzleModel, pieces: list[int]) -> list[tuple[int, ...]] | None:
    """The numbers of copies of these pieces that the areas allow; None if there are many."""
    puzzle, room = model.puzzle, model.puzzle.room
    if model.overhangs:  # a copy may cover as little as one cell
        spans = [range(int(lo), int(min(hi, room)) + 1) for lo, hi in puzzle.counts[pieces]]
        is_few = len(pieces) == 1 or math.prod(map(len, spans)) <= FEW_CHOICES
        return list(product(*spans)) if is_few else None
    least, most = np.minimum(puzzle.counts, (room // puzzle.areas)[:, None]).astype(int).T
    low, high, needed = least @ puzzle.areas, most @ puzzle.areas, puzzle.least_covered
    found: list[tuple[tuple[int, ...], float]] = [((), 0)]
    for piece in pieces:
        size = puzzle.areas[piece].item()
        low, high = low - least[piece] * size, high - most[piece] * size
        found = [
            ((*choice, copies), area + copies * size)
            for choice, area in found
            for copies in range(least[piece], most[piece] + 1)
            if needed - high <= area + copies * size <= room - low
        ]
        if len(pieces) > 1 and len(found) > (
            FEW_CHOICES if piece == pieces[-1] else 30 * FEW_CHOICES
        ):
            return None
    return [choice for choice, _ in found]
