"""One repeated shape: the solver `sat` against the other solvers, and what `auto` makes of it."""

import math
from collections.abc import Iterator
from dataclasses import replace

import shapely

import tilewright as tw
from benchmarks import Peers, Row, timed

PATIENCE = 6
RIVALS = "search", "cpsat", "highs"
DOMINO, V, T, Y, Y_HEXOMINO = "##", "#.\n##", "###\n.#.", "####\n.#..", "#####\n.#..."
FRAME = tw.rectangle(36, 36) - shapely.box(12, 12, 22, 22)
N_PENTACUBE = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0), (3, 1, 0)]


def copies(shape: object, region: object, lattice: str = "square", **rule: int) -> tw.Puzzle:
    return tw.Puzzle(region, [tw.Piece(shape, count="any")], lattice, rules=[rule] if rule else [])


PUZZLES = {
    "Y pentominoes in 15×15": (lambda: copies(Y, tw.rectangle(15, 15)), "solved"),
    "Y hexominoes in 23×24": (lambda: copies(Y_HEXOMINO, tw.rectangle(23, 24)), "solved"),
    "Y hexominoes in 18×24": (lambda: copies(Y_HEXOMINO, tw.rectangle(18, 24)), "infeasible"),
    "T tetrominoes in 40×40": (lambda: copies(T, tw.rectangle(40, 40)), "solved"),
    "T tetrominoes in a frame": (lambda: copies(T, FRAME), "infeasible"),
    "L-trominoes in 18×18, `meet = 3`": (
        lambda: copies(V, tw.rectangle(18, 18), meet=3),
        "infeasible",
    ),
    "dominoes in 20×20, `longest_joint = 4`": (
        lambda: copies(DOMINO, tw.rectangle(20, 20), longest_joint=4),
        "infeasible",
    ),
    "N pentacubes in 5×5×5": (lambda: copies(N_PENTACUBE, tw.box(5, 5, 5), "cube"), "solved"),
}


def measure(peers: Peers) -> Iterator[Row]:
    for kernel in "bitboard", "dense", "sparse":  # so that compiling is not timed
        tw.count("pentominoes:width=20:height=3", solver="search", options={"kernel": kernel})
    for name, (make, status) in PUZZLES.items():
        model = tw.build(make())
        ours, auto, *rivals = (_run(model, solver, status) for solver in ("sat", "auto", *RIVALS))
        best = min(seconds for seconds, _ in rivals)
        yield Row(
            name if status == "solved" else f"{name}: no tiling",
            f"{_shown(*ours)}; auto: {_shown(*auto)}",
            ", ".join(_shown(*rival) for rival in rivals),
            _ratio(ours[0], best),
        )


def _run(model: tw.Model, solver: str, status: str) -> tuple[float, str]:
    seconds, result = timed(lambda: tw.solve(replace(model), solver=solver, time_limit=PATIENCE))
    if not result.complete:
        return math.inf, solver
    assert result.status == status
    return seconds, result.solver or solver


def _ratio(ours: float, theirs: float) -> str:
    if ours == math.inf:
        return ""
    return f"over {PATIENCE / ours:.2g}×" if theirs == math.inf else f"{theirs / ours:.2g}×"


def _shown(seconds: float, solver: str) -> str:
    return f"{solver} {seconds:.2g} s" if seconds < math.inf else f"{solver} over {PATIENCE} s"
