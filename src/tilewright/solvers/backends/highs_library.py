"""Handing a programme to HiGHS: for its backend, and for the LPs that other methods solve."""

from contextlib import closing
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.errors import SolverFailed
from tilewright.model.programme import Programme
from tilewright.solvers.cores import give_way
from tilewright.stopping import HEARTBEAT, Background, Stopped, stop_after, stop_if_unwanted

if TYPE_CHECKING:
    from highspy import Highs


def loaded(programme: Programme, **options: Any) -> "Highs":
    """A silent HiGHS in this process, for the small programmes that other methods need solved."""
    import highspy

    highs = highspy.Highs()
    for key, setting in {"output_flag": False, **options}.items():
        highs.setOptionValue(key, setting)
    load(highs, programme)
    return highs


def run_in_turns(highs: "Highs") -> None:
    """Solve in this process. Between its iterations it gives way to others, and can be stopped."""

    def between_iterations(event: Any) -> None:
        try:
            give_way()
        except Stopped:
            event.interrupt()

    for callback in highs.cbSimplexInterrupt, highs.cbIpmInterrupt, highs.cbMipInterrupt:
        callback.subscribe(between_iterations)
    # It gets a thread so that Ctrl-C is raised here, and not inside the library.
    with closing(Background(highs.run, stop_after(None), "tilewright-highs")) as solving:
        while not solving.wait(HEARTBEAT):
            pass
    solving.result()
    stop_if_unwanted()


def load(highs: "Highs", programme: Programme) -> None:
    import highspy

    status = highs.passModel(
        programme.variables,
        len(programme.rhs),
        len(programme.columns),
        int(highspy.MatrixFormat.kRowwise),
        int(highspy.ObjSense.kMaximize if programme.maximise else highspy.ObjSense.kMinimize),
        0.0,
        programme.objective,
        programme.lower,
        programme.upper,
        *programme.bounds,
        programme.starts.astype(np.int32),
        programme.columns.astype(np.int32),
        programme.weights.astype(float),
        programme.integer.astype(np.int32),  # 0 is continuous and 1 is integer
    )
    if status == highspy.HighsStatus.kError:
        raise SolverFailed("HiGHS refused the model; --log shows why")


def solution_of(highs: "Highs") -> np.ndarray | None:
    """The values of the best solution that it has found, if any."""
    import highspy

    solved = highs.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible
    return np.array(highs.getSolution().col_value) if solved else None
