"""Rules, colours, sides and joins, from a file, through every solver and command."""

from xml.etree import ElementTree

import pytest

import tilewright as tw
from shell import refusal
from solver_kinds import EXHAUSTIVE

DOMINOES = '[[pieces]]\nname = "D"\nrectangle = [2, 1]\ncount = "any"\n'
FILES = {
    "tatami": (f"[region]\nrectangle = [4, 4]\n{DOMINOES}[[rules]]\nmeet = 3", 2),
    "fault-free": (f"[region]\nrectangle = [5, 6]\n{DOMINOES}[[rules]]\nfault_free = true", 6),
    "torus": (f'wrap = ["x", "y"]\n[region]\nrectangle = [2, 2]\n{DOMINOES}', 8),
    "touch": (
        """[region]
        rectangle = [4, 1]
        [[pieces]]
        name = "A"
        rectangle = [1, 1]
        [[pieces]]
        name = "B"
        rectangle = [1, 1]
        [[pieces]]
        rectangle = [2, 1]
        [[rules]]
        touch = ["A", "B"]""",
        4,
    ),
    "colours": (
        """colored = true
        [region]
        ascii = "bw\\nwb"
        [[pieces]]
        ascii = "bw"
        [[pieces]]
        cells = [[0, 0], [1, 0]]
        colors = ["b", "#"]""",
        4,
    ),
    "back": (
        """coloured = true
        [region]
        ascii = "rr"
        [[pieces]]
        ascii = "bb"
        back = "rr"
        """,
        1,
    ),
    "sides": (
        """match = "case"
        border = "o"
        [region]
        rectangle = [2, 2]
        [[pieces]]
        word = "RRULLD"
        sides = "o o o a b o"
        [[pieces]]
        word = "RRULLD"
        sides = ["o", "o", "o", "B", "A", "o"]""",
        8,
    ),
}


@pytest.fixture(params=FILES)
def case(request, tmp_path):
    text, total = FILES[request.param]
    (tmp_path / "mine.toml").write_text(text)
    return tmp_path / "mine.toml", total


@pytest.mark.parametrize("solver", EXHAUSTIVE)
def test_every_solver_counts_them(case, solver):
    assert tw.count(case[0], solver=solver) == case[1]


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
def test_an_exported_model_is_solved_outside_and_checked(case, suffix):
    import highspy

    highs, answer = highspy.Highs(), case[0].with_suffix(".sol")
    highs.silent()
    highs.readModel(str(tw.export(case[0], case[0].with_suffix(suffix))))
    highs.run()
    highs.writeSolution(str(answer), 0)
    assert tw.check(case[0], answer).tiling in list(tw.tilings(case[0]))


def test_every_tiling_is_saved_checked_and_drawn(case):
    path, result = case[0], tw.solve(case[0], all=True)
    tw.save(result, path.with_suffix(".json"))
    assert tw.check(path, path.with_suffix(".json")).tilings == result.tilings
    for found in (result, tw.load(path)):
        tw.save(found, path.with_suffix(".svg"))
        assert ElementTree.parse(path.with_suffix(".svg")).getroot().tag.endswith("svg")


def test_a_picture_of_a_torus_shows_the_tiling_nine_times():
    def paths(**keywords):
        puzzle = tw.Puzzle(tw.rectangle(2, 2), [tw.Piece(tw.rectangle(2, 1), count=2)], **keywords)
        return tw.solve(puzzle).tiling._repr_svg_().count("<path")

    assert (paths(wrap="x") - paths(), paths(wrap="xy") - paths()) == (2 * 2, 2 * 8)


def test_check_names_the_rule_that_a_tiling_breaks(tmp_path):
    tw.save(tw.solve("dominoes:width=4:height=4", all=True), tmp_path / "all.json")
    (tmp_path / "mine.toml").write_text(FILES["tatami"][0].replace('"D"', '"domino"'))
    line = refusal("check", tmp_path / "mine.toml", tmp_path / "all.json", code=1)
    assert "meet = 3: 4 pieces meet" in line


def test_explain_names_the_rule_at_fault():
    rules = [{"on_border": "all"}, {"fault_free": True}]
    domino = tw.Piece(tw.rectangle(2, 1), count="any")
    said = str(tw.explain(tw.Puzzle(tw.rectangle(4, 4), [domino], rules=rules)))
    assert "fault_free" in said
    assert "on_border" not in said


@pytest.mark.parametrize(
    ("top", "rest", "cause"),
    [
        ("", '[[rules]]\napart = ["Q"]', 'rule 1: apart: unknown piece "Q"'),
        ("", "[[rules]]\napart = []", "rule 1: apart: it names no piece"),
        ("", "[[rules]]\nmeet = 3\nfault_free = true", "exactly one of meet, fault_free"),
        ("", "[[rules]]\nmeet = 3\ncorners = true", "corners does not go with meet"),
        ("", '[[rules]]\nmeet = "three"', "whole number"),
        ("", '[[rules]]\ntouch = ["D"]', "two pieces"),
        ("", "[[rules]]\nmete = 3", "meet"),
        ("", "[[rules]]\nzone = { cells = [[9, 9]] }", "outside the region"),
        ("", "[[rules]]\nzone = 3", "rule 1: zone"),
        ("", 'colours = ["a", "b", "c"]', "colours: 3 are given"),
        ("", 'sides = "a b c d"', "sides go with a word"),
        ("", '[[pieces]]\nword = "RULD"\nsides = "a b c"', "3 are given, but the outline has 4"),
        ('wrap = "q"', "", "wrap: unknown axis"),
        ("wrap = [[2, 0]]", "", "wrap: the region overlaps itself"),
        ("wrap = [[9, 0]]", "", "wrap: the region does not meet itself"),
        ("wrap = [[4, 0], [8, 0]]", "", "different directions"),
    ],
)
def test_a_fault_is_named_with_its_file_and_item(tmp_path, top, rest, cause):
    (tmp_path / "mine.toml").write_text(f"{top}\n[region]\nrectangle = [4, 4]\n{DOMINOES}{rest}")
    with pytest.raises(tw.InputError) as fault:
        tw.count(tmp_path / "mine.toml")
    assert "mine.toml: " in str(fault.value)
    assert cause in str(fault.value)


def test_a_ragged_region_cannot_be_joined_by_name():
    with pytest.raises(tw.InputError, match="not a rectangle or parallelogram"):
        tw.count(tw.Puzzle(tw.from_ascii("#.\n##"), [tw.rectangle(1, 1)], wrap="x"))
