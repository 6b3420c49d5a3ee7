import json
import signal
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import shell
import tilewright as tw
from oracle import Kind, small_puzzles
from processes import started
from proofs import (
    DOMINO,
    ELL,
    SKEW,
    STRAIGHT,
    TEE,
    board,
    by_cell,
    is_colouring_proof,
    is_parity_proof,
    mutilated,
    optimum,
)
from tilewright.puzzle.goals import CELL_GOALS
from tilewright.solvers.contract import Chosen
from tilewright.tasks.explain import inquiry as task

MUTILATED = """
[region]
wkt = "POLYGON ((1 0, {n} 0, {n} {m}, {m} {m}, {m} {n}, 0 {n}, 0 1, 1 1, 1 0))"
[[pieces]]
rectangle = [2, 1]
count = "any"
"""


@pytest.fixture
def chessboard(tmp_path):
    path = tmp_path / "mutilated.toml"
    path.write_text(MUTILATED.format(n=8, m=7))
    return path


@pytest.fixture
def no_help(monkeypatch):
    """Leave no time for what would help, where only the reason is under test."""
    monkeypatch.setattr(task, "HELP_SECONDS", 0)


def weights_of(answer):
    return by_cell([row[:2] for row in answer["weights"]], [row[2] for row in answer["weights"]])


def test_the_command_gives_a_proof_that_a_reader_can_check(chessboard, tmp_path):
    answer = shell.run_json("explain", chessboard, "--out", tmp_path / "why.svg")
    assert (answer["status"], answer["reason"], answer["tilings"]) == (
        "infeasible",
        "colouring",
        [],
    )
    assert answer["weights"][0] == [1.5, 0.5, -1]
    assert is_colouring_proof(mutilated(8), weights_of(answer))
    cover = answer["partial_cover"]
    assert (cover["cells"], cover["bound"], len(cover["placements"])) == (60, 60, 30)
    labels = [e.text for e in ElementTree.parse(tmp_path / "why.svg").findall(".//{*}text")]
    assert (labels.count("1"), labels.count("−1")) == (30, 32)
    assert "the region weighs -2." in " ".join(filter(None, labels))


def test_the_printed_weights_are_the_proof(no_help):
    small = board(10, 10, STRAIGHT)
    _, grid, *_ = str(tw.explain(small.puzzle())).split("\n\n")
    rows = enumerate(reversed(grid.splitlines()))
    weights = {(x, y): int(mark) for y, row in rows for x, mark in enumerate(row.split())}
    assert is_colouring_proof(small, weights)


def test_the_printed_figures_of_unequal_pieces_add_up(no_help):
    text = str(tw.explain("partridge:n=4"))
    assert "at least 19 in all, but the region weighs 16" in " ".join(text.split())
    assert 'Piece "3": 3 to place, each weighing at least 1.' in text
    assert 'Piece "4": 4 to place, each weighing at least 4.' in text


def test_a_parity_proof_lists_its_marked_cells(no_help):
    answer = json.loads(tw.explain(board(10, 10, TEE).puzzle()).to_json())
    assert (answer["reason"], "weights" in answer) == ("parity", False)
    assert is_parity_proof(board(10, 10, TEE), {(int(x), int(y)) for x, y in answer["marked"]})


def test_search_is_the_last_resort(no_help):
    explanation = tw.explain("hexiamonds:width=12:height=3")
    assert (explanation.reason.kind, explanation.complete) == ("search", True)
    assert str(explanation).startswith("No tiling: exhaustive search found none.")


def test_a_puzzle_with_a_tiling_has_no_reason_and_exits_with_zero():
    answer = shell.run_json("explain", "t")
    assert (answer["status"], answer["reason"], len(answer["tilings"])) == ("solved", None, 1)


@settings(max_examples=60)
@given(small_puzzles(most_cells=9), st.sampled_from(list(CELL_GOALS)))
def test_there_is_a_reason_exactly_when_there_is_no_tiling(small, goal):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(task, "HELP_SECONDS", 0)
        explanation = tw.explain(small.puzzle(), goal=goal)
    assert bool(explanation.reason) == (optimum(small, goal)[0] == "infeasible")
    assert bool(explanation.reason) != bool(explanation.tiling)


def bipartite(lattice):
    """Two cells on a board with more cells of one colour than of the other."""
    if lattice == "cube":
        cubes = [(x, y, z) for x in range(3) for y in range(3) for z in range(3)]
        return [c for c in cubes if c != (1, 1, 1)], tw.box(2, 1, 1)
    if lattice == "triangle":
        return tw.from_word("AAAACCCCEEEE", "triangle"), tw.polyforms(2, "triangle")[0].shape
    rays = [(0, 0), (1, 0), (-1, 1), (0, -1)]
    return rays, tw.polyforms(2, "hexagon")[0].shape


@pytest.mark.parametrize("lattice", ["triangle", "hexagon", "cube"])
def test_colourings_hold_on_other_lattices(lattice, no_help, tmp_path):
    region, piece = bipartite(lattice)
    puzzle = tw.Puzzle(region, [tw.Piece(piece, count="any")], lattice)
    explanation = tw.explain(puzzle)
    *centres, weights = np.array(json.loads(explanation.to_json())["weights"]).T
    points = np.transpose(centres)
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    touching = np.isclose(apart, apart[apart > 0].min())
    assert (weights[:, None] + weights)[touching].min() >= 0 > weights.sum()
    explanation.save(tmp_path / "why.svg")
    assert (tmp_path / "why.svg").read_text().count("<path") == len(weights)


def test_weights_are_in_the_regions_own_coordinates(no_help):
    outline = shapely.box(100, 50, 105, 55)
    puzzle = tw.Puzzle(outline, [tw.Piece(list(STRAIGHT), count="any")], cell_size=0.5)
    assert json.loads(tw.explain(puzzle).to_json())["weights"][0][:2] == [100.25, 50.25]


@pytest.mark.parametrize(
    ("region", "moves", "change"),
    [
        ([(0, 0), (1, 0), (2, 0), (2, 1)], "turn", "pieces may be mirrored"),
        ([(0, 0), (1, 0), (2, 0), (2, 1)], "slide", "pieces may be mirrored"),
        ([(0, 1), (1, 1), (2, 1), (2, 0)], "slide", "pieces may be turned"),
    ],
)
def test_the_least_freedom_that_would_help_is_named(region, moves, change):
    explanation = tw.explain(tw.Puzzle(region, [tw.Piece(list(ELL))], moves=moves))
    assert (explanation.reason.kind, explanation.possible_if) == ("piece", (change,))
    assert f"It is possible if {change}." in str(explanation)


def test_side_rows_are_blamed_when_they_are_the_cause():
    puzzle = board(6, 2, Kind(DOMINO, 6, 6)).puzzle()
    model = tw.build(puzzle)
    model = model.constrain(model.placements.orientation == 0, exactly=1)
    explanation = tw.explain(model)
    assert explanation.reason.kind == "search"
    assert explanation.possible_if == ("the added constraints are dropped",)
    explanation = tw.explain(replace(board(2, 2, DOMINO).puzzle(), symmetry="quarter-turn"))
    assert explanation.possible_if == ("no symmetry is required",)


def test_the_best_partial_cover_keeps_to_the_counts_and_the_fixed_pieces():
    pieces = [tw.Piece(shapely.box(1, 1, 2, 2), fixed=True), tw.Piece(list(SKEW), count=6)]
    cover = tw.explain(tw.Puzzle(tw.rectangle(5, 5), pieces)).partial_cover
    around = board(5, 5, Kind(SKEW, 0, 6), without=[(1, 1)])
    assert cover.cells == cover.bound == 1 + optimum(around, "max-area")[1]
    assert cover.tiling.partial


def test_an_edge_puzzle_names_labels_without_a_partner(tmp_path):
    explanation = tw.explain(tw.EdgePuzzle([tw.Tile("AAAB")] * 4))
    assert "A has no partner a" in explanation.reason.text
    explanation.save(tmp_path / "why.svg")
    assert "No tiling" in (tmp_path / "why.svg").read_text()


def test_an_edge_puzzle_with_too_few_tiles_for_its_top_row_has_a_colouring(tmp_path):
    """Only three tiles can lie in the top row, which has four places."""
    tops, bottoms = ["zzaz"] * 3, ["azzz"] * 5
    puzzle = tw.EdgePuzzle([*tops, *bottoms], 2, match="equal", border="z", moves="slide")
    explanation = tw.explain(puzzle)
    assert explanation.reason.kind == "colouring"
    top, bottom = explanation.reason.weights.reshape(2, 4)
    printed = [line.split() for line in str(explanation).split("\n\n")[1].splitlines()]
    assert printed == [list(map(str, top)), list(map(str, bottom))]
    explanation.save(tmp_path / "why.svg")


def test_an_unsettled_question_exits_with_three():
    answer = shell.run_json("explain", "partridge:n=7", "--time-limit", 0, code=3)
    assert (answer["status"], answer["reason"], answer["complete"]) == ("limit", None, False)


def test_ctrl_c_keeps_a_reason_that_is_known(tmp_path):
    def interrupt(event):
        if isinstance(event, Chosen):
            raise KeyboardInterrupt

    assert tw.explain(mutilated(8).puzzle(), progress=interrupt).reason.kind == "colouring"
    with pytest.raises(KeyboardInterrupt):
        tw.explain("t", progress=interrupt)
    (tmp_path / "large.toml").write_text(MUTILATED.format(n=60, m=59))
    with started("explain", tmp_path / "large.toml", "--json") as process:
        assert "auto picked" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, answer["reason"]) == (130, "colouring")


def test_a_wrong_output_name_is_refused_before_any_work(chessboard):
    assert "must end in .svg" in shell.refusal("explain", chessboard, "--out", "why.gif")
