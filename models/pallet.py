"""The most boxes of one size in a layer on a pallet, in any unit."""

import tilewright as tw


def puzzle(
    length: float = 1200,
    width: float = 800,
    box_length: float = 208,
    box_width: float = 165,
    spacing: float = 0,
) -> tw.Puzzle:
    box = tw.Piece(tw.rectangle(box_length, box_width), name="box", count="any")
    return tw.Puzzle(tw.rectangle(length, width), [box], "free", goal="max-value", spacing=spacing)


if __name__ == "__main__":
    print(tw.solve(puzzle()))
