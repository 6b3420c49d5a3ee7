"""Dominoes in the Aztec diamond. A random tiling is frozen outside the arctic circle."""

import numpy as np

import tilewright as tw


def puzzle(order: int = 8) -> tw.Puzzle:
    distances = abs(np.arange(-order, order) + 0.5)
    diamond = distances[:, None] + distances <= order
    domino = tw.Piece(tw.rectangle(2, 1), name="domino", count="any")
    return tw.Puzzle(tw.from_matrix(diamond), [domino])


if __name__ == "__main__":
    print(tw.solve(puzzle(), random=True))
