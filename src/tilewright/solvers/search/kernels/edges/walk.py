"""The edge kernel's loop. It runs as it stands, on lists, or compiled, on arrays."""

from collections.abc import MutableSequence
from typing import NamedTuple

import numpy as np

from tilewright.solvers.search.kernels.edges.tables import Tables


class State(NamedTuple):
    """At each depth before the present one, `laid` is the move made, and those after it up to
    `end` are still to try. `spare` is what those moves leave of each stock.
    """

    laid: MutableSequence[int]
    end: MutableSequence[int]
    spare: MutableSequence[int]


def walk(
    tables: Tables, state: State, keys: int, root: int, budget: int, solutions: np.ndarray
) -> tuple[int, int, int]:
    """Search from the depth `root`. Gives the solutions found, the nodes, and the depth reached.

    That depth is below `root` if the search is over. If not, its `laid` is searched out.
    """
    start, pair, stock, across, down, left, above, column = tables
    laid, end, spare = state
    last = len(left) - 1
    found, nodes, depth = 0, 1, root
    key = depth * keys + pair[across[laid[left[depth]]] + down[laid[above[depth]]]]
    move, stop = start[key], start[key + 1]
    while nodes < budget:
        while move < stop and not spare[stock[move]]:
            move += 1
        if move == stop:
            depth -= 1
            if depth < root:
                return found, nodes, depth
            move, stop = laid[depth], end[depth]
            spare[stock[move]] += 1
            move += 1
            continue
        laid[depth] = move
        nodes += 1
        if depth == last:
            for each in range(last + 1):
                solutions[found, each] = column[laid[each]]
            found += 1
            move += 1
            if found == len(solutions):
                break
            continue
        below = depth + 1
        key = below * keys + pair[across[laid[left[below]]] + down[laid[above[below]]]]
        first, after = start[key], start[key + 1]
        while first < after and not spare[stock[first]]:
            first += 1
        if first == after:  # most moves end so, and this spares them the step down and back
            move += 1
            continue
        end[depth] = stop
        spare[stock[move]] -= 1
        depth, move, stop = below, first, after
    laid[depth], end[depth] = move - 1, stop
    return found, nodes, depth
