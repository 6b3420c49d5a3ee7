"""A step from one beam to the next, which keeps the best children that differ."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tilewright.solvers.guided.beam import Beam, first_leaf, prune
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.expansion import Children
from tilewright.solvers.guided.notebook import Notebook
from tilewright.solvers.guided.position import PARENT, SHAPE
from tilewright.solvers.guided.scores import Scoring
from tilewright.solvers.guided.workspace import LARGEST_SHARE, Brood, Workspace, share_out

BATCH = 4 * LARGEST_SHARE
"""The leaves for each thread between two pauses."""
FEWEST_SAMPLED, MOST_SAMPLED = 32, 2048
SURPLUS = 1.2
"""A step aims at this many times the children that it has room for."""


@dataclass(eq=False)
class Step:
    """The making of the next beam, which can be paused between batches of leaves.

    Children are gathered until there are twice as many as there is room for, and then cut down
    to the best. The merit of the worst one kept is the *floor*: no later child below it is made.
    """

    beam: Beam
    waiting: np.ndarray
    """The leaves that have yet to be expanded."""
    scoring: Scoring
    room: int
    inherited: Notebook = field(default_factory=Notebook)
    """The `notes` of the step before. This step uses them up."""
    notes: Notebook = field(default_factory=Notebook)
    batches: list[Children] = field(default_factory=lambda: [Children.room(0)])
    gathered: int = 0
    """The children in `batches`."""
    flows: np.ndarray = field(default_factory=lambda: np.zeros(2))
    seen: np.ndarray | None = None

    @property
    def narrowed(self) -> bool:
        """Whether any child may have been dropped for want of room."""
        return self.scoring.floor > -math.inf

    @property
    def usual_flow(self) -> float:
        return float(self.flows[0] / self.flows[1]) if self.flows[1] else self.scoring.usual_flow

    def measure_usual_flow(self, board: Board, workspace: Workspace) -> None:
        """Measure the mean flow of a site on a sample of the leaves. Sites are judged by it."""
        self.flows += self._sample(board, workspace)[1].flows
        self.scoring = self.scoring._replace(usual_flow=self.usual_flow)

    def advance(self, board: Board, workspaces: Sequence[Workspace]) -> tuple[int, float]:
        """Expand a batch of leaves in each workspace, all at once.

        Returns the number of leaves, and the processor seconds that other threads spent on them.
        """
        if self.seen is None:
            self.seen = _table(min(self.room, 100 * len(self.waiting)) + len(self.waiting))
            if len(self.waiting) > 8 * FEWEST_SAMPLED and self.room < 100 * len(self.waiting):
                self._estimate_floor(board, workspaces[0])
        count, seen = BATCH * len(workspaces), self.seen
        leaves, self.waiting = self.waiting[:count], self.waiting[count:]

        def expand(workspace: Workspace, share: np.ndarray) -> Brood:
            runs = self.inherited.heirs(share)
            return workspace.expand(board, self.beam, runs, self.scoring, seen)

        broods, seconds = share_out(leaves, workspaces, expand)
        self.inherited.keep_for(self.waiting)
        for brood in broods:
            self._gather(brood)
        if self.gathered > 2 * self.room:
            self._select()
        return len(leaves), seconds

    def next_beam(self, board: Board) -> tuple[Beam, np.ndarray, np.ndarray]:
        """The children as a beam; and for each, its parent's number in the last, and its lift."""
        nodes, keys, merits, noted, lifts = self._select()
        parents = nodes[:, PARENT] - first_leaf(self.beam)
        sizes = board.stock.size.astype(np.int32)[board.shapes.piece][nodes[:, SHAPE]]
        tree = np.concatenate([self.beam.tree, nodes])
        size = prune(tree, len(nodes), np.zeros(len(tree), dtype=np.int32))
        free = self.beam.free[parents] - sizes
        beam = Beam(tree[:size], self.beam.depth + 1, keys, merits, free)
        self.notes.bequeath(first_leaf(beam), noted)
        return beam, parents, lifts

    def _gather(self, brood: Brood) -> None:
        brood.children.noted[:] += self.notes.add(brood.notes)
        self.batches.append(brood.children)
        self.gathered += len(brood.children.keys)
        self.flows += brood.flows

    def _sample(self, board: Board, workspace: Workspace) -> tuple[int, Brood]:
        wanted = min(max(len(self.waiting) // 24, FEWEST_SAMPLED), MOST_SAMPLED)
        leaves = self.waiting[:: max(1, len(self.waiting) // wanted)].copy()
        runs, scoring = self.inherited.heirs(leaves), self.scoring._replace(takes_notes=False)
        return len(leaves), workspace.expand(board, self.beam, runs, scoring, _table(len(leaves)))

    def _estimate_floor(self, board: Board, workspace: Workspace) -> None:
        """From a sample, so that no work is spent on children that would be dropped."""
        count, brood = self._sample(board, workspace)
        merits = brood.children.merits
        expected = self.room * count / len(self.waiting)
        # A floor that is too high starves the beam, so a small sample gets a wider margin.
        wanted = math.ceil(SURPLUS * expected + 3 * math.sqrt(expected))
        if wanted < len(merits):
            floor = float(np.sort(merits)[-wanted - 1])
            # Where the best are barely above the floor, doubt would give up every position.
            doubt = min(self.scoring.doubt, (float(merits.max()) - floor) / 3)
            self.scoring = self.scoring._replace(floor=floor, doubt=doubt)

    def _select(self) -> Children:
        children = Children.joined(self.batches)
        if len(children.merits) > self.room:
            best = np.argpartition(children.merits, -self.room)[-self.room :]
            self.scoring = self.scoring._replace(floor=float(children.merits[best[0]]))
            kept = np.zeros(len(children.merits), dtype=bool)
            kept[best] = True
            children = Children(*(np.compress(kept, array, axis=0) for array in children))
        self.batches, self.gathered = [children], len(children.keys)
        return children


def _table(keys: int) -> np.ndarray:
    """An empty hash table with room for so many children's keys."""
    return np.zeros(2 ** max(12, keys.bit_length() + 1), dtype=np.uint64)
