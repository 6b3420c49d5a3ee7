"""Which placements of a dissection look alike, and how isometries move them.

Here a *look* is a shape in one place, and the looks are those of the model's columns.
"""

from dataclasses import dataclass, field

import numpy as np

from tilewright.geometry.looks import Isometry, Looks
from tilewright.geometry.places import Places
from tilewright.geometry.rings import Motion
from tilewright.model.dissection import Dissection
from tilewright.model.rows import padded
from tilewright.stopping import stop_if_unwanted


@dataclass(frozen=True, eq=False, kw_only=True)
class PlaceLooks(Looks):
    """`look` lists, for each piece, the looks that it may have."""

    geometry: Dissection
    places: Places
    known: dict[bytes, int] = field(default_factory=dict)
    """The look of each of the model's own placements."""

    @staticmethod
    def of(geometry: Dissection, table: np.ndarray) -> "PlaceLooks":
        places, own, known = Places(geometry.tolerance), [list[int]() for _ in geometry.shapes], {}
        for row, marks in zip(table, geometry.marks_at(table), strict=True):
            stop_if_unwanted()
            known[row.tobytes()] = places.number(marks)
            own[row[0]].append(known[row.tobytes()])
        none = np.zeros(0)
        # Callers take the width of `look` for the number of orientations, which is two.
        look = np.pad(padded(own), ((0, 0), (0, 2)), constant_values=-1)
        return PlaceLooks(look, none, none, 0, geometry=geometry, places=places, known=known)

    def keys(self, table: np.ndarray) -> np.ndarray:
        """−1 for a placement that lies where no column does."""
        looks = np.array([self.known.get(row.tobytes(), -1) for row in table], np.int64)
        looks[looks < 0] = list(map(self.places.find, self.geometry.marks_at(table[looks < 0])))
        return looks[:, None]

    def moved(self, keys: np.ndarray, isometry: Isometry) -> np.ndarray:
        return isometry.looks[keys]

    def isometry(self, motion: Motion) -> Isometry:
        stop_if_unwanted()
        images = [self.places.find(motion(marks)) for marks in self.places.marks]
        origin, right, up = motion(np.array([0, 1, 1j]))
        axes = np.array([right, up]) - origin
        shift = np.array([origin.real, origin.imag])
        return Isometry(np.array([axes.real, axes.imag]), shift, np.array(images, np.int64))
