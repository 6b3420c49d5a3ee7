"""What one thread needs to expand leaves, and how several threads share them."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from tilewright.solvers.guided.beam import Beam
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.endgame import Hole
from tilewright.solvers.guided.expansion import Children, expand
from tilewright.solvers.guided.moves import HEADING_ROWS, Workings
from tilewright.solvers.guided.notebook import NO_NOTES, Heirs
from tilewright.solvers.guided.patterns import Memo
from tilewright.solvers.guided.position import Position
from tilewright.solvers.guided.scores import Scoring
from tilewright.solvers.guided.sites import Prospects
from tilewright.solvers.guided.survey import Survey
from tilewright.stopping import processor_seconds

SMALLEST_SHARE, LARGEST_SHARE = 128, 4096
"""How many leaves a thread takes at once."""


class Brood(NamedTuple):
    """What some leaves gave."""

    children: Children
    notes: np.ndarray
    flows: np.ndarray
    """The sum of their sites' flows, and the number of sites."""


class Workspace:
    """One thread's working arrays."""

    def __init__(self, board: Board, sites: int) -> None:
        most_moves = board.entries.shape.shape[1]
        moves = np.zeros((sites * (most_moves + HEADING_ROWS + 1), 3), dtype=np.int32)
        self.work = Workings(Position.on(board), Memo.on(board), Survey.on(board, sites), moves)
        self.hole = Hole.on(board)
        self._prospects = Prospects.on(board, sites)
        self._children = Children.room(16 * LARGEST_SHARE + most_moves)
        self._notes = np.zeros((64 * LARGEST_SHARE + len(moves), 3), dtype=np.int32)
        self._weights: np.ndarray | None = None

    def memo_for(self, weights: np.ndarray) -> Memo:
        if weights is not self._weights:
            self._weights, self.work.memo.verdicts[:] = weights, 0
        return self.work.memo

    def expand(
        self, board: Board, beam: Beam, runs: Iterable[Heirs], scoring: Scoring, seen: np.ndarray
    ) -> Brood:
        self.memo_for(scoring.prices.weights)
        batches, notes, rows, flows = [Children.room(0)], [NO_NOTES], 0, np.zeros(2)
        results = self._children, self._notes, flows
        for heirs in runs:
            while len(heirs.leaves):
                done, born, written = expand(
                    board, self.work, self._prospects, beam, heirs, scoring, seen, *results
                )
                self._children.noted[:born] += rows
                batches.append(Children(*(array[:born].copy() for array in self._children)))
                notes.append(self._notes[:written].copy())
                rows += written
                heirs = Heirs(heirs.leaves[done:], heirs.starts[done:], heirs.notes)
        return Brood(Children.joined(batches), np.concatenate(notes), flows)


def share_out(
    leaves: np.ndarray,
    workspaces: Sequence[Workspace],
    work: Callable[[Workspace, np.ndarray], Brood],
) -> tuple[list[Brood], float]:
    """Work on the leaves with one thread for each workspace, this one among them.

    Returns the broods in the order of the leaves, and the processor seconds of the other threads.
    """
    # The shares get ever smaller, so that the threads end together.
    shares: deque[tuple[int, np.ndarray]] = deque()
    while len(leaves):
        size = min(max(len(leaves) // len(workspaces), SMALLEST_SHARE), LARGEST_SHARE)
        shares.append((len(shares), leaves[:size]))
        leaves = leaves[size:]
    broods: dict[int, Brood] = {}

    def take_shares(workspace: Workspace) -> float:
        started = processor_seconds()
        while True:
            try:
                number, share = shares.popleft()
            except IndexError:
                return processor_seconds() - started
            broods[number] = work(workspace, share)

    with ThreadPoolExecutor(len(workspaces), "tilewright-beam") as crew:
        helped = crew.map(take_shares, workspaces[1:])
        take_shares(workspaces[0])
        seconds = sum(helped)
    return [broods[number] for number in sorted(broods)], seconds
