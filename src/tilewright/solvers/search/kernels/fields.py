"""Tallies packed into the bits of words, so that one addition keeps them all."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Field(NamedTuple):
    """`width` bits from `shift` up, which hold a tally plus `bias`.

    The bias makes the field overflow just when the tally passes its upper bound. The overflow sets
    the next bit, the *guard*, so one mask tests all the bounds at once.
    """

    shift: int
    width: int
    bias: int
    lo: int
    hi: int

    @property
    def guard(self) -> int:
        return 1 << self.shift + self.width


def pack(bounds: Iterable[Iterable[int]], longest: int, shift: int = 0) -> tuple[list[Field], int]:
    """Fields from bit `shift` up, none across two words, and the first bit after them.

    Each tally has `lo`, `hi`, and the most that one of `longest` columns adds and takes away.
    """
    fields = []
    for lo, hi, rise, fall in bounds:
        # A tally that can fall may pass its bound for a while, so it gets room for every value.
        most = rise * longest if fall else max(0, min(hi, rise * longest))
        width = (most + fall * longest).bit_length()
        if shift % 64 + width + 1 > 64:
            shift += -shift % 64
        fields.append(Field(shift, width, 2**width - 1 - most, lo, hi))
        shift += width + 1
    return fields, shift


def bit_set(bits: np.ndarray) -> np.ndarray:
    """The last axis as words, with at least one bit to spare."""
    padded = np.zeros((*bits.shape[:-1], bits.shape[-1] // 64 * 64 + 64), dtype=bool)
    padded[..., : bits.shape[-1]] = bits
    return np.packbits(padded, axis=-1, bitorder="little").view("<u8")
