"""`check` on the proofs that `explain` saves, against a reader's own check of them."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from oracle import small_puzzles
from plane_oracle import LATTICES, random_plane
from proofs import STRAIGHT, TEE, board, is_colouring_proof, is_parity_proof, mutilated
from shell import refusal, run, run_json
from tilewright.model import placements
from tilewright.puzzle.lattice.proof_check import _sums_by_piece
from tilewright.solvers.proofs import reasons
from tilewright.tasks.explain.explanation import Explanation

DOMINO = tw.Piece(tw.rectangle(2, 1), "D", count="any")


def proof_of(puzzle):
    """What `explain` saves, without its search for what would help."""
    model = tw.build(puzzle)
    reason = reasons.plain_reason(model) or reasons.proof(model, 60)
    return json.loads(Explanation(model.puzzle, None, "infeasible", reason=reason).to_json())


def checked(puzzle, proof, folder):
    (folder / "why.json").write_text(json.dumps(proof))
    return tw.check(puzzle, folder / "why.json")


def is_accepted(puzzle, proof, folder):
    try:
        return checked(puzzle, proof, folder).status == "infeasible"
    except tw.WrongTiling:
        return False


@pytest.mark.parametrize(
    ("puzzle", "kind"),
    [
        (mutilated(8).puzzle(), "colouring"),
        (board(10, 10, STRAIGHT).puzzle(), "colouring"),
        (board(10, 10, TEE).puzzle(), "parity"),
        (tw.Puzzle(tw.rectangle(3, 3), [DOMINO]), "area"),
        (tw.Puzzle(tw.rectangle(2, 2), [tw.rectangle(4, 1)]), "piece"),
        (tw.Puzzle(tw.from_ascii("#.###"), [DOMINO]), "cell"),
        (tw.Puzzle(tw.box(6, 6, 6), [tw.Piece(tw.box(1, 2, 4), count=27)], "cube"), "colouring"),
        (tw.Puzzle(tw.rectangle(4, 4), [DOMINO], rules=[{"off_border": "D"}]), "cell"),
    ],
)
def test_a_saved_proof_is_checked_without_the_models_placements(
    puzzle, kind, tmp_path, monkeypatch
):
    proof = proof_of(puzzle)
    monkeypatch.delattr(placements, "runs")
    result = checked(puzzle, proof, tmp_path)
    assert (result.status, result.reason.kind, result.tilings) == ("infeasible", kind, ())


@settings(max_examples=150)
@given(small_puzzles(most_cells=8), st.integers(0, 10**6))
def test_any_weights_or_marks_are_judged_as_a_reader_would(tmp_path_factory, small, seed):
    chance, folder = random.Random(seed), tmp_path_factory.mktemp("proof")
    weights = {(x, y): (-1) ** (x + y) + chance.choice([0, 0, 0, -1, 1]) for x, y in small.region}
    marked = {cell for cell in sorted(small.region) if chance.random() < 0.5}
    rows = [[x + 0.5, y + 0.5, weight] for (x, y), weight in weights.items()]
    for proof, expected in [
        ({"reason": "colouring", "weights": rows}, is_colouring_proof(small, weights)),
        (
            {"reason": "parity", "marked": [[x + 0.5, y + 0.5] for x, y in marked]},
            is_parity_proof(small, marked),
        ),
    ]:
        accepted = is_accepted(small.puzzle(), proof, folder)
        assert accepted or not expected
        assert not accepted or not small.tilings()


@pytest.mark.parametrize("lattice", LATTICES)
@settings(max_examples=10)
@given(seed=st.integers(0, 10**6), joined=st.booleans(), coloured=st.booleans())
def test_the_check_tries_every_placement_and_no_other(lattice, seed, joined, coloured):
    """With a bit for each cell, a placement's weight spells out its cells."""
    plane = random_plane(seed, lattice, joined=joined, coloured=coloured)
    puzzle = plane.puzzle()
    sums = _sums_by_piece(puzzle, 2 ** np.arange(len(puzzle.cells)))
    for piece, own in sums.items():
        assert len(own) == len({laid.cells for laid in plane.placements if laid.piece == piece})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda p: p | {"weights": [[x, y, -w] for x, y, w in p["weights"]]}, "as little as 0"),
        (lambda p: p | {"weights": [[*p["weights"][0][:2], -9], *p["weights"][1:]]}, "less than"),
        (lambda p: p | {"weights": p["weights"][1:]}, "weighs 61 cells"),
        (lambda p: p | {"weights": [*p["weights"], p["weights"][0]]}, "twice"),
        (lambda p: p | {"weights": [*p["weights"], [0.5, 0.5, 1]]}, "no cell at"),
        (lambda p: p | {"reason": "area"}, "can have the right area"),
    ],
)
def test_a_damaged_colouring_fails(tmp_path, damage, cause):
    puzzle = mutilated(8).puzzle()
    with pytest.raises(tw.WrongTiling, match=f"why.json: it is no proof: .*{cause}"):
        checked(puzzle, damage(proof_of(puzzle)), tmp_path)


def test_a_parity_proof_fails_with_a_mark_less_or_for_another_puzzle(tmp_path):
    puzzle = board(10, 10, TEE).puzzle()
    proof = proof_of(puzzle)
    assert not is_accepted(puzzle, proof | {"marked": proof["marked"][1:]}, tmp_path)
    assert not is_accepted(replace(puzzle, pieces=[*puzzle.pieces, DOMINO]), proof, tmp_path)
    assert not is_accepted(replace(puzzle, goal="pack"), proof, tmp_path)


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        ({"reason": "search"}, "cannot be checked; `explain --out F.drat`"),
        ({"reason": "colouring"}, "nor its proof's cells"),
        ({"reason": "colouring", "weights": [[0.5, 0.5, 0.5]]}, "whole numbers"),
        ({"reason": "colouring", "weights": [[0.5, 0.5, 1e30]]}, "is not a saved proof"),
        ({"reason": "colouring", "weights": [[]]}, "2 coordinates"),
        ({"reason": "area", "format": 2}, "upgrade"),
        ({"reason": "area", "explanation": "of the placements that the rules"}, "more than the"),
    ],
)
def test_a_proof_that_cannot_be_checked_is_refused(tmp_path, proof, cause):
    with pytest.raises(tw.InputError, match=cause):
        checked("dominoes:width=2:height=2", proof, tmp_path)


def test_no_proof_is_taken_for_pieces_that_may_stick_out(tmp_path):
    puzzle = tw.Puzzle(tw.rectangle(3, 3), [DOMINO])
    with pytest.raises(tw.InputError, match="overhang"):
        checked(replace(puzzle, overhang=True), proof_of(puzzle), tmp_path)


def test_the_commands_save_and_check_a_proof(tmp_path):
    puzzle = "dominoes:width=3:height=3"
    run("explain", puzzle, "--out", "why.json", cwd=tmp_path)
    assert "why.json: proof verified" in run("check", puzzle, "why.json", cwd=tmp_path).stderr
    assert run_json("check", puzzle, "why.json", cwd=tmp_path)["status"] == "infeasible"
    other = "dominoes:width=4:height=3"
    assert "it is no proof" in refusal("check", other, "why.json", cwd=tmp_path, code=1)
