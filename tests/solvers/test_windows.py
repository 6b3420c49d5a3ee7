import math
from dataclasses import replace

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from oracle import Kind, small_puzzles
from processes import descendants, running
from proofs import DOMINO, ELL, SKEW, TEE, TROMINO, board, mutilated, optimum, pentomino_copies
from tilewright.puzzle.goals import CELL_GOALS
from tilewright.solvers import windows
from tilewright.solvers.contract import Loaded, Request
from tilewright.solvers.windows.fill import fill
from tilewright.solvers.windows.improve import improve
from tilewright.solvers.windows.packing import Packing


def start(puzzle, seed=0):
    model = tw.build(puzzle)
    gains = (
        None if model.costs is None else model.costs.astype(int) * (1 if model.maximising else -1)
    )
    return Packing(model, gains, seed)


def worked(puzzle, seed=0):
    """The board at the end, without the child process."""
    laid = start(puzzle, seed)
    list(fill(laid))
    list(improve(laid))
    return laid


@settings(max_examples=100)
@given(small_puzzles(most_cells=9), st.sampled_from(list(CELL_GOALS)))
def test_bounds_optima_and_proofs_agree_with_brute_force(small, goal):
    puzzle = small.puzzle(goal=goal)
    status, best = optimum(small, goal)
    laid = worked(puzzle)
    assert laid.settled
    assert laid.hopeless == (status == "infeasible")
    if not laid.hopeless:
        assert laid.model.tiling(laid.chosen).objective == best
    if best is not None:
        assert start(puzzle).bound >= laid.bound == (best if laid.model.maximising else -best)


RULES = [
    {"rules": [{"meet": 3}]},
    {"rules": [{"apart": "alike"}]},
    {"rules": [{"longest_joint": 1}]},
    {"rules": [{"meet": 3}, {"longest_joint": 2}]},
]


@settings(max_examples=60)
@given(small_puzzles(most_cells=9), st.sampled_from(list(CELL_GOALS)), st.sampled_from(RULES))
def test_under_rules_optima_and_proofs_agree_with_the_search(small, goal, rules):
    puzzle = replace(small.puzzle(goal=goal), **rules)
    truth, laid = tw.solve(puzzle, solver="search", workers=1), worked(puzzle)
    assert laid.settled
    assert laid.hopeless == (truth.status == "infeasible")
    if not laid.hopeless:
        assert laid.model.tiling(laid.chosen).objective == truth.objective


def patio(*more_rules):
    stock = {(2, 2): (8, 18), (3, 2): (7, 16), (3, 3): (5, 11), (4, 2): (5, 12), (4, 3): (4, 8)}
    stock |= {(4, 4): (3, 6), (5, 4): (2, 5), (6, 4): (2, 4)}
    slabs = [tw.Piece(tw.rectangle(*sides), count=count) for sides, count in stock.items()]
    rules = [{"meet": 3}, {"apart": "alike"}, *more_rules]
    return tw.Puzzle(tw.rectangle(30, 20), slabs, rules=rules)


@pytest.mark.parametrize("more_rules", [(), ({"longest_joint": 12},)])
def test_filling_alone_keeps_local_rules_and_count_ranges(more_rules):
    laid = start(patio(*more_rules))
    list(fill(laid))
    assert not laid.model.tiling(laid.chosen).partial


def test_a_row_over_the_whole_region_is_mended():
    model = tw.build("dominoes:width=20:height=20")
    flat = model.placements.orientation == 0
    result = tw.solve(model.subject_to(model.x[flat].sum() == 160), solver="windows")
    assert (result.tiling.table[:, 1] == 0).sum() == 160


@pytest.mark.parametrize("kind", ["integer", "real"])
def test_variables_of_ones_own_are_kept_and_priced(kind):
    model = tw.build("dominoes:width=12:height=12")
    flat = model.x[model.placements.orientation == 0].sum()
    off = tw.variable("off", kind=kind, lower=0)
    model = model.subject_to(flat - 51 <= off, 51 - flat <= off).minimise(off)
    result = tw.solve(model, solver="windows")
    assert result.objective == result.values["off"] == 1  # the flat ones are even in number
    assert (result.tiling.table[:, 1] == 0).sum() in (50, 52)


def disc(pieces, radius, lattice="square", goal="max-area"):
    return tw.Puzzle(shapely.Point(0, 0).buffer(radius), pieces, lattice, cell_size=1, goal=goal)


FIXED = tw.Piece(shapely.box(9, 9, 11, 11), fixed=True)
LARGE = {
    "copies": pentomino_copies(30, 40, 20),
    "tight packing": pentomino_copies(19, 16, 5, goal="pack"),
    "any number": board(60, 60, ELL, TEE).puzzle(),
    "two parts": board(29, 12, ELL, TEE, without=[(14, y) for y in range(12)]).puzzle(),
    "at least": board(16, 16, Kind(SKEW, 20), ELL).puzzle(),
    "fixed": tw.Puzzle(
        tw.rectangle(20, 20),
        [FIXED, tw.Piece(list(ELL), count="any"), tw.Piece(list(TEE), count="any")],
    ),
    "cubes": tw.Puzzle(tw.box(6, 6, 6), tw.polyominoes(4, count="any"), "cube"),
    "disc": disc([tw.Piece(list(TROMINO), count="any")], 31.6),
    "hexagons": disc(tw.polyforms(4, "hexagon", count="any"), 20, "hexagon"),
    "triangles": disc(tw.polyforms(5, "triangle", count="any"), 8, "triangle"),
}


@pytest.mark.parametrize("name", LARGE)
def test_large_regions_are_tiled_or_packed_to_their_bound(name):
    laid = worked(LARGE[name])
    tiling = laid.model.tiling(laid.chosen)
    assert tiling.objective in (None, laid.bound)
    assert (tiling.owners() < 0).sum() < 5


def test_a_seed_repeats_its_tiling_and_another_differs():
    one, again, other = (worked(LARGE["two parts"], seed).chosen.tolist() for seed in (1, 1, 2))
    assert one == again != other


def test_giving_up_is_not_taken_for_a_proof():
    result = tw.solve(mutilated(24).puzzle(), solver="windows")
    assert (result.status, result.stop, result.tiling.partial) == ("limit", "limit", True)
    assert len(result.tiling.table) == 286


def test_costs_that_are_not_whole_reach_their_optimum_and_bound():
    pieces = [
        tw.Piece(list(DOMINO), count="any", cost=0.3),
        tw.Piece(list(TROMINO), count="any", cost=0.5),
    ]
    result = tw.solve(tw.Puzzle(tw.rectangle(9, 9), pieces, goal="min-cost"), solver="windows")
    assert result.status == "optimal"
    assert math.isclose(result.objective, 39 * 0.3 + 0.5)


def test_closing_leaves_nothing_running():
    before = descendants()
    events = windows.run(tw.build(board(40, 40, SKEW).puzzle(goal="max-area")), Request())
    next(event for event in events if isinstance(event, Loaded))
    own = descendants() - before
    events.close()
    assert own
    assert not running(own)


def test_what_windows_cannot_take_is_refused():
    with pytest.raises(tw.SolverUnavailable, match="without marked sides"):
        tw.solve("tile-match", solver="windows")
    with pytest.raises(tw.InputError, match="unknown windows option"):
        tw.solve("dominoes", solver="windows", options={"size": 3})
