"""A picture as polygons and labels, before it is SVG, PNG or PDF. x runs right and y up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

INK, PAPER, CLEAR = "#24292f", "#f3f1ec", "none"
LABEL_WIDTH = 0.6  # of a character, as a share of its height


class Patch(NamedTuple):
    rings: list[np.ndarray]
    """Outlines run anticlockwise and holes clockwise."""
    fill: str
    line: float = 1.0
    """The width of the outline, where 1 is usual and 0 is none."""
    title: str = ""


class Label(NamedTuple):
    x: float
    y: float
    text: str
    height: float
    is_flush_left: bool = False
    """Text is seldom just as wide as is guessed. Then its left end stays put, not its middle."""

    @property
    def anchor(self) -> float:
        """The x of the point that stays put."""
        half = LABEL_WIDTH * len(self.text) * self.height / 2
        return self.x - half if self.is_flush_left else self.x


class Scene(NamedTuple):
    """Patches are painted in order, then labels."""

    patches: list[Patch]
    labels: list[Label]

    @property
    def bounds(self) -> np.ndarray:
        """The lower left and upper right corners."""
        corners = [ring for patch in self.patches for ring in patch.rings]
        for x, y, text, height, _ in self.labels:
            reach = np.array([LABEL_WIDTH * len(text), 1]) * height / 2
            corners.append(np.array([x, y]) + np.outer([-1, 1], reach))
        points = np.concatenate(corners)
        return np.array([points.min(axis=0), points.max(axis=0)])

    @property
    def span(self) -> float:
        """Its width or its height, whichever is greater."""
        return float(np.ptp(self.bounds, axis=0).max())

    def shifted(self, by: np.ndarray) -> "Scene":
        return Scene(
            [patch._replace(rings=[ring + by for ring in patch.rings]) for patch in self.patches],
            [label._replace(x=label.x + by[0], y=label.y + by[1]) for label in self.labels],
        )

    def mapped(self, matrix: np.ndarray, text: float) -> "Scene":
        """Each point times the matrix, and each label's height times `text`."""
        return Scene(
            [p._replace(rings=[ring @ matrix for ring in p.rings]) for p in self.patches],
            [
                label._replace(x=x, y=y, height=label.height * text)
                for label in self.labels
                for x, y in [np.array(label[:2]) @ matrix]
            ],
        )

    def captioned(self, text: str, height: float) -> "Scene":
        low, high = self.bounds
        caption = Label((low[0] + high[0]) / 2, low[1] - height, text, height)
        return Scene(self.patches, [*self.labels, caption])


def rings(shape: shapely.Geometry) -> list[np.ndarray]:
    parts = shapely.get_parts(shapely.orient_polygons(shape))
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(parts)]


def arranged(scenes: Sequence[Scene], columns: int = 0, gap: float | None = None) -> Scene:
    """Scenes in rows from the top left; without `columns`, as near a page's shape as may be."""
    bounds = np.array([scene.bounds for scene in scenes])
    sizes = bounds[:, 1] - bounds[:, 0]
    widest, tallest = sizes.max(axis=0)
    gap = 0.12 * min(widest, tallest) if gap is None else gap
    columns = columns or min(len(scenes), math.ceil(math.sqrt(len(scenes) * tallest / widest)))
    slots = np.pad(sizes + gap, ((0, -len(scenes) % columns), (0, 0))).reshape(-1, columns, 2)
    widths, heights = slots[..., 0].max(axis=0), slots[..., 1].max(axis=1)
    x, y = np.cumsum(widths) - widths / 2, heights / 2 - np.cumsum(heights)
    moved = [
        scene.shifted((x[k % columns], y[k // columns]) - bounds[k].mean(axis=0))
        for k, scene in enumerate(scenes)
    ]
    return joined(moved)


def joined(scenes: Sequence[Scene]) -> Scene:
    return Scene(
        [p for s in scenes for p in s.patches], [label for s in scenes for label in s.labels]
    )
