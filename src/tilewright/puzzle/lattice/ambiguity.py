"""Refusing a statement that has two sensible readings. Each message shows how to write both."""

import difflib
from collections.abc import Collection, Sequence

import numpy as np
import shapely

from tilewright.errors import InputError, quoted
from tilewright.geometry.cell_array import CellArray
from tilewright.geometry.discretise import Shape
from tilewright.geometry.extents import fits_room, room_of
from tilewright.geometry.figure import Figure, Frame
from tilewright.geometry.lattice import Lattice
from tilewright.puzzle.labels import Match, partner, require_matchable

WORDS_FOR_NO_COLOUR = ("none", "null", "any", "-", ".", "_", "*", "?")


def letters_of(shape: Shape | str) -> frozenset[str]:
    """The letters and digits in which a shape was drawn, if it was drawn."""
    return shape.letters if isinstance(shape, CellArray) else frozenset()


def colours_of(figure: Figure, names: Sequence[str]) -> frozenset[str]:
    if figure.marks is None:
        return frozenset()
    return frozenset(names[mark] for mark in np.unique(figure.paint[:, 0]) if mark >= 0)


def require_plain_letters(
    region_letters: frozenset[str],
    region_colours: frozenset[str],
    piece_letters: frozenset[str],
    piece_colours: frozenset[str],
) -> None:
    """Without `coloured`, letters are plain cells. Refuse those that look meant as colours."""
    patterned = len(region_letters) > 1
    if piece_colours and (patterned or piece_colours & region_letters):
        cause = "it has colours, and the region is drawn in letters"
    elif piece_letters and patterned and piece_letters <= region_letters:
        cause = "it is drawn in the same letters as the region"
    elif piece_letters & region_colours:
        cause = "it is drawn in letters that are colours of the region"
    else:
        return
    raise InputError(
        f'{cause}; if the letters are colours, add coloured = true, and if not, draw with "#"'
    )


def require_spelt_alike(
    names: Sequence[str],
    region: Figure,
    pieces: Sequence[Figure],
    border: str | None,
    match: Match,
    ruled: Collection[str],
) -> None:
    """Refuse a colour or label that matches nothing, but is nearly spelt like one that would.

    The colours in `ruled` are exempt, since `lies_on` says where they lie.
    """
    paint = np.concatenate([figure.paint for figure in pieces])
    colours = {names[mark] for mark in np.unique(paint[:, 0]) if mark >= 0}
    labels = {names[mark] for mark in np.unique(paint[:, 1:]) if mark >= 0}
    grounds = colours_of(region, names)
    for colour in sorted(colours - grounds - set(ruled)) if grounds else ():
        _require_own_colour(colour, grounds, unused=grounds - colours)
    if border is not None and border not in labels:
        meant = _nearly(border, labels, labels)
        if meant:
            raise _two_spellings("the border's label", border, "the label", meant)
    require_matchable(labels, match, border)
    for label in sorted(labels) if isinstance(match, str) else ():
        capitalised = label.istitle() and not label.isupper() and label.lower() in labels
        if capitalised and (match == "equal" or partner(label, match) not in labels):
            raise _two_spellings("the label", label, "the label", label.lower())


def _require_own_colour(colour: str, grounds: Collection[str], unused: Collection[str]) -> None:
    if colour.lower() in WORDS_FOR_NO_COLOUR:
        cure = 'a cell without a colour is "#"'
    elif meant := _nearly(colour, grounds, unused):
        cure = f"if it is {quoted(meant)}, spell it so"
    else:
        return
    raise InputError(
        f"a piece has the colour {quoted(colour)}, which no cell of the region has; {cure}, "
        f"and for a colour of its own add lies_on = {{ {quoted(colour)} = [] }}"
    )


def _nearly(name: str, known: Collection[str], misspellable: Collection[str]) -> str | None:
    """The known name that differs only in case, or else a word that differs by a slip."""
    for other in sorted(known):
        if other.casefold() == name.casefold():
            return other
    words = sorted(word for word in misspellable if word.isalpha() and len(word) > 2)
    close = difflib.get_close_matches(name, words, n=1, cutoff=0.75)
    return close[0] if close else None


def _two_spellings(kind: str, name: str, other_kind: str, other: str) -> InputError:
    return InputError(
        f"{kind} {quoted(name)} does not match {other_kind} {quoted(other)}; "
        "spell them alike if they are one label, or less alike if they are two"
    )


def require_cell_units(shape: Shape | str, region: Figure, frame: Frame) -> None:
    """With `cell_size`, refuse a piece that fits only if it is read in the outline's units."""
    if not isinstance(shape, shapely.Geometry) or shape.is_empty:
        return
    lattice, size = frame.lattice, frame.scale
    in_cells = shapely.transform(shape, lambda xy: xy / size)
    if not in_cells.area >= lattice.cell_area / 2:
        return
    if _may_fit(shape, region, lattice) or not _may_fit(in_cells, region, lattice):
        return
    left, bottom, right, top = shape.bounds
    width, height = right - left, top - bottom
    raise InputError(
        f"pieces are measured in cells, and at {width:g} × {height:g} cells it does not fit; "
        f"if those are the outline's units, divide them by the cell_size, {size:g}, "
        f"which gives {width / size:g} × {height / size:g}"
    )


def _may_fit(shape: shapely.Geometry, region: Figure, lattice: Lattice) -> bool:
    """Whether its area is within the region's, and in some orientation its extents are too."""
    if shape.area > region.size * lattice.cell_area * (1 + 1e-9):
        return False
    points = shapely.get_coordinates(shape) @ lattice.inverse
    return fits_room(points, lattice.point_group, room_of(region))
