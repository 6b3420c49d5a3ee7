import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import tilewright as tw
from oracle import Kind, Small, plain
from random_problems import as_tuples
from tilewright.model.presolve.problem import Problem
from tilewright.model.rows import padded
from tilewright.solvers.contract import Request
from tilewright.solvers.search.kernels import skyline, sparse
from tilewright.solvers.search.kernels.skyline import kernel as skyline_kernel
from tilewright.solvers.search.preparation import Preparation
from tilewright.solvers.shards.shard import Shard

ROOT = np.zeros(0, dtype=np.int32)


def box(width, height):
    return tuple((x, y) for x in range(width) for y in range(height))


def rectangles(seed, longest, smallest=1):
    """The pieces of a random dissection, with their counts kept, widened or spoiled."""
    chance = random.Random(seed)
    width, height = (chance.randint(longest // 2, longest) for _ in range(2))
    levels, sizes = [0] * width, Counter()
    while (y := min(levels)) < height:
        x = levels.index(y)
        room = next((k for k in range(x, width) if levels[k] != y), width) - x
        w, h = (min(chance.randint(smallest, longest // 2 + 1), n) for n in (room, height - y))
        levels[x : x + w] = [y + h] * w
        sizes[w, h] += 1
    kinds = []
    for (w, h), n in sizes.items():
        counts = [(n, n)] * 8 + [(0, n), (n - 1, n + 1)] * 2 + [(n + 1, n + 1)] * (seed % 5 == 0)
        counts += [(0, math.inf), (n, math.inf)] * (w * h > longest)
        moves = chance.choice(["slide", "slide", "turn"])
        kinds.append(Kind(box(w, h), *chance.choice(counts), moves))
    return Small(frozenset(box(width, height)), tuple(kinds))


def problem_of(puzzle):
    return Problem.of(tw.build(puzzle))


def searched(kernel, nodes=10**9, room=1000):
    shard, batches = Shard(), []
    while shard:
        outcome = kernel.run(np.array(shard.path, dtype=np.int32), nodes, room)
        assert len(outcome.solutions) <= room
        batches.append(outcome.solutions)
        shard = shard.after(outcome.stack)
    return sorted(as_tuples(batches))


def test_the_tilings_are_those_of_a_brute_force_however_often_the_search_is_stopped():
    solvable = 0
    for seed in range(200):
        small = rectangles(seed, longest=6, smallest=2)
        model = tw.build(small.puzzle())
        problem = Problem.of(model)
        assert skyline.suits(problem)
        if skyline.load(problem, 0).run(ROOT, 10**6, 200).stack:
            continue  # too many for the brute force
        found = searched(skyline.load(problem, 0))
        for nodes, room in (1, 1), (7, 2):
            assert searched(skyline.load(problem, 0), nodes, room) == found
        tilings = model.tilings(padded(found)) if found else []
        assert Counter(map(plain, tilings)) == Counter(small.tilings()), seed
        solvable += bool(found)
    assert solvable > 80


@pytest.mark.parametrize(("table", "remembered"), [(2**21, 2**16), (2**11, 8), (1, 2**16)])
def test_pruning_loses_no_tiling_whichever_columns_are_allowed(monkeypatch, table, remembered):
    monkeypatch.setattr(skyline_kernel, "TABLE_ENTRIES", table)
    monkeypatch.setattr(skyline_kernel, "FAILED_STATES", remembered)
    solvable = 0
    for seed in range(60):
        problem = problem_of(rectangles(seed, longest=14, smallest=3).puzzle())
        rng = np.random.default_rng(seed)
        smallest = np.diff(problem.cover.indptr) <= 6
        forbidden = rng.random(problem.columns) < np.where(smallest, seed % 3 * 0.45, 0.02)
        problem = replace(problem, allowed=~forbidden)
        truth = sparse.load(problem, 0).run(ROOT, 10**5, 3000)
        if not truth.stack:
            expected = sorted(as_tuples([truth.solutions]))
            assert searched(skyline.load(problem, 0), nodes=500) == expected, seed
            solvable += bool(expected)
    assert solvable > 25


def test_a_search_of_many_kinds_is_right_without_keys():
    kinds = [Kind(box(3, 3), 0, 1)] * 70 + [Kind(box(1, 4), 1, 1), Kind(box(1, 3), 1, 1)]
    small = Small(frozenset(box(4, 4)), tuple(kinds))
    assert len(searched(skyline.load(problem_of(small.puzzle()), 0))) == len(small.tilings()) > 0


def test_a_strip_too_long_for_the_cost_lanes_is_still_tiled():
    pieces = [tw.Piece(tw.rectangle(1, 7), count=9999), tw.Piece(tw.rectangle(1, 5), count=2)]
    model = tw.build(tw.Puzzle(tw.rectangle(1, 70_003), pieces))
    outcome = skyline.load(Problem.of(model), 0).run(ROOT, 10**6, 1)
    assert len(model.tilings(outcome.solutions)[0].table) == 10_001


def test_threads_that_share_a_kernel_do_not_disturb_each_other():
    sizes = {(2, 3): 4, (3, 3): 2, (1, 4): 2, (4, 4): 1, (1, 6): 1}
    pieces = [tw.Piece(tw.rectangle(*size), count=n) for size, n in sizes.items()]
    problem = problem_of(tw.Puzzle(tw.rectangle(8, 9), pieces))
    kernel, expected = skyline.load(problem, 0), searched(sparse.load(problem, 0))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda n: searched(kernel, n), [50, 333, 10**6])) == [expected] * 3
    assert expected


def test_a_path_that_is_not_on_the_skyline_is_declined():
    model = tw.build(tw.load("dominoes:width=4:height=4"))
    kernel = skyline.load(Problem.of(model), 0)
    floating = np.flatnonzero((model.table[:, 2:] == 1).all(axis=1))[0]
    for step in floating, ~0:
        assert kernel.run(np.array([step], dtype=np.int32), 100, 100) is None


DOMINO = tw.Piece(tw.rectangle(2, 1), count="any")


@pytest.mark.parametrize(
    "puzzle",
    [
        tw.Puzzle(box(4, 4)[2:], [DOMINO]),
        tw.Puzzle(box(4, 4), [DOMINO], goal="pack"),
        tw.Puzzle(box(4, 4), [DOMINO], optional=[(0, 0)]),
        tw.Puzzle(box(4, 4), [DOMINO], symmetry="half-turn"),
        tw.Puzzle(box(4, 4), [DOMINO, tw.Piece([(0, 0), (1, 0), (0, 1)], count="any")]),
        tw.Puzzle(box(4, 4), [tw.Piece([(0, 0), (2, 0)], count="any")]),
    ],
)
def test_anything_but_rectangles_covering_a_rectangle_is_left_to_other_kernels(puzzle):
    assert not skyline.suits(problem_of(puzzle))


def test_an_added_constraint_is_left_to_other_kernels():
    model = tw.build(tw.Puzzle(box(4, 4), [DOMINO]))
    assert Preparation(model, Request(task="count", limit=None)).likeliest == "skyline"
    assert not skyline.suits(Problem.of(model.constrain([0, 1, 2], at_most=1)))


def test_morons_nine_squares_tile_their_rectangle_in_one_way():
    squares = [tw.rectangle(k, k) for k in (1, 4, 7, 8, 9, 10, 14, 15, 18)]
    puzzle = tw.Puzzle(tw.rectangle(33, 32), squares)
    assert (tw.count(puzzle), tw.count(puzzle, distinct=True)) == (4, 1)


@pytest.mark.parametrize("n", range(2, 8))
def test_partridge_has_no_tiling_below_eight(n):
    assert tw.count(tw.load(f"partridge:n={n}"), solver="search") == 0


def test_partridge_nine_has_a_tiling():
    assert len(tw.solve(tw.load("partridge:n=9"), solver="search").tiling.placements) == 45


def test_partridge_eight_has_18656_tilings():
    assert tw.count(tw.load("partridge:n=8")) == 18_656


@pytest.mark.slow
def test_partridge_eight_has_2332_distinct_tilings():
    assert tw.count(tw.load("partridge:n=8"), distinct=True) == 2_332
