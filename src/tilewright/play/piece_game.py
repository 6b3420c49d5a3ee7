"""Games in which pieces are taken from a tray. Positions list those on the board, latest last."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from tilewright.errors import quoted
from tilewright.play.game import Game, Json, Kind
from tilewright.puzzle.saved.saved_json import read_tables
from tilewright.tasks.hints.shapes import Hear, Hints, Route

_MEASURES = {
    "max-area": "Area covered",
    "max-value": "Value",
    "min-pieces": "Pieces used",
    "min-cost": "Cost",
}


class PieceGame(Game[Kind]):
    @cached_property
    def _hints(self) -> Hints:
        return Hints(self.model)

    @property
    @abstractmethod
    def _fixed(self) -> np.ndarray:
        """The position in which only the fixed pieces are placed."""

    @abstractmethod
    def _any_orientation(self, piece: int) -> int:
        """One by chance, for a shuffled tray."""

    def start(self, how: str, hear: Hear) -> Json:
        table, chance = self._fixed, self._chance
        tray = [[piece, 0] for piece in range(len(self.puzzle.names))]
        if how in ("shuffled", "nearly"):
            tray = [[k, self._any_orientation(k)] for k, _ in tray]
            chance.shuffle(tray)
        if how in ("nearly", "solved"):
            loose = self._route(table, hear).place
            missing = min(len(loose), 1 + (len(loose) > 3)) if how == "nearly" else 0
            kept = sorted(chance.sample(range(len(loose)), len(loose) - missing))
            table = np.concatenate([table, loose[kept]])
        return {"position": table.tolist(), "tray": tray}

    def _scored(self, position: np.ndarray) -> tuple[bool, str]:
        """Of a tiling. Under a goal with an objective it wins once it is known to be the best."""
        model, table = self._model, self.table_of(position)
        tiling = model.tiling(model.columns(table)) if model else self.puzzle.tiling(table)
        if (value := tiling.objective) is None:
            return True, "Every piece fits."
        text = f"{_MEASURES[(model or self.puzzle).goal]}: {value}."
        if (optimum := self._hints.optimum) is None:
            return False, f"{text} A hint tells whether that is the best."
        return value == optimum, f"{text} The best is {optimum}."

    def _route(self, position: np.ndarray, hear: Hear, target: np.ndarray | None = None) -> Route:
        """To the target, or else to a tiling that is near."""
        if target is None:
            route = self._hints.route(self.table_of(position), hear)
        else:
            route = self._hints.route_to(self.table_of(position), self.table_of(target))
        if route is None:
            raise self._no_solution(hear)
        return Route(*map(self._rows_of, route))

    def _rows_of(self, table: np.ndarray) -> np.ndarray:
        """The puzzle's own placements as the page has them: the reverse of `table_of`."""
        return table

    def position_of(self, tiling: Any) -> np.ndarray:
        return self._rows_of(tiling.table)

    def steps(self, table: np.ndarray, target: np.ndarray | None, hear: Hear) -> list[Json]:
        route = self._route(table, hear, target)
        names = self.puzzle.names
        steps: list[Json] = [
            {"place": row, "text": f"Put {quoted(names[row[0]])} where it is marked."}
            for row in route.place.tolist()
        ]
        if not (wrong := route.remove.tolist()):
            return steps
        one = len(wrong) == 1
        text = f"Take back {quoted(names[wrong[0][0]]) if one else f'{len(wrong)} marked pieces'}"
        if target is None:
            text += f": {'it' if one else 'they'} cannot stay there"
            text += " with the rest" if len(table) > len(wrong) else ""
        return [{"remove": wrong, "text": f"{text}."}, *steps]

    def saved(self, table: np.ndarray) -> Json:
        return self._saved_json(self.puzzle, self.table_of(table), self.fault(table) is not None)

    def loaded(self, text: str) -> np.ndarray:
        return self.checked(self._rows_of(next(read_tables(self.puzzle, text))[0]))
