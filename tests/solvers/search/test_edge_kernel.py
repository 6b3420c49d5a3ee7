from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import edge_oracle
import tilewright as tw
from edge_oracle import as_solution, random_puzzle
from tilewright.model.presolve.problem import Problem
from tilewright.solvers.search.kernels import edges, small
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
