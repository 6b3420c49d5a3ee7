"""A uniform perfect matching: decide the edges across a cut, then draw each half in the same way.

The edges of a uniform matching are a determinantal process, whose *kernel* comes from the inverse
of Kasteleyn's matrix. Its diagonal holds each edge's chance, and a Schur complement gives the
kernel of the other edges once some are decided.

Floats would lose all their digits here on a large board. So the kernel is computed in ball
arithmetic, which bounds its own error. An edge is taken if its *ticket*, a random number from 0 to
1, is certainly below its chance. If that cannot be told, the cut is done again with more digits
and the same tickets. Rounding therefore never affects a draw.
"""

import random
from collections.abc import Generator

from flint import arb, arb_mat, ctx, fmpq_poly

from tilewright.solvers.contract import Progress
from tilewright.solvers.cores import give_way
from tilewright.solvers.planar.elimination import (
    ZERO,
    Remainder,
    eliminate,
    unknown,
    whole_coefficients,
)
from tilewright.solvers.planar.graph import Graph, Links
from tilewright.stopping import HEARTBEAT, Stopwatch

Pair = tuple[int, int]
TICKET_BITS = 128


class _TooFewDigits(Exception):
    pass


def draw(graph: Graph, chance: random.Random) -> Generator[Progress, None, list[Pair]]:
    """The matched pairs, each with its lesser cell first. The graph must have a matching."""
    links = {cell: dict(near) for cell, near in graph.links.items()}
    pairs = _take_forced(links, list(links))
    parts, silence = [list(links)], Stopwatch()
    while parts:
        cells = graph.swept([cell for cell in parts.pop() if cell in links])
        if not cells:
            continue
        first, second = cells[: len(cells) // 2], cells[len(cells) // 2 :]
        beyond = set(second)
        cut = [(cell, other) for cell in first for other in links[cell] if other in beyond]
        rows = [cell for cell in cells if cell in graph.rows]
        taken = _decide_cut(links, rows, cut, chance) if cut else []
        for cell, other in cut:
            del links[cell][other], links[other][cell]
        changed = [cell for edge in cut for cell in edge]
        for edge in taken:
            changed += _remove(links, edge)
        pairs += taken + _take_forced(links, changed)
        parts += [second, first]
        if silence.seconds > HEARTBEAT:
            silence.lap()
            yield Progress(note=f"{len(pairs):,} pieces drawn")
    return [(min(pair), max(pair)) for pair in pairs]


def _remove(links: Links, cells: Pair) -> list[int]:
    """Take these cells out of the graph. Returns the cells that have lost a neighbour."""
    changed = []
    for cell in cells:
        for other in links.pop(cell):
            del links[other][cell]
            changed.append(other)
    return changed


def _take_forced(links: Links, suspects: list[int]) -> list[Pair]:
    """Match each cell that has one neighbour left, beginning with the suspects."""
    pairs = []
    while suspects:
        cell = suspects.pop()
        if cell in links and len(links[cell]) == 1:
            pairs.append((cell, next(iter(links[cell]))))
            suspects += _remove(links, pairs[-1])
    return pairs


def _decide_cut(
    links: Links, rows: list[int], cut: list[Pair], chance: random.Random
) -> list[Pair]:
    """Those edges of the cut that a uniform matching has."""
    # An edge is one entry of the matrix on a chequered board, and otherwise two.
    is_row = set(rows)
    entries = [entry for edge in cut for entry in (edge, edge[::-1]) if entry[0] in is_row]
    constants: dict[int, fmpq_poly] = {}
    for number, (row, column) in enumerate(entries):
        constants[row] = constants.get(row, ZERO) - unknown(number) * links[row][column]
    left = eliminate(links, rows, constants, len(entries), {column for _, column in entries})
    values = [left.values[column] for _, column in entries]
    numerators = [2 * chance.getrandbits(TICKET_BITS - 1) + 1 for _ in cut]
    tickets = [arb((numerator, -TICKET_BITS)) for numerator in numerators]
    bits = 64 + 2 * max(form.numer().height_bits() for form in values + left.equations)
    while True:
        try:
            with ctx.workprec(bits):
                is_taken = _decide(_kernel(left, values), tickets)
            return [edge for edge, taken in zip(cut, is_taken, strict=True) if taken]
        except (_TooFewDigits, ZeroDivisionError):
            bits *= 2


def _kernel(left: Remainder, values: list[fmpq_poly]) -> list[list[arb]]:
    """The values as forms in the parameters alone, with the free unknowns solved for."""
    size = len(values)
    equations = [whole_coefficients(form, left.unknowns) for form in left.equations]
    forms = [whole_coefficients(form, left.unknowns) for form in values]
    direct, through_free = _split(forms, size)
    constants, matrix = _split(equations, size)
    kernel = (direct - through_free * matrix.solve(constants)).tolist()
    for number, form in enumerate(values):
        if form.denom() != 1:
            kernel[number] = [entry / form.denom() for entry in kernel[number]]
    return kernel


def _decide(kernel: list[list[arb]], tickets: list[arb]) -> list[bool]:
    """Whether each edge is taken. By halves, so that most of the work is in matrix products."""
    if len(tickets) == 1:
        if not (tickets[0] < kernel[0][0] or tickets[0] > kernel[0][0]):
            raise _TooFewDigits
        return [tickets[0] < kernel[0][0]]
    give_way()
    half, entries_each = len(tickets) // 2, len(kernel) // len(tickets)
    size = half * entries_each
    first = _decide([row[:size] for row in kernel[:size]], tickets[:half])
    decided, right = _split(kernel[:size], size)
    below, rest = _split(kernel[size:], size)
    for entry in range(size):
        if not first[entry // entries_each]:
            decided[entry, entry] -= 1
    return first + _decide((rest - below * decided.solve(right)).tolist(), tickets[half:])


def _split(rows: list[list], columns: int) -> tuple[arb_mat, arb_mat]:
    """The first so many columns, and the others."""
    return arb_mat([row[:columns] for row in rows]), arb_mat([row[columns:] for row in rows])
