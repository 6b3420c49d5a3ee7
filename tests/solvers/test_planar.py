"""Counts and draws by Kasteleyn's method, against formulas and against listed tilings."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import arb, ctx
from scipy.stats import chisquare

import tilewright as tw
from tilewright.errors import SolverUnavailable
from tilewright.tasks.solve.calls import counted

DOMINO = tw.Piece(tw.rectangle(2, 1), name="domino", count="any")


def board(width, height, holes=()):
    return [cell for cell in product(range(width), range(height)) if cell not in holes]


def pairs_on(lattice, region):
    """Every piece of two cells, in any number."""
    return tw.Puzzle(region, tw.polyforms(2, lattice, count="any"), lattice=lattice)


def holed(lattice, width, height, holes, seed):
    cells = tw.parallelogram(width, height, lattice).tolist()
    random.Random(seed).shuffle(cells)
    return pairs_on(lattice, [tuple(cell) for cell in cells[holes + len(cells) % 2 :]])


def by_product_formula(width, height):
    with ctx.workprec(width * height + 100):
        across, down = (
            [4 * (arb(k) / (side + 1)).cos_pi() ** 2 for k in range(1, (side + 3) // 2)]
            for side in (width, height)
        )
        return int(math.prod(a + b for a, b in product(across, down)).unique_fmpz())


@pytest.mark.parametrize(("width", "height"), [(1, 2), (8, 8), (3, 400), (31, 18), (64, 64)])
def test_rectangles_follow_the_product_formula(width, height):
    result = counted(f"dominoes:width={width}:height={height}")
    assert (result.solver, result.count) == ("planar", by_product_formula(width, height))


@pytest.mark.parametrize("sides", [(1, 1, 1), (2, 7, 4), (30, 30, 30)])
def test_hexagons_follow_macmahons_formula(sides):
    heights = (sum(cube) for cube in product(*map(range, sides)))
    expected = math.prod(Fraction(h + 2, h + 1) ** n for h, n in Counter(heights).items())
    assert tw.count("lozenges:a={}:b={}:c={}".format(*sides)) == expected


def test_an_estimate_is_the_count_itself():
    estimate = tw.estimate("dominoes:width=30:height=30", time_limit=600)
    assert (estimate.exact, estimate.tilings) == (True, by_product_formula(30, 30))


def test_aztec_diamonds_have_a_power_of_two():
    assert tw.count("aztec-diamond:order=40") == 2 ** (40 * 41 // 2)


@pytest.mark.parametrize(
    ("lattice", "width", "height"),
    [("square", 7, 6), ("triangle", 6, 5), ("hexagon", 6, 5), ("quarter-square", 3, 4)],
)
def test_boards_with_holes_agree_with_the_search(lattice, width, height):
    puzzles = [holed(lattice, width, height, seed % 4 * 2, seed) for seed in range(24)]
    counts = [tw.count(puzzle, solver="planar") for puzzle in puzzles]
    assert counts == [tw.count(puzzle, solver="search") for puzzle in puzzles]
    assert len(set(counts)) > 2


ISLAND = board(8, 7, list(product(range(1, 7), range(1, 6)))) + list(
    product(range(2, 6), (2, 3, 4))
)
TWO_HOLES = board(5, 4, [(1, 1), (3, 2)])
UPRIGHT = tw.Piece([(0, 0), (0, 1)], name="upright", count="any", moves="slide")
PIN = tw.Piece([(2, 1), (1, 1), (2, 2)], name="pin", fixed=True)
SMALL = {
    "two holes": tw.Puzzle(TWO_HOLES, [DOMINO]),
    "a ring round a ring": tw.Puzzle(board(5, 5, [(2, 2)]), [DOMINO]),
    "hexagons with a hole": holed("hexagon", 4, 4, 2, seed=4),
    "lozenges": tw.load("lozenges:a=2:b=2:c=3"),
    "two kinds": tw.Puzzle(board(5, 3, [(1, 1), (2, 1), (4, 2)]), [DOMINO, UPRIGHT]),
    "a fixed piece": tw.Puzzle(board(5, 5), [DOMINO, PIN]),
    "a cylinder of odd girth": tw.Puzzle(board(3, 4), [DOMINO], wrap="x"),
}


@pytest.mark.parametrize(
    "puzzle",
    [
        *SMALL.values(),
        tw.Puzzle(board(6, 4), [DOMINO], wrap="x"),
        tw.Puzzle(board(2, 5), [DOMINO], wrap="x"),
        tw.Puzzle(ISLAND, [DOMINO]),
        tw.Puzzle(board(6, 5), [tw.Piece(tw.rectangle(2, 1), count=15)]),
        tw.Puzzle(tw.box(4, 1, 5), [tw.Piece(tw.box(2, 1, 1), count="any")], lattice="cube"),
    ],
)
def test_neighbouring_puzzles_agree_with_a_list(puzzle):
    listed = tw.solve(puzzle, all=True, solver="search").tilings
    assert tw.count(puzzle, solver="planar") == len(listed) > 0


def test_rows_that_fix_or_forbid_are_kept():
    model = tw.build("dominoes:width=6:height=6").constrain([3, 40], exactly=2)
    model = model.constrain([7, 20, 21], at_most=0)
    assert tw.count(model, solver="planar") == tw.count(model, solver="search") > 0


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (tw.Puzzle(board(4, 4), [DOMINO], wrap="xy"), "planar board"),
        (tw.Puzzle(board(6, 6), [tw.Piece([(0, 0), (1, 2)], count="any")]), "planar board"),
        (tw.Puzzle(board(4, 4), [DOMINO], goal="pack"), "every cell"),
        (tw.Puzzle(board(4, 4), [DOMINO, tw.Piece([(0, 0), (0, 1)], count=2)]), "counts"),
        (tw.Puzzle(board(4, 4), [DOMINO, tw.Piece([(0, 0)], count=2)]), "two cells"),
        ("tatami", "rules|two cells"),
    ],
)
def test_what_a_determinant_cannot_count_is_left_to_others(puzzle, cause):
    with pytest.raises(SolverUnavailable, match=cause):
        tw.count(puzzle, solver="planar")


@pytest.mark.parametrize("name", SMALL)
def test_draws_pass_a_chi_square_test(name):
    every = set(tw.solve(SMALL[name], all=True, solver="search").tilings)
    drawn = tw.solve(SMALL[name], random=True, limit=8 * len(every), solver="planar", seed=1)
    seen = Counter(drawn.tilings)
    assert len(every) > 3
    assert set(seen) <= every
    assert chisquare([seen[tiling] for tiling in every]).pvalue > 0.001


def test_a_seed_repeats_its_draw():
    first, again, other = (
        tw.solve("dominoes:width=20:height=20", random=True, seed=seed) for seed in (1, 1, 2)
    )
    assert first.solver == "planar"
    assert first.tiling == again.tiling != other.tiling


def test_a_board_without_a_tiling_has_no_draw():
    """It has as many black cells as white, but three cells are cut off in one corner."""
    holes = [(1, 1), (2, 0), (0, 2), (8, 7), (9, 12), (12, 5)]
    puzzle = tw.Puzzle(board(14, 14, holes), [DOMINO])
    assert tw.solve(puzzle, random=True).status == "infeasible"
    assert tw.count(puzzle) == 0


def test_the_aztec_diamond_is_frozen_outside_the_arctic_circle():
    order = 30
    table = tw.solve(f"aztec-diamond:order={order}", random=True, seed=1).tiling.table
    x, y = (table[:, 2:] - order).T
    is_outside = np.hypot(x, y) > 0.9 * order
    poles, sides = (set(table[is_outside & far, 1]) for far in (abs(y) > abs(x), abs(x) > abs(y)))
    assert len(poles) == len(sides) == 1
    assert poles != sides
