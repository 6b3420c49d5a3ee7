"""A puzzle and the size of its model, without solving."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from tilewright.draw import making, picture
from tilewright.draw.parts import Size
from tilewright.draw.text import puzzle_text
from tilewright.errors import InputError, TooLarge, about, printable
from tilewright.files import StrPath, writing
from tilewright.limits import limit, with_limits
from tilewright.model.packing import BoxGeometry
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.puzzle.saved.saved_json import FORMAT
from tilewright.puzzle.writer import puzzle_file
from tilewright.tasks.catalogue.sources import built, model_of, puzzle_of

MOST_NONZEROS_OF_BOXES = 10_000_000


def sized(model: PuzzleModel) -> PuzzleModel:
    """With its matrix, unless that means solving the puzzle, or it is large and not needed."""
    if isinstance(model.geometry, BoxGeometry):
        most = min(limit("max_nonzeros"), MOST_NONZEROS_OF_BOXES)
        with suppress(TooLarge), with_limits(max_nonzeros=most):
            built(model)
        return model
    return model if model.geometry and model.geometry.columns_need_search else built(model)


def facts(model: PuzzleModel) -> dict[str, Any]:
    """The model's sizes are None if its matrix is not built."""
    puzzle, is_built = model.puzzle, model.encoder.is_made
    found: dict[str, Any] = {
        "puzzle": puzzle.name,
        "source": puzzle.source,
        "lattice": puzzle.lattice,
        "goal": model.goal,
        "cells": len(model.cells) if is_built else None,
        "pieces": len(puzzle.names),
        "variables": model.all_variables if is_built else None,
        "constraints": model.constraints if is_built else None,
        "nonzeros": model.nonzeros if is_built else None,
    }
    if puzzle.cell_size is not None:
        found["area_lost"] = puzzle.area_lost
    return found


def as_json(model: PuzzleModel) -> str:
    return json.dumps({"format": FORMAT} | facts(model))


def as_text(model: PuzzleModel) -> str:
    size = (
        "{puzzle}: {lattice}, goal {goal}, {cells:,} cells, {pieces:,} pieces; "
        "{variables:,} variables, {constraints:,} constraints, {nonzeros:,} non-zeros"
    )
    if not model.encoder.is_made:
        size = "{puzzle}: {lattice}, goal {goal}, {pieces:,} pieces; `export` builds its model"
    lines = [puzzle_text(model.puzzle), "", printable(size.format(**facts(model)))]
    return "\n".join(lines + ([printable(model.puzzle.source)] if model.puzzle.source else []))


def save(found: AnyPuzzle | PuzzleModel, path: StrPath, size: Size | None = None) -> None:
    suffix = Path(path).suffix.lower()
    if size:
        making.make(puzzle_of(found), path, size)
    elif picture.is_picture(path):
        picture.save_scene(picture.puzzle_scene(puzzle_of(found)), path)
    elif suffix in (".txt", ".json"):
        model = sized(model_of(found))
        with writing(path) as file:
            file.write(f"{as_json(model) if suffix == '.json' else as_text(model)}\n".encode())
    elif suffix == ".toml":
        with about(path):
            text = puzzle_file(as_puzzle(found))
        with writing(path) as file:
            file.write(text.encode())
    else:
        raise InputError(
            f"{path}: the name must end in .svg, .png, .pdf, .dxf, .stl, .toml, .json or .txt"
        )


def as_puzzle(found: AnyPuzzle | PuzzleModel) -> AnyPuzzle:
    # Nothing can have been added to a model whose matrix was never built.
    is_built = isinstance(found, PuzzleModel) and found.encoder.is_made
    if is_built and model_of(found).digest != built(puzzle_of(found)).digest:
        raise InputError(
            "a puzzle file cannot hold the constraints or costs added to a model; "
            "state them as rules, or export the model"
        )
    return puzzle_of(found)
