"""The kernel for a rectangle tiled by rectangles, such as the Partridge puzzle."""

import numpy as np

from tilewright.model.presolve.problem import Problem
from tilewright.solvers.search.kernels.contract import Kernel, Promise
from tilewright.solvers.search.kernels.skyline.stock import stock_of

FINDS_ONE = True


def suits(problem: Problem) -> bool:
    return stock_of(problem) is not None


def promise(problem: Problem) -> Promise:
    return "likely" if problem.spatial else "possible"


def preference(problem: Problem) -> np.ndarray:
    """Keep a piece to the corner that is filled last, so that most of the search is without it."""
    stock = stock_of(problem)
    assert stock is not None
    _, x, y = stock.places.T
    return y * stock.width + x


def load(problem: Problem, seed: int) -> Kernel:
    """The seed is not used: wide pieces go first, which saves the small ones for the end."""
    from tilewright.solvers.search.kernels.skyline.kernel import Skyline

    stock = stock_of(problem)
    assert stock is not None
    return Skyline(stock, problem.allowed)
