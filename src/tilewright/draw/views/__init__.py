"""How each kind of puzzle is shown. A kind's `View` is in the module that bears its name."""

from importlib import import_module

from tilewright.draw.views.view import AnyView
from tilewright.puzzle.protocol import AnyPuzzle


def view_of(puzzle: AnyPuzzle) -> AnyView:
    view: AnyView = import_module(f"{__name__}.{puzzle.kind}").View(puzzle)
    return view
