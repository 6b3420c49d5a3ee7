"""The order in which a file lists a tile's sides."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tilewright.errors import InputError, quoted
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


def require_clear_order(puzzle: TilePuzzle) -> None:
    """Refuse tiles whose order of sides is not stated, if it seems not to be the usual one."""
    if order := likelier_order(puzzle):
        raise InputError(
            f"fewer than four tiles have {puzzle.border or '0'} on neighbouring sides, as corners "
            f"do, so the order of sides is unclear; state it, as in order: {order}, or as in "
            f"order: {USUAL} if they are listed clockwise"
        )


def likelier_order(puzzle: TilePuzzle) -> str | None:
    """An order in which enough tiles suit the four corners, if in the usual one too few do.

    Without a stated border, the label 0 is taken for it if just four tiles have it twice.
    """
    border = puzzle.border or "0"
    most = zip(puzzle.tiles, puzzle.counts[:, 1], strict=True)
    twice = [(tile.sides, copies) for tile, copies in most if tile.sides.count(border) > 1]
    if min(puzzle.rows, puzzle.columns) < 2 or not (puzzle.border or len(twice) == 4):
        return None
    fitting = [
        order
        for order in (USUAL, "nswe", "news")
        if sum(copies for sides, copies in twice if _is_corner(sides, order, border)) >= 4
    ]
    return fitting[0] if fitting and USUAL not in fitting else None


def _is_corner(sides: Sequence[str], order: str, border: str) -> bool:
    outer = {way for way, label in zip(order, sides, strict=True) if label == border}
    return bool(outer & set("ns") and outer & set("ew"))
