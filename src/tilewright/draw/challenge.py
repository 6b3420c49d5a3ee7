"""A challenge sheet: the region, beside the pieces that are still to be placed."""

from collections.abc import Callable

import numpy as np

from tilewright.draw.scene import Scene, arranged
from tilewright.errors import printable
from tilewright.puzzle.protocol import AnyPuzzle

MOST_PIECES_SHOWN = 400


def beside_pieces(
    region: Scene, puzzle: AnyPuzzle, given: np.ndarray, piece_scene: Callable[[int], Scene]
) -> Scene:
    """`given` is the table of what lies in the region already."""
    most = puzzle.copies_left(given)[:, 1]
    shown = np.flatnonzero(most)[:MOST_PIECES_SHOWN].tolist()
    if not shown:
        return region
    pieces = list(map(piece_scene, shown))
    height = max(max(piece.span for piece in pieces) / 7, region.span / 50)
    captioned = [
        scene.captioned(_caption(puzzle.names[piece], most[piece]), height)
        for piece, scene in zip(shown, pieces, strict=True)
    ]
    return arranged([region, arranged(captioned)], columns=2)


def _caption(name: str, most: float) -> str:
    copies = "" if most == 1 else " × " + ("any" if most == np.inf else f"{most:.0f}")
    return printable(name)[:24] + copies
