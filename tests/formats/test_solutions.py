"""Reading solution files. The samples are written by the real solvers as the tests start."""

import gzip
import re
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilewright as tw
from outside_solvers import by_cbc, by_cplex, by_gurobi, by_highs, by_scip
from tilewright.formats.solutions import read_solutions

WRITERS = {
    "gurobi.sol": by_gurobi,
    "gurobi.json": by_gurobi,
    "gurobi-pool.json": partial(by_gurobi, pool=True),
    "cplex.sol": by_cplex,
    "cplex-pool.sol": partial(by_cplex, pool=True),
    "scip.sol": by_scip,
    "scip-zeros.sol": partial(by_scip, zeros=True),
    "highs.sol": by_highs,
    "highs-pretty.sol": partial(by_highs, style=1),
    "highs-sparse.sol": partial(by_highs, style=4),
    "cbc.sol": by_cbc,
    "cbc-rows.sol": lambda *files: by_cbc(*files, "-solve", "-printingOptions", "all"),
}
DENSE = ["gurobi.sol", "cplex.sol", "cplex-pool.sol", "highs.sol", "highs-pretty.sol"]
RETYPED = {
    "windows": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "padded": lambda text: ("\n" + text.replace("\n", " \t\n\n")).encode(),
    "tabs": lambda text: re.sub(" +", "\t", text).encode(),
    "capitals": lambda text: text.upper().encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "gzipped": lambda text: gzip.compress(text.encode()),
}

each_format = pytest.mark.parametrize("name", WRITERS)


@pytest.fixture(scope="module")
def model():
    return tw.build("t-rhombus")


@pytest.fixture(scope="module")
def samples(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("solutions")
    path = tw.export(model, folder / "model.lp")
    for name, write in WRITERS.items():
        write(path, folder / name)
    return {name: (folder / name).read_text() for name in WRITERS}


@pytest.fixture(scope="module")
def read(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("given") / "answer"

    def read(content, against=model):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [each.columns.tolist() for each in read_solutions(path, against)]

    return read


@each_format
def test_each_format_gives_its_tilings_once_each(name, samples, read, model):
    solutions = read(samples[name])
    assert len(solutions) == (4 if "pool" in name else 1)
    assert all(len(model.tiling(columns).placements) == 4 for columns in solutions)


@each_format
@pytest.mark.parametrize("way", RETYPED)
def test_a_file_saved_another_way_reads_the_same(name, way, samples, read):
    assert read(RETYPED[way](samples[name])) == read(samples[name])


@each_format
def test_a_file_cut_inside_a_line_is_called_cut_off(name, samples, read):
    text = samples[name]
    with pytest.raises(tw.InputError, match=r"answer: .*cut off"):
        read(text[: list(re.finditer(r"x\d\d", text))[-1].end() - 1])


@pytest.mark.parametrize("name", [*DENSE, "highs-sparse.sol"])
def test_a_file_cut_between_lines_is_called_cut_off(name, samples, read):
    lines = samples[name].splitlines(keepends=True)
    with pytest.raises(tw.InputError, match="cut off"):
        read("".join(lines[: len(lines) * 2 // 3]))


@pytest.mark.parametrize("write", [by_scip, by_cbc])
def test_a_packing_that_lost_its_last_line_does_not_pass_for_the_optimum(write, read, tmp_path):
    packing = tw.build("dominoes", goal="max-area")
    write(tw.export(packing, tmp_path / "model.lp"), tmp_path / "best.sol")
    lines = (tmp_path / "best.sol").read_text().splitlines()
    with pytest.raises(tw.InputError, match=r"objective -?64, but its placements make 62"):
        read("\n".join(lines[:-1]), packing)


@each_format
def test_a_file_for_a_larger_model_is_refused(name, samples, read):
    with pytest.raises(tw.InputError, match=r'for another model: it names "x\d+".*x0 to x3$'):
        read(samples[name], tw.build("dominoes:width=2:height=2"))


@pytest.mark.parametrize("name", DENSE)
def test_a_full_listing_for_a_smaller_model_is_refused(name, samples, read):
    with pytest.raises(tw.InputError, match="for another model: it has 192 values"):
        read(samples[name], tw.build("dominoes:width=12:height=12"))


def test_a_solved_relaxation_is_called_fractional(read, tmp_path):
    corner = tw.Piece([(0, 0), (1, 0), (0, 1)], count="any")
    model = tw.build(tw.Puzzle(tw.rectangle(2, 2), [corner]))  # a third of each placement
    path = tw.export(model, tmp_path / "model.lp")
    by_highs(path, tmp_path / "highs.sol", relaxed=True)
    by_cbc(path, tmp_path / "cbc.sol", "-initialSolve")
    for name in "highs.sol", "cbc.sol":
        with pytest.raises(tw.InputError, match=r"fractional \(x\d is 0.333333\)"):
            read((tmp_path / name).read_text(), model)


def test_values_near_0_and_1_are_whole(read):
    assert read("x7 0.9999996\nx3 1.0000001\nx5 -0\nx9 1e-07\n") == [[3, 7]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("Dear Sir,\n", "nor a solution file"),
        (b"\xff\xfe\x00", "not UTF-8"),
        (gzip.compress(b"x1 1\n" * 99, mtime=0)[:-9], "cut off"),
        ("x1 1\nx1 0\n", "x1 twice"),
        ("x1 2\n", "not 0 or 1"),
        ("x1 nan\n", "not 0 or 1"),
        ("<svg/>", "not a CPLEX solution"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><CPLEXSolution>&b;</CPLEXSolution>', "DOCTYPE"),
        ('{"a":' * 10_000 + "1" + "}" * 10_000, "it is JSON, but"),
        ('{"SolutionInfo": {"Status": 3, "SolCount": 0}}', "reports no solution"),
        ("solution status: time limit reached\nno solution available\n", "no solution.*time limit"),
        (
            "Stopped on time (no integer solution - continuous used) - objective value 0\n0 x0 1 0",
            "reports no solution",
        ),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_each_fault_is_named(content, cause, read):
    with pytest.raises(tw.InputError, match=f"answer: .*{cause}"):
        read(content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_the_limit_is_refused(pack, read):
    with tw.with_limits(max_solution_bytes=1000), pytest.raises(tw.InputError, match="--max-solu"):
        read(pack(b"x1 1" + b" " * 10_000))


@settings(max_examples=400)
@given(st.sampled_from(list(WRITERS)), st.data())
def test_a_damaged_file_ends_in_columns_or_a_clean_error(samples, read, model, name, data):
    text = samples[name]
    start = data.draw(st.integers(0, len(text)) | st.integers(0, 150))
    lost = data.draw(st.sampled_from([0, 1, 5, 40, len(text)]))
    added = data.draw(st.text('x01.-e#"{}[],:<>/ \n²', max_size=4))
    with suppress(tw.InputError):
        solutions = read(text[:start] + added + text[start + lost :])
        assert all(0 <= j < model.variables for columns in solutions for j in columns)
