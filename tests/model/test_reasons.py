import math
import time

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import Bounds, LinearConstraint, milp

import tilewright as tw
from oracle import Kind, small_puzzles
from proofs import (
    DOMINO,
    ELL,
    SKEW,
    STRAIGHT,
    TEE,
    TROMINO,
    board,
    by_cell,
    is_colouring_proof,
    is_parity_proof,
    mutilated,
    packing,
)
from tilewright.solvers.proofs import colouring, parity
from tilewright.solvers.proofs.reasons import cheap_proof, plain_reason, proof
from tilewright.stopping import StopToken

AMPLE = 600


def proved(small, goal="cover"):
    """The kind of proof found, once it is checked, and its weights."""
    model = tw.build(small.puzzle(goal=goal))
    small = packing(small) if goal == "pack" else small
    if (reason := proof(model, AMPLE, AMPLE)) is None:
        return None, None
    weights = by_cell(model.centres, reason.weights.tolist())
    if reason.kind == "colouring":
        assert is_colouring_proof(small, weights)
    else:
        assert is_parity_proof(small, {cell for cell, mark in weights.items() if mark})
    return reason.kind, weights


@pytest.mark.parametrize("count", [(0, math.inf), (31, 31), (0, 31)])
def test_the_mutilated_chessboard_is_coloured_like_a_chessboard(count):
    kind, weights = proved(mutilated(8, Kind(DOMINO, *count)))
    assert kind == "colouring"
    assert len({((x + y) % 2, weight) for (x, y), weight in weights.items()}) == 2
    assert set(weights.values()) <= {-1, 0, 1}


@pytest.mark.parametrize(
    "small",
    [
        board(10, 10, STRAIGHT),
        board(10, 10, Kind(STRAIGHT, 25, 25)),
        board(8, 8, SKEW),
        board(6, 6, Kind(STRAIGHT, 0, 20), optional=[(1, 0)], without=[(0, 0)]),
    ],
)
def test_classic_colourings_need_no_weight_above_one(small):
    kind, weights = proved(small)
    assert kind == "colouring"
    assert set(weights.values()) <= {-1, 0, 1}


def test_a_local_obstruction_weighs_only_its_own_cells():
    holes = [(1, 0), (1, 2), (0, 3), (11, 11)]  # two cells in a corner have one neighbour
    kind, weights = proved(board(12, 12, DOMINO, without=[*holes, (10, 10), (6, 6)]))
    assert kind == "colouring"
    assert {cell: w for cell, w in weights.items() if w} == {(0, 0): -1, (0, 1): 1, (0, 2): -1}


def test_too_many_pieces_to_pack_are_shown_by_a_colouring():
    square = ((0, 0), (1, 0), (0, 1), (1, 1))
    kind, weights = proved(board(7, 7, Kind(square, 10, 10)), "pack")
    assert (kind, sum(weights.values())) == ("colouring", 9)


@pytest.mark.parametrize("kind", [TEE, Kind(TEE, 25, 25), Kind(TEE, 3, 40), ELL])
def test_ten_by_ten_by_t_or_l_tetrominoes_fails_by_parity(kind):
    assert proved(board(10, 10, kind))[0] == "parity"


def test_the_readers_checks_refuse_false_proofs():
    chequered = {(x, y): (-1) ** (x + y) for x in range(8) for y in range(8)}
    assert not is_colouring_proof(board(8, 8, DOMINO), chequered)
    assert not is_parity_proof(board(8, 8, TEE), {c for c, w in chequered.items() if w > 0})


@settings(max_examples=300)
@given(small_puzzles(), st.sampled_from(["cover", "cover", "pack"]))
def test_no_puzzle_with_a_tiling_gets_a_proof_against_it(small, goal):
    model = tw.build(small.puzzle(goal=goal))
    if plain_reason(model) or proved(small, goal)[0]:
        assert not (packing(small) if goal == "pack" else small).tilings()


@settings(max_examples=150)
@given(small_puzzles())
def test_a_colouring_is_found_exactly_when_the_relaxation_is_infeasible(small):
    model = tw.build(small.puzzle())
    if model.variables and not plain_reason(model):
        rows = LinearConstraint(*model.rows)
        relaxed = milp(np.zeros(model.variables), constraints=rows, bounds=Bounds(0, 1))
        assert (proved(small)[0] == "colouring") == (not relaxed.success)


@settings(max_examples=60)
@given(small_puzzles(most_cells=8))
def test_elimination_finds_marks_exactly_when_trying_them_all_does(small):
    model = tw.build(small.puzzle())
    if not plain_reason(model):
        places = np.arange(len(small.region))
        every = (parity.checked(model, n >> places & 1) for n in range(2 ** len(places)))
        assert any(every) == (parity.find_parity(model, StopToken()) is not None)


@given(small_puzzles(), st.integers(0, 1000))
def test_no_weights_pass_the_exact_checks_if_there_is_a_tiling(small, seed):
    if small.tilings():
        model = tw.build(small.puzzle())
        for weights in np.random.default_rng(seed).integers(-2, 3, (50, len(small.region))):
            assert colouring.checked(model, weights) is None
            assert parity.checked(model, weights % 2) is None


def test_a_periodic_proof_is_found_on_a_large_board():
    region = tw.rectangle(400, 400) - shapely.box(0, 0, 1, 1) - shapely.box(399, 399, 400, 400)
    model = tw.build(tw.Puzzle(region, [tw.Piece(list(DOMINO), count="any")]))
    assert "the region weighs -2" in cheap_proof(model, AMPLE).text


def test_a_cheap_proof_keeps_to_its_time():
    model = tw.build(board(60, 60, ELL, TEE).puzzle())
    start = time.process_time()
    assert cheap_proof(model, 1) is None
    assert cheap_proof(model, 0) is None
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("small", "kind", "words"),
    [
        (board(3, 3, DOMINO), "area", "of 2 cells each, adds up to 9"),
        (board(3, 2, Kind(DOMINO, 4, 9)), "area", "at least 8 cells, but the region has 6"),
        (board(3, 2, Kind(DOMINO, 0, 2)), "area", "at most 4 cells, but the region has 6"),
        (board(3, 2, Kind(STRAIGHT, 1, 1), DOMINO), "piece", '"1" fits nowhere'),
        (board(5, 1, DOMINO, without=[(1, 0)]), "cell", "(0.5, 0.5)"),
        (board(2, 2, STRAIGHT, TROMINO), "area", "leaving out pieces that fit nowhere"),
    ],
)
def test_plain_reasons_name_their_cause(small, kind, words):
    reason = plain_reason(tw.build(small.puzzle()))
    assert reason.kind == kind
    assert words in reason.text
