"""The strokes of an SVG file, read by svgelements."""

import io
import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from xml.etree import ElementTree

import numpy as np
import svgelements

from tilewright.errors import InputError, printable
from tilewright.geometry.vector.strokes import CHORDS, MILLIMETRES, Stroke, Strokes, gathered
from tilewright.limits import require

NO_OUTLINES = {"text", "image", "marker", "mask", "metadata", "foreignObject", "flowRoot"}
LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
HREF = "{http://www.w3.org/1999/xlink}href"


def read(data: bytes) -> Strokes:
    """The origin is the lower left corner of the page."""
    try:
        root = ElementTree.fromstring(data)
        if _tag(root) != "svg":
            raise InputError("it is XML, but not SVG")
        _keep_outlines(root)
        require("max_vertices", _expanded_size(root), "it draws {} elements")
        unit, scale, page = _take_size(root)
        source = io.BytesIO(ElementTree.tostring(root))
        drawing = svgelements.SVG.parse(source, reify=False, on_error="raise")
        return Strokes(gathered(_strokes(drawing, (), "", scale, page)), unit)
    except InputError:
        raise
    except RecursionError:
        raise InputError("the SVG cannot be read: it is nested too deep, or uses itself") from None
    except Exception as error:  # svgelements meets bad numbers with errors of many kinds
        cause = printable(str(error)[:120]) or "a path or a transform is malformed"
        raise InputError(f"the SVG cannot be read: {cause}") from None


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _keep_outlines(root: ElementTree.Element) -> None:
    """Drop what svgelements would take for a shape, though it is not drawn as one."""
    for parent in list(root.iter()):
        for child in list(parent):
            if _tag(child) in NO_OUTLINES:
                parent.remove(child)
            elif _tag(child) == "title" and child.text and parent is not root:
                parent.attrib.setdefault(LABEL, child.text.strip())
            elif _tag(child) == "symbol":  # it is drawn only where it is used
                if "viewBox" in child.attrib:
                    raise InputError("a symbol with a viewBox cannot be read; unlink its clones")
                parent.remove(child)
                ElementTree.SubElement(root, "defs").append(child)


def _expanded_size(root: ElementTree.Element) -> int:
    """How many elements there are, once each `use` is replaced by what it names."""
    named = {f"#{element.get('id')}": element for element in root.iter()}

    @cache
    def size(element: ElementTree.Element) -> int:
        used = named.get(element.get("href") or element.get(HREF) or "")
        copied = size(used) if _tag(element) == "use" and used is not None else 0
        return 1 + copied + sum(map(size, element))

    return size(root)


def _take_size(root: ElementTree.Element) -> tuple[float | None, float, complex]:
    """The page's unit in millimetres, what svgelements' lengths must be multiplied by to be in
    it, and the page's width and height. A page without a unit has the numbers of its viewBox."""
    width, height = (_length(root.attrib.pop(key, "")) for key in ("width", "height"))
    box = [float(number) for number in root.get("viewBox", "").replace(",", " ").split()]
    if width[1] is None or height[1] is None:
        return None, 1.0, complex(*box[2:]) if box else complex(width[0], height[0])
    unit = width[1]
    page = complex(width[0], height[0] * height[1] / unit)
    if not box:
        return unit, MILLIMETRES["px"] / unit, page
    root.attrib |= {"width": repr(page.real), "height": repr(page.imag)}
    return unit, 1.0, page


def _length(text: str) -> tuple[float, float | None]:
    """A number, and its unit in millimetres if that is a unit of real size."""
    match = re.fullmatch(r"\s*([\d.]+(?:e[+-]?\d+)?)\s*([a-z]*)\s*", text.lower())
    if not match:
        return 0.0, None
    return float(match[1]), None if match[2] == "px" else MILLIMETRES.get(match[2])


def _strokes(
    group: Any, layers: tuple[str, ...], inherited: str, scale: float, page: complex
) -> Iterator[Stroke]:
    for element in group:
        own = element.values.get("attributes", {})
        names = tuple(name for name in (own.get(LABEL), own.get("id")) if name)
        name = inherited or next(iter(names), "")
        if isinstance(element, svgelements.Group | svgelements.Use):
            # A clone goes by its own name, and not by that of its original.
            passed_on = name if isinstance(element, svgelements.Use) else inherited
            yield from _strokes(element, layers + names, passed_on, scale, page)
        elif isinstance(element, svgelements.Shape) and _is_visible(element):
            lines, curved = _lines(element)
            lines = [np.conj(line) * scale + 1j * page.imag for line in lines]
            if not _is_background(element, lines, page):
                yield Stroke(lines, name, layers + names, curved)


def _is_visible(shape: Any) -> bool:
    return shape.values.get("visibility") not in ("hidden", "collapse")


def _is_background(shape: Any, lines: list[np.ndarray], page: complex) -> bool:
    """Many programs paint the page white first."""
    if len(lines) != 1 or shape.fill != "white" or shape.stroke.value is not None:
        return False
    corners = np.array([0, page.real, page, 1j * page.imag])
    return bool(np.abs(lines[0][:, None] - corners).min(axis=1).max() < 1e-3 * abs(page))


def _lines(shape: Any) -> tuple[list[np.ndarray], bool]:
    """Curves are flattened before they are transformed, since a sheared arc is no arc."""
    lines: list[list[Any]] = []
    curved = False
    for segment in shape.segments(transformed=False):
        if isinstance(segment, svgelements.Move):
            lines.append([segment.end])
        elif isinstance(segment, svgelements.Linear):
            lines[-1].append(segment.end)
        else:
            curved = True
            quarters = abs(segment.sweep) / (math.pi / 2) if hasattr(segment, "sweep") else 1
            chords = max(1, math.ceil(CHORDS * quarters - 1e-6))
            lines[-1] += [segment.point(k / chords) for k in range(1, chords)] + [segment.end]
            require("max_vertices", len(lines[-1]), "it has at least {} vertices")
    m = shape.transform
    matrix = np.array([complex(m.a, m.b), complex(m.c, m.d), complex(m.e, m.f)])
    return [np.array([(p.x, p.y, 1) for p in line], float) @ matrix for line in lines], curved
