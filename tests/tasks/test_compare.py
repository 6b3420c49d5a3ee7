import json
import shutil

import pandas as pd
import pytest
from msgspec.structs import replace

import tilewright as tw
from processes import descendants, running, started, wait_for
from tilewright.tasks.compare.rows import locked, save_rows, saved_rows

SMALL = "dominoes:width=4:height=2"
SOLVERS = "cpsat,=1+1=cpsat:symmetry_level=0"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    frame = tw.compare(SMALL, SOLVERS, task="count", out=folder / "runs.csv")
    return frame, folder / "runs.csv"


@pytest.fixture
def saved(first, tmp_path):
    return shutil.copy(first[1], tmp_path / "runs.csv")


def test_a_row_holds_enough_to_publish(first):
    frame, _ = first
    assert frame.label.tolist() == ["cpsat", "=1+1"]
    assert frame.options.tolist() == ["", "symmetry_level=0"]
    row = frame.iloc[0]
    assert (row.status, row.verified, row["count"], row.disagrees) == ("solved", True, 5, False)
    assert (row.variables, row.constraints, row.model_hash) == (10, 9, tw.build(SMALL).digest)
    assert (row.threads, row.time_limit, row.memory_limit_mb) == (1, 60, 4000)
    assert min(row.build_seconds, row.load_seconds, row.solve_seconds, row.peak_memory_mb) > 0
    assert row.solver_version[0].isdigit()


@pytest.mark.parametrize("solver", ["cbc", "highs", "scip", "gurobi", "cplex", "cpsat"])
def test_a_run_records_its_nodes_its_root_bound_and_its_processor_time(solver):
    model = tw.load("islands", side=5, formulation="points")
    model = model.with_costs(0.25 + model.placements.index % 7, maximise=True)
    run = tw.compare(model, solver).iloc[0]
    assert run.status == "optimal"
    assert run.nodes >= 0
    assert run.cpu_seconds > 0
    if solver == "cpsat":
        assert pd.isna(run.root_bound)
    else:
        assert run.objective - 1e-3 <= run.root_bound <= tw.relax(model).objective + 1e-3


def test_listing_counts_the_nodes_of_the_whole_tree():
    runs = tw.compare("dominoes:width=4:height=4", ["scip", "cplex", "cpsat"], task="count")
    assert runs["count"].tolist() == [36] * 3
    assert runs.nodes.min() >= 35  # a binary tree with 36 leaves has so many forks


def test_the_root_bound_is_the_one_before_branching():
    plain = "scip:presolving/maxrounds=0:separating/maxroundsroot=0:propagating/maxroundsroot=0"
    model = tw.load("islands", side=6, formulation="pairs")
    run = tw.compare(model, plain).iloc[0]
    assert run.nodes > 1
    assert (run.objective, run.root_bound) == (15, pytest.approx(36))  # the LP covers every cell


def test_a_spreadsheet_is_given_no_formula(first):
    assert pd.read_csv(first[1]).label.tolist() == ["cpsat", "'=1+1"]


@pytest.mark.parametrize("resave", [bytes, lambda b: b"\xef\xbb\xbf" + b.replace(b"\n", b"\r\n")])
def test_a_rerun_takes_the_saved_rows(first, saved, resave):
    saved.write_bytes(resave(saved.read_bytes()))
    again = tw.compare(SMALL, SOLVERS, task="count", out=saved.with_suffix(".tex"))
    pd.testing.assert_frame_equal(again, first[0])
    assert "solved & 1 of 1 & 1 of 1" in saved.with_suffix(".tex").read_text()


def test_a_torn_last_row_is_dropped(saved):
    whole = saved_rows(saved)
    saved.write_bytes(saved.read_bytes()[:-30])
    assert saved_rows(saved) == whole[:1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"time_limit": 5}, 'time_limit "60.0", not "5.0"'),
        ({"task": "first"}, 'task "count"'),
        ({"workers": 2}, "threads"),
        ({"solvers": "cpsat=cpsat:symmetry_level=1"}, 'options "" for cpsat'),
        ({"goal": "pack"}, "another model"),
    ],
)
def test_a_rerun_under_other_settings_is_refused_and_loses_nothing(saved, change, cause):
    before = saved.read_bytes()
    with pytest.raises(tw.InputError, match=cause):
        tw.compare(SMALL, **{"solvers": SOLVERS, "task": "count", "out": saved} | change)
    assert saved.read_bytes() == before


def test_a_file_of_something_else_is_left_alone(saved):
    saved.write_text("name,age\nAda,36\n")
    with pytest.raises(tw.InputError, match="left alone"):
        tw.compare(SMALL, "cpsat", out=saved)
    assert saved.read_text() == "name,age\nAda,36\n"


def test_a_second_comparison_on_the_same_file_is_refused(saved):
    with locked(saved), pytest.raises(tw.InputError, match="another comparison"):
        tw.compare(SMALL, SOLVERS, task="count", out=saved)


def test_solvers_that_disagree_are_flagged(saved):
    right, other = saved_rows(saved)
    save_rows(saved, [right, replace(other, count="4")])
    with pytest.warns(UserWarning, match="DISAGREE.*cpsat counts 5; =1.1 counts 4"):
        assert tw.compare(SMALL, SOLVERS, task="count", out=saved).disagrees.all()


@pytest.mark.parametrize(
    ("puzzle", "settings", "status"),
    [
        ("dominoes:width=16:height=16", {"task": "count", "time_limit": 0.3}, "limit"),
        (SMALL, {"memory_limit": 20}, "memory"),
        ("dominoes:width=34:height=34", {}, "error"),
    ],
)
def test_a_run_that_fails_is_a_row(puzzle, settings, status):
    runs = tw.compare(puzzle, "cplex", **settings)
    assert runs.status.tolist() == [status]
    assert runs.message[0].startswith("refused: ") == (status == "error")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"solvers": "higs"}, 'did you mean "highs"'),
        ({"solvers": "highs,HiGHS"}, "listed twice"),
        ({"solvers": "highs:presolve"}, "name=value"),
        ({"solvers": ""}, "at least one solver"),
        ({"repeats": 0}, "repeats"),
        ({"time_limit": float("nan")}, "time limit"),
        ({"plot": "runs.gif"}, ".png"),
        ({"task": "count", "goal": "max-area"}, "has no count"),
    ],
)
def test_wrong_settings_are_refused_before_any_run(settings, cause):
    with pytest.raises(tw.InputError, match=cause):
        tw.compare(SMALL, **{"solvers": "highs"} | settings)


def test_a_killed_comparison_goes_on_where_it_was(tmp_path):
    out, plot = tmp_path / "runs.csv", tmp_path / "runs.png"
    arguments = "compare", SMALL, "--solvers", "highs", "--repeats", 2, "--out", out, "--plot", plot
    with started(*arguments) as command:
        wait_for(out.exists)
        helpers = wait_for(lambda: descendants(command.pid))
    wait_for(lambda: not running(helpers))
    (kept,) = saved_rows(out)
    with started(*arguments, "--json") as command:
        printed, progress = command.communicate()
    assert command.returncode == 0
    assert [(run["seed"], run["status"]) for run in json.loads(printed)["runs"]] == [
        (0, "solved"),
        (1, "solved"),
    ]
    assert "[1/2]" not in progress
    assert saved_rows(out)[0] == kept
    assert plot.read_bytes().startswith(b"\x89PNG")
