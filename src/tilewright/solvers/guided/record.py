"""What a guided run has learnt and reached, and its form in a checkpoint (see `docs/guided.md`)."""

import io
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from tilewright.errors import InputError
from tilewright.solvers.guided.beam import Beam
from tilewright.solvers.guided.scores import SCORES_VERSION, Scores
from tilewright.solvers.shards.ledger import unpacked_arrays

FORMAT = 1


@dataclass(frozen=True)
class Tally:
    started: int = 0
    """Descents begun. Each takes its random numbers from the seed and its place in this count."""
    descents: int = 0
    nodes: int = 0
    endgames: int = 0
    seconds: float = 0.0
    reached: dict[int, int] = field(default_factory=dict)
    """By number of loose pieces, how many endgames placed just that many without leaving a gap."""
    lessons: int = 0
    widths: int = 0
    """Of the descents begun, how many are lessons; and the sum of the attempts' widths."""
    expected: float = 0.0
    """The sum of the attempts' chances of finding a tiling, by the measure of `counting.py`."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.started + other.started,
            self.descents + other.descents,
            self.nodes + other.nodes,
            self.endgames + other.endgames,
            self.seconds + other.seconds,
            dict(Counter(self.reached) + Counter(other.reached)),
            self.lessons + other.lessons,
            self.widths + other.widths,
            self.expected + other.expected,
        )


class Attempt(NamedTuple):
    """An attempt that is under way."""

    width: int
    beam: Beam


@dataclass(frozen=True, eq=False)
class Record:
    scores: Scores
    tally: Tally = field(default_factory=Tally)
    best: np.ndarray = field(default_factory=lambda: np.zeros(0, dtype=np.int32))
    """The columns that cover the most cells."""
    attempts: dict[int, Attempt] = field(default_factory=dict)
    """By the descent's number."""

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        tally = np.frombuffer(msgspec.json.encode(self.tally), dtype=np.uint8)
        own: dict[str, Any] = {"scores": SCORES_VERSION, **self.scores._asdict()}
        own["flights"] = [(number, attempt.width) for number, attempt in self.attempts.items()]
        for number, attempt in self.attempts.items():
            own |= {f"{name}{number}": getattr(attempt.beam, name) for name in Beam._fields}
        np.savez(file, format=FORMAT, best=self.best, tally=tally, **own)
        return file.getvalue()

    def restored(self, saved: bytes) -> "Record":
        """The saved record; with these scores instead, if its own are of an unknown version."""
        arrays = unpacked_arrays(saved) or {}
        try:
            if (version := int(arrays["format"])) == FORMAT:
                tally = msgspec.json.decode(arrays["tally"].tobytes(), type=Tally)
                if not 1 <= (scores_version := int(arrays["scores"])) <= SCORES_VERSION:
                    return Record(self.scores, replace(tally, lessons=0, widths=0), arrays["best"])
                scores = Scores(*(arrays[name] for name in Scores._fields))
                return Record(
                    scores.upgraded(scores_version), tally, arrays["best"], _attempts(arrays)
                )
        except (ValueError, KeyError):
            raise InputError("is damaged; delete it to start afresh") from None
        raise InputError(f"has format {version}, from a later release; upgrade tilewright")


def _attempts(arrays: dict[str, np.ndarray]) -> dict[int, Attempt]:
    attempts = {}
    for number, width in arrays["flights"].tolist():
        tree, depth, *rest = (arrays[f"{name}{number}"] for name in Beam._fields)
        attempts[number] = Attempt(width, Beam(tree, int(depth), *rest))
    return attempts
