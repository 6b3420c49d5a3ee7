"""Answers in a comparison that cannot all be right."""

import math
from decimal import Decimal

from tilewright.tasks.compare.rows import Row, grouped


def disputes(rows: list[Row]) -> list[str]:
    """A line for each puzzle on which solvers disagree, or whose variants differ."""
    return [*disagreements(rows).values(), *differing_variants(rows).values()]


def disagreements(rows: list[Row]) -> dict[str, str]:
    """By puzzle, a line on the solvers that contradict each other about one model."""
    found = {}
    for puzzle, runs in grouped(rows, lambda row: row.puzzle).items():
        if any(map(_conflict, grouped(runs, lambda run: run.variant).values())):
            found[puzzle] = f"SOLVERS DISAGREE on {puzzle}: {_claims(runs)}"
    return found


def differing_variants(rows: list[Row]) -> dict[str, str]:
    """By puzzle, a line on variants that have different answers, as two formulations must not."""
    disagreed = disagreements(rows)
    return {
        puzzle: f"the variants of {puzzle} have different answers: {_claims(runs)}"
        for puzzle, runs in grouped(rows, lambda row: row.puzzle).items()
        if puzzle not in disagreed and _conflict(runs)
    }


def exactly(objective: float) -> str:
    """With every digit, since two objectives may differ only in the last."""
    return str(objective).removesuffix(".0")


def _conflict(runs: list[Row]) -> bool:
    proofs = {_claim(run): run for run in runs if run.solved}.values()
    return any(_contradicts(run, proof) for proof in proofs for run in runs)


def _contradicts(run: Row, proof: Row) -> bool:
    """Whether a run, finished or not, found more than a finished one says there is."""
    if proof.status == "infeasible":
        return run.verified or run.count not in ("", "0")
    if proof.count and run.count:
        return Decimal(run.count) > Decimal(proof.count)
    if proof.objective is None or run.objective is None or run.bound is None:
        return False
    low, high = sorted([run.objective, run.bound])
    nearest = min(max(proof.objective, low), high)
    # Stored tables may hold sums of floats, which differ in their last bits.
    return not math.isclose(proof.objective, nearest, rel_tol=1e-15)


def _claims(runs: list[Row]) -> str:
    return "; ".join(dict.fromkeys(f"{run.label} {_claim(run)}" for run in runs if _claim(run)))


def _claim(run: Row) -> str:
    if run.status == "infeasible":
        return "finds no tiling"
    if run.count:
        return f"counts {'' if run.solved else 'at least '}{run.count}"
    if run.objective is not None:
        return f"reaches {exactly(run.objective)} ({run.status})"
    return "finds a tiling" if run.verified else ""
