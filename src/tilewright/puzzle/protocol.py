"""What every kind of puzzle, and of tiling, offers to the rest of the program.

A kind of puzzle is three functions: `encode` gives its model, `decode` verifies a solver's answer
against the shapes, and its view in `draw/views/` gives the scene. The other methods word its
messages and its files. No code outside a kind asks which kind it holds.

A *table* has a row for each placement: its piece, its orientation, then its position.
"""

import json
import pkgutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import FrozenInstanceError, dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import msgspec
import numpy as np
import shapely

from tilewright.errors import InputError
from tilewright.geometry.looks import Isometry, Looks
from tilewright.model.encoding import Encoding
from tilewright.model.frozen import freeze
from tilewright.model.geometry import Geometry
from tilewright.model.lazy import Lazy
from tilewright.model.model import Model, Symmetry
from tilewright.model.objective import Objective
from tilewright.model.pieces import Pieces
from tilewright.puzzle.goals import GOALS

if TYPE_CHECKING:
    import pandas as pd


class SavedPlacement(msgspec.Struct, frozen=True):
    """As JSON has it. Each kind of puzzle uses some of the fields."""

    piece: str
    wkt: str | None = None
    cells: tuple[tuple[int, ...], ...] | None = None
    row: int | None = None
    column: int | None = None
    turns: int = 0
    flipped: bool = False
    orientation: int | None = None
    option: int | None = None
    box: tuple[float, ...] | None = None
    sheet: int | None = None


class Shrunk(NamedTuple):
    """A smaller puzzle with the same answer."""

    puzzle: "AnyPuzzle"
    factor: int
    """By which its lengths are divided."""
    scale: int
    """By which its objective is divided."""
    enlarged: Callable[[np.ndarray], np.ndarray]
    """From its table to that of the puzzle that it was made from."""


class TextFormat(NamedTuple):
    """How a kind's tilings are read back from the text in which they are printed."""

    split: Callable[[str], list[Any]]
    """The text of each tiling, with whatever tells where it stood."""
    read: Callable[[list[Any]], Iterator["Tiling"]]
    """The verified tilings of some of those."""


class Proved(NamedTuple):
    """A saved proof that there is no tiling, once it has been checked."""

    kind: str
    text: str
    """What the check found."""


class AnyPuzzle:
    """A frozen dataclass. A kind may make each of these attributes a field or a property."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    kind: ClassVar[str]
    """The name of its view in `draw/views/`, and of its game on the page."""
    name: str
    source: str
    lattice: str
    goal: str
    axes: Sequence[str]
    """The names of a position's coordinates."""
    names: list[str]
    """The pieces'."""
    cell_size: float | None
    area_lost: float
    counts: np.ndarray
    """By piece, its least and most copies."""
    pinned: np.ndarray
    """By piece, whether it is fixed in place."""
    areas: np.ndarray
    weights: np.ndarray | None
    """By piece, what one copy adds to the objective; None if the goal has no objective."""
    required: np.ndarray
    """By cell, whether it must be covered."""
    looks: Looks
    isometries: list[Isometry]

    @property
    def is_rearranged(self) -> bool:
        """Whether the pieces start on the board, and swaps and turns lead to every tiling."""
        return False

    @property
    def room(self) -> float:
        """The most that the pieces' `areas` may add up to."""
        return len(self.required)

    @property
    def least_covered(self) -> float:
        """The least that they may add up to."""
        return int(self.required.sum())

    @property
    def is_flat(self) -> bool:
        """Whether its placements are shapes in the plane."""
        return self.axes == "xy"

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot assign to {name!r}; use dataclasses.replace")

    def encode(self) -> Model:
        """The puzzle's model. This is quick: the matrix is built when it is first used."""
        raise NotImplementedError

    def encode_for_search(self) -> Model:
        """A model with the same columns, for a run that needs no rows but those of a search."""
        return self.encode()

    def decode(
        self, table: np.ndarray, owners: np.ndarray, total: int, partial: bool = False
    ) -> Sequence["Tiling"]:
        """Verify `total` tilings at once, without the matrix. Raises WrongTiling if one is wrong.

        `owners` says, in ascending order, which tiling each row of the table belongs to.
        """
        raise NotImplementedError

    def tiling(self, table: np.ndarray, partial: bool = False) -> Any:
        """The verified tiling whose placements are the rows of this table."""
        return self.decode(table, np.zeros(len(table), dtype=np.int64), 1, partial)[0]

    def _model(
        self, geometry: Geometry | None, encoding: Callable[[], Encoding], is_plain: bool
    ) -> Model:
        """For `encode`: a model whose pieces, objective and symmetry are this puzzle's."""
        objective = None
        if self.weights is not None:
            objective = Objective(self.weights, GOALS[self.goal].maximise, by_piece=True)
        return Model(
            name=self.name,
            goal=self.goal,
            pieces=Pieces(self.names, self.counts, self.pinned, self.areas),
            geometry=geometry,
            encoder=Lazy(encoding),
            symmetry=Lazy(self._symmetry),
            wording=self,
            is_plain=is_plain,
            objective=objective,
        )

    def _symmetry(self) -> Symmetry:
        return Symmetry(self.looks, self.isometries)

    # Words for messages and for the comments of exported files.

    def describe(self, piece: int, orientation: int) -> str:
        """One orientation at position zero, on one line."""
        raise NotImplementedError

    def describe_cells(self, centres: np.ndarray) -> list[str]:
        """What each cell is, given the model's centres."""
        places = (", ".join(f"{x:.12g}" for x in at) for at in (centres.round(3) + 0.0).tolist())
        return [f"the cell centred at ({place})" for place in places]

    def describe_bare(self, cell: int) -> str:
        """A sentence that says that nothing can cover this cell."""
        raise NotImplementedError

    def remarks(self) -> list[str]:
        """Oddities that may be the reason why there is no tiling."""
        return []

    # Where a placement lies, in the region's own coordinates.

    def positions(self, table: np.ndarray) -> np.ndarray:
        """As users see them. A table holds whole numbers, which may be of a finer unit."""
        return table[:, 2:]

    def centroids(self, table: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def placed_shape(self, piece: int, orientation: int, *position: int) -> shapely.Geometry:
        raise InputError(f"a placement of {self.name} has no flat shape")

    def placed_cells(self, piece: int, orientation: int, *position: int) -> np.ndarray:
        raise InputError(f"a placement of {self.name} has no cells")

    def boxes(self, table: np.ndarray) -> np.ndarray:
        """For each placement, the least and the greatest corner of the box round it."""
        if self.is_flat:
            shapes = [self.placed_shape(*row) for row in table.tolist()]
            return np.reshape(shapely.bounds(shapes), (-1, 2, 2))
        if len(self.axes) != 3:
            raise InputError(f"the placements of {self.name} lie nowhere; write .json or .txt")
        cells = [self.placed_cells(*row) for row in table.tolist()]
        return np.reshape([(each.min(axis=0), each.max(axis=0) + 1) for each in cells], (-1, 2, 3))

    def placed_sizes(self, table: np.ndarray) -> np.ndarray:
        """The sides of those boxes."""
        return np.diff(self.boxes(table), axis=1)[:, 0].round(9)

    def sheets(self, table: np.ndarray) -> np.ndarray:
        """On which copy of the region each placement lies."""
        return np.zeros(len(table), dtype=np.int64)

    def turns(self, table: np.ndarray) -> list[str]:
        """How each placement lies, for a cut list. 0 is as the piece was drawn."""
        return list(map(str, table[:, 1].tolist()))

    def are_cut(self, table: np.ndarray) -> np.ndarray:
        """Which placements stick out of the region."""
        return self.offcuts(table) > 0

    def offcuts(self, table: np.ndarray) -> np.ndarray:
        """By placement, its area outside the region, in the region's units."""
        return np.zeros(len(table))

    @property
    def may_cut(self) -> bool:
        """Whether a placement can stick out of the region."""
        return False

    @property
    def costs(self) -> np.ndarray:
        """By piece, the cost of one copy."""
        return np.ones(len(self.names))

    # Files.

    def saved(self, piece: int, orientation: int, *position: int) -> dict[str, Any]:
        """A placement's fields in JSON, after its piece's name."""
        raise NotImplementedError

    def restored(self, piece: int, saved: SavedPlacement) -> list[int]:
        """A saved placement as a row of a table."""
        raise NotImplementedError

    def chosen_json(self, table: np.ndarray) -> str:
        """The member of a tiling's JSON object that lists what was chosen."""
        placements = (_placement_json(self, *row) for row in table.tolist())
        return f'"placements": [{", ".join(placements)}]'

    def check_proof(self, text: str) -> Proved:
        """Check the JSON that `explain` saves. Raises WrongTiling if it proves nothing."""
        raise InputError("holds no tiling, and check takes proofs only for puzzles on a lattice")

    def text_format(self, opening: str) -> TextFormat | None:
        """How to read a file that starts like this; None if it is not text of this kind's."""
        return None

    def file_table(self) -> dict[str, Any]:
        """The keys of a puzzle file that states this puzzle."""
        raise InputError(f"{self.name} has no shapes, so no puzzle file can state it")

    # Related puzzles.

    def shrunk(self, keeps_every_tiling: bool) -> Shrunk | None:
        """With a common factor taken out, if that keeps every tiling, or else a best one."""
        return None

    def fixed_table(self) -> np.ndarray:
        """The placements that the puzzle itself fixes."""
        return np.zeros((0, 2 + len(self.axes)), dtype=np.int64)

    def copies_left(self, table: np.ndarray) -> np.ndarray:
        """By piece, the least and the most copies that remain once these are placed."""
        used = np.bincount(table[:, 0].astype(np.int64), minlength=len(self.names))
        return np.maximum(self.counts - used[:, None], 0)

    def with_fixed(self, table: np.ndarray) -> "AnyPuzzle":
        """A challenge: the same puzzle with these placements fixed."""
        raise InputError(f"{self.name} has no shapes to fix")

    def looser_puzzles(self) -> Iterator[tuple[str, "AnyPuzzle"]]:
        """For `explain`: changes that might allow a tiling, each with the puzzle that it makes."""
        return iter(())

    def partial_covers(self) -> "AnyPuzzle | None":
        """For `explain`: the puzzle of covering as many of the cells as can be."""
        return None

    def _repr_svg_(self) -> str | None:
        return _drawn("picture:puzzle_svg", self)


@lru_cache(maxsize=2**16)
def _placement_json(puzzle: AnyPuzzle, piece: int, orientation: int, *position: int) -> str:
    """Cached, since a long list of tilings has the same placements again and again."""
    return json.dumps({"piece": puzzle.names[piece]} | puzzle.saved(piece, orientation, *position))


@dataclass(frozen=True, repr=False)
class Placement:
    """One piece of a tiling, as it lies.

    Attributes:
        puzzle: The puzzle.
        number: The piece's place in the puzzle's list, from 0.
        orientation: 0 is the piece as it was drawn; its turns follow, then its mirror images.
        position: On a lattice, the period at the lower left of its cells. Of a packed rectangle or
            box, its least corner; in a dissection, its centroid and its angle.
        row: The position as a tiling's table has it, in whole numbers.

    Example:
        >>> first = next(tw.tilings("dominoes:width=2:height=1")).placements[0]
        >>> first.position, first.shape.bounds
        ((0, 0), (0.0, 0.0, 2.0, 1.0))
    """

    puzzle: AnyPuzzle
    number: int
    orientation: int
    position: tuple[int, ...]
    row: tuple[int, ...] = field(compare=False)

    def __repr__(self) -> str:
        return f"<Placement {self.piece!r}, orientation {self.orientation}, at {self.position}>"

    @property
    def piece(self) -> str:
        """The piece's name."""
        return self.puzzle.names[self.number]

    @property
    def shape(self) -> shapely.Geometry:
        """In the region's own coordinates. Cubes and balls have `cells` instead."""
        return self.puzzle.placed_shape(self.number, self.orientation, *self.row)

    @property
    def box(self) -> tuple[float, ...]:
        """The box round it: its least corner, then its greatest."""
        row = np.array([[self.number, self.orientation, *self.row]])
        return tuple(self.puzzle.boxes(row).ravel().tolist())

    @property
    def sheet(self) -> int:
        """Under `min-sheets`, the number of its sheet, from 0."""
        return int(self.puzzle.sheets(np.array([[self.number, self.orientation, *self.row]]))[0])

    @property
    def is_cut(self) -> bool:
        """Whether it sticks out of the region. `shape` and `cells` are those of the whole piece."""
        return bool(self.puzzle.are_cut(np.array([[self.number, self.orientation, *self.row]]))[0])

    @property
    def cells(self) -> np.ndarray:
        """In the notation of a puzzle file's `cells`."""
        return self.puzzle.placed_cells(self.number, self.orientation, *self.row)


@dataclass(frozen=True, eq=False, repr=False)
class Tiling:
    """An answer that has been verified against its puzzle. In a notebook it draws itself.

    Attributes:
        puzzle: The puzzle.
        table: A row for each placement: its piece's number, its orientation, then its position.
        partial: Whether it may leave cells bare and pieces over.
        objective: Its value by the costs of the model that it came from, or else by the goal.
        values: By name, the values of that model's own variables: a number, or an array.

    Example:
        >>> tiling = next(tw.tilings("t"))
        >>> len(tiling.placements)
        4
    """

    puzzle: AnyPuzzle
    table: np.ndarray
    partial: bool = False
    objective: float | None = None
    values: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        freeze(self.table)

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        """Its pieces, as they lie."""
        rows, positions = self.table.tolist(), self.puzzle.positions(self.table).tolist()
        return tuple(
            Placement(self.puzzle, int(row[0]), int(row[1]), tuple(position), tuple(row[2:]))
            for row, position in zip(rows, positions, strict=True)
        )

    @property
    def waste(self) -> float:
        """The area that is cut off its pieces, in the region's units."""
        return float(f"{self.puzzle.offcuts(self.table).sum():.12g}")

    @property
    def choices(self) -> tuple[Any, ...]:
        """What was chosen, in the terms in which the puzzle was stated."""
        return self.placements

    def text(self, style: str | None = None) -> str:
        """A picture in characters.

        Args:
            style: One of names, numbers, colours, orientations, sizes and parts. Left out, it is
                names if no piece is used twice, and otherwise numbers.
        """
        return _drawn("text:text", self, style)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each placement, with the columns of a model's `placements`."""
        return frame_of(self.puzzle, self.table)

    def __str__(self) -> str:
        return self.text()

    def _repr_svg_(self) -> str | None:
        return _drawn("picture:svg", self)


def frame_of(puzzle: AnyPuzzle, table: np.ndarray) -> "pd.DataFrame":
    import pandas as pd

    position = puzzle.positions(table).T
    return pd.DataFrame(
        {
            "piece": pd.Categorical.from_codes(table[:, 0], puzzle.names),
            "orientation": table[:, 1],
            "position": list(zip(*position.tolist(), strict=True)),
            **dict(zip(puzzle.axes, position, strict=True)),
            **dict(zip(("cx", "cy", "cz"), puzzle.centroids(table).T, strict=False)),
        }
    )


def _drawn(function: str, *arguments: object) -> str:
    """`draw` builds on this folder, so it is found by name, as a solver is."""
    return pkgutil.resolve_name(f"tilewright.draw.{function}")(*arguments)
