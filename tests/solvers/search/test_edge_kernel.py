from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import edge_oracle
import tilewright as tw
from edge_oracle import as_solution, random_puzzle
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.reserved import reserved
from tilewright.solvers.search.kernels import edges, small
from tilewright.solvers.search.kernels.edges import filling
from tilewright.solvers.shards.shard import Shard


def searched(model, kernels, nodes, room):
    """Search to the end, offering what is left to the kernels in turn."""
    shard, found = Shard(), []
    while shard:
        path = np.array(shard.path, dtype=np.int32)
        kernels = kernels[1:] + kernels[:1]
        outcome = next(filter(None, (kernel.run(path, nodes, room) for kernel in kernels)))
        assert len(outcome.solutions) <= room
        found += map(as_solution, model.tilings(outcome.solutions))
        shard = shard.after(outcome.stack)
    return sorted(found)


def cases(count):
    for seed in range(count):
        model = tw.build(random_puzzle(seed))
        few = len(list(islice(edge_oracle.solutions(model.puzzle), 200))) < 200
        if few and edges.suits(problem := Problem.of(model)):
            yield seed, model, problem


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(("nodes", "room"), [(10**9, 10**4), (1, 1), (7, 2)])
def test_it_finds_what_brute_force_finds_however_often_it_is_stopped(compiled, nodes, room):
    suited = list(cases(60))
    assert len(suited) > 40
    for seed, model, problem in suited:
        found = searched(model, [edges.Edges(problem, seed % 3, compiled)], nodes, room)
        assert found == sorted(edge_oracle.solutions(model.puzzle)), seed


def test_it_shares_a_search_with_another_kernel():
    for seed, model, problem in cases(60):
        found = searched(model, [edges.load(problem, 0), small.load(problem, 0)], 3, 2)
        assert found == sorted(edge_oracle.solutions(model.puzzle)), seed


def test_it_uses_no_forbidden_column():
    for seed, model, problem in cases(60):
        allowed = np.random.default_rng(seed).random(problem.columns) < 0.8
        problem = replace(problem, allowed=allowed)
        ours, theirs = (searched(model, [k.load(problem, 0)], 999, 99) for k in (edges, small))
        assert ours == theirs, seed


def test_it_declines_what_is_not_plain_edge_matching():
    constrained = tw.build("insects").constrain([0, 1], at_most=1)
    assert not edges.suits(Problem.of(constrained))
    assert not edges.suits(Problem.of(tw.build("t")))


def test_search_picks_it_and_agrees_with_the_sparse_kernel_on_a_larger_board():
    sides = [tile.sides for name in ("insects", "crazy-turtle") for tile in tw.load(name).tiles]
    puzzle = tw.EdgePuzzle(sides[:12], 4, 3)
    ours = tw.solve(puzzle, all=True, workers=2)
    assert ours.method == "edges"
    assert len(set(map(as_solution, ours.tilings))) == ours.count > 0
    assert ours.count == tw.count(puzzle) == tw.count(puzzle, options={"kernel": "sparse"})


def test_every_order_of_filling_finds_the_same():
    for seed, model, problem in cases(30):
        expected = sorted(edge_oracle.solutions(model.puzzle))
        for order in filling._fillings(problem.cells):
            kernel = edges.Edges(problem, 0, compiled=False, filling=order)
            assert searched(model, [kernel], 50, 9) == expected, seed


def framed(rows, columns, rim, inner, seed):
    """A solved board, with 0 on its outline and labels of their own between the outer tiles."""
    chance = np.random.default_rng(seed)
    across = chance.integers(1, inner + 1, (rows, columns + 1))
    down = chance.integers(1, inner + 1, (rows + 1, columns))
    across[[0, -1]] = inner + chance.integers(1, rim + 1, (2, columns + 1))
    down[:, [0, -1]] = inner + chance.integers(1, rim + 1, (rows + 1, 2))
    across[:, [0, -1]] = down[[0, -1]] = 0
    tiles = np.stack([down[:-1], across[:, 1:], down[1:], across[:, :-1]], axis=-1).reshape(-1, 4)
    sides = [list(map(str, tile)) for tile in tiles]
    return tw.EdgePuzzle(sides, rows, columns, match="equal", border="0")


@pytest.mark.parametrize(("rows", "columns", "seed"), [(4, 5, 0), (5, 4, 1), (3, 7, 2), (5, 5, 3)])
def test_framed_puzzles_have_the_counts_of_the_sparse_kernel(rows, columns, seed):
    puzzle = framed(rows, columns, 3, 5, seed)
    for distinct in False, True:
        ours = tw.count(puzzle, distinct=distinct, options={"kernel": "edges"})
        plain = {"options": {"kernel": "sparse"}, "no_symmetry": True}
        assert ours == tw.count(puzzle, distinct=distinct, **plain) > 0


def test_outer_tiles_are_reserved_for_the_frame():
    model = tw.build(framed(5, 6, 3, 5, 0))
    places = np.bincount(model.table[reserved(Problem.of(model)).allowed, 0])
    assert sorted(places) == [4] * 4 + [14] * 14 + [4 * 12] * 12


def test_filling_begins_at_the_corner_whose_tile_is_known():
    """The growing square takes far more nodes. A search begun by it can still be ended."""
    model = tw.build(framed(6, 6, 3, 6, 0))
    problem, root = Problem.of(model), np.zeros(0, dtype=np.int32)
    is_last_corner = (model.table[:, 2:] == 5).all(axis=1)
    is_known = model.table[:, 0] == model.table[is_last_corner, 0][0]
    problem = replace(problem, allowed=~is_known | is_last_corner)
    chosen = edges.load(problem, 0)
    square = edges.Edges(problem, 0, True, filling.growing_square(problem.cells))
    assert 2 * chosen.run(root, 10**9, 10**4).nodes < square.run(root, 10**9, 10**4).nodes
    mixed = searched(model, [chosen, square], 10**5, 99)
    assert mixed == searched(model, [chosen], 10**9, 10**4)
