"""A kit as closed surfaces, for a 3D printer."""

from itertools import product

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold, OpType

from tilewright.draw.parts import Kit, Part, Size, falls_apart
from tilewright.draw.scene import rings

THICKNESS, FLOOR = 0.5, 0.2
"""Of a flat piece and of the tray's floor, in cell sides."""
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_AROUND = np.array(list(product((-1, 0, 1), repeat=3)))


def to_stl(kit: Kit, size: Size) -> bytes:
    """Binary STL: the tray, then each piece, all standing on z = 0."""
    cubes, floor = kit.tray.cubes, FLOOR * size.cell
    depth = THICKNESS * size.cell if cubes is None else cubes[:, 2].max() + size.cell
    opening = _prism(kit.tray.outline, 2 * depth).translate((0, 0, floor))
    bodies = [_prism(kit.plate, floor + depth) - opening, *(_body(p, size) for p in kit.pieces)]
    meshes = [body.to_mesh64() for body in bodies]
    corners = np.concatenate([np.asarray(m.vert_properties)[m.tri_verts] for m in meshes])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), _FACET)
    facets["corners"] = corners
    facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
    header = b"tilewright, in millimetres".ljust(80) + len(facets).to_bytes(4, "little")
    return header + facets.tobytes()


def _prism(outline: shapely.Geometry, height: float) -> Manifold:
    return CrossSection([ring[:-1] for ring in rings(outline)]).extrude(height)


def _body(part: Part, size: Size) -> Manifold:
    if part.cubes is None:
        return _prism(part.outline, THICKNESS * size.cell)
    corner = part.cubes.min(axis=0)
    own = np.rint((part.cubes - corner) / size.cell).astype(int)
    empty = {*map(tuple, (own[:, None] + _AROUND).reshape(-1, 3))} - {*map(tuple, own)}
    # Carved from a block by the empty cubes round it, each grown by half the gap.
    half, cube = size.gap / 2, Manifold.cube((size.cell + size.gap,) * 3)
    block = Manifold.batch_boolean(
        [cube.translate(at * size.cell - half) for at in own], OpType.Add
    )
    carvers = [cube.translate(np.array(at) * size.cell - half) for at in sorted(empty)]
    body = Manifold.batch_boolean([block, *carvers], OpType.Subtract)
    if sum(shell.volume() > 0 for shell in body.decompose()) != 1:
        raise falls_apart(part.name, "its cells are not joined")
    return body.translate(corner - (0, 0, half))
