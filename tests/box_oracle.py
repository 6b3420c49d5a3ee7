"""The best packing of boxes on the unit grid, by trying every cell. It shares no code with ours."""

import math
from functools import cache
from itertools import permutations, product


def best_packing(cells, items, covers=False, spots=None):
    """The greatest value, or None if there is no packing.

    `items` are (orientations, least, most, value), and `cells` is a set of points. `spots` may list
    where the items can lie, as (the item's number, its cells).
    """
    order = {cell: number for number, cell in enumerate(sorted(cells))}
    if spots is None:
        spots = [
            (item, set(product(*(range(at, at + n) for at, n in zip(cell, size, strict=True)))))
            for item, (sizes, *_) in enumerate(items)
            for size, cell in product(sizes, order)
        ]
    options = [[] for _ in order]
    for item, under in spots:
        if under <= cells:
            options[order[min(under)]].append((item, sum(1 << order[cell] for cell in under)))

    @cache
    def best(first, taken, copies):
        if first == len(order):
            enough = all(n >= least for n, (_, least, _, _) in zip(copies, items, strict=True))
            return 0 if enough else -math.inf
        here = 1 << first
        if taken & here:
            return best(first + 1, taken ^ here, copies)
        found = -math.inf if covers else best(first + 1, taken, copies)
        for item, mask in options[first]:
            _, least, most, value = items[item]
            if not mask & taken and copies[item] < most:
                count = min(copies[item] + 1, least if most == math.inf else most)
                more = (*copies[:item], count, *copies[item + 1 :])
                found = max(found, value + best(first, taken | mask, more))
        return found

    found = best(0, 0, (0,) * len(items))
    return None if found == -math.inf else found


def fewest_sheets(cells, items):
    """For all the least copies of the items; None if one fits no sheet."""

    @cache
    def fits(copies):
        wanted = [(item[0], n, n, 0) for item, n in zip(items, copies, strict=True)]
        return best_packing(cells, wanted) is not None

    @cache
    def fewest(left):
        loads = (load for load in product(*(range(n + 1) for n in left)) if any(load))
        rests = (tuple(n - m for n, m in zip(left, x, strict=True)) for x in loads if fits(x))
        return min((1 + fewest(rest) for rest in rests), default=math.inf) if any(left) else 0

    found = fewest(tuple(item[1] for item in items))
    return None if found == math.inf else found


def grid(*sides):
    return set(product(*map(range, sides)))


def turned(size):
    return sorted(set(permutations(size)))
