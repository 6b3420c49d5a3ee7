"""A constructed board as text, a few rows at a time. It reads as `draw.text` would write it."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from tilewright.geometry.symbols import COLOURS, HOLE
from tilewright.solvers.construct.board import BELOW, COLOUR_SHIFT, RIGHT, HoledSquare, checked

_LOW_DIGITS = 4


def colours(board: HoledSquare, bands: Iterable[np.ndarray]) -> Iterator[bytes]:
    symbols = np.frombuffer(COLOURS.encode(), dtype=np.uint8)
    for cells, _, hole in checked(board, bands, coloured=True):
        lines = np.full((len(cells), board.side + 1), ord("\n"), dtype=np.uint8)
        lines[:, :-1] = symbols.take(cells >> COLOUR_SHIFT)
        if hole:
            lines[hole] = ord(HOLE)
        yield lines.tobytes()


def numbers(board: HoledSquare, bands: Iterable[np.ndarray]) -> Iterator[bytes]:
    """Knees in reading order are in the order of their pieces' first cells."""
    width, done = len(str(board.side**2 // 3)), 0
    for cells, knees, hole in checked(board, bands, coloured=False):
        count = int(np.count_nonzero(knees))
        rank = np.cumsum(knees, dtype=np.min_scalar_type(count)).reshape(knees.shape)
        # Arithmetic picks among the four corners faster than `where` or `take` would.
        right, below = cells & RIGHT > 0, cells & BELOW > 0
        upper = rank[:-1, :-1] + (knees[:-1, 1:] & right)
        lower = rank[1:, :-1] + (knees[1:, 1:] & right)
        lines = _spaced(_counting(done, count + 1, width), upper + (lower - upper) * below)
        if hole:
            lines[hole] = list(f"{HOLE:>{width}} ".encode())
        lines[:, -1, -1] = ord("\n")
        done += int(rank[-2, -1])
        yield lines.tobytes()


STYLES = {"numbers": numbers, "colours": colours}


def _spaced(labels: np.ndarray, which: np.ndarray) -> np.ndarray:
    """`labels[which]`, each followed by a space. Whole words are copied faster than odd lengths."""
    width = labels.shape[1]
    text = np.full((*which.shape, width + 1), ord(" "), dtype=np.uint8)
    size = 1 << min(width, 8).bit_length() - 1
    for start in {*range(0, width - size, size), width - size}:
        source, target = (a[..., start : start + size].view(f"u{size}") for a in (labels, text))
        target[..., 0] = source.take(which)
    return text


def _counting(first: int, count: int, width: int) -> np.ndarray:
    """Right-aligned numbers as rows of bytes. They are made in runs that share leading digits."""
    size = 10 ** min(width, _LOW_DIGITS)
    highs = range(first // size, (first + count - 1) // size + 1)
    runs = np.empty((len(highs), size * width), dtype=np.uint8)
    for run, high in zip(runs, highs, strict=True):
        # A digit has all the bits of a space, so "or" writes one over the other.
        leading = str(high or "").rjust(max(width - _LOW_DIGITS, 0)).ljust(width).encode()
        np.bitwise_or(np.frombuffer(leading * size, np.uint8), _run(width, high > 0), out=run)
    return runs.reshape(-1, width)[first % size :]


@cache
def _run(width: int, leading_zeros: bool) -> np.ndarray:
    low = min(width, _LOW_DIGITS)
    text = "".join(str(n).zfill(low * leading_zeros).rjust(width) for n in range(10**low))
    return np.frombuffer(text.encode(), dtype=np.uint8)
