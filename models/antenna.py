"""An antenna array cut into L-shaped subarrays, so that their gains best follow a taper.

Polyomino subarrays are Robert Mailloux's way to save on feeds without the side lobes of a regular
division. All elements of a subarray have one gain, so a placement costs its squared error.
"""

import numpy as np

import tilewright as tw


def puzzle(side: int = 8) -> tw.Model:
    ell = tw.Piece(tw.from_ascii("#..\n###"), "L", count="any")
    model = tw.build(tw.Puzzle(tw.rectangle(side, side), [ell]))
    taper = np.sin(np.pi * model.centres / side).prod(axis=1)
    error = taper**2 @ model.covers - (taper @ model.covers) ** 2 / 4
    return model.with_costs(error.round(4))


if __name__ == "__main__":
    print(tw.solve(puzzle()))
