"""A picture in six colours, made as cheaply as can be from plates with prices and stocks.

No plate has two colours, so each colour is a problem of its own.
"""

import numpy as np

import tilewright as tw

COLOURS = ("blue", "white", "red", "green", "yellow", "orange")
PRICES = {(1, 1): 6, (1, 2): 7, (1, 4): 10, (2, 2): 11, (2, 3): 14, (2, 4): 17, (2, 6): 26}


def puzzle(side: int = 48) -> tw.Puzzle:
    cells = [(x, y) for y in range(side) for x in range(side)]
    x, y = (np.array(cells) * [1, -1] + [0, side - 1]).T * 48 / side
    shades = (3 + 1.6 * np.sin(x / 7) + 1.5 * np.cos(y / 5 + x / 11)).clip(0, 5.9).astype(int)
    stock = (0, side * side // 40)
    plates = [
        tw.Piece(tw.rectangle(w, h), f"{colour} {w}x{h}", count=stock, cost=price, colours=colour)
        for colour in COLOURS
        for (w, h), price in PRICES.items()
    ]
    return tw.Puzzle(cells, plates, colours=[COLOURS[k] for k in shades], goal="min-cost")


if __name__ == "__main__":
    print(tw.solve(puzzle()).summary())
