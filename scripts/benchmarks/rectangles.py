"""Pallets, knapsacks, cut lists and squares, on one core, against rectpack and PackingSolver.

    --peer packers=PYTHON   an interpreter that has rectpack and packingsolver (Python 3.12)
    --peer hopper=FOLDER    `HT2001a/json` of the repository Oscar-Oliveira/OR-Datasets

The environment variable PARTS may name some of the parts, as in `PARTS=pallets,sheets`.
"""

import json
import math
import os
import random
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import shapely

import tilewright as tw
from benchmarks import Peers, Row, budget, command, timed

PALLETS = [  # the pallet, the box, and the most boxes
    ((22, 16), (5, 3), 23),
    ((57, 44), (12, 5), 41),
    ((86, 82), (15, 11), 42),
    ((43, 26), (7, 3), 53),
    ((49, 28), (8, 3), 57),
    ((87, 47), (7, 6), 97),
    ((153, 100), (24, 7), 90),
    ((127, 85), (9, 8), 149),
    ((120, 114), (24, 18), 31),
    ((1200, 800), (365, 245), 9),
    ((1200, 800), (271, 201), 15),
    ((1200, 800), (208, 165), 27),
    ((1200, 1000), (233, 171), 29),
]
BEASLEY = {  # OR-Library's ngcut: the sheet, the optimum, and each item's size, copies and value
    3: ((10, 10), 247, "3 2 2 7; 7 2 3 20; 4 5 2 60; 4 1 2 9; 1 10 1 14; 8 4 1 79; 4 2 2 11; "
        "3 7 3 52; 6 2 3 13; 9 1 2 21"),
    6: ((15, 10), 289, "2 9 1 50; 10 2 3 29; 2 4 1 11; 2 8 2 30; 3 8 1 46; 4 1 1 7; 6 4 3 32; "
        "10 3 1 74; 11 2 1 48; 4 5 1 32"),
    8: ((20, 20), 834, "15 3 1 110; 6 6 3 93; 13 1 2 38; 8 7 2 144; 18 5 3 185; 12 4 1 78; "
        "8 3 1 25"),
    12: ((30, 30), 1865, "16 6 1 132; 24 1 3 29; 6 28 3 351; 8 23 3 275; 5 1 3 10; 6 26 2 259; "
         "2 30 2 110; 9 11 3 240; 4 30 1 265; 16 13 1 507"),
}  # fmt: skip

PEERS = """
import json, sys, time
sheet, items, many, seconds = json.load(sys.stdin)

def by_packingsolver():
    from packingsolver import rectangle as r
    builder, parameters = r.InstanceBuilder(), r.OptimizeParameters()
    builder.set_objective(r.Objective.BinPacking if many else r.Objective.Knapsack)
    builder.add_bin_type(*sheet, copies=sum(item[2] for item in items) if many else 1)
    for width, height, copies in items:
        builder.add_item_type(width, height, copies=copies)
    parameters.time_limit, parameters.verbosity_level = seconds, 0
    start = time.perf_counter()
    found = r.optimize(builder.build(), parameters).solution
    taken = time.perf_counter() - start
    return [found.number_of_bins() if many else found.item_area(), taken]

def by_rectpack():
    import rectpack as r
    start, scores = time.perf_counter(), []
    for name in "MaxRectsBssf MaxRectsBl MaxRectsBaf SkylineMwf GuillotineBssfSas".split():
        packer = r.newPacker(pack_algo=getattr(r, name))
        packer.add_bin(*sheet, count=float("inf") if many else 1)
        for width, height, copies in items:
            for _ in range(copies):
                packer.add_rect(width, height)
        packer.pack()
        scores.append(len(packer) if many else sum(x[3] * x[4] for x in packer.rect_list()))
    return [(min if many else max)(scores), time.perf_counter() - start]

print(json.dumps({"PackingSolver": by_packingsolver(), "rectpack": by_rectpack()}))
"""

Answers = dict[str, tuple[int, float]]
"""By peer: the area that it packed or the sheets that it used, and its seconds."""


def measure(peers: Peers) -> Iterator[Row]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # the peers' processes inherit it
    try:
        _compile()
        parts = [pallets, beasley, filled, wasted, sheets, squares, factor]
        wanted = os.environ.get("PARTS", "").split(",")
        for part in [part for part in parts if part.__name__ in wanted] or parts:
            yield from part(peers)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        yield budget("the peak of memory, without CP-SAT's process", peak, 1000, "MB")
    finally:
        os.sched_setaffinity(0, cores)


def _compile() -> None:
    """Each kernel, on other puzzles than those that are timed."""
    _solved(_pallet((57, 34), (7, 4)), 60)
    _solved(_fewest_squares(17), 60)
    _solved(_panels(_random_panels(60)), 5)


def _solved(puzzle: Any, limit: float) -> tuple[float, tw.Result]:
    return timed(lambda: tw.solve(puzzle, workers=1, time_limit=limit))


def _ask(peers: Peers, sheet: Any, items: Any, seconds: float, many: bool = False) -> Answers:
    if "packers" not in peers:
        return {}
    task = json.dumps([sheet, items, many, seconds])
    run = [str(peers["packers"]), "-c", PEERS]
    return json.loads(subprocess.run(run, input=task, text=True, capture_output=True).stdout)


def _told(answers: Answers, unit: int = 1, whole: int | None = None) -> str:
    """Each peer's answer in this unit; or, given the whole, what it wasted."""
    words = [
        f"{name} {(score // unit or 'none') if whole is None else whole - score} in {seconds:.2g} s"
        for name, (score, seconds) in answers.items()
    ]
    return ", ".join(words) or "not given"


def _within(work: str, seconds: float, is_right: bool, most: float) -> Row:
    return budget(work, seconds if is_right else math.inf, most)


def _pallet(pallet: tuple[int, int], box: tuple[int, int]) -> tw.Puzzle:
    """As a user who names no lattice would state it."""
    piece = tw.Piece(tw.rectangle(*box), count="any")
    return tw.Puzzle(tw.rectangle(*pallet), [piece], goal="max-value")


def pallets(peers: Peers) -> Iterator[Row]:
    for pallet, box, best in PALLETS:
        seconds, result = _solved(_pallet(pallet, box), 5)
        name = "{}×{} by {}×{}".format(*pallet, *box)
        is_right = (result.status, result.objective) == ("optimal", best)
        row = _within(f"pallet {name}: {result.objective}, {result.status}", seconds, is_right, 5)
        answers = _ask(peers, pallet, [[*box, math.prod(pallet) // math.prod(box)]], 5)
        yield row._replace(peer=_told(answers, math.prod(box)))
        if pallet[0] > 1000:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "pallet.toml")
                tw.save(_pallet(pallet, box), path)
                whole = command("solve", str(path), "--workers", "1")
            yield budget(f"the same as a whole command, {whole.megabytes:.0f} MB", whole.seconds, 2)


def beasley(peers: Peers) -> Iterator[Row]:
    for number, (sheet, best, text) in BEASLEY.items():
        for scale in Decimal(1), Decimal("25.4"):
            pieces = [
                tw.Piece(
                    tw.rectangle(float(width * scale), float(height * scale)),
                    count=(0, copies),
                    cost=value,
                )
                for width, height, copies, value in (map(int, i.split()) for i in text.split(";"))
            ]
            region = tw.rectangle(*(float(side * scale) for side in sheet))
            seconds, result = _solved(
                tw.Puzzle(
                    region, pieces, None if scale == 1 else "free", goal="max-value", moves="slide"
                ),
                5,
            )
            work = f"ngcut {number}, sizes × {scale}: {result.objective}, {result.status}"
            yield _within(work, seconds, (result.status, result.objective) == ("optimal", best), 5)


def _hopper(peers: Peers, numbers: range) -> Iterator[tuple[str, int, float, Any, Answers]]:
    """For each instance: its name, its area, our seconds and result, and the peers' answers."""
    for number in numbers if "hopper" in peers else ():
        data = json.loads((peers["hopper"] / f"{number}.json").read_text())
        sheet = data["Objects"][0]["Length"], data["Objects"][0]["Height"]
        items = [[item["Length"], item["Height"], item["Demand"]] for item in data["Items"]]
        pieces = [tw.Piece(tw.rectangle(w, h), count=(0, n)) for w, h, n in items]
        seconds, result = _solved(tw.Puzzle(tw.rectangle(*sheet), pieces, goal="max-area"), 10)
        name = f"Hopper and Turton {data['Name']}, {sum(item[2] for item in items)} pieces"
        yield name, math.prod(sheet), seconds, result, _ask(peers, sheet, items, 10)


def filled(peers: Peers) -> Iterator[Row]:
    for name, area, seconds, result, answers in _hopper(peers, range(1, 13)):
        most = round(2 * answers["PackingSolver"][1] + 1, 2) if answers else 10
        row = _within(f"{name}: waste {area - result.objective}", seconds, result.complete, most)
        yield row._replace(peer=_told(answers, whole=area))


def wasted(peers: Peers) -> Iterator[Row]:
    for name, area, seconds, result, answers in _hopper(peers, range(13, 22)):
        most = area - answers["PackingSolver"][0] if answers else area
        row = budget(f"{name}: waste after {seconds:.2g} s", area - result.objective, most, "cells")
        yield row._replace(peer=_told(answers, whole=area))


def _random_panels(how_many: int) -> list[list[int]]:
    chance = random.Random(0)
    return [[chance.randint(200, 1200), chance.randint(150, 660), 1] for _ in range(how_many)]


def _panels(items: list[list[int]]) -> tw.Puzzle:
    pieces = [tw.Piece(tw.rectangle(w, h), count=n) for w, h, n in items]
    return tw.Puzzle(tw.rectangle(2440, 1220), pieces, goal="min-sheets", spacing=3)


def sheets(peers: Peers) -> Iterator[Row]:
    listed = [[*map(int, p.shape.bounds[2:]), int(p.count)] for p in tw.load("panels").pieces]
    for name, items, limit in ("`panels`", listed, 10), ("1,000 panels", _random_panels(1000), 9):
        seconds, result = _solved(_panels(items), limit)
        work = f"{name}: {result.objective} sheets, at least {result.bound}"
        is_right = result.complete if items is listed else bool(result.objective and result.bound)
        with_kerf = [[width + 3, height + 3, copies] for width, height, copies in items]
        answers = _ask(peers, (2443, 1223), with_kerf, limit, many=True)
        yield _within(work, seconds, is_right, 10)._replace(peer=_told(answers))


def _fewest_squares(side: int) -> tw.Puzzle:
    pieces = [tw.Piece(tw.rectangle(n, n), count="any") for n in range(1, side)]
    return tw.Puzzle(tw.rectangle(side, side), pieces, goal="min-pieces")


def squares(peers: Peers) -> Iterator[Row]:
    for largest, side, status, limit in (17, 43, "solved", 10), (18, 46, "infeasible", 60):
        pieces = [tw.rectangle(n, n) for n in range(1, largest + 1)]
        seconds, result = _solved(tw.Puzzle(tw.rectangle(side, side), pieces, goal="pack"), limit)
        work = f"squares 1 to {largest} in {side}×{side}: {result.status}"
        yield _within(work, seconds, result.status == status, limit)
    seconds, result = _solved(_fewest_squares(23), 60)
    work = f"side 23 by the fewest smaller squares: {result.objective}, {result.status}"
    yield _within(work, seconds, result.objective == 13, 60)


def _tangram(side: int) -> tw.Puzzle:
    outlines = ["00 40 22", "00 22 04", "42 44 24", "22 31 42 33", "40 42 31", "22 33 13"]
    corners = [[tuple(point) for point in each.split()] for each in [*outlines, "04 13 33 24"]]
    pieces = [shapely.Polygon(np.array(each, dtype=int) * side // 4) for each in corners]
    return tw.Puzzle(tw.rectangle(side, side), pieces, "quarter-square")


def factor(peers: Peers) -> Iterator[Row]:
    _solved(_tangram(8), 60)
    (small, _), (large, result) = (_solved(_tangram(side), 60) for side in (4, 100))
    yield Row(f"a tangram of side 100: {result.status}", f"{large:.2g} s", f"side 4: {small:.2g} s")
