"""Islands: the most L-trominoes in a square, no two touching even at a corner; in two formulations.

`pairs` has a row for each two placements that touch. `points` has a row for each corner of the
cells, which at most one piece may reach. They allow the same packings, but `points` has fewer rows
and a tighter relaxation. The rule `apart` states it in one line; here the rows are written out, to
show how formulations are compared.
"""

from typing import Literal

import numpy as np
from scipy import sparse

import tilewright as tw


def puzzle(side: int = 8, formulation: Literal["pairs", "points"] = "points") -> tw.Model:
    ell = tw.Piece(tw.from_ascii("#.\n##"), "L", count="any")
    model = tw.build(tw.Puzzle(tw.rectangle(side, side), [ell], goal="max-area"))

    # The cells that meet at each inner corner, and so the placements that reach it.
    corners = np.indices((side - 1, side - 1)).reshape(2, -1).T + 1
    meet = (abs(corners[:, None] - model.centres) < 1).all(axis=2)
    reach = (sparse.csr_array(meet) @ model.covers > 0).astype(int)
    if formulation == "points":
        return model.constrain(reach, at_most=1)

    first, second = sparse.triu(reach.T @ reach, k=1).nonzero()
    one = sparse.eye_array(model.variables, dtype=int, format="csr")
    return model.constrain(one[first] + one[second], at_most=1)


if __name__ == "__main__":
    print(tw.solve(puzzle()))
