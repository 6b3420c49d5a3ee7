"""Counting the tilings of many holes at once, by sampling the tree of their moves.

A hole is almost never tiled by just the pieces that are left. From a larger *pool*, each piece as
often as it likes, it often is. So counts from a pool are plentiful where real tilings are far too
rare to measure or to learn from.

The sampling is sequential Monte Carlo. Each generation keeps a child with a chance that grows with
its score, and divides its weight by that chance. Poor scores make the count noisy, but not biased.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilewright.solvers.guided.beam import Beam, first_leaf, leaves_of, only
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.position import PARENT, SHAPE
from tilewright.solvers.guided.scores import Prices, Scores, Scoring
from tilewright.solvers.guided.step import Step
from tilewright.solvers.guided.workspace import Workspace

TRUST = 0.75
"""The `power` of the measure's sampler. It is below 1 since scores can be wrong."""
MOST_CHILDREN = 200
"""For each position kept. Beyond that the worst children are dropped uncounted."""
MOST_PIECES = 1000
"""The measure holds a number for each piece and each position of its sample."""
MEASURED_PIECES, POOLED_PIECES, POOL = 11, 8, 70
"""The measure starts from holes of so many pieces, and takes the last so many from a pool of the
easiest. The pieces in between are the position's own, placed without a look at other sites: the
beam has chosen holes that suit their own pieces, and the pool would be blind to that."""


class Sample(NamedTuple):
    beam: Beam
    weights: np.ndarray
    """By position, how many it stands for."""
    masses: np.ndarray
    """In proportion to its weight times its predicted tilings. They add up to 1."""


class Generation(NamedTuple):
    """A sample, all its children, and the sample of those."""

    before: Sample
    parents: np.ndarray
    pieces: np.ndarray
    masses: np.ndarray
    """By child, its parent's mass times what the move adds to the predicted tilings."""
    kept: np.ndarray
    after: Sample


def plentiful(board: Board, pool: np.ndarray) -> Board:
    """The board with unlimited copies of the pool's pieces, and none of the others."""
    stock, most = board.stock, pool * board.area
    plenty = {"usual": np.full(len(most), 1e9), "scarce": np.ones(len(most), dtype=bool)}
    return board._replace(stock=stock._replace(least=0 * stock.least, most=most, **plenty))


class Sampler(NamedTuple):
    workspace: Workspace
    width: int
    power: float
    """A position's chance of being kept goes by this power of its mass."""
    random: np.random.Generator

    def thinned(self, sample: Sample) -> Sample:
        return _kept(sample, *self._draw(sample.masses))

    def generations(self, board: Board, prices: Prices, sample: Sample) -> Iterator[Generation]:
        """One for each move, until no position has a child."""
        scoring, room = Scoring(prices), MOST_CHILDREN * self.width
        while True:
            step = Step(sample.beam, leaves_of(sample.beam), scoring, room)
            while len(step.waiting):
                step.advance(board, [self.workspace])
            beam, parents, lifts = step.next_beam(board)
            if not len(parents):
                return
            masses = _normalised(sample.masses[parents] * _shares(lifts))
            chances, kept = self._draw(masses)
            pieces = board.shapes.piece[beam.tree[first_leaf(beam) :, SHAPE]]
            after = _kept(Sample(beam, sample.weights[parents], masses), chances, kept)
            yield Generation(sample, parents, pieces, masses, kept, after)
            sample = after

    def _draw(self, masses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The chance of each to be one of about `width`, and whether it is."""
        if len(masses) <= self.width:
            return np.ones(len(masses)), np.ones(len(masses), dtype=bool)
        chances = (masses / masses.max()) ** self.power
        # No chance can pass 1, so what the best cannot take goes to the others.
        ranked = np.sort(chances)
        rests = np.cumsum(ranked)[::-1][: self.width]
        factors = (self.width - np.arange(self.width)) / rests
        factor = factors[np.argmax(factors * ranked[::-1][: self.width] <= 1)]
        chances = np.minimum(1, factor * chances)
        marks = np.floor(np.cumsum(chances) + self.random.random())
        return chances, np.diff(marks, prepend=0) > 0


def measured_area(board: Board) -> int | None:
    """The area of the holes that the measure starts from; None if it cannot be taken.

    It needs to know how many pieces a hole takes, so they must all be of one size.
    """
    sizes = np.unique(board.stock.size[board.stock.most > 0])
    is_measurable = len(sizes) == 1 and len(board.stock.size) <= MOST_PIECES
    return MEASURED_PIECES * int(sizes[0]) if is_measurable else None


def expected_tilings(
    board: Board, workspace: Workspace, scores: Scores, beam: Beam, width: int, salt: int
) -> float:
    """How many of the beam's positions can be expected to have a tiling.

    It counts the tilings of their last holes from the pool, and weighs each by the chance that its
    pieces are just the ones left. Tilings of one hole by the same pieces count once.
    """
    pooled = Sampler(workspace, width, TRUST, np.random.default_rng(salt))
    unpooled, usable = pooled._replace(width=4 * width), board.stock.most > 0
    sample = unpooled.thinned(Sample(beam, np.ones(len(beam.keys)), _shares(beam.merits)))
    count = int(beam.free[0] // board.stock.size[usable][0])
    own = unpooled.generations(board, scores.prices(thrift=1), sample)
    while count > POOLED_PIECES:
        if (generation := next(own, None)) is None:
            return 0.0
        sample, count = generation.after, count - 1
    pool = usable & (scores.ease >= np.sort(scores.ease[usable])[-POOL:][0])
    shares = np.exp(scores.ease) / np.exp(scores.ease[pool]).sum()
    weights = sample.weights * chance_of_own_pieces(board, sample.beam, shares, count)
    sample = pooled.thinned(sample._replace(weights=weights))
    for generation in pooled.generations(plentiful(board, pool), scores.prices(thrift=0), sample):
        sample = generation.after
    return float(sample.weights[sample.beam.free == 0].sum())


def chance_of_own_pieces(board: Board, beam: Beam, shares: np.ndarray, count: int) -> np.ndarray:
    """By position, the chance that `count` pieces, drawn by these shares, are a legal way to end.

    That is a coefficient of a product of polynomials, one for each piece, whose terms are the
    numbers of copies that it may still have.
    """
    used, nodes = np.zeros((len(shares), len(beam.keys)), dtype=np.int32), leaves_of(beam)
    for _ in range(beam.depth):
        used[board.shapes.piece[beam.tree[nodes, SHAPE]], np.arange(len(nodes))] += 1
        nodes = beam.tree[nodes, PARENT]
    least, most = board.stock.least[:, None] - used, board.stock.most[:, None] - used
    product = np.zeros((count + 1, len(beam.keys)))
    product[0] = 1
    for piece in np.flatnonzero(most.any(axis=1)):
        before, product = product, np.zeros_like(product)
        for copies in range(min(count, most[piece].max()) + 1):
            is_legal = (least[piece] <= copies) & (copies <= most[piece])
            term = is_legal * shares[piece] ** copies / math.factorial(copies)
            product[copies:] += term * before[: count + 1 - copies]
    return np.asarray(math.factorial(count) * product[count])


def _shares(scores: np.ndarray) -> np.ndarray:
    return _normalised(np.exp(scores - scores.max(), dtype=np.float64))


def _normalised(masses: np.ndarray) -> np.ndarray:
    """None is left so small that its powers and products would vanish."""
    return np.asarray(np.maximum(masses / masses.sum(), 1e-30))


def _kept(sample: Sample, chances: np.ndarray, kept: np.ndarray) -> Sample:
    weights, masses = (array[kept] / chances[kept] for array in (sample.weights, sample.masses))
    return Sample(only(sample.beam, kept), weights, _normalised(masses))
