"""A worksheet: several puzzles to a page, with the answers on other pages."""

import os
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path

from tilewright.draw import picture, render
from tilewright.draw.worksheet import Entry, pages, question
from tilewright.errors import CutShort, InputError, about
from tilewright.files import StrPath, require_writable, writing
from tilewright.tasks.catalogue.sources import Source, puzzle_of, resolve, title
from tilewright.tasks.save import NUMBER
from tilewright.tasks.solve.calls import solve

MOST_ON_A_PAGE = 48


def worksheet(
    puzzles: Sequence[Source],
    path: StrPath,
    *,
    per_page: int = 6,
    time_limit: float | None = None,
) -> None:
    """Write pages of numbered silhouettes, and then pages with a tiling of each.

    Args:
        puzzles: Files, catalogue names or puzzles. Each must have a tiling.
        path: A .pdf file; or an .svg or .png file with `{n}` in its name for the page's number.
        per_page: How many puzzles a page holds.
        time_limit: The most seconds for each puzzle.

    Example:
        >>> figures = [f"tangram:figure={name}" for name in ("fir", "swan")]
        >>> tw.worksheet(figures, "tangrams.pdf")  # doctest: +SKIP
    """
    is_numbered = NUMBER in os.fspath(path) and picture.is_picture(path)
    if not is_numbered and Path(path).suffix.lower() != ".pdf":
        raise InputError(f"{path}: write .pdf, or .svg or .png with {NUMBER} for the page's number")
    if not (isinstance(per_page, Integral) and 1 <= per_page <= MOST_ON_A_PAGE):
        raise InputError(f"a page holds from 1 to {MOST_ON_A_PAGE} puzzles, not {per_page!r}")
    sources = list(puzzles) if isinstance(puzzles, list | tuple) else [puzzles]
    if not sources:
        raise InputError("a worksheet needs at least one puzzle")
    found = [resolve(source) for source in sources]
    require_writable(path)
    questions, answers = [], []
    for number, (source, puzzle) in enumerate(zip(sources, found, strict=True), 1):
        with about(title(source)):
            asked = question(puzzle_of(puzzle), f"{number}. {puzzle.name}")
        result = solve(puzzle, time_limit=time_limit)
        if not result.complete:
            raise CutShort(result.summary(), result)
        if result.tiling is None:
            raise InputError(f"{result.summary()}; leave it out of the worksheet")
        questions.append(asked)
        answers.append(Entry(picture.tiling_scene(result.tiling), asked.caption, asked.area))
    sheets = pages("Puzzles", questions, per_page) + pages("Answers", answers, per_page)
    if is_numbered:
        for number, sheet in enumerate(sheets, 1):
            picture.save_scene(sheet, os.fspath(path).replace(NUMBER, str(number)))
    else:
        data = render.to_pdf_pages(sheets)
        with writing(path) as file:
            file.write(data)
