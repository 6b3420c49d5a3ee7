import functools
import itertools
from dataclasses import replace

import numpy as np
import pytest

import tilewright as tw
from random_problems import all_solutions, as_tuples, random_problem
from tilewright.model.presolve.problem import Problem
from tilewright.model.presolve.settle import presolve
from tilewright.model.presolve.ties import tied
from tilewright.solvers.merging.merging import Merger
from tilewright.solvers.search.forms import method
from tilewright.solvers.shards.shard import Shard

SEEDS = range(150)
KERNELS = ["sparse", "bitboard", "dense", "small"]


@functools.cache
def solved(seed):
    problem = random_problem(seed, signed=seed % 5 < 2)
    return problem, all_solutions(problem)


def searched(kernels, nodes, room):
    """Search to the end, handing what is left to the next kernel at every stop."""
    shard, batches, turns = Shard(), [], itertools.cycle(kernels)
    while shard:
        outcome = next(turns).run(np.array(shard.path, dtype=np.int32), nodes, room)
        assert len(outcome.solutions) <= room
        batches.append(outcome.solutions)
        shard = shard.after(outcome.stack)
    return batches


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_finds_what_brute_force_does_in_one_order_however_often_it_is_stopped(name):
    solvable = 0
    for seed in SEEDS:
        problem, truth = solved(seed)
        if method(name).suits(problem):
            kernel = method(name).load(problem, seed % 4)
            found = as_tuples(searched([kernel], 10**9, 10**4))
            assert sorted(found) == truth, seed
            for nodes, room in (1, 1), (5, 2):
                assert as_tuples(searched([kernel], nodes, room)) == found, seed
            solvable += bool(found)
    assert solvable > len(SEEDS) / 6


def test_kernels_finish_each_others_shards():
    for seed in SEEDS:
        problem, truth = solved(seed)
        kernels = [m.load(problem, seed) for m in map(method, KERNELS) if m.suits(problem)]
        assert sorted(as_tuples(searched(kernels, 3, 5))) == truth, seed


@pytest.mark.parametrize(
    "puzzle",
    [
        "pentominoes:width=20:height=3",  # one page of moves a cell
        "soma",  # several pages
        "hexiamonds:width=6:height=6",  # two kinds of cell, and more cells than a word has bits
    ],
)
def test_kernels_finish_each_others_shards_of_real_puzzles(puzzle):
    problem = Problem.of(tw.build(puzzle))
    kernels = [method(name).load(problem, 1) for name in ("bitboard", "sparse")]
    found = as_tuples(searched(kernels, 3000, 500))
    assert len(found) == len(set(found)) == {"p": 8, "s": 11_520, "h": 4 * 156}[puzzle[0]]


def test_folding_equalities_keeps_the_solutions():
    folds = 0
    for seed in SEEDS:
        problem, truth = solved(seed)
        folded = tied(problem)
        batches = searched([method("sparse").load(folded, 0)], 10**9, 100)
        assert sorted(as_tuples(map(folded.untied, batches))) == truth, seed
        folds += folded.members is not None
    assert folds > 5


def test_merging_counts_what_brute_force_finds():
    for seed in range(2 * len(SEEDS)):
        problem, truth = solved(seed)
        merger = Merger(problem, np.arange(problem.columns)[None], 1e8)
        list(merger.work())
        assert merger.place.total == len(truth), seed


def test_presolving_keeps_the_solutions():
    settled = 0
    for seed in range(2 * len(SEEDS)):
        problem, truth = solved(seed)
        presolved, fixed = presolve(replace(problem, side=len(problem.lo)))
        assert all_solutions(presolved) == truth, seed
        assert all(set(np.flatnonzero(fixed)) <= set(solution) for solution in truth), seed
        settled += bool(truth) and (presolved.allowed != problem.allowed).any()
    assert settled > 10


@pytest.mark.parametrize("name", ["soma", "pentominoes:width=20:height=3"])
def test_dense_keeps_its_order_where_it_numbers_its_moves_afresh(name):
    problem = Problem.of(tw.build(name))
    dense, sparse = (method(kernel).load(problem, 1) for kernel in ("dense", "sparse"))
    found = as_tuples(searched([dense], 10**9, 10**5))
    assert problem.columns > 256
    assert sorted(found) == sorted(as_tuples(searched([sparse], 10**9, 10**5))) != []
    assert as_tuples(searched([dense], 500, 100)) == found
