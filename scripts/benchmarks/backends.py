"""Building, exporting and handing over large models, and the command line's start-up."""

import json
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import tilewright as tw
from benchmarks import Peers, Row, alone, budget, race, timed
from tilewright.solvers import registry
from tilewright.solvers.contract import Loaded, Request

ETERNITY = """
import json, sys, time
import tilewright as tw
build, export = tw.build, tw.export
start = time.perf_counter()
model = build("eternity")
built = time.perf_counter()
for path in sys.argv[1:]:
    export(model, path)
print(json.dumps([model.variables, built - start, time.perf_counter() - built]))
"""


def measure(peers: Peers) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.lp"
        columns, build, write = json.loads(alone(ETERNITY, str(path)).output)
        yield budget(f"build `eternity` ({columns:,} columns)", build, 5)
        yield budget("its peak memory", alone(ETERNITY).megabytes / 1000, 1.5, "GB")
        yield budget(f"write it as LP ({path.stat().st_size / 1e6:.0f} MB)", write, 30)

        model = tw.build("tortoise")
        ours, _ = timed(lambda: tw.export(model, path), repeats=3)
        theirs, _ = timed(lambda: model.to_pulp().writeLP(path))
        yield race("write `tortoise` as LP", ours, "PuLP", theirs, None)
    for solver in "highs", "cpsat":
        seconds = min(_handed_over(solver, model) for _ in range(3))
        yield budget(f"hand `tortoise` to `{solver}`, starting its process included", seconds, 1)
    program = Path(sysconfig.get_path("scripts")) / "tilewright"
    for arguments, most in (["solve", "t"], 1.5), (["--help"], 0.4):
        seconds, _ = timed(lambda given=arguments: _output(program, *given), repeats=5)
        yield budget(f"`tilewright {' '.join(arguments)}` from the shell", seconds, most)


def _handed_over(solver: str, model: tw.Model) -> float:
    start = time.perf_counter()
    with closing(registry.solver(solver).run(model, Request())) as events:
        next(event for event in events if isinstance(event, Loaded))
        return time.perf_counter() - start


def _output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout
