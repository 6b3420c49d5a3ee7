"""A beam: positions with the same number of pieces, stored as one tree of moves."""

from typing import NamedTuple

import numpy as np

from tilewright.solvers.compiled.compiling import compiled
from tilewright.solvers.guided.position import PARENT, PLACE, SHAPE


class Beam(NamedTuple):
    """Its positions are the last `len(keys)` nodes of the tree, in the order of a walk round it."""

    tree: np.ndarray
    depth: int
    keys: np.ndarray
    """A hash of the filled cells and the pieces used."""
    merits: np.ndarray
    free: np.ndarray


def beam_at(moves: np.ndarray, free: int) -> Beam:
    """A beam with one position: the one that these moves lead to, with `free` cells left."""
    tree = np.zeros((len(moves) + 1, 3), dtype=np.int32)
    tree[1:, PARENT], tree[1:, SHAPE:] = np.arange(len(moves)), moves
    keys, merits = np.zeros(1, np.uint64), np.zeros(1, np.float32)
    return Beam(tree, len(moves), keys, merits, np.full(1, free, np.int32))


def first_leaf(beam: Beam) -> int:
    return len(beam.tree) - len(beam.keys)


def leaves_of(beam: Beam) -> np.ndarray:
    return np.arange(first_leaf(beam), len(beam.tree))


def family_sizes(beam: Beam, steps: int) -> np.ndarray:
    """By position, how many positions share its ancestor so many steps back."""
    sizes = np.ones(len(beam.keys), dtype=np.int32)
    nodes = leaves_of(beam)
    for _ in range(steps):
        parents = beam.tree[nodes, PARENT]
        eldest = np.flatnonzero(np.diff(parents, prepend=-1))
        nodes, sizes = parents[eldest], np.add.reduceat(sizes, eldest)
    return np.repeat(sizes, sizes)


def only(beam: Beam, kept: np.ndarray) -> Beam:
    """The beam of the positions that a mask keeps."""
    tree = np.concatenate([beam.tree[: first_leaf(beam)], beam.tree[first_leaf(beam) :][kept]])
    return Beam(tree, beam.depth, beam.keys[kept], beam.merits[kept], beam.free[kept])


def path(beam: Beam, number: int) -> np.ndarray:
    """The moves to the beam's position of this number."""
    node, nodes = first_leaf(beam) + number, []
    while node:
        nodes.append(node)
        node = beam.tree[node, PARENT]
    return beam.tree[nodes[::-1], SHAPE:]


@compiled
def prune(tree: np.ndarray, leaves: int, numbers: np.ndarray) -> int:
    """Close up a tree, in place, to the branches that lead to its last nodes. Returns its size."""
    numbers[len(tree) - leaves :] = 1
    for node in range(len(tree) - 1, 0, -1):
        numbers[tree[node, PARENT]] |= numbers[node]
    size = 0
    for node in range(len(tree)):
        if numbers[node]:
            numbers[node] = size
            tree[size, PARENT] = numbers[tree[node, PARENT]]
            tree[size, SHAPE], tree[size, PLACE] = tree[node, SHAPE], tree[node, PLACE]
            size += 1
    return size
