"""Dissections off the lattice, on one core: the Stomachion, glued tangrams and shards."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import shapely

import tilewright as tw
from benchmarks import Peers, Row, alone, budget, command, timed

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from dissections import BREAKS, disc, glued_figure, rounded, shards

FIGURES, BROKEN = 500, 10
ONE_FIGURE = """
import sys, time, shapely, tilewright as tw
tans = tw.piece_set("tangram")
for line in open(sys.argv[1]):
    start = time.perf_counter()
    solved = tw.solve(tw.Puzzle(shapely.from_wkt(line), tans, "free"), workers=1).tiling
    print(time.perf_counter() - start if solved else "inf")
"""


def measure(peers: Peers) -> Iterator[Row]:
    board = tw.rectangle(7, 5)
    tw.solve(tw.Puzzle(board, shards(board, 30, 0, "cuts from corners"), "free"))  # compiles
    for flags in (), ("--distinct",):
        seconds = command("count", "stomachion", "--workers", "1", *flags).seconds
        yield budget(" ".join(["`count stomachion", *flags]) + "`", seconds, 10)
    yield from _model()
    yield from _glued()
    yield from _shards()
    huge = disc(1_000_000)
    yield budget("a million vertices, refused", timed(partial(_refused, huge))[0], 2)
    square = tw.rectangle(8**0.5, 8**0.5)
    yield budget("a tolerance of 1, refused", timed(partial(_refused, square, tolerance=1))[0], 2)


def _model() -> Iterator[Row]:
    seconds, model = timed(lambda: tw.build("stomachion"))
    yield Row(f"build its model of {model.variables} variables", f"{seconds:.3g} s")
    seconds, count = timed(lambda: tw.count(model, workers=1, solver="search"))
    assert count == 17_152
    yield Row("count that model by `search`", f"{seconds:.3g} s")


def _glued() -> Iterator[Row]:
    """In a fresh process, as a user's script would be: the first figure bears the imports."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "figures.wkt")
        path.write_text("".join(f"{glued_figure(seed).wkt}\n" for seed in range(FIGURES)))
        seconds = list(map(float, alone(ONE_FIGURE, str(path)).output.split()))
    yield budget(f"{FIGURES} glued tangrams, median", statistics.median(seconds), 0.1)
    yield budget("the same, worst", max(seconds), 2)


def _shards() -> Iterator[Row]:
    region = tw.rectangle(10, 6)
    for how in BREAKS:
        seconds = []
        for seed in range(BROKEN):
            pieces = [rounded(shard, 4) for shard in shards(region, 30, seed, how)]
            puzzle = tw.Puzzle(region, pieces, "free")
            spent, result = timed(partial(tw.solve, puzzle, workers=1, time_limit=20))
            seconds.append(spent if result.tiling else float("inf"))
        yield budget(f"30 shards by {how}, worst of {BROKEN}", max(seconds), 10)


def _refused(region: shapely.Geometry, **keywords: float) -> None:
    try:
        tw.Puzzle(region, tw.piece_set("tangram"), **keywords)
    except tw.InputError:
        return
    raise AssertionError("it was not refused")
