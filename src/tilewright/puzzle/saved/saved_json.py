"""Tilings in tilewright's own JSON, written and read."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from tilewright.errors import InputError, WrongTiling, about, printable, quoted
from tilewright.puzzle.protocol import AnyPuzzle, SavedPlacement, Tiling

FORMAT = 1


class _Tiling(msgspec.Struct):
    placements: list[SavedPlacement] | None = None
    options: list[int] | None = None
    partial: bool = False
    values: dict[str, float | list[float]] = {}

    def __post_init__(self) -> None:
        if (self.placements is None) == (self.options is None):
            raise ValueError("a tiling has either placements or options")


class _Saved(msgspec.Struct):
    tilings: list[_Tiling]
    format: int = FORMAT


class SavedTiling(NamedTuple):
    """As the file has it, and not yet verified."""

    table: np.ndarray
    partial: bool
    values: Mapping[str, Any]


def tiling_json(tiling: Tiling) -> str:
    return table_json(tiling.puzzle, tiling.table, tiling.partial, tiling.values)


def table_json(
    puzzle: AnyPuzzle, table: np.ndarray, partial: bool, values: Mapping[str, Any] | None = None
) -> str:
    members = [puzzle.chosen_json(table)]
    if partial:
        members.append('"partial": true')
    if values:
        members.append(f'"values": {json.dumps(plain_values(values))}')
    return "{" + ", ".join(members) + "}"


def plain_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """With lists in place of arrays."""
    return {name: np.asarray(value).tolist() for name, value in values.items()}


def read_tilings(puzzle: AnyPuzzle, text: str) -> Iterator[Tiling]:
    """Their `values` are as saved: only a model can verify those."""
    for place, (table, partial, values) in enumerate(read_tables(puzzle, text), 1):
        with about(f"tiling {place}"):
            if partial:
                puzzle.tiling(table, partial)
                raise WrongTiling(f"it is partial, though its {len(table)} pieces fit")
            tiling = puzzle.tiling(table)
        yield replace(tiling, values=values) if values else tiling


def read_tables(puzzle: AnyPuzzle, text: str) -> Iterator[SavedTiling]:
    try:
        saved = msgspec.json.decode(text, type=_Saved)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"is cut off, or is not a saved tiling: {printable(str(error))}") from None
    if saved.format > FORMAT:
        raise InputError(f"has format {saved.format}; upgrade tilewright to read it")
    if not saved.tilings:
        raise InputError("holds no tiling")
    numbers = {name: number for number, name in enumerate(puzzle.names)}
    rows: dict[SavedPlacement, list[int]] = {}
    for place, tiling in enumerate(saved.tilings, 1):
        with about(f"tiling {place}"):
            placements = tiling.placements or [
                SavedPlacement("option", option=option) for option in tiling.options or ()
            ]
            for placed in (each for each in placements if each not in rows):
                if placed.piece not in numbers:
                    raise WrongTiling(f"the puzzle has no piece {quoted(placed.piece)}")
                with about(f"piece {quoted(placed.piece)}"):
                    rows[placed] = puzzle.restored(numbers[placed.piece], placed)
            table = np.array([rows[each] for each in placements], dtype=np.int64)
            table = table.reshape(-1, 2 + len(puzzle.axes))
        yield SavedTiling(table, tiling.partial, tiling.values)
