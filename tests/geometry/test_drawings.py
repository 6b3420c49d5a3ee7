import pickle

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
    ("drawing", "cure"),
    [
        ("# #\n# #", 'write "# #" as "#.#" or as "##"'),
        ("#  #\n#  #", 'as "#..#" or as "##"'),
        ("# # #\n # #", 'as "#.#.#" or as "###"'),
        ("xo\nxx", '"o" beside "x"'),
        ("xO.\nxxx", '"O" beside "x"'),
        ("##x\n###", '"x" beside "#"'),
        ("🟩⬛\n🟩🟩", '"⬛" beside "🟩"'),
        ("#,#\n###", '"," beside "#"'),
        (" 9  9\n11 11", "a whole number or each of its digits"),
        ("##.  # the top\n###", "row 1 .* could hold a comment"),
        ("xx.\nxxx // base", "row 2 .* could hold a comment"),
        ("##. 1\n### 2", "row 1 .* could hold a comment"),
        ("Board:\n##.\n###", "row 1 .* could hold a comment"),
    ],
)
def test_a_drawing_with_two_readings_is_refused(drawing, cure):
    with pytest.raises(tw.InputError, match=cure):
        tw.from_ascii(drawing)


@pytest.mark.parametrize(
    ("drawing", "cells"),
    [("#.#\n#.#", 4), ("# #\n###", 5), ("## ##", 4), ("⬛⬜\n⬛⬛", 3), ("bwb\nwbw", 6)],
)
def test_a_drawing_with_one_reading_is_read(drawing, cells):
    assert len(tw.from_ascii(drawing)) == cells


def test_a_comment_in_a_coloured_drawing_is_refused_but_a_gap_is_not():
    with pytest.raises(tw.InputError, match="could hold a comment"):
        tw.Puzzle("bw  # top\nwb", ["bw"], coloured=True)
    assert tw.Puzzle("bw #b\nwb ww", ["bw"], coloured=True).figure.size == 8


MATRIX = np.array([[1, 0], [1, 1]])
SQUARE = tw.rectangle(2, 2)


@pytest.mark.parametrize(
    "shape", [MATRIX, MATRIX.T, MATRIX[::-1], MATRIX > 0, MATRIX.tolist(), list(MATRIX), [[1, 1]]]
)
@pytest.mark.parametrize(
    "use",
    [
        tw.Piece,
        lambda shape: tw.Puzzle(shape, [SQUARE]),
        lambda shape: tw.Puzzle(SQUARE, [SQUARE], optional=shape),
        lambda shape: tw.Puzzle(SQUARE, [SQUARE], rules=[{"zone": shape}]),
    ],
)
def test_zeros_and_ones_that_could_be_a_matrix_or_cells_are_refused(shape, use):
    with pytest.raises(tw.InputError, match=r"from_matrix.* or tuples"):
        use(shape)


def test_each_reading_of_zeros_and_ones_can_be_written():
    def count(shape):
        return tw.count(tw.Puzzle(tw.rectangle(3, 2), [tw.Piece(shape, count="any")]))

    assert count(tw.from_matrix(MATRIX)) == 2
    assert count([(1, 0), (1, 1)]) == count([[0, 0], [0, 1]]) == 3
    assert sorted(tw.from_matrix([[1, 1, 0], [1, 1, 1], [1, 1, 1]]).tolist()) == BOARD


@pytest.mark.parametrize("cells", [tw.from_ascii("##\n.#"), tw.from_matrix([[1, 1], [0, 1]])])
def test_cells_that_tilewright_returns_stay_usable_as_a_shape(cells):
    placed = tw.solve(tw.Puzzle(cells, [cells])).tiling.placements[0].cells
    for shape in cells, cells.copy(), cells + 0, pickle.loads(pickle.dumps(cells)), placed:
        assert tw.count(tw.Puzzle(shape, [tw.Piece(shape, fixed=True)])) == 1
    assert isinstance(cells.sum(), np.integer)
    assert len(tw.polyforms(4, "cube")) == 8


def test_the_command_line_refuses_in_one_line_that_names_the_item(tmp_path):
    text = 'region.rectangle = [4, 1]\npieces = [{ name = "gap", ascii = "# #", count = 2 }]'
    (tmp_path / "gap.toml").write_text(text)
    done = run("count", "gap.toml", cwd=tmp_path, code=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert 'gap.toml: piece "gap": ascii: spaces in the drawing' in done.stderr
