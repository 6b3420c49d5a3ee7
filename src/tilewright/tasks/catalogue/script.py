"""PuzzleModel scripts: Python files that define `puzzle(**parameters)`. Loading one runs it."""

import inspect
import re
import runpy
import sys
import traceback
import types
import typing
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import Any

import msgspec

from tilewright.errors import InputError, TilewrightError, choose, printable, quoted
from tilewright.files import reading
from tilewright.inputs import note_input, watching
from tilewright.puzzle.model import PuzzleModel
from tilewright.puzzle.protocol import AnyPuzzle

_LEADING_ZEROS = re.compile(r"(?<![\w.])0+(?=\d)")
_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "a word"}


class Script:
    def __init__(self, path: Path, name: str = "") -> None:
        self._path = path
        note_input(path)
        with reading(name or path):
            path.stat()
            with self._running():
                names = runpy.run_path(str(path), run_name="model_script")
            if not callable(names.get("puzzle")):
                raise InputError("a model script must define the function puzzle()")
        self._names = names
        self._function = names["puzzle"]
        self.about = (names["__doc__"] or "").strip().partition("\n")[0]
        every = inspect.signature(self._function).parameters.values()
        self.defaults = {
            p.name: p.default
            for p in every
            if p.kind < p.VAR_KEYWORD and p.kind != p.VAR_POSITIONAL
        }
        self._open = any(p.kind == p.VAR_KEYWORD for p in every)

    def call(self, function: str, /, **parameters: object) -> Any:
        """What another function of the script returns, or None if the script has no such one."""
        if function not in self._names:
            return None
        with self._running():
            return self._names[function](**parameters)

    def values(self, given: Mapping[str, object]) -> dict[str, object]:
        """The parameters under their own names, with typed text converted."""
        values = {}
        for key, value in given.items():
            name = key if self._open else choose("parameter", key, self.defaults)
            values[name] = self._converted(name, value) if isinstance(value, str) else value
        return values

    def puzzle(self, given: Mapping[str, object], seed: int | None) -> AnyPuzzle | PuzzleModel:
        values = self.values(given)
        if seed is not None and "seed" in self.defaults:
            values.setdefault("seed", seed)
        with self._running():
            made = self._function(**values)
        if not isinstance(made, AnyPuzzle | PuzzleModel):
            raise InputError(
                f"puzzle() must return a Puzzle or a PuzzleModel, not {type(made).__name__}"
            )
        if made.name != "puzzle":
            return made
        name = self._path.stem.replace("_", "-") + "".join(
            f":{k}={spelled(v)}" for k, v in values.items()
        )
        if isinstance(made, PuzzleModel):
            return replace(made, puzzle=replace(made.puzzle, name=name))
        return replace(made, name=name)

    def _converted(self, name: str, text: str) -> object:
        """Typed text as the parameter's annotation, or else its default, says."""
        default = self.defaults.get(name)
        with self._running():
            kind: Any = typing.get_type_hints(self._function).get(name)
        if kind is None:
            kind = str if default in (None, inspect.Parameter.empty) else type(default)
        # The text as typed comes first, so that a word such as 007 keeps its zeros.
        for spelling in text.strip(), _LEADING_ZEROS.sub("", text.strip()):
            parts = [part.strip() for part in spelling.strip("()[] ").split(",")]
            for value in spelling, parts:
                try:
                    return msgspec.convert(value, kind, strict=False)
                except (msgspec.ValidationError, TypeError):
                    continue
        raise InputError(f"parameter {name}: {quoted(text)} is not {_in_words(kind)}")

    @contextmanager
    def _running(self) -> Iterator[None]:
        """A fault in the user's code becomes one line; what it prints stays out of results."""
        ours = self._path.parent == Path(str(resources.files("tilewright.models")))
        try:
            with redirect_stdout(sys.stderr), nullcontext() if ours else watching():
                yield
        except TilewrightError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f"line {f.lineno}: " for f in frames if f.filename == str(self._path)]
            cause = printable(f"{type(error).__name__}: {error}")
            raise InputError("".join(lines[-1:]) + cause) from error


def _in_words(kind: Any) -> str:
    """What to type for a parameter with this annotation."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        return " or ".join(_in_words(part) for part in parts if part is not types.NoneType)
    if origin is typing.Literal:
        return f"one of {', '.join(map(spelled, parts))}"
    if origin in (tuple, list) and parts:
        any_length = origin is list or Ellipsis in parts
        items = "whole numbers" if set(parts) <= {int, Ellipsis} else "values"
        return f"{'a list of' if any_length else len(parts)} {items}, separated by commas"
    return _KINDS.get(kind) or f"of type {getattr(kind, '__name__', kind)}"


def spelled(value: object) -> str:
    """A parameter's value as it is typed."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
