"""The user's options for a backend, and whether a proof can be trusted under them.

Solvers have hundreds of parameters, and some of them cut solutions off in silence. So each backend
lists those known to be safe: they steer the search, or stop it in a way that the solver reports.
Any other is passed on too, but the run then proves nothing.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from tilewright.errors import InputError, choose, quoted

TOLERANCE = re.compile(
    r"(?i)feasibility_?tol|optimality_?tol|intfeastol|small_matrix_value|^(primal|dual|integer)T(ol|$)"
    r"|numerics/(dual|sum)?(feastol|epsilon)$|tolerances\.(integrality|feasibility|optimality)"
)
LOOSEST = 1e-3
"""With a tolerance above this, what a solver calls a solution is seldom a tiling."""


def checked(
    given: Mapping[str, str], solver: str, known: Collection[str], reserved: Iterable[str]
) -> dict[str, str]:
    """The options under the names that the solver knows. The backend needs the reserved ones."""
    options = {choose(f"{solver} option", key, known): str(value) for key, value in given.items()}
    if refused := options.keys() & reserved:
        raise InputError(f"the option {min(refused)} cannot be set: the answer rests on it")
    for key in filter(TOLERANCE.search, options):
        if typed(key, options[key], 0.0) > LOOSEST:
            raise wrong_value(key, options[key], f"above {LOOSEST:g} the answer proves nothing")
    return options


def is_safe(key: str, safe: str) -> bool:
    """`safe` has names with spaces between them. In a name, `*` stands for any text."""
    return any(fnmatchcase(key, pattern) for pattern in safe.split())


def typed(key: str, text: str, like: object) -> Any:
    """An option's value, of the same type as its present one."""
    truth = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
    try:
        return truth[text.casefold()] if isinstance(like, bool) else type(like)(text)  # type: ignore[call-arg]
    except (KeyError, ValueError):
        kind = {bool: "true or false", int: "a whole number"}.get(type(like), "a number")
        raise wrong_value(key, text, f"it takes {kind}") from None


def wrong_value(key: str, text: str, advice: str = "see the solver's manual") -> InputError:
    return InputError(f"the option {quoted(key)} cannot be {quoted(text)}; {advice}")
