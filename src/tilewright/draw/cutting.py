"""A flat kit at its true size: SVG and DXF for a cutter, and PDF for a printer."""

import io
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from tilewright.draw import poster
from tilewright.draw.parts import Kit, Part
from tilewright.draw.render import POINTS_PER_MM, plotted, to_pdf_pages
from tilewright.draw.scene import Patch, Scene, joined, rings
from tilewright.errors import printable

MARGIN = 5
CUT, ENGRAVED = "#ff0000", "#0000ff"


def _layers(kit: Kit) -> tuple[dict[str, Scene], np.ndarray]:
    """From the page's lower left corner; and the page's size."""
    tray = kit.tray._replace(outline=kit.plate.difference(kit.tray.outline))
    layers = {
        "tray": Scene([_patch(tray)], []),
        "pieces": Scene(list(map(_patch, kit.pieces)), []),
        "marks": joined([part.marks for part in (tray, *kit.pieces)]),
    }
    low, high = joined(list(layers.values())).bounds
    moved = {name: scene.shifted(MARGIN - low) for name, scene in layers.items()}
    return moved, high - low + 2 * MARGIN


def _patch(part: Part) -> Patch:
    return Patch(rings(part.outline), part.fill, title=part.name)


def to_svg(kit: Kit) -> bytes:
    layers, (width, height) = _layers(kit)
    size = {"width": f"{width:.4f}mm", "height": f"{height:.4f}mm"}
    box = f"0 0 {width:.4f} {height:.4f}"
    root = Element("svg", size, viewBox=box, xmlns="http://www.w3.org/2000/svg")
    for name, scene in layers.items():
        cut = name != "marks"
        looks = {"stroke": CUT if cut else ENGRAVED, "stroke-width": "0.1"}
        group = SubElement(root, "g", looks, id=name)
        for patch in scene.patches:
            loops = (
                " ".join(f"{x:.4f},{height - y:.4f}" for x, y in ring[:-1].tolist())
                for ring in patch.rings
            )
            steps = "".join(f"M{loop}Z" for loop in loops)
            path = SubElement(group, "path", d=steps, fill="none" if cut else patch.fill)
            SubElement(path, "title").text, path.tail = printable(patch.title), "\n"
        for x, y, text, tall, _ in scene.labels:
            font = {"font-size": f"{tall:.3f}", "font-family": "sans-serif", "stroke": "none"}
            place = {"x": f"{x:.3f}", "y": f"{height - y + 0.35 * tall:.3f}"}
            SubElement(group, "text", font | place | {"text-anchor": "middle"}).text = text
    return (tostring(root, encoding="unicode") + "\n").encode()


def to_dxf(kit: Kit) -> bytes:
    return layers_dxf(_layers(kit)[0], in_millimetres=True)


def layers_dxf(layers: dict[str, Scene], in_millimetres: bool) -> bytes:
    """Layers such as `pieces-1` are those of later sheets, and start switched off."""
    from ezdxf import colors, units, zoom
    from ezdxf.enums import TextEntityAlignment
    from ezdxf.filemanagement import new

    document = new("R2010", units=units.MM if in_millimetres else 0)
    space = document.modelspace()
    for name, scene in layers.items():
        kind, _, sheet = name.partition("-")
        layer = document.layers.add(name, color=colors.BLUE if kind == "marks" else colors.RED)
        if sheet not in ("", "0"):
            layer.off()
        for patch in scene.patches:
            own = {"true_color": int(patch.fill[1:], 16)} if name == "marks" else {}
            for ring in patch.rings:
                points = ring[:-1].round(6).tolist()
                space.add_lwpolyline(points, close=True, dxfattribs={"layer": name, **own})
        for x, y, text, tall, _ in scene.labels:
            label = space.add_text(text, height=0.7 * tall, dxfattribs={"layer": name})
            label.set_placement((x, y), align=TextEntityAlignment.MIDDLE_CENTER)
    # Programs size the drawing by its extents, and open it at the stored view.
    low, high = joined(list(layers.values())).bounds.round(6).tolist()
    space.reset_extents((*low, 0), (*high, 0))
    space.reset_limits(np.subtract(low, MARGIN).tolist(), np.add(high, MARGIN).tolist())
    zoom.window(space, low, high)
    written = io.StringIO()
    document.write(written)
    return document.encode(written.getvalue())


def to_pdf(kit: Kit) -> bytes:
    layers, size = _layers(kit)
    return plotted(joined(list(layers.values())), POINTS_PER_MM, size * POINTS_PER_MM, 0.5, "pdf")


def to_poster(kit: Kit, paper: str) -> bytes:
    pages, size = poster.pages(joined(list(_layers(kit)[0].values())), paper)
    return to_pdf_pages(pages, size.tolist())
