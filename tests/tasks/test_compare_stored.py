"""`compare --from`, on a table that release 0.1 wrote and on changed copies of it."""

import csv
from pathlib import Path

import pytest
from msgspec.structs import replace

import shell
import tilewright as tw
from tilewright.tasks.compare.rows import save_rows, saved_rows

RELEASED = Path(__file__).with_name("runs-1.csv")
ROWS = saved_rows(RELEASED)


def copy(path, rows=ROWS, **changes):
    save_rows(path, [replace(row, **changes) for row in rows])
    return path


def test_a_released_table_is_summed_up_plotted_and_written_with_all_it_held(tmp_path):
    out, plot = tmp_path / "again.csv", tmp_path / "runs.svg"
    done = shell.run("compare", "--from", RELEASED, "--out", out, "--plot", plot, "--format", "csv")
    head, _, large, solved, _ = done.stdout.splitlines()
    assert head == "median seconds,highs,cplex,variables,constraints,nonzeros"
    assert large.split(",")[2:4] == ["refused", str(2 * 24 * 23)]
    assert (solved, done.stderr) == ('solved,2 of 2,"1 of 1, 1 refused",,,', "")
    before, after = (list(csv.DictReader(p.read_text().splitlines())) for p in (RELEASED, out))
    added = {"variant": "", "cpu_seconds": "", "nodes": "", "root_bound": "", "format": "2"}
    assert after == [row | added for row in before]
    assert "cplex (on 1 of 2)" in plot.read_text()


def test_more_seeds_join_their_solver_and_repeated_rows_count_once(tmp_path):
    runs = tw.compare(from_=[RELEASED, copy(tmp_path / "b.csv", seed=1), copy(tmp_path / "c.csv")])
    assert runs.label.value_counts().to_dict() == {"highs": 4, "cplex": 4}


def test_another_machine_gets_columns_of_its_own_and_is_named(tmp_path):
    other = copy(tmp_path / "laptop.csv", ROWS[:1], cpu="M1", solver_version="9")
    done = shell.run("compare", "--from", RELEASED, "--from", other, "--format", "csv")
    head, _, large, *_ = done.stdout.splitlines()
    assert head.startswith("median seconds,highs (runs-1),cplex,highs (laptop),")
    assert large.split(",")[3] == "n/a"
    cpu, version = done.stderr.splitlines()
    assert cpu.startswith("the runs differ in cpu: ") and cpu.endswith('"M1" for highs (laptop)')
    assert "the version of highs" in version


def test_a_second_timing_of_the_same_run_is_kept_apart(tmp_path):
    runs = tw.compare(from_=[RELEASED, copy(tmp_path / "b.csv", ROWS[:1], solve_seconds=9.0)])
    assert runs[runs.label == "highs (b)"].solve_seconds.tolist() == [9]


def test_another_model_under_one_name_is_no_disagreement(tmp_path):
    other = copy(tmp_path / "b.csv", ROWS[:1], model_hash="0", status="infeasible", verified=False)
    with pytest.warns(UserWarning, match="differ in the model of"):
        runs = tw.compare(from_=[RELEASED, other])
    assert runs.puzzle.nunique() == 3 and not runs.disagrees.any()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-30], "row 4 is damaged"),
        (lambda text: text.partition("\n")[0], "holds no runs"),
        (lambda text: text + text.partition("\n")[2], "two rows for one"),
        (lambda text: text.replace("True,,", "True,1.2E+15,"), "row 1 is damaged"),
        (lambda text: text.replace(",solved,", ",Solved,"), "row 1 is damaged"),
    ],
)
def test_a_damaged_table_is_refused(change, cause, tmp_path):
    (tmp_path / "a.csv").write_text(change(RELEASED.read_text()))
    with pytest.raises(tw.InputError, match=cause):
        tw.compare(from_=tmp_path / "a.csv")


def test_nothing_is_run_ignored_or_overwritten(tmp_path):
    kept = copy(tmp_path / "kept.csv", seed=5)
    for wrong, cause in [
        ({"puzzles": "t"}, "only summed up"),
        ({"time_limit": 5}, "only summed up"),
        ({"out": kept}, "would be lost"),
        ({"from_": tmp_path / "missing.csv"}, "cannot be read"),
    ]:
        with pytest.raises(tw.InputError, match=cause):
            tw.compare(**{"from_": RELEASED} | wrong)
    assert {row.seed for row in saved_rows(kept)} == {5}


def test_a_task_is_read_in_any_case_and_a_wrong_one_is_named(tmp_path):
    text, path = Path(__file__).with_name("runs-1.csv").read_text(), tmp_path / "runs.csv"
    path.write_text(text.replace(",first,", ", First ,", 1))
    assert set(tw.compare(from_=[path]).task) == {"first"}
    path.write_text(text.replace(",first,", ",first.,", 1))
    with pytest.raises(tw.InputError, match="row 1: unknown task"):
        tw.compare(from_=[path])
