"""The output of SAT and pseudo-Boolean solvers: an `s` line, and `v` lines of literals."""

import io
import re
from collections.abc import Iterator

import numpy as np

from tilewright.errors import InputError, quoted

OPENING = re.compile(r"(?im)^[ \t]*(s[ \t]+[a-z][a-z ]*|v([ \t]+[-~]?x?\d+){2,}|(un)?sat)[ \t]*$")
LITERALS = re.compile(r"v?(\s*+[-~]?x?\d{1,10}\b)*+")
SOLVED = ("satisfiable", "optimum found", "sat")


def is_sat_output(text: str) -> bool:
    return OPENING.search(text) is not None


def assignments(text: str, variables: int) -> Iterator[np.ndarray]:
    """For each solution, the values of the first so many variables.

    A SAT solver ends a solution with 0, and may leave out variables that are in no clause. A
    pseudo-Boolean one writes `x1 -x2`, and has no such end, so it must give all of them.
    """
    given: dict[int, bool] = {}
    is_named = False
    for word in _words(text):
        number, is_named = int(word.lstrip("-~x")), is_named or "x" in word
        if is_named and number > variables:
            raise InputError(f"it is for another model: this one has no variable {word[:20]}")
        if number == 0 or (is_named and len(given) == variables):
            if given or not is_named:
                yield _values(given, variables)
            given = {}
        if number in given:
            raise InputError(f"it gives variable {number} twice in one solution")
        if number:
            given[number] = word[0] not in "-~"
    if is_named and len(given) == variables:
        yield _values(given, variables)
    elif given:
        lack = f"has {len(given):,} of {variables:,} values" if is_named else "does not end in 0"
        raise InputError(f"it is cut off, or for another model: its last solution {lack}")


def _values(given: dict[int, bool], variables: int) -> np.ndarray:
    values = np.zeros(variables, dtype=np.int64)
    values[[number - 1 for number, is_true in given.items() if is_true and number <= variables]] = 1
    return values


def _words(text: str) -> list[str]:
    """The literals. MiniSat's result file has them after a line `SAT`, without a `v`."""
    words: list[str] = []
    status = ""
    for number, raw in enumerate(io.StringIO(text.lower()), 1):
        line = " ".join(raw.split())
        if line.startswith("s ") or line in ("sat", "unsat"):
            status = line.removeprefix("s ")
        elif line.startswith("v ") or status == "sat":
            if not LITERALS.fullmatch(line):
                raise InputError(
                    f"the file is cut off or damaged: line {number}, {quoted(line[:60])}, "
                    "is not a line of literals"
                )
            words += re.findall(r"[-~]?x?\d+", line)
    if not words:
        advice = "it has no v lines" if status in SOLVED else quoted(status[:40])
        raise InputError(f"the file reports no solution ({advice})")
    return words
