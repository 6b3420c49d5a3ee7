"""The guided search: its large puzzles, two ladders of ever fewer spare pieces, and Eternity.

To tune, run a part of it alone, from `scripts/`:

    python -m benchmarks.ladder spares --seconds 30 --option thrift=3
"""

import argparse
import math
import statistics
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely

import tilewright as tw
from benchmarks import Peers, Row
from tilewright.solvers.contract import Request
from tilewright.solvers.guided.driver import GuidedSearch
from tilewright.solvers.guided.record import Tally
from tilewright.stopping import Stopped, StopToken

Options = Mapping[str, str]

SIDES = (5, 6, 7, 9, 12)
"""A hexagon of side s has the area of s² Eternity pieces."""
SPARES = (32, 16, 8, 4, 2, 1, 0)
DESCENTS = 200
TARGET = 205
WELL_MEASURED, STEEPER = 10, 2


def measure(peers: Peers) -> Iterator[Row]:
    _warm_up()
    yield from puzzles({})
    yield from rungs({})
    yield from spares({})
    yield from eternity({})


def puzzles(options: Options, seconds: float = 120) -> Iterator[Row]:
    for name in "tortoise", "boomerang", "heptominoes", "octiamonds":
        model = tw.build(name)
        times = sorted(_seconds_to_solve(model, options, seconds, seed) for seed in range(5))
        figures = f"{times[2]:.2f} s ({times[0]:.2f} to {times[-1]:.2f})"
        yield Row(f"`{name}` by `guided`, processor time, median of 5 seeds", figures)


def rungs(options: Options, seconds: float = 15) -> Iterator[Row]:
    """Halve the spare pieces until a hexagon is not tiled in time."""
    pieces = list(tw.load("eternity").pieces)
    np.random.default_rng(0).shuffle(pieces)
    for side in SIDES:
        climbed, extra = [], len(pieces) - side**2
        while True:
            pool = [replace(piece, count=(0, 1)) for piece in pieces[: side**2 + extra]]
            model = tw.build(tw.Puzzle(_hexagon(side), pool, lattice="drafter"))
            taken = _seconds_to_solve(model, options, seconds)
            climbed.append(f"{extra}: {_shown(taken)}")
            if math.isinf(taken) or not extra:
                break
            extra //= 2
        work = f"{side**2} Eternity pieces in a hexagon, by spares, {seconds:g} s each"
        yield Row(work, "; ".join(climbed))


def spares(options: Options, seconds: float = 300) -> Iterator[Row]:
    """Eternity's own board, where some pieces come twice and any may be left over."""
    whole = tw.load("eternity")
    order = np.random.default_rng(0).permutation(len(whole.pieces))
    with tempfile.TemporaryDirectory() as folder:
        if "load" not in options:
            learning = {"save": f"{folder}/scores.npz", "descents": str(DESCENTS), "width": "600"}
            tw.solve(whole, solver="guided", options={**options, **learning})
            options = {**options, "load": learning["save"]}
        for extra in SPARES:
            pool = [
                replace(piece, count=(0, 1 + int(rank < extra)))
                for piece, rank in zip(whole.pieces, order, strict=True)
            ]
            model = tw.build(replace(whole, pieces=pool))
            times = [_seconds_to_solve(model, options, seconds, seed) for seed in range(3)]
            work = f"`eternity` with {extra} spares and learnt scores, 3 seeds, {seconds:g} s each"
            yield Row(work, "; ".join(map(_shown, sorted(times))))
            if math.isinf(statistics.median(times)):
                break


def eternity(options: Options, seconds: float = 600) -> Iterator[Row]:
    model = tw.build("eternity")
    whole = len(model.puzzle.names)
    placed, tally = _run(model, options, seconds, workers=2)
    target = f"≥ {TARGET}: {'met' if placed >= TARGET else 'MISSED'}"
    yield Row(f"most `eternity` pieces in {seconds:g} s on 2 workers", str(placed), target=target)
    hours = tally.seconds / 3600
    yield Row("positions a core-second", f"{tally.nodes / tally.seconds:,.0f}")
    reached = {
        least: sum(count for pieces, count in tally.reached.items() if pieces >= least)
        for least in range(whole - 6, whole)
    }
    for least, count in reached.items():
        work = f"endgames a core-hour that reach {least} without a gap"
        yield Row(work, f"{count / hours:,.0f} ({count:,} seen)")
    yield Row(f"core-hours to {whole}, extrapolated", extrapolated(reached, whole, hours))


def extrapolated(reached: Mapping[int, int], whole: int, hours: float) -> str:
    """Each further piece is taken to be rarer by the last well-measured ratio, times `STEEPER`."""
    seen = [(pieces, count) for pieces, count in reached.items() if count >= WELL_MEASURED]
    if len(seen) < 2:
        return "too few endgames to tell"
    (_, before), (last, count) = seen[-2:]
    steps = range(1, whole - last + 1)
    needed = hours / count * math.prod(before / count * STEEPER**step for step in steps)
    return f"about {float(f'{needed:.0e}'):,.0f}"


def _shown(seconds: float) -> str:
    return "not solved" if math.isinf(seconds) else f"{seconds:.1f} s"


def _warm_up() -> None:
    tw.solve("trinity", solver="guided")


def _hexagon(side: int) -> shapely.Polygon:
    angles = np.arange(6) * math.pi / 3
    return shapely.Polygon(side * np.column_stack([np.cos(angles), np.sin(angles)]))


def _seconds_to_solve(model: tw.Model, options: Options, seconds: float, seed: int = 0) -> float:
    result = tw.solve(
        model, solver="guided", options=options, time_limit=seconds, seed=seed, workers=1
    )
    return result.shards["seconds"] if result.status == "solved" and result.shards else math.inf


def _run(model: tw.Model, options: Options, seconds: float, workers: int) -> tuple[int, Tally]:
    """The pieces in the best tiling, whole or partial, once verified; and the work done."""
    request = Request(stop=StopToken(seconds), workers=workers, options=options)
    guide = GuidedSearch(model, request)
    with suppress(Stopped):
        for _ in guide.run():
            pass
    assert guide.record
    tiling = model.puzzle.tiling(model.table[guide.record.best], partial=not guide.solved)
    return len(tiling.placements), guide.record.tally


def main() -> None:
    parts = {part.__name__: part for part in (puzzles, rungs, spares, eternity)}
    parser = argparse.ArgumentParser(description="Run one part of the guided search's benchmark.")
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seconds", type=float, help="the time limit of each run")
    parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    options = dict(option.partition("=")[::2] for option in arguments.option)
    limit = {"seconds": arguments.seconds} if arguments.seconds else {}
    _warm_up()
    for row in parts[arguments.part](options, **limit):
        print(f"{row.work}: {row.ours}", flush=True)


if __name__ == "__main__":
    main()
