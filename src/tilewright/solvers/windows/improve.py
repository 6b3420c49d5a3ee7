"""Improving a packing, each window by a solver: first until nothing lacks, then for the goal.

A round opens windows all over the board. After a round without gain, the windows grow.
"""

from collections.abc import Iterator

import numpy as np

from tilewright.model.programme import Programme
from tilewright.solvers.backends import highs_library
from tilewright.solvers.backends.cpsat import proto_of
from tilewright.solvers.windows.packing import Packing
from tilewright.solvers.windows.subproblem import Subproblem

WIDTHS = (8, 12, 18, 27, 40, 60, 90)
"""In pieces."""
EFFORT_A_PIECE = 0.02
"""In CP-SAT's deterministic seconds, so that a run repeats."""
WHOLE_EFFORT = 10.0
NODES_AN_EFFORT = 200
"""HiGHS counts its work in nodes."""
LEAST_GAIN = 1e-4
"""Gains are whole numbers, unless real variables have costs. Less than this is rounding."""

Answer = tuple[np.ndarray | None, bool]
"""The best values found, if any, and whether it is proved that none are better."""


def improve(packing: Packing) -> Iterator[bool]:
    """Yields after each window that is better."""
    yield True
    for width in WIDTHS:
        gained = True
        while gained and not packing.settled:
            gained = False
            for cells in _round(packing, width):
                if improve_window(packing, cells, width):
                    gained = True
                    yield True
                if packing.settled:
                    return
        if width * packing.typical >= len(packing.owner):
            return


def _round(packing: Packing, width: int) -> Iterator[np.ndarray]:
    """Windows around the bare cells that matter, or else where a broken row could be mended; then,
    if there are none or pieces differ in worth, around the others."""
    bare, conditions = packing.owner < 0, packing.conditions
    waiting = bare & packing.required
    if not waiting.any() and (broken := conditions.excess != 0).any():
        waiting[packing.cells_of(conditions.columns_in(broken))] = True
    if not waiting.any():
        waiting = (
            bare if bare.any() and (packing.lack or not packing.priced) else np.ones_like(bare)
        )
    for cell in packing.random.permutation(np.flatnonzero(waiting)):
        if waiting[cell]:
            cells = packing.around(cell, width)
            waiting[cells[: (len(cells) + 1) // 2 if len(cells) < len(bare) else None]] = False
            yield cells


def improve_window(packing: Packing, cells: np.ndarray, width: int) -> bool:
    """Lay the pieces on these cells again. Returns whether that gained anything."""
    part = Subproblem(packing, cells)
    effort = WHOLE_EFFORT if part.is_whole else EFFORT_A_PIECE * width
    solve = _by_cpsat if packing.is_integral else _by_highs
    found, is_proved = solve(part.programme, part.present, effort, packing.new_seed())
    if found is None:
        return False
    gain = part.programme.costs @ (found - part.present)
    if gain >= 0:
        part.take(found)
    if part.is_whole and is_proved:
        packing.hopeless = bool(packing.lack)
        if not part.is_repair:
            packing.bound = packing.worth
    return bool(gain > LEAST_GAIN)


def _by_cpsat(programme: Programme, present: np.ndarray, effort: float, seed: int) -> Answer:
    from ortools.sat.python import cp_model_helper as sat

    proto = proto_of(programme)
    proto.solution_hint.vars.extend(list(range(len(present))))
    proto.solution_hint.values.extend(present.tolist())
    settings = sat.SatParameters()
    settings.max_deterministic_time = effort
    settings.num_workers, settings.random_seed = 1, seed
    settings.cp_model_presolve, settings.symmetry_level = False, 0
    settings.cp_model_probing_level, settings.linearization_level = 0, 2
    settings.absolute_gap_limit, settings.catch_sigint_signal = 0, False
    solver = sat.SolveWrapper()
    solver.set_parameters(settings)
    response = solver.solve(proto)
    if response.status.name not in ("OPTIMAL", "FEASIBLE"):
        return None, False
    return np.array(list(response.solution), dtype=np.int64), response.status.name == "OPTIMAL"


def _by_highs(programme: Programme, present: np.ndarray, effort: float, seed: int) -> Answer:
    """For real variables. It computes in floats, so its word is not taken as a proof."""
    highs = highs_library.loaded(
        programme,
        threads=1,
        random_seed=seed,
        mip_rel_gap=0.0,
        mip_feasibility_tolerance=1e-8,
        mip_max_nodes=int(NODES_AN_EFFORT * effort),
    )
    highs.setSolution(len(present), np.arange(len(present), dtype=np.int32), present)
    highs.run()
    found = highs_library.solution_of(highs)
    if found is None:
        return None, False
    return np.where(programme.integer, np.rint(found), found) + 0.0, False
