"""A comparison summed up: times, runs solved, sizes and objectives."""

import math
import re
import statistics
from collections.abc import Callable
from decimal import Decimal

from tilewright.tasks.compare.disputes import differing_variants, disagreements, exactly
from tilewright.tasks.compare.rows import Row, csv_text, grouped, with_variant

SHIFT = 1  # seconds, so that the shortest runs do not rule the geometric mean
NOTHING = "n/a"
MEASURES = ("seconds", "cpu_seconds", "nodes", "root_bound")
Table = list[list[str]]
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"} | {
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # after `\\` they would be read as its argument
}


def summary(rows: list[Row], form: str = "markdown", measure: str = "seconds") -> str:
    """A column for each solver: its median on each puzzle, then its totals.

    The size of each variant's model follows, and its best objective and gap if any run has one.
    """
    by_label = grouped(rows, lambda row: row.label)
    variants = list(grouped(rows, lambda row: row.variant))
    facts = ["variables", "constraints", "nonzeros"]
    if any(row.objective is not None for row in rows):
        facts += ["objective", "gap"]
    headings = [with_variant(fact, variant) for variant in variants for fact in facts]
    table = [[f"median {measure}", *by_label, *headings]]
    for puzzle, runs in grouped(rows, lambda row: row.puzzle).items():
        line = [_marked(puzzle, runs)]
        for label in by_label:
            line.append(_median([run for run in runs if run.label == label], measure))
        for variant in variants:
            own = [run for run in runs if run.variant == variant]
            line += [*_sizes(own), *_best(own)][: len(facts)]
        table.append(line)
    blank, total = [""] * len(headings), trials(rows)
    means = [_mean(runs, total) for runs in by_label.values()]
    of_what = "" if measure == "seconds" else " of seconds"
    table.append(["solved", *map(_solved, by_label.values()), *blank])
    table.append([f"shifted geometric mean{of_what}", *means, *blank])
    return FORMS[form](table)


def _marked(puzzle: str, runs: list[Row]) -> str:
    if disagreements(runs):
        return f"{puzzle} (SOLVERS DISAGREE)"
    if differing_variants(runs):
        return f"{puzzle} (variants differ)"
    if any(run.status == "infeasible" for run in runs):
        return f"{puzzle} (infeasible)"
    return puzzle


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
    return seconds_text(shifted_mean(runs)) + (
        f" (on {len(runs)} of {total})" if len(runs) < total else ""
    )


def _solved(runs: list[Row]) -> str:
    refused = sum(run.refused for run in runs)
    solved = f"{sum(run.solved for run in runs)} of {len(runs) - refused}"
    return solved + (f", {refused} refused" if refused else "")


def _median(runs: list[Row], measure: str) -> str:
    if not (tried := taken(runs)):
        return "refused" if runs else NOTHING
    if measure == "seconds":
        return _median_seconds(tried)
    figures = [getattr(run, measure) for run in tried if getattr(run, measure) is not None]
    if not figures:
        return NOTHING
    median = statistics.median(figures)
    if measure == "root_bound":
        return f"{median:.10g}"
    shown = f"{median:.0f}" if measure == "nodes" else f"{median:.2f}"
    # A run that was cut short would have needed more.
    return shown if all(run.solved for run in tried) else f"at least {shown}"


def _median_seconds(tried: list[Row]) -> str:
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
    return [exactly(objective), _percent(_gap(objective, bound))]


def _gap(objective: float | None, bound: float | None) -> float:
    if objective is None or bound is None:
        return math.inf
    return abs(bound - objective) / abs(objective) if objective else math.inf if bound else 0


def _percent(share: float) -> str:
    return NOTHING if share == math.inf else f"{Decimal(f'{100 * share:.3g}'):f}%"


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
