"""Telling another solver's solution file from a printed tiling."""

import re

_FROM_A_SOLVER = re.compile(
    r"\bx\d+\b|<\?xml|SolutionInfo|(?i:(model|solution) status|objective value)|^\x1f"
)


def is_from_a_solver(opening: str) -> bool:
    """Whether the start of a file names variables, gives a solver's status, or is compressed."""
    return _FROM_A_SOLVER.search(opening) is not None
