"""Published counts, through the public functions with no setting chosen."""

import pytest
import shapely

import tilewright as tw


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("name", "total", "distinct"),
    [
        ("t", 2, 1),
        ("t-arrow", 1, 1),
        ("t-rhombus", 4, 2),
        ("t-fat", 2, 2),
        ("trinity", 1, 1),
        ("serenity", 12, 1),
        ("whale", 1, 1),
        ("boat", 1, 1),
        ("tortoise", 2, None),
        ("pentominoes", 9356, 2339),
        ("pentominoes:width=20:height=3", 8, 2),
        ("pentominoes:width=30:height=3:one_sided=true", None, 46),
        ("hexiamonds", None, 156),
        ("hexiamonds:width=12:height=3", 0, 0),
        ("tetrahexes", None, 9),
        ("tetrahexes:triangle=true", 0, 0),
        ("soma", 11520, 240),
        ("flat-pentacubes", None, 12),
        ("calendar-puzzle", 64, None),
        ("calendar-puzzle:month=5", 57, None),
        ("dominoes:width=2:height=2", 2, 1),
        ("dominoes:width=4:height=4", 36, 9),
        ("dominoes:width=6:height=6", 6728, None),
        ("dominoes", 12988816, None),
        ("dominoes:width=12:height=12", 53060477521960000, None),
        ("tromino:n=1", 1, 1),
        ("tromino:n=2", 1, 1),
        ("tromino:n=3:hole=0,0", 30355, None),
        ("tromino:n=3:hole=3,3", 13779, None),
        ("tromino:size=7:hole=0,0", 1440, None),
        ("tromino:n=4:hole=0,0", 696763371094698956517777, None),
        ("partridge:n=2", 0, 0),
        ("partridge:n=5", 0, 0),
        slow("partridge:n=8", 18656, 2332),
    ],
)
def test_the_catalogue_gives_the_published_counts(name, total, distinct):
    model = tw.build(tw.load(name, seed=1) if name.startswith("tromino") else name)
    assert total is None or tw.count(model) == total
    assert distinct is None or tw.count(model, distinct=True) == distinct


def test_pentominoes_fill_a_chessboard_without_its_centre():
    model = tw.build(tw.Puzzle(tw.rectangle(8, 8) - shapely.box(3, 3, 5, 5), tw.polyominoes(5)))
    assert (model.variables, tw.count(model), tw.count(model, distinct=True)) == (1568, 520, 65)


def test_pentominoes_and_a_square_fill_a_chessboard():
    puzzle = tw.Puzzle(tw.rectangle(8, 8), [*tw.polyominoes(5), tw.rectangle(2, 2)])
    assert tw.count(puzzle, distinct=True) == 16146


BEDLAM = """
000 100 200 110 111, 200 001 101 201 210, 001 010 011 012 021, 000 100 110 120 121,
000 100 101 111, 001 011 111 020 021, 001 101 110 210 111, 000 010 110 120 121,
101 010 011 111 112, 000 010 011 012 021, 000 010 110 210 011, 101 110 011 111 211,
100 200 001 101 002
"""


@pytest.mark.slow
def test_the_bedlam_pieces_fill_a_cube_of_four():
    pieces = [[tuple(map(int, cell)) for cell in piece.split()] for piece in BEDLAM.split(",")]
    assert tw.count(tw.Puzzle(tw.box(4, 4, 4), pieces, "cube"), distinct=True) == 19186


@pytest.mark.slow
def test_flat_pentacubes_fill_three_by_four_by_five():
    assert tw.count(tw.Puzzle(tw.box(3, 4, 5), tw.polyominoes(5), "cube"), distinct=True) == 3940


@pytest.mark.slow
def test_y_pentacubes_fill_a_cube_of_five():
    y = [piece for piece in tw.polyominoes(5, count=25) if piece.name == "Y"]
    assert tw.count(tw.Puzzle(tw.box(5, 5, 5), y, "cube"), distinct=True) == 1264


def test_y_pentominoes_fill_five_by_ten():
    y = [piece for piece in tw.polyominoes(5, count="any") if piece.name == "Y"]
    assert tw.count(tw.Puzzle(tw.rectangle(5, 10), y)) == 10


@pytest.mark.parametrize("n", [1, 2, 5, 9])
def test_aztec_diamonds_have_a_power_of_two_tilings(n):
    span = range(-n, n)
    cells = [(x, y) for x in span for y in span if abs(x + 0.5) + abs(y + 0.5) <= n]
    assert tw.count(tw.Puzzle(cells, tw.polyominoes(2, count="any"))) == 2 ** (n * (n + 1) // 2)


def test_trominoes_with_at_most_one_monomino_follow_oeis_a233807():
    pieces = [tw.Piece(tw.from_ascii("#\n##"), count="any"), tw.Piece([(0, 0)], count=(0, 1))]
    counts = [tw.count(tw.Puzzle(tw.rectangle(n, n), pieces)) for n in range(1, 10)]
    assert counts == [1, 4, 0, 16, 128, 162, 34528, 943096, 1193600]
