"""No command or function loses a file."""

import json
import os
import shutil
import stat
import subprocess
from importlib import resources

import ezdxf
import pytest

import tilewright as tw
from shell import COMMAND, refusal, run

ROOM = '{"type": "Polygon", "coordinates": [[[0, 0], [3, 0], [3, 2], [0, 2], [0, 0]]]}'
PUZZLE = '[region]\ngeojson = "room.geojson"\n[[pieces]]\nascii = "##"\ncount = "any"\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(str(resources.files("tilewright.shapes") / "tile-match.txt"), "tiles.txt")
    (tmp_path / "room.geojson").write_text(ROOM)
    (tmp_path / "room.toml").write_text(PUZZLE)
    (tmp_path / "cover.dlx").write_text("a b\na\nb\n")
    (tmp_path / "soft.svg").symlink_to("room.geojson")
    (tmp_path / "hard.json").hardlink_to("room.geojson")
    tw.save(tw.solve("room.toml", all=True), "all.json")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "solve tiles.txt --out tiles.txt",
        "solve room.toml --out room.geojson",
        "solve room.toml --out soft.svg",
        "solve room.toml --out hard.json",
        "solve room.toml --start all.json --out all.json",
        "show room.toml --out room.toml",
        "clues room.toml --out room.toml",
        "explain tiles.txt --out tiles.txt",
        "check room.toml all.json --line 1 --out all.json",
        "export cover.dlx --out . --format dlx",
        "compare room.toml --solvers search --plot soft.svg",
    ],
)
def test_no_output_is_one_of_the_inputs(command, folder):
    before = contents(folder)
    assert "this run reads it" in refusal(*command.split())
    assert contents(folder) == before


def test_no_output_is_a_drawing_that_the_puzzle_reads(folder):
    drawing = ezdxf.new()
    drawing.modelspace().add_lwpolyline([(0, 0), (3, 0), (3, 2), (0, 2)], close=True)
    drawing.saveas("room.dxf")
    (folder / "plan.toml").write_text(PUZZLE.replace("geojson", "dxf"))
    before = contents(folder)
    assert "this run reads it" in refusal("solve", "plan.toml", "--out", "room.dxf")
    assert contents(folder) == before


def test_no_output_is_a_file_of_the_checkpoint(folder):
    done = run("solve", "room.toml", "--all", "--checkpoint", "c", "--out", "c/run.json", code=2)
    assert "c/run.json: this run reads it" in done.stderr


@pytest.mark.parametrize("call", ["open('data.txt').read()", "numpy.loadtxt('data.txt')"])
def test_no_output_is_a_file_that_a_model_script_reads(call, folder):
    (folder / "data.txt").write_text("4")
    (folder / "model.py").write_text(
        "import numpy, tilewright as tw\n"
        f"def puzzle(): return tw.load('dominoes', width=int({call}))"
    )
    assert "this run reads it" in refusal("solve", "model.py", "--out", "data.txt")
    with pytest.raises(tw.InputError, match="this run reads it"):
        tw.save(tw.solve("model.py"), "data.txt")
    assert (folder / "data.txt").read_text() == "4"


@pytest.mark.parametrize(
    "write",
    [
        lambda: tw.save(tw.solve("tiles.txt"), "tiles.txt"),
        lambda: tw.save(tw.solve(tw.load("room.toml")).tiling, "room.geojson"),
        lambda: tw.save(tw.solve("room.toml", goal="min-pieces").tiling, "soft.svg"),
        lambda: tw.save(tw.solve("room.toml", start="all.json"), "all.json"),
        lambda: tw.save(found=tw.build("room.toml"), path="room.toml"),
        lambda: tw.save(tw.check("room.toml", "all.json", line=1), "all.json"),
        lambda: tw.clues("room.toml").save("room.toml"),
        lambda: tw.clues("room.toml", "all.json").save("all.json"),
        lambda: tw.explain("tiles.txt").save("tiles.txt"),
        lambda: tw.export("cover.dlx", "cover.dlx"),
        lambda: tw.compare(tw.load("room.toml"), "search", plot="soft.svg"),
    ],
)
def test_python_writes_nothing_over_a_file_that_it_came_from(write, folder):
    before = contents(folder)
    with pytest.raises(tw.InputError, match="this run reads it"):
        write()
    assert contents(folder) == before


def test_a_file_that_only_another_run_read_may_be_replaced(folder):
    puzzle = tw.load("room.toml")
    tw.solve(puzzle, start="all.json")
    tw.save(tw.solve(puzzle), "all.json")
    assert len(tw.check(puzzle, "all.json").tilings) == 1


@pytest.mark.parametrize("suffix", [".txt", ".json", ".geojson", ".svg", ".dxf"])
def test_a_result_with_no_tiling_leaves_the_file_as_it_was(suffix, folder):
    (folder / f"old{suffix}").write_text("precious")
    before = contents(folder)
    with pytest.warns(UserWarning, match="is left as it was"):
        tw.save(tw.solve("dominoes:width=3:height=3"), f"old{suffix}")
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("solve dominoes:width=3:height=3", 1),
        ("clues dominoes:width=3:height=3", 1),
        ("solve tromino:n=14 --time-limit 0.001", 3),
    ],
)
def test_a_command_with_no_tiling_leaves_the_file_as_it_was(command, code, folder):
    (folder / "old.txt").write_text("precious")
    before = contents(folder)
    run(*command.split(), "--out", "old.txt", code=code)
    assert contents(folder) == before


def test_a_replaced_file_keeps_its_mode_and_its_link(folder):
    kept = folder / "kept.txt"
    kept.write_text("old")
    kept.chmod(0o640)
    (folder / "link.txt").symlink_to(kept)
    tw.save(tw.solve("room.toml"), "link.txt")
    assert kept.read_text() != "old"
    assert stat.S_IMODE(kept.stat().st_mode) == 0o640


def with_no_reader(command):
    """The exit code of a command whose standard output and error are a closed pipe."""
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        return subprocess.run([*COMMAND, *command.split()], stdout=pipe, stderr=pipe).returncode


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("explain room.toml --out new.txt", "new.txt"),
        ("clues room.toml --out new.toml", "new.toml"),
        ("export room.toml cover.dlx", "lp_out/cover.lp"),
        ("compare room.toml --solvers search --out new.md", "new.md"),
    ],
)
def test_files_are_written_though_nobody_reads_the_output(command, file, folder):
    assert with_no_reader(command) == 141
    assert (folder / file).stat().st_size


def test_a_streamed_file_is_whole_though_nobody_reads_the_output(folder):
    assert with_no_reader("solve room.toml --all --json --out new.json") == 141
    assert len(json.loads((folder / "new.json").read_text())["tilings"]) == 3
