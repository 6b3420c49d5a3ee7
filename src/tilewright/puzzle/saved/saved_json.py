"""Tilings in tilewright's own JSON, written and read."""

from collections.abc import Iterator

import msgspec
import numpy as np

from tilewright.errors import InputError, WrongTiling, about, printable, quoted
from tilewright.puzzle.protocol import AnyPuzzle, AnyTiling, SavedPlacement

FORMAT = 1


class _Tiling(msgspec.Struct):
    placements: list[SavedPlacement] | None = None
    options: list[int] | None = None
    partial: bool = False

    def __post_init__(self) -> None:
        if (self.placements is None) == (self.options is None):
            raise ValueError("a tiling has either placements or options")


class _Saved(msgspec.Struct):
    tilings: list[_Tiling]
    format: int = FORMAT


def tiling_json(tiling: AnyTiling) -> str:
    return table_json(tiling.puzzle, tiling.table, tiling.partial)


def table_json(puzzle: AnyPuzzle, table: np.ndarray, partial: bool) -> str:
    return "{" + puzzle.chosen_json(table) + ', "partial": true' * partial + "}"


def read_tilings(puzzle: AnyPuzzle, text: str) -> Iterator[AnyTiling]:
    for place, (table, partial) in enumerate(read_tables(puzzle, text), 1):
        with about(f"tiling {place}"):
            if partial:
                puzzle.tiling(table, partial)
                raise WrongTiling(f"it is partial, though its {len(table)} pieces fit")
            tiling = puzzle.tiling(table)
        yield tiling


def read_tables(puzzle: AnyPuzzle, text: str) -> Iterator[tuple[np.ndarray, bool]]:
    """Each saved set of placements, not yet verified, and whether it is marked as partial."""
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
        yield table, tiling.partial
