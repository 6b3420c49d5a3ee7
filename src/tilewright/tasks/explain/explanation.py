"""What `explain` found, as text, JSON and a picture."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from tilewright.draw import picture
from tilewright.draw.render import to_svg
from tilewright.draw.scene import Scene, arranged
from tilewright.draw.views import view_of
from tilewright.draw.weights import MOST_DRAWN, MOST_PRINTED, captioned, weights_scene
from tilewright.errors import InputError, printable, quoted
from tilewright.files import StrPath, require_writable, writing
from tilewright.inputs import guarding
from tilewright.puzzle.lattice.tiling import LatticeTiling
from tilewright.puzzle.saved.saved_json import tiling_json
from tilewright.tasks.result import Result

_SUFFIXES = (".svg", ".png", ".pdf", ".json", ".txt")


class PartialCover(NamedTuple):
    tiling: LatticeTiling
    cells: int
    bound: int | None
    """No partial cover has more cells. It equals `cells` if this one is proved the best."""


@dataclass(frozen=True)
class Explanation(Result):
    """A `Result` whose `reason` is the plainest that was found, with what would help.

    Attributes:
        possible_if: Changes with which a tiling was found, each taken alone.
        undecided: Changes that were tried, but not settled in time.
        partial_cover: The tiling that covers the most cells, with its `cells` and their `bound`.
        drat: The DRAT proof's file, if one was asked for and has been written.

    Example:
        >>> why = tw.explain("dominoes:width=3:height=3")
        >>> why.reason.kind, why.partial_cover.cells
        ('area', 8)
    """

    puzzle: Any
    possible_if: tuple[str, ...] = ()
    undecided: tuple[str, ...] = ()
    partial_cover: PartialCover | None = None
    drat: Path | None = None

    def __str__(self) -> str:
        return "\n\n".join(self._paragraphs())

    def _paragraphs(self) -> Iterator[str]:
        yield textwrap.fill(self._sentence, 100)
        yield from map(str, self.tilings)
        if not (reason := self.reason):
            return
        if reason.weights is not None and reason.kind != "cell":
            yield (
                view_of(self.puzzle).weights_text(reason.weights)
                or "--json and --out give the cells."
            )
        if figures := "\n".join(self._piece_lines()):
            yield figures
        if self.drat:
            proof, formula = (printable(str(p)) for p in (self.drat, self.drat.with_suffix(".cnf")))
            yield f"{proof} proves that {formula} has no solution, for any DRAT checker."
        if self.possible_if or self.undecided:
            lines = [f"It is possible if {change}." for change in self.possible_if]
            lines += [f"Time ran out to tell if it is possible if {c}." for c in self.undecided]
            yield "\n".join(lines)
        if cover := self.partial_cover:
            shown = len(self.puzzle.cells) <= MOST_PRINTED
            yield self._cover_sentence(cover) + (f"\n{cover.tiling}" if shown else "")

    @property
    def _sentence(self) -> str:
        if self.reason:
            return f"No tiling: {self.reason.text}."
        if not self.tiling:
            return "Not settled: no tiling was found, and no proof that there is none."
        if self.puzzle.goal.startswith("max"):
            goal = self.puzzle.goal
            return f"There is a tiling, since {goal} lets cells stay empty; try --goal cover."
        return "There is a tiling."

    def _piece_lines(self) -> Iterator[str]:
        """A colouring's figures for each piece, unless its sentence has them all."""
        if not self.reason or len(set(self.reason.lightest.values())) < 2:
            return
        for name, (least, most) in zip(self.puzzle.names, self.puzzle.counts, strict=True):
            if weight := self.reason.lightest.get(name):
                copies = f"at most {most:.0f}" if weight < 0 else f"at least {least:.0f}"
                copies = f"{least:.0f}" if least == most else copies
                yield f"Piece {quoted(name)}: {copies} to place, each weighing at least {weight}."
        if 0 in self.reason.lightest.values():
            yield "Any other piece weighs at least 0."

    @staticmethod
    def _cover_sentence(cover: PartialCover) -> str:
        fills = f"fills {cover.cells:,} of the {len(cover.tiling.puzzle.cells):,} cells"
        if cover.bound == cover.cells:
            return f"The best partial cover {fills}."
        bound = "" if cover.bound is None else f"; none fills more than {cover.bound:,}"
        return f"The best partial cover found in time {fills}{bound}."

    def fields(self) -> dict[str, Any]:
        fields = {"reason": None} | super().fields()
        if not (reason := self.reason):
            return fields
        if reason.weights is not None:
            centres = self.puzzle.frame.centres(self.puzzle.cells)
            if reason.kind == "colouring":
                pairs = zip(centres.tolist(), reason.weights.tolist(), strict=True)
                fields["weights"] = [[*centre, weight] for centre, weight in pairs]
                fields["lightest"] = dict(reason.lightest)
            else:
                fields["marked"] = centres[reason.weights > 0].tolist()
        fields |= {"possible_if": list(self.possible_if), "undecided": list(self.undecided)}
        if self.drat:
            fields["drat"] = str(self.drat)
        if cover := self.partial_cover:
            figures = {"cells": cover.cells, "bound": cover.bound}
            fields["partial_cover"] = figures | json.loads(tiling_json(cover.tiling))
        return fields

    def save(self, path: StrPath) -> None:
        """Write it to a .svg, .png, .pdf, .json or .txt file."""
        with guarding(self):
            require_output(path)
        if picture.is_picture(path):
            picture.save_scene(self._scene(), path)
            return
        text = self.to_json() if Path(path).suffix.lower() == ".json" else str(self)
        with writing(path) as file:
            file.write(f"{text}\n".encode())

    def _repr_svg_(self) -> str:
        return to_svg(self._scene())

    def _scene(self) -> Scene:
        """The proof, or else the puzzle, beside the best partial cover."""
        puzzle, weights = self.puzzle, self.reason.weights if self.reason else None
        if self.tiling:
            scene = picture.tiling_scene(self.tiling)
        elif weights is not None:
            scene = weights_scene(puzzle, weights)
        else:
            scene = picture.puzzle_scene(puzzle)
        sentences = [self._sentence, *self._piece_lines()]
        if (cover := self.partial_cover) and len(cover.tiling.puzzle.cells) <= MOST_DRAWN:
            uncaptioned = picture.tiling_scene(replace(cover.tiling, partial=False))
            scene = arranged([scene, uncaptioned], columns=2)
            sentences.append(self._cover_sentence(cover))
        return captioned(scene, *sentences)


def is_drat(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".drat"


def require_output(path: StrPath) -> None:
    """Refuse now, and not after long work, a file that an explanation cannot be saved as."""
    if is_drat(path):
        raise InputError(f"{path}: a DRAT proof is written by tw.explain(puzzle, drat=...)")
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: the name must end in .svg, .png, .pdf, .json, .txt or .drat")
    require_writable(path)
