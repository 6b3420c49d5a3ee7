"""An edge puzzle on the page. Positions are arrangements in board order."""

import json
from functools import cached_property
from typing import Any

import numpy as np

from tilewright.draw.colours import NAMED
from tilewright.errors import WrongTiling, quoted
from tilewright.play import aims
from tilewright.play.game import Game, Json
from tilewright.puzzle.edges.layout import Layout
from tilewright.puzzle.edges.moves import Move, moves_to
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.edges.tile_list import blocks_of, tile_list
from tilewright.puzzle.saved.layouts import arrangement
from tilewright.puzzle.saved.saved_json import read_tables
from tilewright.tasks.hints.shapes import Hear
from tilewright.tasks.hints.tiles import EdgeHints

SCRAMBLES = 20
"""Tries at a position that is not solved; some puzzles have none."""


class EdgeGame(Game[EdgePuzzle]):
    @cached_property
    def _hints(self) -> EdgeHints:
        return EdgeHints(self.model)

    def remember(self, solution: Any) -> None:
        self._hints.remember(solution)

    def description(self) -> Json:
        puzzle = self.puzzle
        tiles = [
            {"name": t.name, "sides": t.sides, "fixed": t.fixed, "turns": t.may_turn}
            for t in puzzle.tiles
        ]
        labels = {
            label: {"pair": pair, "half": self._half(label), "colour": NAMED.get(label.casefold())}
            for label, pair in puzzle.pairs.items()
        }
        rules = [
            "Swap and turn the tiles.",
            aims.matching(puzzle),
            "A black bar marks sides that do not match yet.",
        ]
        size = {"rows": puzzle.rows, "columns": puzzle.columns}
        return {"kind": "edges", **size, "tiles": tiles, "labels": labels, "rules": rules}

    def _half(self, label: str) -> str:
        partner = self.puzzle.partner(label)
        if label == self.puzzle.border:
            return "border"
        return "either" if partner == label else "head" if label < partner else "tail"

    def checked(self, table: np.ndarray) -> np.ndarray:
        puzzle = self.puzzle
        position = table[np.lexsort((table[:, 2], table[:, 3]))]
        if not np.array_equal(position[:, 2:], puzzle.given[:, 2:]):
            raise WrongTiling("each place must have one tile")
        for tile in np.setdiff1d(puzzle.given[:, 0], position[:, 0]).tolist():
            raise WrongTiling(f"tile {quoted(puzzle.names[tile])} is missing")
        for tile in np.flatnonzero(puzzle.pinned & (position[:, 0] != puzzle.given[:, 0])).tolist():
            raise WrongTiling(f"tile {quoted(puzzle.names[tile])} is fixed, but has been moved")
        self.table_of(position)  # refuses a tile that is turned, though it may not be
        return position

    def table_of(self, position: np.ndarray) -> np.ndarray:
        return self.puzzle.table_of(position)

    def position_of(self, tiling: Layout) -> np.ndarray:
        return tiling.arrangement

    @property
    def _ways(self) -> int:
        return 4

    def _mismatched(self, position: np.ndarray) -> np.ndarray:
        """By place and side, whether its label fails its neighbour's or the border's."""
        puzzle = self.puzzle
        shown = [puzzle.tiles[tile].shows(turns) for tile, turns in position[:, :2].tolist()]
        wrong = np.zeros((len(shown), 4), dtype=bool)
        for (place, side), other in np.ndenumerate(puzzle.surface.across):
            label = shown[place][side]
            if other < 0:
                wrong[place, side] = puzzle.border not in (None, label)
            else:
                wrong[place, side] = puzzle.partner(label) != shown[other][side - 2]
        return wrong

    def start(self, how: str, hear: Hear) -> Json:
        table = origin = self.puzzle.given
        if how in ("nearly", "solved"):
            if not (solutions := self._hints.solutions(hear)):
                raise self._no_solution(hear)
            table = origin = self._chance.choice(solutions).arrangement
        for _ in range(SCRAMBLES if how in ("nearly", "shuffled") else 0):
            table = self._shuffled(origin) if how == "shuffled" else self._nudged(origin)
            if self.fault(table):
                break
        return {"position": table.tolist()}

    def _shuffled(self, origin: np.ndarray) -> np.ndarray:
        table, loose = origin.copy(), np.flatnonzero(~self.puzzle.pinned).tolist()
        table[loose, :2] = origin[self._chance.sample(loose, len(loose)), :2]
        for place in self._turnable(table):
            table[place, 1] = self._chance.randrange(4)
        return table

    def _nudged(self, origin: np.ndarray) -> np.ndarray:
        """One swap and one click away."""
        table, loose = origin.copy(), np.flatnonzero(~self.puzzle.pinned).tolist()
        pair = self._chance.sample(loose, min(2, len(loose)))
        table[pair, :2] = origin[pair[::-1], :2]
        if turnable := self._turnable(table):
            place = self._chance.choice(turnable)
            table[place, 1] = (table[place, 1] - 1) % 4
        return table

    def _turnable(self, table: np.ndarray) -> list[int]:
        return [place for place, tile in enumerate(table[:, 0]) if self.puzzle.tiles[tile].may_turn]

    def judge(self, table: np.ndarray) -> Json:
        rows, columns = self.puzzle.rows, self.puzzle.columns
        wrong, fault = self._mismatched(table), self.fault(table)
        sides = wrong.reshape(rows, columns, 4)
        inner = np.concatenate([sides[:, 1:, 3].ravel(), sides[1:, :, 0].ravel()])
        text = f"{np.sum(~inner)} of {len(inner)} edges match."
        if outer := wrong.sum() - 2 * inner.sum():
            text += f" The border is wrong on {outer} side{'s' * (int(outer) > 1)}."
        elif fault and not wrong.any():
            text = f"Every edge matches, but {fault}."
        share = float(np.mean(~inner)) if len(inner) else 1.0
        return {"solved": not fault, "text": text, "share": share, "wrong": wrong.tolist()}

    def steps(self, table: np.ndarray, target: np.ndarray | None, hear: Hear) -> list[Json]:
        if target is not None:
            return list(map(self._step, moves_to(self.puzzle.tiling(self.table_of(target)), table)))
        if (moves := self._hints.moves(table, hear)) is None:
            raise self._no_solution(hear)
        return list(map(self._step, moves))

    def _step(self, move: Move) -> Json:
        places = list(filter(None, move))
        numbers = [row * self.puzzle.columns + column for row, column in places]
        names = [f"row {row + 1}, column {column + 1}" for row, column in places]
        if move.other:
            return {"swap": numbers, "text": f"Swap {names[0]} with {names[1]}."}
        return {"turn": numbers[0], "text": f"Turn the tile in {names[0]}."}

    def saved(self, table: np.ndarray) -> Json:
        tiles = [self.puzzle.tiles[tile].turned(turns) for tile, turns in table[:, :2].tolist()]
        text = f"{tile_list(self.puzzle, tiles)}\n# puzzle: {json.dumps(self.puzzle.name)}\n"
        return {"name": f"{self.file_stem}.txt", "text": text}

    def loaded(self, text: str) -> np.ndarray:
        if not text.lstrip().startswith("{"):
            saved = blocks_of(text, self.puzzle)[0]
            return self.checked(arrangement(self.puzzle, saved))
        return self.checked(self.puzzle.arrangement(next(read_tables(self.puzzle, text))[0]))
