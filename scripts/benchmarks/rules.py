"""What rules and joins cost a count, and how fast rows are added."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

import tilewright as tw
from benchmarks import Peers, Row, budget, timed

RULES = (
    {"on_border": "all"},
    {"off_border": ["I"]},
    {"meet": 3},
    {"fault_free": True},
    {"touch": ["I", "X"]},
    {"apart": ["U", "X"]},
    {"apart": ["U", "X"], "corners": True},
    {"zone": {"cells": [[0, 0]]}, "pieces": ["P"]},
)


def measure(peers: Peers) -> Iterator[Row]:
    pentominoes = tw.load("pentominoes")
    for rule in RULES:
        plain, seconds = (_count(pentominoes, rules=rules) for rules in ([], [rule]))
        row = budget(f"count 6×10 pentominoes, `{', '.join(rule)}`", seconds / plain, 3, "×")
        yield row._replace(ours=f"{seconds:.3g} s", peer=f"without, {plain:.3g} s", ratio=row.ours)
    torus = _count(tw.load("dominoes", width=10, height=10), wrap="xy")
    yield budget("count dominoes on the 10×10 torus", torus, 5)
    yield budget("count tatami rooms of 30×30", _count(tw.load("tatami", width=30, height=30)), 5)
    model = tw.build("dominoes:width=225:height=225")
    rows = sparse.random_array((10_000, model.variables), density=2e-4, rng=0, data_sampler=_ones)
    seconds, _ = timed(lambda: model.constrain(rows, at_most=1).rows, 3)
    yield budget(f"add 10,000 rows to {model.variables:,} columns", seconds, 1)


def _count(puzzle: tw.Puzzle, **changes: object) -> float:
    """Stating the puzzle and building its model are included."""
    return timed(lambda: tw.count(replace(puzzle, **changes), workers=1), 3)[0]


def _ones(size: int) -> np.ndarray:
    return np.ones(size, dtype=int)
