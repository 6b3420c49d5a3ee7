"""A descent: one beam from the empty board to its endgames, worked on a turn at a time.

This is what runs in a thread, or on a worker of a cluster.
"""

import math
import threading
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from tilewright.solvers.guided.beam import (
    Step,
    Workspace,
    beam_at,
    family_sizes,
    first_leaf,
    leaves_of,
    path,
)
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.drills import DRILL_PIECES, drill
from tilewright.solvers.guided.endgame import Hole, finish
from tilewright.solvers.guided.expansion import Beam, Scoring, add_gradient
from tilewright.solvers.guided.learning import HORIZON, Lesson
from tilewright.solvers.guided.record import Tally
from tilewright.solvers.guided.scores import Scores
from tilewright.solvers.guided.tuning import Tuning
from tilewright.stopping import StopToken, processor_seconds

NARROWEST = 32
ENDGAME_NODES = 20_000
WIDTH_PER_PACKING, MOST_PACKINGS = 400, 200
"""A beam that dies has one hole packed for each so much of its width, so that packing stays a
small part of the work."""
FEWEST_DRILLS, MOST_DRILLS, DRILL_GROWTH = 2, 8, 1 / 30
"""The drills after a lesson are this fraction of all the drills so far, within those bounds. So
their number grows only on a hard puzzle."""
LESSON_NOISE = 0.4
LESSON_TAPER, LESSON_FORESIGHT = 1.6, 0.5
"""A lesson multiplies the options `taper` and `foresight` by these. It learns only from steps at
which its beam is wide, and it cannot learn what foresight already accounts for."""
THRIFT_PIECES, THRIFT_SHARES = (20, 45, 150), (0.65, 1.05, 1.7)
"""With so many pieces left, an attempt multiplies `thrift` by this. Early on the pieces matter
more than the outline: a rough outline can be smoothed later, but an easy piece that has been used
is gone."""
FAMILY_STEPS, CROWDING_PIECES, CROWDINGS = 9, (25, 80), (0.35, 0.8)
"""Positions with the same ancestor so many steps back are a family, and share the errors in their
scores. Each is marked down by a factor times the logarithm of the family's size. The factor is
interpolated between these two, by the number of pieces left."""
NO_MOVES = np.zeros((0, 2), dtype=np.int32)


class Packing(NamedTuple):
    waste: int
    """The cells left uncovered."""
    moves: np.ndarray


@dataclass(eq=False)
class Descent:
    width: int
    scores: Scores
    salt: int
    beam: Beam
    best: Packing
    lesson: Lesson | None
    """Only some descents learn."""
    step: Step | None = None
    usual_flow: float | None = None
    """At the last step. A resumed descent has to measure it afresh."""
    endgames: list[int] | None = None
    """The positions of the beam still to be searched out; None until it has been sorted."""
    open: np.ndarray = field(default_factory=lambda: np.ones(1, dtype=bool))
    """By position, whether it is to be expanded."""
    packings: list[int] = field(default_factory=list)
    """The positions whose holes are to be packed as full as they go."""
    drills: list[Beam] = field(default_factory=list)
    dead: bool = False
    narrowed: bool = False
    """Whether any position was dropped for want of room."""
    tally: Tally = field(default_factory=Tally)
    """The work of the last turn."""

    @staticmethod
    def start(board: Board, width: int, scores: Scores, seed: list[int], learns: bool) -> "Descent":
        salt = int(np.random.default_rng(seed).integers(2**63))
        beam, nothing = beam_at(NO_MOVES, board.area), Packing(board.area + 1, NO_MOVES)
        return Descent(width, scores, salt, beam, nothing, Lesson() if learns else None)

    @property
    def over(self) -> bool:
        return not self.best.waste or (self.dead and not self.packings and not self.drills)

    def offer(self, packing: Packing) -> None:
        if packing.waste < self.best.waste:
            self.best = packing


class DescentWorker:
    """Takes a descent further for about so many seconds, and hands it back."""

    def __init__(self, board: Board, tuning: Tuning) -> None:
        self.board, self.tuning = board, tuning
        self._piece_area = max(1.0, board.area / max(1.0, board.stock.usual.sum()))
        self._own = threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return DescentWorker, (self.board, self.tuning)

    def __call__(self, descent: Descent, seconds: float) -> Descent:
        started, turn = processor_seconds(), StopToken(seconds)
        descent.tally = Tally()
        if not hasattr(self._own, "workspace"):
            self._own.workspace = Workspace(self.board, self.tuning.sites)
            self._own.hole = Hole.on(self.board)
        while not descent.over:
            self._work(descent, self._own.workspace)
            if turn.fired:
                break
        number = int(descent.beam.merits.argmax())
        if free := int(descent.beam.free[number]):
            descent.offer(Packing(free, path(descent.beam, number)))
        descent.tally += Tally(descents=int(descent.over), seconds=processor_seconds() - started)
        return descent

    def load(self) -> None:
        """Compile the kernels, if this is their first use here."""
        board, scores = self.board, Scores.untaught(self.board)
        descent = self(Descent.start(board, 1, scores, [0], learns=False), 0)
        beam, workspace = descent.beam, self._own.workspace
        self._finish(descent, 0, 0)
        add_gradient(
            board,
            workspace.position,
            workspace.memo,
            beam,
            leaves_of(beam),
            np.ones(1),
            scores.evidence,
        )
        descent.open[:] = True
        step = self._step(descent)
        step.advance(board, workspace)
        step.next_beam(board)

    def hurry(self, descent: Descent, positions: float) -> None:
        """Narrow a descent near its end, if it would expand more than so many more positions.

        An attempt finds nothing until its last steps, so one that is cut short would be wasted.
        """
        left = self._pieces_left(descent.beam)
        if left <= self.tuning.taper:
            steps = max(1.0, left - self.tuning.endgame / 2)
            descent.width = int(min(descent.width, max(NARROWEST, positions / steps)))

    def _work(self, descent: Descent, workspace: Workspace) -> None:
        """Do the next small piece of work, whichever stage the descent is at."""
        if descent.packings:
            self._pack(descent, descent.packings.pop())
        elif descent.dead:
            hole, salt = descent.drills.pop(), descent.salt + len(descent.drills)
            descent.scores = drill(self.board, workspace, descent.scores, hole, salt % 2**63)
        elif descent.endgames is None:
            beam = descent.beam
            descent.open = beam.free > self.tuning.endgame * self._piece_area
            small = np.flatnonzero(~descent.open)
            descent.endgames = small[np.argsort(beam.merits[small])].tolist()
        elif descent.endgames:
            self._search_out(descent, descent.endgames.pop())
        elif descent.step is None:
            descent.step = self._step(descent)
            if descent.usual_flow is None:
                descent.step.measure_usual_flow(self.board, workspace)
        elif len(descent.step.waiting):
            descent.tally += Tally(nodes=descent.step.advance(self.board, workspace))
        else:
            self._descend(descent, descent.step, workspace)

    def _finish(self, descent: Descent, number: int, waste: int) -> Packing | int:
        """A packing of a position's hole within this waste, or else what `finish` returned."""
        beam, hole, position = descent.beam, self._own.hole, self._own.workspace.position
        leaf = first_leaf(beam) + number
        left = finish(self.board, position, hole, beam.tree, leaf, beam.depth, waste, ENDGAME_NODES)
        if not 0 <= left <= waste:
            return int(left)
        moves = hole.best[: np.argmax(hole.best[:, 0] < 0)]
        return Packing(left, np.concatenate([path(beam, number), moves]))

    def _search_out(self, descent: Descent, number: int) -> None:
        outcome = self._finish(descent, number, 0)
        if isinstance(outcome, Packing):
            descent.offer(outcome)
        elif outcome < 0:
            descent.open[number] = True
            return
        reached = descent.beam.depth + int(self._own.hole.deepest[0])
        descent.tally += Tally(endgames=1, reached={reached: 1})

    def _pack(self, descent: Descent, number: int) -> None:
        outcome = self._finish(descent, number, int(descent.beam.free[number]))
        if isinstance(outcome, Packing):
            descent.offer(outcome)

    def _pieces_left(self, beam: Beam) -> float:
        return float(beam.free[0] / self._piece_area)

    def _step(self, descent: Descent) -> Step:
        beam, tuning, scores = descent.beam, self.tuning, descent.scores
        # Early moves have choice to spare, so the beam is at its widest near the end.
        left = self._pieces_left(beam)
        taper = tuning.taper * (LESSON_TAPER if descent.lesson else 1)
        share = min(1.0, taper / max(1.0, left)) ** 2
        room = max(min(descent.width, NARROWEST), int(descent.width * share))
        # A narrow beam that is greedy for awkward pieces runs into dead ends.
        thrift = tuning.thrift * min(1.0, math.log2(1 + room) / 12)
        weighing = tuning.sites, thrift, tuning.foresight, tuning.noise
        usual_flow = descent.usual_flow or 0.0
        scoring = Scoring(
            scores.patterns, scores.ease, *weighing, descent.salt, usual_flow, -math.inf
        )
        if descent.lesson:
            foresight = tuning.foresight * LESSON_FORESIGHT
            scoring = scoring._replace(noise=tuning.noise + LESSON_NOISE, foresight=foresight)
        else:
            thrift *= float(np.interp(left, THRIFT_PIECES, THRIFT_SHARES))
            crowding = float(np.interp(left, CROWDING_PIECES, CROWDINGS))
            handicaps = crowding * np.log(family_sizes(beam, FAMILY_STEPS), dtype=np.float32)
            scoring = scoring._replace(thrift=thrift, handicaps=handicaps, spacing=True)
        return Step(beam, leaves_of(beam)[descent.open], scoring, room)

    def _descend(self, descent: Descent, step: Step, workspace: Workspace) -> None:
        """Make the children the beam; if there are none, pack the best of the last holes."""
        beam, parents = step.next_beam(self.board)
        descent.step, descent.usual_flow = None, step.usual_flow
        descent.narrowed |= step.narrowed
        if not len(parents):
            count = min(1 + descent.width // WIDTH_PER_PACKING, MOST_PACKINGS)
            descent.packings, descent.dead = np.argsort(step.beam.merits)[-count:].tolist(), True
            descent.drills = self._holes(step.beam, descent.scores) if descent.lesson else []
            return
        descent.beam, descent.endgames = beam, None
        if descent.lesson:
            descent.lesson.note(beam, parents)
            descent.scores = descent.lesson.taught(self.board, workspace, descent.scores)

    def _holes(self, beam: Beam, scores: Scores) -> list[Beam]:
        """Holes for drills: ancestors of a dead beam, from far enough back to have tilings."""
        back = max(HORIZON + 2, int(DRILL_PIECES - self._pieces_left(beam)))
        holes, count = [], np.clip(DRILL_GROWTH * scores.uses.mean(), FEWEST_DRILLS, MOST_DRILLS)
        for number in np.linspace(0, len(beam.keys) - 1, int(count), dtype=int):
            moves = path(beam, number)[:-back]
            covered = self.board.stock.size[self.board.shapes.piece[moves[:, 0]]].sum()
            holes.append(beam_at(moves, self.board.area - covered))
        return holes
