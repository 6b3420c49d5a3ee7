"""DRAT proofs, checked by dratify, which shares no code with tilewright or with CaDiCaL."""

import dratify
import pytest

import tilewright as tw
from proofs import DOMINO, TEE, board, mutilated
from shell import refusal, run

Y = tw.Piece([(0, 0), (1, 0), (2, 0), (3, 0), (1, 1)], "Y", count="any")
D = tw.Piece(DOMINO, "D", count="any")


def holds(formula, proof):
    result = dratify.check_proof(dratify.parse_dimacs(formula), proof)
    return result.ok and result.reached_empty


def written(puzzle, folder):
    why = tw.explain(puzzle, drat=folder / "no.drat")
    assert (why.status, why.complete, why.drat) == ("infeasible", True, folder / "no.drat")
    return why.reason.kind, (folder / "no.cnf").read_text(), why.drat.read_text()


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """Dominoes cannot cover 6×6 without a fault, and no colouring shows it."""
    puzzle = tw.Puzzle(tw.rectangle(6, 6), [D], rules=[{"fault_free": True}])
    folder = tmp_path_factory.mktemp("proof")
    reason, formula, proof = written(puzzle, folder)
    assert reason == "search"
    assert formula == tw.export(puzzle, folder / "exported.cnf").read_text()
    return formula, proof


def test_the_proof_that_a_search_is_right_passes_the_outside_checker(searched):
    assert holds(*searched)


def test_a_damaged_proof_fails(searched):
    formula, proof = searched
    steps = proof.splitlines()
    assert len(steps) > 100
    assert not holds(formula, "\n".join(steps[len(steps) // 2 :]))
    assert not holds(formula, "\n".join([*steps[: len(steps) // 2], "0"]))
    assert not holds(formula, "\n".join(["1 0", *steps]))


def test_a_proof_fails_for_the_puzzle_without_its_rule(searched, tmp_path):
    plain = tw.export(tw.Puzzle(tw.rectangle(6, 6), [D]), tmp_path / "plain.cnf")
    assert not holds(plain.read_text(), searched[1])


@pytest.mark.parametrize(
    ("puzzle", "reason"),
    [
        (tw.Puzzle(tw.rectangle(3, 3), [D]), "area"),
        (tw.Puzzle(tw.rectangle(2, 2), [tw.rectangle(4, 1)]), "piece"),
        (mutilated(4).puzzle(), "colouring"),
        (board(6, 6, TEE).puzzle(), "colouring parity"),
        pytest.param(tw.Puzzle(tw.rectangle(9, 10), [Y]), "search", marks=pytest.mark.slow),
    ],
)
def test_every_kind_of_reason_has_a_proof(tmp_path, puzzle, reason):
    kind, formula, proof = written(puzzle, tmp_path)
    assert kind in reason.split()
    assert holds(formula, proof)


def test_the_command_writes_both_files_only_if_there_is_no_tiling(tmp_path):
    said = run("explain", "dominoes:width=3:height=3", "--out", "no.drat", cwd=tmp_path).stdout
    assert "no.drat proves that no.cnf has no solution" in said
    files = [(tmp_path / name).read_text() for name in ("no.cnf", "no.drat")]
    assert holds(*files)
    done = run("explain", "dominoes:width=2:height=2", "--out", "no.drat", cwd=tmp_path, code=1)
    assert "not written, since there is a tiling" in done.stderr
    assert files == [(tmp_path / name).read_text() for name in ("no.cnf", "no.drat")]


def test_a_proof_that_is_cut_short_leaves_no_file(tmp_path):
    """An odd area is plain to see, but takes a SAT solver exponentially many steps."""
    puzzle = "dominoes:width=31:height=31"
    done = run("explain", puzzle, "--out", "no.drat", "--time-limit", 2, cwd=tmp_path, code=3)
    assert "not written" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_dissection_off_the_lattice_is_refused(tmp_path):
    (tmp_path / "free.toml").write_text(
        'lattice = "free"\n[region]\nrectangle = [2, 2]\n[[pieces]]\nrectangle = [4, 1]'
    )
    assert "only for puzzles on a lattice" in refusal(
        "explain", "free.toml", "--out", "no.drat", cwd=tmp_path
    )
