"""Text for a constructed board, written row by row without ever holding the board."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from tilewright.draw.text import style_named
from tilewright.files import Abandoned, writing
from tilewright.solvers import auto, construct
from tilewright.solvers.contract import Chosen, Finished
from tilewright.tasks.result import Result
from tilewright.tasks.solve.run import Run

LEAST_SIDE = 65
"""A smaller board is verified by its shapes, and printed like any other tiling."""


def suits(run: Run, out: Path | None, style: str | None) -> bool:
    board = construct.board(run.model) if run.direct else None
    return (
        board is not None
        and board.side >= LEAST_SIDE
        and board.side % 3 != 0
        and (out is None or out.suffix.lower() == ".txt")
        and style_named(style or "numbers") in ("numbers", "colours")
    )


def write(run: Run, out: Path | None, style: str | None) -> Result:
    board: Any = construct.board(run.model)
    if run.solver != "construct":
        run.hear(Chosen(*auto.DIRECT[:2]))
    run.lap("build")
    run.collector.stop("time")
    with writing(out) if out else nullcontext(sys.stdout.buffer) as file:
        for rows in construct.stream(board, style_named(style or "numbers")):
            if not run.request.seconds_left:
                if out:
                    raise Abandoned  # a file is written whole or not at all
                break
            file.write(rows)
            file.flush()
        else:
            run.collector.found, run.collector.end = 1, Finished()
    run.lap("solve")
    return run.result()
