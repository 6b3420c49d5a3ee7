"""Lozenges in a hexagon with the sides a, b and c. MacMahon's box formula counts them."""

import tilewright as tw


def puzzle(a: int = 4, b: int = 4, c: int = 4) -> tw.Puzzle:
    outline = "A" * a + "B" * b + "C" * c + "D" * a + "E" * b + "F" * c
    lozenge = tw.Piece(tw.from_word("ABDE", "triangle"), name="lozenge", count="any")
    return tw.Puzzle(tw.from_word(outline, "triangle"), [lozenge], lattice="triangle")


if __name__ == "__main__":
    print(tw.solve(puzzle(), random=True))
