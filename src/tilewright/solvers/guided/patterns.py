"""What a view's pattern says about the boundary there, worked out once and remembered."""

import math
from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.bits import ONE, ZERO, lowest, popcount
from tilewright.solvers.compiled.compiling import called, inlined
from tilewright.solvers.guided.board import SCALES, Board, Entries, Viewing
from tilewright.solvers.guided.scores import FEATURE_BITS, GRADES

MEMO_BITS, CACHE_BITS = 20, 19
OPENINGS_WORDS = 2**20
NO_SITE = 2**15 - 1
CHOICES, KIND, FEATURES = range(3)
"""The columns of `Memo.facts`: the fewest entries that the view leaves any of its free home
cells (`NO_SITE` if it has none), that cell's kind, then the numbers of the pattern's features."""
FEATURE_COUNT = len(SCALES) + 2
UNIT = 512
"""Worths are whole multiples of one over this."""
DEAD = -(2**15)
"""The worth of a pattern with a cell that nothing covers."""

_BYTE = np.uint64(255)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Memo(NamedTuple):
    keys: np.ndarray
    """A hash table of patterns, each plus one. It is emptied when half full."""
    facts: np.ndarray
    held: np.ndarray
    worths: np.ndarray
    """A table small enough to stay in the processor's cache. Each word has a pattern's worth in
    its high half, and part of the pattern's hash, its *tag*, in the low half. Two patterns with
    one tag are rare. A move is then scored wrongly, but no illegal move is ever allowed."""
    choices: np.ndarray
    """For each slot of `worths`, the pattern's `CHOICES`."""
    openings: np.ndarray
    """A cache of the entries that suit a site's view. A row ends with its pattern, plus one."""
    scratch: np.ndarray

    @staticmethod
    def on(board: Board) -> "Memo":
        words = board.entries.clear.shape[-1]
        return Memo(
            np.zeros(2**MEMO_BITS, dtype=np.uint64),
            np.zeros((2**MEMO_BITS, FEATURES + FEATURE_COUNT), dtype=np.int32),
            np.zeros(1, dtype=np.int64),
            np.zeros(2**CACHE_BITS, dtype=np.int32),
            np.zeros(2**CACHE_BITS, dtype=np.int16),
            np.zeros((1 + min(2**14, OPENINGS_WORDS // words), words + 1), dtype=np.uint64),
            np.zeros(words, dtype=np.uint64),
        )


@inlined
def mixed(word: np.uint64) -> np.uint64:
    word = (word ^ word >> np.uint64(31)) * _SPREAD
    return (word ^ word >> np.uint64(29)) * _SPREAD


@inlined
def recall(board: Board, memo: Memo, pattern: np.uint64) -> np.uint64:
    """The row of `memo.facts` for a pattern. It holds until the next call."""
    keys, last = memo.keys, np.uint64(2**MEMO_BITS - 1)
    if 2 * memo.held[0] > len(keys):
        keys[:], memo.held[0] = ZERO, 0
    row = mixed(pattern) >> np.uint64(64 - MEMO_BITS)
    while keys[row] and keys[row] != pattern + ONE:
        row = row + ONE & last
    if not keys[row]:
        keys[row] = pattern + ONE
        memo.held[0] += 1
        _work_out_facts(board.viewing, board.entries, pattern, memo.scratch, memo.facts[row])
    return row


@inlined
def slot_and_tag(pattern: np.uint64) -> tuple[np.uint64, np.int64]:
    hashed = pattern * _SPREAD
    tag = np.int64(hashed >> np.uint64(48 - CACHE_BITS)) & 0xFFFF | 1
    return hashed >> np.uint64(64 - CACHE_BITS), tag


@inlined
def cache_slot(board: Board, memo: Memo, weights: np.ndarray, pattern: np.uint64) -> np.uint64:
    """The slot that now holds a pattern's worth. Clear `worths` when the weights change."""
    slot, tag = slot_and_tag(pattern)
    if memo.worths[slot] & 0xFFFF != tag:
        row, total = recall(board, memo, pattern), 0.0
        for i in range(FEATURES, FEATURES + FEATURE_COUNT):
            total += weights[np.uint32(memo.facts[row, i])]
        worth = min(max(int(UNIT * total), DEAD + 1), -DEAD - 1)
        memo.worths[slot] = (worth if memo.facts[row, CHOICES] else DEAD) << 16 | tag
        memo.choices[slot] = memo.facts[row, CHOICES]
    return slot


@inlined
def opening(
    board: Board, memo: Memo, weights: np.ndarray, pattern: np.uint64, kind: int
) -> np.uint64:
    """The row of `memo.openings` for this view, whose tightest cell is of this kind."""
    number = (mixed(pattern) >> np.uint64(32)) * np.uint64(len(memo.openings)) >> np.uint64(32)
    row = memo.openings[number]
    if row[-1] != pattern + ONE:
        row[-1] = pattern + ONE
        _fitting(board.entries, kind, pattern, row[:-1])
        for word in range(len(row) - 1):
            bits = row[word]
            while bits:
                bit = lowest(bits)
                bits &= bits - ONE
                after = pattern | board.entries.cells[kind, 64 * word + bit]
                if memo.worths[cache_slot(board, memo, weights, after)] >> 16 == DEAD:
                    row[word] ^= ONE << np.uint64(bit)
    return number


@inlined
def _fitting(entries: Entries, kind: int, pattern: np.uint64, kept: np.ndarray) -> None:
    """The entries that avoid the filled cells of their home view."""
    kept[:] = ~ZERO
    for byte in range(entries.clear.shape[1]):
        clear = entries.clear[kind, byte, pattern >> np.uint64(8 * byte) & _BYTE]
        for word in range(len(kept)):
            kept[word] &= clear[word]


@called
def _work_out_facts(
    view: Viewing, entries: Entries, pattern: np.uint64, kept: np.ndarray, facts: np.ndarray
) -> None:
    facts[:] = 0
    fewest, most_halvings, all_halvings = NO_SITE, 0.0, 0.0
    for kind in range(len(view.home)):
        if pattern & view.home[kind]:
            continue
        _fitting(entries, kind, pattern, kept)
        choices = 0
        for word in range(len(kept)):
            choices += popcount(kept[word])
        if not choices:
            return
        halvings = math.log2(entries.shape.shape[1] / choices)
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
    for symmetry in range(len(view.images)):
        image = ZERO
        for byte in range(view.images.shape[1]):
            image |= view.images[symmetry, byte, cut >> np.uint64(8 * byte) & _BYTE]
        least = min(least, image)
    number = np.int64(mixed(least + mixed(scale)) >> np.uint64(64 - FEATURE_BITS))
    return max(2 * GRADES + 1, int(number))
