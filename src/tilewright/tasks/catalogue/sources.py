"""Finding a puzzle: by its file, or by name and parameters in `shapes/` and `models/`."""

import os
import re
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from typing import Any

from tilewright.errors import InputError, about, choose
from tilewright.files import StrPath, read_text
from tilewright.inputs import guarding, origins, remember
from tilewright.puzzle.file import read_puzzle
from tilewright.puzzle.goals import GOALS
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle
from tilewright.puzzle.tables import parse_toml
from tilewright.tasks.catalogue.script import Script

Source = StrPath | AnyPuzzle | PuzzleModel
"""A file, a catalogue name with parameters, a puzzle or a model."""
Model = PuzzleModel
"""Its public name. Users never meet a model without its puzzle."""

SUFFIXES = (".toml", ".txt", ".py", ".dlx", ".dlx.gz", ".xmpuzzle")


@dataclass(frozen=True)
class Entry:
    name: str
    path: Path

    @property
    def parameters(self) -> dict[str, object]:
        """Their defaults, by name."""
        return Script(self.path).defaults if self.path.suffix == ".py" else {}

    @property
    def about(self) -> str:
        if self.path.suffix == ".py":
            return Script(self.path).about
        text = read_text(self.path)
        title = text.partition("\n")[0]
        return title.lstrip("# ") if title.startswith("#") else parse_toml(text).get("source", "")


def catalogue() -> dict[str, Entry]:
    """The puzzles that come with tilewright, by name. Each has `about`, `parameters` and `path`.

    Example:
        >>> tw.catalogue()["dominoes"].parameters["width"]
        8
    """
    found = {}
    for package in "tilewright.shapes", "tilewright.models":
        for path in Path(str(resources.files(package))).iterdir():
            if path.suffix in SUFFIXES and not path.name.startswith("_"):
                name = path.stem.replace("_", "-")
                found[name] = Entry(name, path)
    return dict(sorted(found.items()))


def load(source: StrPath, **parameters: object) -> AnyPuzzle | PuzzleModel:
    """The puzzle in a file or in the catalogue. A model script may give a model instead.

    Args:
        source: A file, or a catalogue name. Parameters may follow, as in "pentominoes:width=20".
        **parameters: More of a model script's parameters.

    Example:
        >>> tw.load("pentominoes:width=20", height=3).names[:3]
        ['F', 'I', 'L']
    """
    return _load(os.fspath(source), parameters, seed=None)


def _load(spec: str, given: dict[str, object], seed: int | None) -> AnyPuzzle | PuzzleModel:
    with guarding() as files:
        found = _read(spec, given, seed)
    remember(puzzle_of(found), files.inputs.values())
    return found


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    """The file or name in `dominoes:width=6`, and the parameters after it."""
    if os.path.isfile(spec):  # noqa: PTH113  (Path raises if the name is too long)
        return spec, {}
    name, *pairs = re.split(r":(?=[^:/\\]*(?:=|:|$))", spec)
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"{name}: write the parameter {pair!r} as name=value")
    return name, dict(pair.split("=", 1) for pair in pairs)


def _read(spec: str, given: dict[str, object], seed: int | None) -> AnyPuzzle | PuzzleModel:
    name, in_spec = split_spec(spec)
    path = Path(name)
    if not path.name.lower().endswith(SUFFIXES):
        if name.strip().lower() not in catalogue() and (path.suffix or len(path.parts) > 1):
            raise InputError(
                f"{name}: a puzzle file's name ends in .toml, .txt or .py, or in .dlx or .xmpuzzle"
            )
        path = catalogue()[choose("puzzle", name, catalogue())].path
    with about(name):
        typed = {**in_spec, **given}
        if typed and path.suffix.lower() not in (".py", ".xmpuzzle"):
            raise InputError("it takes no parameters")
        if path.suffix.lower() == ".xmpuzzle":
            typed = {choose("parameter", key, ["problem"]): value for key, value in typed.items()}
    if path.suffix.lower() != ".py":
        return read_puzzle(path, **typed)
    script = Script(path, name)
    with about(name):
        return script.puzzle(typed, seed)


def resolve(
    source: Source,
    goal: str | None = None,
    seed: int | None = None,
    parameters: dict[str, object] | None = None,
) -> AnyPuzzle | PuzzleModel:
    """The puzzle or model meant, under another goal if one is given.

    `parameters` go to a model script, and so does `seed` if it has such a parameter.
    """
    is_named = isinstance(source, str | os.PathLike)
    found = _load(title(source), parameters or {}, seed) if is_named else source
    if not isinstance(found, AnyPuzzle | PuzzleModel):
        raise InputError(
            f"expected a puzzle, a model, a name or a file, not {type(found).__name__}"
        )
    puzzle: Any = puzzle_of(found)
    if goal is None or choose("goal", goal, GOALS) == found.goal:
        return found
    with about(title(source)):
        puzzle = replace(puzzle, goal=goal)
    remember(puzzle, origins(found))
    if not isinstance(found, PuzzleModel):
        return puzzle
    model = PuzzleModel.of(puzzle)
    return replace(model, added=found.added, is_plain=model.is_plain and not found.added)


def puzzle_of(found: AnyPuzzle | PuzzleModel) -> AnyPuzzle:
    return found.puzzle if isinstance(found, PuzzleModel) else found


def title(source: Source) -> str:
    """What a message calls it."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else source.name


def build(source: Source, goal: str | None = None, seed: int | None = None) -> PuzzleModel:
    """The model of a puzzle: a binary variable for each placement, a row for each cell and piece.

    Args:
        source: A puzzle, a model, a file, or a catalogue name with parameters.
        goal: A goal in place of the puzzle's.
        seed: For a model script that takes a seed.

    Example:
        >>> tw.build("t")
        <Model 't': 148 variables, 220 constraints>
    """
    found = resolve(source, goal, seed)
    with about(title(source)):
        return built(found)


def model_of(found: AnyPuzzle | PuzzleModel) -> PuzzleModel:
    """Its matrix is built on first use."""
    return found if isinstance(found, PuzzleModel) else PuzzleModel.of(found)


def built(found: AnyPuzzle | PuzzleModel) -> PuzzleModel:
    """With its matrix, so that a model which is too large is refused here."""
    model = model_of(found)
    model.encoder.get()
    return model
