"""Edge matching by plain brute force, and a seeded supply of small edge puzzles."""

import random

import tilewright as tw


def view(sides, turns):
    sides = tuple(sides)
    return sides[4 - turns :] + sides[: 4 - turns]


def views(tile):
    free = tile.moves == "turn" and not tile.fixed
    return {view(tile.sides, turns) for turns in (range(4) if free else [tile.turns])}


def matches(puzzle, board):
    """Whether the last of these views, in board order, suits the border and those before it."""
    row, column = divmod(len(board) - 1, puzzle.columns)
    top, right, bottom, left = board[-1]
    twin = str.swapcase if puzzle.match == "case" else str
    outer = [top] * (row == 0) + [right] * (column == puzzle.columns - 1)
    outer += [bottom] * (row == puzzle.rows - 1) + [left] * (column == 0)
    return (
        (not row or board[-1 - puzzle.columns][2] == twin(top))
        and (not column or board[-2][1] == twin(left))
        and (puzzle.border is None or set(outer) <= {puzzle.border})
    )


def solutions(puzzle, laid=()):
    """Each is a tuple, in board order, of (tile number, view)."""
    if len(laid) == len(puzzle.tiles):
        yield laid
    for number, tile in enumerate(puzzle.tiles):
        if number in dict(laid) or (tile.fixed and number != len(laid)):
            continue
        for shown in views(tile):
            if matches(puzzle, [v for _, v in laid] + [shown]):
                yield from solutions(puzzle, (*laid, (number, shown)))


def as_solution(layout):
    tiles = layout.puzzle.tiles
    return tuple((n, view(tiles[n].sides, turns)) for n, turns, *_ in layout.arrangement.tolist())


def turned(board, columns, turns):
    """A board of views, or of None, after clockwise quarter turns."""
    grid = [list(board[k : k + columns]) for k in range(0, len(board), columns)]
    for _ in range(turns):
        grid = [[v and view(v, 1) for v in row] for row in zip(*grid[::-1], strict=True)]
    return tuple(v for row in grid for v in row)


def distinct(puzzle):
    """The orbits of pictures under the turns that keep the fixed tiles and the loose ones."""
    fixed = tuple(view(t.sides, t.turns) if t.fixed else None for t in puzzle.tiles)

    def stock(turns):
        return sorted(sorted(view(v, turns) for v in views(t)) for t in puzzle.tiles if not t.fixed)

    group = [
        turns
        for turns in range(0, 4, 1 if puzzle.rows == puzzle.columns else 2)
        if turned(fixed, puzzle.columns, turns) == fixed and stock(turns) == stock(0)
    ]
    pictures = {tuple(v for _, v in solution) for solution in solutions(puzzle)}
    return len({min(turned(p, puzzle.columns, turns) for turns in group) for p in pictures})


def random_puzzle(seed):
    """Mostly solvable, with few labels, so that alike and symmetric tiles are common."""
    chance = random.Random(seed)
    rows, columns = chance.choice([(1, 1), (1, 2), (3, 1), (2, 2), (2, 2), (2, 2), (2, 3), (3, 2)])
    match, border = chance.choice(["case", "equal"]), chance.choice([None, None, "z", "a"])
    labels = chance.choice(["aA", "aAb", "aA1"] * (rows * columns < 6) + ["aAbB", "aAbBc"])
    twin = str.swapcase if match == "case" else str
    board = []
    for row, column in (divmod(place, columns) for place in range(rows * columns)):
        sides = chance.choices(labels, k=4)
        sides[0] = twin(board[-columns][2]) if row else border or sides[0]
        sides[3] = twin(board[-1][1]) if column else border or sides[3]
        sides[1] = (column == columns - 1 and border) or sides[1]
        sides[2] = (row == rows - 1 and border) or sides[2]
        board.append(sides)
    if chance.random() < 0.2:
        chance.choice(board)[chance.randrange(4)] = chance.choice(labels + "q")
    kinds = chance.choice([["turn"], ["turn"] * 3 + ["slide", "fixed"], ["slide", "turn"]])
    tiles = []
    for sides in board:
        kind, turns = chance.choice(kinds), chance.randrange(4)
        written = view(sides, -turns % 4) if kind != "turn" else view(sides, chance.randrange(4))
        moves = "slide" if kind == "slide" else "turn"
        tiles.append(tw.Tile(written, turns, moves=moves, fixed=kind == "fixed"))
    loose = [tile for tile in tiles if not tile.fixed]
    chance.shuffle(loose)
    tiles = [tile if tile.fixed else loose.pop() for tile in tiles]
    return tw.EdgePuzzle(tiles, rows, columns, match=match, border=border)
