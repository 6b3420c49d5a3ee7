import itertools
import json

import numpy as np
import pytest

import edge_oracle
import tilewright as tw
from edge_oracle import as_solution, random_puzzle

SETS = [("tile-match", 8, 1), ("insects", 4, 1), ("crazy-turtle", 16, 2)]


@pytest.mark.parametrize(
    "solver", ["search", "cpsat", pytest.param("highs", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize(("name", "every", "distinct"), SETS)
def test_the_published_sets_have_their_counts(name, every, distinct, solver):
    assert tw.count(name, solver=solver) == every
    assert tw.count(name, solver=solver, distinct=True) == distinct


def test_layouts_are_those_of_brute_force():
    solvable = 0
    for seed in range(200):
        puzzle = random_puzzle(seed)
        found = sorted(map(as_solution, tw.tilings(puzzle)))
        assert found == sorted(edge_oracle.solutions(puzzle)), seed
        solvable += bool(found)
    assert 150 < solvable < 200


def test_distinct_layouts_are_those_of_brute_force():
    for seed in range(150):
        puzzle = random_puzzle(seed)
        expected = edge_oracle.distinct(puzzle)
        assert tw.count(puzzle, distinct=True) == expected, seed
        if expected < 30:
            assert len(tw.solve(puzzle, all=True, distinct=True).tilings) == expected, seed


@pytest.mark.parametrize("solver", ["highs", "cbc"])
def test_integer_programming_counts_as_brute_force_does(solver):
    puzzles = [(p, len(list(edge_oracle.solutions(p)))) for p in map(random_puzzle, range(40))]
    puzzle, count = next((p, n) for p, n in puzzles if 1 < n <= 4 and len(p.tiles) > 3)
    assert tw.count(puzzle, solver=solver) == count


def test_verification_accepts_exactly_the_solutions():
    puzzles = [p for p in map(random_puzzle, range(30)) if 1 < len(p.tiles) <= 3]
    assert len(puzzles) > 3
    for puzzle in puzzles:
        accepted, size = set(), len(puzzle.tiles)
        for order in itertools.permutations(range(size)):
            for turns in itertools.product(range(4), repeat=size):
                try:
                    layout = puzzle.tiling(
                        puzzle.table_of(np.column_stack([order, turns, puzzle.given[:, 2:]]))
                    )
                except tw.WrongTiling:
                    continue
                accepted.add(as_solution(layout))
        assert accepted == set(edge_oracle.solutions(puzzle))


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        ([[0, 0, 0, 0]], 'tile "2" is missing'),
        ([[1, 0, 0, 0], [1, 0, 1, 0]], 'tile "1" is missing'),
        ([[0, 0, 0, 0], [1, 0, 0, 0]], "row 0, column 1 is not covered"),
        ([[0, 0, 0, 0], [1, 0, -1, 1]], 'tile "2" reaches outside the region'),
        ([[0, 0, 1, 0], [1, 0, 0, 0]], 'tile "1" is fixed, but has been moved'),
        ([[0, 1, 0, 0], [1, 0, 1, 0]], 'tile "1": it may not turn'),
        ([[0, 0, 0, 0], [1, 0, 1, 0]], "row 0, column 1 shows y on the border, not z"),
    ],
)
def test_a_wrong_layout_is_told_by_what_is_wrong(table, fault):
    puzzle = tw.EdgePuzzle([tw.Tile("zazz", fixed=True), "zyzA"], rows=1, border="z")
    with pytest.raises(tw.WrongTiling, match=fault):
        puzzle.tiling(puzzle.table_of(np.array(table)))


def test_sides_that_do_not_match_are_named():
    puzzle = tw.EdgePuzzle([tw.Tile("zazz", fixed=True), "zyzA"], rows=1)
    fault = "a on row 0, column 0 does not match z on row 0, column 1"
    with pytest.raises(tw.WrongTiling, match=fault):
        puzzle.tiling(np.array([[0, 0, 0, 0], [1, 1, 1, 0]]))


def test_an_orientation_that_a_tile_has_not_is_not_taken_for_the_next_tiles():
    puzzle = tw.EdgePuzzle(["aaaa", "AAAA"], rows=1)
    with pytest.raises(tw.WrongTiling, match='tile "1" has no orientation 1'):
        puzzle.tiling(np.array([[0, 1, 0, 0], [1, 0, 1, 0]]))


def test_a_layout_has_placements_as_any_tiling_has():
    layout = next(tw.tilings(tw.EdgePuzzle([tw.Tile("zzaz", fixed=True), "Ayyy"], columns=1)))
    assert [p.shape.centroid.coords[0] for p in layout.placements] == [(0, 0), (0, -1)]


def test_a_tile_that_looks_the_same_half_turned_has_two_orientations():
    assert [tw.count(tw.EdgePuzzle([sides])) for sides in ("AbAb", "AAAA", "Abcd")] == [2, 1, 4]


def test_a_label_without_a_partner_is_pointed_out_when_there_is_no_solution():
    result = tw.solve(tw.EdgePuzzle(["aaaa", "bbbb"], rows=1))
    assert result.status == "infeasible"
    assert "a has no partner A" in result.summary()


def test_the_toml_form_takes_equal_labels_a_border_and_tiles_that_stay(tmp_path):
    path = tmp_path / "strip.toml"
    path.write_text("""
        board = "1x3"
        match = "equal"
        border = "grey"
        tiles = [
            { sides = "grey red grey grey", fixed = true },
            "grey grey grey red",
            { sides = ["grey", "red", "grey", "red"], moves = "slide", name = "bridge" },
        ]
    """)
    (layout,) = tw.tilings(path)
    assert [tile.name for tile in layout.tiles] == ["1", "bridge", "2"]


@pytest.mark.parametrize("suffix", [".txt", ".json"])
def test_saved_layouts_check_as_the_same_pictures(tmp_path, suffix):
    path = tmp_path / f"saved{suffix}"
    for seed in range(80):
        result = tw.solve(puzzle := random_puzzle(seed), limit=5)
        if result.tilings:
            tw.save(result, path)
            read = tw.check(puzzle, path).tilings
            pictures = [[[t.shows() for t in k.tiles] for k in r] for r in (read, result.tilings)]
            assert pictures[0] == pictures[1], seed


def test_a_saved_layout_is_the_same_puzzle_already_solved(tmp_path):
    for seed in range(60):
        if layout := tw.solve(puzzle := random_puzzle(seed)).tiling:
            tw.save(layout, tmp_path / "saved.txt")
            again = tw.load(tmp_path / "saved.txt")
            assert again.tiling(again.table_of(again.given)).text() == layout.text()
            assert tw.count(again) == tw.count(puzzle), seed


def test_a_layout_of_other_tiles_is_wrong(tmp_path):
    tw.save(tw.solve("insects"), tmp_path / "insects.txt")
    with pytest.raises(tw.WrongTiling, match=r"has no tile .* left for row"):
        tw.check("tile-match", tmp_path / "insects.txt")


def test_json_gives_each_tile_its_row_column_and_turns():
    placements = json.loads(tw.solve("insects").to_json())["tilings"][0]["placements"]
    assert [(p["row"], p["column"]) for p in placements] == [divmod(k, 3) for k in range(9)]
    assert {p["turns"] for p in placements} <= {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: tw.Tile("abc"), "4 sides, not 3"),
        (lambda: tw.Tile("ab<d"), "letters and digits"),
        (lambda: tw.Tile("abcd", 4), "turns must be"),
        (lambda: tw.EdgePuzzle(["abcd"] * 2), "do not fill a square board"),
        (lambda: tw.EdgePuzzle(["abcd"] * 4, -2, -2), "do not fill a -2x-2 board"),
        (lambda: tw.EdgePuzzle(["abcß"]), "no single partner"),
        (lambda: tw.EdgePuzzle(["abcd"], border="a b"), "border: the label"),
        (lambda: tw.build(tw.EdgePuzzle(["abcd"] * 10_000)), "--max-nonzeros"),
    ],
)
def test_a_bad_puzzle_is_refused_with_its_cause(make, cause):
    with pytest.raises(tw.InputError, match=cause):
        make()
