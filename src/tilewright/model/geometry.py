"""The shapes behind a model, for solvers that work on shapes and for those that want both."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tilewright.errors import about
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattice import Lattice
from tilewright.geometry.orientations import Orientations
from tilewright.geometry.surface import Surface
from tilewright.model.lazy import Lazy


class Geometry:
    """A region and the shapes of the pieces. Each way of placing shapes has a subclass, and a
    solver takes the subclasses that it knows.

    A placement is a row of whole numbers: its piece, its orientation, and then its offset. An
    array of such rows is a *table*.
    """

    @property
    def why_uncountable(self) -> str | None:
        """If its tilings can be neither counted nor listed, a sentence that says so."""
        return None

    @property
    def columns_need_search(self) -> bool:
        """Whether it takes a whole search to list the model's placements."""
        return False


@dataclass(frozen=True, eq=False)
class LatticeGeometry(Geometry):
    """Shapes that are made of cells. An offset is a number of periods along each axis.

    A figure is cut into cells only when its `cells` are read, so outlines of any size are cheap.
    """

    surface: Surface
    """The region, and how its sides are joined."""
    drawn: tuple[Figure, ...]
    """Each piece as it was drawn. That is where a fixed piece stays."""
    pinned: np.ndarray
    """By piece, whether it is fixed."""
    turned: Lazy[Orientations]
    moves: str
    """How a piece may move, unless it has moves of its own."""
    covers_all: bool
    """Whether every cell of the region must be covered."""
    is_marked: bool
    """Whether colours or labels limit where pieces may lie."""
    overhangs: bool = False
    """Whether pieces may stick out. A placement then covers fewer cells than its piece has."""

    @property
    def region(self) -> Figure:
        return self.surface.figure

    @property
    def lattice(self) -> Lattice:
        return self.surface.lattice

    @property
    def cells(self) -> np.ndarray:
        """The region's."""
        with about("region"):
            return self.region.cells

    @property
    def orientations(self) -> Orientations:
        """By piece and orientation, the figure at offset zero."""
        return self.turned.get()

    @property
    def is_joined(self) -> bool:
        return len(self.surface.joins) > 0

    @property
    def slides(self) -> bool:
        """Whether a loose piece may lie wherever it fits inside the region, and nowhere else."""
        return not (self.is_marked or self.is_joined or self.overhangs)

    def fixed_offset(self, piece: int) -> np.ndarray:
        """Where a piece was drawn, which is where a fixed piece stays."""
        corner = self.drawn[piece].cells[:, :-1].min(axis=0)
        return self.surface.home(self.orientations[piece][0], corner)

    def covered(self, placement: np.ndarray) -> np.ndarray:
        """The numbers of the region's cells under one placement."""
        figure = self.orientations[placement[0]][placement[1]]
        return self.surface.find(figure.at(placement[2:]))

    def within(self, cells: np.ndarray) -> "LatticeGeometry":
        """The same pieces, in a region that is made of these cells."""
        return replace(self, surface=Surface(Figure(self.lattice, cells)))

    @cached_property
    def region_box(self) -> np.ndarray | None:
        """The region's sides in periods, if it is a whole rectangle, parallelogram or box."""
        return _box(self.lattice, self.cells)

    @cached_property
    def piece_boxes(self) -> np.ndarray | None:
        """By piece and orientation, the sides in periods, if every piece is such a box."""
        most = max(map(len, self.orientations))
        sides = np.zeros((len(self.drawn), most, self.lattice.dimension), dtype=np.int64)
        for piece, figures in enumerate(self.orientations):
            for orientation, figure in enumerate(figures):
                box = _box(self.lattice, figure.cells)
                if box is None:
                    return None
                sides[piece, orientation] = box
        return sides


def _box(lattice: Lattice, cells: np.ndarray) -> np.ndarray | None:
    sides = np.ptp(cells[:, :-1], axis=0) + 1
    is_full = sides.prod(dtype=float) * len(lattice.kinds) == len(cells)
    return sides if is_full else None
