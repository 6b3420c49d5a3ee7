"""Filling a board from the outside in, each window by the exact-cover search.

Cells are taken in order of their distance from the roomiest spot, the farthest first. So the bare
part stays in one piece, and awkward corners are met while there is still freedom. A window that
cannot be filled is widened; at last its cell is left bare.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from tilewright.geometry.cells import CellIndex
from tilewright.model.presolve.problem import Problem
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


def fill(packing: Packing) -> Iterator[bool]:
    """Yields after each change; none is urgent."""
    order = _outside_in(packing)
    rank = np.argsort(order)
    crowded = packing.least @ packing.sizes > packing.required.sum()
    wanted = packing.required | crowded | packing.model.maximising
    failures = 0
    for cell in order:
        if packing.owner[cell] >= 0 or not wanted[cell]:
            continue
        if (packing.used == packing.most).all() or not (packing.lack or packing.model.maximising):
            return
        if packing.priced and _drop_one(packing, cell):
            yield False
            continue
        needed = packing.required[cell]
        widths = WIDTHS if needed and failures < PATIENCE else OPTIONAL_WIDTHS
        earlier = rank < rank[cell]
        if not any(
            _fill_window(packing, cell, width, earlier, packing.required if late else wanted)
            for width, late in zip(widths, np.arange(len(widths)) > 1, strict=True)
        ):
            failures += int(needed)
            wanted[cell] = _drop_one(packing, cell)
        yield False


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


def _fill_window(
    packing: Packing, cell: int, width: int, earlier: np.ndarray, wanted: np.ndarray
) -> bool:
    """Cover the wanted cells near this one, and uncover none that comes earlier."""
    near = packing.around(cell, width)
    share = np.count_nonzero(packing.owner >= 0) / wanted.sum()
    window = packing.window(near, staying=_staying(packing, share))
    freed = packing.cells_of(window.lifted)
    near = near[window.open[near] & wanted[near] & ~earlier[near]]
    targets = np.union1d(near, freed[earlier[freed] & wanted[freed]])
    columns = packing.candidates(window, targets)
    reached = np.unique(packing.cells_of(columns))
    targets = targets[np.isin(targets, reached) | packing.required[targets]]
    if cell not in reached or len(targets) > (packing.most - window.used) @ packing.sizes:
        return False
    last = np.count_nonzero(window.open & wanted) == len(targets)
    problem = _problem(packing, window, targets, columns, last)
    search = kernel.load(problem, int(packing.random.integers(1, 2**31)))
    covered = np.count_nonzero(~window.open) + len(targets)
    lag = _due(packing, covered / wanted.sum()) - window.used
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
    lag = _due(packing, share) - packing.used
    return STAY * np.clip(lag / 2, 0, 1)


def _due(packing: Packing, share: float) -> np.ndarray:
    """By piece, the copies to have used by now. Pieces with few placements are wanted early, so
    that the last window is left with easy ones."""
    ease = packing.placements / packing.placements.max()
    return np.minimum(packing.least, packing.least * share + (1 - ease) * np.sqrt(packing.least))


def _problem(
    packing: Packing, window: Window, targets: np.ndarray, columns: np.ndarray, last: bool
) -> Problem:
    """The other cells that the placements reach are rows to be covered at most once. The last
    window must take all the pieces that are still due."""
    rows = np.r_[targets, np.setdiff1d(packing.cells_of(columns), targets)]
    cover = packing.cover[:, columns][rows].sorted_indices()
    pieces, kind = np.unique(packing.piece[columns], return_inverse=True)
    tally = sparse.csc_array((np.ones_like(kind), kind, np.arange(len(kind) + 1)))
    spare = (packing.most - window.used)[pieces]
    return Problem(
        cover,
        np.arange(len(rows)) < len(targets),
        tally,
        np.maximum(packing.least - window.used, 0)[pieces] * last,
        spare,
        np.ones(len(columns), dtype=bool),
        packing.model.cells[targets],
        packing.model.centres[targets],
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
    if len(columns):
        sizes = packing.sizes[packing.piece[columns]]
        keys = [sizes] if packing.gains is None else [sizes, packing.gains[columns] / sizes]
        packing.lay(window, columns[np.lexsort(keys)[-1:]])
    return bool(len(columns))
