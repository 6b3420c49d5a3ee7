import json
import signal
import subprocess
import sys

import pytest
import shapely

from shell import COMMAND, refusal, run, run_json

ENDLESS = "pentominoes-and-more.toml"


@pytest.fixture
def here(tmp_path):
    (tmp_path / ENDLESS).write_text(
        '[region]\nrectangle = [12, 15]\n[[pieces]]\nset = "pentominoes"\ncount = 3'
    )
    return tmp_path


def test_solve_prints_the_contracts_json():
    found = run_json("solve", "t", "--solver", "highs")
    seconds, (tiling,) = found.pop("seconds"), found.pop("tilings")
    assert found == {
        "format": 1,
        "puzzle": "t",
        "solver": "highs",
        "status": "solved",
        "variables": 148,
        "constraints": 220,
        "count": None,
        "complete": True,
        "objective": None,
        "bound": None,
    }
    assert {"build", "solve"} <= set(seconds)
    shapes = [shapely.from_wkt(placement["wkt"]) for placement in tiling["placements"]]
    assert shapely.union_all(shapes).equals(shapely.box(3, 0, 6, 9) | shapely.box(0, 9, 9, 12))


def test_results_go_to_standard_output_and_messages_to_standard_error():
    done = run("count", "dominoes:width=4:height=4")
    assert done.stdout == "36\n"
    assert "auto picked planar" in done.stderr


def test_no_tiling_is_exit_1_for_solve_and_a_count_of_0():
    assert (
        "the pieces cover 60 cells, but the region has 70"
        in run("solve", "pentominoes:height=7", code=1).stderr
    )
    assert run("count", "pentominoes:height=7").stdout == "0\n"
    found = run_json("solve", "pentominoes:width=30:height=2", code=1)
    assert (found["status"], found["reason"], found["tilings"]) == ("infeasible", "piece", [])


def test_limit_and_all_list_tilings():
    assert len(run_json("solve", "serenity", "--limit", 5)["tilings"]) == 5
    every = run_json("solve", "serenity", "--all")
    assert (len(every["tilings"]), every["count"], every["complete"]) == (12, 12, True)
    assert len(run_json("solve", "serenity", "--all", "--distinct")["tilings"]) == 1


def test_a_count_cut_short_says_so(here):
    found = run_json("count", ENDLESS, "--time-limit", 1, cwd=here, code=3)
    assert (found["status"], found["complete"]) == ("limit", False)
    assert "incomplete" in run("count", ENDLESS, "--time-limit", 0, cwd=here, code=3).stdout


def test_ctrl_c_is_exit_130_and_leaves_whole_json():
    arguments = ["solve", "dominoes:width=10:height=10", "--all", "--json"]
    with subprocess.Popen(
        [*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        start = process.stdout.read(100_000)
        process.send_signal(signal.SIGINT)
        found = json.loads(start + process.stdout.read())
        assert process.wait(60) == 130
    assert found["complete"] is False
    assert found["count"] >= len(found["tilings"]) > 0


def test_a_closed_pipe_ends_a_listing_quietly():
    with subprocess.Popen(
        [*COMMAND, "solve", "dominoes", "--all"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stdout.readline().split()[0] == "1"
        process.stdout.close()
        assert process.stderr.read().splitlines() == [
            "auto picked search: it lists and counts fastest"
        ]
        assert process.wait(60) == 141


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "gone.toml"], "gone.toml: cannot be read"),
        (["solve", "gone.py:n=3"], "gone.py: cannot be read"),
        (["solve", "bote"], 'did you mean "boat"'),
        (["solve", "t", "--solver", "hihgs"], 'did you mean "highs"'),
        (["solve", "dominoes:widht=3"], 'did you mean "width"'),
        (["solve", "dominoes:width=wide"], 'dominoes: parameter width: "wide" is not a whole'),
        (["solve", "dominoes:8"], "as name=value"),
        (["solve", "t:n=3"], "t: it takes no parameters"),
        (["solve", "t", "--out", "t.gif"], "t.gif: the name must end in"),
        (["solve", "t", "--out", f"{ENDLESS}/t.png"], "t.png: cannot be written"),
        (["solve", "pram", "--style", "sizes"], "for plain squares on the square lattice"),
        (["solve", "soma", "--out", "soma.geojson"], "flat shapes only"),
        (["solve", "t", "--limit", "0"], "the limit must be 1 or more"),
        (["solve", "t", "--limit", "many"], "--limit"),
        (["solve", "t", "--solver", "construct"], "construct only tiles a square"),
        (["count", "t", "--goal", "max-area"], "asks for one best tiling"),
        (["count", "t", "--solver", "highs", "--checkpoint", "kept"], "highs takes no checkpoint"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(here, arguments, message):
    assert message in refusal(*arguments, cwd=here)
    assert [path.name for path in here.iterdir()] == [ENDLESS]


def test_a_users_script_takes_typed_parameters_and_may_return_a_model(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import tilewright as tw\n"
        "def puzzle(n: int = 2, upright=True):\n"
        "    print('building')\n"
        "    model = tw.build(tw.Puzzle(tw.rectangle(n, 2), tw.polyominoes(2, count='any')))\n"
        "    tall = model.placements.orientation == 1\n"
        "    return model if upright else model.constrain(tall, at_most=0)\n"
    )
    assert run("count", "mine.py:n=5", cwd=tmp_path).stdout == "8\n"
    found = run_json("count", "mine.py:n=6:upright=false", cwd=tmp_path)
    assert (found["puzzle"], found["count"]) == ("mine:n=6:upright=false", 1)
    (tmp_path / "broken.py").write_text("def puzzle():\n    return 1 / 0\n")
    assert (
        refusal("show", "broken.py", cwd=tmp_path)
        == "broken.py: line 2: ZeroDivisionError: division by zero"
    )


def test_a_random_hole_is_reported_and_repeatable():
    first, again, other = (run_json("solve", "tromino:n=4", "--seed", seed) for seed in (5, 5, 6))
    assert first["puzzle"] == again["puzzle"] != other["puzzle"]
    assert run_json("solve", first["puzzle"])["tilings"] == first["tilings"]


def test_list_names_the_catalogue_its_parameters_and_the_solvers():
    offered = run_json("list")
    parameters = {puzzle["name"]: puzzle["parameters"] for puzzle in offered["puzzles"]}
    assert parameters["dominoes"] == {"width": 8, "height": 8}
    assert {"t", "eternity", "tile-match", "partridge"} <= set(parameters)
    assert {"cbc", "highs", "cpsat", "search"} <= {
        s["name"] for s in offered["solvers"] if s["usable"]
    }
    assert "width=8  height=8" in run("list").stdout


def test_show_gives_the_size_and_a_picture(tmp_path):
    assert (
        "148 variables, 220 constraints" in run("show", "t", "--out", "t.svg", cwd=tmp_path).stdout
    )
    assert (tmp_path / "t.svg").read_text().count("<path") == 5 + 216  # and the grid


def test_many_pictures_make_a_sheet_or_numbered_files(tmp_path):
    run("solve", "t", "--all", "--out", "sheet.svg", cwd=tmp_path)
    run("solve", "t", "--all", "--out", "each/t-{n}.png", cwd=tmp_path)
    assert (tmp_path / "sheet.svg").read_text().count("<title>notch") == 2
    assert sorted(path.name for path in (tmp_path / "each").iterdir()) == ["t-1.png", "t-2.png"]


@pytest.mark.parametrize(
    ("arguments", "light"),
    [(["--help"], {"numpy", "shapely"}), (["solve", "t"], set())],
)
def test_nothing_heavy_is_loaded_before_it_is_needed(arguments, light):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "pandas", "matplotlib", "highspy", "ortools", "pulp", *light}


def test_version_is_the_packages():
    from importlib.metadata import version

    assert run("--version").stdout == f"tilewright {version('tilewright')}\n"
