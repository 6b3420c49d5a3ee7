"""A scene as SVG, PNG or PDF."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from tilewright.draw.merging import merged
from tilewright.draw.scene import INK, Scene
from tilewright.errors import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.path import Path

MARGIN = 12
POINTS_PER_MM = 72 / 25.4
A4, A4_MARGIN = (210, 297), 15
MOST_SEPARATE = 2_000
"""Up to so many patches, each is a shape of its own in a PDF, for those who edit it."""


def _on_page(scene: Scene) -> tuple[Scene, float, np.ndarray, float]:
    """The scene moved to the page's corner, pixels per unit, the page's size, and a line width."""
    low, high = scene.bounds
    crowd = math.sqrt(len(scene.patches))
    side = min(max(640, 55 * crowd), 3000) * max(
        1, min(2, (np.ptp([low, high], axis=0).max() / (high - low).min()) ** 0.4)
    )
    scale = side / (high - low).max()
    size = np.ceil((high - low) * scale + 2 * MARGIN)
    return scene.shifted(MARGIN / scale - low), scale, size, min(1.6, side / crowd / 25)


def to_svg(scene: Scene) -> str:
    scene, scale, (width, height), line = _on_page(scene)
    size = {"width": f"{width:g}", "height": f"{height:g}", "viewBox": f"0 0 {width:g} {height:g}"}
    root = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    SubElement(root, "rect", width="100%", height="100%", fill="#ffffff")
    shapes = SubElement(root, "g", {"stroke": INK, "stroke-linejoin": "round"})
    for patch in scene.patches:
        loops = (
            " ".join(f"{x * scale:.2f},{height - y * scale:.2f}" for x, y in ring[:-1].tolist())
            for ring in patch.rings
        )
        looks = {"fill": patch.fill, "stroke-width": f"{line * patch.line:.2f}"}
        path = SubElement(shapes, "path", looks, d="".join(f"M{loop}Z" for loop in loops))
        path.tail = "\n"
        if patch.title:
            SubElement(path, "title").text = printable(patch.title)
    words = SubElement(
        root, "g", {"fill": INK, "font-family": "sans-serif", "text-anchor": "middle"}
    )
    for label in scene.labels:
        _, y, text, tall, is_flush_left = label
        place = {
            "x": f"{label.anchor * scale:.2f}",
            "y": f"{height - (y - 0.35 * tall) * scale:.2f}",
        }
        if is_flush_left:
            place["text-anchor"] = "start"
        SubElement(words, "text", place | {"font-size": f"{tall * scale:.2f}"}).text = printable(
            text
        )
    return tostring(root, encoding="unicode") + "\n"


def to_png(scene: Scene) -> bytes:
    return plotted(*_on_page(scene), "png")


def to_pdf(scene: Scene) -> bytes:
    """As large as fits on an A4 page, which lies on its side for a wide scene."""
    scene, scale, size, line = _on_page(scene)
    page = np.array(A4[:: -1 if size[0] > size[1] else 1]) * POINTS_PER_MM
    zoom = ((page - 2 * A4_MARGIN * POINTS_PER_MM) / size).min()
    centred = scene.shifted((page / zoom - size) / 2 / scale)
    return plotted(centred, scale * zoom, page, line * zoom, "pdf")


def plotted(scene: Scene, scale: float, size: np.ndarray, line: float, form: str) -> bytes:
    """`scale` is in points for each unit of the scene; the page's size and the line, in points."""
    data = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # a name in a script that the font lacks
        unstamped = {"Software": None} if form == "png" else {"CreationDate": None}
        _figure(scene, scale, size, line).savefig(data, format=form, metadata=unstamped)
    return data.getvalue()


def to_pdf_pages(scenes: Sequence[Scene], paper: Sequence[float] = A4) -> bytes:
    """A page for each scene. The scenes and the paper's size are in millimetres."""
    from matplotlib.backends.backend_pdf import PdfPages

    data, size = io.BytesIO(), np.array(paper) * POINTS_PER_MM
    with (
        warnings.catch_warnings(action="ignore"),
        PdfPages(data, metadata={"CreationDate": None}) as pdf,
    ):
        for scene in scenes:
            pdf.savefig(_figure(scene, POINTS_PER_MM, size, 0.7))
    return data.getvalue()


def _figure(scene: Scene, scale: float, size: np.ndarray, line: float) -> "Figure":
    from matplotlib.collections import PathCollection
    from matplotlib.figure import Figure

    figure = Figure(figsize=tuple(size / 72), dpi=108)  # so that a point is one unit of the SVG
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, size[0] / scale), ylim=(0, size[1] / scale))
    axes.set_axis_off()
    patches = [patch for patch in scene.patches if patch.rings]
    if len(patches) > MOST_SEPARATE:
        patches = merged(patches)
    paths = [_path(patch.rings) for patch in patches]
    fills, lines = [p.fill for p in patches], [line * p.line for p in patches]
    axes.add_collection(
        PathCollection(
            paths, facecolors=fills, edgecolors=INK, linewidths=lines, joinstyle="round"
        ),
        autolim=False,
    )
    for label in scene.labels:
        axes.text(
            label.anchor,
            label.y - 0.35 * label.height,
            label.text,
            size=max(1, label.height * scale),
            color=INK,
            ha="left" if label.is_flush_left else "center",
            parse_math=False,
        )
    return figure


def _path(rings: list[np.ndarray]) -> "Path":
    from matplotlib.path import Path

    lengths = np.array([len(ring) for ring in rings])
    ends = np.cumsum(lengths)
    codes = np.full(ends[-1], Path.LINETO)
    codes[ends - lengths] = Path.MOVETO
    codes[ends - 1] = Path.CLOSEPOLY
    return Path(np.concatenate(rings), codes)
