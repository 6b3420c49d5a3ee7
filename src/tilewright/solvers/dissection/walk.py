"""The search of a dissection: fill one convex corner of the hole in every way, and go on.

Every hole has a corner under 180°. In any tiling, the piece that lies along one side of that
corner has a vertex in it. So the branching is finite, and reaches each tiling exactly once.

A *site* is a corner and one of its sides: 2e for edge e of the hole and the corner at its start,
and 2e + 1 for the side that arrives at that corner. A *step* is `site · grips + grip`.

This file and `hole` run both as plain Python and compiled; see `arrays`.
"""

import math

from tilewright.solvers.dissection.arrays import Array, Edges, Found, Problem, Stack, Sums
from tilewright.solvers.dissection.hole import FULL, NO_FIT, link, settle, subtract

FLAT = 0.01
"""However great the doubt, a corner that bends by more radians than this is not straight."""
SURE_ENOUGH = 4.0
"""A side is branched on only if its doubt is at most this many times the least."""


def walk(
    problem: Problem,
    edges: Edges,
    stack: Stack,
    found: Found,
    path: Array,
    budget: int,
    ceiling: float,
) -> tuple[int, int, int]:
    """Search below `path` for tilings that cost less than `ceiling`, until done, `budget` nodes
    are spent or `found` is full. The edges at depth 0 must be in place.

    Returns the number of tilings, the nodes, and the depth at which the search stands: less than
    the path's length if it is done, and FULL if the arrays are too small.
    """
    root, outcome = len(path), replay(problem, edges, stack, path)
    if outcome < 0:
        return 0, 1, outcome
    depth, tilings, nodes, arrived = root, 0, 0, True
    stack.first_step[root] = 0
    while depth >= root:
        if arrived:
            nodes += 1
            viable = within_stock(problem, stack, ceiling)
            if viable and is_tiled(problem, stack, depth):
                record(stack, depth, found, tilings)
                tilings += 1
            if not list_steps(problem, edges, stack, depth, viable):
                return tilings, nodes, FULL
            if nodes >= budget or tilings == len(found.ends):
                break
        at = stack.first_step[depth] + stack.started[depth]
        arrived = False
        if at < stack.first_step[depth + 1]:
            stack.started[depth] += 1
            outcome = take(problem, edges, stack, depth, stack.steps[at])
            if outcome == FULL:
                return tilings, nodes, FULL
            if outcome != NO_FIT:
                depth, arrived = depth + 1, True
        else:
            depth -= 1
            if depth >= root:
                stack.used[problem.faces.kind[stack.face[depth]]] -= 1
    return tilings, nodes, depth


def replay(problem: Problem, edges: Edges, stack: Stack, path: Array) -> int:
    """Take a path's steps from the start. Returns 0, NO_FIT or FULL."""
    for kind in range(len(stack.used)):
        stack.used[kind] = 0
    link(edges, 0, stack.first_edge[1])
    for depth in range(len(path)):
        outcome = take(problem, edges, stack, depth, path[depth])
        if outcome < 0:
            return outcome
    return 0


def take(problem: Problem, edges: Edges, stack: Stack, depth: int, step: int) -> int:
    """Place the step's piece, and write the hole of the next depth. Returns as `subtract` does."""
    faces, grips, tolerance = problem.faces, problem.grips, problem.tolerance
    low, high = stack.first_edge[depth], stack.first_edge[depth + 1]
    site, grip = divmod(step, len(grips.face))
    leaving = low + site // 2
    if leaving >= high:
        return NO_FIT
    if depth == len(stack.face):
        return FULL
    side = edges.before[leaving] if site % 2 else leaving
    face, corner = grips.face[grip], edges.start[leaving]
    turn, doubt = complex(1.0, 0.0), 0.0
    if faces.turns[face]:
        turn = edges.heading[side] * faces.heading[grips.edge[grip]].conjugate()
        turn /= abs(turn)
        doubt = max(edges.doubt[side], tolerance / grips.length[grip])
    shift = corner - faces.point[grips.vertex[grip]] * turn
    clear, turn, shift, contact = settle(
        faces, face, edges, low, high, turn, shift, corner, doubt, tolerance
    )
    if not clear:
        return NO_FIT
    if contact > 0:
        doubt = min(doubt, tolerance / contact)
    top = subtract(faces, face, edges, low, high, turn, shift, doubt, stack.spots, tolerance)
    if top >= 0:
        stack.first_edge[depth + 2] = top
        stack.face[depth], stack.turn[depth], stack.shift[depth] = face, turn, shift
        stack.used[faces.kind[face]] += 1
    return top


def within_stock(problem: Problem, stack: Stack, ceiling: float) -> bool:
    """Whether the pieces that are left can have the hole's area, at a cost below the ceiling."""
    stock = problem.stock
    bare, cost, spare, cheapest = problem.area, 0.0, 0.0, math.inf
    for kind in range(len(stock.area)):
        certain = max(stack.used[kind], stock.least[kind])
        bare -= certain * stock.area[kind]
        cost += certain * stock.cost[kind]
        if certain < stock.most[kind]:
            spare += (stock.most[kind] - certain) * stock.area[kind]
            cheapest = min(cheapest, stock.cost[kind] / stock.area[kind])
    if not -problem.area_doubt <= bare <= spare + problem.area_doubt:
        return False
    if spare > 0:
        cost += min(
            cheapest * max(0.0, bare - problem.area_doubt), cheapest * (bare + problem.area_doubt)
        )
    return cost < ceiling


def is_tiled(problem: Problem, stack: Stack, depth: int) -> bool:
    if stack.first_edge[depth] < stack.first_edge[depth + 1]:
        return False
    missing = 0
    for kind in range(len(stack.used)):
        missing += stack.used[kind] < problem.stock.least[kind]
    return missing == 0


def record(stack: Stack, depth: int, found: Found, tilings: int) -> None:
    start = found.ends[tilings - 1] if tilings else 0
    for level in range(depth):
        found.face[start + level] = stack.face[level]
        found.turn[start + level] = stack.turn[level]
        found.shift[start + level] = stack.shift[level]
    found.ends[tilings] = start + depth


def list_steps(problem: Problem, edges: Edges, stack: Stack, depth: int, viable: bool) -> bool:
    """Put on the stack the steps of the site that has the fewest, with the snuggest first.
    Returns whether there was room."""
    low, high = stack.first_edge[depth], stack.first_edge[depth + 1]
    base = stack.first_step[depth]
    stack.started[depth], stack.first_step[depth + 1] = 0, base
    if base + 2 * len(problem.grips.face) > len(stack.steps):
        return False
    if not viable:
        return True
    surest = math.inf
    for edge in range(low, high):
        if is_convex(edges, edge):
            surest = min(surest, edges.doubt[edge], edges.doubt[edges.before[edge]])
    fewest, has_site = len(problem.grips.face), False
    for site in range(2 * (high - low)):
        leaving = low + site // 2
        side = edges.before[leaving] if site % 2 else leaving
        # Where no corner is surely convex, as in a disc, one that may be has to do.
        usable = is_convex(edges, leaving) if surest < math.inf else edges.angle[leaving] < math.pi
        if not usable or edges.doubt[side] > SURE_ENOUGH * surest:
            continue
        spare = base + len(problem.grips.face)
        count = steps_at(problem, edges, stack, low, site, spare, fewest)
        if count < fewest or not has_site:
            fewest, has_site = count, True
            sort_steps(stack, spare, count, base)
            stack.first_step[depth + 1] = base + count
            if count == 0:
                break
    return True


def sort_steps(stack: Stack, source: int, count: int, target: int) -> None:
    """Copy steps in the order of their misfits, by insertion."""
    steps, misfits = stack.steps, stack.misfits
    for number in range(count):
        step, misfit, at = steps[source + number], misfits[source + number], target + number
        while at > target and misfits[at - 1] > misfit:
            steps[at], misfits[at] = steps[at - 1], misfits[at - 1]
            at -= 1
        steps[at], misfits[at] = step, misfit


def corner_doubt(edges: Edges, leaving: int) -> float:
    return edges.doubt[leaving] + edges.doubt[edges.before[leaving]]


def is_convex(edges: Edges, leaving: int) -> bool:
    return edges.angle[leaving] < math.pi - corner_doubt(edges, leaving)


def side_of(edges: Edges, leaving: int, arrives: bool) -> tuple[float, int]:
    """The length of a corner's side, up to the next bend, and the edge that leaves that bend."""
    corner = leaving
    while True:
        corner = edges.before[corner] if arrives else edges.after[corner]
        bend = abs(edges.angle[corner] - math.pi)
        if corner == leaving or bend > min(FLAT, corner_doubt(edges, corner)):
            return abs(edges.start[corner] - edges.start[leaving]), corner


def steps_at(
    problem: Problem, edges: Edges, stack: Stack, low: int, site: int, target: int, enough: int
) -> int:
    """Write the site's steps from `target` on, until there are `enough`. Returns how many.

    What a piece leaves of the corner, of the side and of the corner at the piece's other end must
    each be a sum of angles or of lengths that pieces have.
    """
    grips, angles, play = problem.grips, problem.angles, 2 * problem.tolerance
    leaving, arrives = low + site // 2, site % 2
    side = edges.before[leaving] if arrives else leaving
    angle, doubt = edges.angle[leaving], corner_doubt(edges, leaving)
    length, far = side_of(edges, leaving, arrives == 1)
    far_angle, far_doubt = edges.angle[far], corner_doubt(edges, far)
    closed = is_convex(edges, far)
    may_overhang = not closed and can_fill(angles, far_angle - math.pi, far_doubt)
    count = 0
    for kind in range(len(stack.used)):
        if stack.used[kind] >= problem.stock.most[kind]:
            continue
        for grip in range(grips.first[kind] + arrives, grips.first[kind + 1], 2):
            rest, play_of_rest = angle - grips.angle[grip], doubt + grips.doubt[grip]
            if rest < -play_of_rest or (problem.whole_corners and rest > play_of_rest):
                continue
            left, own_doubt = length - grips.length[grip], grips.far_doubt[grip]
            if left < -play:
                fits = may_overhang
            elif left <= play:
                far_rest = far_angle - grips.far_angle[grip]
                fits = can_fill(angles, far_rest, far_doubt + own_doubt)
            else:
                fits = not closed or has_sum(problem.lengths, left, play)
                far_rest = math.pi - grips.far_angle[grip]
                fits = fits and can_fill(angles, far_rest, edges.doubt[side] + own_doubt)
            if not fits or not can_fill(angles, rest, play_of_rest):
                continue
            if not problem.faces.turns[grips.face[grip]]:
                off = abs(edges.heading[side] - problem.faces.heading[grips.edge[grip]])
                if off > edges.doubt[side] + play / grips.length[grip]:
                    continue
            stack.steps[target + count] = site * len(grips.face) + grip
            stack.misfits[target + count] = int(rest > play_of_rest) + int(abs(left) > play)
            count += 1
            if count == enough:
                return count
    return count


def can_fill(angles: Sums, angle: float, doubt: float) -> bool:
    """Whether corners of pieces can fill this angle. An edge can fill a straight one."""
    return angle >= math.pi - doubt or has_sum(angles, angle, doubt)


def has_sum(sums: Sums, value: float, doubt: float) -> bool:
    if value <= doubt:
        return value >= -doubt
    last = int((value + doubt) / sums.step) + 1
    return (
        last >= len(sums.below) or sums.below[last] > sums.below[int((value - doubt) / sums.step)]
    )
