import gzip
import re
from pathlib import Path

import pytest
import shapely
from shapely.affinity import translate
from typer.testing import CliRunner

import tilewright as tw
from tilewright.cli.app import app
from tilewright.tasks import export


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("suffix", ["lp", "mps", "dlx"])
def test_a_file_is_the_same_each_time_and_gzip_holds_the_same_bytes(suffix):
    plain = tw.export("t", f"one.{suffix}").read_bytes()
    zipped = [tw.export("t", f"{name}.{suffix}.gz").read_bytes() for name in ("two", "three")]
    assert zipped[0] == zipped[1]
    assert zipped[0][4:8] == bytes(4)  # gzip's time stamp
    assert gzip.decompress(zipped[0]) == plain


def test_the_comments_alone_rebuild_each_row():
    text = tw.export("pentominoes:width=5:height=4", "p.lp").read_text()
    outlines = dict(re.findall(r'^\\ (piece ".", orientation \d+): (.*)', text, re.MULTILINE))
    placed = re.findall(r"^ (x\d+) \\ (.*), position \((.*), (.*)\)", text, re.MULTILINE)
    shapes = {
        x: translate(shapely.from_wkt(outlines[key]), int(a), int(b)) for x, key, a, b in placed
    }
    rows = re.findall(r"centred at \((.*), (.*)\)\n c\d+: ([^=]*)= 1", text)
    assert len(rows) == 20
    for x, y, terms in rows:
        covering = {
            v for v, shape in shapes.items() if shapely.contains_xy(shape, float(x), float(y))
        }
        assert set(re.findall(r"x\d+", terms)) == covering


@pytest.mark.parametrize(
    ("name", "stem"),
    [("../../a b; rm", "a-b-rm"), ("été\n块", "été-块"), ("..", "puzzle"), ("é" * 300, "é" * 100)],
)
def test_the_default_path_is_in_lp_out_whatever_the_name(name, stem):
    puzzle = tw.Puzzle(tw.rectangle(1, 1), [tw.rectangle(1, 1)], name=name)
    assert tw.export(puzzle) == Path("lp_out", f"{stem}.lp")
    assert Path("lp_out", f"{stem}.lp").read_text().endswith("End\n")


def test_an_interrupted_export_leaves_the_old_file(monkeypatch):
    def interrupted(model):
        yield from ["half"] * 1000
        raise KeyboardInterrupt

    old = tw.export("t", "t.lp").read_bytes()
    monkeypatch.setitem(export.WRITERS, ".lp", interrupted)
    with pytest.raises(KeyboardInterrupt):
        tw.export("t", "t.lp")
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("t.lp", old)]


def test_the_command_writes_many_and_none_overwrites_another():
    result = CliRunner().invoke(app, ["export", "t", "trinity", "t", "--format", "mps.gz"])
    assert result.stdout.split() == [f"lp_out/{name}.mps.gz" for name in ("t", "trinity", "t-2")]
    assert all(Path(path).exists() for path in result.stdout.split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["t", "--out", "t.txt"], "ends in .lp, .mps, .dlx, .cnf or .opb"),
        (["t", "boat", "--out", "t.lp"], "name a folder"),
        (["t", "--format", "mpx"], 'did you mean "mps"'),
        (["t", "boot"], 'did you mean "boat"'),
    ],
)
def test_a_wrong_command_writes_nothing(arguments, cause):
    error = CliRunner().invoke(app, ["export", *arguments]).exception
    assert isinstance(error, tw.InputError)
    assert cause in str(error)
    assert not list(Path().iterdir())
