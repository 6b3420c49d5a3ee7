"""What a tiling must achieve."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple


class Goal(NamedTuple):
    covers: bool
    """Whether every cell must be covered."""
    copies: tuple[int, int]
    """The least and most copies of a piece that does not say."""
    measure: Literal["cells", "cost", "pieces"] | None = None
    maximise: bool = False


GOALS = {
    "cover": Goal(covers=True, copies=(1, 1)),
    "pack": Goal(covers=False, copies=(1, 1)),
    "max-area": Goal(covers=False, copies=(0, 1), measure="cells", maximise=True),
    "max-value": Goal(covers=False, copies=(0, 1), measure="cost", maximise=True),
    "min-pieces": Goal(covers=True, copies=(0, 1), measure="pieces"),
    "min-cost": Goal(covers=True, copies=(0, 1), measure="cost"),
}


def total(costs: Iterable[float]) -> float:
    """An objective, without the noise of binary fractions, and as an int if it is whole."""
    value = float(f"{math.fsum(costs):.15g}")
    return int(value) if value.is_integer() else value
