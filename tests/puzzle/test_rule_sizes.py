import re
import tracemalloc

import pytest

import tilewright as tw
from tilewright.puzzle.rules import rule

RULES = [
    {"touch": ["all", "all"]},
    {"touch": ["L", "T"]},
    {"apart": "all"},
    {"apart": "alike", "corners": True},
    {"meet": 3},
    {"meet": 2},
    {"fault_free": True},
    {"longest_joint": 3},
    {"connected": "empty"},
    {"touch": ["L", "T"], "bonus": 1},
    {"on_border": "all"},
    {"zone": [(0, 0), (1, 1)]},
]


def tetrominoes(side, table):
    goal = "max-value" if table.keys() & {"connected", "bonus"} else "cover"
    pieces = tw.polyominoes(4, count="any")
    return tw.Puzzle(tw.rectangle(side, side), pieces, goal=goal, rules=[table])


@pytest.mark.parametrize("table", RULES, ids=str)
def test_rows_are_the_same_in_batches_of_any_size(table, monkeypatch):
    whole = tw.build(tetrominoes(6, table))
    monkeypatch.setattr(rule, "BATCH", 2000)
    assert tw.build(tetrominoes(6, table)).digest == whole.digest


@pytest.mark.parametrize("table", RULES[:10], ids=str)
def test_a_rule_stops_making_rows_at_the_limit(table, monkeypatch):
    model = tw.build(tetrominoes(12, table))
    with tw.with_limits(max_nonzeros=model.nonzeros):
        assert tw.build(tetrominoes(12, table)).digest == model.digest
    monkeypatch.setattr(rule, "BATCH", 200)
    with (
        tw.with_limits(max_nonzeros=model.matrix.nnz + 10),
        pytest.raises(tw.InputError, match="rule 1: with it the model") as refusal,
    ):
        tw.build(tetrominoes(12, table))
    if made := re.search(r"at least ([\d,]+)", str(refusal.value)):
        assert int(made[1].replace(",", "")) < model.matrix.nnz + 2000 < model.nonzeros


@pytest.mark.parametrize(("side", "limit"), [(30, 10**6), (100, 200 * 10**6)])
def test_a_vast_rule_is_refused_in_little_memory(side, limit):
    pieces = tw.polyominoes(5, count="any")
    puzzle = tw.Puzzle(tw.rectangle(side, side), pieces, rules=[{"touch": ["all", "all"]}])
    tracemalloc.start()
    try:
        with tw.with_limits(max_nonzeros=limit), pytest.raises(tw.InputError, match="about"):
            tw.build(puzzle)
        assert tracemalloc.get_traced_memory()[1] < 300 * 10**6
    finally:
        tracemalloc.stop()
