"""Henry Dudeney's haberdasher's puzzle: four pieces make a triangle, or a square."""

import math

import shapely

import tilewright as tw
from tilewright.errors import choose

SIDE = 3**0.25
"""Of the square that has the area of an equilateral triangle of side 2."""


def puzzle(figure: str = "square") -> tw.Puzzle:
    a, b, c = 0, complex(1, math.sqrt(3)), 2
    d, e = (a + b) / 2, (b + c) / 2
    # The long cut, from e to j on the base, is as long as the square's side.
    j = e.real - math.sqrt(SIDE**2 - e.imag**2)
    k = j + 1
    # The two short cuts meet it at right angles.
    m, n = (j + ((point - j) / (e - j)).real * (e - j) for point in (d, k))
    pieces = {"A": [a, j, m, d], "B": [d, m, e, b], "C": [e, n, k, c], "D": [j, k, n]}
    regions = {"square": tw.rectangle(SIDE, SIDE), "triangle": _polygon([a, c, b])}
    return tw.Puzzle(
        regions[choose("figure", figure, regions)],
        [tw.Piece(_polygon(corners), name) for name, corners in pieces.items()],
        "free",
        moves="turn",
    )


def _polygon(corners: list[complex]) -> shapely.Polygon:
    return shapely.Polygon([(corner.real, corner.imag) for corner in corners])


if __name__ == "__main__":
    print(tw.solve(puzzle()))
