"""The guided search's endgame, patterns and learning, each against something plainer."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given

import tilewright as tw
from oracle import small_puzzles
from tilewright.solvers.guided.beam import Workspace, beam_at, family_sizes, path
from tilewright.solvers.guided.board import Grid
from tilewright.solvers.guided.descent import NO_MOVES, Descent, DescentWorker
from tilewright.solvers.guided.drills import Generation, counted, drill
from tilewright.solvers.guided.endgame import UNFINISHED, Hole, finish
from tilewright.solvers.guided.position import Position
from tilewright.solvers.guided.record import Tally
from tilewright.solvers.guided.schedule import next_descent
from tilewright.solvers.guided.scores import Scores
from tilewright.solvers.guided.sites import spaced
from tilewright.solvers.guided.tuning import Tuning

ROOT = np.zeros((1, 3), dtype=np.int32)


def finished(board, waste, budget=10**9):
    hole = Hole.on(board)
    left = finish(board, Position.on(board), hole, ROOT, 0, 0, waste, budget)
    return left, hole.best[: np.argmax(hole.best[:, 0] < 0)]


def least_waste(small):
    """By brute force. Only a whole tiling has to use the least number of each piece."""

    @cache
    def extend(free, used, wasted):
        if not free:
            enough = all(n >= kind.least for n, kind in zip(used, small.kinds, strict=True))
            return wasted if wasted or enough else len(small.region)
        x, y = min(free)
        best = extend(free - {(x, y)}, used, wasted + 1)
        for number, kind in enumerate(small.kinds):
            more = tuple(n + (k == number) for k, n in enumerate(used))
            for shape in map(sorted, kind.orientations() if used[number] < kind.most else ()):
                cells = {(x + a - shape[0][0], y + b - shape[0][1]) for a, b in shape}
                if cells <= free:
                    best = min(best, extend(free - cells, more, wasted))
        return best

    return extend(small.region, (0,) * len(small.kinds), 0)


@given(small_puzzles(optional=False))
def test_the_endgame_packs_a_hole_as_full_as_brute_force_does(small):
    model = tw.build(small.puzzle())
    assume(model.variables)
    grid = Grid(model)
    assume(not len(grid.fixed))
    left, moves = finished(grid.board(), len(small.region))
    tiling = model.puzzle.tiling(model.table[grid.columns(moves)], partial=left > 0)
    assert left == least_waste(small)
    assert left == len(small.region) - sum(len(p.cells) for p in tiling.placements)


@pytest.mark.parametrize(("side", "most"), [(3, 1), (4, 3), (5, 4), (6, 8), (7, 9)])
def test_the_endgame_packs_the_published_most_skew_tetrominoes(side, most):
    skew = tw.Piece([(0, 0), (1, 0), (1, 1), (2, 1)], count="any")
    board = Grid(tw.build(tw.Puzzle(tw.rectangle(side, side), [skew]))).board()
    assert len(finished(board, side**2)[1]) == most  # OEIS A355477


def test_an_endgame_that_is_cut_short_says_so():
    board = Grid(tw.build("pentominoes:width=20:height=3")).board()
    assert finished(board, 0, budget=5)[0] == UNFINISHED
    assert finished(board, 0)[0] == 0


@pytest.mark.parametrize("name", ["trinity", "t", "hexiamonds", "tetrahexes", "soma"])
def test_the_moves_that_fit_the_empty_board_are_the_models_columns(name):
    model = tw.build(name)
    grid = Grid(model)
    board = grid.board()
    hole = Hole.on(board)
    finish(board, Position.on(board), hole, ROOT, 0, 0, 0, 0)
    columns = grid.columns(hole.moves[: hole.span.max()])
    assert sorted(columns) == list(range(model.variables))


def test_the_scores_learn_that_p_is_the_easiest_pentomino_and_x_the_hardest():
    model = tw.build("pentominoes:width=10:height=6")
    board = Grid(model).board()
    worker, scores = DescentWorker(board, Tuning(endgame=0)), Scores.untaught(board)
    for seed in range(20):
        scores = worker(Descent.start(board, 50, scores, [seed], learns=True), np.inf).scores
    names = model.puzzle.names
    assert (names[scores.ease.argmax()], names[scores.ease.argmin()]) == ("P", "X")


def drilled(board, scores, salts):
    workspace, hole = Workspace(board, 1), beam_at(NO_MOVES, board.area)
    for salt in salts:
        scores = drill(board, workspace, scores, hole, salt)
    return scores


def test_drills_agree_between_seeds_and_forget_a_false_start():
    board = Grid(tw.build(tw.Puzzle(tw.rectangle(15, 14), tw.polyominoes(6)))).board()
    untaught = Scores.untaught(board)
    first = drilled(board, untaught, range(25))
    backwards = untaught._replace(uses=3 * np.exp(-first.ease))
    second = drilled(board, backwards, range(100, 150))
    assert np.corrcoef(first.ease, second.ease)[0, 1] > 0.95


def test_a_drill_counts_pieces_as_the_tilings_of_its_tree_do():
    # The scores think the first two moves equal. Piece 0 leads on to the pieces 2, 2 and 3, and
    # piece 1 to 3 alone, so there are four tilings.
    top = Generation(np.ones(1), np.array([0, 0]), np.array([0, 1]), np.ones(2), np.ones(2, bool))
    parents, pieces = np.array([0, 0, 0, 1]), np.array([2, 2, 3, 3])
    below = Generation(np.full(2, 0.5), parents, pieces, np.ones(4), np.ones(4, bool))
    assert counted([top, below], 4) == pytest.approx([3 / 4, 1 / 4, 1 / 2, 1 / 2], abs=0.03)


@pytest.mark.parametrize(
    ("name", "neighbours"),
    [("pentominoes", 4), ("tetrahexes", 6), ("hexiamonds", 6), ("trinity", 6), ("soma", 6)],
)
def test_sites_beside_a_better_one_are_passed_over(name, neighbours):
    board = Grid(tw.build(name)).board()
    assert len(set(board.viewing.beside)) == neighbours
    sites = np.array([1000, *(1000 + board.viewing.beside), 1002, 5000, 9000])
    assert sites[: spaced(board, sites, 3)].tolist() == [1000, 1002, 5000]


@pytest.fixture(scope="module")
def beam():
    board = Grid(tw.build("pram")).board()
    worker = DescentWorker(board, Tuning())
    descent = Descent.start(board, 200, Scores.untaught(board), [0], learns=False)
    while descent.beam.depth < 12:
        worker(descent, 0)
    return descent.beam


def test_kin_are_the_positions_whose_paths_begin_alike(beam):
    stems = [path(beam, number)[:-3].tobytes() for number in range(len(beam.keys))]
    families = Counter(stems)
    assert 1 < len(families) < len(stems)
    assert family_sizes(beam, 3).tolist() == [families[stem] for stem in stems]


def test_lessons_teach_that_a_cell_with_few_choices_is_a_liability():
    board = Grid(tw.build("pram")).board()
    worker, scores = DescentWorker(board, Tuning(endgame=0)), Scores.untaught(board)
    scores = scores._replace(patterns=0 * scores.patterns)
    for seed in range(4):
        scores = worker(Descent.start(board, 300, scores, [seed], learns=True), np.inf).scores
    roomy, tight = scores.patterns[1:7], scores.patterns[9:17]
    assert tight.mean() < min(0, roomy.mean())


def test_attempts_widen_and_take_an_ever_larger_share_of_the_work():
    tally, attempts, shares = Tally(), [], []
    while len(attempts) < 12:
        width, learns = next_descent(tally, 10**6, timely=np.inf)
        tally += Tally(lessons=int(learns), widths=0 if learns else width)
        if not learns:
            attempts.append(width)
            shares.append(tally.widths / tally.lessons)
    assert attempts[:3] == [1200, 2400, 4800]
    assert attempts[-1] == 10**6
    assert shares == sorted(shares)
    assert next_descent(tally, 10**6, timely=2000) == (1700, False)


def test_a_resumed_attempt_keeps_its_beam_full():
    board = Grid(tw.build(tw.Puzzle(tw.rectangle(15, 14), tw.polyominoes(6)))).board()
    worker = DescentWorker(board, Tuning(taper=100))
    first, resumed = (Descent.start(board, 6000, Scores.untaught(board), [0], False) for _ in "ab")
    while first.beam.depth < 4:
        worker(first, 0)
    resumed.beam = first.beam
    while resumed.beam.depth < 5 and not resumed.over:
        worker(resumed, 0)
    assert resumed.beam.depth == 5
    assert len(resumed.beam.keys) > 3000


def test_a_descent_is_hurried_only_near_its_end_and_when_time_is_short():
    board = Grid(tw.build("pentominoes")).board()
    descent = Descent.start(board, 1000, Scores.untaught(board), [0], learns=False)
    for taper, positions, width in (5, 800, 1000), (28, np.inf, 1000), (28, 800, 100):
        DescentWorker(board, Tuning(taper=taper)).hurry(descent, positions)
        assert descent.width == width


def test_a_descent_ends_the_same_however_it_is_cut_into_turns():
    board = Grid(tw.build("octiamonds")).board()
    worker = DescentWorker(board, Tuning())
    whole, cut = (Descent.start(board, 20, Scores.untaught(board), [3], True) for _ in range(2))
    worker(whole, np.inf)
    turns = 0
    while not cut.over:
        cut, turns = (
            worker(cut, 0) if turns % 20 else DescentWorker(board, Tuning())(cut, 0),
            turns + 1,
        )
    assert turns > 50
    assert np.array_equal(whole.beam.tree, cut.beam.tree)
    assert np.array_equal(whole.scores.patterns, cut.scores.patterns)
