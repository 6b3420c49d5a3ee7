import pytest

import edge_oracle
import tilewright as tw
from tilewright.puzzle.edges.tile_list import tile_list


@pytest.mark.parametrize(("rows", "columns"), [(1, 2), (1, 4), (2, 2), (2, 3), (3, 3)])
def test_brute_force_finds_exactly_one_distinct_solution(rows, columns):
    for seed in range(3):
        assert edge_oracle.distinct(tw.random_tiles(rows, columns, seed=seed)) == 1


def test_the_catalogue_gives_a_5x5_with_one_distinct_solution():
    puzzle = tw.load("random-tiles:rows=5:seed=3")
    assert (puzzle.rows, puzzle.columns) == (5, 5)
    assert tw.count(puzzle, distinct=True, no_symmetry=True) == 1


def test_a_seed_always_gives_the_same_tiles():
    assert (
        tile_list(tw.random_tiles(2, pairs=6, seed=1))
        == "b a f A 0\nD d b E 0\na E f d 0\ne f f B 0"
    )
    assert tile_list(tw.random_tiles(3, seed=1)) != tile_list(tw.random_tiles(3, seed=2))


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("rows=1", "at least two places"),
        ("rows=5:pairs=2", r"takes at least \d+ pairs"),
        ("pairs=27", "from 1 to 26"),
        ("rows=60", "too large"),
        ("rows=100000", "--max-pieces"),
    ],
)
def test_what_cannot_be_made_is_refused_at_once(spec, cause):
    with pytest.raises(tw.InputError, match=cause):
        tw.load(f"random-tiles:{spec}")
