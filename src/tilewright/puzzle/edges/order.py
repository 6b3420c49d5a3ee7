"""The order in which a file lists a tile's sides."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tilewright.errors import InputError, quoted, warn
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.edges.tile import Tile

USUAL = "nesw"
_COMPASS = {"top": "n", "right": "e", "bottom": "s", "left": "w", "up": "n", "down": "s"}
_COMPASS |= {word: word[0] for word in ("north", "east", "south", "west")}
_COMPASS |= {word[0]: letter for word, letter in _COMPASS.items()}


def read_order(given: str) -> str:
    """As compass letters, from `nswe`, `T B L R` or `north, south, west, east`."""
    words = re.findall(r"\w+", given.lower())
    order = "".join(_COMPASS.get(word, "?") for word in (words[0] if len(words) == 1 else words))
    if sorted(order) != sorted(USUAL):
        raise InputError(f"order has each of n, e, s and w once, not {quoted(given[:40])}")
    return order


def reordered(tile: Tile, order: str) -> Tile:
    return replace(tile, sides=[tile.sides[order.index(side)] for side in USUAL])


def doubt_order(puzzle: TilePuzzle) -> None:
    """Warn if the corner tiles have their border on opposite sides, but not in another order.

    Without a stated border, the label 0 is taken for it if just four tiles have it twice.
    """
    border = puzzle.border or "0"
    corners = [tile for tile in puzzle.tiles if tile.sides.count(border) == 2]
    if min(puzzle.rows, puzzle.columns) < 2 or not (puzzle.border or len(corners) == 4):
        return
    fitting = [
        order
        for order in (USUAL, "nswe", "news")
        if not any(_opposite(reordered(tile, order).sides, border) for tile in corners)
    ]
    if fitting and USUAL not in fitting:
        tile = next(tile for tile in corners if _opposite(tile.sides, border))
        warn(
            f"the tile {' '.join(tile.sides)} has {border} on opposite sides, as no corner has; "
            f"if sides are not listed clockwise, state their order, as in order: {fitting[0]}"
        )


def _opposite(sides: Sequence[str], label: str) -> bool:
    return label == sides[0] == sides[2] or label == sides[1] == sides[3]
