"""The options of the solver `search`."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from tilewright.errors import InputError, choose, quoted
from tilewright.solvers.registry import KERNELS

MERGING = "merging"


class Options(NamedTuple):
    kernel: str
    """The only one that may run; empty if any may."""
    memory: float
    """The most bytes that merged states may take."""

    @staticmethod
    def read(options: Mapping[str, str]) -> "Options":
        known = ("kernel", "memory")
        given = {choose("option of search", key, known): text for key, text in options.items()}
        kernel = choose("kernel", given.get("kernel", "auto"), ("auto", *KERNELS, MERGING))
        try:
            memory = float(given.get("memory", 1000)) * 1e6
        except ValueError:
            memory = math.nan
        if not 0 <= memory < math.inf:
            raise InputError(
                f"the option memory is a number of megabytes, not {quoted(given['memory'])}"
            )
        return Options(kernel.removeprefix("auto"), memory)
