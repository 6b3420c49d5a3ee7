import re
from contextlib import closing

import numpy as np
import pytest
import shapely
from shapely import affinity

import tilewright as tw
from edge_oracle import random_puzzle
from tilewright.play.game import NoSolution
from tilewright.play.shelf import game_of

DOMINO = tw.Piece(tw.rectangle(2, 1), name="domino", count="any")


def outline(orientation):
    points = re.findall(r"(-?[\d.]+),(-?[\d.]+)", orientation["path"])
    return shapely.Polygon(np.array(points, float))


def started(game, how):
    return game.position(game.start(how, None)["position"])


@pytest.mark.parametrize("name", ["pentominoes", "t", "hexiamonds", "trinity", "tetrahexes"])
def test_turn_is_one_step_clockwise_and_flip_is_left_to_right(name):
    for piece in game_of(tw.load(name)).description()["pieces"][:4]:
        shapes = list(map(outline, piece["orientations"]))
        for shape, lying in zip(shapes, piece["orientations"], strict=True):
            turned = affinity.rotate(shape, piece["angle"], (0, 0))  # y runs down
            flipped = affinity.scale(shape, -1, 1, origin=(0, 0))
            assert turned.hausdorff_distance(shapes[lying["turn"]]) < 0.01
            assert flipped.hausdorff_distance(shapes[lying["flip"]]) < 0.01


@pytest.mark.parametrize("name", ["pentominoes", "t", "hexiamonds", "trinity", "tetrahexes"])
def test_a_placement_is_drawn_where_it_lies(name):
    puzzle = tw.load(name)
    described = game_of(puzzle).description()
    for number, piece in enumerate(described["pieces"][:4]):
        for k, lying in enumerate(piece["orientations"]):
            centre = lying["centre"] + np.array([2, -3]) @ described["steps"]
            drawn = affinity.scale(
                affinity.translate(outline(lying), *centre), 1, -1, origin=(0, 0)
            )
            true = puzzle.frame.inward(puzzle.placed_shape(number, k, 2, -3))
            assert drawn.hausdorff_distance(true) < 0.01


def test_only_the_moves_that_a_piece_has_are_offered():
    pieces = [tw.Piece(tw.rectangle(2, 1), moves=moves) for moves in ("flip", "turn", "slide")]
    pieces.append(tw.Piece(tw.rectangle(2, 1), fixed=True))
    described = game_of(tw.Puzzle(tw.rectangle(4, 2), pieces)).description()["pieces"]
    offered = [{"turn", "flip"} & piece["orientations"][0].keys() for piece in described]
    assert offered == [{"turn", "flip"}, {"turn"}, set(), set()]


def test_fixed_pieces_are_on_the_board_and_optional_cells_may_stay_empty():
    post = tw.Piece(shapely.box(2, 0, 3, 1), fixed=True)
    game = game_of(tw.Puzzle(tw.rectangle(4, 1), [DOMINO, post], optional=shapely.box(3, 0, 4, 1)))
    assert started(game, "given").tolist() == [[1, 0, 2, 0]]
    assert not game.judge(started(game, "nearly"))["solved"]
    assert game.judge(game.position([(0, 0, 0, 0)]))["solved"]


@pytest.mark.parametrize(
    ("rows", "text", "marked"),
    [
        ([(0, 0, 0, 0)], "25% of the region is covered.", 0),
        ([(0, 0, 0, 0), (0, 0, 1, 0)], "Pieces overlap.", 1),
        ([(0, 0, 3, 0), (0, 0, -1, 1)], "A piece sticks out of the region.", 2),
    ],
)
def test_overlaps_and_cells_outside_are_marked_and_survive_saving(rows, text, marked):
    game = game_of(tw.Puzzle(tw.rectangle(4, 2), [DOMINO]))
    table = game.position(rows)
    verdict = game.judge(table)
    assert (verdict["solved"], verdict["text"]) == (False, text)
    assert verdict["marks"].count("M") == marked
    assert game.loaded(game.saved(table)["text"]).tolist() == table.tolist()


@pytest.mark.parametrize("name", ["t", "insects"])
def test_a_solved_layout_saved_by_the_page_passes_check(name, tmp_path):
    game = game_of(tw.load(name))
    saved = game.saved(started(game, "solved"))
    (tmp_path / saved["name"]).write_text(saved["text"])
    assert tw.check(name, tmp_path / saved["name"]).status == "solved"


def test_under_an_objective_only_the_best_wins():
    game = game_of(tw.Puzzle(tw.rectangle(5, 1), [DOMINO], goal="max-area"))
    one, two = game.position([(0, 0, 0, 0)]), game.position([(0, 0, 0, 0), (0, 0, 3, 0)])
    assert not game.judge(two)["solved"]
    assert game.steps(two, None, None) == []
    assert [game.judge(table)["solved"] for table in (one, two)] == [False, True]


def test_a_model_s_constraints_are_rules_of_the_game():
    model = tw.build(tw.Puzzle(tw.rectangle(2, 2), [DOMINO]))
    game = game_of(model.constrain(model.placements.orientation == 0, at_most=0))
    assert "added constraint" in game.judge(game.position([(0, 0, 0, 0), (0, 0, 0, 1)]))["text"]
    assert game.judge(started(game, "solved"))["solved"]


def test_every_start_of_an_edge_puzzle_is_legal_and_survives_saving():
    for seed in range(40):
        game = game_of(puzzle := random_puzzle(seed))
        if not tw.solve(puzzle).tiling:
            with pytest.raises(NoSolution):
                game.start("solved", None)
            continue
        assert game.judge(started(game, "solved"))["solved"]
        assert len(game.steps(started(game, "nearly"), None, None)) <= 2
        saved = game.saved(started(game, "shuffled"))
        assert game.saved(game.loaded(saved["text"])) == saved, seed


def test_past_a_thousand_solutions_the_rest_are_counted():
    *listed, end = game_of(tw.load("dominoes:width=6:height=6")).solutions(None)
    assert (len(listed), end["count"]) == (1000, "6,728")


def test_a_board_too_large_for_the_page_is_refused():
    with pytest.raises(tw.InputError, match="at most 20,000 cells"):
        game_of(tw.load("tromino:n=14"))


def test_an_edge_hint_uses_the_solutions_that_are_listed_and_searches_no_more():
    game = game_of(tw.load("insects"))
    with closing(game.solutions(None)) as listing:
        solution = next(listing)["solution"]
    heard = []
    start = started(game, "given")
    assert game.steps(start, None, heard.append) == game.steps(start, game.position(solution), None)
    assert heard == []
