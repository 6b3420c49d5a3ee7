"""The scene of a puzzle, a tiling or a sheet of tilings, and its file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tilewright.draw.render import to_pdf, to_png, to_svg
from tilewright.draw.scene import Scene, arranged
from tilewright.draw.views import view_of
from tilewright.errors import InputError
from tilewright.files import StrPath, writing
from tilewright.puzzle.protocol import AnyPuzzle, Tiling

PICTURES = {".svg": lambda scene: to_svg(scene).encode(), ".png": to_png, ".pdf": to_pdf}


def require_drawable(puzzle: AnyPuzzle) -> None:
    if cause := view_of(puzzle).no_picture:
        raise InputError(cause)


def tiling_scene(tiling: Tiling) -> Scene:
    scene = view_of(tiling.puzzle).scene(tiling)
    if tiling.partial:
        return scene.captioned(f"partial: {len(tiling.table)} pieces placed", scene.span / 35)
    return scene


def sheet_scene(tilings: Sequence[Tiling]) -> Scene:
    """A contact sheet, numbered from 1; or just the tiling, if there is one."""
    scenes = list(map(tiling_scene, tilings))
    if len(scenes) == 1:
        return scenes[0]
    height = scenes[0].span / 14
    return arranged([scene.captioned(str(k), height) for k, scene in enumerate(scenes, 1)])


def puzzle_scene(puzzle: AnyPuzzle, clues: np.ndarray | None = None) -> Scene:
    """A challenge sheet: the region with fixed pieces and clues in place, beside the others."""
    fixed = puzzle.fixed_table()
    return view_of(puzzle).challenge_scene(fixed if clues is None else np.r_[fixed, clues])


def svg(tiling: Tiling) -> str | None:
    """For a notebook; None if it has no picture."""
    return None if view_of(tiling.puzzle).no_picture else to_svg(tiling_scene(tiling))


def puzzle_svg(puzzle: AnyPuzzle, clues: np.ndarray | None = None) -> str | None:
    return None if view_of(puzzle).no_picture else to_svg(puzzle_scene(puzzle, clues))


def is_picture(path: StrPath) -> bool:
    return Path(path).suffix.lower() in PICTURES


def save_scene(scene: Scene, path: StrPath) -> None:
    if not is_picture(path):
        raise InputError(f"{path}: a picture's name ends in .svg, .png or .pdf")
    data = PICTURES[Path(path).suffix.lower()](scene)
    with writing(path) as file:
        file.write(data)
