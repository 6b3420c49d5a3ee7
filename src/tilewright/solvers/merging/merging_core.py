"""The compiled part of state merging.

A layer has `width` words for each state: its key, then the number of ways to reach it, with the
lowest word first. Whole keys are stored and compared, so two states are never confused.
"""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ONE, ZERO
from tilewright.solvers.compiled.compiling import compiled, inlined
from tilewright.solvers.merging.frontier import Moves

Word = np.uint64
MIX = Word(0x9E3779B97F4A7C15)
DEAL = Word(0xD6E8FEB86659FD93)
BLOCK = 512
FULL, CARRY = -1, -2


class Table(NamedTuple):
    """The layer being made."""

    states: np.ndarray
    width: Word
    starts: np.ndarray
    """A hash table of where states start, plus one. It has `2 ** (64 - shift)` places."""
    shift: Word
    picked: np.ndarray
    """Room for a block of states."""
    part: Word
    parts: Word
    """Each thread makes one of so many parts of a layer. A hash of the first word of a state's key
    says which part it belongs to."""


@inlined
def _place_of(table: Table, end: Word, words: Word, mixed: Word) -> Word:
    """Look up the key that has just been written at `end`. Returns where its state starts, which
    is `end` itself if the key is new."""
    place, states = mixed >> table.shift, table.states
    while True:
        twin = Word(table.starts[place])
        twin = twin - ONE if twin else end
        w = ZERO
        while states[twin + w] == states[end + w]:
            w += ONE
            if w == words:
                table.starts[place] = twin + ONE
                return twin
        place = (place + ONE) & Word(len(table.starts) - 1)


@inlined
def _own(
    table: Table, layer: np.ndarray, picked: Word, added: Word, ored: Word, lasting: Word
) -> Word:
    """Keep those of the picked states that lead to this table's part. Returns how many."""
    kept, half = ZERO, Word(32)
    for k in range(picked):
        state = table.picked[kept] = table.picked[k]
        dealt = ((layer[state] + added | ored) & lasting) * DEAL >> half
        kept += Word(dealt * table.parts >> half == table.part)
    return kept


@compiled
def advance(moves: Moves, layer: np.ndarray, table: Table, size: int) -> int:
    """Add what the states of `layer` lead to. Returns the new `size` in words, FULL or CARRY."""
    words = Word(len(moves.guards))
    # The commonest widths get copies of their own, in which the inner loops are unrolled.
    if table.width == 2:
        return _advance(moves, layer, table, Word(size), ONE, Word(2))
    if table.width == 3 and words == 1:
        return _advance(moves, layer, table, Word(size), ONE, Word(3))
    return _advance(moves, layer, table, Word(size), words, table.width)


@inlined
def _advance(
    moves: Moves, layer: np.ndarray, table: Table, end: Word, words: Word, width: Word
) -> int:
    states, guards, lasting = table.states, moves.guards[0], ~moves.ended[0]
    caps, lifts, needed = moves.caps[0], moves.lifts[0], moves.needed[0]
    for block in range(ZERO, Word(len(layer)), BLOCK * np.int64(width)):
        for move in range(len(moves.asked)):
            # Picking states first leaves no branch on whether a move fits, which is unpredictable.
            asked, wanted = moves.asked[move, 0], moves.wanted[move, 0]
            added, ored, picked = moves.added[move, 0], moves.ored[move, 0], ZERO
            state, stop = Word(block), min(Word(block) + Word(BLOCK) * width, Word(len(layer)))
            while state < stop:
                table.picked[picked] = state
                picked += Word(layer[state] & asked == wanted)
                state += width
            if table.parts > ONE:
                picked = _own(table, layer, picked, added, ored, lasting)
            if end + picked * width > Word(len(states)):
                return FULL
            for k in range(picked):
                state = table.picked[k]
                key = layer[state] + added | ored
                clash = (key + caps) & guards | ~(key + lifts) & needed
                key = states[end] = key & lasting
                mixed = key * MIX
                for w in range(ONE, words):
                    clash |= (layer[state + w] & moves.asked[move, w]) ^ moves.wanted[move, w]
                    key = layer[state + w] + moves.added[move, w] | moves.ored[move, w]
                    clash |= (key + moves.caps[w]) & moves.guards[w]
                    clash |= ~(key + moves.lifts[w]) & moves.needed[w]
                    key = states[end + w] = key & ~moves.ended[w]
                    mixed = ((mixed >> Word(29)) ^ mixed ^ key) * MIX
                if clash:
                    continue
                twin = _place_of(table, end, words, mixed)
                kept = Word(twin == end) - ONE
                end += width & ~kept
                carry = ZERO
                for w in range(words, width):
                    partial = (states[twin + w] & kept) + carry
                    total = states[twin + w] = partial + layer[state + w]
                    carry = Word((partial < carry) | (total < partial))
                if carry:
                    return CARRY
    return int(np.int64(end))
