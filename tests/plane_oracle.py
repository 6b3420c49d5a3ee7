"""Rules, colours, sides and joins by brute force, on three lattices. Points are complex numbers.

It shares no code with tilewright: tilings are listed without the rules, and then filtered.
"""

import cmath
import math
import random
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product

import shapely

import tilewright as tw

SIXTY = cmath.rect(1, math.pi / 3)
HEXAGON = [cmath.rect(1, math.pi * (k + 0.5) / 3) for k in range(6)]
LATTICES = {  # two periods, the corners of each cell of a period, and the turns in a circle
    "square": (1, 1j, [[0, 1, 1 + 1j, 1j]], 4),
    "triangle": (1, SIXTY, [[0, 1, SIXTY], [1, 1 + SIXTY, SIXTY]], 6),
    "hexagon": (3**0.5, 3**0.5 * SIXTY, [HEXAGON], 6),
}
RULES = ["apart", "alike", "touch", "on_border", "off_border", "meet", "fault_free", "zone"]
RULES += ["longest_joint"]


def key(point):
    return complex(round(point.real + 1e-7, 4), round(point.imag + 1e-7, 4))


def corners(lattice, cell):
    a, b, kinds, _ = LATTICES[lattice]
    x, y, k = cell
    return [x * a + y * b + corner for corner in kinds[k]]


def centre(points):
    return sum(points) / len(points)


def edges(points):
    return list(zip(points, points[1:] + points[:1], strict=True))


def parallelogram(lattice, width, height):
    return list(product(range(width), range(height), range(len(LATTICES[lattice][2]))))


def outline(lattice, cells):
    rings = ([(p.real, p.imag) for p in corners(lattice, cell)] for cell in cells)
    return shapely.union_all([shapely.Polygon(ring) for ring in rings], grid_size=1e-9)


def motions(lattice, moves="flip"):
    order = LATTICES[lattice][3]
    turns = [cmath.rect(1, 2 * math.pi * k / order) for k in range(order)]
    found = [lambda p, t=t: p * t for t in turns[: 1 if moves == "slide" else None]]
    return found + [lambda p, t=t: p.conjugate() * t for t in turns * (moves == "flip")]


@dataclass(frozen=True)
class Kind:
    cells: tuple
    count: tuple = (0, 99)
    moves: str = "flip"
    colours: tuple = ()
    sides: tuple = ()
    """For a piece of one cell, a label for each of its edges."""


@dataclass(frozen=True)
class Laid:
    piece: int
    cells: frozenset
    inner: frozenset
    """The middles of the edges between its own cells, which tell placements apart on a torus."""
    marks: frozenset


@dataclass
class Plane:
    lattice: str
    region: list
    kinds: list
    rules: list = field(default_factory=list)
    optional: list = field(default_factory=list)
    colours: list = field(default_factory=list)
    match: str = "equal"
    border: str | None = None
    wrap: list = field(default_factory=list)

    def listed(self, cells):
        return [cell if self.lattice == "triangle" else cell[:2] for cell in cells]

    def puzzle(self, **keywords):
        pieces = [
            tw.Piece(
                self._ring(kind) if kind.sides else self.listed(kind.cells),
                f"p{number}",
                count=(kind.count[0], "any" if kind.count[1] == 99 else kind.count[1]),
                moves=kind.moves,
                colours=kind.colours or None,
                sides=kind.sides or None,
            )
            for number, kind in enumerate(self.kinds)
        ]
        rules = [
            rule | {"zone": self.listed(rule["zone"])} if "zone" in rule else rule
            for rule in self.rules
        ]
        if any(kind.sides for kind in self.kinds):
            keywords |= {"match": self.match, "border": self.border}
        return tw.Puzzle(
            self.listed(self.region),
            pieces,
            self.lattice,
            rules=rules,
            optional=self.listed(self.optional) or None,
            colours=self.colours or None,
            wrap=self.wrap,
            **keywords,
        )

    def _ring(self, kind):
        return shapely.Polygon([(p.real, p.imag) for p in corners(self.lattice, kind.cells[0])])

    def place(self, point):
        """One name for the points that the joins make the same."""
        if not self.wrap:
            return key(point)
        a, b = LATTICES[self.lattice][:2]
        joins = [x * a + y * b for x, y in self.wrap]
        u, v = joins if len(joins) == 2 else (joins[0], joins[0] * 1e3j)
        along = math.floor((point / v).imag / (u / v).imag + 1e-6)
        across = math.floor((point / u).imag / (v / u).imag + 1e-6) * (len(joins) == 2)
        return key(point - along * u - across * v)

    @cached_property
    def rings(self):
        rings = [corners(self.lattice, cell) for cell in self.region]
        return {self.place(centre(ring)): ring for ring in rings}

    def centres(self, cells):
        return {self.place(centre(corners(self.lattice, cell))) for cell in cells}

    @cached_property
    def at_edge(self):
        found = {}
        for cell, ring in self.rings.items():
            for edge in edges(ring):
                found.setdefault(self.place(centre(edge)), []).append(cell)
        return found

    @cached_property
    def at_point(self):
        found = {}
        for cell, ring in self.rings.items():
            for point in ring:
                found.setdefault(self.place(point), []).append(cell)
        return found

    @cached_property
    def placements(self):
        found, painted = set(), dict(zip(self.rings, self.colours, strict=False))
        for (number, kind), target in product(enumerate(self.kinds), self.rings.values()):
            for move in motions(self.lattice, kind.moves):
                rings = [[move(p) for p in corners(self.lattice, cell)] for cell in kind.cells]
                shift = centre(target) - centre(rings[0])
                rings = [[p + shift for p in ring] for ring in rings]
                cells = [self.place(centre(ring)) for ring in rings]
                colours = [(c, v) for c, v in zip(cells, kind.colours, strict=False) if v != "#"]
                if (
                    set(map(key, rings[0])) != set(map(key, target))
                    or len(set(cells) & self.rings.keys()) < len(cells)
                    or any(painted.get(cell, "#") not in ("#", v) for cell, v in colours)
                ):
                    continue
                middles = [centre(edge) for ring in rings for edge in edges(ring)]
                inner = [
                    self.place(m) for m in middles if list(map(key, middles)).count(key(m)) > 1
                ]
                sides = [
                    ((self.place(m), key(m - centre(rings[0]))), label)
                    for m, label in zip(middles, kind.sides, strict=False)
                ]
                found.add(
                    Laid(number, frozenset(cells), frozenset(inner), frozenset(colours + sides))
                )
        return found

    def covers(self, most):
        """Every tiling without regard to rules and sides; None if there are too many."""
        spare, order, found = self.centres(self.optional), list(self.rings), []
        through = {cell: [p for p in self.placements if cell in p.cells] for cell in order}

        def extend(free, laid):
            used = Counter(p.piece for p in laid)
            cell = next((cell for cell in order if cell in free), None)
            if cell is None:
                if all(used[n] >= kind.count[0] for n, kind in enumerate(self.kinds)):
                    found.append(laid)
                return
            if cell in spare:
                extend(free - {cell}, laid)
            for each in through[cell]:
                room = used[each.piece] < self.kinds[each.piece].count[1]
                if len(found) <= most and room and each.cells <= free:
                    extend(free - each.cells, [*laid, each])

        extend(frozenset(order), [])
        return found if len(found) <= most else None

    def tilings(self, most=math.inf):
        return [
            tiling
            for tiling in self.covers(most)
            if self.sides_match(tiling) and all(self.holds(rule, tiling) for rule in self.rules)
        ]

    def sides_match(self, tiling):
        shown, twin = {}, str.swapcase if self.match == "case" else str
        for where, label in (m for p in tiling for m in p.marks if isinstance(m[0], tuple)):
            shown.setdefault(where[0], []).append(label)
        return all(
            labels[0] == twin(labels[1])
            if len(labels) == 2
            else len(self.at_edge[edge]) == 2 or self.border in (None, labels[0])
            for edge, labels in shown.items()
        )

    def touching(self, first, second, tiling):
        """For each copy of the first piece, whether it shares an edge with one of the second."""
        seams = [set(cells) for cells in self.at_edge.values()]
        return [
            any(
                b != a and f"p{b.piece}" == second and seam & a.cells and seam & b.cells
                for b in tiling
                for seam in seams
            )
            for a in tiling
            if f"p{a.piece}" == first
        ]

    def holds(self, rule, tiling):
        owner = {cell: each for each in tiling for cell in each.cells}

        def named(names):
            return [p for p in tiling if names == "all" or f"p{p.piece}" in names]

        def together(places):
            return [{owner[cell] for cell in cells if cell in owner} for cells in places.values()]

        seams, rim = together(self.at_edge), {c[0] for c in self.at_edge.values() if len(c) == 1}
        match rule:
            case {"apart": names}:
                groups = together(self.at_point) if rule.get("corners") else seams
                pairs = [pair for group in groups for pair in combinations(group, 2)]
                if names == "alike":
                    return all(a.piece != b.piece for a, b in pairs)
                return not any(a in named(names) and b in named(names) for a, b in pairs)
            case {"touch": [first, second]}:
                return all(self.touching(first, second, tiling))
            case {"connected": which}:
                left = {cell for cell in self.rings if (cell in owner) == (which == "covered")}
                front = [left.pop()] if left else []
                for cell in front:
                    beside = {c for cells in self.at_edge.values() if cell in cells for c in cells}
                    front += left & beside
                    left -= beside
                return not left
            case {"on_border": names}:
                return all(p.cells & rim for p in named(names))
            case {"off_border": names}:
                return not any(p.cells & rim for p in named(names))
            case {"meet": most}:
                return all(len(group) <= most for group in together(self.at_point))
            case {"fault_free": True}:
                return all(
                    any(len({sides[cell] for cell in p.cells}) == 2 for p in tiling)
                    for sides in self.cuts
                )
            case {"longest_joint": most}:
                joints = {
                    middle
                    for middle, cells in self.at_edge.items()
                    if len({owner[cell] for cell in cells if cell in owner}) == 2
                }
                sides = (edge for ring in self.rings.values() for edge in edges(ring))
                return not any(
                    all(self.place(a + (k + 0.5) * (b - a)) in joints for k in range(most + 1))
                    for a, b in sides
                )
        zone = self.centres(rule["zone"])
        least, most = rule.get("count", [len(zone)] * 2)
        return least <= sum(len(p.cells & zone) for p in named(rule.get("pieces", "all"))) <= most

    @cached_property
    def cuts(self):
        """For each line between two cells that passes through none, the side of each cell."""
        found = []
        for a, b in (edge for ring in self.rings.values() for edge in edges(ring)):
            heights = {c: [((p - a) / (b - a)).imag for p in r] for c, r in self.rings.items()}
            clear = all(min(h) > -1e-6 or max(h) < 1e-6 for h in heights.values())
            if clear and len(self.at_edge[key((a + b) / 2)]) == 2:
                found.append({cell: sum(h) > 0 for cell, h in heights.items()})
        return found

    def symmetries(self):
        """Maps of points that keep the region, its optional part and colours, and the zones."""
        sets = [self.rings.keys(), self.centres(self.optional)]
        sets += [self.centres(rule["zone"]) for rule in self.rules if "zone" in rule]
        sets += [
            {c for c, v in zip(self.rings, self.colours, strict=True) if v == colour}
            for colour in set(self.colours)
        ]
        a, b = LATTICES[self.lattice][:2]
        first = next(iter(self.rings.values()))
        for move, target in product(motions(self.lattice), self.rings.values()):
            shift = centre(target) - move(centre(first))
            if {key(move(p) + shift) for p in first} != set(map(key, target)) or any(
                self.place(move(x * a + y * b)) for x, y in self.wrap
            ):
                continue
            points = [(c, centre(r)) for c, r in self.rings.items()]
            points += [
                (self.place(centre(e)), centre(e)) for r in self.rings.values() for e in edges(r)
            ]
            to = {name: self.place(move(point) + shift) for name, point in points}
            if all({to[cell] for cell in cells} == set(cells) for cells in sets):
                yield to

    def distinct(self, tilings):
        """For pieces that flip and have no marks."""
        maps = list(self.symmetries())
        return len(
            {
                frozenset(
                    frozenset(frozenset(to[point] for point in p.cells | p.inner) for p in tiling)
                    for to in maps
                )
                for tiling in tilings
            }
        )


PIECES = {
    "square": [
        [(0, 0, 0)],
        [(0, 0, 0), (1, 0, 0)],
        [(0, 0, 0), (1, 0, 0), (0, 1, 0)],
        [(0, 0, 0), (1, 0, 0), (2, 0, 0)],
        [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0)],
    ],
    "triangle": [
        [(0, 0, 0)],
        [(0, 0, 0), (0, 0, 1)],
        [(0, 0, 0), (0, 0, 1), (1, 0, 0)],
        [(0, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 1)],
    ],
    "hexagon": [
        [(0, 0, 0)],
        [(0, 0, 0), (1, 0, 0)],
        [(0, 0, 0), (1, 0, 0), (0, 1, 0)],
        [(0, 0, 0), (1, 0, 0), (2, 0, 0)],
        [(0, 0, 0), (1, 0, 0), (1, 1, 0)],
    ],
}
SIZES = {
    "square": [(3, 3), (4, 3), (5, 2)],
    "triangle": [(2, 2), (3, 2)],
    "hexagon": [(3, 3), (4, 2)],
}


def random_rule(chance, name, plane):
    names = [f"p{number}" for number in range(len(plane.kinds))]
    some = chance.sample(names, chance.choice([1, 1, 2]))
    zone = {"zone": chance.sample(plane.region, chance.randint(1, 3)), "pieces": some}
    return {
        "apart": {"apart": some, "corners": chance.random() < 0.4},
        "alike": {"apart": "alike", "corners": chance.random() < 0.2},
        "touch": {"touch": chance.choices(names, k=2)},
        "on_border": {"on_border": chance.choice([some, "all"])},
        "off_border": {"off_border": some[:1]},
        "meet": {"meet": chance.choice([2, 3, 3, 4] if plane.lattice != "hexagon" else [2])},
        "fault_free": {"fault_free": True},
        "zone": zone | chance.choice([{}, {"count": [1, 1]}, {"count": [0, 0]}, {"count": [1, 2]}]),
        "longest_joint": {"longest_joint": len(zone["zone"])},  # from 1 to 3
        "covered": {"connected": "covered"},
        "empty": {"connected": "empty"},
    }[name]


def random_plane(seed, lattice, rules=(), joined=False, coloured=False):
    """With from 4 to 400 tilings before its rules."""
    chance = random.Random(f"{seed} {lattice} {rules}")
    while True:
        width, height = chance.choice(SIZES[lattice] + [(2, 2), (2, 3)] * joined)
        region = parallelogram(lattice, width, height)
        if not joined and chance.random() < 0.3:
            region.remove(chance.choice(region))
        kinds = [
            Kind(
                tuple(cells),
                chance.choice([(0, 99), (0, 99), (1, 1), (0, 2), (1, 99)][2 * (len(cells) < 2) :]),
                chance.choice(["flip", "turn"]) if coloured else "flip",
                tuple(chance.choices("ab#", k=len(cells))) * coloured,
            )
            for cells in chance.sample(PIECES[lattice], 3)
        ]
        plane = Plane(lattice, region, kinds)
        plane.optional = chance.sample(region, chance.choice([0, 0, 0, 1]))
        plane.colours = chance.choices("ab##", k=len(region)) * coloured
        twisted = [[width, 0], [1, height]]
        joins = [[[width, 0]], [[0, height]], [[width, 0], [0, height]], twisted]
        plane.wrap = chance.choice(joins) * joined
        plane.rules = [random_rule(chance, name, plane) for name in rules]
        if len(plane.covers(400) or []) >= 4:
            return plane


def random_tiles(seed, lattice):
    """Pieces of one cell with labelled sides, in any supply."""
    chance = random.Random(f"{seed} {lattice}")
    match, cell = chance.choice(["equal", "case"]), (0, 0, 0)
    labels = {"equal": "ab", "case": "aAaA1"}[match]
    while True:
        sizes = [(2, 1), (1, 2)] if lattice == "triangle" else [(2, 2), (3, 1), (1, 2)]
        width, height = chance.choice(sizes)
        kinds = [
            Kind(
                (cell,),
                chance.choice([(0, 99), (1, 1), (0, 1), (1, 2)]),
                chance.choice(["flip", "turn", "turn", "slide"]),
                sides=tuple(chance.choices(labels, k=len(corners(lattice, cell)))),
            )
            for _ in range(chance.randint(1, 4))
        ]
        plane = Plane(lattice, parallelogram(lattice, width, height), kinds, match=match)
        plane.border = chance.choice([None, None, None, "a"])
        plane.optional = chance.sample(plane.region, chance.choice([0, 0, 0, 1]))
        plane.wrap = chance.choice([[], [], [[width, 0]], [[width, 0], [0, height]]])
        if plane.covers(4000):
            return plane
