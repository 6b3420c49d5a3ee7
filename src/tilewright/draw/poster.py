"""A scene at its true size, split over pages that are trimmed and taped together."""

import math
from itertools import product

import numpy as np

from tilewright.draw.scene import CLEAR, INK, Label, Patch, Scene
from tilewright.errors import InputError

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
"""In millimetres."""
MARGIN = 15
MOST_PAGES = 500
RULER = 50


def pages(scene: Scene, paper: str) -> tuple[list[Scene], np.ndarray]:
    """The pages that are not blank, by rows from the top left, and their size. All is in mm.

    The paper lies on its side if that takes fewer pages.
    """
    low, high = scene.bounds
    upright = np.array(PAPERS[paper], dtype=float)
    size = min(upright, upright[::-1], key=lambda each: math.prod(_grid(high - low, each)))
    columns, rows = _grid(high - low, size)
    if columns * rows > MOST_PAGES:
        raise InputError(
            f"it would take {columns * rows:,} pages, past the limit of {MOST_PAGES}; "
            "give a smaller cell"
        )
    room, sheets = size - 2 * MARGIN, []
    boxes = np.array([Scene([patch], []).bounds for patch in scene.patches])
    for row, column in product(range(rows), range(columns)):
        corner = np.array([low[0] + column * room[0], high[1] - (row + 1) * room[1]])
        meets = ((boxes[:, 0] < corner + room) & (boxes[:, 1] > corner)).all(axis=1)
        if meets.any():
            own = Scene(
                [scene.patches[k] for k in np.flatnonzero(meets)],
                [label for label in scene.labels if _is_within(label, corner, room)],
            )
            place = f"row {row + 1} of {rows}, column {column + 1} of {columns}"
            sheets.append(_framed(own.shifted(MARGIN - corner), size, place))
    return sheets, size


def _grid(extent: np.ndarray, size: np.ndarray) -> list[int]:
    return [max(1, math.ceil(count - 1e-9)) for count in extent / (size - 2 * MARGIN)]


def _is_within(label: Label, corner: np.ndarray, room: np.ndarray) -> bool:
    offset = np.array([label.x, label.y]) - corner
    return bool(((offset >= 0) & (offset < room)).all())


def _framed(scene: Scene, size: np.ndarray, place: str) -> Scene:
    """With blank margins, a line to trim along, and a bar by which to check the printer's scale."""
    inner = _box(np.full(2, MARGIN), size - MARGIN)
    patches = [
        Patch([_box(-np.ones(2), size + 1), inner[::-1]], "#ffffff", line=0),
        Patch([inner], CLEAR, line=0.3),
        Patch([_box(np.array([MARGIN, 9]), np.array([MARGIN + RULER, 10]))], INK, line=0),
    ]
    note = f"{place}; print at 100%, so that the bar is {RULER} mm"
    label = Label((size[0] + RULER) / 2, 9.5, note, 3)
    return Scene([*scene.patches, *patches], [*scene.labels, label])


def _box(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.asarray(low + np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * (high - low))
