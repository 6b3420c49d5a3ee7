"""Files to take away, made by the code that the command line uses."""

import tempfile
from pathlib import Path
from typing import Any, Literal

import msgspec

from tilewright.errors import CutShort, TilewrightError
from tilewright.play.game import Game, NoSolution, Rows
from tilewright.puzzle.protocol import Tiling
from tilewright.stopping import stop_if_unwanted
from tilewright.tasks.export import export, file_stem
from tilewright.tasks.save import save
from tilewright.tasks.solve.calls import solve


class Wanted(msgspec.Struct):
    format: Literal["toml", "lp", "svg", "png", "pdf", "dxf", "stl"]
    solution: bool = False
    position: Rows | None = None
    """It is the solution, if it is one."""
    cell: float | None = None
    gap: float | None = None


def download(game: Game, wanted: Wanted) -> tuple[str, bytes]:
    """A file's name and contents."""
    name = f"{file_stem(game.puzzle.name)}{'-solution' * wanted.solution}.{wanted.format}"
    sizes: dict[str, Any] = {"cell": wanted.cell, "gap": wanted.gap}
    sizes = {key: size for key, size in sizes.items() if size is not None}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        try:
            if wanted.format == "lp":
                export(game.stated, path)
            else:
                save(_solution(game, wanted) if wanted.solution else game.stated, path, **sizes)
        except TilewrightError as error:
            raise TilewrightError(str(error).replace(str(path), name)) from None
        return name, path.read_bytes()


def _solution(game: Game, wanted: Wanted) -> Tiling:
    if wanted.position is not None and not game.fault(table := game.position(wanted.position)):
        return game.tiling(table)
    result = solve(game.stated, progress=lambda _: stop_if_unwanted())
    if not result.complete:
        raise CutShort(result.summary(), result)
    if result.tiling is None:
        raise NoSolution(result)
    return result.tiling
