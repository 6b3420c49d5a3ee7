"""The compiled part of a step: branch on one site of each position, and score the children.

A score estimates the logarithm of the number of ways to finish: a term for each piece placed, and
the worth of each view's pattern. A site's *flow* is what its moves add to the score, taken
together: the logarithm of the sum of their exponentials. Every site must be covered some day, so
a poor flow at any of them counts against the children too.
"""

import math
from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ZERO
from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.patterns import FEATURE_COUNT, FEATURES, Memo, mixed, recall
from tilewright.solvers.guided.position import PARENT, PLACE, SHAPE, Position, approach, walk
from tilewright.solvers.guided.scores import TEMPERATURE
from tilewright.solvers.guided.sites import Survey, list_moves, spaced, update_survey

MANY_MOVES = 15
"""Past this many moves a site, listing is slow and the choice of site matters little."""
URGENCY = 3.0
"""What it adds to a score to place a copy that must be placed, rather than a spare."""
MOST_FLOW = 3.75
"""A site's flow counts for at most this much above the usual flow."""
FLOW_WEIGHT = 0.4
"""In choosing the site to branch on: the weight of a high flow, against having few good moves."""


class Beam(NamedTuple):
    """Its positions are the last `len(keys)` nodes of the tree, in the order of a walk round it."""

    tree: np.ndarray
    depth: int
    keys: np.ndarray
    """A hash of the filled cells and the pieces used."""
    merits: np.ndarray
    spent: np.ndarray
    """The awkwardness of the pieces placed."""
    free: np.ndarray


class Children(NamedTuple):
    """Rows for the tree, and for the other arrays of the next beam."""

    nodes: np.ndarray
    keys: np.ndarray
    merits: np.ndarray
    spent: np.ndarray

    @staticmethod
    def room(count: int) -> "Children":
        nodes, keys = np.zeros((count, 3), np.int32), np.zeros(count, np.uint64)
        return Children(nodes, keys, *np.zeros((2, count), np.float32))


class Scoring(NamedTuple):
    """How the children of one step are scored."""

    weights: np.ndarray
    ease: np.ndarray
    sites: int
    thrift: float
    foresight: float
    noise: float
    salt: int
    usual_flow: float
    floor: float
    handicaps: np.ndarray = np.zeros(0, dtype=np.float32)
    """By position, what its children lose; or empty."""
    spacing: bool = False
    """Whether a site is passed over if it lies beside a better one."""


@compiled
def expand(
    board: Board,
    position: Position,
    memo: Memo,
    survey: Survey,
    beam: Beam,
    leaves: np.ndarray,
    scoring: Scoring,
    seen: np.ndarray,
    children: Children,
    flows: np.ndarray,
) -> tuple[int, int]:
    """Expand leaves while there is room for children. Returns how many there were of each.

    `seen` is a cache of the children's keys. `flows` gains the sum of the flows, and their number.
    """
    first = len(beam.tree) - len(beam.keys)
    shown = position.shown[: approach(board, position, beam.tree, leaves, beam.depth)]
    survey.pattern[:] = ~ZERO
    born = 0
    for done in range(len(leaves)):
        if born + len(survey.entries) > len(children.keys):
            return done, born
        leaf = leaves[done]
        walk(board, position, beam.tree, leaf, beam.depth)
        score, sites = update_survey(board, position, memo, survey, scoring.weights, shown)
        score += scoring.thrift * beam.spent[leaf - first]
        if len(scoring.handicaps):
            score -= scoring.handicaps[leaf - first]
        row, moves, score = _branch(board, position, memo, survey, scoring, sites, score, flows)
        for move in range(moves):
            merit = score + survey.changes[row, move]
            if merit + scoring.noise <= scoring.floor:
                continue
            shape, place = survey.moves[row, move, 0], survey.moves[row, move, 1]
            key = beam.keys[leaf - first] + _key(board, position, shape, place)
            chance = mixed(key ^ np.uint64(scoring.salt))
            merit += scoring.noise * np.int64(chance) / 2.0**63
            slot = chance >> np.uint64(20) & np.uint64(len(seen) - 1)
            if merit > scoring.floor and seen[slot] != key:
                node = children.nodes[born]
                node[PARENT], node[SHAPE], node[PLACE] = leaf, shape, place
                children.keys[born] = seen[slot] = key
                children.merits[born] = merit
                gain = _gain(board, position, scoring.ease, shape)
                children.spent[born] = beam.spent[leaf - first] + gain
                born += 1
    return len(leaves), born


@compiled
def add_gradient(
    board: Board,
    position: Position,
    memo: Memo,
    beam: Beam,
    leaves: np.ndarray,
    amounts: np.ndarray,
    gradient: np.ndarray,
) -> None:
    """Add each leaf's amount to the gradient of each feature of its boundary."""
    shown = position.shown[: approach(board, position, beam.tree, leaves, beam.depth)]
    for i in range(len(leaves)):
        walk(board, position, beam.tree, leaves[i], beam.depth)
        for place in shown:
            if ZERO < position.views[place] < board.viewing.scales[-1]:
                row = recall(board, memo, position.views[place])
                for column in range(FEATURES, FEATURES + FEATURE_COUNT):
                    gradient[memo.facts[row, column]] += amounts[i]


@compiled
def prune(tree: np.ndarray, leaves: int, numbers: np.ndarray) -> int:
    """Close up a tree, in place, to the branches that lead to its last nodes. Returns its size."""
    numbers[len(tree) - leaves :] = 1
    for node in range(len(tree) - 1, 0, -1):
        numbers[tree[node, PARENT]] |= numbers[node]
    size = 0
    for node in range(len(tree)):
        if numbers[node]:
            numbers[node] = size
            tree[size, PARENT] = numbers[tree[node, PARENT]]
            tree[size, SHAPE], tree[size, PLACE] = tree[node, SHAPE], tree[node, PLACE]
            size += 1
    return size


@inlined
def _branch(
    board: Board,
    position: Position,
    memo: Memo,
    survey: Survey,
    scoring: Scoring,
    sites: int,
    score: float,
    flows: np.ndarray,
) -> tuple[int, int, float]:
    """Choose the site whose flow is high, and spread over few moves.

    Returns its row of the survey, its number of moves, and the score with the other sites' flows.
    """
    row, moves, least_badness, own_outlook, top = 0, 0, math.inf, 0.0, 0.0
    moves_to_spare = MANY_MOVES * scoring.sites
    if scoring.spacing:
        sites = spaced(board, survey.sites[:sites], scoring.sites)
    for site in survey.sites[: min(sites, scoring.sites)]:
        count = list_moves(board, position, memo, survey, scoring.weights, site, 1 - row)
        if not count:
            return 0, 0, 0.0
        changes, best, flow, roots = survey.changes[1 - row], -math.inf, 0.0, 0.0
        for move in range(count):
            gain = _gain(board, position, scoring.ease, survey.moves[1 - row, move, 0])
            changes[move] += scoring.thrift * gain
            best = max(best, changes[move])
        for move in range(count):
            root = math.exp((changes[move] - best) / (2 * TEMPERATURE))
            flow, roots = flow + root * root, roots + root
        spread, flow = roots * roots / flow, best + TEMPERATURE * math.log(flow)
        flows[0], flows[1] = flows[0] + flow, flows[1] + 1
        outlook = scoring.foresight * min(flow - scoring.usual_flow, MOST_FLOW)
        score += outlook
        badness = math.log(spread) - FLOW_WEIGHT * flow
        if badness < least_badness:
            row, moves, least_badness, own_outlook, top = 1 - row, count, badness, outlook, best
        if score - own_outlook + top + scoring.noise < scoring.floor:
            return 0, 0, 0.0
        moves_to_spare -= count
        if moves_to_spare < 0:
            break
    return row, moves, score - own_outlook


@inlined
def _gain(board: Board, position: Position, ease: np.ndarray, shape: int) -> float:
    """What one more copy adds to what is spent: most for an awkward piece with many left."""
    stock, piece = board.stock, np.uint64(board.shapes.piece[np.uint64(shape)])
    used, usual = position.used[piece], stock.usual[piece]
    owed = used < stock.least[piece]
    if not owed and not stock.scarce[piece]:
        return 0.0
    wanted = max(usual - used, min(usual, 0.5))
    return float((0.0 if wanted == 1 else math.log(wanted)) - ease[piece] + URGENCY * owed)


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
