"""Tilings and puzzles as text."""

from collections.abc import Sequence

from tilewright.draw.columns import parts_text
from tilewright.draw.views import view_of
from tilewright.errors import choose
from tilewright.puzzle.protocol import AnyPuzzle, Tiling

STYLES = ("names", "numbers", "colours", "orientations", "sizes", "parts")


def style_named(style: str) -> str:
    return choose("style", style.lower().replace("color", "colour"), STYLES)


def style_for(puzzle: AnyPuzzle, style: str | None) -> str | None:
    """The style meant, unless it cannot show this puzzle's tilings."""
    if not style:
        return None
    style = style_named(style)
    if style != "parts":
        view_of(puzzle).require_style(style)
    return style


def text(tiling: Tiling, style: str | None = None) -> str:
    """Without a style: `names` if no piece is used twice, and `numbers` otherwise."""
    return texts([tiling], style)[0]


def texts(tilings: Sequence[Tiling], style: str | None = None) -> list[str]:
    """Of one puzzle. Many at once take far less time each."""
    if not tilings:
        return []
    puzzle = tilings[0].puzzle
    style = style_for(puzzle, style)
    if style == "parts":
        return list(map(parts_text, tilings))
    return view_of(puzzle).texts(tilings, style)


def puzzle_text(puzzle: AnyPuzzle) -> str:
    return view_of(puzzle).puzzle_text()
