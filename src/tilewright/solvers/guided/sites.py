"""A position's *sites*, the most hemmed-in of its free cells, and the moves that cover one."""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ONE, ZERO, lowest
from tilewright.solvers.compiled.compiling import inlined
from tilewright.solvers.guided.board import Board
from tilewright.solvers.guided.patterns import (
    CHOICES,
    DEAD,
    KIND,
    NO_SITE,
    UNIT,
    Memo,
    cache_slot,
    opening,
    recall,
    slot_and_tag,
)
from tilewright.solvers.guided.position import Position, affordable, permitted


class Survey(NamedTuple):
    """By view, what is known of the pattern last seen there; and room for the moves."""

    pattern: np.ndarray
    worth: np.ndarray
    choices: np.ndarray
    sites: np.ndarray
    """The places of the views with the fewest choices, fewest first."""
    entries: np.ndarray
    moves: np.ndarray
    """Two lists of shape and place: for the best site so far, and for the site being tried."""
    changes: np.ndarray
    """Beside each move, what it adds to the score."""

    @staticmethod
    def on(board: Board, sites: int) -> "Survey":
        worth, choices = np.zeros((2, len(board.empty)), dtype=np.int32)
        most = board.entries.shape.shape[1]
        return Survey(
            board.empty.copy(),
            worth,
            choices,
            np.zeros(2 * sites, dtype=np.int64),  # about half lie beside a better one
            np.zeros(most + 1, dtype=np.uint32),
            np.zeros((2, most, 2), dtype=np.int32),
            np.zeros((2, most)),
        )


@inlined
def update_survey(
    board: Board,
    position: Position,
    memo: Memo,
    survey: Survey,
    weights: np.ndarray,
    shown: np.ndarray,
) -> tuple[float, int]:
    """Bring the survey of these views up to date. Returns their worth and the number of sites."""
    total, count, bar, sites = 0, 0, NO_SITE, survey.sites
    for signed in shown:
        place = np.uint64(signed)
        pattern = position.views[place]
        if pattern != survey.pattern[place]:
            slot = cache_slot(board, memo, weights, pattern)
            survey.pattern[place], survey.worth[place] = pattern, memo.worths[slot] >> 16
            survey.choices[place] = memo.choices[slot]
        total += survey.worth[place]
        choices = survey.choices[place]
        if choices < bar:
            count = min(count + 1, len(sites))
            at = count - 1
            while at and survey.choices[sites[at - 1]] > choices:
                sites[at] = sites[at - 1]
                at -= 1
            sites[at] = signed
            if count == len(sites):
                bar = survey.choices[sites[count - 1]]
    return total / UNIT, count


@inlined
def spaced(board: Board, sites: np.ndarray, most: int) -> int:
    """Close up the sites to those that lie beside no better one. Returns how many there are.

    Neighbours have much the same moves, so the second would tell nothing new.
    """
    count = 0
    for site in sites:
        near = False
        for other in sites[:count]:
            for step in board.viewing.beside:
                near |= other + step == site
        sites[count] = site
        count += not near
        if count == most:
            break
    return count


@inlined
def list_moves(
    board: Board,
    position: Position,
    memo: Memo,
    survey: Survey,
    weights: np.ndarray,
    site: int,
    row: int,
) -> int:
    """Fill a row of the survey with the moves at a site that leave no cell uncoverable."""
    pattern, entries = position.views[site], board.entries
    facts = memo.facts[recall(board, memo, pattern)]
    if facts[CHOICES] == NO_SITE:
        return 0
    kind = np.uint64(facts[KIND])
    offset = facts[KIND] * len(memo.scratch)
    fitting = memo.openings[opening(board, memo, weights, pattern, facts[KIND]), :-1]
    stocked, found, listed = position.stocked[offset:], survey.entries, ZERO
    for word in range(len(fitting)):
        bits = fitting[word] & stocked[word]
        while bits:
            found[listed] = 64 * word + lowest(bits)
            listed += ONE
            bits &= bits - ONE
    count = 0
    for entry in found[:listed]:
        shape, place = entries.shape[kind, entry], site + entries.step[kind, entry]
        change = _change(board, position, memo, survey, weights, np.uint64(shape), place)
        if (
            change != DEAD
            and permitted(board, shape, place)
            and affordable(board, position, board.shapes.piece[np.uint64(shape)])
        ):
            survey.moves[row, count, 0], survey.moves[row, count, 1] = shape, place
            survey.changes[row, count] = change / UNIT
            count += 1
    return count


@inlined
def _change(
    board: Board,
    position: Position,
    memo: Memo,
    survey: Survey,
    weights: np.ndarray,
    shape: np.uint64,
    place: int,
) -> int:
    """What a move adds to the boundary's worth; `DEAD` if it clashes or leaves a cell uncoverable.

    Most of the search's time is spent in the first loop, so it has no branch.
    """
    shapes, views, worths = board.shapes, position.views, memo.worths
    start, stop = np.uint64(shapes.start[shape]), np.uint64(shapes.start[shape + ONE])
    clash, stale, change, worst = ZERO, np.int64(0), 0, 0
    for i in range(start, stop):
        at = np.uint64(place + shapes.step[i])
        slot, tag = slot_and_tag(views[at] | shapes.mask[i])
        cached = worths[slot]
        clash |= views[at] & shapes.mask[i]
        stale |= cached ^ tag
        change, worst = change + (cached >> 16) - survey.worth[at], min(worst, cached >> 16)
    if clash:
        return DEAD
    if stale & 0xFFFF:
        change = worst = 0
        for i in range(start, stop):
            at = np.uint64(place + shapes.step[i])
            worth = worths[cache_slot(board, memo, weights, views[at] | shapes.mask[i])] >> 16
            if worth == DEAD:
                return DEAD
            change += worth - survey.worth[at]
    return DEAD if worst == DEAD else max(change, DEAD + 1)
