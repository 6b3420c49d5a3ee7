"""A flat puzzle as SVG paths, in cell sides, with y running down as on a screen."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import shapely

from tilewright.draw.colours import colour
from tilewright.draw.marks import marks_scene
from tilewright.draw.scene import rings
from tilewright.geometry.figure import Figure
from tilewright.geometry.lattice import Lattice
from tilewright.play import aims
from tilewright.play.game import Json
from tilewright.puzzle.lattice.puzzle import LatticePuzzle
from tilewright.puzzle.rules.zone import Zone
from tilewright.stopping import stop_if_unwanted

MOST_GRID_CELLS = 8000


def on_screen(lattice: Lattice, points: np.ndarray) -> np.ndarray:
    return np.round(points @ lattice.basis * (1, -1), 4) + 0.0


def cells_path(lattice: Lattice, cells: np.ndarray) -> str:
    return path_of(on_screen(lattice, lattice.cell_corners(cells)))


def board(puzzle: LatticePuzzle) -> Json:
    lattice, cells = puzzle.frame.lattice, puzzle.cells
    loops = [on_screen(lattice, ring) for ring in rings(puzzle.figure.outline)]
    corners = np.concatenate(loops)
    zones = [rule for rule in puzzle.conditions if isinstance(rule, Zone)]
    return {
        "region": path_of(loops),
        "box": [*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist()],
        "grid": cells_path(lattice, cells) if len(cells) <= MOST_GRID_CELLS else "",
        "optional": cells_path(lattice, cells[~puzzle.required]) if puzzle.required.any() else "",
        "paint": _paint(puzzle, puzzle.figure, np.zeros(2), spot=1),
        "rules": aims.of_shapes(puzzle),
        "joins": puzzle.surface.joins.tolist(),
        "zones": "".join(cells_path(lattice, cells[rule.cells]) for rule in zones),
        "steps": on_screen(lattice, np.eye(2) * lattice.grain).tolist(),
    }


def _paint(
    puzzle: LatticePuzzle, figure: Figure, centre: np.ndarray, spot: float = 0.5
) -> list[Json]:
    """Colours and labels about a centre: paths with their fills, then words with their places."""
    patches, labels = marks_scene(puzzle, figure, spot)

    def moved(points: Any) -> np.ndarray:
        return on_screen(figure.lattice, np.asarray(points)) - centre

    paths = [{"d": path_of(map(moved, patch.rings)), "fill": patch.fill} for patch in patches]
    return paths + [
        {"text": text, "at": moved([x, y]).tolist(), "size": size} for x, y, text, size, _ in labels
    ]


class _Drawing(NamedTuple):
    """An outline about its centre, and the largest circle in it, where a name has room."""

    loops: list[np.ndarray]
    middle: np.ndarray
    radius: float

    @staticmethod
    def of(figure: Figure) -> "_Drawing":
        lattice, centre = figure.lattice, _centre(figure)
        shape = shapely.transform(figure.outline, lambda p: on_screen(lattice, p) - centre)
        middle, rim = shapely.get_coordinates(shapely.maximum_inscribed_circle(shape, 0.05))
        return _Drawing(rings(shape), middle, float(np.hypot(*(rim - middle))))

    def moved(self, matrix: np.ndarray) -> "_Drawing":
        return _Drawing([loop @ matrix for loop in self.loops], self.middle @ matrix, self.radius)

    def json(self) -> Json:
        corners = np.concatenate(self.loops)
        box = [*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()]
        return {
            "path": path_of(self.loops),
            "box": box,
            "room": [*self.middle.tolist(), self.radius],
        }


def piece(puzzle: LatticePuzzle, number: int) -> Json:
    """Each orientation says which one a `turn` and a `flip` lead to, if the piece has them."""
    figures, most = puzzle.orientations[number], float(puzzle.counts[number, 1])
    lattice, moves = puzzle.frame.lattice, _moves(puzzle, number)
    screen = lattice.basis * (1, -1)
    drawings: dict[int, _Drawing] = {}
    orientations = []
    for k, (figure, look) in enumerate(zip(figures, puzzle.looks.look[number], strict=False)):
        stop_if_unwanted()
        drawing = drawings.get(k) or _Drawing.of(figure)
        after = {
            name: puzzle.orientations.after(number, k, matrix) for name, matrix in moves.items()
        }
        for name, matrix in moves.items():  # far quicker than tracing each outline from its cells
            drawings[after[name]] = drawing.moved(np.linalg.solve(screen, matrix.T @ screen))
        where = {"centre": _centre(figure).tolist(), "look": int(look)}
        where["paint"] = _paint(puzzle, figure, _centre(figure))
        orientations.append(drawing.json() | after | where)
    return {
        "name": puzzle.pieces[number].name,
        "colour": colour(number),
        "most": None if most == np.inf else most,
        "fixed": bool(puzzle.pinned[number]),
        "angle": 360 / len(lattice.moves("turn")),
        "orientations": orientations,
    }


def _moves(puzzle: LatticePuzzle, number: int) -> dict[str, np.ndarray]:
    lattice, own = puzzle.frame.lattice, puzzle.pieces[number]
    allowed = lattice.moves("slide" if own.fixed else own.moves or str(puzzle.moves))
    # The last of the turns is one step clockwise, and the mirror comes after them.
    turns = len(lattice.moves("turn"))
    return {
        name: allowed[k] for name, k in (("turn", turns - 1), ("flip", turns)) if k < len(allowed)
    }


def _centre(figure: Figure) -> np.ndarray:
    """At position zero."""
    return on_screen(figure.lattice, figure.anchor / figure.size / len(figure.lattice.kinds[0]))


def path_of(loops: Iterable[np.ndarray]) -> str:
    return "".join(f"M{' '.join(f'{x:.4f},{y:.4f}' for x, y in loop.tolist())}Z" for loop in loops)
