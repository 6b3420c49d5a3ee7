"""What a view's pattern says about the boundary there, worked out once and remembered."""

import math
from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ONE, ZERO, lowest, popcount
from tilewright.solvers.compiled.compiling import called, inlined
from tilewright.solvers.guided.board import SCALES, Board, Viewing
from tilewright.solvers.guided.scores import FEATURE_BITS, GRADES

MEMO_BITS, CACHE_BITS, OPENING_BITS = 20, 18, 17
OPENING_ROWS = 2**21
NO_SITE = 2**15 - 1
CHOICES, KIND, FEATURES = range(3)
"""The columns of `Known.facts`: the fewest entries that the view leaves any of its free home
cells (`NO_SITE` if it has none), that cell's kind, then the numbers of the pattern's features."""
FEATURE_COUNT = len(SCALES) + 2
UNIT = 512
"""Compiled code holds scores as whole multiples of one over this."""
DEAD = -(2**15)
"""The worth of a pattern with a cell that nothing covers."""
SHAPE, STEP, KILLER, OLDER_KILLER = range(4)
"""The columns of `Openings.moves`: the shape, the step from the site, and the last two views that
ruled the move out, as rows of `Shapes.step`. Positions that follow each other are much alike, so
those two are tested first."""

_BYTE = np.uint64(255)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Openings(NamedTuple):
    """For the pattern of a site, the moves that suit it, by any piece."""

    keys: np.ndarray
    """A hash table of patterns, each plus one."""
    spans: np.ndarray
    """Beside each key, where its rows of the next two arrays begin and end."""
    pieces: np.ndarray
    moves: np.ndarray
    held: np.ndarray
    """How many keys, and how many rows."""


class Known(NamedTuple):
    keys: np.ndarray
    """A hash table of patterns, each plus one. It is emptied when half full."""
    facts: np.ndarray
    held: np.ndarray


class Memo(NamedTuple):
    known: Known
    verdicts: np.ndarray
    """A cache. A *verdict* is one word: a pattern's worth, its `CHOICES`, and part of its hash, the
    *tag*. Two patterns with one tag are rare. A move is then scored wrongly, but no illegal move is
    ever allowed."""
    openings: Openings

    @staticmethod
    def on(board: Board) -> "Memo":
        rows = OPENING_ROWS + board.entries.shape.shape[1]
        openings = Openings(
            np.zeros(2**OPENING_BITS, dtype=np.uint64),
            np.zeros((2**OPENING_BITS, 2), dtype=np.uint32),
            np.zeros(rows, dtype=np.uint32),
            np.zeros((rows, 4), dtype=np.int32),
            np.zeros(2, dtype=np.int64),
        )
        known = Known(
            np.zeros(2**MEMO_BITS, dtype=np.uint64),
            np.zeros((2**MEMO_BITS, FEATURES + FEATURE_COUNT), dtype=np.int32),
            np.zeros(1, dtype=np.int64),
        )
        return Memo(known, np.zeros(2**CACHE_BITS, dtype=np.int64), openings)


@inlined
def worth_of(verdict: int) -> int:
    return verdict >> 48


@inlined
def choices_of(verdict: int) -> int:
    return verdict >> 32 & 0xFFFF


@inlined
def tag_of(verdict: int) -> int:
    return verdict & 0xFFFFFFFF


@inlined
def mixed(word: np.uint64) -> np.uint64:
    word = (word ^ word >> np.uint64(31)) * _SPREAD
    return (word ^ word >> np.uint64(29)) * _SPREAD


@inlined
def slot_and_tag(pattern: np.uint64) -> tuple[np.uint64, np.int64]:
    hashed = pattern * _SPREAD
    tag = np.int64(np.uint32(hashed >> np.uint64(32 - CACHE_BITS))) | 1
    return hashed >> np.uint64(64 - CACHE_BITS), tag


@inlined
def verdict_on(board: Board, memo: Memo, weights: np.ndarray, pattern: np.uint64) -> int:
    """Clear `memo.verdicts` when the weights change."""
    slot, tag = slot_and_tag(pattern)
    if tag_of(memo.verdicts[slot]) != tag:
        memo.verdicts[slot] = (
            _judged(board.viewing, board.entries.clear, memo.known, weights, pattern) | tag
        )
    return int(memo.verdicts[slot])


@called
def _judged(
    view: Viewing, clear: np.ndarray, known: Known, weights: np.ndarray, pattern: np.uint64
) -> int:
    """A verdict without its tag."""
    facts, total = known.facts[recall(view, clear, known, pattern)], 0.0
    for i in range(FEATURES, FEATURES + FEATURE_COUNT):
        total += weights[facts[i]]
    worth = min(max(int(UNIT * total), DEAD + 1), -DEAD - 1) if facts[CHOICES] else DEAD
    return int(worth << 48 | facts[CHOICES] << 32)


@called
def recall(view: Viewing, clear: np.ndarray, known: Known, pattern: np.uint64) -> np.uint64:
    """The row of `known.facts` for a pattern. It holds until the next call."""
    if 2 * known.held[0] > len(known.keys):
        known.keys[:], known.held[0] = ZERO, 0
    row = _row(known.keys, pattern)
    if not known.keys[row]:
        known.keys[row] = pattern + ONE
        known.held[0] += 1
        _work_out_facts(view, clear, pattern, known.facts[row])
    return row


@inlined
def opening(board: Board, memo: Memo, weights: np.ndarray, pattern: np.uint64) -> tuple[int, int]:
    """The rows of `memo.openings` that cover this view's tightest cell, and leave it alive."""
    openings, entries = memo.openings, board.entries
    if 2 * openings.held[0] > len(openings.keys) or openings.held[1] > OPENING_ROWS:
        openings.keys[:], openings.held[:] = ZERO, 0
    row = _row(openings.keys, pattern)
    if not openings.keys[row]:
        kind = memo.known.facts[recall(board.viewing, entries.clear, memo.known, pattern), KIND]
        end = openings.held[1]
        for word in range(entries.clear.shape[-1]):
            bits = _fitting(entries.clear, kind, pattern, word)
            while bits:
                entry = 64 * word + lowest(bits)
                bits &= bits - ONE
                after = pattern | entries.cells[kind, entry]
                shape, move = entries.shape[kind, entry], openings.moves[end]
                move[SHAPE], move[STEP] = shape, entries.step[kind, entry]
                move[KILLER] = move[OLDER_KILLER] = board.shapes.start[shape]
                openings.pieces[end] = board.shapes.piece[shape]
                end += worth_of(verdict_on(board, memo, weights, after)) != DEAD
        openings.keys[row] = pattern + ONE
        openings.spans[row, 0], openings.spans[row, 1] = openings.held[1], end
        openings.held[0], openings.held[1] = openings.held[0] + 1, end
    return openings.spans[row, 0], openings.spans[row, 1]


@inlined
def _row(keys: np.ndarray, pattern: np.uint64) -> np.uint64:
    """The row of a hash table that holds a pattern, or else the empty one where it belongs."""
    last = np.uint64(len(keys) - 1)
    row = mixed(pattern) >> np.uint64(32) & last
    while keys[row] and keys[row] != pattern + ONE:
        row = row + ONE & last
    return row


@inlined
def _fitting(clear: np.ndarray, kind: int, pattern: np.uint64, word: int) -> np.uint64:
    """One word of the entries that avoid the filled cells of their home view."""
    bits = ~ZERO
    for i in range(8):
        byte, value = _byte_of(pattern, i, clear.shape[1])
        bits &= clear[kind, byte, value, np.uint64(word)]
    return bits


@inlined
def _byte_of(pattern: np.uint64, number: int, length: int) -> tuple[int, np.uint64]:
    """One of a pattern's `length` bytes, and its value. Past the end, it is the last one again.

    So a loop can always take eight. The compiler then unrolls it, and vectorises the loop around.
    """
    byte = min(number, length - 1)
    return byte, pattern >> np.uint64(8 * byte) & _BYTE


@inlined
def _work_out_facts(
    view: Viewing, clear: np.ndarray, pattern: np.uint64, facts: np.ndarray
) -> None:
    facts[:] = 0
    fewest, most_halvings, all_halvings = NO_SITE, 0.0, 0.0
    for kind in range(len(view.home)):
        if pattern & view.home[kind]:
            continue
        choices = 0
        for word in range(clear.shape[-1]):
            choices += popcount(_fitting(clear, kind, pattern, word))
        if not choices:
            return
        halvings = math.log2(64 * clear.shape[-1] / choices)
        all_halvings += halvings
        if fewest == NO_SITE or halvings > most_halvings:
            fewest, most_halvings, facts[KIND] = min(choices, NO_SITE - 1), halvings, kind
    facts[CHOICES] = fewest
    if pattern and fewest < NO_SITE:
        facts[FEATURES] = min(1 + int(2 * most_halvings), GRADES)
        facts[FEATURES + 1] = GRADES + min(1 + int(all_halvings), GRADES)
    for scale in range(len(view.scales)):
        facts[FEATURES + 2 + scale] = _feature(view, pattern, view.scales[scale])


@inlined
def _feature(view: Viewing, pattern: np.uint64, scale: np.uint64) -> int:
    """A number that the pattern shares with its turns and mirrors; 0 if it shows no boundary."""
    cut = pattern & scale
    least = cut
    if not cut or cut == scale:
        return 0
    for symmetry in range(np.uint64(view.images.shape[-1])):
        image = ZERO
        for i in range(8):
            byte, value = _byte_of(cut, i, len(view.images))
            image |= view.images[byte, value, symmetry]
        least = min(least, image)
    number = np.int64(mixed(least + mixed(scale)) >> np.uint64(64 - FEATURE_BITS))
    return max(2 * GRADES + 1, int(number))
