"""The guided search's sampled counts, and what it learns from them, against exact counts."""

import math
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest

import tilewright as tw
from tilewright.solvers.contract import Request
from tilewright.solvers.guided.beam import beam_at, leaves_of, only, path
from tilewright.solvers.guided.board import Grid
from tilewright.solvers.guided.counting import (
    Generation,
    Sample,
    Sampler,
    chance_of_own_pieces,
    expected_tilings,
    measured_area,
)
from tilewright.solvers.guided.descent import NO_MOVES, Descent, DescentWorker
from tilewright.solvers.guided.drills import LAMBDA, add_gradient, counted, drill
from tilewright.solvers.guided.driver import GuidedSearch
from tilewright.solvers.guided.pairs import affinities
from tilewright.solvers.guided.scores import FIRST_DRILLS, Scores, Scoring
from tilewright.solvers.guided.step import Step
from tilewright.solvers.guided.tuning import Tuning
from tilewright.solvers.guided.workspace import Workspace

HEXOMINOES = tw.Puzzle(tw.rectangle(15, 14), tw.polyominoes(6))


def board_of(puzzle):
    return Grid(tw.build(puzzle)).board()


def taught(board, drills, width=300):
    scores, workspace = Scores.untaught(board), Workspace(board, 1)
    for salt in range(drills):
        scores = drill(board, workspace, scores, beam_at(NO_MOVES, board.area), width, salt)
    return scores


@pytest.fixture(scope="module")
def pentominoes():
    board = board_of("pentominoes:width=10:height=6")
    return board, taught(board, 30)


@pytest.fixture(scope="module")
def hexominoes():
    board = board_of(HEXOMINOES)
    return board, taught(board, 25, 100)


def test_a_narrow_sample_counts_what_the_whole_tree_has(pentominoes):
    board, scores = pentominoes

    workspace, root = Workspace(board, 1), Sample(beam_at(NO_MOVES, board.area), *np.ones((2, 1)))

    def third_generation(width, seed):
        sampler = Sampler(workspace, width, 0.75, np.random.default_rng(seed))
        *_, last = islice(sampler.generations(board, scores.prices(thrift=1), root), 3)
        return last.after.weights

    whole, samples = third_generation(10**6, 0), [third_generation(200, seed) for seed in range(60)]
    assert len(whole) == whole.sum() > 10 * max(map(len, samples))
    assert np.mean([weights.sum() for weights in samples]) == pytest.approx(len(whole), rel=0.1)


@pytest.mark.parametrize(("width", "height", "tilings"), [(10, 6, 9356), (15, 4, 1472)])
def test_the_measure_predicts_the_published_counts_of_pentominoes(
    pentominoes, width, height, tilings
):
    board, scores = board_of(f"pentominoes:width={width}:height={height}"), pentominoes[1]
    root, workspace = beam_at(NO_MOVES, board.area), Workspace(board, 1)
    measures = [expected_tilings(board, workspace, scores, root, 2000, seed) for seed in range(4)]
    assert tilings / 3 < np.mean(measures) < 3 * tilings


def test_the_chance_of_own_pieces_is_that_of_drawing_them():
    counts = [1, (0, 2), (1, 3), (0, 1), (0, 1)]
    pieces = [replace(p, count=c) for p, c in zip(tw.polyominoes(4), counts, strict=True)]
    board, shares = board_of(tw.Puzzle(tw.rectangle(5, 4), pieces)), np.arange(1, 6) / 15
    root = beam_at(NO_MOVES, board.area)
    step = Step(root, leaves_of(root), Scoring(Scores.untaught(board).prices(thrift=1)), 1000)
    step.advance(board, [Workspace(board, 1)])
    beam = step.next_beam(board)[0]

    def plain(first):
        draws = (np.bincount([first, *draw], minlength=5) for draw in product(range(5), repeat=4))
        legal = (u for u in draws if ((board.stock.least <= u) & (u <= board.stock.most)).all())
        return sum(math.prod(shares**used) / shares[first] for used in legal)

    firsts = [board.shapes.piece[path(beam, number)[0, 0]] for number in range(len(beam.keys))]
    assert len(set(firsts)) == 5
    assert chance_of_own_pieces(board, beam, shares, 4) == pytest.approx(list(map(plain, firsts)))


def test_only_pieces_of_one_size_are_measured():
    assert measured_area(board_of("pentominoes")) == 55
    assert measured_area(board_of("soma")) is None


def test_the_scores_learn_that_p_is_the_easiest_pentomino_and_x_the_hardest(pentominoes):
    ease, names = pentominoes[1].ease, tw.load("pentominoes").names
    assert (names[ease.argmax()], names[ease.argmin()]) == ("P", "X")


def test_drills_agree_between_seeds_and_forget_a_false_start(hexominoes):
    board, first = hexominoes
    second = first._replace(uses=3 * np.exp(-first.ease))
    workspace, hole = Workspace(board, 1), beam_at(NO_MOVES, board.area)
    for salt in range(100, 140):
        second = drill(board, workspace, second, hole, 100, salt)
    assert np.corrcoef(first.ease, second.ease)[0, 1] > 0.95


def test_drills_teach_that_a_cell_with_few_choices_is_a_liability():
    board = board_of("pram")
    scores, workspace = Scores.untaught(board), Workspace(board, 1)
    scores = scores._replace(patterns=0 * scores.patterns)
    for salt in range(8):
        scores = drill(board, workspace, scores, beam_at(NO_MOVES, board.area), 200, salt)
    roomy, tight = scores.patterns[1:7], scores.patterns[9:17]
    assert tight.mean() < min(0, roomy.mean())


def test_a_drill_counts_pieces_as_the_tilings_of_its_tree_do():
    # The scores think the first two moves equal. Piece 0 leads on to the pieces 2, 2 and 3, and
    # piece 1 to 3 alone, so there are four tilings.
    def sample(count):
        beam = beam_at(NO_MOVES, 1)._replace(free=np.ones(count))
        return Sample(beam, np.ones(count), np.full(count, 1 / count))

    def generation(parents, pieces):
        before, after = sample(max(parents) + 1), sample(len(parents))
        kept = np.ones(len(parents), dtype=bool)
        return Generation(before, np.array(parents), np.array(pieces), after.masses, kept, after)

    tree = [generation([0, 0], [0, 1]), generation([0, 0, 0, 1], [2, 2, 3, 3])]
    truth, predicted = np.array([3 / 4, 1 / 4, 1 / 2, 1 / 2]), np.full(4, 1 / 2)
    assert counted(tree, 4) == pytest.approx(LAMBDA * truth + (1 - LAMBDA) * predicted)


def test_the_gradient_says_how_merits_change_with_the_weights(hexominoes):
    board, scores = hexominoes
    workspace, beam = Workspace(board, 1), beam_at(NO_MOVES, board.area)

    def children(beam, patterns):
        prices = scores._replace(patterns=patterns).prices(thrift=1)
        step = Step(beam, leaves_of(beam), Scoring(prices), 10**6)
        step.advance(board, [workspace])
        return step.next_beam(board)[0]

    for _ in range(2):
        beam = children(beam, scores.patterns)
        beam = only(beam, np.arange(len(beam.keys)) % (len(beam.keys) // 5) == 0)
    random = np.random.default_rng(0)
    # Whole multiples of the kernels' unit, so that nothing is rounded.
    change = random.integers(-20, 20, len(scores.patterns)).astype(np.float32) / 512
    change[0] = 0  # feature 0 stands for no pattern, and is never learnt
    before, after = children(beam, 0 * change), children(beam, change)
    errors, gradient = random.normal(size=len(before.keys)), np.zeros_like(change)
    errors -= errors.mean()
    add_gradient(board, workspace, before, errors, gradient)
    assert gradient @ change == pytest.approx(errors @ (after.merits - before.merits), abs=1e-2)


def test_pieces_with_an_affinity_touch_more_in_real_tilings(pentominoes):
    board, scores = pentominoes
    predicted = affinities(board, Workspace(board, 1), scores)
    model = tw.build("pentominoes:width=10:height=6")
    names, touches = model.puzzle.names, np.zeros((12, 12))
    for tiling in tw.solve(model, all=True, distinct=True).tilings:
        owner = {tuple(c[:2]): names.index(p.piece) for p in tiling.placements for c in p.cells}
        for (x, y), piece in owner.items():
            for other in owner.get((x + 1, y), piece), owner.get((x, y + 1), piece):
                touches[piece, other] += piece != other
    touches += touches.T
    observed = touches / np.outer(touches.sum(axis=0), touches.sum(axis=0))
    pairs = np.triu_indices(12, 1)
    assert np.allclose(predicted, predicted.T)
    assert np.corrcoef(predicted[pairs], observed[pairs])[0, 1] > 0.3


@pytest.mark.parametrize("seed", [0, 6])
def test_learning_does_not_settle_on_holes_that_fall_apart(seed):
    """With the prior left as it begins, descents from these scores die with over 30 to go."""
    model = tw.build("eternity")
    options = {"lessons": "14", "descents": "14"}
    guide = GuidedSearch(model, Request(options=options, seed=seed, workers=1))
    list(guide.run())
    board = Grid(model).board()
    descent = Descent.start(board, 600, guide.record.scores, [0], [])
    DescentWorker(board, Tuning())(descent, math.inf)
    assert descent.beam.depth > 209 - 25


def test_only_the_first_drills_can_steepen_the_prior(hexominoes):
    board, _ = hexominoes
    untaught = Scores.untaught(board)
    assert untaught.steepened().patterns == pytest.approx(1.2 * untaught.patterns)
    practised = untaught._replace(uses=untaught.uses + FIRST_DRILLS)
    assert np.array_equal(practised.steepened().patterns, untaught.patterns)
