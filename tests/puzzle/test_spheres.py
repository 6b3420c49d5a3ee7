from itertools import combinations, product

import numpy as np
import pytest

import tilewright as tw

PYRAMID = "###\n###\n###\n\n##\n##\n\n#"
PAIR = [(0, 0, 0), (1, 1, 0)]


def touching(cells):
    return [(a, b) for a, b in combinations(cells, 2) if np.square(np.subtract(a, b)).sum() == 2]


def balls(puzzle):
    return list(map(tuple, puzzle.cells[:, :3].tolist()))


def test_polyspheres_are_as_many_as_published():
    assert [len(tw.polyforms(n, "sphere")) for n in (1, 2, 3)] == [1, 1, 4]
    assert len(tw.polyforms(4, "sphere")) == 25


def test_each_ball_of_a_drawn_pyramid_rests_on_four():
    cells = balls(tw.Puzzle(PYRAMID, [PAIR], "sphere"))
    below = [b for a, b in touching(cells) if a[2] < b[2]]
    assert [below.count(cell) for cell in cells] == [0] * 9 + [4] * 5


def test_pairs_of_balls_tile_a_pyramid_as_they_match_its_contacts():
    puzzle = tw.Puzzle(PYRAMID, [tw.Piece(PAIR, count=7)], "sphere")
    pairs = set(touching(balls(puzzle)))

    def matchings(left):
        partners = [b for b in left if (left[0], b) in pairs]
        return sum(matchings([c for c in left[1:] if c != b]) for b in partners) if left else 1

    assert tw.count(puzzle) == matchings(balls(puzzle)) > 0


def test_a_flat_piece_lies_wherever_its_distances_are_kept():
    hook = [(0, 0, 0), (1, -1, 0), (2, -2, 0), (1, 0, -1)]  # in a layer of triangles, and handed
    region = [cell for cell in product(range(3), range(3), range(3)) if sum(cell) % 2 == 0]

    def distances(cells):
        return sorted(sorted(np.square(np.subtract(cells, c)).sum(axis=1).tolist()) for c in cells)

    places = sum(distances(cells) == distances(hook) for cells in combinations(region, 4))
    assert tw.build(tw.Puzzle(region, [hook], "sphere")).variables == places > 0


@pytest.mark.parametrize(
    ("region", "keywords", "fault"),
    [
        ([(0, 0, 0), (1, 0, 0)], {}, "must be even"),
        (PYRAMID, {"rules": [{"meet": 3}]}, "balls have no corners"),
        (PYRAMID, {"rules": [{"fault_free": True}]}, "balls have no corners"),
        (PYRAMID, {"rules": [{"apart": "all", "corners": True}]}, "balls have no corners"),
        (PYRAMID, {"wrap": [[9, 0, 0]]}, "no sides to join"),
    ],
)
def test_what_balls_cannot_do_is_refused(region, keywords, fault):
    with pytest.raises(tw.InputError, match=fault):
        tw.Puzzle(region, [PAIR], "sphere", **keywords)


def test_a_flat_set_is_a_square_layer_of_balls():
    pentominoes = tw.piece_set("pentominoes", "sphere")
    drawn = tw.Puzzle("\n".join(["#" * 20] * 3), pentominoes, "sphere")
    outlined = tw.Puzzle(tw.rectangle(20, 3), pentominoes, "sphere")
    assert tw.count(drawn) == tw.count(outlined) == 8


def test_polyhexes_are_a_hexagonal_layer_of_balls():
    trihexes = tw.piece_set("trihexes", "sphere")
    assert sorted(len(touching(piece.shape.tolist())) for piece in trihexes) == [2, 2, 3]
    triangle = [(a + b, a, b) for a in range(3) for b in range(3 - a)]
    flat = [(a, b) for a in range(3) for b in range(3 - a)]
    as_balls = tw.Puzzle(triangle, trihexes, "sphere", goal="max-area")
    as_hexagons = tw.Puzzle(flat, tw.piece_set("trihexes"), "hexagon", goal="max-area")
    assert tw.build(as_balls).variables == tw.build(as_hexagons).variables > 0


@pytest.mark.parametrize("keep_mirrors", [False, True])
def test_turning_a_flat_tray_of_balls_over_is_no_mirror(keep_mirrors):
    """In space, the six symmetries of a triangle are all turns."""
    flat = [(a, b) for a in range(4) for b in range(4 - a)]
    tray = [(a + b, a, b) for a, b in flat]
    balls = tw.Puzzle(tray, [tw.Piece(PAIR, count=5)], "sphere")
    hexagons = tw.Puzzle(flat, [tw.Piece([(0, 0), (1, 0)], count=5)], "hexagon")
    distinct = tw.count(hexagons, distinct=True)
    assert tw.count(hexagons, distinct=True, keep_mirrors=True) > distinct
    assert tw.count(balls, distinct=True, keep_mirrors=keep_mirrors) == distinct
