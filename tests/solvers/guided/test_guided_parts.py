"""The guided search's endgame, beam and schedule, each against something plainer."""

import weakref
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given

import tilewright as tw
from oracle import small_puzzles
from tilewright.solvers.guided.beam import beam_at, family_sizes, leaves_of, only, path
from tilewright.solvers.guided.board import Grid
from tilewright.solvers.guided.descent import NO_MOVES, Descent, DescentWorker
from tilewright.solvers.guided.endgame import UNFINISHED, Hole, finish
from tilewright.solvers.guided.notebook import Notebook
from tilewright.solvers.guided.position import Position
from tilewright.solvers.guided.record import Tally
from tilewright.solvers.guided.schedule import next_descent
from tilewright.solvers.guided.scores import Scores, Scoring
from tilewright.solvers.guided.step import Step
from tilewright.solvers.guided.tuning import Tuning
from tilewright.solvers.guided.workspace import Workspace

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


@pytest.fixture(scope="module")
def beam():
    board = Grid(tw.build("pram")).board()
    worker = DescentWorker(board, Tuning())
    descent = Descent.start(board, 200, Scores.untaught(board), [0], [])
    while descent.beam.depth < 12:
        worker(descent, 0)
    return descent.beam


def test_kin_are_the_positions_whose_paths_begin_alike(beam):
    stems = [path(beam, number)[:-3].tobytes() for number in range(len(beam.keys))]
    families = Counter(stems)
    assert 1 < len(families) < len(stems)
    assert family_sizes(beam, 3).tolist() == [families[stem] for stem in stems]


def completed(board, step, hands=1):
    workspaces = [Workspace(board, step.scoring.sites) for _ in range(hands)]
    while len(step.waiting):
        step.advance(board, workspaces)
    return step.next_beam(board)[0]


def stepped(board, beam, scoring, hands=1, notes=None):
    """All the children of a beam."""
    return completed(board, Step(beam, leaves_of(beam), scoring, 10**7, notes or Notebook()), hands)


def merits_by_key(beam):
    return dict(zip(beam.keys.tolist(), beam.merits.tolist(), strict=True))


def random_scoring(board):
    random, scores = np.random.default_rng(0), Scores.untaught(board)
    patterns = random.normal(0, 0.1, len(scores.patterns)).astype(np.float32)
    pairs = np.triu(random.integers(-50, 50, (len(scores.uses),) * 2, dtype=np.int16), 1)
    scores = scores._replace(patterns=patterns, uses=random.uniform(1, 9, len(scores.uses)))
    prices = scores.prices(thrift=2)._replace(pairs=pairs + pairs.T)
    return Scoring(prices, sites=6, spacing=True, greed=0.6, foresight=0.5, takes_notes=True)


PUZZLES = ["pram", "pentominoes", "hexiamonds", "tetrahexes", "soma", "dominoes"]


@pytest.mark.parametrize("name", PUZZLES)
def test_notes_give_the_children_that_listing_afresh_gives(name):
    board = Grid(tw.build(name)).board()
    scoring, beam, noted_sites = random_scoring(board), beam_at(NO_MOVES, board.area), 0
    for _ in range(3):
        step = Step(beam, leaves_of(beam), scoring, 30)
        beam = completed(board, step)
        for heirs in step.notes.heirs(leaves_of(beam)):
            noted_sites += heirs.notes[heirs.starts, 0].sum()
        noted = stepped(board, beam, scoring, notes=step.notes)
        assert merits_by_key(noted) == merits_by_key(stepped(board, beam, scoring))
    assert noted_sites > 0


@pytest.mark.parametrize("hands", [1, 3])
def test_a_wide_step_reads_its_notes_from_many_pages_and_lets_each_go(monkeypatch, beam, hands):
    monkeypatch.setattr("tilewright.solvers.guided.workspace.LARGEST_SHARE", 8)
    monkeypatch.setattr("tilewright.solvers.guided.step.BATCH", 20)
    board = Grid(tw.build("pram")).board()
    scoring = random_scoring(board)._replace(foresight=0.0)
    last = Step(beam, leaves_of(beam), scoring, 300)
    beam = completed(board, last, hands)
    pages = [weakref.ref(heirs.notes) for heirs in last.notes.heirs(leaves_of(beam))]
    assert len(pages) > 3
    step = Step(beam, leaves_of(beam), scoring, 10**7, last.notes)
    while len(step.waiting) > len(beam.keys) / 2:
        step.advance(board, [Workspace(board, scoring.sites)])
    assert pages[0]() is None
    assert pages[-1]() is not None
    noted = completed(board, step, hands)
    assert merits_by_key(noted) == merits_by_key(stepped(board, beam, scoring))
    assert pages[-1]() is None


@pytest.mark.parametrize("name", PUZZLES)
def test_a_merit_does_not_depend_on_the_positions_visited_before(name):
    board = Grid(tw.build(name)).board()
    scoring, beam = random_scoring(board), beam_at(NO_MOVES, board.area)
    for _ in range(3):
        beam = stepped(board, beam, scoring)
        beam = only(beam, np.arange(len(beam.keys)) % (1 + len(beam.keys) // 8) == 0)
    together, apart = merits_by_key(stepped(board, beam, scoring)), {}
    for number in reversed(range(len(beam.keys))):
        alone = only(beam, np.arange(len(beam.keys)) == number)
        apart |= merits_by_key(stepped(board, alone, scoring))
    assert together
    assert together == apart


def test_threads_that_share_a_step_make_the_children_that_one_makes(monkeypatch, beam):
    monkeypatch.setattr("tilewright.solvers.guided.workspace.SMALLEST_SHARE", 4)
    board = Grid(tw.build("pram")).board()
    scoring = random_scoring(board)._replace(foresight=0.0)
    shared, single = (stepped(board, beam, scoring, hands) for hands in (3, 1))
    assert len(single.keys) > len(beam.keys)
    assert merits_by_key(shared) == merits_by_key(single)
    next_shared, next_single = (stepped(board, each, scoring) for each in (shared, single))
    assert set(next_shared.keys) == set(next_single.keys)


@pytest.mark.parametrize(
    ("name", "neighbours"),
    [("pentominoes", 4), ("tetrahexes", 6), ("hexiamonds", 6), ("trinity", 6), ("soma", 6)],
)
def test_the_views_beside_one_are_the_nearest(name, neighbours):
    board = Grid(tw.build(name)).board()
    distances = board.distances[len(board.empty) + board.viewing.beside]
    assert len(set(board.viewing.beside)) == neighbours
    assert distances == pytest.approx(np.sort(board.distances)[1 : neighbours + 1])


def test_attempts_widen_and_take_an_ever_larger_share_of_the_work():
    tally, attempts, shares = Tally(), [], []
    while len(attempts) < 12:
        width, learns = next_descent(tally, Tuning(width=10**6), timely=np.inf)
        tally += Tally(lessons=int(learns), widths=0 if learns else width)
        if not learns:
            attempts.append(width)
            shares.append(tally.widths / tally.lessons)
    assert attempts[:3] == [1200, 2400, 4800]
    assert attempts[-1] == 10**6
    assert shares == sorted(shares)
    assert next_descent(tally, Tuning(width=10**6), timely=2000) == (1700, False)
    assert next_descent(tally, Tuning(lessons=tally.lessons + 1), timely=np.inf)[1]


def test_a_resumed_attempt_keeps_its_beam_full():
    board = Grid(tw.build(tw.Puzzle(tw.rectangle(15, 14), tw.polyominoes(6)))).board()
    worker = DescentWorker(board, Tuning(taper=100))
    first, resumed = (Descent.start(board, 6000, Scores.untaught(board), [0], []) for _ in "ab")
    while first.beam.depth < 4:
        worker(first, 0)
    resumed.beam = first.beam
    while resumed.beam.depth < 5 and not resumed.over:
        worker(resumed, 0)
    assert resumed.beam.depth == 5
    assert len(resumed.beam.keys) > 3000


def test_an_attempt_does_not_starve_where_all_positions_are_alike():
    board = Grid(tw.build("dominoes:width=30:height=30")).board()
    scores = Scores.untaught(board)
    descent = Descent.start(board, 400, scores._replace(patterns=0 * scores.patterns), [0], [])
    worker, sizes = DescentWorker(board, Tuning(taper=1000)), {}
    while descent.beam.depth < 60 and not descent.over:
        worker(descent, 0)
        sizes[descent.beam.depth] = len(descent.beam.keys)
    assert descent.beam.depth == 60
    assert min(sizes[depth] for depth in range(20, 60)) > 40


def test_a_descent_is_hurried_only_near_its_end_and_when_time_is_short():
    board = Grid(tw.build("pentominoes")).board()
    descent = Descent.start(board, 1000, Scores.untaught(board), [0], [])
    for taper, positions, width in (5, 800, 1000), (28, np.inf, 1000), (28, 400, 100):
        DescentWorker(board, Tuning(taper=taper)).hurry(descent, positions)
        assert descent.width == width


def test_a_descent_ends_the_same_however_it_is_cut_into_turns():
    board = Grid(tw.build("octiamonds")).board()
    worker = DescentWorker(board, Tuning())
    whole, cut = (Descent.start(board, 20, Scores.untaught(board), [3], [40, 40]) for _ in range(2))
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
