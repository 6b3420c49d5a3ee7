import json

import pytest
import shapely

import tilewright as tw
from shell import refusal, run

SQUARES = tw.Puzzle(
    tw.rectangle(5, 3),
    [tw.Piece(tw.rectangle(k, k), str(k), count) for k, count in [(1, 2), (2, 1), (3, 1)]],
)


@pytest.fixture
def saved(tmp_path):
    tw.save(tw.solve("t"), tmp_path / "t.json")
    return tmp_path / "t.json"


def edited(path, change):
    data = json.loads(path.read_text())
    change(data["tilings"][0]["placements"])
    path.write_text(json.dumps(data, indent=2, sort_keys=True))
    return path


@pytest.mark.parametrize("name", ["t-arrow", "whale", "tetrahexes", "soma", "tile-match"])
def test_saved_json_is_read_back_as_the_same_tilings(tmp_path, name):
    result = tw.solve(name, limit=2)
    tw.save(result, tmp_path / "saved.json")
    again = tw.check(name, tmp_path / "saved.json")
    assert [t.table.tolist() for t in again.tilings] == [t.table.tolist() for t in result.tilings]


def test_tilings_come_back_in_the_regions_own_coordinates(tmp_path):
    room = shapely.box(500000.25, 4100000.5, 500001.3, 4100001.5)
    puzzle = tw.Puzzle(room, tw.polyominoes(2, count="any"), cell_size=0.25)
    result = tw.solve(puzzle)
    for name in "room.json", "room.geojson":
        tw.save(result, tmp_path / name)
    covered = shapely.union_all(shapely.from_geojson((tmp_path / "room.geojson").read_text()))
    assert covered.equals(shapely.box(500000.25, 4100000.5, 500001.25, 4100001.5))
    assert tw.check(puzzle, tmp_path / "room.json").tiling == result.tiling
    assert json.loads(result.to_json())["area_lost"] == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda p: p.pop(), 'piece "triangle" is missing; the cell at .* is not covered'),
        (lambda p: p.append(p[0]), "is covered twice"),
        (lambda p: p[0].update(piece="wedge"), 'piece "wedge": its shape is not an allowed move'),
        (lambda p: p[0].update(piece="other"), 'the puzzle has no piece "other"'),
        (lambda p: p[3].update(wkt="POLYGON ((6 0, 9 0, 9 3, 6 0))"), "reaches outside the region"),
        (lambda p: p[3].update(wkt="POLYGON ((6.2 9, 9.2 9, 9.2 12, 6.2 9))"), "is not on the"),
    ],
)
def test_a_wrong_tiling_is_told_by_what_is_wrong(saved, change, message):
    with pytest.raises(tw.WrongTiling, match=message):
        tw.check("t", edited(saved, change))


def test_the_command_exits_0_1_or_2(saved, tmp_path):
    assert "1 tiling verified" in run("check", "t", saved, "--out", tmp_path / "t.svg").stderr
    assert "notch" in (tmp_path / "t.svg").read_text()
    whole = saved.read_text()
    assert "is missing" in refusal("check", "t", edited(saved, list.pop), code=1)
    saved.write_text(whole[:200])
    assert "t.json: is cut off" in refusal("check", "t", saved)


def test_a_tiling_must_meet_the_models_constraints(tmp_path):
    model = tw.build("dominoes:width=2:height=2")
    upright = model.placements.orientation == 1
    tw.save(model.tiling(upright), tmp_path / "upright.json")
    assert tw.check(model.constrain(upright, exactly=2), tmp_path / "upright.json").tiling
    with pytest.raises(tw.WrongTiling, match="breaks the added constraint"):
        tw.check(model.constrain(upright, exactly=0), tmp_path / "upright.json")


def test_lines_of_sizes_are_written_and_read(tmp_path):
    result, path = tw.solve(SQUARES, all=True), tmp_path / "all.txt"
    tw.save(result, path, style="sizes")
    assert sorted(path.read_text().splitlines()) == ["1 1 3 2", "2 3 1 1", "3 1 1 2", "3 2 1 1"]
    assert tw.check(SQUARES, path).tilings == result.tilings
    assert tw.check(SQUARES, path, line=3).tilings == result.tilings[2:3]
    picks = {tw.check(SQUARES, path, line="random", seed=seed).tiling for seed in range(20)}
    assert picks == set(result.tilings)


@pytest.mark.parametrize(
    "text", ["\ufeff3 2 1 1\r\n\r\n", "All tilings\n\n 3,2,1,1,", "3\t2\t1\t1", "[3, 2, 1, 1]"]
)
def test_a_line_of_sizes_may_be_typed_in_many_ways(tmp_path, text):
    (tmp_path / "one.txt").write_text(text)
    assert tw.check(SQUARES, tmp_path / "one.txt").tiling.text("sizes") == "3 2 1 1"


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("3 2 1 1\n2 2 1 1", tw.WrongTiling, "line 2: .*piece"),
        ("3 2 1 1\n3 2 1", tw.WrongTiling, "line 2: .*is not covered"),
        ("3 2 1 1 1", tw.WrongTiling, "line 1: the region is full"),
        ("3 4", tw.WrongTiling, "no square of side 4"),
        ("3 2 1 1\n3 2 l 1", tw.InputError, 'line 2: "3 2 l 1" is not a list of sizes'),
    ],
)
def test_a_wrong_line_of_sizes_is_named(tmp_path, text, error, message):
    (tmp_path / "wrong.txt").write_text(text)
    with pytest.raises(error, match=message):
        tw.check(SQUARES, tmp_path / "wrong.txt")


def test_several_files_each_get_a_verdict(tmp_path):
    name = "dominoes:width=3:height=2"
    every = list(tw.tilings(name))
    tw.save(tw.solve(name, all=True), tmp_path / "all.json")
    tw.save(every[1], tmp_path / "one.json")
    tw.save(tw.solve("dominoes:width=2:height=2"), tmp_path / "wrong.json")
    assert tw.check(name, [tmp_path / "one.json"] * 2).tilings == (every[1],) * 2
    good = run("check", name, "all.json", "one.json", "--json", cwd=tmp_path)
    assert good.stdout.count("placements") == 4
    assert good.stderr.splitlines() == [
        "all.json: 3 tilings verified",
        "one.json: 1 tiling verified; 1 of them repeat an earlier one",
    ]
    bad = run("check", name, "wrong.json", "one.json", cwd=tmp_path, code=1)
    wrong, right = bad.stderr.splitlines()
    assert wrong.startswith("wrong.json: tiling 1: ") and bad.stdout == ""
    assert right == "one.json: 1 tiling verified"
