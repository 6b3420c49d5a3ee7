"""No command or function loses a file."""

import json
import os
import shutil
import stat
import subprocess
from importlib import resources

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


def test_no_output_is_a_file_of_the_checkpoint(folder):
    done = run("solve", "room.toml", "--all", "--checkpoint", "c", "--out", "c/run.json", code=2)
    assert "c/run.json: this run reads it" in done.stderr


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
