"""Filling a board from the outside in, each window by the exact-cover search.

Cells are taken in order of their distance from the roomiest spot, the farthest first. So the bare
part stays in one piece, and awkward corners are met while there is still freedom. A window that
cannot be filled is widened; at last its cell is left bare.

A row of a rule or constraint is *due* at the last cell, in that order, at which a placement with a
weight in it can begin. Until then only those of its bounds are kept that no later piece could
mend. A cell at which a broken row is due gets a window, just as a bare cell does.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from tilewright.geometry.cells import CellIndex
from tilewright.model.presolve.problem import UNBOUNDED, Problem
from tilewright.model.rows import Rows
from tilewright.model.sweep import anchors
from tilewright.solvers.search.kernels import sparse as kernel
from tilewright.solvers.windows.packing import Packing, Window

WIDTHS = (8, 8, *[12, 12, 16, 16, 20, 24] * 5, 32, 32, 40, 48, 64)
"""In pieces: the windows tried in turn around a cell that must be covered."""
OPTIONAL_WIDTHS = (8, 12)
PATIENCE = 3
"""After this many cells that had to be left bare, none gets more care than an optional one."""
HEAD_STARTS = (*[3] * 4, *[2] * 6, *[1] * 8, 0)
"""For each search of a window, how many of the pieces that lag are placed beforehand."""
NODES_A_PIECE = 100
STAY = 0.8
"""The chance that a piece which lags well behind is not taken up."""
EARLY = 1.3
"""If a count is a range, its least is sought so many times as fast as the board is filled."""
COUNT_TRIES, COUNT_WIDTHS = 100, (6, 8, 12)
REACHES = (0.2, 0.35, 0.5, 1)
TRIES_BEFORE_RETREAT, RETREAT_WIDTH, PIECES_A_RETREAT = 12, 30, 10
"""Rules make wide windows too hard to search. So after so many tries, so many pieces are taken up
and laid again by small windows. A board gets one such retreat for each so many pieces."""
THRIFTY_TRIES = 10
"""So many windows around a cell keep to `_allowance`."""


class _Aim(NamedTuple):
    """To cover the wanted cells near `cell`, and to uncover none that comes earlier."""

    cell: int
    earlier: np.ndarray
    wanted: np.ndarray
    due: np.ndarray
    """By row of the conditions, the cell at which it is due."""
    least: np.ndarray
    """By piece, the copies to have used if this window leaves nothing bare."""
    reach: float = 1
    """The share of the window, from its middle, within which later cells must be covered."""


def fill(packing: Packing) -> Iterator[bool]:
    """Yields after each change; none is urgent."""
    order = _outside_in(packing)
    rank = np.argsort(order)
    crowded = packing.least @ packing.sizes > packing.required.sum()
    wanted = packing.required | crowded | packing.model.maximising
    due = order[packing.conditions.largest(anchors(packing.cover, rank).astype(np.int32))]
    failures, troubled = 0, _troubled(packing, due)
    is_greedy = packing.priced and not troubled.any()
    retreats = (
        int(len(order) / packing.typical / PIECES_A_RETREAT) if packing.conditions.side else 0
    )
    waiting = deque(order)
    while waiting:
        cell = waiting.popleft()
        is_bare = packing.owner[cell] < 0
        if not (wanted[cell] and (is_bare or troubled[cell])):
            continue
        if (packing.used == packing.most).all() or not (packing.lack or packing.model.maximising):
            return
        if is_greedy and is_bare and _drop_one(packing, cell):
            yield False
            continue
        needed = packing.required[cell]
        widths = WIDTHS if needed and failures < PATIENCE else OPTIONAL_WIDTHS
        may_retreat = needed and retreats > 0
        aim = _Aim(cell, rank < rank[cell], wanted, due, packing.least)
        is_filled = _fill_some_window(
            packing, aim, widths[: TRIES_BEFORE_RETREAT if may_retreat else None]
        )
        if not is_filled and may_retreat:
            retreats -= 1
            window = packing.window(packing.around(cell, RETREAT_WIDTH))
            packing.lay(window, window.lifted[:0])
            waiting = deque(order[rank[packing.cells_of(window.lifted)].min(initial=rank[cell]) :])
        elif not is_filled:
            failures += int(needed)
            if is_bare:
                wanted[cell] = _drop_one(packing, cell)
        troubled = _troubled(packing, due)
        yield False
    if (packing.owner >= 0).all() and not troubled.any():
        yield from _make_up_counts(packing, due)


def _fill_some_window(packing: Packing, aim: _Aim, widths: Sequence[int]) -> bool:
    """After two tries, optional cells are let go. Under rules, so are bare cells near the rim,
    where the pieces that stay outside often leave no way to cover them."""
    for tries, width in enumerate(widths):
        if tries > 1:
            aim = aim._replace(wanted=packing.required)
        if tries > 1 and packing.conditions.side:
            aim = aim._replace(reach=packing.random.choice(REACHES))
        if _fill_window(packing, aim, width, is_thrifty=tries < THRIFTY_TRIES):
            return True
    return False


def _make_up_counts(packing: Packing, due: np.ndarray) -> Iterator[bool]:
    """On a full board, lay windows again at random, each with one more of a piece that lacks."""
    everywhere, idle = np.ones(len(packing.owner), dtype=bool), 0
    while len(short := np.flatnonzero(packing.used < packing.least)) and idle < COUNT_TRIES:
        least, piece = np.minimum(packing.least, packing.used), packing.random.choice(short)
        least[piece] += 1
        aim = _Aim(
            int(packing.random.integers(len(everywhere))), everywhere, everywhere, due, least
        )
        _fill_window(packing, aim, packing.random.choice(COUNT_WIDTHS), is_thrifty=False)
        idle = 0 if packing.used[piece] >= least[piece] else idle + 1
        yield False


def _troubled(packing: Packing, due: np.ndarray) -> np.ndarray:
    """By cell, whether a broken row is due there. Rows with other variables wait for `improve`."""
    side = packing.conditions.side
    troubled = np.zeros(len(packing.owner), dtype=bool)
    troubled[due[:side][packing.conditions.excess[:side] != 0]] = True
    return troubled


def _outside_in(packing: Packing) -> np.ndarray:
    cells, lattice = packing.model.cells, packing.model.lattice
    assert lattice
    beside = CellIndex(cells, len(lattice.kinds)).find(lattice.neighbours(cells))
    here, side = np.nonzero(beside >= 0)
    links = here.astype(np.int32), beside[here, side].astype(np.int32)
    graph = sparse.csr_array((np.ones(len(here)), links), shape=(len(cells),) * 2)
    depth = csgraph.dijkstra(graph, indices=np.flatnonzero((beside < 0).any(1)), min_only=True)
    deepest = np.argsort(-depth, kind="stable")
    parts = csgraph.connected_components(graph, directed=False)[1]
    roots = deepest[np.unique(parts[deepest], return_index=True)[1]]
    distance = csgraph.dijkstra(graph, indices=roots, min_only=True)
    return np.asarray(np.lexsort([-distance, parts]))


def _fill_window(packing: Packing, aim: _Aim, width: int, is_thrifty: bool) -> bool:
    cell, earlier, wanted = aim.cell, aim.earlier, aim.wanted
    near = packing.around(cell, width)
    share = np.count_nonzero(packing.owner >= 0) / wanted.sum()
    window = packing.window(near, staying=_staying(packing, share))
    freed = packing.cells_of(window.lifted)
    near = near[: math.ceil(aim.reach * len(near))]
    near = near[window.open[near] & wanted[near] & ~earlier[near]]
    targets = np.union1d(near, freed[earlier[freed] & wanted[freed]])
    columns = packing.candidates(window, targets)
    reached = np.unique(packing.cells_of(columns))
    targets = targets[np.isin(targets, reached) | packing.required[targets]]
    if cell not in reached or len(targets) > (packing.most - window.used) @ packing.sizes:
        return False
    last = np.count_nonzero(window.open & wanted) == len(targets)
    share = (np.count_nonzero(~window.open) + len(targets)) / wanted.sum()
    most = _allowance(packing, share) if is_thrifty and not last else packing.most
    counts = _count_rows(packing, window, columns, aim.least * last, most)
    rows = counts.plus(_condition_rows(packing, window, aim, targets, columns))
    problem = _problem(packing, targets, columns, rows, side=len(rows.lo) - len(counts.lo))
    search = kernel.load(problem, packing.new_seed())
    lag = _quota(packing, share) - window.used
    for count in HEAD_STARTS if lag.max() >= 1 else HEAD_STARTS[-1:]:
        path = _head_start(packing, columns, lag, count)
        found = search.run(path, NODES_A_PIECE * width * (1 if count else width), 1).solutions
        if len(found):
            packing.lay(window, columns[found[0][found[0] >= 0]])
            return True
    return False


def _staying(packing: Packing, share: float) -> np.ndarray:
    """By piece, the chance that a copy is left where it lies. The search would seldom put back
    one that is awkward."""
    lag = _quota(packing, share) - packing.used
    return STAY * np.clip(lag / 2, 0, 1)


def _quota(packing: Packing, share: float) -> np.ndarray:
    """By piece, the copies to have used by now. Pieces with few placements are wanted early, so
    that the last window is left with easy ones."""
    ease = packing.placements / packing.placements.max()
    pace = np.minimum(packing.most, EARLY * packing.least)
    return np.minimum(packing.least, pace * share + (1 - ease) * np.sqrt(packing.least))


def _allowance(packing: Packing, share: float) -> np.ndarray:
    """By piece, the most copies to have used by now. Where counts are ranges, the easy pieces
    would otherwise run out long before the last window, which needs them most."""
    leeway = packing.most - packing.least
    free_area = packing.required.sum() - packing.least @ packing.sizes
    if free_area <= 0 or not leeway.any():
        return packing.most
    needed = min(1, free_area / (leeway @ packing.sizes))
    pace = packing.least + leeway * (1 + needed) / 2
    allowance = np.minimum(packing.most, np.ceil(pace * share).astype(np.int64) + 2)
    is_scarce = (leeway > 0) & (packing.most < len(packing.owner) // packing.sizes)
    return np.where(is_scarce, allowance, packing.most)


def _count_rows(
    packing: Packing, window: Window, columns: np.ndarray, least: np.ndarray, most: np.ndarray
) -> Rows:
    pieces, kind = np.unique(packing.piece[columns], return_inverse=True)
    tally = sparse.csc_array((np.ones_like(kind), kind, np.arange(len(kind) + 1)))
    return Rows(tally, *(np.maximum(each - window.used, 0)[pieces] for each in (least, most)))


def _condition_rows(
    packing: Packing, window: Window, aim: _Aim, targets: np.ndarray, columns: np.ndarray
) -> Rows:
    """The rows that are due in the window must hold after it. So must those that hold now and are
    due at a cell that gets no further window."""
    conditions = packing.conditions
    weights = conditions.of(columns)
    is_changed = window.placed != conditions.placed
    is_changed[weights.indices] = True
    rows = np.flatnonzero(is_changed[: conditions.side])
    due, placed = aim.due[rows], window.placed[rows]
    is_past = ~window.open[due] | aim.earlier[due]
    is_due = np.isin(due, targets) | (is_past & (conditions.excess[rows] == 0))
    floors, ceilings = conditions.caps
    lo = np.where(is_due, conditions.lo[rows], floors[rows]) - placed
    hi = np.where(is_due, conditions.hi[rows], ceilings[rows]) - placed
    rises, falls = conditions.directions
    binds = (lo > np.where(falls[rows], -np.inf, 0)) | (hi < np.where(rises[rows], np.inf, 0))
    return Rows(weights[rows[binds]].astype(np.int64, copy=False), lo[binds], hi[binds])


def _problem(
    packing: Packing, targets: np.ndarray, columns: np.ndarray, tallies: Rows, side: int
) -> Problem:
    """The other cells that the placements reach are rows to be covered at most once."""
    rows = np.r_[targets, np.setdiff1d(packing.cells_of(columns), targets)]
    lo, hi = (np.clip(each, -UNBOUNDED, UNBOUNDED).astype(np.int64) for each in tallies[1:])
    return Problem(
        packing.cover[:, columns][rows].sorted_indices(),
        np.arange(len(rows)) < len(targets),
        tallies.matrix,
        lo,
        hi,
        np.ones(len(columns), dtype=bool),
        packing.model.cells[targets],
        packing.model.centres[targets],
        side,
    )


def _head_start(packing: Packing, columns: np.ndarray, lag: np.ndarray, count: int) -> np.ndarray:
    """Random places for the pieces that lag most behind their share of the board. The search
    prefers easy pieces, and would leave the awkward ones to the end."""
    lag, path = lag.copy(), np.zeros(0, dtype=np.int32)
    for _ in range(count):
        piece = np.argmax(lag + 0.5 * packing.random.random(len(lag)))
        places = np.flatnonzero(packing.piece[columns] == piece)
        if lag[piece] >= 1 and len(places):
            longer = np.append(path, np.int32(packing.random.choice(places)))
            cells = packing.cells_of(columns[longer])
            if len(np.unique(cells)) == len(cells):
                path, lag[piece] = longer, lag[piece] - 1
    return path


def _drop_one(packing: Packing, cell: int) -> bool:
    """Of the placements that fit on this cell, lay the one worth most for its size."""
    window = packing.window(np.zeros(0, dtype=int))
    columns = packing.candidates(window, np.array([cell]))
    weights, (lo, hi) = packing.conditions.of(columns).tocoo(), packing.conditions.caps
    sums = window.placed[weights.row] + weights.data
    columns = np.delete(columns, weights.col[(sums < lo[weights.row]) | (sums > hi[weights.row])])
    if len(columns):
        sizes = packing.covered(columns)
        keys = [sizes] if packing.gains is None else [sizes, packing.gains[columns] / sizes]
        packing.lay(window, columns[np.lexsort(keys)[-1:]])
    return bool(len(columns))
