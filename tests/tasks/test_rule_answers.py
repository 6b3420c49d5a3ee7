"""Counts under rules, colours, sides and joins: published, or from a filter over listed tilings."""

import math
from dataclasses import replace

import pytest

import tilewright as tw

DOMINO, MONOMINO = (
    tw.Piece(tw.rectangle(n, 1), name, count="any") for n, name in [(2, "D"), (1, "M")]
)
TROMINO = tw.Piece(tw.from_ascii("#.\n##"), count="any")
TETROMINOES = tw.polyominoes(4, count="any")


@pytest.mark.parametrize(
    ("rule", "total", "distinct"),
    [
        ({"on_border": "all"}, 8, 2),
        ({"off_border": ["I"]}, 44, 11),
        ({"meet": 3}, 2252, 563),
        ({"fault_free": True}, 9292, 2323),
        ({"touch": ["I", "X"]}, 1976, 494),
        ({"apart": ["U", "X"]}, 3256, 814),
        ({"apart": ["U", "X"], "corners": True}, 3028, 757),
        ({"zone": {"cells": [[0, 0]]}, "pieces": ["P"]}, 1056, 1056),
    ],
)
def test_pentominoes_under_a_rule(rule, total, distinct):
    model = tw.build(replace(tw.load("pentominoes"), rules=[rule]))
    assert (tw.count(model), tw.count(model, distinct=True)) == (total, distinct)


@pytest.mark.parametrize(
    ("size", "pieces", "keywords", "total"),
    [
        ((5, 6), [DOMINO], {"rules": [{"fault_free": True}]}, 6),
        ((6, 6), [DOMINO], {"rules": [{"fault_free": True}]}, 0),
        ((6, 7), [DOMINO], {"rules": [{"fault_free": True}]}, 124),
        ((4, 4), [DOMINO], {"rules": [{"meet": 3}]}, 2),
        ((6, 8), [DOMINO], {"rules": [{"meet": 3}]}, 1),
        ((7, 10), [DOMINO], {"rules": [{"meet": 3}]}, 0),
        ((30, 30), [DOMINO], {"rules": [{"meet": 3}]}, 2),
        ((4, 4), [DOMINO, MONOMINO], {"rules": [{"meet": 3}]}, 66),
        ((6, 4), TETROMINOES, {}, 2003),
        ((6, 4), TETROMINOES, {"rules": [{"apart": "alike"}]}, 50),
        ((2, 2), [DOMINO], {"wrap": ["x", "y"]}, 8),
        ((4, 4), [DOMINO], {"wrap": ["x", "y"]}, 272),
        ((6, 6), [DOMINO], {"wrap": ["x", "y"]}, 90176),
        ((6, 4), [DOMINO], {"wrap": "x"}, 725),
        ((3, 3), [TROMINO], {"wrap": ["x", "y"]}, 12),
        ((6, 4), [TROMINO], {"wrap": ["x", "y"]}, 2736),
    ],
)
def test_pieces_in_any_number(size, pieces, keywords, total):
    assert tw.count(tw.Puzzle(tw.rectangle(*size), pieces, **keywords)) == total


@pytest.mark.parametrize("solver", ["auto", "search"])
def test_dominoes_and_monominoes_by_the_number_of_dominoes(solver):
    counts = tw.count(tw.Puzzle(tw.rectangle(4, 4), [DOMINO, MONOMINO]), by="D", solver=solver)
    assert counts == dict(enumerate([1, 24, 224, 1044, 2593, 3388, 2150, 552, 36]))


def test_five_pentominoes_in_a_square_by_the_choice_of_pieces():
    puzzle = tw.Puzzle(tw.rectangle(5, 5), tw.polyominoes(5, count=(0, 1)))
    counts = list(tw.count(puzzle, by="pieces", distinct=True).values())
    assert (sum(counts), len(counts), counts.count(1)) == (107, 45, 19)


def test_mirror_images_of_a_solid_may_count_apart():
    """Polyform Puzzler's figure."""
    puzzle = tw.Puzzle(tw.box(2, 4, 4), tw.polyforms(4, "cube", one_sided=True), "cube")
    assert tw.count(puzzle, distinct=True) == 695
    assert tw.count(puzzle, distinct=True, keep_mirrors=True) == 1390


@pytest.mark.parametrize("side", [8, 10])
def test_dominoes_on_a_torus_follow_kasteleyns_formula(side):
    def pfaffian(across, down):
        waves = [
            [math.sin(math.pi * (2 * k + d) / side) for k in range(side)] for d in (across, down)
        ]
        return math.prod(2 * math.hypot(a, b) for a in waves[0][: side // 2] for b in waves[1])

    expected = round((pfaffian(0, 1) + pfaffian(1, 0) + pfaffian(1, 1)) / 2)
    assert tw.count(tw.Puzzle(tw.rectangle(side, side), [DOMINO], wrap="xy")) == expected


@pytest.mark.slow
def test_macmahons_squares():
    """Knuth's SSXCC gives this count."""
    assert tw.count("macmahon") == 106624


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (4, 4), (5, 3)])
def test_the_jeandel_rao_tiles_fill_rectangles_but_no_torus(size):
    width, height = size
    assert tw.count(tw.load("jeandel-rao", width=width, height=height)) > 0
    assert tw.count(tw.load("jeandel-rao", width=width, height=height, torus=True)) == 0


@pytest.mark.parametrize("name", ["chequered-pentominoes", "macmahon:triangles=true", "hat"])
def test_the_marked_puzzles_of_the_catalogue_have_tilings(name):
    assert tw.solve(name).status == "solved"
