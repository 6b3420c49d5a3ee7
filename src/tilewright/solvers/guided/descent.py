"""A descent: one beam from the empty board to its endgames, worked on a turn at a time.

This is what runs in a thread, or on a worker of a cluster.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from tilewright.solvers.guided.beam import Beam, beam_at, first_leaf, leaves_of, path
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.counting import expected_tilings, measured_area
from tilewright.solvers.guided.drills import DRILL_PIECES, add_gradient, drill
from tilewright.solvers.guided.endgame import finish
from tilewright.solvers.guided.judge import NARROWEST, room_for, scoring_for
from tilewright.solvers.guided.notebook import Notebook
from tilewright.solvers.guided.pairs import affinities
from tilewright.solvers.guided.record import Tally
from tilewright.solvers.guided.scores import Scores
from tilewright.solvers.guided.step import Step
from tilewright.solvers.guided.tuning import Tuning
from tilewright.solvers.guided.workspace import Workspace
from tilewright.stopping import StopToken, processor_seconds

ENDGAME_NODES, MOST_ENDGAMES = 20_000, 64
"""At each step, at most so many small holes are searched out. The beam is the quicker way for the
rest: by then it has room for every child."""
WIDTH_PER_PACKING, MOST_PACKINGS = 400, 200
"""A beam that dies has one hole packed for each so much of its width, so that packing stays a
small part of the work."""
WIDTH_PER_COUNTED, FEWEST_COUNTED, MOST_COUNTED = 20, 400, 10_000
"""The width of the sample that measures an attempt grows with the attempt's, between two bounds."""
PAIRING_WIDTH = 4000
"""A narrower attempt is over too soon to repay the table of pairs."""
NEGLIGIBLE, FORGETFUL_WIDTH = 7.0, 1000
"""Once a beam this wide has had to drop positions, its notes also leave out the moves that add so
much less than the usual flow."""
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
    drills: list[int]
    """The widths of the drills still to come. Only a lesson has any."""
    learns: bool
    hands: int = 1
    """How many threads share its next turn."""
    holes: Beam | None = None
    """What its drills will fill."""
    affinities: np.ndarray | None = None
    step: Step | None = None
    notes: Notebook = field(default_factory=Notebook)
    """What the beam inherits. A resumed descent has none."""
    usual_flow: float | None = None
    """At the last step. A resumed descent has to measure it afresh."""
    endgames: list[int] | None = None
    """The positions of the beam still to be searched out; None until it has been sorted."""
    open: np.ndarray = field(default_factory=lambda: np.ones(1, dtype=bool))
    """By position, whether it is to be expanded."""
    packings: list[int] = field(default_factory=list)
    """The positions whose holes are to be packed as full as they go."""
    dead: bool = False
    narrowed: bool = False
    """Whether any position was dropped for want of room."""
    tally: Tally = field(default_factory=Tally)
    """The work of the last turn."""

    @staticmethod
    def start(
        board: Board, width: int, scores: Scores, seed: list[int], drills: list[int]
    ) -> "Descent":
        salt = int(np.random.default_rng(seed).integers(2**63))
        beam, nothing = beam_at(NO_MOVES, board.area), Packing(board.area + 1, NO_MOVES)
        return Descent(width, scores, salt, beam, nothing, list(drills), bool(drills), holes=beam)

    @property
    def over(self) -> bool:
        return not self.best.waste or (self.dead and not self.packings and not self.drills)

    def offer(self, packing: Packing) -> None:
        if packing.waste < self.best.waste:
            self.best = packing


class DescentWorker:
    """Takes a descent further for about so many seconds, and hands it back."""

    def __init__(self, board: Board, tuning: Tuning, takes_notes: bool = True) -> None:
        self.board, self.tuning, self._takes_notes = board, tuning, takes_notes
        self._piece_area = max(1.0, board.area / max(1.0, board.stock.usual.sum()))
        self._measured_area = measured_area(board)
        self._idle: list[Workspace] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """On a cluster it takes no notes: they would cross the network with every turn."""
        return DescentWorker, (self.board, self.tuning, False)

    def __call__(self, descent: Descent, seconds: float) -> Descent:
        started, turn = processor_seconds(), StopToken(seconds)
        descent.tally = Tally()
        with self._workspaces(descent.hands) as workspaces:
            while not descent.over:
                self._work(descent, workspaces)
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
        descent = Descent.start(board, 1, scores, [0], [])
        with self._workspaces(1) as (workspace,):
            self._finish(descent, workspace, 0, 0)
            self._step(descent, workspace).next_beam(board)
            add_gradient(board, workspace, descent.beam, np.zeros(1), scores.evidence)

    def hurry(self, descent: Descent, positions: float) -> None:
        """Narrow a descent near its end, if it would expand more than so many more positions.

        An attempt finds nothing until its last steps, so one that is cut short would be wasted.
        """
        left = self._pieces_left(descent.beam)
        if left <= self.tuning.taper:
            steps = max(1.0, left - self.tuning.endgame)
            descent.width = int(min(descent.width, max(NARROWEST, positions / steps)))

    @contextmanager
    def _workspaces(self, count: int) -> Iterator[list[Workspace]]:
        """Lend some. They are kept from turn to turn, for the sake of their caches."""
        lent = []
        for _ in range(count):
            try:
                lent.append(self._idle.pop())
            except IndexError:
                lent.append(Workspace(self.board, self.tuning.sites))
        yield lent
        self._idle.extend(reversed(lent))

    def _work(self, descent: Descent, workspaces: list[Workspace]) -> None:
        """Do the next small piece of work, whichever stage the descent is at."""
        workspace = workspaces[0]
        if descent.packings:
            self._pack(descent, workspace, descent.packings.pop())
        elif descent.dead:
            assert descent.holes
            width, salt = descent.drills.pop(), (descent.salt + len(descent.drills)) % 2**63
            descent.scores = drill(
                self.board, workspace, descent.scores, descent.holes, width, salt
            )
        elif descent.endgames is None:
            beam = descent.beam
            small = np.flatnonzero(beam.free <= self.tuning.endgame * self._piece_area)
            best = small[np.lexsort([beam.merits[small], beam.free[small] == 0])][-MOST_ENDGAMES:]
            descent.endgames, descent.open = best.tolist(), np.ones(len(beam.keys), dtype=bool)
            descent.open[best] = False
        elif descent.endgames:
            self._search_out(descent, workspace, descent.endgames.pop())
        elif descent.step is None:
            descent.step = self._step(descent, workspace)
        elif len(descent.step.waiting):
            nodes, seconds = descent.step.advance(self.board, workspaces)
            descent.tally += Tally(nodes=nodes, seconds=seconds)
        else:
            self._descend(descent, descent.step, workspace)

    def _finish(
        self, descent: Descent, workspace: Workspace, number: int, waste: int
    ) -> Packing | int:
        """A packing of a position's hole within this waste, or else what `finish` returned."""
        beam, hole, position = descent.beam, workspace.hole, workspace.work.position
        leaf = first_leaf(beam) + number
        left = finish(self.board, position, hole, beam.tree, leaf, beam.depth, waste, ENDGAME_NODES)
        if not 0 <= left <= waste:
            return int(left)
        moves = hole.best[: np.argmax(hole.best[:, 0] < 0)]
        return Packing(left, np.concatenate([path(beam, number), moves]))

    def _search_out(self, descent: Descent, workspace: Workspace, number: int) -> None:
        outcome = self._finish(descent, workspace, number, 0)
        if isinstance(outcome, Packing):
            descent.offer(outcome)
        elif outcome < 0:
            descent.open[number] = True
            return
        reached = descent.beam.depth + int(workspace.hole.deepest[0])
        descent.tally += Tally(endgames=1, reached={reached: 1})

    def _pack(self, descent: Descent, workspace: Workspace, number: int) -> None:
        outcome = self._finish(descent, workspace, number, int(descent.beam.free[number]))
        if isinstance(outcome, Packing):
            descent.offer(outcome)

    def _pieces_left(self, beam: Beam) -> float:
        return float(beam.free[0] / self._piece_area)

    def _step(self, descent: Descent, workspace: Workspace) -> Step:
        beam, tuning, scores = descent.beam, self.tuning, descent.scores
        is_first, left = descent.usual_flow is None, self._pieces_left(beam)
        if is_first and descent.width >= PAIRING_WIDTH and tuning.pairing:
            descent.affinities = affinities(self.board, workspace, scores)
        room = room_for(descent.width, left, tuning, descent.learns)
        scoring = scoring_for(beam, left, room, tuning, scores, descent.affinities, descent.learns)
        scoring = scoring._replace(
            salt=descent.salt, usual_flow=descent.usual_flow or 0.0, takes_notes=self._takes_notes
        )
        if descent.narrowed and descent.width >= FORGETFUL_WIDTH:
            scoring = scoring._replace(negligible=NEGLIGIBLE)
        step = Step(beam, leaves_of(beam)[descent.open], scoring, room, descent.notes)
        if is_first:
            step.measure_usual_flow(self.board, workspace)
        return step

    def _descend(self, descent: Descent, step: Step, workspace: Workspace) -> None:
        """Make the children the beam; if there are none, pack the best of the last holes."""
        beam, _, _ = step.next_beam(self.board)
        descent.step, descent.notes, descent.usual_flow = None, step.notes, step.usual_flow
        descent.narrowed |= step.narrowed
        if not len(beam.keys):
            count = min(1 + descent.width // WIDTH_PER_PACKING, MOST_PACKINGS)
            descent.packings, descent.dead = np.argsort(step.beam.merits)[-count:].tolist(), True
            return
        descent.beam, descent.endgames = beam, None
        left = self._pieces_left(beam)
        if descent.learns and left >= DRILL_PIECES and 2 * len(beam.keys) >= step.room:
            descent.holes = beam
        if not descent.learns and beam.free[0] == self._measured_area:
            self._measure(descent, workspace)

    def _measure(self, descent: Descent, workspace: Workspace) -> None:
        width = min(max(descent.width // WIDTH_PER_COUNTED, FEWEST_COUNTED), MOST_COUNTED)
        scores, beam = descent.scores, descent.beam
        expected = expected_tilings(self.board, workspace, scores, beam, width, descent.salt)
        # The run ends at the first tiling, so what counts is the chance of at least one.
        descent.tally += Tally(expected=-math.expm1(-expected))
