"""Scenes of rectangles and boxes. A box is an array of its least and its greatest corner."""

from collections.abc import Sequence

import numpy as np

from tilewright.draw.scene import LABEL_WIDTH, PAPER, Label, Patch, Scene
from tilewright.draw.solid import FACES, VIEW, shaded
from tilewright.errors import printable

MOST_LABELS = 400
MOST_SORTED = 3000
"""With more boxes than this, a rough order of painting has to do."""
TOWARDS_THE_EYE = np.array([1, -1, 1])


def from_above(
    boxes: np.ndarray,
    fills: Sequence[str],
    names: Sequence[str],
    sizes: Sequence[str],
    tallest: float,
) -> Scene:
    """Each bears its name above its size, in letters no taller than `tallest`."""
    scene = Scene([], [])
    for box, fill, name, size in zip(boxes[:, :, :2].tolist(), fills, names, sizes, strict=True):
        (x0, y0), (x1, y1) = box
        ring = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)])
        scene.patches.append(Patch([ring], fill, title=f"{name} {size}".strip()))
        if len(boxes) <= MOST_LABELS:
            lines = [line for line in (printable(name)[:24], size) if line]
            widest = LABEL_WIDTH * max(map(len, lines))
            height = min(tallest, 0.8 * (x1 - x0) / widest, 0.7 * (y1 - y0) / len(lines))
            for number, line in enumerate(lines):
                rise = 1.2 * height * ((len(lines) - 1) / 2 - number)
                scene.labels.append(Label((x0 + x1) / 2, (y0 + y1) / 2 + rise, line, height))
    return scene


def in_perspective(
    crate: np.ndarray, boxes: np.ndarray, fills: Sequence[str], names: Sequence[str]
) -> Scene:
    """The crate's three far sides, and the boxes in it."""
    patches = []
    for normal, corners, light in FACES:
        far_side = _face(crate, corners) - np.multiply(normal, crate[1] - crate[0])
        patches.append(Patch([far_side @ VIEW], shaded(PAPER, 0.6 + 0.4 * light), 0.5))
    for number in _from_the_back(boxes):
        for _, corners, light in FACES:
            ring = _face(boxes[number], corners) @ VIEW
            patches.append(Patch([ring], shaded(fills[number], light), title=names[number]))
    return Scene(patches, [])


def _face(box: np.ndarray, corners: list[tuple[int, int, int]]) -> np.ndarray:
    return np.where([*corners, corners[0]], box[1], box[0])


def _from_the_back(boxes: np.ndarray) -> list[int]:
    """An order in which each box comes after those that it may hide."""
    far, near = np.sort(boxes * TOWARDS_THE_EYE, axis=1).transpose(1, 0, 2)
    rough = np.argsort(far.sum(axis=1), kind="stable")
    if len(boxes) > MOST_SORTED:
        return rough.tolist()
    hides = (near[rough, None] > far[rough]).all(axis=2)
    np.fill_diagonal(hides, False)
    unpainted, order = hides.sum(axis=1), []
    for _ in rough:  # boxes may hide each other in a circle, so take the one that hides fewest
        order.append(int(unpainted.argmin()))
        unpainted -= hides[:, order[-1]]
        unpainted[order[-1]] = 3 * len(boxes)
    return rough[order].tolist()
