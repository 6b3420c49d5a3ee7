"""Rows that fix, forbid, tie or exclude: the same answers, by the solver that the model had."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from proofs import DOMINO, ELL, TEE, board
from tilewright.tasks.solve.calls import counted

ROWS = {
    "forbid": lambda model, used, _: model.constrain([used[0]], at_most=0),
    "fix": lambda model, used, _: model.constrain([used[0]], exactly=1),
    "at most one": lambda model, used, _: model.constrain(used[:2], at_most=1),
    "tie": lambda model, used, other: model.constrain([used[0], other], weights=[1, -1], exactly=0),
}
SQUARES = [
    tw.Piece(tw.rectangle(w, h), count=n)
    for w, h, n in [(1, 1, 1), (2, 2, 2), (3, 3, 1), (3, 2, 3)]
]
PLAIN = {
    "bitboard": tw.build("pentominoes:width=15:height=4"),
    "skyline": tw.build(tw.Puzzle(tw.rectangle(6, 6), SQUARES)),
    "edges": tw.build(tw.EdgePuzzle(["aAaB", "aAAb", "abAB", "AabB", "aaAA", "bBaA"], 2)),
    "merging": tw.build("dominoes:width=6:height=6"),
}


def solutions(model, **keywords):
    return sorted(tuple(sorted(model.columns(t.table))) for t in tw.tilings(model, **keywords))


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("kernel", PLAIN)
def test_a_light_row_keeps_the_kernel_and_removes_just_the_tilings_that_break_it(
    kernel, row, tmp_path
):
    plain = PLAIN[kernel]
    every = solutions(plain)
    model = ROWS[row](
        plain,
        sorted(every[0], key=lambda j: sum(j in t for t in every)),
        next(j for j in range(plain.variables) if j not in every[0]),
    )
    weights, lo, hi = model.side.matrix.toarray()[0], *model.side.lo, *model.side.hi
    truth = [each for each in every if lo <= weights[list(each)].sum() <= hi]
    assert len(truth) < len(every)
    assert truth
    assert solutions(model) == solutions(model, no_symmetry=True) == truth
    ask = counted if kernel == "merging" else partial(tw.solve, all=True)
    result = ask(model, checkpoint=tmp_path)  # a checkpoint rules out the glance in Python
    assert (result.count, result.method) == (len(truth), kernel)
    assert tw.count(model, distinct=True) == len(solutions(model, distinct=True))


@settings(max_examples=25)
@given(
    st.integers(0, 10**6), st.sampled_from(["bitboard", "sparse", "skyline", "merging", "small"])
)
def test_any_few_rows_agree_with_a_filter_on_every_kernel(seed, kernel):
    chance, model = np.random.default_rng(seed), PLAIN["skyline"]
    truth = solutions(model)
    for name in chance.choice(list(ROWS), chance.integers(1, 4)):
        used = list(chance.permutation(truth[chance.integers(len(truth))]))
        model = ROWS[name](model, used, chance.choice(np.setdiff1d(range(model.variables), used)))
    matrix, lo, hi = model.side.matrix.toarray(), model.side.lo, model.side.hi
    kept = [t for t in truth if np.all((lo <= (sums := matrix[:, t].sum(axis=1))) & (sums <= hi))]
    assert tw.count(model, options={"kernel": kernel}) == len(kept)


@pytest.mark.parametrize("solver", ["guided", "windows"])
def test_heuristics_keep_to_fixed_and_forbidden_placements(solver):
    plain = tw.build(board(12, 12, ELL, TEE).puzzle())
    p = plain.placements
    fixed = p.index[(p.piece == "2") & (p.x == 5) & (p.y == 5)][0]
    forbidden = (p.orientation == 1) & (p.index != fixed) & (p.x > 2)
    model = plain.constrain([fixed], exactly=1).constrain(forbidden, at_most=0)
    used = model.columns(tw.solve(model, solver=solver).tiling.table)
    assert fixed in used
    assert not forbidden[used].any()


def test_a_colouring_takes_forbidden_placements_into_account():
    model = tw.build(board(30, 29, DOMINO).puzzle())
    p = model.placements
    result = tw.solve(
        model.constrain(
            (p.orientation == 0) & (p.x % 2 == 1) | (p.orientation == 0) & (p.y % 2 == 0), at_most=0
        )
    )
    assert (result.status, result.reason.kind) == ("infeasible", "colouring")
    assert result.reason.text.startswith("of the placements that the constraints allow")


def test_the_blocks_say_what_each_row_means():
    symmetric = tw.build(board(4, 2, DOMINO).puzzle(symmetry="half-turn")).constrain([0], at_most=0)
    sizes = [(block.kind, block.size) for block in symmetric.headings]
    assert sizes == [("cells", 8), ("pieces", 1), ("symmetry", 5), ("added", 1)]
    assert [block.kind for block in PLAIN["edges"].headings] == ["cells", "seams", "pieces"]
