"""Fewer patches that paint the same picture: matplotlib is slow for each one, however small."""

from collections import defaultdict

import numpy as np
import shapely

from tilewright.draw.scene import Patch

MOST_RINGS = 500
"""In one merged patch. Viewers, and matplotlib's own rasteriser, are slow on much longer paths."""


def merged(patches: list[Patch]) -> list[Patch]:
    """Join patches of one fill and line. Any two that may overlap are still painted in order."""
    groups: defaultdict[tuple[int, str, float], list[Patch]] = defaultdict(list)
    for layer, patch in zip(_layers(patches), patches, strict=True):
        group = groups[layer, patch.fill, patch.line]
        if group and len(group[-1].rings) < MOST_RINGS:
            group[-1].rings.extend(patch.rings)
        else:
            group.append(Patch(list(patch.rings), patch.fill, patch.line))
    return [patch for key in sorted(groups) for patch in groups[key]]


def _layers(patches: list[Patch]) -> list[int]:
    """For each patch, a layer above that of every earlier patch whose box overlaps its own."""
    points = np.concatenate([ring for patch in patches for ring in patch.rings])
    sizes = np.array([sum(map(len, patch.rings)) for patch in patches])
    starts = np.cumsum(sizes) - sizes
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    inset = (high - low) * 1e-6  # so that boxes which only touch do not overlap
    boxes = shapely.box(*(low + inset).T, *(high - inset).T)
    upper, lower = shapely.STRtree(boxes).query(boxes)  # in the order of `upper`
    earlier = lower < upper
    layers = [0] * len(patches)
    for above, below in zip(upper[earlier].tolist(), lower[earlier].tolist(), strict=True):
        layers[above] = max(layers[above], layers[below] + 1)
    return layers
