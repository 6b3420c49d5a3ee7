"""What a run found."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, cast

from tilewright.errors import printable
from tilewright.puzzle.edges.moves import Move
from tilewright.puzzle.protocol import AnyPuzzle, Tiling
from tilewright.puzzle.saved.saved_json import FORMAT, plain_values, tiling_json
from tilewright.solvers.proofs.reasons import Reason

Status = Literal["solved", "optimal", "feasible", "infeasible", "limit"]
_STOPS = {
    "time": "time ran out",
    "memory": "memory ran out",
    "limit": "the solver stopped at a limit of its own",
    "unsafe-option": "nothing is proved, since an option is not known to be safe",
    "positions": "only some positions were searched",
    "tolerance": "the pieces fit only just, so tilings may be missed; give a larger tolerance",
    "interrupted": "interrupted",
}


class _OnDemand:
    """A field that may be given as a function, which is called when the field is first read."""

    def __get__(self, result: "Result | None", owner: type) -> Reason | None:
        if result is None:
            return None  # the field's default
        if callable(given := vars(result)["reason"]):
            given = vars(result)["reason"] = given()
        return cast(Reason | None, given)

    def __set__(self, result: "Result", given: Reason | Callable[[], Reason] | None) -> None:
        vars(result)["reason"] = given


@dataclass(frozen=True)
class Result:
    """What a run found. It has the fields of the JSON output, and verified tilings.

    Attributes:
        puzzle: The puzzle.
        solver: The solver that gave the answer.
        status: "solved", "optimal", "infeasible" (proved to have no tiling), "feasible" (a tiling
            that is not proved the best) or "limit" (stopped before the answer was known).
        tilings: The tilings that were found. `tiling` is the first, or None.
        variables: The model's variables; None if the answer needed no matrix.
        constraints: The same for its rows.
        seconds: The time taken, by stage.
        count: How many tilings there are, or were found before a stop, if all were asked for.
        distinct: Whether tilings that look alike counted as one.
        objective: The tiling's value, if the goal has an objective.
        bound: No tiling has a better value than this.
        stop: "done", or else time, memory, limit, unsafe-option, positions, tolerance or
            interrupted.
        method: The method within the solver, such as a kernel of `search`.
        reason: Why there is no tiling. The first reading may take two seconds, to seek a proof.
        shards: For a search in parts: their `total`, how many were `resumed`, and more.
        placed: How many pieces the best partial tiling has, if that is all there is.
        moves: The moves from an edge puzzle's given layout to the tiling, if they were asked for.
        goal: The model's goal, which is the puzzle's unless the model has its own objective.
        counts: The count, broken down as `by` asks.
        values: The values of your own variables, by name.
        cut: For one tiling of a floor, how many of its pieces stick out and are cut.
        waste: The area that is cut off them, in the region's units.

    Example:
        >>> result = tw.solve("t", all=True)
        >>> result.status, result.count, result.complete
        ('solved', 2, True)
    """

    puzzle: AnyPuzzle
    solver: str | None
    status: Status
    tilings: tuple[Tiling, ...] = ()
    variables: int | None = None
    constraints: int | None = None
    seconds: Mapping[str, float] = field(default_factory=dict)
    count: int | None = None
    distinct: bool = False
    objective: float | None = None
    bound: float | None = None
    stop: str = "done"
    method: str = ""
    reason: Reason | None = _OnDemand()  # type: ignore[assignment]
    shards: Mapping[str, float] | None = None
    placed: int | None = None
    moves: tuple[Move, ...] | None = None
    goal: str = ""
    counts: Mapping[Any, int] | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    cut: int | None = None
    waste: float | None = None

    def __post_init__(self) -> None:
        if len(self.tilings) == 1:
            vars(self).update(cuts_of(self.tilings[0]))

    @property
    def complete(self) -> bool:
        """Whether all that was asked for was done."""
        return self.stop == "done"

    @property
    def tiling(self) -> Tiling | None:
        return self.tilings[0] if self.tilings else None

    def summary(self) -> str:
        """One line on the outcome."""
        took = f"{self.solver}, " * bool(self.solver) + f"{sum(self.seconds.values()):.2f} s"
        if self.method:
            took = took.replace(",", f" by {self.method},", 1)
        outcome = self._outcome() + self._cuts() + self._few_values()
        return f"{printable(self.puzzle.name)}: {outcome} ({took})"

    def _cuts(self) -> str:
        if self.cut is None:
            return ""
        pieces = "1 piece" if self.cut == 1 else f"{self.cut:,} pieces"
        return f"; {pieces} cut, waste {self.waste:,.10g}"

    def _few_values(self) -> str:
        """The first few of the user's variables that are not vectors."""
        single = [pair for pair in self.values.items() if isinstance(pair[1], int | float)]
        return "".join(f"; {printable(name[:40])} = {value}" for name, value in single[:4])

    def _outcome(self) -> str:
        if self.status == "infeasible":
            return "no tiling" + (f": {self.reason.text}" if self.reason else "")
        if self.status == "optimal":
            return f"optimal, {self.goal or self.puzzle.goal} {self.objective}"
        kind = "distinct " * self.distinct + ("tiling" if self.count == 1 else "tilings")
        if self.complete:
            return "solved" if self.count is None else f"{Decimal(self.count):,} {kind}"
        if self.status == "feasible":
            bound = "" if self.bound is None else f", bound {self.bound}"
            found = f"{self.goal or self.puzzle.goal} {self.objective}{bound}, not proved optimal"
        elif self.solver == "construct":
            found = "the board is incomplete"
        elif self.count is None:
            found = "no tiling found, though there may be one"
            found += f"; the best partial one has {self.placed:,} pieces" if self.placed else ""
        else:
            found = f"incomplete, {Decimal(self.count):,} {kind} so far"
        return f"{_STOPS[self.stop]}: {found}"

    def __str__(self) -> str:
        return "\n\n".join([*map(str, self.tilings), self.summary()])

    def _repr_svg_(self) -> str | None:
        return self.tiling._repr_svg_() if self.tiling else None

    def fields(self) -> dict[str, Any]:
        """The JSON output, all but its format and tilings."""
        names = ("solver", "status", "variables", "constraints", "count", "complete")
        fields = {"puzzle": self.puzzle.name} | {name: getattr(self, name) for name in names}
        fields["seconds"] = {stage: round(time, 4) for stage, time in self.seconds.items()}
        fields |= {"objective": self.objective, "bound": self.bound}
        extras = {
            "distinct": self.distinct,
            "stop": None if self.complete else self.stop,
            "method": self.method,
            "reason": self.reason and self.reason.kind,
            "explanation": self.reason and self.reason.text,
            "shards": self.shards and dict(self.shards),
        }
        if self.puzzle.cell_size is not None:
            fields["area_lost"] = self.puzzle.area_lost
        if self.cut is not None:
            fields |= {"cut": self.cut, "waste": self.waste}
        if self.values:
            fields["values"] = plain_values(self.values)
        if self.counts is not None:
            fields["counts"] = {str(key): count for key, count in self.counts.items()}
        if self.moves is not None:
            fields["moves"] = [
                {"swap": move} if move.other else {"turn": move.place} for move in self.moves
            ]
        return fields | {name: value for name, value in extras.items() if value}

    def to_json(self) -> str:
        return JSON_OPENING + ",\n".join(map(tiling_json, self.tilings)) + self.json_closing()

    def json_closing(self) -> str:
        """What follows the tilings. They come first so that they can be streamed."""
        return f"],\n {_json(self.fields())[1:]}"


def _json(value: object) -> str:
    """Decimal writes a count of any length; str and json stop at 4,300 digits."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)}: {_json(v)}" for k, v in value.items()) + "}"
    return str(Decimal(value)) if type(value) is int else json.dumps(value)


JSON_OPENING = f'{{"format": {FORMAT}, "tilings": ['


def cuts_of(tiling: Tiling) -> dict[str, Any]:
    """The fields `cut` and `waste` of a result that has only this tiling."""
    if not tiling.puzzle.may_cut:
        return {}
    return {"cut": int(tiling.puzzle.are_cut(tiling.table).sum()), "waste": tiling.waste}
