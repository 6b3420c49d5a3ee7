"""A tatami room: mats of 2 by 1, of which no four meet at a point.

This is how Japanese rooms are laid. The smallest even room without such a floor is 7 by 10.
"""

import tilewright as tw


def puzzle(width: int = 8, height: int = 6, halves: int = 0) -> tw.Puzzle:
    mat = tw.Piece(tw.rectangle(2, 1), "mat", count="any")
    half = tw.Piece(tw.rectangle(1, 1), "half", count=halves)
    mats = [mat, half] if halves else [mat]
    return tw.Puzzle(tw.rectangle(width, height), mats, rules=[{"meet": 3}])


if __name__ == "__main__":
    print(tw.solve(puzzle()))
