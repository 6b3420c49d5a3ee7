"""Clues against a trial of every subset, and the challenges that they make."""

from datetime import date, timedelta
from itertools import combinations
from xml.etree import ElementTree

import pytest
import shapely

import shell
import tilewright as tw

DOMINO = tw.Piece(tw.rectangle(2, 1), "D", "any")
SPOT = tw.Piece(tw.rectangle(1, 1), "S", (0, 2))
PUZZLES = {
    "dominoes": lambda: tw.load("dominoes:width=4:height=4"),
    "named pieces": lambda: tw.load("calendar-puzzle"),
    "solid": lambda: tw.Puzzle(tw.box(2, 2, 3), [DOMINO], "cube"),
    "spare pieces and a rule": lambda: tw.Puzzle(
        shapely.box(0.5, 0.5, 4.5, 3.5), [DOMINO, SPOT], rules={"meet": 3}
    ),
    "joins": lambda: tw.Puzzle(tw.rectangle(4, 2), [DOMINO], wrap="xy"),
    "symmetry": lambda: tw.Puzzle(tw.rectangle(4, 4), [DOMINO], symmetry="half-turn"),
    "a fixed piece": lambda: tw.Puzzle(
        tw.rectangle(4, 4), [DOMINO, tw.Piece([(1, 1), (2, 1)], "F", fixed=True)]
    ),
    "colours": lambda: tw.Puzzle(
        "ab##\n####", [tw.Piece("ab", count=(1, 4), back="aa")], coloured=True
    ),
    "triangles": lambda: tw.Puzzle(
        tw.from_word("AABBCCDDEEFF", "triangle"),
        [tw.Piece(tw.from_word("ABDE", "triangle"), count="any")],
        "triangle",
    ),
    "sides": lambda: tw.Puzzle(
        tw.rectangle(3, 2),
        [tw.Piece(tw.from_word("RRULLD"), count=3, sides="a a b a a a")],
        match="equal",
    ),
    "tiles": lambda: tw.load("insects"),
    "two-sided tiles": lambda: tw.EdgePuzzle(
        [tw.Tile(sides) for sides in ("abca", "bcab", "cabc", "abcc")], match="equal", moves="flip"
    ),
}


def rows(tiling):
    return frozenset(map(tuple, tiling.table.tolist()))


@pytest.mark.parametrize("name", PUZZLES)
def test_clues_leave_one_tiling_and_no_fewer_do(name, tmp_path):
    puzzle = PUZZLES[name]()
    every = list(tw.tilings(puzzle))
    sets = list(map(rows, every))
    assert len(sets) > 1
    for tiling in every[0], every[len(every) // 2], every[-1]:
        found = tw.clues(puzzle, tiling)
        assert found.complete and rows(found.tiling) == rows(tiling)
        assert [each for each in sets if rows(found.given) <= each] == [rows(tiling)]
        for fewer in combinations(rows(tiling), len(found) - 1):
            assert sum(each.issuperset(fewer) for each in sets) > 1
        tw.save(found, tmp_path / "challenge.toml")
        challenge = tw.load(tmp_path / "challenge.toml")
        assert tw.count(challenge) == 1
        assert challenge.pinned.sum() == puzzle.pinned.sum() + len(found.placements)


def test_dominoes_that_all_lie_one_way_need_a_quarter_of_the_cells_as_clues():
    # Each of the 16 blocks of 2×2 can turn by itself, so each needs a clue.
    model = tw.build("dominoes:width=8:height=8")
    p = model.placements
    assert len(tw.clues(model, model.tiling((p.orientation == 0) & (p.x % 2 == 0)))) == 16


@pytest.mark.slow
def test_the_hardest_date_of_the_year_is_the_sixth_of_october():
    year = (date(2024, 1, 1) + timedelta(days) for days in range(366))
    counts = {d: tw.count(tw.load("calendar-puzzle", month=d.month, day=d.day)) for d in year}
    assert sum(counts.values()) == 24_405
    assert min(counts, key=counts.get) == date(2024, 10, 6)


def test_a_puzzle_with_one_tiling_needs_no_clue():
    found = tw.clues("dominoes:width=4:height=1")
    assert (len(found), found.complete, tw.count(found.puzzle)) == (0, True, 1)


def test_the_command_takes_a_saved_tiling_and_its_json_can_be_checked(tmp_path):
    tiling = list(tw.tilings("calendar-puzzle"))[7]
    tw.save(tiling, tmp_path / "tiling.json")
    out = tmp_path / "clues.json"
    told = shell.run_json("clues", "calendar-puzzle", tmp_path / "tiling.json", "--out", out)
    assert len(told["clues"]) == told["least"] == len(tw.clues("calendar-puzzle", tiling))
    assert all(clue in told["tilings"][0]["placements"] for clue in told["clues"])
    assert tw.check("calendar-puzzle", out).tiling == tiling


def test_no_tiling_and_no_time_are_told_apart():
    assert shell.run_json("clues", "dominoes:width=3:height=3", code=1)["clues"] is None
    found = tw.clues("pentominoes", tw.solve("pentominoes"), time_limit=0)
    assert (found.complete, found.result.stop, found.given) == (False, "time", None)


def test_what_has_no_clues_is_refused():
    with pytest.raises(tw.InputError, match="max-area has no clues"):
        tw.clues("pentominoes", goal="max-area")
    with pytest.raises(tw.InputError, match="a tiling of this puzzle"):
        tw.clues("pentominoes", tw.solve("soma"))
    model = tw.build("dominoes:width=2:height=2", goal="pack")
    with pytest.raises(tw.InputError, match="no clues are enough"):
        tw.clues(model, model.tiling([0]))


def test_a_challenge_that_would_lose_a_rule_is_only_drawn(tmp_path):
    found = tw.clues(tw.Puzzle(tw.rectangle(3, 2), [DOMINO, SPOT], rules={"apart": "S"}))
    tw.save(found, tmp_path / "sheet.svg")
    with pytest.raises(tw.InputError, match="the rules do not apply"):
        tw.save(found, tmp_path / "challenge.toml")
    assert [path.name for path in tmp_path.iterdir()] == ["sheet.svg"]


def test_show_draws_the_grid_with_a_fixed_piece_in_its_place_and_not_among_the_others(tmp_path):
    puzzle = tw.Puzzle(tw.rectangle(4, 3), [DOMINO, tw.Piece([(1, 2), (2, 2)], "F", fixed=True)])
    tw.save(puzzle, tmp_path / "sheet.txt")
    assert (tmp_path / "sheet.txt").read_text().startswith("#FF#\n####\n####\n")
    drawn = {}
    for path in ElementTree.fromstring(puzzle._repr_svg_()).findall(".//{*}path"):
        points = [pair.split(",") for pair in path.get("d").strip("MZ").split()]
        key = path.findtext("{*}title") or path.get("fill")
        drawn.setdefault(key, []).append(shapely.Polygon(points))
    (fixed,), (loose,), grid = drawn["F"], drawn["D"], drawn["none"]
    assert len(grid) == 12
    assert [k for k, cell in enumerate(grid) if fixed.contains(cell.centroid)] == [9, 10]
    assert not any(map(loose.intersects, grid))


def test_the_style_orientations_tells_copies_of_one_piece_apart():
    tiling = tw.solve("tromino:n=2:hole=0,0").tiling
    lines = tiling.text("orientations").split()
    assert lines[0][0] == "X" and len(set("".join(lines))) > 3
    for placement in tiling.placements:
        assert {lines[3 - y][x] for x, y in placement.cells} == {str(placement.orientation)}
