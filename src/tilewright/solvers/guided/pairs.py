"""Which pieces suit each other, worked out from the worth of patterns.

Two pieces are laid side by side on an empty plane, in every way. Each way counts by how much more
the outline of the two is worth than their outlines apart. Pieces with many good ways will have
many tilings together, so they should be left for the end together.
"""

import math

import numpy as np

from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.patterns import DEAD, UNIT, Memo, verdict_on, worth_of
from tilewright.solvers.guided.position import rows_of
from tilewright.solvers.guided.scores import Scores
from tilewright.solvers.guided.workspace import Workspace

PAIRED = 70
"""Only so many of the easiest pieces are paired. The others are not kept for the end anyway."""
MOST_PIECES, MOST_WORK = 1000, 2 * 10**8
"""Beyond these, a table of pairs takes too long to use, or to make."""


def affinities(board: Board, workspace: Workspace, scores: Scores) -> np.ndarray | None:
    """By two pieces, the fraction by which they lie side by side more readily than most."""
    stock, shapes = board.stock, board.shapes
    ranked = np.argsort(-scores.ease, kind="stable")
    paired = np.sort(ranked[(stock.most > 0)[ranked] & stock.scarce[ranked]][:PAIRED])
    seconds = np.flatnonzero(np.isin(shapes.piece, paired))
    views = np.diff(shapes.start).max(initial=0)
    work = len(paired) * len(seconds) * float(views) ** 2
    if len(paired) < 2 or len(stock.size) > MOST_PIECES or work > MOST_WORK:
        return None
    firsts, ways = np.searchsorted(shapes.piece, paired), np.zeros((len(stock.size),) * 2)
    plane, tried = np.zeros((2, 3 * len(board.empty)), dtype=np.uint64)
    memo = workspace.memo_for(scores.patterns)
    _count_ways(board, memo, scores.patterns, firsts, seconds, plane, tried, ways)
    block = np.ix_(paired, paired)
    # Each piece was laid first in only one of its orientations.
    ways *= np.bincount(shapes.piece, minlength=len(ways))[:, None]
    level = ways[block] + np.triu(ways[block], 1).T + 1e-30
    # A piece that suits every other is simply easy, and its ease already says so.
    for _ in range(20):
        roots = np.sqrt(level.mean(axis=0))
        level /= np.outer(roots, roots)
    ways[block] = level - 1
    np.fill_diagonal(ways, 0)
    return ways.astype(np.float32)


@compiled
def _count_ways(
    board: Board,
    memo: Memo,
    weights: np.ndarray,
    firsts: np.ndarray,
    seconds: np.ndarray,
    plane: np.ndarray,
    tried: np.ndarray,
    ways: np.ndarray,
) -> None:
    """Lay each first shape in the middle of the plane, and each later second shape round it."""
    shapes, middle, pair = board.shapes, len(plane) // 2, 0
    for first in firsts:
        for i in rows_of(board, first):
            plane[middle + shapes.step[i]] = shapes.mask[i]
        for second in seconds[np.searchsorted(seconds, first) :]:
            pair += 1
            for i in rows_of(board, first):
                for j in rows_of(board, second):
                    place = middle + shapes.step[i] - shapes.step[j]
                    if tried[place] != pair:
                        tried[place] = pair
                        fit = _fit(board, memo, weights, plane, second, place)
                        ways[shapes.piece[first], shapes.piece[second]] += fit
        for i in rows_of(board, first):
            plane[middle + shapes.step[i]] = 0


@inlined
def _fit(
    board: Board, memo: Memo, weights: np.ndarray, plane: np.ndarray, shape: int, place: int
) -> float:
    """The exponential of what a shape gains by lying here rather than alone.

    It is 0 if the shape cannot lie here, or would not touch the other.
    """
    gain, touches, innermost = 0, False, board.viewing.scales[0]
    for i in rows_of(board, shape):
        view, mask = plane[place + board.shapes.step[i]], board.shapes.mask[i]
        if view & mask:
            return 0.0
        touches |= bool(view & innermost) and bool(mask & innermost)
        if view:
            for pattern, sign in (view | mask, 1), (view, -1), (mask, -1):
                worth = worth_of(verdict_on(board, memo, weights, pattern))
                if worth == DEAD:
                    return 0.0
                gain += sign * worth
    return math.exp(min(gain / UNIT, 50)) if touches else 0.0
