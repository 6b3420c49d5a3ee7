"""A puzzle and the size of its model, without solving."""

import json
from pathlib import Path
from typing import Any

from tilewright.draw import making, picture
from tilewright.draw.parts import Size
from tilewright.draw.text import puzzle_text
from tilewright.errors import InputError, about, printable
from tilewright.files import StrPath, writing
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.puzzle.saved.saved_json import FORMAT
from tilewright.puzzle.writer import puzzle_file
from tilewright.tasks.catalogue.sources import built, puzzle_of


def facts(model: PuzzleModel) -> dict[str, Any]:
    puzzle = model.puzzle
    found = {
        "puzzle": puzzle.name,
        "source": puzzle.source,
        "lattice": puzzle.lattice,
        "goal": model.goal,
        "cells": len(model.cells),
        "pieces": len(puzzle.names),
        "variables": model.variables,
        "constraints": model.constraints,
        "nonzeros": model.nonzeros,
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
    lines = [puzzle_text(model.puzzle), "", printable(size.format(**facts(model)))]
    return "\n".join(lines + [printable(model.puzzle.source)] * bool(model.puzzle.source))


def save(found: AnyPuzzle | PuzzleModel, path: StrPath, size: Size | None = None) -> None:
    suffix = Path(path).suffix.lower()
    if size:
        making.make(puzzle_of(found), path, size)
    elif picture.is_picture(path):
        picture.save_scene(picture.puzzle_scene(puzzle_of(found)), path)
    elif suffix in (".txt", ".json"):
        model = built(found)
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
    if isinstance(found, PuzzleModel) and found.digest != built(found.puzzle).digest:
        raise InputError(
            "a puzzle file cannot hold the constraints or costs added to a model; "
            "state them as rules, or export the model"
        )
    return puzzle_of(found)
