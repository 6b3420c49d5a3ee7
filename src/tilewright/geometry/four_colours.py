"""Colouring a map with four colours, so that neighbours differ."""

import random
from itertools import count

Graph = list[list[int]]
"""By node, its neighbours."""


def four_colours(graph: Graph) -> list[int]:
    """Numbers below four, by Kempe's chains. A graph that is not planar may need more."""
    for seed in range(8):
        chosen = _attempt(graph, random.Random(seed), give_up=seed < 7)
        if chosen is not None:
            break
    return chosen or []


def _attempt(graph: Graph, chance: random.Random, give_up: bool) -> list[int] | None:
    chosen = [-1] * len(graph)
    for node in reversed(_peeled(graph)):
        near = [other for other in graph[node] if chosen[other] >= 0]
        for swaps in range(400):
            taken = {chosen[other] for other in near}
            if not taken >= {0, 1, 2, 3}:
                break
            # Short chains first: they are cheap, and nearly always enough.
            _swap(graph, chosen, chance.choice(near), chance.randrange(4), 2 ** (3 + swaps // 8))
        else:
            if give_up:
                return None
        taken = {chosen[other] for other in near}
        chosen[node] = next(option for option in count() if option not in taken)
    return chosen


def _swap(graph: Graph, chosen: list[int], start: int, other: int, longest: int) -> None:
    """Exchange two colours along the chain of them through `start`, unless it is too long."""
    pair = (chosen[start], other)
    chain, seen = [start], {start}
    for node in chain:
        fresh = [n for n in graph[node] if chosen[n] in pair and n not in seen]
        seen.update(fresh)
        chain += fresh
        if len(chain) > longest:
            return
    for node in chain:
        chosen[node] = sum(pair) - chosen[node]


def _peeled(graph: Graph) -> list[int]:
    """Nodes in the order that takes one with the fewest neighbours left each time."""
    left = [len(near) for near in graph]
    by_degree: list[list[int]] = [[] for _ in range(max(left, default=0) + 1)]
    for node, degree in enumerate(left):
        by_degree[degree].append(node)
    order: list[int] = []
    while len(order) < len(graph):
        degree = next(degree for degree, nodes in enumerate(by_degree) if nodes)
        node = by_degree[degree].pop()
        if left[node] == degree:
            order.append(node)
            left[node] = -1
            for other in graph[node]:
                if left[other] > 0:
                    left[other] -= 1
                    by_degree[left[other]].append(other)
    return order
