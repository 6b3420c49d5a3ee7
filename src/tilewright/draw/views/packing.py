"""Rectangles and boxes in real units: a panel for each sheet, with sizes and the waste."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from tilewright.draw import boxes
from tilewright.draw.challenge import beside_pieces
from tilewright.draw.colours import colour
from tilewright.draw.columns import in_columns
from tilewright.draw.scene import PAPER, Patch, Scene, arranged, rings
from tilewright.draw.views.view import AnyView, Form
from tilewright.errors import InputError, printable
from tilewright.puzzle.free.decimals import number_text, size_text
from tilewright.puzzle.free.packing import PackingPuzzle
from tilewright.puzzle.protocol import Tiling

MOST_LEVELS = 6
"""A crate is also shown from above at each height where boxes stand, if there are so few."""


class View(AnyView[PackingPuzzle]):
    plural = "rectangles and boxes in real units"

    def _by_sheet(self, table: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Each sheet's number and placements, from the lowest up."""
        table = table[np.lexsort(table[:, 2:].T)]
        sheets, firsts = np.unique(self.puzzle.sheets(table), return_index=True)
        yield from zip(sheets.tolist() or [0], np.split(table, firsts[1:]), strict=True)

    def _caption(self, sheet: int, table: np.ndarray) -> str:
        waste = max(0.0, 100 - 100 * self.puzzle.areas[table[:, 0]].sum() / self.puzzle.room)
        pieces = "1 piece" if len(table) == 1 else f"{len(table):,} pieces"
        words = f"{pieces}, waste {waste:.1f}%"
        return f"sheet {sheet}: {words}" if self.puzzle.many_sheets else words

    def scene(self, tiling: Tiling) -> Scene:
        height = self.puzzle.extent.max() / 30
        return arranged(
            [
                self._sheet_scene(table).captioned(self._caption(sheet, table), height)
                for sheet, table in self._by_sheet(tiling.table)
            ]
        )

    def _sheet_scene(self, table: np.ndarray) -> Scene:
        puzzle = self.puzzle
        if puzzle.is_flat:
            return self._from_above(table)
        placed = puzzle.boxes(table)
        views = [boxes.in_perspective(puzzle.corners, placed, *self._looks(table))]
        levels = np.unique(placed[:, 0, 2]).tolist()
        for z in levels if len(levels) <= MOST_LEVELS else []:
            layer = self._from_above(table[placed[:, 0, 2] == z])
            views.append(layer.captioned(f"z = {number_text(z)}", puzzle.extent.max() / 30))
        return arranged(views)

    def _looks(self, table: np.ndarray) -> tuple[list[str], list[str]]:
        """Each placement's colour and name. One piece alone is coloured by orientation."""
        names = self.puzzle.names
        numbers = table[:, 0 if len(names) > 1 else 1].tolist()
        shown = [names[piece] if len(names) > 1 else "" for piece in table[:, 0].tolist()]
        return list(map(colour, numbers)), shown

    def _from_above(self, table: np.ndarray) -> Scene:
        puzzle = self.puzzle
        sizes = list(map(size_text, puzzle.placed_sizes(table).tolist()))
        placed = boxes.from_above(
            puzzle.boxes(table), *self._looks(table), sizes, puzzle.extent.max() / 40
        )
        return Scene([Patch(rings(puzzle.outline), PAPER), *placed.patches], placed.labels)

    def challenge_scene(self, given: np.ndarray) -> Scene:
        puzzle = self.puzzle
        region = self._sheet_scene(given).captioned(
            size_text(puzzle.extent), puzzle.extent.max() / 30
        )
        return beside_pieces(region, puzzle, given, self._piece_scene)

    def _piece_scene(self, piece: int) -> Scene:
        puzzle = self.puzzle
        box = puzzle.boxes(np.array([[piece, 0, *[0] * len(puzzle.axes)]]))
        if puzzle.is_flat:
            size = size_text(box[0, 1])
            return boxes.from_above(box, [colour(piece)], [""], [size], puzzle.extent.max() / 30)
        return boxes.in_perspective(box[0], box, [colour(piece)], [puzzle.names[piece]])

    def plan(self, table: np.ndarray | None) -> dict[str, Scene]:
        if not self.puzzle.is_flat:
            raise InputError("boxes cannot be cut from a sheet; write .csv or .json")
        layers = {"region": Scene([Patch(rings(self.puzzle.outline), PAPER)], [])}
        for sheet, rows in self._by_sheet(self.puzzle.fixed_table() if table is None else table):
            ending = f"-{sheet}" if self.puzzle.many_sheets else ""
            scene = self._from_above(rows)
            layers[f"pieces{ending}"] = Scene(scene.patches[1:], [])
            layers[f"marks{ending}"] = Scene([], scene.labels)
        return layers

    def region_form(self) -> Form:
        raise InputError(f"{self.plural} have their own size; write .dxf without a cell or gap")

    def texts(self, tilings: Sequence[Tiling], style: str | None) -> list[str]:
        return [
            "\n".join(self._sheet_text(*sheet) for sheet in self._by_sheet(tiling.table))
            for tiling in tilings
        ]

    def _sheet_text(self, sheet: int, table: np.ndarray) -> str:
        puzzle = self.puzzle
        sizes, corners = puzzle.placed_sizes(table).tolist(), puzzle.boxes(table)[:, 0].tolist()
        rows = [
            [
                f"  {printable(puzzle.names[piece])}",
                size_text(size),
                f"at ({', '.join(map(number_text, corner))})",
                "turned" if orientation else "",
            ]
            for (piece, orientation), size, corner in zip(
                table[:, :2].tolist(), sizes, corners, strict=True
            )
        ]
        return "\n".join([self._caption(sheet, table), *in_columns(rows)])

    def puzzle_text(self) -> str:
        puzzle = self.puzzle
        is_whole = shapely.equals(puzzle.outline, puzzle.outline.envelope)
        words = [f"region {'' if is_whole else 'within '}{size_text(puzzle.extent)}"]
        for key in "spacing", "margin":
            if length := getattr(puzzle, key):
                words.append(f"{key} {number_text(length)}")
        as_drawn = np.column_stack([np.arange(len(puzzle.names)), 0 * puzzle.pinned])
        rows = [
            [f"  {printable(name)}", size_text(size), _copies(*count), "fixed" if fixed else ""]
            for name, size, count, fixed in zip(
                puzzle.names,
                puzzle.placed_sizes(as_drawn).tolist(),
                puzzle.counts.tolist(),
                puzzle.pinned,
                strict=True,
            )
        ]
        return "\n".join([", ".join(words), *in_columns(rows)])


def _copies(least: float, most: float) -> str:
    if most == np.inf:
        return f"× {least:.0f} or more" if least else "× any"
    return f"× {least:.0f}" if least == most else f"× {least:.0f} to {most:.0f}"
