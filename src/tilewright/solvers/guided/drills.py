"""How scores are learnt: from *drills*, which count the tilings of real holes from a random pool.

A position with more tilings than its score predicts raises the worth of its patterns. Each piece is
handicapped by its ease so far. The right handicaps would level the pieces' counts, so one that the
tilings use more is easier than it seemed.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from tilewright.solvers.compiled.bits import ZERO
from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.guided.beam import Beam, leaves_of
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.counting import Generation, Sample, Sampler, plentiful
from tilewright.solvers.guided.moves import Workings
from tilewright.solvers.guided.patterns import FEATURE_COUNT, FEATURES, Memo, recall
from tilewright.solvers.guided.position import PLACE, SHAPE, clear, rows_of, walk
from tilewright.solvers.guided.scores import Scores
from tilewright.solvers.guided.workspace import Workspace

DRILL_PIECES, MOST_GENERATIONS = 30, 40
"""A drill starts with so many pieces to go, or with more if its lesson did not get so far."""
RANKS, CHANCES, SMALLEST_POOL = (50, 120), (0.8, 0.15), 60
"""The chance that a piece is in the pool, interpolated by its rank in ease. Easy pieces are drawn
more often, since they are the ones that are left for the endgames."""
CHOOSINESS = 3.0
"""The `power` of a drill's sampler. It is high so that drills see holes as good as a beam's."""
LAMBDA = 0.85
"""How far a child is judged by its descendants, and not by its patterns: the λ of TD(λ)."""
MOST_SURPRISE = 8.0
"""To its patterns, a position counts as having at most this many times its predicted tilings."""
LAST_PIECES, EASE_PIECES = 4, 20
"""Patterns are not learnt from a drill's last few generations, where the exact shape of a hole
matters more than its parts. Ease is learnt from the last so many, where it matters most."""
STUCK_SHARE = 0.5
"""A drill is stuck early if it has no move while more than this share of its holes is empty."""
UNIT_WIDTH = 150
"""What a drill shows of ease is weighted by its width over this."""


def drill(
    board: Board, workspace: Workspace, scores: Scores, holes: Beam, width: int, salt: int
) -> Scores:
    sampler = Sampler(workspace, width, CHOOSINESS, np.random.default_rng(salt))
    chances = _chances(scores.ease, board.stock.most > 0)
    pool = sampler.random.random(len(chances)) < chances
    count = len(holes.keys)
    sample = sampler.thinned(Sample(holes, np.ones(count), np.full(count, 1 / count)))
    generations = sampler.generations(plentiful(board, pool), scores.prices(thrift=1), sample)
    tree = list(islice(generations, MOST_GENERATIONS))
    if not tree:
        return scores
    gradient = np.zeros_like(scores.patterns)
    for generation, surprises in islice(_surprises(tree), LAST_PIECES, None):
        add_gradient(board, workspace, generation.before.beam, surprises - 1, gradient)
    scores = scores.taught(gradient, views=float(np.diff(board.shapes.start).mean()))
    left = tree[-1].after.beam.free.min() / holes.free.min()
    if left > STUCK_SHARE and len(tree) < MOST_GENERATIONS:
        scores = scores.steepened()
    counts = counted(tree[-EASE_PIECES:], len(pool))
    excess = np.where(pool, counts / counts[pool].mean() - 1, 0)
    return scores.drilled(excess, chances, weight=max(1, width / UNIT_WIDTH))


def counted(tree: list[Generation], kinds: int) -> np.ndarray:
    """By piece, how many copies a tiling is expected to use.

    It works from the last generation back. A child counts partly as predicted, and partly by what
    its descendants showed; for that part, the children that were kept stand for the others.
    """
    counts, surprises = np.zeros(kinds), np.ones(len(tree[-1].after.masses))
    for generation in reversed(tree):
        surprises[generation.after.beam.free == 0] = 1
        shown = generation.after.masses * surprises
        masses = (1 - LAMBDA) * generation.masses
        masses[generation.kept] += LAMBDA * shown / shown.sum()
        counts += np.bincount(generation.pieces, masses, kinds)
        predicted = generation.before.masses
        surprises = np.bincount(generation.parents, masses, len(predicted)) / predicted
    return counts


def _surprises(tree: list[Generation]) -> Iterator[tuple[Generation, np.ndarray]]:
    """From the last generation back, by position: its tilings over those predicted, with mean 1.

    A child that was not kept counts as predicted. That is less noisy than the way of `counted`,
    which a single position could not afford.
    """
    surprises = np.ones(len(tree[-1].after.masses))
    for generation in reversed(tree):
        surprises[generation.after.beam.free == 0] = 1
        masses, predicted = generation.masses.copy(), generation.before.masses
        usual = np.average(surprises, weights=masses[generation.kept])
        masses[generation.kept] *= 1 - LAMBDA + LAMBDA * surprises / usual
        surprises = np.bincount(generation.parents, masses, len(predicted)) / predicted
        surprises = np.minimum(surprises / surprises.mean(), MOST_SURPRISE)
        surprises /= surprises.mean()
        yield generation, surprises.copy()


def add_gradient(
    board: Board, workspace: Workspace, beam: Beam, errors: np.ndarray, gradient: np.ndarray
) -> None:
    """Add each position's error to each feature of its outline. The errors must add up to 0."""
    views = board.empty.copy()
    _add_gradient(board, workspace.work, beam, leaves_of(beam), errors, views, gradient)


@compiled
def _add_gradient(
    board: Board,
    work: Workings,
    beam: Beam,
    leaves: np.ndarray,
    errors: np.ndarray,
    before: np.ndarray,
    gradient: np.ndarray,
) -> None:
    """It is enough to add the errors' running total when a pattern goes, and to take it away when
    one comes. `before` starts as the views of the empty board."""
    position, total = work.position, 0.0
    clear(board, position)
    for number in range(len(leaves)):
        steps = walk(board, position, beam.tree, leaves[number], beam.depth)
        for step in position.steps[:steps]:
            for i in rows_of(board, beam.tree[abs(step), SHAPE]):
                at = beam.tree[abs(step), PLACE] + board.shapes.step[i]
                if total and position.views[at] != before[at]:
                    _add(board, work.memo, before[at], total, gradient)
                    _add(board, work.memo, position.views[at], -total, gradient)
                before[at] = position.views[at]
        total += errors[number]


@inlined
def _add(board: Board, memo: Memo, pattern: np.uint64, amount: float, gradient: np.ndarray) -> None:
    if ZERO < pattern < board.viewing.scales[-1]:
        row = recall(board.viewing, board.entries.clear, memo.known, pattern)
        for column in range(FEATURES, FEATURES + FEATURE_COUNT):
            gradient[memo.known.facts[row, column]] += amount


def _chances(ease: np.ndarray, usable: np.ndarray) -> np.ndarray:
    order = np.sort(-ease[usable])
    ranks = (np.searchsorted(order, -ease) + np.searchsorted(order, -ease, "right")) / 2
    chances = usable * np.interp(ranks, RANKS, CHANCES)
    lift = SMALLEST_POOL / np.clip(chances.sum(), 1, SMALLEST_POOL)
    return np.asarray(np.minimum(1, lift * chances))
