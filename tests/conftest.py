import signal
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

# A shell's background job ignores Ctrl-C, and so would every command that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@cache
def gurobi_licence_fault():
    import gurobipy

    try:
        gurobipy.Env(params={"OutputFlag": 0}).dispose()
    except gurobipy.GurobiError as error:
        return f"Gurobi has no licence here; its free one expires: {error}"
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Without a licence, a test that comes to need Gurobi is skipped."""
    try:
        return (yield)
    except Exception as error:
        if "gurobi" in f"{type(error)} {error}".lower() and (fault := gurobi_licence_fault()):
            pytest.skip(fault)
        raise
