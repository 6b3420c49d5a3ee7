"""A flat tiling puzzle on the page. Positions list the pieces on the board, the latest last."""

from functools import cached_property

import numpy as np

from tilewright.errors import WrongTiling, quoted
from tilewright.play import outlines
from tilewright.play.game import Game, Json
from tilewright.puzzle.lattice.puzzle import LatticePuzzle
from tilewright.puzzle.saved.saved_json import read_tables
from tilewright.tasks.hints.shapes import Hear, Hints, Route

_MEASURES = {
    "max-area": "Area covered",
    "max-value": "Value",
    "min-pieces": "Pieces used",
    "min-cost": "Cost",
}


class FlatGame(Game[LatticePuzzle]):
    @cached_property
    def _hints(self) -> Hints:
        return Hints(self.model)

    @cached_property
    def _fixed(self) -> np.ndarray:
        puzzle = self.puzzle
        rows = [(k, 0, *puzzle.position(k)) for k, piece in enumerate(puzzle.pieces) if piece.fixed]
        return np.array(rows, dtype=np.int64).reshape(-1, 2 + len(puzzle.axes))

    def description(self) -> Json:
        pieces = [outlines.piece(self.puzzle, k) for k in range(len(self.puzzle.pieces))]
        return {"kind": "flat", "pieces": pieces} | outlines.board(self.puzzle)

    def checked(self, table: np.ndarray) -> np.ndarray:
        puzzle = self.puzzle
        if (puzzle.looks.look[table[:, 0], table[:, 1]] < 0).any():
            raise WrongTiling("a piece lies in a way that it may not")
        table = np.concatenate([self._fixed, table[~puzzle.pinned[table[:, 0]]]])
        for row in table if len(puzzle.surface.joins) else ():
            row[2:] = puzzle.surface.home(puzzle.orientations[row[0]][row[1]], row[2:])
        used = np.bincount(table[:, 0], minlength=len(puzzle.pieces))
        for piece in np.flatnonzero(used > puzzle.counts[:, 1])[:1]:
            raise WrongTiling(f"piece {quoted(puzzle.names[piece])} is used too often")
        if sum(puzzle.drawn[piece].size for piece in table[:, 0]) > 10 * puzzle.figure.size + 10**5:
            raise WrongTiling("the pieces would cover the region many times over")
        return table

    def start(self, how: str, hear: Hear) -> Json:
        table, chance = self._fixed, self._chance
        tray = [[piece, 0] for piece in range(len(self.puzzle.pieces))]
        if how in ("shuffled", "nearly"):
            tray = [[k, chance.randrange(len(self.puzzle.orientations[k]))] for k, _ in tray]
            chance.shuffle(tray)
        if how in ("nearly", "solved"):
            loose = self._route(table, hear).place
            missing = min(len(loose), 1 + (len(loose) > 3)) if how == "nearly" else 0
            kept = sorted(chance.sample(range(len(loose)), len(loose) - missing))
            table = np.concatenate([table, loose[kept]])
        return {"position": table.tolist(), "tray": tray}

    def judge(self, table: np.ndarray) -> Json:
        puzzle = self.puzzle
        placed = [puzzle.orientations[row[0]][row[1]].at(row[2:]) for row in table]
        cells = np.concatenate([puzzle.cells[:0], *placed])
        home = puzzle.surface.find(cells)
        cells = np.where(home[:, None] < 0, cells, puzzle.cells[home])
        cells, covers = np.unique(cells, axis=0, return_counts=True)
        numbers = puzzle.figure.index.find(cells)
        overlap, outside = cells[covers > 1], cells[numbers < 0]
        counted = puzzle.required if puzzle.required.any() else ~puzzle.required
        share = float(counted[numbers[numbers >= 0]].sum() / counted.sum())
        solved, text = False, f"{int(100 * share)}% of the region is covered."
        if len(overlap) or len(outside):
            text = "Pieces overlap." if len(overlap) else "A piece sticks out of the region."
        elif not (fault := self.fault(table)):
            solved, text = self._scored(table)
        elif share == 1:
            text = f"The region is covered, but {fault}."
        elif puzzle.is_marked:
            try:
                puzzle.tiling(table, partial=True)
            except WrongTiling as clash:
                text = f"{text} But {clash}."
        marks = self._marks(np.unique(np.concatenate([overlap, outside]), axis=0))
        return {"solved": solved, "text": text, "share": share, "marks": marks}

    def _marks(self, cells: np.ndarray) -> str:
        return outlines.cells_path(self.puzzle.frame.lattice, cells)

    def _scored(self, table: np.ndarray) -> tuple[bool, str]:
        """Of a tiling. Under a goal with an objective it wins once it is known to be the best."""
        model = self._model
        tiling = model.tiling(model.columns(table)) if model else self.puzzle.tiling(table)
        if (value := tiling.objective) is None:
            return True, "Every piece fits."
        text = f"{_MEASURES[(model or self.puzzle).goal]}: {value}."
        if (optimum := self._hints.optimum) is None:
            return False, f"{text} A hint tells whether that is the best."
        return value == optimum, f"{text} The best is {optimum}."

    def _route(self, table: np.ndarray, hear: Hear) -> Route:
        if (route := self._hints.route(table, hear)) is None:
            raise self._no_solution(hear)
        return route

    def steps(self, table: np.ndarray, target: np.ndarray | None, hear: Hear) -> list[Json]:
        route = self._route(table, hear) if target is None else self._hints.route_to(table, target)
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
        return self._saved_json(self.puzzle, table, self.fault(table) is not None)

    def loaded(self, text: str) -> np.ndarray:
        return self.checked(next(read_tables(self.puzzle, text))[0])
