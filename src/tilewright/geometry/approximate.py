"""Cells for a real outline, such as a room or a disc, that is not on the lattice."""

import math

import numpy as np
import shapely

from tilewright.errors import InputError, choose
from tilewright.geometry.discretise import Fit, Shape, polygonal
from tilewright.geometry.figure import Figure, Frame, cells_centred_in
from tilewright.geometry.lattice import Lattice
from tilewright.limits import require

RULES = ("inside", "centres", "touching")


def approximate(lattice: Lattice, shape: Shape, cell_size: float, rule: str) -> Fit:
    """The cells wholly inside the shape, those whose centres are, or those that meet its inside.

    The lattice has a cell's corner at the lower left of the shape's bounding box.
    """
    rule = choose("rule", rule, RULES)
    if not isinstance(shape, shapely.Geometry) or lattice.dimension == 3:
        raise InputError("cell_size needs a polygon, on a flat lattice")
    if not 0 < cell_size < math.inf:
        raise InputError(f"cell_size must be above 0, not {cell_size}")
    shape = polygonal(shape)
    corner = lattice.corners[0, 0] @ lattice.basis * cell_size
    frame = Frame(lattice, np.array(shape.bounds[:2]) - corner, cell_size)
    size = max(shape.area / cell_size / cell_size / lattice.cell_area, shape.length / cell_size / 4)
    require("max_cells", size, f"at a cell size of {cell_size:g} it has about {{}} cells")
    outline = shapely.transform(frame.inward(shape), lambda xy: xy @ lattice.inverse)
    reach = np.ptp(lattice.corners, axis=1).max()  # no cell reaches so far from its centre
    cells = cells_centred_in(lattice, outline.buffer(reach) if rule == "touching" else outline)
    if rule != "centres" and len(cells):
        corners = lattice.cell_corners(cells)
        inward = corners.mean(axis=1, keepdims=True) - corners
        shapely.prepare(outline)
        shrunk = shapely.polygons(corners + 4e-6 * inward)  # so that rounding decides nothing
        is_taken = shapely.covers if rule == "inside" else shapely.intersects
        cells = cells[is_taken(outline, shrunk)]
    if not len(cells):
        raise InputError(f"no cell of size {cell_size:g} lies in it; give a smaller cell_size")
    return Fit(Figure(lattice, cells), frame)
