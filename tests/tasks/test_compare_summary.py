import pytest

from tilewright.tasks.compare.disputes import disagreements
from tilewright.tasks.compare.plot import plot_profile, ratios
from tilewright.tasks.compare.rows import Row
from tilewright.tasks.compare.summary import summary

SETTINGS = {"task": "first", "threads": 1, "time_limit": 63, "memory_limit_mb": 1, "cpu": ""}


def run(label, seed=0, seconds=1.0, status="solved", puzzle="p", **more):
    names = {"puzzle": puzzle, "solver": label, "label": label, "seed": seed, "status": status}
    versions = {"solver_version": "1", "tilewright_version": "1"}
    return Row(**names, **versions, **SETTINGS, solve_seconds=seconds, **more)


ROWS = [
    *(run("a", seed, seconds) for seed, seconds in enumerate([1, 3, 7])),
    run("b", 0, 0.953125),
    *(run("b", seed, status="limit") for seed in (1, 2)),
]


def test_the_summary_gives_medians_the_number_solved_and_the_shifted_mean():
    # The cube roots of 2·4·8 and of 1.953125·64·64 are 4 and 20.
    assert summary(ROWS, "csv").splitlines() == [
        "median seconds,a,b,variables,constraints,nonzeros",
        "p,3.00,limit,n/a,n/a,n/a",
        "solved,3 of 3,1 of 3,,,",
        "shifted geometric mean,3.00,19.00,,,",
    ]


@pytest.mark.parametrize(
    ("seconds", "shown"), [(0, "<0.0001"), (0.0004, "0.0004"), (0.0312, "0.031"), (0.5, "0.50")]
)
def test_no_time_is_shown_as_zero(seconds, shown):
    lines = summary([run("a", seconds=seconds)], "csv").splitlines()
    assert [line.split(",")[1] for line in lines[1::2]] == [shown, shown]


@pytest.mark.parametrize("message", ["refused: a cannot count", "CPLEX's free licence takes 1,000"])
def test_a_refusal_is_not_charged_as_a_time_out(message):
    rows = [run("a", seconds=3), run("a", puzzle="q", status="error", message=message)]
    assert [line.removesuffix(",,,") for line in summary(rows, "csv").splitlines()[2:]] == [
        "q,refused,n/a,n/a,n/a",
        'solved,"1 of 1, 1 refused"',
        "shifted geometric mean,3.00 (on 1 of 2)",
    ]


@pytest.mark.parametrize(
    ("one", "other", "shown"),
    [
        ((80, 90), (50, 84), "gap 12.5%,gap 68%,7,8,9,80,5%"),
        ((100, 50), (80, 40), "gap 50%,gap 50%,7,8,9,80,37.5%"),
        ((80, 80), (50, 100), "1.00,gap 100%,7,8,9,80,0%"),
        ((80, None), (50, None), "feasible,feasible,7,8,9,50 to 80,n/a"),
    ],
)
def test_the_summary_gives_sizes_the_best_objective_and_gaps(one, other, shown):
    sizes = {"variables": 7, "constraints": 8, "nonzeros": 9}
    rows = [run("a", **best(*one), **sizes), run("b", **best(*other), **sizes)]
    head, line, *_ = summary(rows, "csv").splitlines()
    assert head.endswith("nonzeros,objective,gap") and line == f"p,{shown}"


def test_the_profile_holds_each_solved_runs_ratio_to_the_best():
    assert ratios(ROWS) == {"a": [1, 1, 1 / 0.953125], "b": [1]}


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("markdown", r"=\\input{x} \| \<b\> 5% \& \$\_"),
        ("latex", r"=\textbackslash{}input\{x\} \textbar{} \textless{}b\textgreater{} 5\% \& \$\_"),
        ("csv", r"'=\input{x} | <b> 5% & $_"),
    ],
)
def test_a_name_stays_text(form, expected):
    assert expected in summary([run("a", puzzle=r"=\input{x} | <b> 5% & $_")], form)


def test_a_label_stays_text_in_a_plot_with_nothing_solved(tmp_path):
    plot_profile([run(r"_$\nothing$ 块", status="error")], tmp_path / "plot.svg")
    assert r"_$\nothing$" in (tmp_path / "plot.svg").read_text()


def best(objective, bound):
    status = "optimal" if objective == bound else "feasible"
    return {"status": status, "objective": objective, "bound": bound, "verified": True}


@pytest.mark.parametrize(
    ("one", "other", "disagree"),
    [
        ({"status": "infeasible"}, {"verified": True}, True),
        ({"status": "infeasible"}, {"status": "limit"}, False),
        ({"status": "infeasible", "count": "0"}, {"count": "3"}, True),
        ({"count": "9"}, {"count": "10"}, True),
        ({"count": "9"}, {"status": "limit", "count": "10"}, True),
        ({"count": "10"}, {"status": "limit", "count": "9"}, False),
        (best(8, 8), best(9, 9), True),
        (best(8, 8), best(9, 12), True),
        (best(8, 8), best(7, 12), False),
        (best(10**12 + 16, 10**12 + 16), best(10**12 + 20, 10**12 + 20), True),
        (best(0.3, 0.3), best(0.1 + 0.2, 0.1 + 0.2), False),
    ],
)
def test_answers_that_cannot_both_be_right_are_flagged(one, other, disagree):
    rows = [run("a", **one), run("b", **other)]
    assert bool(disagreements(rows)) == disagree
    assert ("DISAGREE" in summary(rows)) == disagree
