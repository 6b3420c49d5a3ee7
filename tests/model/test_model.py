"""The model is built on first use, and cannot be changed."""

import pickle

import pytest

import tilewright as tw
from tilewright.puzzle.model import PuzzleModel


def arrays_of(model):
    rows, covers = model.rows, model.covers
    yield from (model.table, model.lo, model.hi, model.cells, model.centres, model.costs)
    yield from (rows.lo, rows.hi, model.side.lo, model.side.hi, model.pieces.counts)
    for matrix in model.matrix, rows.matrix, model.side.matrix, covers:
        yield from (matrix.data, matrix.indices, matrix.indptr)


@pytest.mark.parametrize("source", ["tatami", "insects", "dominoes:width=4:height=4"])
def test_no_array_of_a_model_can_be_written_to(source):
    model = tw.build(source).constrain([0, 1], at_most=1).with_costs(2)
    for array in arrays_of(model):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_a_model_does_not_share_its_costs_with_the_caller():
    model = tw.build("dominoes:width=2:height=2")
    costs = model.placements.cx.to_numpy().copy()
    costly = model.with_costs(costs)
    costs[:] = 0
    assert costly.costs.sum() == 4


@pytest.mark.parametrize(
    ("source", "solver"),
    [
        ("tromino:n=6:hole=3,5", "construct"),
        ("tromino:n=6:hole=3,5", "auto"),
        ("dominoes:width=40:height=40", "blocks"),
    ],
)
def test_a_solver_that_reads_only_the_geometry_builds_no_matrix(source, solver):
    model = PuzzleModel.of(tw.load(source))
    assert tw.solve(model, solver=solver).status == "solved"
    assert not model.encoder.is_made


def test_a_model_reaches_another_process_built_or_not():
    model = PuzzleModel.of(tw.load("t"))
    unbuilt = pickle.loads(pickle.dumps(model))
    assert unbuilt.digest == model.digest == pickle.loads(pickle.dumps(model)).digest
