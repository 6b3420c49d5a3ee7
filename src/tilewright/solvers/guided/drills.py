"""How pieces get their ease: from *drills*, which sample the tilings of a hole.

With every piece free to take, the few easiest would fill most of a hole, and the rest would be
judged by how they suit those few. An endgame has one copy each of some dozens. So each piece is
handicapped by its ease so far, which levels the field, and its count is scaled back afterwards.
"""

import math

import numpy as np

from tilewright.solvers.guided.beam import Step, Workspace, leaves_of, only
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.expansion import Beam, Judge
from tilewright.solvers.guided.position import PARENT, SHAPE
from tilewright.solvers.guided.scores import Scores

DRILL_PIECES, DRILL_WIDTH = 40, 60
"""In a smaller hole, the walls and the last few moves would count for too much."""
MOST_CHILDREN = 20_000
FINALISTS, OUTSIDERS = 80, 0.1
"""About so many of the easiest pieces are likely to see an endgame. The rest are drawn this much
as often."""
TEMPERATURE = 1.5
"""The patterns' worths overstate the logarithm of the ways to finish about this many times."""


def drill(board: Board, workspace: Workspace, scores: Scores, beam: Beam, salt: int) -> Scores:
    """Count the pieces in a weighted sample of a hole's tilings."""
    board, start, random = _plentiful(board), beam.depth, np.random.default_rng(salt)
    handicaps = scores.ease - np.log(_quotas(scores.ease))
    judge = Judge(scores.patterns, handicaps, 2, TEMPERATURE, 0.0, 0.0, salt, 0.0, -math.inf)
    while beam.free.min() and beam.depth < start + 2 * DRILL_PIECES:
        step = Step(beam, leaves_of(beam), judge, MOST_CHILDREN)
        while len(step.waiting):
            step.advance(board, workspace)
        beam = sampled(step.next_beam(board)[0], DRILL_WIDTH, random)
        if not len(beam.keys):
            return scores
    beam = only(beam, beam.free == beam.free.min())
    weights, nodes = np.exp((beam.merits - beam.merits.max()) / TEMPERATURE), leaves_of(beam)
    uses = np.zeros_like(scores.uses)
    for _ in range(start, beam.depth):
        np.add.at(uses, board.shapes.piece[beam.tree[nodes, SHAPE]], weights / weights.sum())
        nodes = beam.tree[nodes, PARENT]
    scale = np.exp(handicaps) / np.exp(scores.ease).sum()
    return scores._replace(uses=scores.uses + uses * scale)


def sampled(beam: Beam, room: int, random: np.random.Generator) -> Beam:
    """At most so many of the positions, whose weights, exp(merit / `TEMPERATURE`), stay unbiased.

    This is priority sampling (Duffield, Lund and Thorup, 2007): a light position is kept by luck,
    and then stands in for those that were not.
    """
    if len(beam.keys) <= room:
        return beam
    priorities = beam.merits + TEMPERATURE * random.exponential(size=len(beam.keys))
    bar = np.partition(priorities, -room - 1)[-room - 1]
    beam = only(beam, priorities > bar)
    lift = np.maximum(bar - beam.merits, 0).astype(np.float32)
    return beam._replace(merits=beam.merits + lift, spent=beam.spent + lift / TEMPERATURE)


def _quotas(ease: np.ndarray) -> np.ndarray:
    """By piece, its intended share of the copies that drills use."""
    ranks = np.searchsorted(np.sort(-ease), -ease)
    quotas = np.interp(ranks, [FINALISTS / 2, 3 * FINALISTS / 2], [1, OUTSIDERS])
    return np.asarray(quotas / quotas.sum())


def _plentiful(board: Board) -> Board:
    """With no end to any piece, and each at the price that the judge sets."""
    stock, most = board.stock, (board.stock.most > 0) * board.area
    plenty = {"usual": np.full(len(most), 1e9), "scarce": np.ones(len(most), dtype=bool)}
    return board._replace(stock=stock._replace(least=0 * stock.least, most=most, **plenty))
