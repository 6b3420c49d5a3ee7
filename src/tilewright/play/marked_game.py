"""An edge puzzle with flips, spare tiles or empty places, played as squares with marked sides."""

import numpy as np
from shapely.affinity import translate

from tilewright.errors import WrongTiling
from tilewright.geometry.notations import rectangle
from tilewright.geometry.words import from_word
from tilewright.play.flat_game import FlatGame
from tilewright.play.game import Json
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.edges.tile_list import blocks_of
from tilewright.puzzle.lattice.puzzle import LatticePuzzle
from tilewright.puzzle.piece import Piece
from tilewright.puzzle.protocol import Tiling
from tilewright.puzzle.saved.layouts import arrangement
from tilewright.puzzle.saved.saved_json import read_tables


class MarkedGame(FlatGame):
    """Its files are the edge puzzle's own."""

    def __init__(self, tiles: EdgePuzzle) -> None:
        self._tiles, pieces = tiles, []
        for tile, (_, _, column, row) in zip(tiles.tiles, tiles.given.tolist(), strict=True):
            square = translate(from_word("RULD"), column, tiles.rows - 1 - row)
            top, right, bottom, left = tile.shows()
            pieces.append(
                Piece(
                    square,
                    tile.name,
                    tile.count,
                    tile.moves,
                    fixed=tile.fixed,
                    sides=[bottom, right, top, left],
                )
            )
        same = {key: getattr(tiles, key) for key in ("goal", "name", "source", "match", "border")}
        super().__init__(LatticePuzzle(rectangle(tiles.columns, tiles.rows), pieces, **same))
        self.stated = tiles

    def _shown(self, piece: int) -> list[tuple[str, ...]]:
        """By orientation, the labels at the top, right, bottom and left."""
        names = self.puzzle.mark_names
        return [
            tuple(names[k] for k in f.paint[0, [3, 2, 1, 4]])
            for f in self.puzzle.orientations[piece]
        ]

    def _as_tiles(self, table: np.ndarray) -> np.ndarray:
        tiles, rows = self._tiles, []
        for piece, orientation, x, y in table.tolist():
            ways = [*map(tiles.tiles[piece].shows, range(8))]
            rows.append([piece, ways.index(self._shown(piece)[orientation]), x, tiles.rows - 1 - y])
        return tiles.table_of(np.array(rows, dtype=np.int64).reshape(-1, 4))

    def tiling(self, table: np.ndarray) -> Tiling:
        return self._tiles.tiling(self._as_tiles(table))

    def saved(self, table: np.ndarray) -> Json:
        return self._saved_json(self._tiles, self._as_tiles(table), self.fault(table) is not None)

    def loaded(self, text: str) -> np.ndarray:
        tiles = self._tiles
        if text.lstrip().startswith("{"):
            table = tiles.arrangement(next(read_tables(tiles, text))[0])
        else:
            table = arrangement(tiles, blocks_of(text, tiles)[0])
        rows = []
        for piece, turns, column, row in table.tolist():
            if (shown := tiles.tiles[piece].shows(turns)) not in self._shown(piece):
                raise WrongTiling("a tile lies in a way that it may not")
            rows.append([piece, self._shown(piece).index(shown), column, tiles.rows - 1 - row])
        return self.checked(np.array(rows, dtype=np.int64).reshape(-1, 4))
