"""How patterns get their worth: from which positions of a beam last."""

from collections import deque

import numpy as np

from tilewright.solvers.guided.beam import Workspace, leaves_of
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.expansion import Beam, credit
from tilewright.solvers.guided.scores import Scores

HORIZON = 6
"""A position is judged by its descendants in the beam this many steps later."""
FEWEST = 150
"""The positions of a narrower beam are too closely related to learn from."""
CONFIDENCE = 0.45
"""The logarithm of those descendants is modelled as this times the merit."""


class Lesson:
    """The last few beams of a descent, and who descends from whom."""

    def __init__(self) -> None:
        self._beams: deque[tuple[Beam, np.ndarray]] = deque(maxlen=HORIZON + 1)

    def note(self, beam: Beam, parents: np.ndarray) -> None:
        self._beams.append((beam, parents))

    def taught(self, board: Board, workspace: Workspace, scores: Scores) -> Scores:
        """Favour the patterns of the oldest beam's positions that did better than their merit."""
        (beam, _), *later = self._beams
        if len(later) < HORIZON or min(len(beam.keys), 4 * len(later[-1][0].keys)) < FEWEST:
            return scores
        ancestors = later[-1][1]
        for _, parents in reversed(later[:-1]):
            ancestors = parents[ancestors]
        # Descendants share their luck, so many are worth less than their number.
        got = np.bincount(ancestors, minlength=len(beam.keys)) ** 0.7
        due = np.exp(CONFIDENCE * (beam.merits - beam.merits.max()), dtype=np.float64)
        surprise, slopes = got / got.sum() - due / due.sum(), np.zeros_like(scores.patterns)
        credit(board, workspace.position, workspace.memo, beam, leaves_of(beam), surprise, slopes)
        return scores.taught(slopes, float(np.diff(board.shapes.start).mean()))
