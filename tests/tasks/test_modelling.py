"""Objectives and constraints of one's own, warm starts, the relaxation, and random draws."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import sparse, stats

import tilewright as tw
from oracle import Kind, Small, plain
from shell import refusal, run, run_json
from solver_kinds import BACKENDS

DOMINO, TROMINO = Kind(((0, 0), (1, 0))), Kind(((0, 0), (1, 0), (0, 1)))
SMALL = Small(frozenset((x, y) for x in range(4) for y in range(3)), (DOMINO, TROMINO))


@pytest.fixture(scope="module")
def model():
    return tw.build(SMALL.puzzle())


def cells_by_column(model):
    return [
        frozenset(map(tuple, np.floor(model.centres[column]).astype(int).tolist()))
        for column in model.covers.toarray().T > 0
    ]


def test_centroids_are_the_means_of_the_covered_cells(model):
    means = [np.mean(list(cells), axis=0) + 0.5 for cells in cells_by_column(model)]
    assert np.allclose(model.placements[["cx", "cy"]], means)


@pytest.mark.parametrize("solver", ["auto", *BACKENDS])
@pytest.mark.parametrize("maximise", [False, True])
def test_costs_of_ones_own_give_the_brute_forces_optimum(model, solver, maximise):
    costs = np.random.default_rng(1).integers(-40, 40, model.variables) / 8
    price = dict(zip(cells_by_column(model), costs, strict=True))
    totals = [sum(price[cells] for _, cells in tiling) for tiling in SMALL.tilings()]
    result = tw.solve(model.with_costs(costs, maximise=maximise), solver=solver)
    assert (result.status, result.objective) == ("optimal", (max if maximise else min)(totals))
    assert result.tiling.objective == result.objective


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.coo_matrix])
def test_a_matrix_gives_a_row_each(model, form):
    matrix = np.random.default_rng(2).integers(-1, 3, (3, model.variables))
    column = {cells: k for k, cells in enumerate(cells_by_column(model))}
    sums = [sum(matrix[:, column[cells]] for _, cells in tiling) for tiling in SMALL.tilings()]
    expected = sum((each >= 1).all() and (each <= [3, 4, 5]).all() for each in sums)
    assert 0 < expected < len(sums)
    assert tw.count(model.constrain(form(matrix), at_least=1, at_most=[3, 4, 5])) == expected


def test_by_gives_a_row_for_each_value(model):
    p = model.placements
    rows = (Counter(min(y for _, y in c) for n, c in t if n == 0) for t in SMALL.tilings())
    expected = sum(max(row.values(), default=0) <= 1 for row in rows)
    assert tw.count(model.constrain(p.piece == p.piece[0], by=p.y, at_most=1)) == expected > 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: m.with_costs([1, 2]), "each"),
        (lambda m: m.with_costs([np.nan] * m.variables), "cost"),
        (lambda m: m.constrain(np.ones((2, 3)), at_most=1), "column"),
        (lambda m: m.constrain(m.covers, at_most=[1, 2]), "row"),
        (lambda m: m.constrain(m.placements.x > 0, by=[1, 2], at_most=1), "by"),
    ],
)
def test_arrays_of_the_wrong_form_are_refused(model, call, cause):
    with pytest.raises(tw.InputError, match=cause):
        call(model)


@pytest.mark.parametrize("solver", ["auto", "windows", *BACKENDS])
def test_a_warm_start_is_never_bettered_for_the_worse(solver):
    puzzle = tw.Puzzle(
        tw.rectangle(7, 5), [tw.Piece(tw.rectangle(3, 2), count="any")], goal="max-area"
    )
    best = tw.solve(puzzle, solver="highs")
    assert tw.solve(puzzle, solver=solver, start=best.tiling, time_limit=2).objective == 30


def test_a_start_that_time_leaves_no_room_to_better_is_the_answer(tmp_path):
    first = run_json(
        "solve", "dominoes:width=4:height=4", "--random", "--seed", 3, "--out", tmp_path / "a.json"
    )
    again = run_json("solve", "dominoes:width=4:height=4", "--start", tmp_path / "a.json")
    assert again["tilings"] == first["tilings"]
    assert "a.json" in refusal("solve", "dominoes:width=2:height=2", "--start", tmp_path / "a.json")


def test_the_relaxation_has_duals_that_prove_it(model):
    costs = np.random.default_rng(3).integers(1, 9, model.variables)
    relaxed, rows = tw.relax(model.with_costs(costs)), model.rows
    assert np.allclose(model.covers @ relaxed.values, 1)
    assert relaxed.objective == pytest.approx(costs @ relaxed.values)
    assert (costs - relaxed.duals @ rows.matrix > -1e-9).all()
    assert relaxed.objective == pytest.approx(relaxed.duals @ rows.lo)


def test_a_tiling_is_a_table_and_puzzles_and_models_draw_themselves(model):
    tiling = tw.solve(model).tiling
    assert list(tiling.to_frame().piece) == [each.piece for each in tiling.placements]
    for shown in (model, model.puzzle, tw.load("tile-match")):
        assert ElementTree.fromstring(shown._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize(
    ("puzzle", "distinct", "total"),
    [
        (tw.load("dominoes:width=4:height=4"), False, 36),
        (tw.load("dominoes:width=4:height=4"), True, 9),
        (replace(tw.load("dominoes:width=2:height=2"), wrap="xy"), False, 8),
        (tw.load("tatami:width=4:height=4:halves=2"), False, 32),
        (tw.load("pentominoes:width=20:height=3"), False, 8),
    ],
)
def test_random_tilings_are_uniform_and_independent(puzzle, distinct, total):
    drawn = tw.solve(puzzle, random=True, limit=100 * total, seed=1, distinct=distinct).tilings
    keys = [tiling.table.tobytes() for tiling in drawn]
    assert len(set(keys)) == total
    assert stats.chisquare(list(Counter(keys).values())).pvalue > 0.001
    repeats = sum(a == b for a, b in pairwise(keys))
    assert stats.binomtest(repeats, len(keys) - 1, 1 / total).pvalue > 0.001


def test_one_draw_for_each_seed_is_uniform_and_repeatable():
    model = tw.build("dominoes:width=4:height=3")
    drawn = [plain(tw.solve(model, random=True, seed=seed).tiling) for seed in [*range(220), 0]]
    assert drawn[0] == drawn.pop()
    assert len(set(drawn)) == 11
    assert stats.chisquare(list(Counter(drawn).values())).pvalue > 0.001


def test_a_backend_draws_from_its_whole_list_or_not_at_all():
    drawn = tw.solve("dominoes:width=3:height=2", random=True, limit=40, solver="highs").tilings
    assert len(set(map(plain, drawn))) == 3
    late = tw.solve("dominoes", random=True, solver="highs", time_limit=1)
    assert (late.tilings, late.complete) == ((), False)


def test_counts_by_a_piece_on_the_command_line():
    name = "tatami:width=2:height=2:halves=2"
    assert run_json("count", name, "--by", "mat")["counts"] == {"1": 4}
    assert run("count", name, "--by", "pieces").stdout == "half half mat\t4\ntotal\t4\n"
    assert "mats" in refusal("count", name, "--by", "mats")
