"""MacMahon's 24 squares in three colours, or 24 triangles in four, with one colour on the border.

From Percy MacMahon's New Mathematical Pastimes (1921).
"""

from itertools import product

import tilewright as tw

COLOURS = ("red", "white", "blue", "yellow")


def puzzle(triangles: bool = False) -> tw.Puzzle:
    lattice, word, colours = ("triangle", "ACE", 4) if triangles else ("square", "RULD", 3)
    every = product(COLOURS[:colours], repeat=len(word))
    tiles = sorted({min(sides[k:] + sides[:k] for k in range(len(word))) for sides in every})
    pieces = [tw.Piece(tw.from_word(word, lattice), sides=sides) for sides in tiles]
    region = tw.from_word("AABBCCDDEEFF", lattice) if triangles else tw.rectangle(6, 4)
    return tw.Puzzle(region, pieces, lattice, moves="turn", match="equal", border="red")


if __name__ == "__main__":
    print(tw.solve(puzzle()))
