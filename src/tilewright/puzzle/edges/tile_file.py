"""The puzzles that a file of tile lists states."""

from typing import Any

from tilewright.errors import InputError, quoted
from tilewright.puzzle.edges.order import (
    require_clear_order,
)
from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.edges.tile_list import SIZE, Listed, blocks_of


def parse_tile_lists(
    text: str, name: str = "puzzle", like: EdgePuzzle | None = None
) -> list[EdgePuzzle]:
    """Each layout in the text. After tiles, a heading or a size starts another.

    Layouts of a known puzzle, `like`, need not repeat its size or its rules.
    """
    known = {"rows": like.rows, "columns": like.columns, "match": like.match} if like else {}
    blocks = blocks_of(text, like)
    if not like:
        _require_one_puzzle(blocks)
    return [_puzzle(block, name, known) for block in blocks]


def _require_one_puzzle(blocks: list[Listed]) -> None:
    """Refuse several lists unless they could be layouts of one puzzle."""

    def stock(block: Listed) -> list[list[str]]:
        return sorted(sorted(tile.sides) for tile in block.tiles if tile)

    first = blocks[0]
    for block in blocks[1:]:
        # A layout that may leave tiles out states its size.
        alike = "rows" in block.rules or stock(block) == stock(first)
        if block.tiles and not (alike and len(block.tiles) == len(first.tiles)):
            raise InputError(
                f"after tile {len(first.tiles)}, a heading, size or rule could start another "
                "puzzle or go on with this one; start a title or a remark with #, put sizes and "
                "rules first, and give each puzzle its own file"
            )


def _puzzle(listed: Listed, name: str, known: dict[str, Any]) -> EdgePuzzle:
    if listed.ruled_at and not listed.tiles:
        raise InputError(f"line {listed.ruled_at}: a size or a rule goes before its tiles")
    if None in listed.tiles:
        raise InputError("a layout with empty places is no puzzle")
    try:
        puzzle = EdgePuzzle(listed.tiles, name=name, **known | listed.rules)
    except InputError as error:
        raise InputError(
            f"{listed.doubt}; without it, {error}" if listed.doubt else error
        ) from None
    for number, line in listed.unheeded if not known else ():
        sizes = {(int(a), int(b)) for a, b in SIZE.findall(line)}
        if sizes != {(puzzle.rows, puzzle.columns)}:
            raise InputError(
                f"line {number}: {quoted(line[:60])} could be a title or a rule; start a "
                'title with #, and write a rule as in "moves: flip" or "3x4"'
            )
    if not listed.order and not known:
        require_clear_order(puzzle)
    return puzzle
