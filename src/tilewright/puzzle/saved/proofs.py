"""A proof that there is no tiling, as `explain` saves it in JSON."""

from typing import Annotated

import msgspec
import numpy as np

from tilewright.errors import InputError, WrongTiling, printable, quoted
from tilewright.geometry.discretise import point_text
from tilewright.puzzle.lattice.proof_check import check_colouring, check_parity
from tilewright.puzzle.lattice.shapes import ShapePuzzle
from tilewright.puzzle.protocol import Proved
from tilewright.puzzle.saved.saved_json import FORMAT

Number = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]
NEAR = 0.01
"""In cell sides, how far a saved centroid may be from the cell's."""
OTHER_WAY = "`explain --out F.drat` gives a proof for a DRAT checker"


class _Outline(msgspec.Struct):
    tilings: list[msgspec.Raw] = []
    reason: str | None = None


class _Proof(msgspec.Struct):
    reason: str
    explanation: str = ""
    weights: list[list[Number]] | None = None
    marked: list[list[Number]] | None = None
    lightest: dict[str, int] = {}
    format: int = FORMAT


def is_proof(text: str) -> bool:
    """Whether saved JSON gives a reason in place of tilings."""
    if '"reason"' not in text:
        return False
    try:
        outline = msgspec.json.decode(text, type=_Outline)
    except (msgspec.DecodeError, RecursionError):
        return False
    return outline.reason is not None and not outline.tilings


def check_proof(puzzle: ShapePuzzle, text: str) -> Proved:
    """Raises WrongTiling if the proof does not hold, and InputError if it cannot be checked."""
    try:
        proof = msgspec.json.decode(text, type=_Proof)
    except msgspec.DecodeError as error:
        raise InputError(f"is not a saved proof: {printable(str(error))}") from None
    if proof.format > FORMAT:
        raise InputError(f"has format {proof.format}; upgrade tilewright to read it")
    try:
        return Proved(proof.reason, _shown(puzzle, proof))
    except WrongTiling as fault:
        if proof.explanation.startswith("of the placements that the "):
            raise InputError(
                f"the proof rests on more than the shapes, by which {fault}; {OTHER_WAY}"
            ) from None
        raise WrongTiling(f"it is no proof: {fault}") from None


def _shown(puzzle: ShapePuzzle, proof: _Proof) -> str:
    match proof:
        case _Proof(reason="colouring", weights=list(rows)):
            return check_colouring(puzzle, _weights(puzzle, rows), proof.lightest)
        case _Proof(reason="parity", marked=list(points)):
            return check_parity(puzzle, _marks(puzzle, points))
        case _Proof(reason="cell", marked=list(points)):
            return _bare_cell(puzzle, _marks(puzzle, points))
        case _Proof(reason="area" | "piece"):
            return check_parity(puzzle, _marks(puzzle, []))
        case _Proof(reason="colouring" | "parity" | "cell"):
            raise InputError("holds no tiling, nor its proof's cells; `explain --out F.json` does")
    reason = quoted(proof.reason[:40])
    raise InputError(f"holds no tiling, and its reason {reason} cannot be checked; {OTHER_WAY}")


def _bare_cell(puzzle: ShapePuzzle, marks: np.ndarray) -> str:
    """That is a colouring in which the cell weighs −1, and all others 0."""
    return check_colouring(puzzle, -marks.astype(np.int64), {})


def _weights(puzzle: ShapePuzzle, rows: list[list[float]]) -> np.ndarray:
    cells = _cells(puzzle, [row[:-1] for row in rows])
    given = np.array([row[-1] for row in rows])
    if np.any(given % 1):
        raise InputError("its weights must be whole numbers")
    if len(cells) < len(puzzle.cells):
        raise WrongTiling(f"it weighs {len(cells):,} cells, but there are {len(puzzle.cells):,}")
    weights = np.zeros(len(cells), dtype=np.int64)
    weights[cells] = given
    return weights


def _marks(puzzle: ShapePuzzle, points: list[list[float]]) -> np.ndarray:
    return np.isin(np.arange(len(puzzle.cells)), _cells(puzzle, points))


def _cells(puzzle: ShapePuzzle, points: list[list[float]]) -> np.ndarray:
    """The numbers of the cells with these centroids."""
    from scipy.spatial import KDTree

    centres = puzzle.frame.centres(puzzle.cells)
    if any(len(point) != centres.shape[1] for point in points):
        raise InputError(f"each of its cells must have {centres.shape[1]} coordinates")
    given = np.array(points).reshape(-1, centres.shape[1])
    distances, cells = KDTree(centres).query(given)
    if len(strays := np.flatnonzero(distances > NEAR * puzzle.frame.scale)):
        raise WrongTiling(f"the region has no cell at {point_text(given[strays[0]])}")
    if len(repeats := np.flatnonzero(np.bincount(cells) > 1)):
        raise WrongTiling(f"it gives {puzzle.describe_cell(repeats[0])} twice")
    return np.asarray(cells)
