"""Reading the colours of cells and the labels of sides into a figure's marks."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import shapely

from tilewright.errors import InputError, about, choose
from tilewright.geometry.cell_array import require_not_matrix
from tilewright.geometry.cells import located
from tilewright.geometry.colour_names import rgb_of
from tilewright.geometry.discretise import Fit, Shape, listed
from tilewright.geometry.drawings import drawn_cells
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattice import Lattice
from tilewright.limits import require
from tilewright.puzzle.labels import checked_label

NO_COLOUR = ("#", "", "None")

Words = str | Sequence[object]


def suiting(names: Sequence[str], lies_on: Mapping[str, Words]) -> np.ndarray:
    """A colour lies on those listed for it, or else on itself; and no colour goes with any."""
    if not isinstance(lies_on, Mapping):
        raise InputError("give a table of colours, each with those that it may lie on")
    require("max_nonzeros", len(names) ** 2, "its colours and labels make {} pairs")
    suits = np.eye(len(names) + 1, dtype=bool)
    suits[-1] = suits[:, -1] = True
    for colour, grounds in lies_on.items():
        own, *under = (
            names.index(choose("colour", name, names))
            for name in [str(colour), *words_of(grounds, 0)]
        )
        suits[own, :-1] = np.isin(np.arange(len(names)), under)
    return suits


def undrawn(lattice: Lattice, shape: Shape | str, coloured: bool) -> tuple[Shape, Words | None]:
    """A drawing as its cells, and any colours that it has. Other shapes stay as they are."""
    if not isinstance(shape, str):
        require_not_matrix(shape)
        return shape, None
    return drawn_cells(shape, lattice, coloured)


class Marker:
    """Gives each colour and label of one puzzle a number."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self.numbers: dict[str, int] = {}

    def colours(self, figure: Figure, shape: Shape, given: Words | None, key: str) -> np.ndarray:
        """One colour for each listed cell, as a list or a drawing; or one for all."""
        if given is None:
            return np.zeros((0, self._lattice.dimension + 1), dtype=np.int64)
        with about(key):
            outlined = isinstance(shape, shapely.Geometry)
            cells = figure.cells if outlined else listed(self._lattice, shape)
            size = 1 if outlined else len(shape)
            if isinstance(given, str) and not outlined and re.search(r"\S\s*\n\s*\S|[._]", given):
                drawn, given = undrawn(self._lattice, given, coloured=True)
                if (
                    len(drawn) != size
                    or (which := located(np.asarray(shape), np.asarray(drawn))).min() < 0
                ):
                    raise InputError("the drawing must have the same cells as the shape")
                given = [given[k] for k in which]  # type: ignore[index]
            names = words_of(given, size)
            if isinstance(given, str) and len(names) >= 3 and rgb_of(given.strip()):
                names = [given.strip()]  # "red" on three cells is not r, e and d
            if len(names) not in (1, size):
                advice = (
                    "an outline takes one; list its cells"
                    if outlined
                    else f"the shape has {size} cells"
                )
                raise InputError(f"{len(names)} are given, but {advice}")
        values = np.repeat(
            [-1 if n in NO_COLOUR else self._number(n) for n in names], len(cells) // len(names)
        )
        return np.c_[2 * self._lattice.centroids(cells), values][values >= 0]

    def sides(self, fit: Fit, shape: Shape, given: Words | None) -> np.ndarray:
        """One label for each edge of the outline as it was given, so for each step of a word."""
        lattice, marks = self._lattice, [np.zeros((0, self._lattice.dimension + 1), dtype=np.int64)]
        if given is None:
            return marks[0]
        with about("sides"):
            if not isinstance(shape, shapely.Polygon) or lattice.dimension == 3:
                raise InputError("they go with a word, on a flat lattice")
            ring = shapely.get_coordinates(fit.frame.inward(shape).exterior) @ lattice.inverse
            ring = np.rint(ring).astype(np.int64)
            labels = list(map(checked_label, words_of(given, len(ring) - 1)))
            if len(labels) != len(ring) - 1:
                raise InputError(
                    f"{len(labels)} are given, but the outline has {len(ring) - 1} steps"
                )
            for start, end, label in zip(ring, ring[1:], labels, strict=False):
                length = max(1, np.gcd.reduce(end - start))
                stops = start + np.arange(length + 1)[:, None] * ((end - start) // length)
                stops = stops[lattice.is_vertex(stops)]
                middles = (stops[1:] + stops[:-1]) * len(lattice.kinds[0])
                marks.append(np.c_[middles, np.full(len(middles), self._number(label))])
            every = np.concatenate(marks)
            if (fit.figure.marked(every).paint >= 0).sum() != len(every):
                raise InputError(
                    "each step must run along the outline, between vertices of the lattice"
                )
        return every

    def _number(self, name: str) -> int:
        return self.numbers.setdefault(name, len(self.numbers))


def words_of(given: Words | None, wanted: int) -> list[str]:
    """Separated words; or so many characters, if that is what one word has."""
    if isinstance(given, str):
        words = re.findall(r"[^\s,;]+", given)
        return list(words[0]) if len(words) == 1 and len(words[0]) == wanted else words
    if not isinstance(given, list | tuple | np.ndarray):
        raise InputError("give a list, or words separated by spaces")
    return [str(word).strip() for word in given]
