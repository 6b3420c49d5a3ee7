"""Good solutions for parts that are too large to solve, guided by their LPs.

A placement's reduced cost in the LP is its *regret*: using it puts a solution at least that far
above the bound. A part is first laid in one sweep, each window with the least regret. Then windows
are opened where the pieces with the most regret lie.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from tilewright.model.model import Model
from tilewright.model.programme import Programme
from tilewright.solvers.backends import highs_library
from tilewright.solvers.contract import Request
from tilewright.solvers.parts.part import Part
from tilewright.solvers.windows.fill import fill
from tilewright.solvers.windows.improve import improve_window
from tilewright.solvers.windows.packing import Packing, Window
from tilewright.stopping import Stopwatch

WIDTHS = (12, 20, 20, 32, 32, 50, 50, 80, 80)
"""In pieces: the size of the windows in each round."""
LEAST_REGRET = 0.1
SWEEP_WIDTH = 16
LIKELY_SHARE = 0.5
"""The sweep tries this share of the placements, those of least regret; and all small ones."""
KEPT_SHARE = 0.5
"""Of a window in the sweep, only the nearest cells keep their pieces. The rest is a look ahead."""
REPORT_SECONDS = 1
QUICK = {
    "threads": 1,
    "presolve": "off",
    "mip_max_nodes": 10,
    "mip_abs_gap": 1.5,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_heuristic_run_rins": False,
    "mip_detect_symmetry": False,
}
"""For HiGHS in the sweep, where a good answer soon is worth more than the best."""


def polish(
    model: Model,
    parts: list[Part],
    costs: np.ndarray,
    regrets: np.ndarray,
    request: Request,
) -> Iterator[None]:
    """Yields when the parts have new solutions."""
    packing = Packing(model, -costs, request.seed)
    packing.is_integral = False  # HiGHS is loaded already, and CP-SAT cannot join it in a process
    solved = [part.chosen for part in parts if part.chosen is not None]
    start = np.array([] if request.start is None else request.start, dtype=int)
    packing.begin_with(np.concatenate([*solved, start]))
    for part in parts:
        if part.chosen is None and request.task == "optimise":
            sweep(packing, part, regrets)
    for _ in fill(packing):
        pass
    if packing.lack:
        return
    _hand_over(packing, parts)
    yield
    silence = Stopwatch()
    for width in WIDTHS:
        for part in parts:
            for cells in () if part.is_settled else _windows(packing, part, regrets, width):
                if improve_window(packing, cells, width) and silence.seconds > REPORT_SECONDS:
                    _hand_over(packing, parts)
                    yield
                    silence.lap()
        _hand_over(packing, parts)
        yield


def sweep(packing: Packing, part: Part, regrets: np.ndarray) -> None:
    """Lay a part from one side to the other. Pieces may stick out of a window, and their regrets
    say what that will cost later."""
    centres = packing.model.centres[part.cells]
    tree = KDTree(centres)
    size = min(len(centres), round(SWEEP_WIDTH * packing.typical))
    waiting = packing.owner[part.cells] < 0
    for at in np.lexsort(centres.T):
        if not waiting[at]:
            continue
        near = np.atleast_1d(tree.query(centres[at], min(len(centres), 4 * size))[1])
        near = near[waiting[near]][:size]
        window = packing.window(np.zeros(0, dtype=int))
        laid = _least_regret(packing, window, part.cells[near], regrets)
        kept = near[: round(KEPT_SHARE * size)]
        packing.lay(window, np.intersect1d(laid, packing.candidates(window, part.cells[kept])))
        waiting[kept] = False
        waiting &= packing.owner[part.cells] < 0


def _least_regret(
    packing: Packing, window: Window, cells: np.ndarray, regrets: np.ndarray
) -> np.ndarray:
    """Placements for these cells; none if they cannot be covered. `fill` then sees to them."""
    columns = packing.candidates(window, cells)
    if not len(columns):
        return columns
    sizes = packing.sizes[packing.piece[columns]]
    is_likely = regrets[columns] <= np.quantile(regrets[columns], LIKELY_SHARE)
    columns = columns[is_likely | (sizes <= 2 * sizes.min())]
    count = np.arange(len(columns))
    copies = sparse.csr_array(
        (np.ones(len(columns)), (packing.piece[columns], count)), (len(packing.used), len(columns))
    )
    matrix = sparse.vstack(
        [packing.cover[:, columns], copies, packing.conditions.of(columns)], "csr"
    )
    floors, ceilings = packing.conditions.caps
    lo = np.r_[np.full(len(packing.owner) + len(packing.used), -np.inf), floors - window.placed]
    lo[cells] = np.where(packing.required[cells], 1, -np.inf)
    hi = np.r_[np.ones(len(packing.owner)), packing.most - window.used, ceilings - window.placed]
    rows = np.flatnonzero(np.diff(matrix.indptr) * (np.isfinite(lo) | np.isfinite(hi)))
    # Regrets leave out what it costs to leave an optional cell bare, so then plain costs serve.
    assert packing.gains is not None
    prices = regrets[columns] if packing.required[cells].all() else -packing.gains[columns]
    programme = Programme.of_rows(matrix[rows], lo[rows], hi[rows], costs=prices)
    highs = highs_library.loaded(programme, **QUICK)
    highs.run()
    found = highs_library.solution_of(highs)
    return columns[:0] if found is None else columns[found > 0.5]


def _hand_over(packing: Packing, parts: list[Part]) -> None:
    is_chosen = np.zeros(len(packing.piece), dtype=bool)
    is_chosen[packing.chosen] = True
    for part in parts:
        part.take(part.columns[is_chosen[part.columns]])


def _windows(packing: Packing, part: Part, regrets: np.ndarray, width: int) -> Iterator[np.ndarray]:
    """One round of windows within a part, the most regret first. A bare cell counts as some."""
    centres = packing.model.centres[part.cells]
    tree, owners = KDTree(centres), packing.owner[part.cells]
    size = min(len(centres), round(width * len(centres) / len(np.unique(owners))))
    waiting = np.ones(len(centres), dtype=bool)

    def regret(owner: np.ndarray) -> np.ndarray:
        return np.where(owner < 0, 1, regrets[owner])

    for at in np.argsort(-regret(owners) * packing.random.uniform(1, 2, len(owners))):
        if waiting[at] and regret(packing.owner[part.cells[at]]) >= LEAST_REGRET:
            near = np.atleast_1d(tree.query(centres[at], size)[1])
            waiting[near[: (size + 1) // 2]] = False
            yield part.cells[near]
