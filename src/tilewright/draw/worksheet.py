"""Pages of several pictures each: silhouettes to solve, or their answers."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tilewright.draw import picture
from tilewright.draw.render import A4, A4_MARGIN
from tilewright.draw.scene import CLEAR, INK, Label, Patch, Scene, joined, rings
from tilewright.draw.views import view_of
from tilewright.errors import printable
from tilewright.puzzle.protocol import AnyPuzzle

TITLE, CAPTION = 7.0, 4.0
"""The heights of their letters, in millimetres."""


class Entry(NamedTuple):
    scene: Scene
    caption: str
    area: float | None = None
    """Entries of equal area are made of the same pieces, so they are drawn to one scale."""


def question(puzzle: AnyPuzzle, caption: str) -> Entry:
    """The region's silhouette; or a challenge sheet, if the outline alone would not tell all."""
    picture.require_drawable(puzzle)
    view = view_of(puzzle)
    outline = None if puzzle.pinned.any() else view.silhouette()
    if outline is None:
        return Entry(picture.puzzle_scene(puzzle), caption)
    return Entry(Scene([Patch(rings(outline), INK, line=0)], []), caption, outline.area)


def pages(title: str, entries: Sequence[Entry], per_page: int) -> list[Scene]:
    """In millimetres, on A4."""
    columns = max(1, round(math.sqrt(per_page * A4[0] / A4[1])))
    rows = math.ceil(per_page / columns)
    top = A4[1] - A4_MARGIN - 2 * TITLE
    slot = np.array([(A4[0] - 2 * A4_MARGIN) / columns, (top - A4_MARGIN) / rows])
    scales = _scales(entries, 0.9 * slot - [0, 2 * CAPTION])
    paper = Patch([np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * A4], CLEAR, line=0)
    heading = Scene([paper], [Label(A4[0] / 2, top + 1.2 * TITLE, title, TITLE)])
    sheets = []
    for first in range(0, len(entries), per_page):
        scenes = [heading]
        for place, (scene, caption, _) in enumerate(entries[first : first + per_page]):
            row, column = divmod(place, columns)
            x, bottom = A4_MARGIN + (column + 0.5) * slot[0], top - (row + 1) * slot[1]
            scale = scales[first + place]
            scaled = scene.mapped(np.eye(2) * scale, scale)
            middle = np.array([x, bottom + slot[1] / 2 + CAPTION])
            scenes.append(scaled.shifted(middle - scaled.bounds.mean(axis=0)))
            text = printable(caption)[: int(slot[0] / (0.6 * CAPTION))]
            scenes.append(Scene([], [Label(x, bottom + 1.5 * CAPTION, text, CAPTION)]))
        sheets.append(joined(scenes))
    return sheets


def _scales(entries: Sequence[Entry], room: np.ndarray) -> list[float]:
    """By entry, millimetres for each of its units."""
    groups = [f"{e.area:.3g}" if e.area else number for number, e in enumerate(entries)]
    scale: dict[object, float] = defaultdict(lambda: math.inf)
    for group, entry in zip(groups, entries, strict=True):
        scale[group] = min(scale[group], *room / np.ptp(entry.scene.bounds, axis=0))
    return [scale[group] for group in groups]
