"""Families of puzzles, and variants side by side."""

import csv
import json
from pathlib import Path

import pytest

import tilewright as tw
from shell import refusal, run, run_json
from tilewright.tasks.catalogue.sweep import grid_of, points

SCRIPT = """
from dataclasses import replace
import tilewright as tw

def puzzle(n: int = 2, way: str = "plain"):
    model = tw.build(replace(tw.load("dominoes", width=n, height=3), name="always the same"))
    if way == "plain":
        return model
    most = {"redundant": 100, "wrong": 0}[way]
    return model.constrain(model.placements.index, at_most=most)
"""


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("strip.py").write_text(SCRIPT)
    return "strip.py"


def table(done):
    return list(csv.reader(done.stdout.splitlines()))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("n=3..5", "3 4 5"),
        (" n = 3 .. 5 , 9,", "3 4 5 9"),
        ("n=-1..1,0", "-1 0 1"),
        ("n=4..9..2", "4 6 8"),
        ("n=0.5,word", "0.5 word"),
        ("n=(0,0),(1,2)", "(0,0) (1,2)"),
    ],
)
def test_a_sweep_lists_values_and_ranges(text, values):
    assert grid_of(text) == {"n": values.split()}


@pytest.mark.parametrize(
    ("sweep", "cause"),
    [
        ("3..5", "as NAME=A,B,C"),
        ("n=", "no values"),
        ("n=5..3", "must run upwards"),
        ("n=0.5..2", "not a range of whole numbers"),
        ("n=1,m=2", "a sweep of its own"),
        (["n=1", "N=2"], "swept twice"),
        ("n=1..99999999999", "at most 10,000 points"),
        (["n=1..101", "m=1..100"], "at most 10,000 points"),
        ({"n": 3}, "a list of values"),
        ("width=1", "both given a value and swept"),
    ],
)
def test_a_wrong_sweep_is_refused(sweep, cause):
    with pytest.raises(tw.InputError, match=cause):
        points("dominoes:width=2", grid_of(sweep))


def test_count_prints_a_line_for_each_point_of_a_grid():
    done = run("count", "dominoes", "--sweep", "height=2,3", "--sweep", "width=2..4")
    assert done.stdout.split() == [
        *("height,width,count", "2,2,2", "2,3,3", "2,4,5"),
        *("3,2,3", "3,3,0", "3,4,11"),
    ]


def test_a_swept_count_has_json_a_breakdown_and_a_checkpoint_for_each_point(tmp_path):
    sweep = "count", "tatami:height=1:halves=1", "--sweep", "width=3,5"
    runs = run_json(*sweep, "--checkpoint", tmp_path)["runs"]
    assert [(r["parameters"]["width"], r["result"]["count"]) for r in runs] == [("3", 2), ("5", 3)]
    assert len(list(tmp_path.iterdir())) == 2
    assert table(run(*sweep, "--by", "mat"))[1:] == [
        *(["3", "1", "2"], ["3", "total", "2"]),
        *(["5", "2", "3"], ["5", "total", "3"]),
    ]


def test_a_swept_count_that_is_cut_short_says_so_and_goes_on():
    done = run("count", "dominoes:height=60", "--sweep", "width=60,58", "--time-limit", 0, code=3)
    assert [count for _, count in table(done)[1:]] == ["at least 0 (incomplete)"] * 2


def test_a_wrong_parameter_is_named_before_anything_is_printed():
    assert 'did you mean "width"' in refusal("count", "dominoes", "--sweep", "widht=2,4")
    assert "takes no parameters" in refusal("export", "t", "--sweep", "n=2,4")


def test_export_writes_a_file_for_each_point(script):
    files = run_json("export", script, "--sweep", "n=2,4", "--out", "all")["files"]
    assert files == ["all/strip-n-2.lp", "all/strip-n-4.lp"]
    assert Path(files[1]).read_text() == tw.export("strip.py:n=4", "one.lp").read_text()
    assert "cannot hold 2 models" in refusal("export", script, "--sweep", "n=2,4", "--out", "a.lp")


def test_versus_makes_columns_and_goes_on_from_its_rows(script):
    command = f"compare {script} --sweep n=2,3 --sweep way=plain,redundant --versus way"
    command += " --solvers search --out runs.csv --plot runs.svg --format csv"
    first = run(*command.split())
    head, small, odd, solved, _ = table(first)
    assert head[1:5] == [
        *("search (plain)", "search (redundant)"),
        *("variables (plain)", "constraints (plain)"),
    ]
    assert (small[0], odd[0]) == ("strip:n=2", "strip:n=3 (infeasible)")
    assert int(small[head.index("constraints (redundant)")]) == int(small[4]) + 1
    assert solved[1:3] == ["2 of 2", "2 of 2"]
    assert "search (redundant)" in Path("runs.svg").read_text()
    for again in run(*command.split()), run("compare", "--from", "runs.csv", "--format", "csv"):
        assert (again.stdout, again.stderr) == (first.stdout, "")
    rows = json.loads(run("compare", "--from", "runs.csv", "--json").stdout)["runs"]
    assert [row["variant"] for row in rows] == ["plain", "redundant"] * 2


def test_variants_with_different_answers_are_told_but_no_solver_is_blamed(script):
    with pytest.warns(UserWarning, match=r"variants of strip:n=2 .* \(wrong\) finds no tiling"):
        runs = tw.compare(script, "search", sweep={"n": [2]}, versus="way=plain,wrong")
    assert runs[["n", "way", "status"]].to_numpy().tolist() == [
        [2, "plain", "solved"],
        [2, "wrong", "infeasible"],
    ]
    assert not runs.disagrees.any()


def test_versus_needs_values(script):
    with pytest.raises(tw.InputError, match="versus way needs values"):
        tw.compare(script, "search", sweep="n=2", versus="way")


def test_a_dict_names_models_and_their_variants():
    model = tw.build("dominoes:width=2:height=3")
    runs = tw.compare({"mine": model}, "search", task="count")
    assert runs[["puzzle", "label", "count"]].to_numpy().tolist() == [["mine", "search", 3]]
    runs = tw.compare({"mine": {"a": model, "b": model.puzzle}}, "search")
    assert runs.label.tolist() == ["search (a)", "search (b)"]
    assert set(runs.puzzle) == {"mine"}


def most_islands(side):
    """By plain backtracking over the 2×2 boxes, each less one cell."""
    boxes = [
        {(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)}
        for x in range(side - 1)
        for y in range(side - 1)
    ]

    def touch(one, other):
        return any(abs(a - c) <= 1 and abs(b - d) <= 1 for a, b in one for c, d in other)

    def most(ells):
        return max(
            (1 + most([e for e in ells[k:] if not touch(ell, e)]) for k, ell in enumerate(ells)),
            default=0,
        )

    return most([box - {cell} for box in boxes for cell in box])


@pytest.mark.parametrize("side", [2, 4, 5])
def test_both_formulations_of_the_islands_have_the_true_optimum(side):
    expected = 3 * most_islands(side)
    for formulation in "pairs", "points":
        result = tw.solve(tw.load("islands", side=side, formulation=formulation), solver="highs")
        assert (result.status, result.objective) == ("optimal", expected)
