"""Tangrams: square, triangle, sailboat, fir, candle, rocket, swan or kettle."""

import shapely

import tilewright as tw
from tilewright.errors import choose

# Each figure is a list of outlines, which may touch at points.
FIGURES = {
    "square": ["0 0, 2.828427 0, 2.828427 2.828427, 0 2.828427"],
    "triangle": ["0 0, 4 0, 0 4"],
    "sailboat": [
        "1 0, 3 0, 4 1, 0 1",
        "1.7 1, 1.7 1.3, 3.7 1.3, 1.7 3.3, 1.7 3.82843, 0.28579 2.41421",
        "1.7 3.82843, 3.11421 3.82843, 1.7 5.24264",
    ],
    "fir": [
        "2.70711 0, 1.29289 0, 0.58579 0.70711, 1.5 0.70711, 1.5 1.70711, 0 1.70711, 2 3.70711, "
        "4 1.70711, 2.5 1.70711, 2.5 0.70711, 3.41421 0.70711",
        "1 3.70711, 2 4.70711, 3 3.70711",
        "2.70711 4.70711, 1.29289 4.70711, 2 5.41421",
    ],
    "candle": [
        "0 0, 0 2, 0.5 2, 0.5 4, 1.5 4, 1.5 2, 2 2, 2 0",
        "3 0, 2 1, 3 2",
        "1.70711 6.12132, 1.70711 4.70711, 1 4, 1 5.41421",
    ],
    "rocket": [
        "1.29289 0, 1.29289 1.41421, 2 2.12132, 2 0.70711",
        "1.5 3.12132, 0 3.12132, 1 4.12132, 1 5.12132, 2 6.12132, 3 5.12132, 3 4.12132, "
        "4 3.12132, 2.5 3.12132, 2.5 2.12132, 1.5 2.12132",
    ],
    "swan": [
        "0.70711 2, 5.12132 2, 3.70711 0.58579, 3.70711 0, 1.70711 0, 0.70711 1",
        "0.70711 3.41421, 0 4.12132, 1.41421 4.12132, 1.41421 2.70711, 0.70711 2",
    ],
    "kettle": [
        "1 0, 1 1.3, 0 2.3, 0 3.3, 1 2.3, 1 3, 2 4, 3 3, 3 0, 2 1",
        "4.41421 2, 3.70711 1.29289, 3 2, 3.70711 2.70711",
    ],
}


def puzzle(figure: str = "square") -> tw.Puzzle:
    figure = choose("figure", figure, FIGURES)
    outlines = [[point.split() for point in text.split(",")] for text in FIGURES[figure]]
    region = shapely.MultiPolygon([shapely.Polygon(points) for points in outlines])
    return tw.Puzzle(region, tw.piece_set("tangram"), "free", name=f"tangram {figure}")


if __name__ == "__main__":
    print(tw.solve(puzzle()))
