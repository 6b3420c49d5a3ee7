"""Every feature with every other: lattices, goals, solvers, exports and pictures."""

import json
from itertools import product
from xml.etree import ElementTree

import highspy
import numpy as np
import pytest

import tilewright as tw
from solver_kinds import BACKENDS
from tilewright.geometry.lattices import LATTICES
from tilewright.puzzle.goals import CELL_GOALS

REGIONS = {"drafter": (1, 1), "quarter-square": (2, 1), "triangle": (2, 2)}
SOLIDS = {
    "cube": list(product(range(2), repeat=3)),
    "sphere": [cell for cell in product(range(3), range(2), range(2)) if sum(cell) % 2 == 0],
}


def small(lattice, goal):
    """Pairs and triples of cells; a triple costs less for its size."""
    region = SOLIDS.get(lattice) or tw.parallelogram(*REGIONS.get(lattice, (4, 2)), lattice)
    pieces = [
        tw.Piece(piece.shape, count=(0, 4 if size == 2 else 1), cost=size + 1.5)
        for size in (2, 3)
        for piece in tw.polyforms(size, lattice)
    ]
    return tw.Puzzle(region, pieces, lattice, goal=goal)


def brute_force(model):
    """Every solution of the model's rows, by taking or leaving each column."""
    columns, (_, lo, hi) = model.rows.matrix.toarray().T.astype(int), model.rows

    def extend(start, sums, chosen):
        if (sums >= lo).all():
            yield chosen
        for j in start + np.flatnonzero((sums + columns[start:] <= hi).all(axis=1)):
            yield from extend(j + 1, sums + columns[j], [*chosen, j])

    return list(extend(0, np.zeros(len(lo)), []))


def optimum(model):
    values = [model.costs[chosen].sum() for chosen in brute_force(model)]
    return max(values) if model.maximising else min(values)


@pytest.mark.parametrize(
    ("row", "column"), list(product(range(len(LATTICES)), range(len(CELL_GOALS))))
)
def test_each_lattice_and_goal_meets_each_backend_export_and_picture(row, column, tmp_path):
    # A Latin square: each backend meets each lattice, and each goal.
    solver = BACKENDS[(row + column) % len(BACKENDS)]
    model = tw.build(small(list(LATTICES)[row], list(CELL_GOALS)[column]))
    best = None if model.costs is None else optimum(model)
    result = tw.solve(model, solver=solver)
    assert (result.status, result.objective) == ("solved" if best is None else "optimal", best)

    for suffix in ".lp", ".mps":
        highs = highspy.Highs()
        highs.silent()
        highs.readModel(str(tw.export(model, tmp_path / f"model{suffix}")))
        highs.run()
        highs.writeSolution(str(tmp_path / "highs.sol"), 0)
        assert tw.check(model, tmp_path / "highs.sol").objective == best
    if best is not None:
        with pytest.raises(tw.InputError, match="DLX"):
            tw.export(model, tmp_path / "model.dlx")

    for suffix in ".json", ".svg", ".txt", *[".png"] * (row == column):
        tw.save(result, tmp_path / f"tiling{suffix}")
        assert (tmp_path / f"tiling{suffix}").stat().st_size > 0
    assert tw.check(model, tmp_path / "tiling.json").tiling == result.tiling
    assert ElementTree.parse(tmp_path / "tiling.svg").findall(".//{*}path")
    if len(model.puzzle.axes) == 3:
        with pytest.raises(tw.InputError, match="flat shapes only"):
            tw.save(result, tmp_path / "tiling.geojson")
    else:
        tw.save(result, tmp_path / "tiling.geojson")
        features = json.loads((tmp_path / "tiling.geojson").read_text())["features"]
        assert len(features) == len(result.tiling.placements)


@pytest.mark.parametrize(("lattice", "goal"), list(product(LATTICES, CELL_GOALS)))
def test_search_counts_or_optimises_on_every_lattice(lattice, goal):
    model = tw.build(small(lattice, goal))
    if model.costs is None:
        assert tw.count(model) == len(brute_force(model))
        assert tw.count(model, distinct=True) == len(list(tw.tilings(model, distinct=True)))
        assert tw.explain(model).reason is None
    else:
        assert tw.solve(model, solver="search").objective == optimum(model)


@pytest.mark.parametrize(
    ("solver", "lattice", "goal"),
    list(product(["auto", "windows", "guided", "construct"], LATTICES, ["cover", "max-area"])),
)
def test_a_special_solver_answers_rightly_or_refuses_in_a_line(solver, lattice, goal):
    model = tw.build(small(lattice, goal))
    cause = {"construct": "only tiles a square"}.get(solver)
    if solver in ("guided", "construct") and goal == "max-area":
        cause = "cannot take the goal max-area"
    if cause:
        with pytest.raises(tw.SolverUnavailable, match=f"{solver} {cause}"):
            tw.solve(model, solver=solver)
    else:
        result = tw.solve(model, solver=solver)
        assert result.status in ("solved", "optimal")
        assert result.objective == (None if model.costs is None else optimum(model))


def test_construct_takes_the_model_of_its_puzzle_but_no_added_constraint():
    model = tw.build("tromino:n=2:hole=0,0")
    assert tw.solve(model, solver="construct").tiling == tw.solve(model, solver="search").tiling
    with pytest.raises(tw.SolverUnavailable, match="no added constraint"):
        tw.solve(model.constrain([0], at_most=0), solver="construct")
