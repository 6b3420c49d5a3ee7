"""Colours for placements such that neighbours differ."""

import colorsys
from collections.abc import Sequence
from itertools import count

import numpy as np

from tilewright.geometry.colour_names import rgb_of
from tilewright.geometry.four_colours import Graph
from tilewright.puzzle.lattice.tiling import LatticeTiling

PALETTE = (
    *("#e8705f", "#f2b84b", "#5fa8d3", "#7cba6d", "#b08bcf", "#f29e6d", "#58c0b3"),
    *("#e88fb4", "#c5cc5c", "#7f8fdc", "#c9a27e", "#a5d5ec", "#f5dd7a", "#9aa7ad"),
)
NAMED = {
    "black": "#6b6e75",
    "white": "#ffffff",
    "grey": "#a9adb3",
    "gray": "#a9adb3",
    "red": "#e8584a",
    "brown": "#b08560",
    "green": "#62b559",
    "blue": "#539be0",
    "yellow": "#f5dd5a",
    "orange": "#f5a04a",
    "purple": "#a97fd6",
    "pink": "#f0a0c4",
}
CROWD = 1000
_SIGNS = {"black": "b■⬛", "white": "w□⬜", "red": "r", "green": "g", "yellow": "y", "orange": "o"}


def colour(number: int) -> str:
    if number < len(PALETTE):
        return PALETTE[number]
    channels = colorsys.hls_to_rgb(number * 0.618034 % 1, 0.68, 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def named_colour(name: str, number: int, letters: bool = False) -> str:
    """The colour that a name means, if any. With `letters`, which is for cells and not sides, so
    will an initial, a square, any CSS name and `#rrggbb`."""
    word = name.casefold()
    meant = (full for full, signs in _SIGNS.items() if letters and word in list(signs))
    if softened := NAMED.get(next(meant, word)):
        return softened
    rgb = rgb_of(word) if letters else None
    return colour(number) if rgb is None else "#" + bytes(min(each, 255) for each in rgb).hex()


def neighbours(tiling: LatticeTiling) -> Graph:
    """By placement, those that share a cell side with it."""
    owners, total = tiling.owners(), len(tiling.table)
    there = np.append(owners, -1)[tiling.puzzle.surface.across]
    here = np.broadcast_to(owners[:, None], there.shape)
    touch = (here != there) & (here >= 0) & (there >= 0)
    graph: Graph = [[] for _ in range(total)]
    for pair in np.unique(here[touch] * total + there[touch]).tolist():
        graph[pair // total].append(pair % total)
    return graph


def picture_colours(tiling: LatticeTiling) -> list[str]:
    """Each piece in its own colour, unless a neighbour has that.

    With only one or two pieces, each orientation has a colour. In a crowd of them, neighbours may
    share it, so that the picture shows where they line up.
    """
    pieces = len(tiling.puzzle.pieces)
    wanted = tiling.table[:, 0]
    if pieces <= 2:
        wanted = wanted + tiling.table[:, 1] * pieces
        if len(wanted) >= CROWD:
            return list(map(colour, wanted.tolist()))
    return colours_apart(neighbours(tiling), wanted.tolist())


def colours_apart(graph: Graph, wanted: Sequence[int]) -> list[str]:
    """For each node the colour of that number, or another if a neighbour has taken it."""
    chosen = [-1] * len(wanted)
    for node, (near, wish) in enumerate(zip(graph, wanted, strict=True)):
        taken = {chosen[other] for other in near}
        options = ((wish + 3 * k) % len(PALETTE) if k < len(PALETTE) else k for k in count())
        chosen[node] = next(option for option in options if option not in taken)
    return list(map(colour, chosen))
