"""What `constrain` takes, and a model's own objective. D has 36 tilings, one with no upright."""

import numpy as np
import pytest

import tilewright as tw

D = tw.build("dominoes:width=4:height=4")
SHUFFLED = D.placements.sort_values("x")


def test_a_series_is_read_by_its_index():
    assert tw.count(D.constrain(SHUFFLED.orientation == 1, at_most=0)) == 1
    everything = np.arange(D.variables)
    assert tw.count(D.constrain(everything, weights=SHUFFLED.orientation, at_most=0)) == 1


@pytest.mark.parametrize(
    ("which", "keywords", "cause"),
    [
        ((SHUFFLED.orientation == 1).astype(int), {}, r"astype\(bool\)"),
        ((SHUFFLED.orientation == 1).rename(lambda j: j + 1), {}, "no placement 0 in its index"),
        ((SHUFFLED.orientation == 1)[:5], {}, "a mask of length 24"),
        ([3, 4, 3], {"weights": [1, 2, 5]}, "placement 3 is chosen twice"),
        ([3], {"at_most": np.nan}, "at_most must be a number"),
        ([3], {"at_least": "1"}, "at_least must be a number"),
        ([3], {"weights": np.nan}, "whole numbers"),
        ([3], {"weights": "one"}, "whole numbers"),
    ],
)
def test_a_doubtful_selection_is_refused(which, keywords, cause):
    with pytest.raises(tw.InputError, match=cause):
        D.constrain(which, **{"at_most": 0} | keywords)


@pytest.mark.parametrize("solver", ["auto", "cpsat", "highs", "windows"])
@pytest.mark.parametrize("goal", ["cover", "min-pieces"])
def test_a_model_with_costs_of_its_own_is_optimised_by_them(solver, goal, tmp_path):
    plain = tw.build("dominoes:width=6:height=4")
    costs = np.random.default_rng(1).integers(1, 100, plain.variables)
    best = min(costs[plain.columns(tiling.table)].sum() for tiling in tw.tilings(plain))
    model = tw.build(plain, goal).with_costs(costs)
    result = tw.solve(model, solver=solver)
    assert (result.status, result.objective, result.tiling.objective) == ("optimal", best, best)
    assert f"min-cost {best}" in result.summary()
    tw.save(result, tmp_path / "best.json")
    assert tw.check(model, tmp_path / "best.json").objective == best
    with pytest.raises(tw.InputError, match="one best tiling"):
        tw.count(model)


@pytest.mark.parametrize("costs", [[1, 2], np.full(24, np.nan), ["1"] * 24])
def test_costs_must_be_a_number_for_each_placement(costs):
    with pytest.raises(tw.InputError, match="costs"):
        D.with_costs(costs)
