"""CNF and OPB files, read by other programs, and those programs' answers read back."""

import shutil
import subprocess

import pyscipopt
import pytest
from hypothesis import given, settings
from pysat.formula import CNF
from pysat.solvers import Minisat22

import tilewright as tw
from oracle import small_puzzles

DOMINO = tw.Piece(tw.rectangle(2, 1), 'a "b"\n', count="any")
TWO = "dominoes:width=2:height=2"


def output(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True).stdout


def checked(puzzle, text, folder):
    (folder / "answer.txt").write_text(text)
    return tw.check(puzzle, folder / "answer.txt")


def with_an_integer():
    """Of the 36 tilings, 16 have four flat dominoes, and 9 have two."""
    model = tw.build("dominoes:width=4:height=4")
    pairs = tw.variable("pairs", kind="integer", lower=-3, upper=2)
    return model.subject_to(
        model.x[model.placements.orientation == 0].sum() == 2 * pairs, pairs >= 1
    )


@settings(max_examples=30)
@given(small_puzzles(most_tilings=60))
def test_a_formula_has_one_solution_for_each_tiling(tmp_path_factory, small):
    path = tw.export(small.puzzle(), tmp_path_factory.mktemp("cnf") / "small.cnf")
    formula = CNF(from_file=str(path))
    (header,) = [line.split() for line in path.read_text().splitlines() if line[0] == "p"]
    variables = int(header[2])
    assert formula.nv <= variables and len(formula.clauses) == int(header[3])
    with Minisat22(bootstrap_with=[*formula.clauses, [variables, -variables]]) as solver:
        if not tw.build(small.puzzle()).variables:
            solver.add_clause([-1])  # the stand-in
        assert len(list(solver.enum_models())) == len(small.tilings())


def test_the_copies_of_a_sole_piece_cost_no_clauses_if_the_area_settles_them(tmp_path):
    def formula(count):
        puzzle = tw.Puzzle(tw.rectangle(4, 4), [tw.Piece(tw.rectangle(2, 1), count=count)])
        return CNF(from_file=str(tw.export(puzzle, tmp_path / "d.cnf"))).clauses

    assert formula(8) == formula("any") != formula(7)


@pytest.mark.parametrize("goal", ["max-value", "min-cost"])
def test_scip_finds_the_optimum_of_an_opb_file(tmp_path, goal):
    pieces = [tw.Piece(tw.rectangle(n, 1), count="any", cost=c) for n, c in [(2, 0.5), (3, 0.7)]]
    scip = pyscipopt.Model()
    scip.hideOutput()
    puzzle = tw.Puzzle(tw.rectangle(7, 1), pieces, goal=goal)
    scip.readProblem(str(tw.export(puzzle, tmp_path / "row.opb")))
    scip.optimize()
    assert scip.getObjVal() == (-17 if goal == "max-value" else 17)
    words = ["-" * (scip.getVal(v) < 0.5) + v.name for v in scip.getVars()]
    assert checked(puzzle, f"s OPTIMUM FOUND\nv {' '.join(words)}\n", tmp_path).objective == 1.7


def test_cadicals_output_is_checked(tmp_path):
    answer = output("cadical", tw.export("t", tmp_path / "t.cnf"))
    assert checked("t", answer, tmp_path).tiling in list(tw.tilings("t"))
    odd = tw.Puzzle(tw.rectangle(3, 3), [DOMINO])
    with pytest.raises(tw.InputError, match=r"no solution.*unsatisfiable"):
        checked(odd, output("cadical", tw.export(odd, tmp_path / "odd.cnf")), tmp_path)


@pytest.mark.parametrize("suffix", [".cnf", ".opb"])
def test_all_of_clasps_solutions_are_read_back_with_their_values(tmp_path, suffix):
    model = with_an_integer()
    answer = output("clasp", 0, "--quiet=0", tw.export(model, tmp_path / f"model{suffix}"))
    pairs = [tiling.values["pairs"] for tiling in checked(model, answer, tmp_path).tilings]
    assert sorted(pairs) == [1] * 9 + [2] * 16


@pytest.mark.parametrize(
    "text",
    [
        "s SATISFIABLE\nv 1 2 -3 -4 0\n",
        "c a comment\r\n\r\nS  Satisfiable\r\nV\t1 2\r\nv -3 -4\r\nv 0\r\nc done",
        "v 1 2 0",
        "SAT\n1 2 -3 -4 0\n",
        "o 0\ns OPTIMUM FOUND\nv x1 x2\nv -x3 -x4\n",
    ],
)
def test_literals_are_read_however_they_are_laid_out(tmp_path, text):
    assert checked(TWO, text, tmp_path).tiling == tw.build(TWO).tiling([0, 1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("s SATISFIABLE\nv 1 2 -3", "does not end in 0"),
        ("s SATISFIABLE\nv x1 x2 -x3", "has 3 of 4 values"),
        ("s SATISFIABLE\nv x1 x2 -x3 -x4 x5", "for another model"),
        ("s SATISFIABLE\nv 1 2 -1 0", "variable 1 twice"),
        ("s SATISFIABLE\nv 1 two 0", "line 2"),
        ("s SATISFIABLE\n", "no v lines"),
        ("s UNKNOWN\n", "reports no solution"),
        ("UNSAT\n", "reports no solution"),
    ],
)
def test_a_faulty_answer_is_named(tmp_path, text, cause):
    with pytest.raises(tw.InputError, match=f"answer.txt: .*{cause}"):
        checked(TWO, text, tmp_path)


def test_literals_that_are_no_tiling_are_wrong(tmp_path):
    with pytest.raises(tw.WrongTiling, match="covered twice"):
        checked(TWO, "s SATISFIABLE\nv 1 -2 3 -4 0", tmp_path)


def test_sat_takes_an_integer_variable_and_refuses_a_real_one(tmp_path):
    model = with_an_integer()
    assert tw.count(model, solver="sat") == 25
    real = model.subject_to(model.x.sum() >= tw.variable("r", kind="real", lower=0, upper=1))
    with pytest.raises(tw.SolverUnavailable, match="sat cannot take real variables"):
        tw.solve(real, solver="sat")
    for suffix in "cnf", "opb":
        with pytest.raises(tw.InputError, match="cannot hold real variables"):
            tw.export(real, tmp_path / f"model.{suffix}")


def test_cnf_refuses_an_objective_and_a_formula_past_the_limit(tmp_path):
    with pytest.raises(tw.InputError, match="no objective"):
        tw.export(tw.build(TWO, "max-area"), tmp_path / "model.cnf")
    with tw.with_limits(max_nonzeros=20_000), pytest.raises(tw.InputError, match="literals"):
        tw.export("pentominoes", tmp_path / "model.cnf")
    assert not list(tmp_path.iterdir())
