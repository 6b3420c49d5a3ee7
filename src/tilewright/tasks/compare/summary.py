"""A comparison summed up: times, runs solved, sizes, objectives, and any disagreement."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal

from tilewright.tasks.compare.rows import Row, csv_text

SHIFT = 1  # seconds, so that the shortest runs do not rule the geometric mean
NOTHING = "n/a"
Table = list[list[str]]
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"} | {
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # after `\\` they would be read as its argument
}


def summary(rows: list[Row], form: str = "markdown") -> str:
    """A column for each solver: its median seconds on each puzzle, then its totals. The model's
    size follows, and the best objective and its gap if any run has one."""
    by_label, disputed = grouped(rows, lambda row: row.label), disagreements(rows)
    facts = ["variables", "constraints", "nonzeros"]
    facts += ["objective", "gap"] * any(row.objective is not None for row in rows)
    table = [["median seconds", *by_label, *facts]]
    for puzzle, runs in grouped(rows, lambda row: row.puzzle).items():
        medians = (_median([run for run in runs if run.label == label]) for label in by_label)
        known = [*_sizes(runs), *_best(runs)][: len(facts)]
        table.append([puzzle + " (SOLVERS DISAGREE)" * (puzzle in disputed), *medians, *known])
    blank, total = [""] * len(facts), trials(rows)
    table.append(["solved", *map(_solved, by_label.values()), *blank])
    table.append(["shifted geometric mean", *(_mean(r, total) for r in by_label.values()), *blank])
    return FORMS[form](table)


def grouped(rows: list[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def trials(rows: list[Row]) -> int:
    """How many runs a solver has that took every puzzle and seed."""
    return len({(row.puzzle, row.seed) for row in rows})


def taken(runs: list[Row]) -> list[Row]:
    """A refusal, as by a licence, says nothing of a solver's speed."""
    return [run for run in runs if not run.refused]


def seconds_text(seconds: float) -> str:
    """Two decimals, or as many as show two digits. The rows keep four."""
    if seconds < 1e-4:
        return "<0.0001"
    return f"{seconds:.{2 if seconds >= 0.1 else 3 if seconds >= 0.01 else 4}f}"


def shifted_mean(runs: list[Row]) -> float:
    """A run that was not solved counts as the whole time limit."""
    seconds = [run.seconds if run.solved else run.time_limit for run in runs]
    return statistics.geometric_mean(time + SHIFT for time in seconds) - SHIFT


def _mean(runs: list[Row], total: int) -> str:
    if not (runs := taken(runs)):
        return NOTHING
    return seconds_text(shifted_mean(runs)) + f" (on {len(runs)} of {total})" * (len(runs) < total)


def _solved(runs: list[Row]) -> str:
    refused = sum(run.refused for run in runs)
    solved = f"{sum(run.solved for run in runs)} of {len(runs) - refused}"
    return solved + f", {refused} refused" * bool(refused)


def _median(runs: list[Row]) -> str:
    if not (tried := taken(runs)):
        return "refused" if runs else NOTHING
    median = statistics.median(run.seconds if run.solved else math.inf for run in tried)
    if median < math.inf:
        return seconds_text(median)
    status = statistics.mode(run.status for run in tried if not run.solved)
    gaps = [_gap(run.objective, run.bound) for run in tried if run.status == "feasible"]
    if status != "feasible" or (gap := statistics.median(gaps)) == math.inf:
        return status
    return f"gap {_percent(gap)}"


def _sizes(runs: list[Row]) -> list[str]:
    for run in runs:
        if run.variables is not None:
            return [str(run.variables), str(run.constraints), str(run.nonzeros)]
    return [NOTHING] * 3


def _best(runs: list[Row]) -> list[str]:
    """The best objective of any run, and its gap to the best bound of any."""
    values = [run.objective for run in runs if run.objective is not None]
    pairs = [
        (r.objective, r.bound) for r in runs if r.objective is not None and r.bound is not None
    ]
    if not pairs:  # and so nothing tells whether more or less is better
        ends = dict.fromkeys(f"{end(values):.10g}" for end in (min, max) if values)
        return [" to ".join(ends) or NOTHING, NOTHING]
    objective, bound = min(pairs, key=lambda pair: abs(pair[1] - pair[0]))
    if objective != bound:
        best, tightest = (max, min) if bound > objective else (min, max)
        objective, bound = best(values), tightest(each for _, each in pairs)
    return [_number(objective), _percent(_gap(objective, bound))]


def _number(objective: float) -> str:
    """With every digit, since two objectives may differ only in the last."""
    return str(objective).removesuffix(".0")


def _gap(objective: float | None, bound: float | None) -> float:
    if objective is None or bound is None:
        return math.inf
    return abs(bound - objective) / abs(objective) if objective else math.inf if bound else 0


def _percent(share: float) -> str:
    return NOTHING if share == math.inf else f"{Decimal(f'{100 * share:.3g}'):f}%"


def disagreements(rows: list[Row]) -> dict[str, str]:
    """By puzzle, a line on answers that cannot all be right."""
    found = {}
    for puzzle, runs in grouped(rows, lambda row: row.puzzle).items():
        proofs = {_claim(run): run for run in runs if run.solved}.values()
        if any(_contradicts(run, proof) for proof in proofs for run in runs):
            claims = dict.fromkeys(f"{run.label} {_claim(run)}" for run in runs if _claim(run))
            found[puzzle] = f"SOLVERS DISAGREE on {puzzle}: {'; '.join(claims)}"
    return found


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
    return abs(proof.objective - nearest) > 2 * math.ulp(nearest)  # more than float noise


def _claim(run: Row) -> str:
    if run.status == "infeasible":
        return "finds no tiling"
    if run.count:
        return f"counts {'' if run.solved else 'at least '}{run.count}"
    if run.objective is not None:
        return f"reaches {_number(run.objective)} ({run.status})"
    return "finds a tiling" if run.verified else ""


def _markdown(table: Table) -> str:
    table = [[re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", cell) for cell in line] for line in table]
    first, *widths = (max(4, *map(len, column)) for column in zip(*table, strict=True))
    table.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    lines = ([name.ljust(first), *map(str.rjust, cells, widths)] for name, *cells in table)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _latex(table: Table) -> str:
    escapes = str.maketrans(LATEX)
    head, *body = (" & ".join(cell.translate(escapes) for cell in line) + r" \\" for line in table)
    opening = r"\begin{tabular}{l" + "r" * (len(table[0]) - 1) + "}"
    lines = [opening, head, r"\hline", *body[:-2], r"\hline", *body[-2:], r"\end{tabular}"]
    return "\n".join(lines) + "\n"


FORMS: dict[str, Callable[[Table], str]] = {"markdown": _markdown, "latex": _latex, "csv": csv_text}
