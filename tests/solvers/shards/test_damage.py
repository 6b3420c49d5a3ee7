"""A checkpoint that is damaged, or is another puzzle's, never gives a wrong answer."""

import errno
import fcntl
import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from tilewright.solvers.contract import Progress
from tilewright.solvers.merging import counting
from tilewright.solvers.shards import ledger, lock

HERE = Path(__file__).parent
PENTOMINOES, TROMINOES = "pentominoes:width=15:height=4", "tromino:n=3:hole=0,0"


def listed(puzzle, **keywords):
    tilings = [each.table.tobytes() for each in tw.tilings(puzzle, **keywords)]
    return len(tilings), len(set(tilings))


KINDS = {
    "count": (lambda **more: tw.count(PENTOMINOES, **more), 1472),
    "distinct": (lambda **more: tw.count(PENTOMINOES, distinct=True, **more), 368),
    "list": (lambda **more: listed(PENTOMINOES, **more), (1472, 1472)),
    "merging": (lambda **more: tw.count(TROMINOES, options={"kernel": "merging"}, **more), 30_355),
    "guided": (lambda **more: tw.solve("serenity", solver="guided", **more).status, "solved"),
    "format 1": (lambda **more: listed("pentominoes:width=12:height=5", **more), (4040, 4040)),
}


class Stop(Exception):
    pass


@pytest.fixture(scope="module", params=KINDS)
def begun(request, tmp_path_factory):
    """A kind of checkpoint, and a folder with its work part done."""
    kind, folder, heard = request.param, tmp_path_factory.mktemp("begun") / "run", []
    if kind == "format 1":
        return kind, shutil.copytree(HERE / "checkpoint-1", folder)

    def hear(event):
        heard.extend([event] * (isinstance(event, Progress) and bool(event.fraction)))
        if len(heard) == (30 if kind == "merging" else 1):
            raise Stop

    with pytest.MonkeyPatch.context() as patch:
        for module, name in (
            (ledger, "SAVE_SECONDS"),
            (counting, "LAYER_SECONDS"),
            (counting, "REPORT_SECONDS"),
        ):
            patch.setattr(module, name, 0)
        if kind == "guided":
            KINDS[kind][0](checkpoint=folder)
        else:
            with pytest.raises(Stop):
                KINDS[kind][0](checkpoint=folder, progress=hear, workers=1)
    assert (
        folder / {"merging": "layer.npz", "guided": "guided.npz"}.get(kind, "state-1.json")
    ).exists()
    return kind, folder


@settings(max_examples=30)
@given(data=st.data())
def test_a_flipped_bit_gives_the_right_answer_or_a_refusal(begun, data):
    (run, truth), names = (
        KINDS[begun[0]],
        sorted(p.name for p in begun[1].iterdir() if p.stat().st_size),
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(begun[1], Path(scratch) / "run")
        path = folder / data.draw(st.sampled_from(names))
        content = bytearray(path.read_bytes())
        # Headers are few of a file's bytes, and the likeliest to be believed.
        headers = [
            at + 9 for at in range(len(content)) if content.startswith((b"'shape'", b'"kept"'), at)
        ]
        near = data.draw(st.sampled_from([0, *headers]))
        at = near + data.draw(st.integers(0, 8 if near else len(content) - 1))
        content[at] ^= 1 << data.draw(st.integers(0, 7))
        path.write_bytes(content)
        try:
            assert run(checkpoint=folder) == truth
        except tw.InputError as refusal:
            assert str(folder) in str(refusal)


def packed(drawing):
    return tw.Puzzle(tw.from_ascii(drawing), [tw.Piece([(0, 0)])], goal="pack")


@pytest.mark.parametrize("version", [1, 2])
def test_the_same_matrix_under_other_symmetries_is_another_puzzle(version, tmp_path):
    assert tw.count(packed("####"), distinct=True, checkpoint=tmp_path) == 2
    if version == 1:
        run = json.loads((tmp_path / "run.json").read_text())["content"]
        del run["group"]
        (tmp_path / "run.json").write_text(json.dumps(run | {"format": 1}))
    with pytest.raises(tw.InputError, match="another"):
        tw.count(packed("###\n.#."), distinct=True, checkpoint=tmp_path)
    assert tw.count(packed("####"), distinct=True, checkpoint=tmp_path) == 2
    assert tw.count(packed("###\n.#."), distinct=True) == 3


def test_without_flock_a_live_run_keeps_its_folder_and_a_dead_one_loses_it(tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "no flock on this file system")

    monkeypatch.setattr(fcntl, "flock", unsupported)
    monkeypatch.setattr(lock, "LEASE_SECONDS", 3)
    first, lease = lock.RunLock(tmp_path / "tilewright.lock"), tmp_path / "tilewright.lease"
    assert first.acquire()
    assert not lock.RunLock(tmp_path / "tilewright.lock").acquire()
    left_behind = lease.read_text()
    first.release()
    lease.write_text(left_behind)
    assert tw.count("t", checkpoint=tmp_path) == 2


@pytest.mark.parametrize("number", [524, errno.ENOTSUP, errno.ENOLCK])
def test_checkpoints_and_comparisons_need_no_flock(number, tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(number, "no flock on this file system")

    monkeypatch.setattr(fcntl, "flock", unsupported)
    assert tw.count("t", checkpoint=tmp_path / "run") == 2
    assert (tmp_path / "run" / "run.json").exists()
    runs = tw.compare("t", "search", out=tmp_path / "runs.csv")
    assert runs.status.tolist() == ["solved"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run", "runs.csv"]
