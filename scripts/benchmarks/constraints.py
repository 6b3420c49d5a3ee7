"""What one more row costs, and what `auto` costs beside the solver that it ends up with."""

from collections.abc import Iterator
from dataclasses import replace

import tilewright as tw
from benchmarks import Peers, Row, budget, command, timed


def measure(peers: Peers) -> Iterator[Row]:
    for name, repeats in (
        ("partridge:n=8", 1),
        ("random-tiles:rows=5:columns=5:pairs=5", 7),
        ("pentominoes", 7),
    ):
        model = tw.build(name)
        used = model.columns(tw.solve(model, solver="search").tiling.table)[-1]
        fewer_model = model.constrain([used], at_most=0)
        runs = [(_count(model), _count(fewer_model)) for _ in range(repeats)]
        (plain, every), (seconds, fewer) = map(min, zip(*runs, strict=True))
        assert fewer < every
        row = budget(f"count `{name}`, one placement forbidden", seconds / plain, 1.2, "×")
        yield row._replace(ours=f"{seconds:.3g} s", peer=f"without, {plain:.3g} s", ratio=row.ours)
    named, auto = (
        min(command("solve", "boomerang", "--solver", solver).seconds for _ in range(3))
        for solver in ("guided", "auto")
    )
    yield budget(
        f"`solve boomerang` by `auto`, beyond the {named:.2g} s of `guided`", auto - named, 2
    )


def _count(model: tw.Model) -> tuple[float, int]:
    """A copy is counted each time, so that its symmetry is found afresh."""
    return timed(lambda: tw.count(replace(model), workers=1))
