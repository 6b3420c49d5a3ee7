"""The skyline kernel's side in Python: it lays out the arrays and reads back a stopped search."""

import math
import threading

import numpy as np

from tilewright.solvers.search.kernels.contract import Level, Outcome
from tilewright.solvers.search.kernels.skyline.arrays import (
    FRAME,
    KEY,
    KIND,
    SHAPE,
    TIERS,
    TOTALS,
    Rules,
    State,
)
from tilewright.solvers.search.kernels.skyline.costs import LANES, costs
from tilewright.solvers.search.kernels.skyline.stock import Stock
from tilewright.solvers.search.kernels.skyline.walk import DECLINED, walk

TABLE_ENTRIES = 2**21
"""How large a table may grow by scarce kinds, each of which doubles it."""
FAILED_STATES = 2**22
"""The most states that a thread remembers, at 16 bytes each."""


class Skyline:
    def __init__(self, stock: Stock, allowed: np.ndarray) -> None:
        cells = stock.width * stock.height
        spare = cells - int(stock.least @ stock.area)
        self._kinds, key_bits = _kinds(stock, spare)
        self._totals = np.array([(spare, self._kinds["bit"].sum(), 0)], TOTALS)
        self._rules = _rules(stock, allowed, self._kinds, key_bits)
        copies = self._kinds["left"]
        self._funds = np.tensordot(copies, self._rules.pays, 1).astype(np.uint16)
        self._longest = min(int(copies.sum()), cells // int(stock.area.min()))
        self._threads = threading.local()

    def run(self, path: np.ndarray, nodes: int, room: int) -> Outcome | None:
        state = self._state()
        out = np.empty((room, self._longest), dtype=np.int32)
        steps = np.array(path, dtype=np.int64)
        depth, spent, found = walk(self._rules, state, steps, nodes, out)
        if depth == DECLINED:
            return None
        return Outcome(out[:found].copy(), spent, self._stack(state, len(steps), depth + 1))

    def _state(self) -> State:
        """This thread's arrays, with a full stock. Failed states are kept from run to run."""
        if not hasattr(self._threads, "state"):
            rules, depths = self._rules, self._longest + 1
            slots = min(FAILED_STATES // TIERS, 2**self._longest)
            self._threads.state = State(
                level=np.zeros(rules.width + 1, dtype=np.uint32),
                stop=np.zeros(rules.width + 1, dtype=np.uint32),
                start=np.zeros(rules.width + 1, dtype=np.uint32),
                kinds=np.empty_like(self._kinds),
                totals=np.empty_like(self._totals),
                funds=_aligned(np.zeros((3, LANES), dtype=np.uint16)),
                frames=np.zeros(depths, FRAME),
                options=np.zeros((depths, len(rules.shapes)), dtype=np.uint32),
                failed=_aligned(np.zeros((slots, TIERS * 2), np.int64)).view(KEY),
            )
        state: State = self._threads.state
        state.kinds[:], state.totals[:], state.funds[:2] = self._kinds, self._totals, self._funds
        return state

    def _stack(self, state: State, first: int, stop: int) -> list[Level]:
        if stop <= first:
            return []
        frames = state.frames[first:stop]
        x, y = frames["x"][:, None], frames["y"][:, None]
        columns = self._rules.columns[y, x, state.options[first:stop]].tolist()
        counts = zip(columns, frames["options"].tolist(), frames["waiting"].tolist(), strict=True)
        return [Level(steps[:options][::-1], options - left) for steps, options, left in counts]


def _kinds(stock: Stock, spare: int) -> tuple[np.ndarray, int]:
    """`State.kinds` at the start, and the bits that a key has left for the skyline."""
    kinds = np.zeros(len(stock.area), KIND)
    copies = np.minimum(stock.most, stock.least + spare // stock.area)
    if spare < 0 or copies @ stock.area < stock.width * stock.height:
        return kinds, 0
    kinds["area"], kinds["left"], kinds["optional"] = stock.area, copies, copies - stock.least
    # The number used of a kind that only area limits has no bearing on what can follow.
    limited = (stock.least > 0) | (copies < spare // stock.area)

    sets = TABLE_ENTRIES // ((stock.height + 1) * max(LANES, len(stock.shapes)))
    by_area = np.argsort(stock.area, kind="stable")
    scarce = by_area[(limited & (copies > 0))[by_area]][: max(sets, 1).bit_length() - 1]
    kinds["bit"][scarce] = 1 << np.arange(len(scarce))

    radices = np.where(limited, copies + 1, 1).tolist()
    if (stocks := math.prod(radices)) >= 2**63:
        return kinds, 0
    kinds["digit"] = np.cumprod([1, *radices[:-1]]) * limited
    return kinds, 128 - stocks.bit_length()


def _rules(stock: Stock, allowed: np.ndarray, kinds: np.ndarray, key_bits: int) -> Rules:
    width, height, shapes = stock.width, stock.height, stock.shapes
    shape, x, y = stock.places[allowed].T
    columns = np.full((height, width, len(shapes)), -1, dtype=np.int32)
    columns[y, x, shape] = np.flatnonzero(allowed)
    bits = kinds["bit"][shapes[:, 2]]
    reach = np.zeros((height + 2, width + 1), dtype=np.int64)
    np.bitwise_or.at(reach, (y + 1, x + 1), bits[shape])
    reach = np.bitwise_or.accumulate(np.bitwise_or.accumulate(reach), axis=1)
    scarce = np.argsort(kinds["bit"])[np.count_nonzero(kinds["bit"] == 0) :]
    down = costs(shapes[:, [1, 0, 2]], kinds["left"], scarce, height)
    across = costs(shapes, kinds["left"], scarce, width)
    segment_bits = (width * (height + 1)).bit_length()
    return Rules(
        width=width,
        height=height,
        shapes=np.array([tuple(sizes) for sizes in shapes], SHAPE),
        fitting=_fitting(shapes[:, 0], bits, across.lines[:, :, 0] == 0),
        places=stock.places,
        columns=columns,
        reach=reach.astype(np.uint16),
        down=_aligned(down.lines),
        across=_aligned(across.lines),
        pays=_aligned(np.stack([down.pays, across.pays], axis=1)),
        segment_bits=segment_bits,
        key_segments=key_bits // segment_bits,
    )


def _fitting(widths: np.ndarray, bits: np.ndarray, fillable: np.ndarray) -> np.ndarray:
    """`Rules.fitting`, from which widths each set of scarce kinds can make up."""
    sets, valleys = np.ogrid[: len(fillable), : fillable.shape[1]]
    rest = valleys[..., None] - widths
    stocked = sets[..., None] & bits == bits
    fits = stocked & (rest >= 0) & fillable[sets[..., None], rest.clip(0)]
    lists = np.argsort(~fits, axis=2, kind="stable")
    return np.concatenate([fits.sum(axis=2, keepdims=True), lists], axis=2).astype(np.uint32)


def _aligned(values: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line, so that no row of 64 bytes takes two."""
    memory = np.empty(values.nbytes + 64, dtype=np.uint8)
    start = -memory.ctypes.data % 64
    copy = memory[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[:] = values
    return copy
