"""The scene of a puzzle, a tiling or a sheet of tilings, and its file."""

from collections.abc import Sequence
from functools import singledispatch
from pathlib import Path
from typing import Any

import numpy as np

from tilewright.draw import edges, flat, solid
from tilewright.draw.colours import colour
from tilewright.draw.render import to_pdf, to_png, to_svg
from tilewright.draw.scene import Scene, arranged
from tilewright.errors import InputError, printable
from tilewright.files import StrPath, writing
from tilewright.puzzle.cover.exact_cover import ExactCover
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.statement import TilePuzzle
from tilewright.puzzle.fixing import copies_left, fixed_table
from tilewright.puzzle.protocol import AnyPuzzle, AnyTiling

MOST_PIECES_SHOWN = 400
PICTURES = {".svg": lambda scene: to_svg(scene).encode(), ".png": to_png, ".pdf": to_pdf}


def require_drawable(puzzle: AnyPuzzle) -> None:
    if isinstance(puzzle, ExactCover):
        raise InputError("an exact cover has no picture; write .json or .txt")


@singledispatch
def tiling_scene(tiling: Any) -> Scene:
    require_drawable(tiling.puzzle)
    scene = (solid if len(tiling.puzzle.axes) == 3 else flat).tiling_scene(tiling)
    if tiling.partial:
        return scene.captioned(f"partial: {len(tiling.table)} pieces placed", _span(scene) / 35)
    return scene


@tiling_scene.register
def _(layout: Layout) -> Scene:
    return edges.tiles_scene(layout.puzzle, layout.board, named=True)


def sheet_scene(tilings: Sequence[AnyTiling]) -> Scene:
    """A contact sheet, numbered from 1; or just the tiling, if there is one."""
    scenes = list(map(tiling_scene, tilings))
    if len(scenes) == 1:
        return scenes[0]
    height = _span(scenes[0]) / 14
    return arranged([scene.captioned(str(k), height) for k, scene in enumerate(scenes, 1)])


@singledispatch
def puzzle_scene(puzzle: Any, clues: np.ndarray | None = None) -> Scene:
    """A challenge sheet: the region with fixed pieces and clues in place, beside the others."""
    require_drawable(puzzle)
    given = _given(puzzle, clues)
    most = copies_left(puzzle, given)[:, 1]
    shown = np.flatnonzero(most)[:MOST_PIECES_SHOWN].tolist()
    if len(puzzle.axes) == 3:
        region = solid.board_scene(puzzle, given)
        figures = {piece: puzzle.orientations[piece][0] for piece in shown}
        pieces = [
            solid.body_scene(f.lattice, f.cells, solid.fills(puzzle, f, colour(k)))
            for k, f in figures.items()
        ]
    else:
        region = flat.board_scene(puzzle, given)
        pieces = [flat.piece_scene(puzzle, piece) for piece in shown]
    return _beside(region, pieces, [_caption(puzzle.names[k], most[k]) for k in shown])


@puzzle_scene.register
def _(puzzle: TilePuzzle, clues: np.ndarray | None = None) -> Scene:
    given = _given(puzzle, clues)
    if not len(given):
        return edges.tiles_scene(puzzle, puzzle.tiles)
    most = copies_left(puzzle, given)[:, 1]
    shown = np.flatnonzero(most)[:MOST_PIECES_SHOWN].tolist()
    return _beside(
        edges.tiles_scene(puzzle, Layout(puzzle, given).board, named=True),
        [edges.tiles_scene(puzzle, [puzzle.tiles[k]]) for k in shown],
        [_caption(puzzle.names[k], most[k]) for k in shown],
    )


def _given(puzzle: Any, clues: np.ndarray | None) -> np.ndarray:
    return fixed_table(puzzle) if clues is None else np.r_[fixed_table(puzzle), clues]


def _caption(name: str, most: float) -> str:
    copies = "" if most == 1 else " × " + ("any" if most == np.inf else f"{most:.0f}")
    return printable(name)[:24] + copies


def _beside(region: Scene, pieces: list[Scene], captions: list[str]) -> Scene:
    if not pieces:
        return region
    height = max(max(map(_span, pieces)) / 7, _span(region) / 50)
    tray = arranged([s.captioned(c, height) for s, c in zip(pieces, captions, strict=True)])
    return arranged([region, tray], columns=2)


def svg(tiling: AnyTiling) -> str:
    return to_svg(tiling_scene(tiling))


def puzzle_svg(puzzle: AnyPuzzle) -> str:
    return to_svg(puzzle_scene(puzzle))


def is_picture(path: StrPath) -> bool:
    return Path(path).suffix.lower() in PICTURES


def save_scene(scene: Scene, path: StrPath) -> None:
    if not is_picture(path):
        raise InputError(f"{path}: a picture's name ends in .svg, .png or .pdf")
    data = PICTURES[Path(path).suffix.lower()](scene)
    with writing(path) as file:
        file.write(data)


def _span(scene: Scene) -> float:
    return float(np.ptp(scene.bounds, axis=0).max())
