"""The solver `rectangles`: methods for rectangles and boxes, which need no matrix.

`job` states the problem for all of them, `bounds` limits it, and `candidates` offers each method
to the scheduler. The other modules are the methods.
"""

from importlib import metadata

from tilewright.model.model import Model
from tilewright.model.packing import BoxGeometry
from tilewright.solvers.contract import Request

PACKING_GOALS = ("pack", "max-area", "max-value")
TAKES_VARIABLES = True
"""Those that count the sheets. `refusal` sees to any others."""


def refusal(model: Model, request: Request) -> str | None:
    if cause := request.beyond(model, "first", "optimise"):
        return cause
    if request.options:
        return "takes no options"
    has_own_costs = model.objective is not None and not model.objective.by_piece
    if not model.is_plain or has_own_costs:
        return "takes no rules, added constraints or costs of placements; use highs or cpsat"
    if not isinstance(model.geometry, BoxGeometry) and not _is_of_boxes(model):
        return "takes only rectangles or boxes, without colours, joins or optional cells"
    return None


def _is_of_boxes(model: Model) -> bool:
    geometry = model.on_lattice
    if geometry is None or not geometry.lattice.is_rectangular or not geometry.slides:
        return False
    has_optional_cells = model.goal not in PACKING_GOALS and not geometry.covers_all
    if model.anonymous or has_optional_cells or geometry.piece_boxes is None:
        return False
    return geometry.lattice.dimension == 2 or geometry.region_box is not None


def version() -> str:
    return metadata.version("tilewright")
