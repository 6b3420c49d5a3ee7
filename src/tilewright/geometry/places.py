"""Numbering the places where polygons lie, when they are known only to within a tolerance."""

import math
from collections import defaultdict
from itertools import product

import numpy as np

from tilewright.geometry.rings import Rings, edges_of


def marks_of(rings: Rings) -> np.ndarray:
    """Points that tell a polygon from all others: its corners, and the middles of its edges."""
    starts, ends = edges_of(rings)
    return np.concatenate([starts, (starts + ends) / 2])


class Places:
    """Two polygons lie in the same place if their marks agree, in any order."""

    def __init__(self, tolerance: float) -> None:
        # Each may be off by the tolerance, in opposite directions.
        self._reach = 2 * tolerance
        self.marks: list[np.ndarray] = []
        """By place, the marks of the first polygon that was seen there."""
        self._in_square: dict[tuple[int, int, int], list[int]] = defaultdict(list)

    def find(self, marks: np.ndarray) -> int:
        """The number of the place, or −1."""
        middle = complex(marks.mean())
        columns, rows = (
            {self._square(at - self._reach), self._square(at + self._reach)}
            for at in (middle.real, middle.imag)
        )
        for column, row in product(columns, rows):
            for place in self._in_square.get((len(marks), column, row), ()):
                if np.abs(marks[:, None] - self.marks[place]).min(axis=1).max() <= self._reach:
                    return place
        return -1

    def number(self, marks: np.ndarray) -> int:
        """The number of the place, which is added if it is new."""
        place = self.find(marks)
        if place < 0:
            place, middle = len(self.marks), complex(marks.mean())
            self.marks.append(marks)
            square = len(marks), self._square(middle.real), self._square(middle.imag)
            self._in_square[square].append(place)
        return place

    def _square(self, coordinate: float) -> int:
        return math.floor(coordinate / (8 * self._reach))
