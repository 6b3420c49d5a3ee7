"""How patterns get their worth: from which positions of a beam last."""

from collections import deque

import numpy as np

from tilewright.solvers.guided.beam import Workspace, leaves_of
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.expansion import Beam, add_gradient
from tilewright.solvers.guided.scores import Scores

HORIZON = 6
"""A position is judged by its descendants in the beam this many steps later."""
FEWEST = 150
"""The positions of a narrower beam are too closely related to learn from."""
CONFIDENCE = 0.45
"""The logarithm of a position's number of descendants is modelled as this times its merit."""


class Lesson:
    """The last few beams of a descent, and who descends from whom."""

    def __init__(self) -> None:
        self._beams: deque[tuple[Beam, np.ndarray]] = deque(maxlen=HORIZON + 1)

    def note(self, beam: Beam, parents: np.ndarray) -> None:
        self._beams.append((beam, parents))

    def taught(self, board: Board, workspace: Workspace, scores: Scores) -> Scores:
        """The scores after one gradient step.

        A position of the oldest beam that has more descendants than its merit predicts raises
        the worth of its patterns, and one that has fewer lowers it.
        """
        (beam, _), *later = self._beams
        if len(later) < HORIZON or min(len(beam.keys), 4 * len(later[-1][0].keys)) < FEWEST:
            return scores
        ancestors = later[-1][1]
        for _, parents in reversed(later[:-1]):
            ancestors = parents[ancestors]
        # Relatives succeed or fail together, so many descendants count for less than their number.
        observed = np.bincount(ancestors, minlength=len(beam.keys)) ** 0.7
        predicted = np.exp(CONFIDENCE * (beam.merits - beam.merits.max()), dtype=np.float64)
        errors, gradient = (
            observed / observed.sum() - predicted / predicted.sum(),
            np.zeros_like(scores.patterns),
        )
        add_gradient(
            board, workspace.position, workspace.memo, beam, leaves_of(beam), errors, gradient
        )
        return scores.taught(gradient, float(np.diff(board.shapes.start).mean()))
