"""Counts and lists against published figures, a brute force and CP-SAT."""

import math
from dataclasses import replace

import pytest
import shapely
from hypothesis import given, settings

import tilewright as tw
from oracle import plain, small_puzzles
from tilewright.tasks.solve.calls import counted

DOMINO = tw.Piece(tw.rectangle(2, 1), count="any")
SEARCHES = ["small", "sparse", "bitboard"]


def count(puzzle, kernel="auto", **keywords):
    return tw.count(puzzle, solver="search", options={"kernel": kernel}, **keywords)


def kasteleyn(width, height):
    """Domino tilings of a rectangle, by the product formula."""

    def factors(n):
        return [4 * math.cos(math.pi * k / (n + 1)) ** 2 for k in range(1, (n + 1) // 2 + 1)]

    return math.prod(a + b for a in factors(width) for b in factors(height))


@pytest.mark.parametrize(
    ("puzzle", "tilings"),
    [
        ("dominoes:width=2:height=2", 2),
        ("dominoes:width=4:height=4", 36),
        ("dominoes:width=6:height=6", 6_728),
        ("dominoes:width=8:height=8", 12_988_816),
        ("dominoes:width=12:height=12", 53_060_477_521_960_000),
        ("tromino:n=1:hole=1,0", 1),
        ("tromino:n=2:hole=1,2", 1),
        ("tromino:n=3:hole=0,0", 30_355),
        ("tromino:n=3:hole=3,3", 13_779),
        ("tromino:size=7:hole=0,0", 1_440),
        ("tromino:n=4:hole=0,0", 696_763_371_094_698_956_517_777),
        ("tortoise", 2),
    ],
)
def test_published_counts_are_reproduced(puzzle, tilings):
    assert count(puzzle) == tilings


def holed_square():
    return tw.rectangle(8, 8) - shapely.box(3, 3, 5, 5)


@pytest.mark.parametrize(
    ("region", "extra", "tilings", "distinct"),
    [
        (tw.rectangle(10, 6), [], 9_356, 2_339),
        (tw.rectangle(3, 20), [], 8, 2),
        (holed_square(), [], 520, 65),
        (tw.rectangle(8, 8), [tw.Piece(tw.rectangle(2, 2), name="square")], None, 16_146),
    ],
)
def test_published_pentomino_counts_are_reproduced(region, extra, tilings, distinct):
    puzzle = tw.Puzzle(region, [*tw.polyominoes(5), *extra])
    assert count(puzzle, distinct=True) == distinct
    assert tilings is None or count(puzzle) == count(puzzle, no_symmetry=True) == tilings


@pytest.mark.slow
def test_one_sided_pentominoes_tile_3x30_in_46_ways():
    assert count("pentominoes:width=30:height=3:one_sided=true", distinct=True) == 46


@pytest.mark.slow
def test_boomerang_is_solved():
    assert len(tw.solve("boomerang", solver="search", time_limit=300).tiling.placements) == 66


def test_y_pentominoes_tile_5x10_in_ten_ways():
    [y] = [piece for piece in tw.polyominoes(5) if piece.name == "Y"]
    assert count(tw.Puzzle(tw.rectangle(5, 10), [replace(y, count="any")])) == 10


def test_l_trominoes_with_at_most_one_monomino_follow_oeis_a233807():
    pieces = [tw.Piece([(0, 0), (1, 0), (0, 1)], count="any"), tw.Piece([(0, 0)], count=(0, 1))]
    counts = [count(tw.Puzzle(tw.rectangle(n, n), pieces)) for n in range(1, 10)]
    assert counts == [1, 4, 0, 16, 128, 162, 34_528, 943_096, 1_193_600]


@pytest.mark.parametrize("n", [1, 2, 5, 16])
def test_an_aztec_diamond_has_a_power_of_two_tilings_past_128_bits(n):
    span = range(-n, n)
    cells = [(x, y) for x in span for y in span if abs(x + 0.5) + abs(y + 0.5) <= n]
    assert count(tw.Puzzle(cells, [DOMINO])) == 2 ** (n * (n + 1) // 2)


def test_a_long_strip_is_swept_along_its_length():
    a, b = 1, 1
    for _ in range(1500):
        a, b = b, a + b
    assert count("dominoes:width=2:height=1500") == count("dominoes:width=1500:height=2") == a


def test_a_region_in_parts_has_the_product_of_their_counts():
    parts = shapely.union_all([shapely.box(11 * k, 0, 11 * k + 10, 40) for k in range(5)])
    one = count("dominoes:width=10:height=40")
    assert one == pytest.approx(kasteleyn(10, 40), rel=1e-9)
    assert count(tw.Puzzle(parts, [DOMINO])) == one**5


def test_burnside_over_merged_states_agrees_with_visiting_every_tiling():
    puzzle = "dominoes:width=6:height=6"
    listed = len(tw.solve(puzzle, all=True, distinct=True).tilings)
    assert (
        count(puzzle, "merging", distinct=True) == count(puzzle, "sparse", distinct=True) == listed
    )


def test_distinct_tilings_are_counted_where_they_could_never_be_listed():
    total, puzzle = 53_060_477_521_960_000, tw.load("dominoes:width=12:height=12")
    half, quarter, mirror = (
        count(replace(puzzle, symmetry=name))
        for name in ("half-turn", "quarter-turn", "left-right")
    )
    # No tiling by dominoes is its own image in a diagonal.
    assert 8 * count(puzzle, distinct=True) == total + half + 2 * quarter + 2 * mirror


@settings(max_examples=50)
@given(small_puzzles())
def test_every_kernel_agrees_with_brute_force(small):
    model, tilings, distinct = tw.build(small.puzzle()), len(small.tilings()), small.distinct()
    for kernel in ["auto", "merging", *SEARCHES]:
        assert count(model, kernel) == tilings, kernel
        assert count(model, kernel, distinct=True) == distinct, kernel


@settings(max_examples=5)
@given(small_puzzles().filter(lambda small: len(small.tilings()) > 2))
def test_cpsat_search_and_brute_force_agree(small):
    for distinct, truth in (False, len(small.tilings())), (True, small.distinct()):
        by_cpsat = tw.count(small.puzzle(), solver="cpsat", distinct=distinct)
        assert by_cpsat == count(small.puzzle(), "sparse", distinct=distinct) == truth


@settings(max_examples=30)
@given(small_puzzles())
def test_every_kernel_lists_each_tiling_or_each_orbit_once(small):
    model, truth = tw.build(small.puzzle()), small.tilings()
    for kernel in SEARCHES:
        keywords = {"solver": "search", "options": {"kernel": kernel}, "workers": 3}
        listed = list(map(plain, tw.tilings(model, **keywords)))
        assert len(listed) == len(truth)
        assert set(listed) == set(truth)
        orbits = small.orbits(map(plain, tw.tilings(model, distinct=True, **keywords)))
        assert len(orbits) == len(set(orbits)) == small.distinct()


@pytest.mark.parametrize("goal", ["cover", "pack"])
@pytest.mark.parametrize("symmetry", [(), "half-turn", "left-right"])
def test_a_single_piece_on_a_mirror_line_is_weighted_by_its_own_orbit(goal, symmetry):
    pieces = [tw.Piece([(0, 0)]), replace(DOMINO, count=(1, 4))]
    pieces.append(tw.Piece(tw.rectangle(3, 1), count="any"))
    puzzle = tw.Puzzle(tw.rectangle(3, 3), pieces, goal=goal, symmetry=symmetry)
    for distinct in False, True:
        truth = count(puzzle, "small", distinct=distinct, no_symmetry=True)
        assert truth > 0
        for kernel in "merging", "sparse", "small":
            assert count(puzzle, kernel, distinct=distinct) == truth


def test_a_constraint_that_breaks_the_symmetry_is_honoured():
    model = tw.build("pentominoes:width=20:height=3")
    table = model.placements
    early = model.constrain((table.piece == "X") & (table.x < 10), exactly=1)
    assert count(early) == 4


def test_merging_takes_over_from_a_search_that_looks_long():
    pieces = [replace(piece, count=(0, 4)) for piece in tw.polyominoes(4)]
    pieces += [tw.Piece([(0, 0)], name="dot", count=(0, 4)), replace(DOMINO, count=(0, 9))]
    puzzle = tw.Puzzle(tw.rectangle(3, 18), pieces)
    result = counted(puzzle, solver="search")
    assert result.method == "merging"
    assert result.count == count(puzzle, "merging") > 10**9


def test_placements_of_different_sizes_can_be_tied_together():
    model = tw.build(tw.Puzzle(tw.rectangle(3, 1), [tw.Piece([(0, 0)]), DOMINO]))
    # Columns 0 to 2 put the dot at x = 0, 1 or 2; columns 3 and 4 put a domino at x = 0 or 1.
    for tied in [0, 4], [1, 3], [2, 3]:
        model = model.constrain(tied, weights=[1, -1], exactly=0)
    [tiling] = tw.solve(model, all=True, solver="search").tilings
    assert len(tiling.table) == 2


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_merged_states_are_shared_among_threads(workers, monkeypatch):
    monkeypatch.setattr("tilewright.solvers.merging.layers.STATES_A_THREAD", 8)
    assert tw.count("dominoes:width=12:height=12", workers=workers) == 53060477521960000
    assert tw.count("tromino:n=4:hole=0,0", workers=workers) == 696763371094698956517777


@pytest.mark.parametrize("size", [(3, 3, 2), (3, 3, 3), (4, 4, 2)])
@pytest.mark.parametrize("kernel", ["dense", "sparse", "bitboard"])
def test_symmetry_broken_at_the_centre_changes_no_count(size, kernel):
    pieces = [tw.Piece("#.\n##" if size[0] == 3 else "###\n.#.", count="any")]
    model = tw.build(tw.Puzzle(tw.box(*size), pieces, "cube"))
    for distinct in False, True:
        merged = tw.count(model, distinct=distinct, options={"kernel": "merging"})
        assert tw.count(model, distinct=distinct, options={"kernel": kernel}) == merged > 0
