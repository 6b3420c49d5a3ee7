"""How pieces get their ease: from *drills*, which count the pieces in the tilings of a hole.

A drill fills the hole from a random *pool* of the pieces, each as often as it likes, so that the
ways to finish depend on the boundary alone. Each piece is handicapped by its ease so far. The right
handicaps would level the pieces' counts, so one that is used more is easier than it seemed.
"""

import math
from typing import NamedTuple

import numpy as np

from tilewright.solvers.guided.beam import Step, Workspace, leaves_of, only
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.expansion import Beam, Scoring
from tilewright.solvers.guided.position import SHAPE
from tilewright.solvers.guided.scores import TEMPERATURE, Scores

DRILL_PIECES, LAST_PIECES = 48, 5
"""A drill starts with so many pieces to go. It stops with a few left, where the exact shape of the
hole would matter more than the pieces do."""
DRILL_WIDTH, MOST_CHILDREN = 100, 4000
RANKS, CHANCES, SMALLEST_POOL = (40, 120), (0.7, 0.12), 60
"""The chance that a piece is in the pool, interpolated by its rank in ease. Easy pieces are drawn
more often, since they are the ones that are left for the endgames."""
SAMPLING_NOISE = 0.7
"""The spread of the noise that is added to merits when a drill picks the children to keep."""
LAMBDA = 0.9
"""How far a child is judged by its descendants, and not by its patterns: the λ of TD(λ)."""
FOCUS, MOST_CORRECTION = 0.5, 10.0
"""A position is weighted by this power of its predicted ways to finish. What its descendants show
may raise that weight by at most this factor."""


class Generation(NamedTuple):
    """A drill's beam, and all its children."""

    shares: np.ndarray
    """By position, how much it counts."""
    parents: np.ndarray
    pieces: np.ndarray
    predicted: np.ndarray
    """By child, its ways to finish in proportion to its parent's, going by the scores."""
    kept: np.ndarray


def drill(board: Board, workspace: Workspace, scores: Scores, hole: Beam, salt: int) -> Scores:
    random, ease = np.random.default_rng(salt), scores.ease
    chances = _chances(ease, board.stock.most > 0)
    pool = random.random(len(ease)) < chances
    scoring = Scoring(scores.patterns, ease, 1, TEMPERATURE, 0.0, 0.0, salt, 0.0, -math.inf)
    generations = _generations(_plentiful(board, pool), workspace, scoring, hole, random)
    if not generations:
        return scores
    counts = counted(generations, len(ease))
    return scores.drilled(np.where(pool, counts / counts[pool].mean() - 1, 0), chances)


def counted(generations: list[Generation], kinds: int) -> np.ndarray:
    """By piece, how many copies a tiling of the hole is expected to use.

    It works from the last generation back. Every child counts, whether it was kept or not, which
    removes most of the noise of sampling.
    """
    counts, corrections = np.zeros(kinds), np.ones(1)
    for shares, parents, pieces, predicted, kept in reversed(generations):
        ways = predicted.copy()
        ways[kept] *= 1 - LAMBDA + LAMBDA * corrections
        found = np.bincount(parents, ways, len(shares))
        corrections = np.minimum(found / (shares @ found), MOST_CORRECTION)
        corrections /= shares @ corrections
        counts += np.bincount(
            pieces, ways / found[parents] * (shares * corrections)[parents], kinds
        )
    return counts


def _generations(
    board: Board, workspace: Workspace, scoring: Scoring, beam: Beam, random: np.random.Generator
) -> list[Generation]:
    generations: list[Generation] = []
    last = LAST_PIECES * board.stock.size.mean()
    while len(generations) < DRILL_PIECES and beam.free.min() > last:
        step = Step(beam, leaves_of(beam), scoring, MOST_CHILDREN)
        while len(step.waiting):
            step.advance(board, workspace)
        children, parents = step.next_beam(board)
        if not len(parents):
            break
        noisy = children.merits + SAMPLING_NOISE * TEMPERATURE * random.gumbel(size=len(parents))
        kept = noisy >= np.sort(noisy)[-DRILL_WIDTH:][0]
        shares, predicted = (
            _ways(FOCUS * beam.merits),
            _ways(children.merits - beam.merits[parents]),
        )
        pieces = board.shapes.piece[children.tree[leaves_of(children), SHAPE]]
        generations.append(Generation(shares, parents, pieces, predicted, kept))
        # No piece runs out, so what a position has spent has no bearing on its future.
        beam = only(children, kept)
        beam = beam._replace(merits=beam.merits - TEMPERATURE * beam.spent, spent=0 * beam.spent)
    return generations


def _ways(merits: np.ndarray) -> np.ndarray:
    """Shares of the ways to finish, none of them so small that a product of two would vanish."""
    ways = np.exp(np.maximum((merits - merits.max()) / TEMPERATURE, -100), dtype=np.float64)
    return np.asarray(ways / ways.sum())


def _chances(ease: np.ndarray, usable: np.ndarray) -> np.ndarray:
    order = np.sort(-ease[usable])
    ranks = (np.searchsorted(order, -ease) + np.searchsorted(order, -ease, "right")) / 2
    chances = usable * np.interp(ranks, RANKS, CHANCES)
    lift = SMALLEST_POOL / np.clip(chances.sum(), 1, SMALLEST_POOL)
    return np.asarray(np.minimum(1, lift * chances))


def _plentiful(board: Board, pool: np.ndarray) -> Board:
    """The board with unlimited copies of the pool's pieces, and none of the others."""
    stock, most = board.stock, pool * board.area
    plenty = {"usual": np.full(len(most), 1e9), "scarce": np.ones(len(most), dtype=bool)}
    return board._replace(stock=stock._replace(least=0 * stock.least, most=most, **plenty))
