import pytest

import tilewright as tw
from tilewright.puzzle.lattice.misfits import oversized

RING = "###\n#.#\n###"
DOMINO = tw.Piece(tw.rectangle(2, 1), "domino", count="any")


@pytest.mark.parametrize(
    "goal", ["cover", "pack", "max-area", "max-value", "min-pieces", "min-cost"]
)
@pytest.mark.parametrize("shape", [tw.rectangle(4, 1), "##\n##"])
def test_a_piece_that_fits_nowhere_is_named_once_under_any_goal(goal, shape, recwarn):
    puzzle = tw.Puzzle(RING, [DOMINO, tw.Piece(shape, "odd", count="any")], goal=goal)
    assert tw.solve(puzzle).tiling is not None
    told = [str(each.message) for each in recwarn if each.category is UserWarning]
    assert told == ['puzzle: piece "odd" fits nowhere in the region']


def test_an_oversized_piece_is_named_without_listing_placements():
    plank = tw.Piece(tw.rectangle(10**6 + 1, 1), "plank", count="any")
    with pytest.warns(match='piece "plank" fits nowhere'):
        model = tw.Puzzle(tw.rectangle(10**6, 10**6), [DOMINO, plank]).encode()
    assert not model.encoder.is_made


@pytest.mark.parametrize("lattice", ["square", "triangle", "hexagon", "cube", "sphere"])
def test_no_piece_is_too_large_for_its_own_shape(lattice):
    pieces = tw.polyforms(4, lattice)
    for number, piece in enumerate(pieces):
        assert not oversized(tw.Puzzle(piece.shape, pieces, lattice))[number]


@pytest.mark.filterwarnings("error:.*nowhere")
def test_a_piece_may_be_longer_than_a_region_whose_sides_are_joined():
    skew = tw.Piece("##.\n.##", moves="slide")
    assert tw.count(tw.Puzzle(tw.rectangle(2, 2), [skew], wrap="x")) == 2
