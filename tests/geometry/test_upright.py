import pytest

import tilewright as tw


def in_a_cube(piece, moves):
    return tw.Puzzle(tw.box(2, 2, 2), [tw.Piece(piece, count="any")], "cube", moves=moves)


def test_an_upright_solid_turns_about_z_only():
    lying, standing = tw.box(2, 1, 1), tw.box(1, 1, 2)
    assert tw.count(in_a_cube(lying, "turn")) == 9
    assert tw.count(in_a_cube(lying, "upright")) == 4  # two ways for each layer
    assert tw.count(in_a_cube(lying, "upright"), distinct=True) == 2
    assert tw.count(in_a_cube(standing, "upright")) == 1


def test_a_flat_piece_cannot_be_upright():
    with pytest.raises(tw.InputError, match='"upright" are for boxes and cubes'):
        tw.count(tw.Puzzle(tw.rectangle(2, 2), [tw.rectangle(2, 2)], moves="upright"))


def test_a_large_box_is_stated_without_its_cells():
    crate = tw.Puzzle(tw.box(1200, 800, 1000), [tw.box(2, 1, 1)], "cube", goal="pack")
    assert crate.figure.size == 960_000_000
    with pytest.raises(tw.InputError, match="960,000,000 cells, past the limit"):
        tw.build(crate)


def test_a_box_on_the_cube_lattice_has_whole_sides():
    with pytest.raises(tw.InputError, match=r"whole number above 0, not 2\.5"):
        tw.Puzzle(tw.box(2.5, 1, 1), [tw.box(1, 1, 1)], "cube")
