"""What a tiling must achieve."""

from typing import Literal, NamedTuple


class Goal(NamedTuple):
    covers: bool
    """Whether every cell must be covered."""
    copies: tuple[int, int]
    """The least and most copies of a piece that does not say."""
    measure: Literal["cells", "cost", "pieces", "sheets"] | None = None
    maximise: bool = False


GOALS = {
    "cover": Goal(covers=True, copies=(1, 1)),
    "pack": Goal(covers=False, copies=(1, 1)),
    "max-area": Goal(covers=False, copies=(0, 1), measure="cells", maximise=True),
    "max-value": Goal(covers=False, copies=(0, 1), measure="cost", maximise=True),
    "min-pieces": Goal(covers=True, copies=(0, 1), measure="pieces"),
    "min-cost": Goal(covers=True, copies=(0, 1), measure="cost"),
    "min-sheets": Goal(covers=False, copies=(1, 1), measure="sheets"),
}
CELL_GOALS = {name: goal for name, goal in GOALS.items() if goal.measure != "sheets"}
"""Those that any puzzle of cells takes."""
