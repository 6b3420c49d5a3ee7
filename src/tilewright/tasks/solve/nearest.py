"""The solution of an edge puzzle that is nearest to its given layout."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import cast

from tilewright.errors import InputError
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.moves import moves_to, nearest
from tilewright.puzzle.protocol import Tiling
from tilewright.solvers.contract import Settings
from tilewright.tasks.catalogue.sources import Source, title
from tilewright.tasks.result import Result
from tilewright.tasks.solve.run import Run


class NearestRun(Run):
    """Searches every solution, and gives the one that takes the fewest moves."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        limit: int | None,
        *,
        random: bool = False,
        varied: bool = False,
    ) -> None:
        if limit != 1 or settings.distinct or random or varied:
            raise InputError(
                "moves lead to one solution; leave out limit, all, random, varied and distinct"
            )
        super().__init__(source, settings, limit=None)
        if not self.puzzle.is_rearranged:
            raise InputError(
                f"{title(source)}: moves are for edge puzzles that use each tile once, face up"
            )
        self._nearest: Layout | None = None

    def tilings(self) -> Generator[Tiling, None, None]:
        self._nearest = nearest(cast(Iterable[Layout], super().tilings()))
        if self._nearest:
            yield self._nearest

    def result(self, tilings: tuple[Tiling, ...] = ()) -> Result:
        moves = tuple(moves_to(self._nearest)) if self._nearest else None
        return replace(super().result(tilings), moves=moves)
