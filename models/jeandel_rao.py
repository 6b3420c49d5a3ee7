"""The eleven Wang tiles of Jeandel and Rao, which tile the plane but no torus.

From Emmanuel Jeandel and Michaël Rao, "An aperiodic set of 11 Wang tiles", with the labels of
Sébastien Labbé's package slabbe.
"""

import tilewright as tw

TILES = "2421 2220 1131 1232 3133 0131 0001 3102 0212 1214 3312"
"""Right, top, left and bottom."""


def puzzle(width: int = 10, height: int = 10, torus: bool = False) -> tw.Puzzle:
    square = tw.from_word("ULDR")
    tiles = [tw.Piece(square, sides, count="any", sides=sides) for sides in TILES.split()]
    wrap = ["x", "y"] if torus else []
    return tw.Puzzle(tw.rectangle(width, height), tiles, moves="slide", match="equal", wrap=wrap)


if __name__ == "__main__":
    print(tw.solve(puzzle()))
