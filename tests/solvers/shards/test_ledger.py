import json
import random
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import tilewright as tw
from tilewright.solvers.contract import Found, Progress
from tilewright.solvers.merging import counting
from tilewright.solvers.shards import ledger
from tilewright.tasks.solve.calls import counted

PUZZLE, TILINGS = "pentominoes:width=12:height=5", 4 * 1_010
SLOWLY = {"options": {"kernel": "sparse"}}
LISTER = """
import resource, sys, time
import tilewright as tw
from tilewright.solvers.shards import ledger
ledger.SAVE_SECONDS = 0
folder, workers, most_bytes = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
tw.count("t", options={"kernel": "sparse"})
resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
print("ready", flush=True)
try:
    tw.solve("pentominoes:width=12:height=5", all=True, checkpoint=folder, workers=workers,
             no_symmetry=True, options={"kernel": "sparse"})
except tw.InputError as error:
    print(error)
"""


class Stop(Exception):
    pass


def listed(folder=None, **keywords):
    result = tw.solve(PUZZLE, all=True, checkpoint=folder, **keywords)
    return sorted(sorted(tiling.table.tolist()) for tiling in result.tilings), result.shards


@pytest.fixture(scope="module")
def truth():
    tilings = listed()[0]
    assert len(tilings) == TILINGS
    return tilings


def stop_at(batches):
    """A listener that stops the run at that batch of solutions."""
    heard = []

    def hear(event):
        heard.extend([event] * isinstance(event, Found))
        if len(heard) == batches:
            raise Stop

    return hear


@pytest.fixture
def begun(tmp_path, monkeypatch):
    """A checkpoint of a listing that was stopped early, and has been saved several times."""
    monkeypatch.setattr(ledger, "SAVE_SECONDS", 0)
    with pytest.raises(Stop):
        listed(tmp_path / "run", progress=stop_at(3), workers=1, **SLOWLY)
    return tmp_path / "run"


def lister(folder, workers=2, most_bytes=-1):
    command = [sys.executable, "-c", LISTER, str(folder), str(workers), str(most_bytes)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def size(path):
    return path.stat().st_size if path.exists() else 0


def test_a_run_killed_at_random_moments_gives_the_uninterrupted_tilings(tmp_path, truth):
    dice, solutions = random.Random(5), tmp_path / "solutions.bin"
    for workers in 1, 3, 2:
        before = size(solutions)
        with lister(tmp_path, workers) as child:
            while size(solutions) <= before + 2000 and child.poll() is None:
                time.sleep(0.005)
            time.sleep(dice.uniform(0, 0.1))
            child.kill()
    tilings, shards = listed(tmp_path, workers=4)
    assert tilings == truth
    assert 0 < shards["resumed"] < shards["total"]


@pytest.mark.parametrize("name", ["state-0.json", "state-1.json", "solutions.bin"])
@pytest.mark.parametrize(
    "tear",
    [lambda b: b[:-7], lambda b: b"", lambda b: b + b"\1\0" * 9, lambda b: b[:-40] + b"1" * 40],
    ids=["cut", "emptied", "lengthened", "overwritten"],
)
def test_a_torn_write_is_survived(begun, truth, name, tear):
    (begun / name).write_bytes(tear((begun / name).read_bytes()))
    assert listed(begun)[0] == truth


def test_a_finished_run_is_replayed_without_searching(begun, truth):
    listed(begun)
    tilings, shards = listed(begun, no_symmetry=True)
    assert tilings == truth
    assert shards["resumed"] == shards["total"]


def test_a_limit_is_met_from_stored_tilings_and_loses_none(begun, truth):
    assert len(tw.solve(PUZZLE, limit=3, checkpoint=begun).tilings) == 3
    assert listed(begun)[0] == truth


@pytest.mark.parametrize(("distinct", "tilings"), [(False, TILINGS), (True, TILINGS // 4)])
def test_a_count_resumes_with_another_kernel(tmp_path, distinct, tilings):
    def hear(event):
        if isinstance(event, Progress) and event.count:
            raise Stop

    with pytest.raises(Stop):
        counted(PUZZLE, checkpoint=tmp_path, distinct=distinct, progress=hear, **SLOWLY)
    result = counted(PUZZLE, checkpoint=tmp_path, distinct=distinct)
    assert (result.count, result.method) == (tilings, "bitboard")
    assert 0 < result.shards["resumed"] < result.shards["total"]


@pytest.mark.parametrize("torn", [False, True])
def test_merging_resumes_from_its_last_layer_or_begins_again(tmp_path, monkeypatch, torn):
    monkeypatch.setattr(counting, "LAYER_SECONDS", 0)
    monkeypatch.setattr(counting, "REPORT_SECONDS", 0)
    puzzle, layer, fractions = "tromino:n=3:hole=0,0", tmp_path / "layer.npz", []
    options = {"kernel": "merging"}

    def hear(event):
        if isinstance(event, Progress) and event.fraction is not None:
            fractions.append(event.fraction)
            if len(fractions) == 30:
                raise Stop

    with pytest.raises(Stop):
        counted(puzzle, checkpoint=tmp_path, progress=hear, options=options)
    if torn:
        layer.write_bytes(layer.read_bytes()[:-30])
    assert tw.count(puzzle, checkpoint=tmp_path, progress=hear, options=options) == 30_355
    assert fractions[30] == (0 if torn else fractions[29])
    assert not layer.exists()
    assert counted(puzzle, checkpoint=tmp_path).shards["resumed"] == 1


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_another_puzzle_or_task_is_refused_and_nothing_is_touched(begun):
    before = contents(begun)
    with pytest.raises(tw.InputError, match=r"run: the checkpoint belongs to another puzzle"):
        tw.solve("pentominoes", all=True, checkpoint=begun)
    with pytest.raises(tw.InputError, match='task "list", not "count"'):
        tw.count(PUZZLE, checkpoint=begun)
    assert contents(begun) == before


def test_a_second_run_on_the_same_folder_is_refused(begun, truth):
    with closing(tw.tilings(PUZZLE, checkpoint=begun)) as first:
        next(first)
        with pytest.raises(tw.InputError, match="in use by another run"):
            listed(begun)
    assert listed(begun)[0] == truth


def test_a_later_format_and_a_damaged_folder_are_refused(begun):
    run = json.loads((begun / "run.json").read_text())
    (begun / "run.json").write_text(json.dumps(run | {"content": run["content"] | {"plan": {}}}))
    with pytest.raises(tw.InputError, match="damaged"):
        listed(begun)
    (begun / "run.json").write_text(json.dumps({"format": 3}))
    with pytest.raises(tw.InputError, match="format 3"):
        listed(begun)
    (begun / "run.json").write_text("{")
    with pytest.raises(tw.InputError, match="damaged"):
        listed(begun)
    with pytest.raises(tw.InputError, match="cannot be used"):
        listed(begun / "run.json")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named_and_loses_nothing(begun, truth):
    (begun / "tilewright.draft").symlink_to("/dev/full")
    with pytest.raises(tw.InputError, match="No space left on device"):
        listed(begun)
    assert listed(begun)[0] == truth


def test_a_write_of_solutions_that_fails_half_way_loses_nothing(tmp_path, truth):
    with lister(tmp_path, most_bytes=20_000) as child:
        assert "File too large" in child.stdout.read()
    tilings, shards = listed(tmp_path)
    assert tilings == truth
    assert shards["resumed"]


def test_a_checkpoint_of_format_1_still_resumes(tmp_path, truth):
    shutil.copytree(Path(__file__).parent / "checkpoint-1", tmp_path / "run")
    tilings, shards = listed(tmp_path / "run")
    assert tilings == truth
    assert shards["resumed"]
