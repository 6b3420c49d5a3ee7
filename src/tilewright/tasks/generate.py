"""Random edge puzzles that have exactly one distinct solution."""

import math
import random
import string
from itertools import accumulate

from tilewright.errors import InputError
from tilewright.limits import require
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.edges.tile import BOTTOM, RIGHT, Tile
from tilewright.tasks.solve.calls import solve

LETTERS = string.ascii_lowercase
ATTEMPTS = 300
# Natural logarithms of the nodes that a search is expected to take.
QUICK, LONGEST = math.log(5e6), math.log(2e9)


def random_tiles(
    rows: int = 3, columns: int | None = None, *, pairs: int | None = None, seed: int = 0
) -> EdgePuzzle:
    """A shuffled edge puzzle that is proved to have one solution, but for turning the board.

    Args:
        rows: The board's rows.
        columns: Its columns. Left out, the board is square.
        pairs: How many letters the sides have. Fewer make a harder puzzle. Left out, it is the
            fewest that leave the proof quick.
        seed: The same seed gives the same tiles.

    Example:
        >>> tw.count(tw.random_tiles(3, seed=1), distinct=True)
        1
    """
    columns = rows if columns is None else columns
    if min(rows, columns) < 1 or rows * columns < 2:
        raise InputError(f"a board needs at least two places, and {rows}x{columns} has not")
    require("max_pieces", rows * columns, "there would be {} tiles")
    pairs = _pairs(rows, columns, pairs)
    chance = random.Random(seed)
    name = f"random-tiles:rows={rows}:columns={columns}:pairs={pairs}:seed={seed}"
    for _ in range(ATTEMPTS):
        puzzle = EdgePuzzle(_shuffled(rows, columns, pairs, chance), rows, columns, name=name)
        result = solve(puzzle, solver="search", distinct=True, limit=2)
        if result.complete and len(result.tilings) == 1:
            return puzzle
    raise InputError(f"{ATTEMPTS} tries each had several solutions; give more pairs than {pairs}")


def _pairs(rows: int, columns: int, given: int | None) -> int:
    if given is not None and not 1 <= given <= len(LETTERS):
        raise InputError(f"pairs must be from 1 to {len(LETTERS)}, not {given}")
    trees = {pairs: _tree(rows, columns, pairs) for pairs in range(2, len(LETTERS) + 1)}
    # Beyond a few chance solutions, a set without any is too rare to find.
    workable = [p for p, tree in trees.items() if tree[-1] <= math.log(8) and max(tree) <= LONGEST]
    if not workable:
        raise InputError(f"a {rows}x{columns} board is too large to prove its solution unique")
    if given is None:
        quick = (p for p in workable if max(trees[p]) <= QUICK and trees[p][-1] <= math.log(2))
        return next(quick, workable[-1])
    if given not in workable:
        raise InputError(
            f"on a {rows}x{columns} board, a provably unique solution takes "
            f"at least {workable[0]} pairs, not {given}"
        )
    return given


def _tree(rows: int, columns: int, pairs: int) -> list[float]:
    """The logarithm of the ways to fill each part of a growing square with random tiles."""
    places = sorted((max(x, y), y, x) for y in range(rows) for x in range(columns))
    return list(
        accumulate(
            math.log(4 * (len(places) - laid)) - (bool(x) + bool(y)) * math.log(2 * pairs)
            for laid, (_, y, x) in enumerate(places)
        )
    )


def _shuffled(rows: int, columns: int, pairs: int, chance: random.Random) -> list[Tile]:
    # Of Random's methods, only random() is promised to repeat in every version of Python.
    def below(count: int) -> int:
        return int(chance.random() * count)

    labels = LETTERS[:pairs] + LETTERS[:pairs].upper()
    solved: list[Tile] = []
    for place in range(rows * columns):
        top, right, bottom, left = (labels[below(len(labels))] for _ in range(4))
        if place >= columns:
            top = solved[place - columns].sides[BOTTOM].swapcase()
        if place % columns:
            left = solved[-1].sides[RIGHT].swapcase()
        solved.append(Tile((top, right, bottom, left)))
    return [Tile(tile.shows(below(4))) for tile in sorted(solved, key=lambda _: chance.random())]
