"""Large floors under rules, and mosaics: `auto` on one core, against a backend on the whole."""

import json
from collections.abc import Iterator
from typing import Any

from benchmarks import Peers, Row, alone, budget, race

SOLVE = """
import json, sys, tilewright as tw
result = tw.solve(sys.argv[1], solver=sys.argv[2], workers=1, time_limit=float(sys.argv[3]))
print(json.dumps(result.fields()))
"""
SECONDS = 60


def measure(peers: Peers) -> Iterator[Row]:
    yield from _against("patio", "cpsat", 2)
    yield from _against("mosaic", "highs", 5)
    large = "patio:scale=10:longest_joint=14"
    seconds, megabytes, result = _solved(large, "auto")
    yield budget(f"`{large}`, {result['status']}", seconds, SECONDS)
    yield budget("the same, in its largest process", megabytes, 2000, "MB")
    ours, theirs = (_gap(_solved("mosaic:side=128", solver)[2]) for solver in ("auto", "highs"))
    row = budget(f"`mosaic:side=128`: above its bound after {SECONDS} s", ours, 1, "%")
    yield row._replace(peer=f"highs {theirs:.3g} %")


def _against(puzzle: str, peer: str, most: float) -> Iterator[Row]:
    (ours, _, result), (theirs, _, other) = (_solved(puzzle, solver) for solver in ("auto", peer))
    row = race(f"`{puzzle}`, {result['status']}", ours, f"{peer}, {other['status']},", theirs, None)
    yield row._replace(target=budget("", ours, most).target)


def _solved(puzzle: str, solver: str) -> tuple[float, float, dict[str, Any]]:
    """The time includes Python's start."""
    seconds, megabytes, output = alone(SOLVE, puzzle, solver, str(SECONDS))
    return seconds, megabytes, json.loads(output)


def _gap(result: dict[str, Any]) -> float:
    if result["objective"] is None or not result["bound"]:
        return float("inf")
    return float(100 * (result["objective"] / result["bound"] - 1))
