"""Easier forms of a puzzle that has no tiling, which show what stands in the way."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tilewright.errors import printable
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.piece import MOVES, Piece
from tilewright.puzzle.rules.rule import Rule
from tilewright.puzzle.statement import Puzzle

TURNED = "pieces may be turned"
MIRRORED = "pieces may be mirrored"


def looser_puzzles(
    stated: Puzzle, rules: Sequence[Rule], region_has_colours: bool
) -> Iterator[tuple[str, Puzzle]]:
    """Each change in words, with the puzzle that it makes. None of them has an objective."""
    goal = "cover" if GOALS[stated.goal].covers else "pack"
    puzzle = replace(stated, goal=goal, pieces=_counted(stated))
    yield from _freer_moves(puzzle)
    if puzzle.symmetry:
        yield "no symmetry is required", replace(puzzle, symmetry=())
    for number, rule in enumerate(rules):
        others = [*puzzle.rules[:number], *puzzle.rules[number + 1 :]]
        yield f"the rule {printable(str(rule))} is dropped", replace(puzzle, rules=others)
    if region_has_colours:
        yield "the region has no colours", replace(puzzle, colours="#")
    if any(piece.sides is not None for piece in puzzle.pieces):
        plain = [replace(piece, sides=None) for piece in puzzle.pieces]
        yield "sides need not match", replace(puzzle, pieces=plain)


def partial_covers(puzzle: Puzzle) -> Puzzle:
    """The puzzle of covering the most cells, in which no piece is owed."""
    pieces = _counted(puzzle, least=0)
    return replace(puzzle, goal="max-area", symmetry=(), rules=(), pieces=pieces)


def _freer_moves(puzzle: Puzzle) -> Iterator[tuple[str, Puzzle]]:
    """Letting pieces turn, and then flip, wherever that gives them more orientations."""
    known = _orientations(puzzle)
    for moves, change in ("turn", TURNED), ("flip", MIRRORED):
        pieces = [
            replace(piece, moves=min(piece.moves or str(puzzle.moves), moves, key=MOVES.index))
            for piece in puzzle.pieces
        ]
        freer = replace(puzzle, moves=moves, pieces=pieces)
        if _orientations(freer) > known:
            known = _orientations(freer)
            yield change, freer


def _orientations(puzzle: Puzzle) -> int:
    return int((puzzle.looks.look >= 0).sum())


def _counted(puzzle: Puzzle, least: int | None = None) -> list[Piece]:
    """The pieces with their counts spelt out, so that another goal does not change them."""
    counts = [
        (int(lo) if least is None else least, "any" if hi == math.inf else int(hi))
        for lo, hi in puzzle.counts.tolist()
    ]
    return [
        piece if piece.fixed else replace(piece, count=count)
        for piece, count in zip(puzzle.pieces, counts, strict=True)
    ]
