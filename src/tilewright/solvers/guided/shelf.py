"""Scores in a file of their own, for any puzzle with the same pieces (see `docs/guided.md`)."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tilewright.errors import InputError, quoted
from tilewright.files import reading, require_small, writing
from tilewright.model.model import Model
from tilewright.solvers.guided.board import Grid
from tilewright.solvers.guided.scores import FEATURE_BITS, Scores
from tilewright.solvers.shards.ledger import unpacked_arrays

FORMAT = 1


class Shelf(NamedTuple):
    """What a puzzle's scores are scores of."""

    lattice: str
    moves: str
    outlines: list[str]

    @staticmethod
    def of(model: Model, grid: Grid) -> "Shelf":
        assert model.on_lattice
        return Shelf(model.on_lattice.lattice.name, model.on_lattice.moves, grid.outlines())

    def save(self, path: str, scores: Scores, lessons: int) -> None:
        arrays = {"format": FORMAT, "lessons": lessons, **self._asdict(), **scores._asdict()}
        with writing(path) as file:
            np.savez_compressed(file, **arrays)

    def load(self, path: str) -> tuple[Scores, int]:
        """The scores of these pieces, and how many lessons they are worth.

        A piece that the file lacks starts as average, and reduces the trust in the rest.
        """
        with reading(path):
            require_small(path)
            saved, scores, lessons = _parsed(unpacked_arrays(Path(path).read_bytes()) or {})
            for name in "lattice", "moves":
                if (theirs := getattr(saved, name)) != (ours := getattr(self, name)):
                    raise InputError(
                        f"has scores for the {name} {quoted(theirs)}, not {quoted(ours)}"
                    )
            learnt = dict(zip(saved.outlines, scores.uses.tolist(), strict=True))
            movable = [outline for outline in self.outlines if outline]
            if not (known := [learnt[outline] for outline in movable if outline in learnt]):
                raise InputError("has scores for none of this puzzle's pieces")
        share, mean = len(known) / len(movable), float(np.mean(known))
        uses = np.array([learnt.get(outline, mean) for outline in self.outlines])
        return Scores(scores.patterns, share * scores.evidence, share * uses), int(share * lessons)


def _parsed(arrays: dict[str, np.ndarray]) -> tuple[Shelf, Scores, int]:
    try:
        if (version := int(arrays["format"])) > FORMAT:
            raise InputError(f"has format {version}, from a later release; upgrade tilewright")
        outlines = [str(outline) for outline in arrays["outlines"]]
        shelf = Shelf(str(arrays["lattice"]), str(arrays["moves"]), outlines)
        # Kernels do not check their bounds.
        patterns, evidence = (
            arrays[name].astype(np.float32).reshape(2**FEATURE_BITS)
            for name in ("patterns", "evidence")
        )
        scores = Scores(patterns, evidence, arrays["uses"].astype(float).reshape(len(outlines)))
        lessons, amounts = int(arrays["lessons"]), np.concatenate([evidence, scores.uses])
        if np.isfinite(np.concatenate(scores)).all() and min(amounts.min(), lessons) >= 0:
            return shelf, scores, lessons
    except InputError:
        raise
    except (ValueError, TypeError, KeyError):
        pass
    raise InputError("is damaged, or is not a file that the option save wrote")
