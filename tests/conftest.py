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

# The tier for use while working. None of these opens a browser or starts a cluster.
QUICK = (
    "draw/test_other_kinds.py",
    "draw/test_pictures.py",
    "formats/",
    "geometry/",
    "model/test_build.py",
    "model/test_expressions.py",
    "model/test_model.py",
    "play/test_games.py",
    "puzzle/free/test_dissection.py",
    "puzzle/test_ambiguous_statements.py",
    "puzzle/test_burr_file.py",
    "puzzle/test_cut_list.py",
    "puzzle/test_file.py",
    "puzzle/test_ordinary_files.py",
    "puzzle/test_shrinking.py",
    "puzzle/test_tile_list.py",
    "puzzle/test_verify.py",
    "solvers/search/test_kernels.py",
    "solvers/test_blocks_and_matching.py",
    "solvers/test_scheduler.py",
    "stored/",
    "tasks/test_export.py",
    "tasks/test_known_answers.py",
    "tasks/test_solve.py",
    "test_api.py",
    "test_architecture.py",
    "test_imports.py",
)


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        is_listed = item.nodeid.removeprefix("tests/").startswith(QUICK)
        if is_listed and not item.get_closest_marker("slow"):
            item.add_marker("quick")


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
