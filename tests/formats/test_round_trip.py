"""Exported files go through the five real solvers, and their own solution files come back."""

import numpy as np
import pytest

import tilewright as tw
from outside_solvers import READERS, by_cbc, by_highs

HOSTILE = ['a"\nEnd\n', "\\* *\\ Minimize", "=$x0 >= 2 " * 200, "块\r\x00\x1b[31m\nENDATA"]

pytestmark = pytest.mark.parametrize("suffix", [".lp", ".mps"])
each_solver = pytest.mark.parametrize("solver", READERS)


def through(solver, model, suffix, folder):
    """The solver's objective, and the path of its solution file."""
    solution = folder / "answer.sol"
    return READERS[solver](tw.export(model, folder / f"model{suffix}"), solution), solution


@each_solver
@pytest.mark.parametrize("name", ["t", "tile-match"])
def test_check_accepts_the_solvers_own_file(solver, name, suffix, tmp_path):
    _, solution = through(solver, name, suffix, tmp_path)
    assert len(tw.check(name, solution).tiling.table) == {"t": 4, "tile-match": 9}[name]


@each_solver
@pytest.mark.parametrize("cause", ["colouring", "bare cell", "no columns", "crossed bounds"])
def test_an_infeasible_model_is_infeasible(solver, cause, suffix, tmp_path):
    drawing = {"colouring": ".###\n####\n####\n###.", "bare cell": "##.#", "no columns": "#"}
    domino = tw.Piece(tw.rectangle(2, 1), count="any")
    model = tw.build(tw.Puzzle(tw.from_ascii(drawing.get(cause, "##\n##")), [domino]))
    if cause == "crossed bounds":
        model = model.constrain([0, 1], at_least=2, at_most=0)
    objective, solution = through(solver, model, suffix, tmp_path)
    assert objective is None
    if solver not in ("gurobi", "cplex"):  # they write no file
        with pytest.raises(tw.InputError, match="reports no solution"):
            tw.check(model, solution)


@each_solver
def test_objectives_constraints_and_hostile_names_survive(solver, suffix, tmp_path):
    # Bars of 1 to 4 cells in a strip of 7. With more 3s than 4s: 3 + 3 + 1 is worth 9.25.
    costs = [0.25, -1, 4.5, 8]
    pieces = [
        tw.Piece(tw.rectangle(length, 1), name=name, count=(0, 2), cost=cost)
        for length, (name, cost) in enumerate(zip(HOSTILE, costs, strict=True), 1)
    ]
    model = tw.build(tw.Puzzle(tw.rectangle(7, 1), pieces, goal="max-value", name=HOSTILE[0]))
    weights = np.array([0, 0, 3, -3])[model.table[:, 0]]
    model = model.constrain(np.arange(model.variables), weights=weights, at_least=1, at_most=6)
    objective, solution = through(solver, model, suffix, tmp_path)
    assert abs(objective) == pytest.approx(9.25)
    assert tw.check(model, solution).objective == 9.25
    assert max(map(len, (tmp_path / f"model{suffix}").read_bytes().split(b"\n"))) < 255


@pytest.mark.parametrize("solver", ["highs", "scip", "gurobi", "cplex"])
def test_a_gzipped_model_is_read(solver, suffix, tmp_path):
    _, solution = through(solver, "trinity", f"{suffix}.gz", tmp_path)
    assert tw.check("trinity", solution).status == "solved"


@pytest.mark.slow
@pytest.mark.parametrize("solve", [by_highs, by_cbc])
def test_boat_is_solved_from_its_file(solve, suffix, tmp_path):
    solve(tw.export("boat", tmp_path / f"boat{suffix}"), tmp_path / "boat.sol")
    assert len(tw.check("boat", tmp_path / "boat.sol").tiling.placements) == 21
