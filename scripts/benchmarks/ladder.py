"""The guided search: its large puzzles, two ladders of ever fewer spare pieces, and Eternity.

To tune, run a part of it alone, from `scripts/`:

    python -m benchmarks.ladder spares --seconds 30 --option thrift=3
"""

import argparse
import itertools
import math
import statistics
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

import tilewright as tw
from benchmarks import Peers, Row
from tilewright.solvers.contract import Request
from tilewright.solvers.guided.board import Grid
from tilewright.solvers.guided.descent import Descent, DescentWorker
from tilewright.solvers.guided.driver import GuidedSearch
from tilewright.solvers.guided.record import Tally
from tilewright.solvers.guided.score_file import ScoreHeader
from tilewright.solvers.guided.tuning import Tuning
from tilewright.stopping import Stopped, StopToken, Stopwatch

Options = Mapping[str, str]

SIDES = (5, 6, 7, 9, 12)
"""A hexagon of side s has the area of s² Eternity pieces."""
SPARES, SEEDS = (32, 16, 12, 8, 6), 9
LESSONS = 200
TARGET = 205
WIDTHS = (5_000, 20_000, 100_000, 500_000, 2_000_000, 8_000_000, 20_000_000)
DESIGN_WIDTH = 10_000
DESIGNS = {
    "the whole judge": {},
    "the same, with other seeds": {},
    "without pairs": {"pairing": 0},
    "without pairs or outlooks": {"pairing": 0, "foresight": 0},
    "without pairs, at one site": {"pairing": 0, "sites": 1},
}


class Run(NamedTuple):
    placed: int
    """The pieces in the best tiling, whole or partial, once verified."""
    solved: bool
    tally: Tally


def measure(peers: Peers) -> Iterator[Row]:
    _warm_up()
    yield from puzzles({})
    yield from rungs({})
    with learnt({}) as options:
        for part in spares, designs, widths, eternity:
            yield from part(options)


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


def spares(options: Options, seconds: float = 600, extras: Sequence[int] = SPARES) -> Iterator[Row]:
    """Eternity's own board, where some pieces come twice and any may be left over."""
    whole = tw.load("eternity")
    order = np.random.default_rng(0).permutation(len(whole.pieces))
    for extra in extras:
        pool = [
            replace(piece, count=(0, 1 + int(rank < extra)))
            for piece, rank in zip(whole.pieces, order, strict=True)
        ]
        model = tw.build(replace(whole, pieces=pool))
        runs = [_run(model, options, seconds, workers=1, seed=seed) for seed in range(SEEDS)]
        times = sorted(run.tally.seconds if run.solved else math.inf for run in runs)
        tally, solved = sum((run.tally for run in runs), Tally()), sum(run.solved for run in runs)
        median, least, most = map(_shown, (statistics.median(times), times[0], times[-1]))
        found, measured = _per(tally.seconds, solved), _per(tally.seconds, tally.expected)
        work = f"`eternity` with {extra} spares, {SEEDS} seeds, {seconds:g} s each"
        figures = f"median {median} ({least} to {most}); mean {found} s, measure {measured} s"
        yield Row(work, figures)


def designs(options: Options, seconds: float = 300) -> Iterator[Row]:
    """The judge without each of its terms. Many attempts of one width average out their luck."""
    attempts = _Attempts(options)
    for name, changes in DESIGNS.items():
        tallies = attempts.run(DESIGN_WIDTH, seconds, hands=1, **changes)
        yield Row(f"`eternity` at width {DESIGN_WIDTH:,}, {name}", _cost(tallies))


def widths(options: Options, seconds: float = 60) -> Iterator[Row]:
    """One beam on two cores. Each width has at least one attempt, and more while time remains."""
    attempts = _Attempts(options)
    for width in (width for width in WIDTHS if width <= attempts.tuning.width):
        watch = Stopwatch()
        tallies = attempts.run(width, seconds, hands=2)
        busy = sum(tally.seconds for tally in tallies) / watch.seconds
        yield Row(f"`eternity` at width {width:,}", f"{_cost(tallies)}; {busy:.1f} cores busy")


def eternity(options: Options, seconds: float = 300) -> Iterator[Row]:
    model = tw.build("eternity")
    for seed in range(2):
        placed, _, tally = _run(model, options, seconds, workers=2, seed=seed)
        figures = (
            f"{placed} pieces; {tally.nodes / tally.seconds:,.0f} positions a core-second; "
            f"{_per(tally.seconds / 3600, tally.expected)} core-hours a tiling"
        )
        target = f"≥ {TARGET} pieces: {'met' if placed >= TARGET else 'MISSED'}"
        yield Row(f"`eternity` for {seconds:g} s on 2 workers, seed {seed}", figures, target=target)


@contextmanager
def learnt(options: Options) -> Iterator[Options]:
    """The options with a file of Eternity's scores to load; it is made unless they name one."""
    if "load" in options:
        yield options
        return
    with tempfile.TemporaryDirectory() as folder:
        learning = {
            "save": f"{folder}/scores.npz",
            "lessons": str(LESSONS),
            "descents": str(LESSONS),
        }
        tw.solve("eternity", solver="guided", options={**options, **learning})
        yield {**options, "load": learning["save"]}


class _Attempts:
    """Attempts on Eternity at a chosen width, without the lessons and the widening of a run."""

    def __init__(self, options: Options) -> None:
        model, self.tuning = tw.build("eternity"), Tuning.read(options)
        grid = Grid(model)
        self._board = grid.board()
        self._scores, _ = ScoreHeader.of(model, grid).load(self.tuning.load, updating=False)
        self._seeds = itertools.count()

    def run(self, width: int, seconds: float, hands: int, **changes: float) -> list[Tally]:
        assert self._board
        worker = DescentWorker(self._board, replace(self.tuning, **changes))
        tallies: list[Tally] = []
        until = StopToken(seconds)
        while not tallies or not until.fired:
            descent = Descent.start(self._board, width, self._scores, [next(self._seeds)], [])
            descent.hands = hands
            tallies.append(worker(descent, math.inf).tally)
        return tallies


def _cost(tallies: list[Tally]) -> str:
    """Core-hours a tiling by the measure, with the standard error of the attempts' mean."""
    total = sum(tallies, Tally())
    figures = f"{_per(total.seconds / 3600, total.expected)} core-hours a tiling"
    if len(tallies) > 2 and total.expected:
        error = statistics.stdev(tally.expected for tally in tallies) * math.sqrt(len(tallies))
        figures += f" ± {error / total.expected:.0%}"
    return f"{figures} ({len(tallies)} attempts of {total.seconds / len(tallies):,.1f} s)"


def _per(time: float, tilings: float) -> str:
    return f"{float(f'{time / tilings:.2g}'):,g}" if tilings else "∞"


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


def _run(model: tw.Model, options: Options, seconds: float, workers: int, seed: int) -> Run:
    request = Request(stop=StopToken(seconds), workers=workers, options=options, seed=seed)
    guide = GuidedSearch(model, request)
    with suppress(Stopped):
        for _ in guide.run():
            pass
    assert guide.record
    tiling = model.puzzle.tiling(model.table[guide.record.best], partial=not guide.solved)
    return Run(len(tiling.placements), guide.solved, guide.record.tally)


def main() -> None:
    parts = {part.__name__: part for part in (puzzles, rungs, spares, designs, widths, eternity)}
    parser = argparse.ArgumentParser(description="Run one part of the guided search's benchmark.")
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seconds", type=float, help="the time limit of each run")
    parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--spares", type=int, nargs="+", help="the rungs of the part `spares`")
    arguments = parser.parse_args()
    options = dict(option.partition("=")[::2] for option in arguments.option)
    given = {"seconds": arguments.seconds, "extras": arguments.spares}
    _warm_up()
    from_scratch = arguments.part in ("puzzles", "rungs")
    with nullcontext(options) if from_scratch else learnt(options) as options:
        for row in parts[arguments.part](options, **{k: v for k, v in given.items() if v}):
            print(f"{row.work}: {row.ours}", flush=True)


if __name__ == "__main__":
    main()
