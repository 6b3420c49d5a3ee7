import gzip
import json
import random
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

import tilewright as tw
from random_problems import all_solutions, as_tuples, random_problem
from shell import refusal, run, run_json
from solver_kinds import BACKENDS
from tilewright.model.lazy import Lazy
from tilewright.model.presolve.problem import Problem
from tilewright.puzzle.cover.encoding import encoding_with_colours
from tilewright.solvers.search.forms import method
from tilewright.solvers.shards.shard import Shard
from tilewright.tasks.solve.calls import counted

PAINTED = "a b | s\na s:red\na s:blue\nb s:red\nb s:blue\n"
pytestmark = pytest.mark.filterwarnings("ignore:.*without a primary item")


@pytest.fixture
def dlx(tmp_path):
    def written(text):
        (path := tmp_path / "cover.dlx").write_text(text)
        return path

    return written


def random_cover(seed):
    """A file, and its solutions by trying every set of options."""
    rng = random.Random(seed)
    choices = [(1, 1)] * 3 + [(0, 1), (2, 2), (1, 3), (0, 2)] * (seed % 2)
    bounds = {name: rng.choice(choices) for name in "abcd"[: rng.randint(1, 4)]}
    paints = [["", "r"], ["r", "g"], ["", "r", "g", "b", "y", "k", "w"]][seed % 3]
    options = [
        dict.fromkeys(rng.sample(list(bounds), rng.randint(1, min(2, len(bounds)))), "")
        | {name: rng.choice(paints) for name in rng.sample("stu", rng.randint(0, 2))}
        for _ in range(12)
    ]

    def holds(chosen):
        uses = {n: [options[j][n] for j in chosen if n in options[j]] for n in [*bounds, *"stu"]}
        return all(lo <= len(uses[n]) <= hi for n, (lo, hi) in bounds.items()) and all(
            len(uses[n]) < 2 or (len(set(uses[n])) == 1 and uses[n][0]) for n in "stu"
        )

    sizes = range(sum(hi for _, hi in bounds.values()) + 1)
    truth = sorted(c for size in sizes for c in combinations(range(12), size) if holds(c))
    lines = [" ".join(f"{lo}:{hi}|{n}" for n, (lo, hi) in bounds.items()) + " | s t u"]
    lines += [" ".join(f"{n}:{c}" if c else n for n, c in option.items()) for option in options]
    return "\n".join(lines), truth


def listed(puzzle, **keywords):
    return sorted(tuple(cover.options) for cover in tw.tilings(puzzle, **keywords))


def queens(n):
    items = [f"r{k} c{k}" for k in range(n)] + ["|"] + [f"a{k} b{k}" for k in range(2 * n - 1)]
    options = (f"r{i} c{j} a{i + j} b{n - 1 + i - j}" for i, j in product(range(n), repeat=2))
    return "\n".join([" ".join(items), *options])


def test_colours_and_multiplicities_give_what_brute_force_does(dlx, tmp_path):
    solvable = 0
    for seed in range(48):
        text, truth = random_cover(seed)
        path = dlx(text)
        assert listed(path) == truth, seed
        kernel = "sparse" if seed % 2 else "dense"
        assert tw.count(path, solver="search", options={"kernel": kernel}) == len(truth), seed
        assert tw.count(path, distinct=True) == len(truth), seed
        assert tw.count(tw.export(path, tmp_path / "again.dlx")) == len(truth), seed
        solvable += bool(truth)
    assert solvable > 30


@pytest.mark.parametrize("kernel", ["small", "dense", "sparse"])
def test_kernels_that_carry_colours_give_what_brute_force_does(kernel, dlx):
    tried = 0
    for seed in range(48):
        text, truth = random_cover(seed)
        puzzle = tw.load(dlx(text))
        encoder = Lazy.of(encoding_with_colours(puzzle))
        model = replace(tw.build(puzzle), encoder=encoder)
        if method(kernel).suits(Problem.of(model)):
            assert listed(model, solver="search", options={"kernel": kernel}) == truth, seed
            tried += 1
    assert tried > 20


def word_search(words, side):
    """Each word goes in a grid of letters, in any of eight directions."""
    steps = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
    lines = [" ".join([*words, "|", *(f"{x},{y}" for x, y in product(range(side), repeat=2))])]
    for word, x, y, (dx, dy) in product(words, range(side), range(side), steps):
        places = [(x + k * dx, y + k * dy) for k in range(len(word))]
        if min(places[-1]) >= 0 and max(places[-1]) < side:
            marks = (f"{x},{y}:{letter}" for (x, y), letter in zip(places, word, strict=True))
            lines.append(" ".join([word, *marks]))
    return "\n".join(lines)


NUMBERS = ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN"]


def test_many_colours_are_searched_without_rows_for_them(dlx):
    path = dlx(word_search([*NUMBERS, "ELEVEN", "TWELVE"], 9))
    result = tw.solve(path)
    assert (result.constraints, len(result.tiling.options)) == (12 + 1, 12)
    assert len(set(tw.solve(path, limit=3, varied=True).tilings)) == 3


def test_carried_colours_and_rows_give_one_count(dlx, tmp_path):
    """A checkpoint is of the model with rows, as in every release."""
    spots = [
        f"w{word} " + " ".join(f"s{(word * shift + k) % 41}:{(word + shift) % 2}" for k in (0, 7))
        for word in range(14)
        for shift in range(2)
    ]
    marks = " ".join(f"t{k}:0" for k in range(16))
    items = [
        *(f"w{k}" for k in range(14)),
        "|",
        *(f"s{k}" for k in range(41)),
        marks.replace(":0", ""),
    ]
    path = dlx("\n".join([" ".join(items), *(f"{spot} {marks}" for spot in spots)]))
    carried, by_rows = counted(path), counted(path, checkpoint=tmp_path / "run")
    assert carried.constraints < by_rows.constraints == tw.build(path).constraints
    assert carried.count == by_rows.count == len(listed(path)) > 1


def test_verification_passes_the_solutions_and_nothing_else(dlx):
    for seed in range(6):
        text, truth = random_cover(seed)
        puzzle, passed = tw.load(dlx(text)), []
        for chosen in (c for size in range(4) for c in combinations(range(12), size)):
            try:
                puzzle.tiling(np.array([(0, 0, j) for j in chosen], dtype=int).reshape(-1, 3))
            except tw.WrongTiling:
                continue
            passed.append(chosen)
        assert sorted(passed) == [chosen for chosen in truth if len(chosen) < 4]


@pytest.mark.parametrize("solver", BACKENDS)
def test_every_backend_lists_the_covers(solver, dlx):
    text, truth = next(
        each for each in map(random_cover, range(5, 200, 6)) if 3 < len(each[1]) < 20
    )
    assert listed(dlx(text), solver=solver) == truth


def test_the_dense_kernel_finds_what_brute_force_does_however_often_it_is_stopped():
    solvable = 0
    for seed in range(400):
        problem = random_problem(seed, signed=False)
        if not method("dense").suits(problem):
            continue
        truth, dense = all_solutions(problem), method("dense").load(problem, seed % 3)
        for kernels in [dense], [dense, method("sparse").load(problem, 0)]:
            shard, batches = Shard(), []
            while shard:
                kernel = kernels[len(batches) % len(kernels)]
                outcome = kernel.run(np.array(shard.path, dtype=np.int32), 1 + seed % 7, 2)
                batches.append(outcome.solutions)
                shard = shard.after(outcome.stack)
            assert sorted(as_tuples(batches)) == truth, seed
        solvable += bool(truth)
    assert solvable > 30


def test_ten_queens_are_counted_and_kept_in_a_checkpoint(dlx, tmp_path):
    path = dlx(queens(10))
    first, again = (run_json("count", path, "--checkpoint", tmp_path / "run") for _ in range(2))
    assert first["count"] == again["count"] == 724
    assert (first["method"], again["shards"]["resumed"] > 0) == ("dense", True)


@pytest.mark.parametrize(
    ("puzzle", "goal", "count"),
    [
        ("pentominoes:width=20:height=3", None, 8),
        ("dominoes:width=6:height=6", None, 6_728),
        ("dominoes:width=4:height=4", "pack", 10_012),
        ("tile-match", None, 8),
        ("partridge:n=3", None, 0),
        ("t", None, 2),
    ],
)
def test_an_exported_model_has_the_count_of_its_puzzle(puzzle, goal, count, tmp_path):
    assert tw.count(tw.export(tw.build(puzzle, goal), tmp_path / "model.dlx.gz")) == count


def test_exported_rules_keep_their_count(tmp_path):
    dominoes = tw.polyominoes(2, count=15)
    puzzle = tw.Puzzle(tw.rectangle(5, 6), dominoes, rules=[{"fault_free": True}])
    assert tw.count(tw.export(puzzle, tmp_path / "model.dlx")) == 6


def test_json_names_the_options_and_check_reads_them(dlx, tmp_path):
    path, saved = dlx(PAINTED), tmp_path / "covers.json"
    found = run_json("solve", path, "--all")
    assert sorted(tiling["options"] for tiling in found["tilings"]) == [[0, 2], [1, 3]]
    saved.write_text(json.dumps(found))
    assert len(tw.check(path, saved).tilings) == 2
    for options, fault in [
        ([0, 3], 'item "s" is in 2 of the options, but not in one colour'),
        ([0], 'item "b" is in 0 of the options, not 1'),
        ([0, 0, 2], "option 0 is chosen twice"),
        ([0, 4], "there is no option 4"),
    ]:
        saved.write_text(json.dumps({"tilings": [{"options": options}]}))
        with pytest.raises(tw.WrongTiling, match=fault):
            tw.check(path, saved)


def test_printed_covers_are_checked_but_not_drawn(dlx, tmp_path):
    path, saved = dlx(PAINTED.replace("a", "x1")), tmp_path / "covers.txt"
    saved.write_text(run("solve", path, "--all").stdout)
    assert "option 0: x1 s:red\noption 2: b s:red" in saved.read_text()
    assert len(tw.check(path, saved).tilings) == 2
    assert "no picture" in refusal("solve", path, "--out", tmp_path / "cover.svg")
    assert "2 primary items" in run("show", path).stdout


def test_another_solver_s_solution_is_checked(dlx, tmp_path):
    import highspy

    path, highs = dlx(queens(6)), highspy.Highs()
    highs.silent()
    highs.readModel(str(tw.export(path, tmp_path / "model.lp")))
    highs.run()
    highs.writeSolution(str(tmp_path / "highs.sol"), 0)
    assert tuple(tw.check(path, tmp_path / "highs.sol").tiling.options) in listed(path)


def test_an_option_without_a_primary_item_is_passed_over_and_keeps_its_number(dlx):
    with pytest.warns(match="line 2: an option without a primary item"):
        assert listed(dlx("a | s\ns\na")) == [(1,)]


def test_comments_blank_lines_tabs_and_a_bar_without_a_space_change_nothing(dlx):
    text = "| a title\n\n  a\tb |s \r\n" + PAINTED.partition("\n")[2].replace("\n", "\n | no\n\n")
    assert listed(dlx(text)) == [(0, 2), (1, 3)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("| nothing", "no line of items"),
        ("My problem\n" + PAINTED, 'line 2: "a" is not among the items on line 1'),
        ("a a\na", 'line 1: the item "a" is listed twice'),
        ("a b|s\na", '"b.s" is not an item'),
        ("3:2|a\na", "the upper bound is 0, or below the lower"),
        ("a | 2|s\na", "a secondary item has no : or"),
        ("a | s\na:red", "only a secondary item takes a colour"),
        ("a | s\na s:", "its colour is missing"),
        ("a | s\na s:1 s:1", 'line 2: it has the item "s" twice'),
        ("a\na |5", "costs are not read"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(text, fault, dlx):
    with pytest.raises(tw.InputError, match=f"cover.dlx: .*{fault}"):
        tw.load(dlx(text))


def test_a_goal_a_large_file_and_too_many_clashes_are_refused(dlx, tmp_path):
    with pytest.raises(tw.InputError, match="no goal but cover"):
        tw.solve(dlx(PAINTED), goal="max-area")
    (packed := tmp_path / "large.dlx.gz").write_bytes(gzip.compress(b"a\n" * 6_000_000))
    with pytest.raises(tw.InputError, match=r"unpacks to at least .* --max-file-bytes"):
        tw.load(packed)
    with pytest.raises(tw.InputError, match="its colours need up to"):
        tw.build(dlx("0:9|a | s\n" + "a s:1\na s:2\n" * 2000))
