"""What stands beside a flat picture or on it: the key to its colours, and its zones' clues."""

from collections import Counter

import numpy as np

from tilewright.draw.colours import named_colour
from tilewright.draw.flat import name_label
from tilewright.draw.scene import CLEAR, LABEL_WIDTH, Label, Patch, Scene, joined, rings
from tilewright.errors import printable
from tilewright.geometry.figure import Figure
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.rules.zone import Zone

MOST_IN_KEY = 60
LONGEST_CLUE = 12
"""In characters. A longer clue stands below the picture, and only its number in the zone."""
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def with_key(scene: Scene, puzzle: ShapePuzzle, table: np.ndarray) -> Scene:
    """With each colour of these placements on the right, and how many pieces show it."""
    pieces: Counter[int] = Counter()
    for (piece, turn), copies in Counter(map(tuple, table[:, :2].tolist())).items():
        colours = puzzle.orientations[piece][turn].paint[:, 0]
        pieces.update(dict.fromkeys(np.unique(colours[colours >= 0]).tolist(), copies))
    if not pieces:
        return scene
    shown = pieces.most_common(MOST_IN_KEY)
    (_, bottom), (right, top) = scene.bounds
    height = min(scene.span / 36, max(top - bottom, scene.span / 2) / len(shown) / 1.6)
    key = Scene([], [])
    for line, (mark, copies) in enumerate(shown):
        name, corner = puzzle.mark_names[mark], [right + height, top - (1 + 1.6 * line) * height]
        fill = named_colour(name, mark, letters=True)
        key.patches.append(Patch([corner + height * SQUARE], fill, 0.5, printable(name)))
        text = f"{printable(name)[:24]}: {copies:,} {'piece' if copies == 1 else 'pieces'}"
        key.labels.append(_from_left(right + 2.3 * height, corner[1] + height / 2, text, height))
    return joined([scene, key])


def zones_of(puzzle: ShapePuzzle) -> list[Zone]:
    return [rule for rule in puzzle.conditions if isinstance(rule, Zone)]


def with_zones(scene: Scene, puzzle: ShapePuzzle) -> Scene:
    """With each zone outlined, and its clue. Zones of solids are listed below, by their cells."""
    (left, bottom), height = scene.bounds[0], scene.span / 30
    frame, drawn, notes = puzzle.frame, Scene([], []), []
    taken: set[bytes] = set()
    for zone in zones_of(puzzle):
        clue, cells = _clue(zone), puzzle.cells[zone.cells]
        if frame.lattice.dimension == 3:
            places = " ".join(f"({x}, {y}, {z})" for x, y, z, _ in cells.tolist())
            notes.append(f"{clue} in {places}")
            continue
        shape = frame.shape(Figure(frame.lattice, cells))
        if len(clue) > LONGEST_CLUE:
            notes.append(f"({len(notes) + 1}) {clue}")
            clue = f"({len(notes)})"
        label = name_label(shape, np.zeros(2), clue, 0.45 * frame.scale)
        while (place := np.round(label[:2], 6).tobytes()) in taken:  # two clues for one zone
            label = label._replace(y=label.y - label.height)
        taken.add(place)
        drawn.patches.append(Patch(rings(shape), CLEAR, 2, _clue(zone)))
        drawn.labels.append(label)
    for line, note in enumerate(notes, 1):
        drawn.labels.append(_from_left(left, bottom - 1.4 * line * height, note, height))
    return joined([scene, drawn])


def _clue(zone: Zone) -> str:
    """Such as "L, P: 2–3", for two or three cells under L or P. "L" alone covers all of them."""
    names = [
        printable(name) for name, listed in zip(zone.names, zone.among, strict=False) if listed
    ]
    size = len(zone.cells)
    least, most = int(zone.least), int(min(zone.most, size))
    count = str(least) if least == most else f"{least}–{most}"
    if len(names) == len(zone.names):
        return count
    if most == 0:
        return f"no {', '.join(names)}"
    # A name that is a number must not be taken for a count.
    is_plain = least == size and not names[0].isdigit()
    return ", ".join(names) if is_plain else f"{', '.join(names)}: {count}"


def _from_left(x: float, y: float, text: str, height: float) -> Label:
    return Label(x + LABEL_WIDTH * len(text) * height / 2, y, text, height, is_flush_left=True)
