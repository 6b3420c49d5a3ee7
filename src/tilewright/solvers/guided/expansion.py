"""The compiled part of a step: branch on one site of each position, and score the children.

A child's merit is the survey's score of its parent, what its move adds, and the outlooks of the
sites that the move leaves alone.
"""

import math
from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ZERO
from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.guided.beam import Beam
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.moves import MOVED, WHERE, Workings, append, distance
from tilewright.solvers.guided.notebook import Heirs
from tilewright.solvers.guided.patterns import UNIT, mixed
from tilewright.solvers.guided.position import (
    PLACE,
    SHAPE,
    Position,
    affordable,
    clear,
    rows_of,
    walk,
)
from tilewright.solvers.guided.scores import Scoring
from tilewright.solvers.guided.sites import Parent, Prospects, lift_of, list_sites, take_notes
from tilewright.solvers.guided.survey import begin_survey, find_sites, follow

RIVALRY = 0.6
"""If a child uses the piece of another site's best move, this much of that site's loss counts."""


class Children(NamedTuple):
    """Rows for the tree, and for the other arrays of the next beam."""

    nodes: np.ndarray
    keys: np.ndarray
    merits: np.ndarray
    noted: np.ndarray
    """The row at which its parent's notes begin."""
    lifts: np.ndarray
    """What the move itself adds to the score."""

    @staticmethod
    def room(count: int) -> "Children":
        nodes, keys = np.zeros((count, 3), np.int32), np.zeros(count, np.uint64)
        merits, lifts = np.zeros((2, count), np.float32)
        return Children(nodes, keys, merits, np.zeros(count, np.int64), lifts)

    @staticmethod
    def joined(batches: "list[Children]") -> "Children":
        return Children(*map(np.concatenate, zip(*batches, strict=True)))


@compiled
def expand(
    board: Board,
    work: Workings,
    prospects: Prospects,
    beam: Beam,
    heirs: Heirs,
    scoring: Scoring,
    seen: np.ndarray,
    children: Children,
    notes: np.ndarray,
    flows: np.ndarray,
) -> tuple[int, int, int]:
    """Expand leaves while there is room. Returns how many leaves, children and rows of notes.

    `seen` is a cache of the children's keys. `flows` gains the sum of the flows, and their number.
    """
    position, survey, leaves = work.position, work.survey, heirs.leaves
    clear(board, position)
    begin_survey(board, survey, scoring.prices)
    born = written = 0
    for done in range(len(leaves)):
        most_moves = board.entries.shape.shape[1]
        if born + most_moves > len(children.keys) or written + len(work.moves) > len(notes):
            return done, born, written
        leaf = leaves[done]
        steps = walk(board, position, beam.tree, leaf, beam.depth)
        follow(board, position, work.memo, survey, scoring.prices, beam.tree, steps)
        number = leaf - len(beam.tree) + len(beam.keys)
        handicap = scoring.handicaps[number] if len(scoring.handicaps) else 0.0
        parent = Parent(
            leaf,
            beam.tree[leaf, SHAPE],
            beam.tree[leaf, PLACE],
            beam.keys[number],
            survey.score[0] / UNIT - handicap,
            heirs.starts[done],
        )
        sites = find_sites(board, survey, scoring.sites, scoring.spacing)
        sites = list_sites(board, work, prospects, parent, heirs.notes, scoring, sites, flows)
        if not sites:
            continue
        chosen = np.argmin(prospects.badness[:sites])
        elder = born
        born = _branch(board, work, prospects, parent, scoring, sites, chosen, seen, children, born)
        for child in range(elder, born):
            children.noted[child] = written
        if born > elder and scoring.takes_notes:
            written = take_notes(board, work, prospects, scoring, sites, chosen, notes, written)
    return len(leaves), born, written


@inlined
def _branch(
    board: Board,
    work: Workings,
    prospects: Prospects,
    parent: Parent,
    scoring: Scoring,
    sites: int,
    chosen: int,
    seen: np.ndarray,
    children: Children,
    born: int,
) -> int:
    """Append the children at the chosen site that are above the floor. Returns the new end."""
    places = work.survey.sites[:sites]
    # A move can at best cancel the poor outlooks, and draw the most noise.
    score, hope = parent.score, scoring.noise
    prospects.outlooks[chosen] = prospects.share[chosen] = 0
    for number in range(sites):
        prospects.by_place[places[number]] = outlook = prospects.outlooks[number]
        score, hope = score + outlook, hope + max(-outlook, 0)
    for move in range(np.uint64(prospects.starts[chosen]), np.uint64(prospects.ends[chosen])):
        lift = lift_of(board, work, move) / UNIT
        if score + lift + hope <= scoring.floor:
            continue
        shape, place = work.moves[move, MOVED], work.moves[move, WHERE]
        merit = score + lift - _spoilt(board, prospects, places, shape, place)
        if merit + scoring.noise <= scoring.floor or not affordable(board, work.position, shape):
            continue
        key = parent.key + _key(board, work.position, shape, place)
        chance = mixed(key ^ np.uint64(scoring.salt))
        merit += scoring.noise * np.int64(chance) / 2.0**63
        slot = chance >> np.uint64(20) & np.uint64(len(seen) - 1)
        if merit > scoring.floor and seen[slot] != key:
            children.keys[born] = seen[slot] = key
            children.merits[born], children.lifts[born] = merit, lift
            born = append(children.nodes, born, parent.leaf, shape, place)
    for site in places:
        prospects.by_place[site] = 0
    return born


@inlined
def _spoilt(
    board: Board, prospects: Prospects, places: np.ndarray, shape: int, place: int
) -> float:
    """What a move takes from other sites' outlooks, by changing them or using their piece."""
    shapes, loss = board.shapes, 0.0
    for i in rows_of(board, shape):
        loss += prospects.by_place[np.uint64(place + shapes.step[i])]
    for number in range(len(places)):
        if prospects.favourite[number] == shapes.piece[shape] and (
            distance(board, places[number], place + shapes.centre[shape]) > shapes.radius[shape]
        ):
            loss -= RIVALRY * math.log(1 - 0.99 * prospects.share[number])
    return loss


@inlined
def _key(board: Board, position: Position, shape: int, place: int) -> np.uint64:
    """What a move adds to a position's key."""
    shapes, home = board.shapes, ZERO
    for bit in board.viewing.home:
        home |= bit
    key = mixed(~np.uint64(shapes.piece[shape]))
    for i in range(shapes.start[shape], shapes.core[shape]):
        at = place + shapes.step[i]
        before, salt = position.views[at] & home, mixed(np.uint64(at))
        key += mixed(salt + (before | shapes.mask[i] & home)) - mixed(salt + before)
    return key
