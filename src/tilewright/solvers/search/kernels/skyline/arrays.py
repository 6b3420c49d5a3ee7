"""What the arrays of the skyline kernel mean.

The *scarce* kinds are the few smallest whose number is limited. Tables are kept for each set of
them, so that bounds tighten as they run out.
"""

from typing import NamedTuple

import numpy as np

SHAPE = np.dtype([(name, np.uint32) for name in ("width", "height", "kind")])
KIND = np.dtype(
    [
        ("area", np.int64),
        ("left", np.int64),  # copies that may still be placed
        ("optional", np.int64),  # how many of the last copies need not be
        ("bit", np.int64),  # in a set of scarce kinds, or 0
        ("digit", np.int64),  # what placing one adds to `Totals.used`
    ]
)
TOTALS = np.dtype(
    [
        ("spare", np.int64),  # the free area less that of the copies that must still be placed
        ("stocked", np.uint32),  # the set of scarce kinds with a copy left
        ("used", np.int64),  # the copies placed, as one number
    ]
)
KEY = np.dtype([("key0", np.int64), ("key1", np.int64)])
TIERS = 4
FRAME = np.dtype(
    [
        *[(name, np.uint32) for name in ("x", "stop", "y")],  # the valley being filled
        *[(name, np.uint32) for name in ("shape", "left", "right")],  # the piece, and its segment
        *[(name, np.uint32) for name in ("options", "waiting")],
        *[(name, np.int64) for name in ("found", "nodes")],  # on entering the frame
        *[(name, np.int64) for name in ("slot", "key0", "key1")],  # slot −1: no key
    ]
)


class Rules(NamedTuple):
    """What stays the same throughout a search."""

    width: int
    height: int
    shapes: np.ndarray
    fitting: np.ndarray
    """By set of scarce kinds and valley width: how many shapes leave a width that can be made up,
    then those shapes."""
    places: np.ndarray
    """By column: shape, x, y."""
    columns: np.ndarray
    """By y, x and shape: the allowed column with its corner there, or −1."""
    reach: np.ndarray
    """By y and x: the set of scarce kinds with an allowed corner both lower and further left."""
    down: np.ndarray
    across: np.ndarray
    """`Costs.lines` in each direction."""
    pays: np.ndarray
    """By kind: `Costs.pays` down, then across."""
    segment_bits: int
    key_segments: int
    """A skyline of at most so many segments fits in a key whole, beside `Totals.used`."""


class State(NamedTuple):
    """What a search changes. Only the entries at the ends of present segments have meaning."""

    level: np.ndarray
    stop: np.ndarray
    """By a segment's first x: its height, and the x after it. Both walls are `level[width]`."""
    start: np.ndarray
    """By the x after a segment: its first x."""
    kinds: np.ndarray
    totals: np.ndarray
    funds: np.ndarray
    """What the pieces left can pay, down and across; then what the lines down leave of that."""
    frames: np.ndarray
    options: np.ndarray
    """By depth: the shapes to try, last first. The frame's first `waiting` are yet to be tried."""
    failed: np.ndarray
    """By slot and tier: the whole key of a state that has no tiling."""
