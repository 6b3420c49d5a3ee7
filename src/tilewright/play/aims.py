"""What wins, in sentences."""

import numpy as np

from tilewright.puzzle.edges.puzzle import EdgePuzzle
from tilewright.puzzle.lattice.puzzle import LatticePuzzle
from tilewright.puzzle.rules.rule import Rule

GOALS = {
    "cover": "Cover the region",
    "pack": "Fit all the pieces in",
    "max-area": "Cover as much as you can",
    "max-value": "Fit in the most value",
    "min-pieces": "Cover it with the fewest pieces",
    "min-cost": "Cover it at the least cost",
}


def of_shapes(puzzle: LatticePuzzle) -> list[str]:
    aims = [f"{GOALS[puzzle.goal]}."]
    aims += map(_rule, puzzle.conditions)
    aims += [f"The tiling must have {name} symmetry." for name in puzzle.symmetry]
    aims += _colour_rules(puzzle)
    if any(piece.sides is not None for piece in puzzle.pieces):
        aims.append(matching(puzzle))
    if len(puzzle.surface.joins):
        aims.append("A piece that leaves by a joined side comes back opposite.")
    return aims


def _colour_rules(puzzle: LatticePuzzle) -> list[str]:
    """A cell without a colour goes with any, whether it is a piece's or the region's."""
    on_region = puzzle.figure.paint[:, 0] >= 0
    faces = (*puzzle.drawn, *puzzle.backs)
    on_pieces = np.concatenate([face.paint[:, 0] >= 0 for face in faces])
    if not on_region.any() or not on_pieces.any():
        return []
    rules = ["Each colour of a piece must lie on the same colour."]
    for own, suited in grounds(puzzle).items():
        rules.append(f"But {own} lies on {' or '.join(suited) or 'no colour'}.")
    if not on_region.all():
        rules.append("Any colour may lie on a cell of the region that has none.")
    if not on_pieces.all():
        rules.append("A piece's cells without a colour may lie on any.")
    return rules


def grounds(puzzle: LatticePuzzle) -> dict[str, list[str]]:
    """For each colour that does not just lie on itself, those that it may lie on."""
    names = puzzle.mark_names
    suited = {
        own: [name for name, suits in zip(names, row, strict=False) if suits]
        for own, row in zip(names, puzzle.suits, strict=False)
    }
    return {own: on for own, on in suited.items() if on != [own]}


def matching(puzzle: LatticePuzzle | EdgePuzzle) -> str:
    if isinstance(puzzle.match, str):
        how = "be equal" if puzzle.match == "equal" else "match, as A matches a"
    else:
        how = "match: " + ", ".join(" with ".join(pair) for pair in puzzle.match)
    border = f", and the border must show {puzzle.border}" if puzzle.border is not None else ""
    return f"Touching sides must {how}{border}."


def _rule(rule: Rule) -> str:
    value = rule.value
    names = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    which = "pieces" if names == "all" else f"of {names}"
    match rule.key:
        case "apart":
            which = "copies of a piece" if names == "alike" else which
            return f"No two {which} may share {'a point' if rule.flag('corners') else 'an edge'}."
        case "touch" if "bonus" in rule.table:
            earns = f"is worth {rule.table['bonus']} more" if rule.reward else "earns nothing here"
            return f"Each {value[0]} that shares an edge with {value[1]} {earns}."
        case "longest_joint":
            return f"No straight line of joints may be longer than {value}."
        case "connected":
            return f"The {value} cells must be in one part."
        case "touch":
            return f"Each {value[0]} must share an edge with {value[1]}."
        case "on_border":
            return f"All {which} must touch the border."
        case "off_border":
            return f"These must not touch the border: {names}."
        case "meet":
            return f"At most {value} pieces may meet at a point."
        case "fault_free" if value:
            return "No straight line may cut the tiling in two."
    return f"Rule: {rule}."
