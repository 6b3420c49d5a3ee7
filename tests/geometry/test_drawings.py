import warnings

import numpy as np
import pytest

import tilewright as tw
from shell import run

BOARD = sorted([x, y] for x in range(3) for y in range(3) if (x, y) != (2, 2))
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "drawing",
    [
        "■■□\n■■■\n■■■",
        "🟩🟩⬜\ufe0f\n🟩🟩🟩\n🟩🟩🟩",
        "x,x,\nx,x,x\nx,x,x",
        '"x";"x";""\r\n"x";"x";"x"\r\n"x";"x";"x"',
        "x\tx\t\nx\tx\tx\nx\tx\tx",
        "| # | # |   |\n|---|---|---|\n| # | # | # |\n| # | # | # |",
        "1, 1, 0;\n1, 1, 1;\n1, 1, 1",
        "A = [1 1 0; 1 1 1; 1 1 1];",
        "1;1;0\n1;1;1\n1;1;1",
        "[[1. 1. 0.]\n [1. 1. 1.]\n [1. 1. 1.]]",
        "array([[1, 1, 0],\n       [1, 1, 1],\n       [1, 1, 1]])",
        "# # .\n# # #\n# # #",
    ],
)
def test_a_pasted_board_is_read_as_meant(drawing):
    assert sorted(tw.from_ascii(drawing).tolist()) == BOARD


@pytest.mark.parametrize("drawing", [",1\n1,1", "\t1\n1\t1", ",x\nx,x"])
def test_an_empty_field_keeps_its_place(drawing):
    assert sorted(tw.from_ascii(drawing).tolist()) == [[0, 0], [1, 0], [1, 1]]


@pytest.mark.parametrize("drawing", ["□.\n□□", ",.\n,,", "o.\noo", "AB\nC."])
def test_any_mark_alone_is_a_cell(drawing):
    assert len(tw.from_ascii(drawing)) == 3


@pytest.mark.parametrize(
    ("drawing", "cells"), [("# #\n# #", 4), ("xo\nxx", 4), ("#,#\n###", 6), (" 9  9\n11 11", 6)]
)
def test_a_drawing_with_two_readings_keeps_the_literal_one_and_warns(drawing, cells):
    with pytest.warns(UserWarning, match="in the drawing"):
        assert len(tw.from_ascii(drawing)) == cells


def test_cells_that_look_like_a_matrix_stay_cells_with_a_warning():
    with pytest.warns(UserWarning, match="from_matrix"):
        puzzle = tw.Puzzle(tw.rectangle(2, 2), [tw.Piece(np.array([[1, 0], [1, 1]]), count=2)])
    assert tw.count(puzzle) == 2
    assert sorted(tw.from_matrix([[1, 1, 0], [1, 1, 1], [1, 1, 1]]).tolist()) == BOARD
    with warnings.catch_warnings(action="error"):
        tw.Piece(tw.from_ascii("##\n.#")), tw.Piece([(1, 0), (1, 1)]), tw.polyforms(4, "cube")


def test_the_command_line_warns_in_one_line_that_names_the_item(tmp_path):
    text = 'region.rectangle = [4, 1]\npieces = [{ name = "gap", ascii = "# #", count = 2 }]'
    (tmp_path / "gap.toml").write_text(text)
    done = run("count", "gap.toml", cwd=tmp_path)
    assert done.stdout == "1\n"
    assert done.stderr.startswith('warning: gap.toml: piece "gap": ascii: spaces in the drawing')
