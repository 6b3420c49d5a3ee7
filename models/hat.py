"""Cover a patch with copies of the hat, the shape that tiles the plane but never periodically.

The hat is by Smith, Myers, Kaplan and Goodman-Strauss (2023).
Hats cover a hexagon, and may stick out of it. The outline is that of Craig Kaplan's hatviz.
"""

import math

import shapely

import tilewright as tw

OUTLINE = [
    *[(0, 0), (-1, -1), (0, -2), (2, -2), (2, -1), (4, -2), (5, -1)],
    *[(4, 0), (3, 0), (2, 2), (0, 3), (0, 2), (-1, 2)],
]
"""In short edges, along two axes 60° apart."""


def puzzle(radius: int = 3) -> tw.Puzzle:
    hat = shapely.Polygon([(-y / 4, (x + y / 2) / math.sqrt(12)) for x, y in OUTLINE])
    inner, outer = hexagon(radius), hexagon(radius + 2)
    return tw.Puzzle(outer, [tw.Piece(hat, "hat", count="any")], "drafter", optional=outer - inner)


def hexagon(radius: int) -> shapely.Polygon:
    angles = [k * math.pi / 3 for k in range(6)]
    return shapely.Polygon([(radius * math.cos(a), radius * math.sin(a)) for a in angles])


if __name__ == "__main__":
    print(tw.solve(puzzle()))
