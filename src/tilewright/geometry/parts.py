"""Whether a shape holds together, and whether it lies in one plane."""

import numpy as np
from scipy import sparse

from tilewright.geometry.discretise import Shape, discretise
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattice import Lattice


def is_flat(figure: Figure) -> bool:
    return bool(np.linalg.matrix_rank(figure.cells - figure.cells[0]) < 3)


def parts(lattice: Lattice, shape: Shape) -> int:
    """Into how many parts a shape falls, if only neighbouring cells hold together."""
    from scipy.sparse.csgraph import connected_components

    figure = discretise(lattice, shape).figure
    beside = figure.index.find(lattice.neighbours(figure.cells))
    links = np.nonzero(beside >= 0)[0].astype(np.int32), beside[beside >= 0]
    graph = sparse.csr_array((np.ones(len(links[0])), links), (figure.size, figure.size))
    return int(connected_components(graph)[0])
