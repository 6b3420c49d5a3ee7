"""Kernels and their cache, on a small kernel of two files, in processes of their own."""

import os
import subprocess
import sys

import numpy as np
import pytest

from tilewright.solvers.compiled.compiling import STALE_SECONDS

HEADING = "from tilewright.solvers.compiled.compiling import compiled, inlined\n"


def write_kernel(folder, value):
    (folder / "outer.py").write_text(
        f"{HEADING}from inner import f\n@compiled\ndef g(): return f()"
    )
    (folder / "inner.py").write_text(f"{HEADING}@inlined\ndef f(): return {value}")


def run_kernel(folder, before=""):
    """The kernel's answer, and whether it came from the cache."""
    settings = {"NUMBA_CACHE_DIR": str(folder / "cache"), "NUMBA_DEBUG_CACHE": "1"}
    command = [sys.executable, "-B", "-c", f"import outer\n{before}\nprint(outer.g())"]
    said = subprocess.check_output(command, cwd=folder, env=os.environ | settings, text=True)
    return int(said.split()[-1]), "data loaded" in said


def entries(folder):
    return set((folder / "cache").rglob("*.nb?"))


def test_a_write_that_fails_after_an_upgrade_does_not_bring_back_the_old_kernel(tmp_path):
    write_kernel(tmp_path, 1)
    assert run_kernel(tmp_path) == (1, False)
    sizes = {path.suffix: path.stat().st_size for path in entries(tmp_path)}
    room = (sizes[".nbi"] + sizes[".nbc"]) // 2  # for the index, but not for the data
    full_disk = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"

    write_kernel(tmp_path, 2)
    assert run_kernel(tmp_path, full_disk) == (2, False)
    assert run_kernel(tmp_path) == (2, False)
    assert run_kernel(tmp_path) == (2, True)


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_damaged_entry_is_compiled_again_and_deleted(suffix, tmp_path):
    write_kernel(tmp_path, 1)
    run_kernel(tmp_path)
    (damaged,) = (path for path in entries(tmp_path) if path.suffix == suffix)
    damaged.write_bytes(damaged.read_bytes()[:100])
    assert run_kernel(tmp_path) == (1, False)
    assert not damaged.exists()


def test_old_entries_of_other_sources_are_deleted(tmp_path):
    def age_all():
        for path in entries(tmp_path):
            os.utime(path, (0, path.stat().st_mtime - 2 * STALE_SECONDS))

    write_kernel(tmp_path, 1)
    run_kernel(tmp_path)
    first = entries(tmp_path)
    write_kernel(tmp_path, 2)
    run_kernel(tmp_path)
    second = entries(tmp_path) - first
    assert first < entries(tmp_path)
    age_all()
    assert run_kernel(tmp_path) == (2, True)
    assert entries(tmp_path) == second


def test_a_kernel_counts_no_references_to_its_arrays():
    import numba

    from tilewright.solvers.compiled.borrowing import borrowed

    @numba.njit
    def owned_and_borrowed(nested):
        return nested[1][0][1:], borrowed(nested)[1][0][1:]

    array = np.arange(3)
    owned, lent = owned_and_borrowed((7, (array,)))
    assert owned.tolist() == lent.tolist() == [1, 2]
    assert owned.base is not None
    assert lent.base is None


def test_a_users_own_object_mode_code_compiles_after_a_count():
    import numba

    import tilewright as tw

    assert tw.count("pentominoes:width=20:height=3", options={"kernel": "bitboard"}) == 8

    @numba.njit
    def process_id():
        with numba.objmode(number="int64"):
            number = os.getpid()
        return number  # noqa: RET504  (numba takes a value out of the block only by its name)

    assert process_id() == os.getpid()
