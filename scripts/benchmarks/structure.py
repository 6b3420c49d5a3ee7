"""Puzzles whose structure has a method of its own: planar boards, frames, colours and values.

Peer by path: `backtracker`, a program that takes the path of a framed tile list and prints the
number of its solutions with one corner tile fixed. xcover comes with the extra `benchmark`.
All work is on one core, with the kernels compiled.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import tilewright as tw
from benchmarks import Peers, Process, Row, alone, budget, command, race, timed

FRAMED = """
0011 0012 0022 0031 0142 0151 0153 0173 0183 0241 0243 0261 0272 0273 0281 0342 0352 0371
0382 0383 4466 4468 4547 4556 4677 4756 4765 4778 4878 5557 5568 5657 5668 6688 6788 6878
"""
WORDS = """
OTTER BADGER WEASEL RABBIT BEAVER MARTEN FERRET SHREW MOUSE STOAT
HORSE SHEEP GOOSE RAVEN HERON SWIFT ROBIN TROUT PERCH ADDER
"""
VALUES = dict(zip("FILNPTUVWXYZ", [53, 41, 47, 59, 31, 61, 67, 43, 71, 97, 37, 73], strict=True))
HOLED = """
region.wkt = "POLYGON ((0 0, 100 0, 100 100, 0 100, 0 0), (30 40, 50 40, 50 60, 30 60, 30 40))"
pieces = [{ set = "dominoes", count = "any" }]
"""
XCOVER = """
import sys, xcover, xcover.io
options, primary, secondary, coloured = xcover.io.read_xcover_from_file(sys.argv[1])
print(next(xcover.covers(options, primary, secondary, coloured)))
"""


def measure(peers: Peers) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from planar(folder)
        yield from framed(folder / "framed.txt", peers.get("backtracker"))
        yield from word_search(folder / "words.dlx")
        yield valued(folder / "valued.toml")


def whole(*arguments: object, repeats: int = 1) -> Process:
    """The quickest of some runs of a command, start-up included."""
    return min(command(*map(str, arguments), "--workers", "1") for _ in range(repeats))


def planar(folder: Path) -> Iterator[Row]:
    (holed := folder / "holed.toml").write_text(HOLED)
    commands = {
        "count dominoes in 64×64": ("count", "dominoes:width=64:height=64"),
        "count lozenges in a hexagon of side 30": ("count", "lozenges:a=30:b=30:c=30"),
        "draw from the Aztec diamond of order 100": (
            "solve",
            "aztec-diamond:order=100",
            "--random",
        ),
        "draw from 100×100 with a hole": ("solve", holed, "--random"),
    }
    runs = {work: whole(*arguments) for work, arguments in commands.items()}
    for work, run in runs.items():
        yield budget(work, run.seconds, 10)
    yield budget("the most memory of those", max(r.megabytes for r in runs.values()), 2000, "MB")


def framed(path: Path, backtracker: Path | None) -> Iterator[Row]:
    tiles = (" ".join(tile) for tile in FRAMED.split())
    path.write_text("\n".join(["6x6", "match: equal", "border: 0", *tiles, ""]))
    ours, count = timed(partial(tw.count, path, distinct=True, workers=1), repeats=4)
    assert count == 101, count
    theirs = None
    if backtracker:
        run = partial(subprocess.run, [backtracker, path], capture_output=True, check=True)
        theirs, done = timed(run, repeats=3)
        assert int(done.stdout) == count
    yield race("a framed 6×6 edge puzzle, distinct", ours, "a backtracker in C", theirs, 1)
    started = whole("count", path, "--distinct", repeats=2).seconds
    yield race("the same, as a whole command", started, "a backtracker in C", theirs, None)


def word_search(path: Path, side: int = 15) -> Iterator[Row]:
    cells = list(product(range(side), repeat=2))
    steps = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
    lines = [" ".join([*WORDS.split(), "|", *(f"r{y}c{x}" for y, x in cells)])]
    for word, (y, x), (dx, dy) in product(WORDS.split(), cells, steps):
        if 0 <= x + dx * (len(word) - 1) < side and 0 <= y + dy * (len(word) - 1) < side:
            marks = (f"r{y + dy * k}c{x + dx * k}:{letter}" for k, letter in enumerate(word))
            lines.append(" ".join([word, *marks]))
    path.write_text("\n".join([*lines, ""]))
    ours, theirs = whole("solve", path, repeats=3).seconds, None
    if find_spec("xcover"):
        theirs = min(alone(XCOVER, str(path)).seconds for _ in range(3))
    yield race("20 words in 15×15, as a whole command", ours, "xcover", theirs, 1)


def valued(path: Path) -> Row:
    pieces = (
        f'{{ set = "pentominoes", only = ["{name}"], cost = {value} }}'
        for name, value in VALUES.items()
    )
    path.write_text(
        f'goal = "max-value"\nregion.rectangle = [7, 7]\npieces = [{", ".join(pieces)}]'
    )
    result = tw.solve(path, workers=1, time_limit=120)
    assert (result.status, result.objective) == ("optimal", 571)
    return budget("prove the most valuable pentominoes in 7×7", whole("solve", path).seconds, 30)
