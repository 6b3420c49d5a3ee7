"""Which motions lay one clean polygon on another, to within a tolerance."""

from collections.abc import Iterator

import numpy as np

from tilewright.geometry.rings import Motion, Rings


def congruences(one: Rings, other: Rings, tolerance: float, moves: str) -> Iterator[Motion]:
    """Each motion that `moves` allows and that takes every corner of `one` to one of `other`.

    `moves` is "slide", "turn" or "flip". Motions that do not mirror come first.
    """
    if sorted(map(len, one)) != sorted(map(len, other)):
        return
    for flipped in (False, True) if moves == "flip" else (False,):
        rings = Motion(flipped).of_rings(one)
        # The widest ring settles the angle best.
        lead = max(rings, key=lambda ring: np.abs(ring - ring[0]).max())
        for target in _alignments(lead, other, tolerance):
            turn = 1 if moves == "slide" else _best_turn(lead, target)
            motion = Motion(False, turn, complex(target.mean() - lead.mean() * turn))
            if all(_is_among(motion(ring), other, tolerance) for ring in rings):
                yield motion._replace(flipped=flipped)


def _alignments(ring: np.ndarray, others: Rings, tolerance: float) -> Iterator[np.ndarray]:
    """The other rings, started at each corner from which their edges have this one's lengths."""
    lengths = _lengths(ring)
    for other in others:
        if len(other) == len(ring):
            twice, twice_lengths = np.tile(other, 2), np.tile(_lengths(other), 2)
            for start in np.flatnonzero(
                abs(twice_lengths[: len(ring)] - lengths[0]) <= 2 * tolerance
            ):
                span = slice(start, start + len(ring))
                if np.abs(twice_lengths[span] - lengths).max() <= 2 * tolerance:
                    yield twice[span]


def _lengths(ring: np.ndarray) -> np.ndarray:
    return np.abs(np.append(ring[1:], ring[0]) - ring)


def _best_turn(ring: np.ndarray, target: np.ndarray) -> complex:
    """By least squares."""
    turn = complex(np.vdot(ring - ring.mean(), target - target.mean()))
    return turn / abs(turn) if turn else 1


def _is_among(ring: np.ndarray, others: Rings, tolerance: float) -> bool:
    for other in others:
        if len(other) == len(ring):
            for start in np.flatnonzero(np.abs(other - ring[0]) <= tolerance):
                if np.abs(np.concatenate([other[start:], other[:start]]) - ring).max() <= tolerance:
                    return True
    return False
