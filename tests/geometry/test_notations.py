import math

import pytest
import shapely

import tilewright as tw
from tilewright.geometry.discretise import discretise
from tilewright.geometry.lattices import DRAFTER, LATTICES
from tilewright.geometry.polyforms import generate

L = [[0, 0], [0, 1], [1, 0]]


@pytest.mark.parametrize(
    "drawing",
    [
        "#.\n##",
        "#\n##\n",
        "\n    X_\n    XX  \n\n",
        "\t#-\r\n\t##\r\n",
        "10\n11",
        "1 0\n1 1",
        "1,0,\n\n1, 1",
        "1\t0\n1\t1",
        "█\u00a0\n██",
    ],
)
def test_a_drawing_may_be_typed_in_many_ways(drawing):
    assert sorted(tw.from_ascii(drawing).tolist()) == L


def test_a_blank_line_starts_the_next_layer_of_cubes():
    assert sorted(tw.from_ascii("##\n\n#", layers=True).tolist()) == [
        [0, 0, 0],
        [0, 0, 1],
        [1, 0, 0],
    ]


def test_a_tab_within_a_drawing_is_ambiguous():
    with pytest.raises(tw.InputError, match=r'row 2 .*"\\t"'):
        tw.from_ascii("###\n#\t#")


def test_trinity_has_its_published_word():
    word = "AAAAAABbKCCEEEEEEIIGGGGIIKKGjJ"
    region = tw.load("trinity").region
    assert tw.to_word(region, "drafter") == word
    assert tw.from_word(word, "drafter").hausdorff_distance(region) < 1e-4


def test_drafter_letters_are_burkardts_steps():
    steps = "2 0,2 2,1 1,1 3,0 4,0 2,-1 3,-2 2,-1 1,-2 0,-2 -2,-1 -1,-1 -3,0 -4,0 -2,1 -3,2 -2,1 -1"
    for letter, step in zip("ABbCDdEFfGHhIJjKLl", steps.split(","), strict=True):
        i, j = map(int, step.split())
        assert DRAFTER.letters[letter] @ DRAFTER.basis == pytest.approx(
            [i / 4, j * math.sqrt(3) / 12]
        )


@pytest.mark.parametrize(
    ("lattice", "word", "cells"),
    [
        ("square", "RRULULDD", 3),
        ("square", "n n e s e s w w", 3),
        ("quarter-square", "ADF", 1),
        ("triangle", "ACE", 1),
        ("hexagon", "abcdef", 1),
        ("square", "RRRUULDLURULLDDD", 7),
    ],
)
def test_a_word_encloses_its_cells(lattice, word, cells):
    assert discretise(LATTICES[lattice], tw.from_word(word, lattice)).figure.size == cells


@pytest.mark.parametrize("name", ["square", "quarter-square", "triangle", "hexagon", "drafter"])
def test_a_shape_survives_being_written_as_a_word(name):
    for piece in tw.polyforms(5, name):
        again = tw.from_word(tw.to_word(piece.shape, name), name)
        slide = (
            piece.shape.centroid.coords[0][0] - again.centroid.x,
            piece.shape.centroid.y - again.centroid.y,
        )
        assert shapely.affinity.translate(again, *slide).hausdorff_distance(piece.shape) < 1e-6


@pytest.mark.parametrize(
    ("word", "message"), [("RRUL", r"ends at \(1, 1\)"), ("RUXD", 'letter 3 .*"X"')]
)
def test_a_wrong_word_is_named(word, message):
    with pytest.raises(tw.InputError, match=message):
        tw.from_word(word)


@pytest.mark.parametrize(
    ("name", "moves", "counts"),
    [
        ("square", "flip", [1, 1, 2, 5, 12, 35, 108, 369, 1285, 4655]),
        ("triangle", "flip", [1, 1, 1, 3, 4, 12, 24, 66]),
        ("hexagon", "flip", [1, 1, 3, 7, 22, 82]),
        ("cube", "turn", [1, 1, 2, 8, 29, 166]),
    ],
)
def test_polyforms_come_in_their_published_numbers(name, moves, counts):
    assert [len(generate(LATTICES[name], n, moves)) for n in range(1, len(counts) + 1)] == counts


def test_a_long_word_is_checked_before_its_polygon_is_made():
    n = 30_000
    assert tw.from_word("RU" * n + "U" + "LD" * n + "D").area == 2 * n
    with pytest.raises(tw.InputError, match=f"it has {n * (n + 1) // 2:,} cells, past the limit"):
        tw.from_word("RU" * n + "L" * n + "D" * n)
    with pytest.raises(tw.InputError, match=f"it has {n * n:,} cells"):
        tw.from_word("A" * n + "C" * n + "E" * n, "triangle")
    with pytest.raises(tw.InputError, match=r"overlaps itself at \(-1, -1\)"):
        tw.from_word("LDRU" * n)
