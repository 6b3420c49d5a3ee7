"""Whatever goes wrong gets one line, and never the exit code of "no tiling"."""

import inspect
import os
import subprocess
from pathlib import Path

import pytest

import tilewright as tw
from shell import COMMAND, refusal, run, run_json
from tilewright.stopping import Stopped, StopToken


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["count", "solve", "show"])
def test_a_full_standard_output_is_named(command):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, command, "t"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 2
    assert done.stderr.endswith("No space left on device\n")


def test_an_unforeseen_error_is_one_line_and_exit_4(tmp_path):
    script = "import dataclasses, tilewright as tw\ndef puzzle():\n"
    (tmp_path / "odd.py").write_text(
        script + " return dataclasses.replace(tw.build('t'), encoder=None)"
    )
    assert refusal("solve", tmp_path / "odd.py", code=4).startswith("tilewright failed at ")


@pytest.mark.parametrize(
    ("key", "text"),
    [("wkt", "GEOMETRYCOLLECTION (" * 10**5), ("geojson", '{"type": "]]]", "a": ' + "[" * 10**5)],
    ids=["wkt", "geojson"],
)
def test_deep_nesting_is_refused(key, text, tmp_path):
    (tmp_path / "deep.toml").write_text(f"[region]\n{key} = '{text}'")
    assert "nested more than 64 deep" in refusal("solve", tmp_path / "deep.toml")


def test_kernels_run_where_no_cache_can_be_written():
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": "/dev/null/x",
    }
    assert run("count", "dominoes", env=os.environ | nowhere).stdout == "12988816\n"


@pytest.mark.parametrize("command", ["solve", "count", "explain"])
def test_a_time_limit_holds_while_a_puzzle_is_read(command, tmp_path):
    (tmp_path / "endless.py").write_text("def puzzle():\n    while True: pass")
    answer = run_json(command, tmp_path / "endless.py", "--time-limit", 0.1, code=3)
    assert (answer["status"], answer["stop"]) == ("limit", "time")


def test_building_that_is_given_up_does_not_go_on():
    puzzle = tw.load("t")
    with StopToken(0).applied(), pytest.raises(Stopped):
        tw.build(puzzle)


def test_misuse_in_python_is_an_input_error(tmp_path):
    with pytest.raises(tw.InputError, match="use its cells"):
        _ = tw.solve("soma").tiling.placements[0].shape
    with pytest.raises(tw.InputError, match='did you mean "time_limit"'):
        tw.solve("t", timelimit=1)
    with pytest.raises(tw.InputError, match="time limit must be a number"):
        tw.count("t", time_limit="1")
    with pytest.raises(tw.InputError, match="not str"):
        tw.save("t", tmp_path / "t.svg")
    for function in tw.solve, tw.count, tw.tilings, tw.explain, tw.estimate:
        assert {"solver", "time_limit", "distinct"} <= inspect.signature(function).parameters.keys()


def test_a_puzzle_is_saved_as_a_picture(tmp_path):
    tw.save(tw.load("t"), tmp_path / "t.svg")
    assert "<title>notch</title>" in (tmp_path / "t.svg").read_text()


def test_an_edge_puzzle_takes_moves():
    assert [tw.count(tw.EdgePuzzle(["xAxx", "yyya"], 1, moves=m)) for m in ("slide", "turn")] == [
        1,
        2,
    ]


@pytest.mark.parametrize(("name", "drawing"), [("J", ".#\n.#\n##"), ("z", "##.\n.##")])
def test_one_sided_tetrominoes_have_the_names_that_players_use(name, drawing, tmp_path):
    pieces = f'pieces = [{{ set = "one-sided-tetrominoes", only = ["{name}"] }}]'
    (tmp_path / "one.toml").write_text(f"region.ascii = '''{drawing}'''\n{pieces}")
    assert tw.solve(tmp_path / "one.toml").tiling.placements[0].piece == name.upper()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 11 12 0\n0 0 13 11\n", '"match: equal"'),
        ("##.\n###\n", ".toml"),
        ("Some notes.\nMore.", ".toml"),
    ],
)
def test_a_text_file_that_is_not_a_plain_tile_list_says_what_it_needs(text, cause, tmp_path):
    (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(tw.InputError, match=cause):
        tw.load(tmp_path / "mine.txt")


def test_pieces_that_cannot_fill_the_region_suggest_packing():
    assert "goal pack" in tw.solve("pentominoes:width=8:height=8").summary()


def test_explain_refuses_a_picture_of_an_exact_cover_before_it_solves(tmp_path):
    (path := tmp_path / "cover.dlx").write_text("a b\na\nb\n")
    assert "has no picture" in refusal("explain", path, "--out", tmp_path / "why.svg")
