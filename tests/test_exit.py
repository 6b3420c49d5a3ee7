"""A script that ends in mid-search ends quietly, and leaves nothing behind."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import atexit, os, sys
atexit.register(lambda: print(os.listdir(os.environ["TMPDIR"])))  # it runs after ours
import tilewright as tw
tilings = tw.tilings("dominoes:width=8:height=8", solver=sys.argv[1], workers=2)
next(tilings)
"""


@pytest.mark.parametrize("solver", ["search", "highs", "cpsat"])
def test_a_list_is_closed_before_python_shuts_down(solver, tmp_path):
    command, settings = [sys.executable, "-c", SCRIPT, solver], {"TMPDIR": str(tmp_path)}
    done = subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, timeout=600
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "[]\n", "")
