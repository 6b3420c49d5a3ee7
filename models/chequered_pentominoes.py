"""A chessboard broken into the twelve pentominoes and a square.

After "The Broken Chessboard" in Henry Dudeney's The Canterbury Puzzles (1907). The pieces' colours
here are tilewright's own, and are the same on both faces.
"""

from collections.abc import Iterable

import tilewright as tw

MOSTLY_BLACK = "FILNX"


def puzzle() -> tw.Puzzle:
    board = tw.parallelogram(8, 8, "square")
    plain = tw.Puzzle(board, [*tw.polyominoes(5), tw.Piece(tw.rectangle(2, 2), "O")])
    pieces = []
    for name, figure in zip(plain.names, plain.drawn, strict=True):
        cells = figure.cells[:, :2]
        odd = cells.sum(axis=1) % 2
        most = odd == (odd.mean() > 0.5)
        pieces.append(tw.Piece(cells, name, colours=chequer(most == (name in MOSTLY_BLACK))))
    return tw.Puzzle(board, pieces, colours=chequer(board.sum(axis=1) % 2 == 0))


def chequer(black: Iterable[bool]) -> list[str]:
    return ["black" if each else "white" for each in black]


if __name__ == "__main__":
    print(tw.solve(puzzle()))
