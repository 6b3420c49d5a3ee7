"""A flat tiling puzzle on the page."""

from functools import cached_property

import numpy as np

from tilewright.errors import WrongTiling, quoted
from tilewright.play import outlines
from tilewright.play.game import Json
from tilewright.play.piece_game import PieceGame
from tilewright.puzzle.lattice.puzzle import LatticePuzzle


class FlatGame(PieceGame[LatticePuzzle]):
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

    def _any_orientation(self, piece: int) -> int:
        return self._chance.randrange(len(self.puzzle.orientations[piece]))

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
