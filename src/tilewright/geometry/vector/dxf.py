"""The strokes of a DXF file's model space, read by ezdxf."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from ezdxf import units
from ezdxf.filemanagement import readfile
from ezdxf.path import make_path

from tilewright.errors import InputError, printable
from tilewright.geometry.vector.strokes import CHORDS, Stroke, Strokes, gathered
from tilewright.limits import require

OUTLINES = {"LINE", "LWPOLYLINE", "POLYLINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "SOLID"}


def read(path: Path) -> Strokes:
    try:
        document = readfile(path)
        layers = document.layers
        hidden = {each.dxf.name.lower() for each in layers if each.is_off() or each.is_frozen()}
        strokes = gathered(_strokes(document.modelspace(), hidden, "0", "", [0]))
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except RecursionError:
        raise InputError("the DXF cannot be read: a block contains itself") from None
    except Exception as error:  # ezdxf meets a damaged file with errors of many kinds
        cause = str(error).replace(f"File '{path}'", "it")[:120] or "it is cut off"
        raise InputError(f"the DXF cannot be read: {printable(cause)}") from None
    metres = units.METER_FACTOR[document.units] if 0 < document.units < 25 else None
    return Strokes(strokes, 1000 / metres if metres else None)


def _strokes(
    entities: Iterable[Any], hidden: set[str], outer_layer: str, block: str, seen: list[int]
) -> Iterator[Stroke]:
    """`seen` counts the entities of all blocks, drawn or not."""
    for entity in entities:
        seen[0] += 1
        require("max_vertices", seen[0], "it draws at least {} elements")
        # In a block, layer 0 stands for the layer of the reference to the block.
        layer = outer_layer if entity.dxf.layer == "0" else entity.dxf.layer
        if layer.lower() in hidden or entity.dxf.get("invisible", 0):
            continue
        if entity.dxftype() == "INSERT":
            require("max_vertices", entity.mcount, "it draws at least {} elements")
            for copy in entity.multi_insert() if entity.mcount > 1 else [entity]:
                yield from _strokes(copy.virtual_entities(), hidden, layer, entity.dxf.name, seen)
        elif entity.dxftype() in OUTLINES:
            path = make_path(entity)
            line = np.array([complex(point.x, point.y) for point in path.approximate(CHORDS)])
            name = block or ("" if layer == "0" else layer)
            yield Stroke([line], name, (layer,), path.has_curves)
