"""Improving a packing, each window by CP-SAT: first until nothing lacks, then for the goal.

A round opens windows all over the board. After a round without gain, the windows grow.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from tilewright.model.programme import Programme
from tilewright.solvers.backends.cpsat import proto_of
from tilewright.solvers.windows.packing import Packing, Window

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
    from ortools.sat.python import cp_model_helper as sat

    window = packing.window(cells)
    cells = np.union1d(cells, packing.cells_of(window.lifted))
    columns = packing.candidates(window, cells)
    gains = None if packing.lack else packing.gains
    programme, present = _programme(packing, window, columns, gains)
    proto = proto_of(programme)
    proto.solution_hint.vars.extend(list(range(len(present))))
    proto.solution_hint.values.extend(present.tolist())
    whole = len(cells) == len(packing.owner)
    settings = sat.SatParameters()
    settings.max_deterministic_time = WHOLE_EFFORT if whole else EFFORT_A_PIECE * width
    settings.num_workers, settings.random_seed = 1, int(packing.random.integers(2**31))
    settings.cp_model_presolve, settings.symmetry_level = False, 0
    settings.cp_model_probing_level, settings.linearization_level = 0, 2
    settings.absolute_gap_limit, settings.catch_sigint_signal = 0, False
    solver = sat.SolveWrapper()
    solver.set_parameters(settings)
    response = solver.solve(proto)
    if response.status.name not in ("OPTIMAL", "FEASIBLE"):
        return False
    laid = columns[np.array(list(response.solution), dtype=bool)[: len(columns)]]
    gain = _worth(packing, window, laid, gains) - _worth(packing, window, window.lifted, gains)
    if gain >= 0:
        packing.lay(window, laid)
    if whole and response.status.name == "OPTIMAL":
        packing.hopeless = bool(packing.lack)
        if gains is not None:
            packing.bound = int(gains[packing.chosen].sum())
    return gain > 0


def _worth(packing: Packing, window: Window, columns: np.ndarray, gains: np.ndarray | None) -> int:
    """What these placements gain; or, while something lacks, the cells and pieces they supply."""
    if gains is not None:
        return int(gains[columns].sum())
    supplied = np.minimum(packing.copies(columns), np.maximum(packing.least - window.used, 0))
    return int(packing.required[packing.cells_of(columns)].sum() + supplied @ packing.sizes)


def _programme(
    packing: Packing, window: Window, columns: np.ndarray, gains: np.ndarray | None
) -> tuple[Programme, np.ndarray]:
    """The programme that maximises `_worth`, and the present values of its variables.

    With gains, nothing may come to lack. Without, each piece that is short has a variable for the
    missing copies that the window supplies.
    """
    cover = packing.cover[:, columns].tocsr()
    cells = np.flatnonzero(np.diff(cover.indptr))
    pieces, kind = np.unique(packing.piece[columns], return_inverse=True)
    ones = np.ones(len(columns), dtype=np.int64)
    copies = sparse.csr_array((ones, (kind, np.arange(len(columns)))), (len(pieces), len(columns)))
    least, most = (packing.least - window.used)[pieces], (packing.most - window.used)[pieces]
    matrix = sparse.vstack([cover[cells], copies], format="csr")
    hi = np.r_[np.ones(len(cells)), most]
    present = np.isin(columns, window.lifted).astype(np.int64)
    if gains is not None:
        lo = np.r_[packing.required[cells], least]
        lo = np.where(lo > 0, lo, -np.inf)
        return Programme.of_rows(matrix, lo, hi, costs=gains[columns], maximise=True), present
    short = np.flatnonzero(least > 0)
    most_supplied = np.minimum(least, most)[short]
    supplied = sparse.eye_array(len(short), dtype=np.int64)
    matrix = sparse.block_array([[matrix, None], [-copies[short], supplied]], format="csr")
    hi = np.r_[hi, np.zeros(len(short))]
    programme = Programme.of_rows(
        matrix,
        np.full(len(hi), -np.inf),
        hi,
        upper=np.r_[ones, most_supplied],
        costs=np.r_[packing.required.astype(int) @ cover, packing.sizes[pieces[short]]],
        maximise=True,
    )
    return programme, np.r_[present, np.minimum(most_supplied, copies[short] @ present)]
