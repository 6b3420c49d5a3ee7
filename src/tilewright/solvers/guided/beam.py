"""A step from one beam to the next, which keeps the best children that differ."""

import math
from dataclasses import dataclass, field

import numpy as np

from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.expansion import Beam, Children, Scoring, expand, prune
from tilewright.solvers.guided.patterns import Memo
from tilewright.solvers.guided.position import PARENT, SHAPE, Position
from tilewright.solvers.guided.sites import Survey

LEAVES_AT_ONCE = 2048
SAMPLE = 1024
SURPLUS = 1.2
"""A step aims at this many times the children that it has room for."""


def beam_at(moves: np.ndarray, free: int) -> Beam:
    """A beam with one position: the one that these moves lead to, with `free` cells left."""
    tree = np.zeros((len(moves) + 1, 3), dtype=np.int32)
    tree[1:, PARENT], tree[1:, SHAPE:] = np.arange(len(moves)), moves
    merits, spent = np.zeros((2, 1), dtype=np.float32)
    return Beam(tree, len(moves), np.zeros(1, np.uint64), merits, spent, np.full(1, free, np.int32))


def first_leaf(beam: Beam) -> int:
    return len(beam.tree) - len(beam.keys)


def leaves_of(beam: Beam) -> np.ndarray:
    return np.arange(first_leaf(beam), len(beam.tree))


def family_sizes(beam: Beam, steps: int) -> np.ndarray:
    """By position, how many positions share its ancestor so many steps back."""
    nodes = leaves_of(beam)
    for _ in range(steps):
        nodes = beam.tree[nodes, PARENT]
    return np.bincount(nodes)[nodes]


def only(beam: Beam, kept: np.ndarray) -> Beam:
    """The beam of the positions that a mask keeps."""
    tree = np.concatenate([beam.tree[: first_leaf(beam)], beam.tree[first_leaf(beam) :][kept]])
    arrays = beam.keys, beam.merits, beam.spent, beam.free
    return Beam(tree, beam.depth, *(array[kept] for array in arrays))


def path(beam: Beam, number: int) -> np.ndarray:
    """The moves to the beam's position of this number."""
    node, nodes = first_leaf(beam) + number, []
    while node:
        nodes.append(node)
        node = beam.tree[node, PARENT]
    return beam.tree[nodes[::-1], SHAPE:]


class Workspace:
    """One thread's working arrays."""

    def __init__(self, board: Board, sites: int) -> None:
        self.position, self.memo = Position.on(board), Memo.on(board)
        self.survey = Survey.on(board, sites)
        self._children = Children.room(16 * LEAVES_AT_ONCE + len(self.survey.entries))
        self._weights: np.ndarray | None = None

    def expand(
        self, board: Board, step: "Step", leaves: np.ndarray, seen: np.ndarray
    ) -> tuple[int, Children]:
        """How many of the leaves were expanded, and their children."""
        if step.scoring.weights is not self._weights:
            self._weights, self.memo.worths[:] = step.scoring.weights, 0
        arrays = self.position, self.memo, self.survey
        done, born = expand(
            board, *arrays, step.beam, leaves, step.scoring, seen, self._children, step.flows
        )
        return done, Children(*(array[:born].copy() for array in self._children))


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
    batches: list[Children] = field(default_factory=lambda: [Children.room(0)])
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
        """Measure the mean flow of a site on a sample of the leaves.

        Sites are judged against that mean, so with a wrong one every position could look hopeless.
        """
        if len(leaves := self.waiting[:: 1 + len(self.waiting) // SAMPLE].copy()):
            workspace.expand(board, self, leaves, _table(len(leaves)))
        self.scoring = self.scoring._replace(usual_flow=self.usual_flow)

    def advance(self, board: Board, workspace: Workspace) -> int:
        """Expand some more leaves, and say how many."""
        if self.seen is None:
            self.seen = _table(self.room + len(self.waiting))
            if len(self.waiting) > 4 * SAMPLE:
                self._sample(board, workspace)
        done, children = workspace.expand(board, self, self.waiting[:LEAVES_AT_ONCE], self.seen)
        self.waiting = self.waiting[done:]
        self.batches.append(children)
        if sum(len(batch.keys) for batch in self.batches) > 2 * self.room:
            self._select()
        return done

    def next_beam(self, board: Board) -> tuple[Beam, np.ndarray]:
        """The children as a beam, and the number of each one's parent in the last."""
        nodes, keys, merits, spent = self._select()
        parents = nodes[:, PARENT] - first_leaf(self.beam)
        sizes = board.stock.size[board.shapes.piece[nodes[:, SHAPE]]].astype(np.int32)
        tree = np.concatenate([self.beam.tree, nodes])
        size = prune(tree, len(nodes), np.zeros(len(tree), dtype=np.int32))
        free = self.beam.free[parents] - sizes
        return Beam(tree[:size], self.beam.depth + 1, keys, merits, spent, free), parents

    def _sample(self, board: Board, workspace: Workspace) -> None:
        """Estimate the floor from a sample, so that poor positions are given up early."""
        leaves = self.waiting[:: len(self.waiting) // SAMPLE].copy()
        done, children = workspace.expand(board, self, leaves, _table(len(leaves)))
        wanted = math.ceil(SURPLUS * self.room * done / len(self.waiting))
        if wanted < len(children.merits):
            self.scoring = self.scoring._replace(floor=float(np.sort(children.merits)[-wanted - 1]))

    def _select(self) -> Children:
        children = Children(*map(np.concatenate, zip(*self.batches, strict=True)))
        if len(children.merits) > self.room:
            best = np.argpartition(children.merits, -self.room)[-self.room :]
            self.scoring = self.scoring._replace(floor=float(children.merits[best[0]]))
            kept = np.zeros(len(children.merits), dtype=bool)
            kept[best] = True
            children = Children(*(np.compress(kept, array, axis=0) for array in children))
        self.batches = [children]
        return children


def _table(keys: int) -> np.ndarray:
    """An empty hash table with room for so many children's keys."""
    return np.zeros(2 ** max(12, keys.bit_length() + 1), dtype=np.uint64)
