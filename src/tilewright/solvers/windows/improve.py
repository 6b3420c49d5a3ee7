"""Improving a packing, each window by CP-SAT: first until nothing lacks, then for the goal.

A round opens windows all over the board. After a round without gain, the windows grow.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.solvers.windows.packing import Packing, Window

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

WIDTHS = (8, 12, 18, 27, 40, 60, 90)
"""In pieces."""
EFFORT_A_PIECE = 0.02
"""In CP-SAT's deterministic seconds, so that a run repeats."""
WHOLE_EFFORT = 10.0


def improve(packing: Packing) -> Iterator[bool]:
    """Yields after each window whether it is better."""
    yield True
    for width in WIDTHS:
        gained = True
        while gained and not packing.settled:
            gained = False
            for cells in _round(packing, width):
                better = _improve_window(packing, cells, width)
                gained |= better
                if better:
                    yield True
                if packing.settled:
                    return
        if width * packing.typical >= len(packing.owner):
            return


def _round(packing: Packing, width: int) -> Iterator[np.ndarray]:
    """Windows around the bare cells that matter; then, if there are none or pieces differ in
    worth, around the others."""
    bare = packing.owner < 0
    waiting = bare & packing.required
    if not waiting.any():
        waiting = (
            bare if bare.any() and (packing.lack or not packing.priced) else np.ones_like(bare)
        )
    for cell in packing.random.permutation(np.flatnonzero(waiting)):
        if waiting[cell]:
            cells = packing.around(cell, width)
            waiting[cells[: (len(cells) + 1) // 2 if len(cells) < len(bare) else None]] = False
            yield cells


def _improve_window(packing: Packing, cells: np.ndarray, width: int) -> bool:
    from ortools.sat.python import cp_model

    window = packing.window(cells)
    cells = np.union1d(cells, packing.cells_of(window.lifted))
    columns = packing.candidates(window, cells)
    gains = None if packing.lack else packing.gains
    programme, variables = _programme(packing, window, columns, gains)
    whole = len(cells) == len(packing.owner)
    solver = cp_model.CpSolver()
    settings = solver.parameters
    settings.max_deterministic_time = WHOLE_EFFORT if whole else EFFORT_A_PIECE * width
    settings.num_workers, settings.random_seed = 1, int(packing.random.integers(2**31))
    settings.cp_model_presolve, settings.symmetry_level = False, 0
    settings.cp_model_probing_level, settings.linearization_level = 0, 2
    settings.absolute_gap_limit, settings.catch_sigint_signal = 0, False
    status = solver.solve(programme)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return False
    laid = columns[np.array([solver.boolean_value(x) for x in variables], dtype=bool)]
    gain = _worth(packing, window, laid, gains) - _worth(packing, window, window.lifted, gains)
    if gain >= 0:
        packing.lay(window, laid)
    if whole and status == cp_model.OPTIMAL:
        packing.hopeless = bool(packing.lack)
        if gains is not None and not np.any(gains % 1):
            packing.bound = math.fsum(gains[packing.chosen])
    return gain > 0


def _worth(
    packing: Packing, window: Window, columns: np.ndarray, gains: np.ndarray | None
) -> float:
    """What these placements gain; or, while something lacks, the cells and pieces they supply."""
    if gains is not None:
        return math.fsum(gains[columns])
    supplied = np.minimum(packing.copies(columns), np.maximum(packing.least - window.used, 0))
    return float(packing.required[packing.cells_of(columns)].sum() + supplied @ packing.sizes)


def _programme(
    packing: Packing, window: Window, columns: np.ndarray, gains: np.ndarray | None
) -> "tuple[CpModel, list[Any]]":
    """Maximise `_worth`, from the present placements. With gains, nothing may come to lack."""
    from ortools.sat.python.cp_model import CpModel, LinearExpr

    programme = CpModel()
    variables = [programme.new_bool_var("") for _ in columns]
    for variable, present in zip(variables, np.isin(columns, window.lifted).tolist(), strict=True):
        programme.add_hint(variable, present)
    cover = packing.cover[:, columns]
    by_cell = cover.tocsr()
    for cell in np.unique(cover.indices):
        rivals = by_cell.indices[by_cell.indptr[cell] : by_cell.indptr[cell + 1]]
        exactly = gains is not None and packing.required[cell]
        add = programme.add_exactly_one if exactly else programme.add_at_most_one
        add([variables[k] for k in rivals.tolist()])
    worth = packing.required.astype(int) @ cover if gains is None else np.rint(gains[columns])
    objective = LinearExpr.weighted_sum(variables, worth.astype(np.int64).tolist())
    for piece in np.unique(packing.piece[columns]):
        copies = LinearExpr.sum(
            [variables[k] for k in np.flatnonzero(packing.piece[columns] == piece)]
        )
        least, most = (int(b[piece] - window.used[piece]) for b in (packing.least, packing.most))
        programme.add_linear_constraint(copies, 0 if gains is None else least, most)
        if gains is None and least > 0:
            supplied = programme.new_int_var(0, min(least, most), "")
            programme.add(supplied <= copies)
            programme.add_hint(supplied, min(least, int(packing.used[piece] - window.used[piece])))
            objective += int(packing.sizes[piece]) * supplied
    programme.maximize(objective)
    return programme, variables
