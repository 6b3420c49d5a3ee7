"""L-trominoes on a board of side 2^n, or `size`, with one hole at column,row from the top left."""

import random

import shapely

import tilewright as tw


def puzzle(
    n: int = 3,
    size: int | None = None,
    hole: tuple[int, int] | None = None,
    seed: int | None = None,
) -> tw.Puzzle:
    if size is None and not 1 <= n <= 26:
        raise tw.InputError(f"n must be from 1 to 26, not {n}")
    side = 2**n if size is None else size
    board = tw.rectangle(side, side)
    column, row = hole or divmod(random.Random(seed).randrange(side * side), side)
    if not (0 <= column < side and 0 <= row < side):
        raise tw.InputError(f"the hole {column},{row} is off the board; count from 0 to {side - 1}")
    return tw.Puzzle(
        region=board - shapely.box(column, side - row - 1, column + 1, side - row),
        pieces=[tw.Piece(tw.from_word("RRULULDD"), name="L", count="any")],
        name=f"tromino:{f'n={n}' if size is None else f'size={size}'}:hole={column},{row}",
    )


def choices(n: int, size: int | None, **others: object) -> tuple[str, list[tuple]]:
    """For the page: each cell's centre, its caption, and the parameters that a click sets."""
    side = 2**n if size is None else size
    if side > 256:  # the page plays no such board
        return "", []
    cells = [
        ((column + 0.5, side - row - 0.5), "", {"hole": (column, row)})
        for column in range(side)
        for row in range(side)
    ]
    return "Click a cell to move the hole there.", cells


if __name__ == "__main__":
    print(tw.solve(puzzle()))
