"""The steps from one node that look right, at any site, with how right each looks.

In a thing that was broken at random, equal angles or lengths are seldom chance. Each such match
makes a corner of the hole vanish, so the fewer corners a piece leaves, the likelier is its place.

This file runs both as plain Python and compiled; see `arrays`.
"""

import math

from tilewright.solvers.dissection.arrays import Array, Edges, Matches, Problem, Stack
from tilewright.solvers.dissection.hole import FULL
from tilewright.solvers.dissection.walk import (
    FLAT,
    corner_doubt,
    is_convex,
    list_steps,
    replay,
    steps_at,
    take,
)


def matches(problem: Problem, edges: Edges, stack: Stack, out: Matches, path: Array) -> int:
    """Returns how many there are, or FULL. Steps that plainly lead nowhere are left out."""
    depth = len(path)
    if replay(problem, edges, stack, path) == FULL:
        return FULL
    count = 0
    for number in range(gather(problem, edges, stack, out, depth)):
        step = out.step[number]
        top = take(problem, edges, stack, depth, step)
        if top == FULL:
            return FULL
        if top < 0:
            continue
        face, low = stack.face[depth], stack.first_edge[depth + 1]
        corners, mark = bends(edges, low, top)
        if not is_known(out, count, mark, problem.tolerance):
            stack.first_step[depth + 1] = 0
            list_steps(problem, edges, stack, depth + 1, True)
            if top == low or stack.first_step[depth + 2] > 0:
                out.step[count], out.face[count] = step, face
                out.corners[count], out.mark[count] = corners, mark
                count += 1
        stack.used[problem.faces.kind[face]] -= 1
    return count


def gather(problem: Problem, edges: Edges, stack: Stack, out: Matches, depth: int) -> int:
    """List the complete search's steps, and all that match an angle or a length; how many."""
    low, high = stack.first_edge[depth], stack.first_edge[depth + 1]
    stack.first_step[depth] = 0
    list_steps(problem, edges, stack, depth, True)
    count = min(stack.first_step[depth + 1], len(out.step))
    for at in range(count):
        out.step[at] = stack.steps[at]
    for site in range(2 * (high - low)):
        if is_convex(edges, low + site // 2):
            for at in range(steps_at(problem, edges, stack, low, site, 0, len(problem.grips.face))):
                if stack.misfits[at] < 2 and count < len(out.step):
                    out.step[count] = stack.steps[at]
                    count += 1
    return count


def bends(edges: Edges, low: int, high: int) -> tuple[int, complex]:
    """How many corners a hole has, and their sum, which tells it from other holes."""
    count, total = 0, complex(0.0, 0.0)
    for edge in range(low, high):
        if abs(edges.angle[edge] - math.pi) > min(FLAT, corner_doubt(edges, edge)):
            count, total = count + 1, total + edges.start[edge]
    return count, total


def is_known(out: Matches, count: int, mark: complex, tolerance: float) -> bool:
    """One placement is often reached from several sites."""
    known = False
    for number in range(count):
        known = known or abs(out.mark[number] - mark) < tolerance
    return known
