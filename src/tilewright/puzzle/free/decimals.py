"""Users' lengths as exact decimals, and so as whole numbers of a small enough unit."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

DIGITS = 12
"""Lengths are read to this many digits of the largest, which removes the noise of binary
fractions: 0.1 + 0.2 is read as 0.3."""


@dataclass(frozen=True)
class Unit:
    """The length 10^−places."""

    places: int

    @staticmethod
    def finest(largest: float) -> "Unit":
        """The last digit that is read, where no coordinate is greater than this."""
        return Unit(DIGITS - 1 - Decimal(repr(float(largest))).adjusted())

    def count(self, lengths: ArrayLike) -> np.ndarray:
        """The nearest whole numbers of units."""
        given = np.asarray(lengths, dtype=float)
        distinct, which = np.unique(given, return_inverse=True)
        whole = [round(Decimal(repr(x)).scaleb(self.places)) for x in distinct.tolist()]
        return np.array(whole, dtype=np.int64)[which].reshape(given.shape)

    def count_within(self, lengths: np.ndarray) -> np.ndarray:
        """Rounded down, so that seven pieces of `100 / 7` fit in 100. Noise loses no unit."""
        return np.floor(lengths * 10.0**self.places + 0.01).astype(np.int64)

    def length(self, counts: ArrayLike) -> np.ndarray:
        """The floats that print as these decimals."""
        given = np.asarray(counts, dtype=float)
        return given / 10.0**self.places if self.places > 0 else given * 10.0**-self.places

    def coarsest(self, counts: Iterable[int]) -> "Unit":
        """The largest unit, up to 1, in which all of these are still whole."""
        common, places = int(np.gcd.reduce(np.fromiter(counts, np.int64), initial=0)), self.places
        while places > 0 and common % 10 == 0:
            common, places = common // 10, places - 1
        return Unit(places)


def number_text(number: float) -> str:
    """Without a needless `.0`, or an exponent."""
    return np.format_float_positional(number + 0.0, trim="-")


def size_text(sides: Iterable[float]) -> str:
    return "×".join(map(number_text, sides))
