"""A patio of slabs in nine sizes, in cells of 150 mm, laid so that it shows no pattern.

No four slabs meet at a point, and no two of one size share a side. Each size covers roughly a
ninth. `scale` multiplies the area and the counts; `longest_joint` is in cells, and 0 is no limit.
"""

import tilewright as tw

COUNTS = {
    (2, 2): (20, 45),
    (3, 2): (18, 40),
    (3, 3): (12, 28),
    (4, 2): (14, 30),
    (4, 3): (10, 20),
    (4, 4): (7, 16),
    (5, 4): (6, 13),
    (5, 5): (4, 10),
    (6, 4): (4, 11),
}


def puzzle(scale: int = 1, longest_joint: int = 0) -> tw.Puzzle:
    slabs = [
        tw.Piece(tw.rectangle(w, h), f"{150 * w}x{150 * h}", count=(scale * least, scale * most))
        for (w, h), (least, most) in COUNTS.items()
    ]
    rules = [{"meet": 3}, {"apart": "alike"}]
    if longest_joint:
        rules.append({"longest_joint": longest_joint})
    width, depth = (round(side * scale**0.5) for side in (58, 28))
    return tw.Puzzle(tw.rectangle(width, depth), slabs, rules=rules)


if __name__ == "__main__":
    print(tw.solve(puzzle()).summary())
