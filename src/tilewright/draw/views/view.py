"""What a view offers. Whatever a kind cannot show is refused here."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
import shapely

from tilewright.draw.scene import Scene
from tilewright.errors import InputError
from tilewright.puzzle.protocol import AnyPuzzle

Kind = TypeVar("Kind", bound=AnyPuzzle)


class Form(NamedTuple):
    """A piece or a region, in cell sides."""

    outline: shapely.Geometry
    """From above."""
    marks: Scene
    cubes: np.ndarray | None = None
    fill: str | None = None
    """Its own colour, if it has just one."""


class AnyView(Generic[Kind]):
    plural: ClassVar[str]
    """What messages call puzzles of this kind."""
    no_picture: ClassVar[str | None] = None
    """Why they cannot be drawn, if they cannot."""
    heading: ClassVar[str | None] = None
    """The line before each tiling of a list, with {} for its number."""

    def __init__(self, puzzle: Kind) -> None:
        self.puzzle = puzzle

    def scene(self, tiling: Any) -> Scene:
        raise InputError(self.no_picture)

    def challenge_scene(self, given: np.ndarray) -> Scene:
        """The region with these placements on it, beside the pieces that are left."""
        raise InputError(self.no_picture)

    def require_style(self, style: str) -> None:
        """Refuse a style in which the tilings cannot be printed."""
        if style != "names":
            raise InputError(f"the style {style} is not for {self.plural}, which print as lists")

    def texts(self, tilings: Sequence[Any], style: str | None) -> list[str]:
        raise NotImplementedError

    def puzzle_text(self) -> str:
        """What `show` prints."""
        raise NotImplementedError

    def weights_text(self, weights: np.ndarray) -> str | None:
        """A proof's number for each cell, laid out as the cells are; None if it cannot be."""
        return None

    @property
    def has_marks(self) -> bool:
        """Whether the pieces bear colours or labels."""
        return False

    def silhouette(self) -> shapely.Geometry | None:
        """The region's outline, if that is all that a player needs to see."""
        return None

    @property
    def rim(self) -> float:
        """Of a tray, in cell sides."""
        return 0.5

    def plan(self, table: np.ndarray | None) -> dict[str, Scene] | None:
        """Layers to cut, in the region's own coordinates, if the shapes are in real units."""
        return None

    def region_form(self) -> Form:
        """The opening of a tray, to cut or print."""
        raise InputError(f"{self.puzzle.name} has no shapes to make")

    def piece_form(self, piece: int, orientation: int, position: list[int]) -> Form:
        raise NotImplementedError
