"""What the integer-programming backends do beyond the shared suite: options, logs, licences."""

import signal
import threading

import pytest

import tilewright as tw
from tilewright.solvers import registry
from tilewright.solvers.contract import Found, Request
from tilewright.stopping import StopToken

slow = pytest.mark.slow
SMALL = "dominoes:width=4:height=2"
# By solver: an option, a value that it takes, one that it does not, and a sign of it in the log.
OPTIONS = {
    "highs": ("presolve", "off", "perhaps", "Presolve is switched off"),
    "cpsat": ("symmetry_level", "1", "high", "symmetry_level: 1"),
    "cbc": ("strongBranching", "7", "-3", "strongBranching was changed from 5 to 7"),
    "scip": ("presolving/maxrounds", "0", "-7", "presolving (0 rounds"),
    "gurobi": ("MIPFocus", "2", "9", "MIPFocus to value 2"),
    "cplex": ("emphasis.mip", "1", "99", "CPXPARAM_Emphasis_MIP"),
}


def skews(side):
    skew = tw.Piece([(0, 0), (1, 0), (1, 1), (2, 1)], count="any")
    return tw.Puzzle(tw.rectangle(side, side), [skew], goal="max-area")


@pytest.mark.parametrize("solver", OPTIONS)
def test_an_option_in_any_case_reaches_the_solver_as_its_log_shows(solver, capfd):
    key, value, _, sign = OPTIONS[solver]
    assert tw.solve(SMALL, solver=solver, options={key.upper(): value}, log=True).tiling
    out, log = capfd.readouterr()
    assert out == ""
    assert sign in log


@pytest.mark.parametrize("solver", OPTIONS)
def test_a_wrong_value_is_refused_in_silence(solver, capfd):
    key, _, value, _ = OPTIONS[solver]
    with pytest.raises(tw.InputError, match=f'"{key}" cannot be "{value}"'):
        tw.solve(SMALL, solver=solver, options={key: value})
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("solver", "key"),
    [
        ("cpsat", "num_workers"),
        pytest.param("highs", "objective_bound", marks=slow),
        pytest.param("cbc", "cutoff", marks=slow),
        pytest.param("cbc", "seconds", marks=slow),
        pytest.param("scip", "misc/usesymmetry", marks=slow),
        pytest.param("gurobi", "poolsearchmode", marks=slow),
        pytest.param("cplex", "mip.pool.intensity", marks=slow),
    ],
)
def test_an_option_that_could_spoil_a_count_is_refused(solver, key):
    with pytest.raises(tw.InputError, match="the answer rests on it"):
        tw.count(SMALL, solver=solver, options={key: 1})


@pytest.mark.parametrize(
    ("solver", "key"),
    [
        ("highs", "mip_abs_gap"),
        pytest.param("cpsat", "absolute_gap_limit", marks=slow),
        pytest.param("cbc", "allowableGap", marks=slow),
        pytest.param("scip", "limits/absgap", marks=slow),
        pytest.param("gurobi", "MIPGapAbs", marks=slow),
        pytest.param("cplex", "mip.tolerances.absmipgap", marks=slow),
    ],
)
def test_optimal_within_a_wider_gap_is_not_called_optimal(solver, key):
    result = tw.solve(skews(16), solver=solver, options={key: 200}, workers=1)
    assert (result.status, result.stop) == ("feasible", "limit")


@pytest.mark.parametrize("solver", ["gurobi", "cplex"])
def test_a_model_past_the_free_licence_is_told_to_export(solver):
    with pytest.raises(tw.SolverUnavailable, match=r"licence limit.*tilewright export"):
        tw.solve("dominoes:width=34:height=34", solver=solver)


@slow
def test_ctrl_c_brings_out_the_incumbent_that_cbc_keeps_to_itself():
    model, areas = tw.build(skews(16)), []
    alarm = threading.Timer(6, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    alarm.start()
    with pytest.raises(KeyboardInterrupt):
        for event in registry.solver("cbc").run(model, Request(stop=StopToken(60))):
            if isinstance(event, Found):
                areas += [tiling.objective for tiling in model.tilings(event.batch)]
    assert len(areas) == 2
    assert areas[1] >= 200
