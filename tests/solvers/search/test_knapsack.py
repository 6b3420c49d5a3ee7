import random
from itertools import product

import pytest

import tilewright as tw
from tilewright.solvers.contract import Finished, Found, Progress, Request
from tilewright.solvers.search import knapsack
from tilewright.solvers.search.knapsack import Item

SHAPES = [*tw.polyominoes(2), *tw.polyominoes(3), *tw.polyominoes(4)]
BARS = [tw.Piece(tw.rectangle(*sides)) for sides in [(2, 1), (3, 1), (2, 2), (3, 2)]]


def test_choices_come_once_each_and_best_first():
    for seed in range(40):
        chance = random.Random(seed)
        copies = [range(chance.randint(0, 1), chance.randint(1, 4)) for _ in range(4)]
        items = [Item(chance.randint(1, 5), chance.randint(-5, 9), each) for each in copies]
        needed = chance.choice([0, 9, 14])
        expected = [
            (sum(n * item.gain for n, item in zip(choice, items, strict=True)), choice)
            for choice in product(*copies)
            if needed <= sum(n * item.area for n, item in zip(choice, items, strict=True)) <= 14
        ]
        found = list(knapsack.choices(items, needed, 14))
        assert sorted(found) == sorted(expected)
        assert [gain for gain, _ in found] == sorted((gain for gain, _ in found), reverse=True)


def random_puzzle(seed):
    chance = random.Random(seed)
    goal = chance.choice(["max-value", "min-cost", "max-area", "min-pieces"])
    pieces = [
        tw.Piece(
            piece.shape,
            name=f"p{number}",
            count=chance.choice([(0, 1), (0, 2), (1, 2), "any"]),
            cost=chance.randint(1, 40) / 4,
        )
        for number, piece in enumerate(chance.sample(BARS if seed % 3 == 0 else SHAPES, 3))
    ]
    rules = [{"apart": "alike"}] if seed % 4 == 1 else []
    return tw.Puzzle(tw.rectangle(4, chance.choice([3, 4, 5])), pieces, goal=goal, rules=rules)


def test_it_finds_the_optimum_that_merged_states_find():
    solvable = 0
    for seed in range(60):
        model = tw.build(random_puzzle(seed))
        truth = tw.solve(model, solver="search", options={"kernel": "merging"})
        *events, end = knapsack.run(model, Request(task="optimise"))
        found = [model.tilings(each.batch)[0] for each in events if isinstance(each, Found)]
        assert end == Finished(bound=truth.objective), seed
        assert [tiling.objective for tiling in found] == [truth.objective] * bool(truth.tilings)
        bounds = [each.bound for each in events if isinstance(each, Progress) and each.bound]
        assert bounds == sorted(bounds, reverse=model.objective.maximise)
        solvable += bool(found)
    assert 30 < solvable < 60


@pytest.mark.parametrize("solver", ["auto", "search"])
def test_the_most_valuable_pentominoes_in_a_square_are_proved(solver):
    """Nine fit by area, and the nine dearest are worth 571. The LP's bound is over 600."""
    costs = [53, 41, 47, 59, 31, 61, 67, 43, 71, 97, 37, 73]
    pieces = [
        tw.Piece(piece.shape, name=piece.name, cost=cost)
        for piece, cost in zip(sorted(tw.polyominoes(5), key=lambda p: p.name), costs, strict=True)
    ]
    result = tw.solve(tw.Puzzle(tw.rectangle(7, 7), pieces, goal="max-value"), solver=solver)
    assert (result.status, result.objective) == ("optimal", 571)
