"""A puzzle as a puzzle file. Read back, it has the same model, column for column."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from tilewright.puzzle.protocol import AnyPuzzle

Table = dict[str, Any]
DEFAULTS: Table = {
    "source": "",
    "goal": "cover",
    "match": "case",
    "symmetry": [],
    "wrap": [],
    "rules": [],
    "coloured": False,
    "overhang": False,
    "lies_on": {},
    "rule": "inside",
    "cost": 1,
    "fixed": False,
    "turns": 0,
}


def puzzle_file(puzzle: AnyPuzzle) -> str:
    """The text of a puzzle file that states this puzzle, and needs no other file."""
    import tomlkit

    return tomlkit.dumps(stated(puzzle.file_table()))


def fields(of: object, keys: str) -> Table:
    return {key: getattr(of, key) for key in keys.split()}


def stated(table: Table) -> Table:
    """Without what goes without saying."""
    given = {key: _plain(value) for key, value in table.items() if value is not None}
    return {key: value for key, value in given.items() if value != DEFAULTS.get(key)}


def _plain(value: Any) -> Any:
    match value:
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case str() | bool():
            return value
        case Integral():
            return int(value)
        case Real():
            return int(float(value)) if value % 1 == 0 else float(value)
        case Mapping():
            return {str(key): _plain(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
    return str(value)
