from itertools import chain

import pytest
from hypothesis import given

import tilewright as tw
from oracle import Kind, Small, small_puzzles
from tilewright.formats import dlx

DOMINO = Kind(((0, 0), (1, 0)))
BOARD = frozenset((x, y) for x in range(3) for y in range(2))


def covers(model):
    """The file's number of solutions, read by the rules of Knuth's DLX3."""
    head, *options = (line.split() for line in dlx.lines(model) if not line.startswith("|"))
    split = head.index("|") if "|" in head else len(head)
    bounds = dict.fromkeys(head[split + 1 :], (0, 1))
    for item in head[:split]:
        numbers, _, name = item.rpartition("|")
        lo, _, hi = (numbers or "1").partition(":")
        bounds[name] = int(lo), int(hi or lo)
    assert split > 0
    assert all(hi > 0 and len(name) <= 8 for name, (_, hi) in bounds.items())
    options = [option for option in options if set(option) - set(head[split + 1 :])]

    def extend(used, rest):
        short = [name for name, (lo, _) in bounds.items() if used.count(name) < lo]
        if set(short) - set(chain(*rest)):
            return 0
        if not rest:
            return 1
        more = used + rest[0]
        room = [o for o in rest[1:] if all(more.count(name) < bounds[name][1] for name in o)]
        return extend(more, room) + extend(used, rest[1:])

    return extend([], options)


@given(small_puzzles(most_cells=8))
def test_solutions_are_the_puzzles_tilings(small):
    assert covers(tw.build(small.puzzle())) == len(small.tilings())


def test_an_option_with_only_optional_cells_is_not_lost():
    small = Small(BOARD, (DOMINO,), optional=BOARD)
    assert covers(tw.build(small.puzzle())) == len(small.tilings()) == 22


def test_fixing_and_forbidding_placements_reach_the_file():
    model = tw.build("dominoes:width=4:height=2")
    flat_in_corner = [0]
    assert covers(model.constrain(flat_in_corner, exactly=1)) == 2
    assert covers(model.constrain(flat_in_corner, at_most=0)) == 3


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (lambda: tw.build("dominoes", goal="max-area"), "no objective"),
        (lambda: tw.build("dominoes").constrain([0, 1], weights=[1, -1], exactly=0), "weighted"),
        (lambda: tw.build("dominoes").constrain([0], at_most=-1), "row c65"),
    ],
)
def test_what_the_format_cannot_express_is_refused_and_nothing_is_written(model, cause, tmp_path):
    with pytest.raises(tw.InputError, match=f"{cause}.*export .lp or .mps"):
        tw.export(model(), tmp_path / "new" / "model.dlx")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_xcover_reads_the_file(tmp_path):
    xcover, files = pytest.importorskip("xcover"), pytest.importorskip("xcover.io")
    path = tw.export("serenity", tmp_path / "serenity.dlx")
    assert sum(1 for _ in xcover.covers(*files.read_xcover_from_file(path))) == 12
