"""Exact covers without geometry, which print as lists of options."""

from collections.abc import Sequence

from tilewright.draw.views.view import AnyView
from tilewright.puzzle.cover.exact_cover import Cover, ExactCover


class View(AnyView[ExactCover]):
    plural = "exact covers"
    no_picture = "an exact cover has no picture; write .json or .txt"

    def texts(self, tilings: Sequence[Cover], style: str | None) -> list[str]:
        return [cover.listing() for cover in tilings]

    def puzzle_text(self) -> str:
        return self.puzzle.outline()
