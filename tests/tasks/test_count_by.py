import pytest

import tilewright as tw


def strip(*pieces):
    """A strip of two cells, and at most one of each piece, which is a name and a length."""
    listed = [tw.Piece(tw.rectangle(size, 1), name, count=(0, 1)) for name, size in pieces]
    return tw.Puzzle(tw.rectangle(2, 1), listed)


def test_choices_whose_names_would_collide_are_kept_apart():
    puzzle = strip(("a", 1), ("b", 1), ("a b", 2), ('"a b"', 2))
    assert tw.count(puzzle, by="pieces") == {"a b": 2, '"a b"': 1, r'"\"a b\""': 1}


@pytest.mark.filterwarnings("ignore:.*fits nowhere")
@pytest.mark.parametrize("by", ["I", "pieces"])
@pytest.mark.parametrize("distinct", [False, True])
def test_with_no_placements_there_is_nothing_or_only_the_empty_packing(by, distinct):
    bar = tw.Piece(tw.rectangle(4, 1), "I", count="any")
    cover, pack = (tw.Puzzle(tw.rectangle(2, 2), [bar], goal=goal) for goal in ("cover", "pack"))
    assert tw.count(cover, by=by, distinct=distinct) == {}
    assert list(tw.count(pack, by=by, distinct=distinct).values()) == [1]


@pytest.mark.parametrize(("other", "name"), [("a", "a"), ("b", "pieces")])
def test_a_name_with_two_meanings_is_refused(other, name):
    puzzle = strip((name, 2), (other, 2))
    with pytest.raises(tw.InputError, match=f'"{name}#1"'):
        tw.count(puzzle, by=name)
    assert tw.count(puzzle, by=f"{name}#1") == {0: 1, 1: 1}
