"""How well a position's pieces suit its outline, as the moves at its sites show.

A site's *flow* is the logarithm of the sum of the exponentials of what its moves add to the score.
Every site must be covered some day. So its flow, against the usual one, counts for each child that
leaves the site as it is. That term is the site's *outlook*.
"""

import math
from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.compiling import inlined
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.moves import (
    BEST,
    CHANGE,
    COUNT,
    HEADING_ROWS,
    MOVED,
    OUTLOOK,
    Workings,
    append,
    distance,
    inherit_moves,
    list_moves,
    noted,
)
from tilewright.solvers.guided.patterns import UNIT, tag_of
from tilewright.solvers.guided.scores import Scoring

MOST_FLOW = 2.5
"""A site's flow counts for at most this much above the usual flow."""
NEARNESS, FAR = 0.15, 5.0
"""In choosing the site to branch on: the weight of its distance from the last move, up to `FAR`."""
OUTCLASSED = 3 * UNIT
"""Notes always keep the moves that come within this of their site's best."""

_GRAIN, _ROOTS = UNIT // 16, np.exp(-np.arange(512) / 32).astype(np.float32)
"""The square root of the exponential of a score that is so many grains below 0."""


class Parent(NamedTuple):
    """The position that is being expanded."""

    leaf: int
    shape: int
    place: int
    """Its last move."""
    key: np.uint64
    score: float
    """Its merit, without its sites."""
    noted: int
    """The row at which the notes that it inherits begin, or −1."""


class Prospects(NamedTuple):
    """By site, what its moves offer."""

    starts: np.ndarray
    ends: np.ndarray
    """Where they lie in `Workings.moves`."""
    headings: np.ndarray
    """In the parent's notes, or −1."""
    best: np.ndarray
    """The most that one adds to the score, in units."""
    favourite: np.ndarray
    share: np.ndarray
    """That move's piece, and its share of the flow."""
    outlooks: np.ndarray
    badness: np.ndarray
    """As the site to branch on."""
    by_place: np.ndarray
    """The outlooks of the sites not branched on, and 0 elsewhere."""

    @staticmethod
    def on(board: Board, sites: int) -> "Prospects":
        starts, ends, headings, best, favourite = np.zeros((5, sites), dtype=np.int64)
        share, outlooks, badness = np.zeros((3, sites), dtype=np.float32)
        by_place = np.zeros(len(board.empty), dtype=np.float32)
        return Prospects(
            starts, ends, headings, best, favourite, share, outlooks, badness, by_place
        )


@inlined
def list_sites(
    board: Board,
    work: Workings,
    prospects: Prospects,
    parent: Parent,
    notes: np.ndarray,
    scoring: Scoring,
    sites: int,
    flows: np.ndarray,
) -> int:
    """List and weigh the moves of the sites. Returns how many it took; 0 to give the position up.

    New sites come first, since they bring the news. Until then, notes speak for the others.
    """
    weights, shape, place = scoring.prices.weights, parent.shape, parent.place
    places, end = work.survey.sites, 0
    for number in range(sites):
        heading = noted(work.survey, notes, parent.noted, places[number])
        prospects.headings[number] = heading
        if heading >= 0:
            prospects.outlooks[number] = notes[heading + 1, OUTLOOK] / UNIT
            prospects.best[number] = notes[heading + 1, BEST] + UNIT * scoring.usual_flow
    for are_noted in range(2):
        for number in range(sites):
            heading, start = prospects.headings[number], end
            if (heading >= 0) != are_noted or number >= sites:
                continue
            if are_noted:
                end = inherit_moves(board, work, weights, notes, heading, shape, place, end)
            else:
                end = list_moves(board, work, weights, places[number], end)
            if end == start:
                return 0
            prospects.starts[number], prospects.ends[number] = start, end
            remoteness = distance(board, places[number], place + board.shapes.centre[shape])
            flows[0] += _weigh(board, work, prospects, scoring, number, remoteness)
            flows[1] += 1
            if not are_noted and end > scoring.enough_moves:
                sites = number + 1
        if not are_noted and _is_hopeless(parent, prospects, scoring, sites):
            return 0
    return sites


@inlined
def _is_hopeless(parent: Parent, prospects: Prospects, scoring: Scoring, sites: int) -> bool:
    """Whether even the best move of any site is unlikely to reach the floor."""
    merit, best = parent.score, -math.inf
    for number in range(sites):
        merit += prospects.outlooks[number]
        best = max(best, prospects.best[number] / UNIT - prospects.outlooks[number])
    return bool(merit + best - scoring.doubt < scoring.floor)


@inlined
def _weigh(
    board: Board,
    work: Workings,
    prospects: Prospects,
    scoring: Scoring,
    number: int,
    remoteness: float,
) -> float:
    """Record the prospects of a site that is so far from the last move. Returns its flow."""
    moves = range(np.uint64(prospects.starts[number]), np.uint64(prospects.ends[number]))
    best, best_move = -(2**62), moves.start
    for move in moves:
        lift = lift_of(board, work, move)
        best, best_move = max(best, lift), move if lift > best else best_move
    total = roots = np.float32(0)
    for move in moves:
        grains = (best - lift_of(board, work, move)) // _GRAIN
        root = _ROOTS[np.uint64(min(grains, len(_ROOTS) - 1))]
        total, roots = total + root * root, roots + root
    prospects.best[number], prospects.share[number] = best, 1 / total
    prospects.favourite[number] = board.shapes.piece[work.moves[best_move, MOVED]]
    flow = best / UNIT + math.log(total)
    prospects.outlooks[number] = scoring.foresight * min(flow - scoring.usual_flow, MOST_FLOW)
    # In effect, the number of moves that share the flow.
    spread = roots * roots / total
    badness = math.log(spread) - scoring.greed * flow + NEARNESS * min(remoteness, FAR)
    prospects.badness[number] = badness
    return flow


@inlined
def lift_of(board: Board, work: Workings, move: np.uint64) -> int:
    """What a move adds to the score, in units."""
    piece = np.uint64(board.shapes.piece[np.uint32(work.moves[move, MOVED])])
    return int(np.int64(work.moves[move, CHANGE]) + work.survey.gains[piece])


@inlined
def take_notes(
    board: Board,
    work: Workings,
    prospects: Prospects,
    scoring: Scoring,
    sites: int,
    chosen: int,
    notes: np.ndarray,
    end: int,
) -> int:
    """Append the position's notes, without the site that its children cover."""
    end = append(notes, end, sites - 1, 0, 0)
    negligible = int(UNIT * (scoring.usual_flow - scoring.negligible))
    for number in range(sites):
        if number == chosen:
            continue
        site, heading = work.survey.sites[number], end
        least = min(negligible, prospects.best[number] - OUTCLASSED)
        end = append(notes, end, site, tag_of(work.survey.verdicts[site]), 0)
        lead = prospects.best[number] - int(UNIT * scoring.usual_flow)
        end = append(notes, end, int(UNIT * prospects.outlooks[number]), lead, 0)
        first, last = prospects.starts[number], prospects.ends[number]
        for move in range(np.uint64(first), np.uint64(last)):
            append(notes, end, work.moves[move, 0], work.moves[move, 1], work.moves[move, 2])
            end += lift_of(board, work, move) >= least
        notes[heading, COUNT] = end - heading - HEADING_ROWS
    return end
