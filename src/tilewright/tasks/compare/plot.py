"""The performance profile of a comparison, after Dolan and Moré."""

import warnings
from pathlib import Path
from typing import Any

from tilewright.files import StrPath, writing
from tilewright.tasks.compare.rows import Row, grouped
from tilewright.tasks.compare.summary import taken, trials

PICTURES = (".png", ".svg", ".pdf")
SHORTEST = 1e-3  # seconds; below this, a ratio is noise
LINE_STYLES = ("-", "--", "-.", ":")


def ratios(rows: list[Row]) -> dict[str, list[float]]:
    """By solver, each solved run's time over the best on that puzzle and seed, ascending."""
    found: dict[str, list[float]] = {row.label: [] for row in rows}
    solved = [row for row in rows if row.solved]
    for runs in grouped(solved, lambda row: f"{row.seed} {row.puzzle}").values():
        seconds = {run.label: max(run.seconds, SHORTEST) for run in runs}
        for label, time in seconds.items():
            found[label].append(time / min(seconds.values()))
    return {label: sorted(values) for label, values in found.items()}


def _looks(rows: list[Row]) -> dict[str, dict[str, Any]]:
    """By label. A solver keeps its colour in every variant, and a variant its style of line."""
    solvers = {row.label: row.label.removesuffix(f" ({row.variant})") for row in rows}
    variants = {row.label: row.variant for row in rows}
    colours = list(dict.fromkeys(solvers.values()))
    styles = list(dict.fromkeys(variants.values()))
    looks = {}
    for label, solver in solvers.items():
        colour = colours.index(solver)
        style = styles.index(variants[label]) if len(styles) > 1 else colour
        looks[label] = {"color": f"C{colour}", "linestyle": LINE_STYLES[style % len(LINE_STYLES)]}
    return looks


def plot_profile(rows: list[Row], path: StrPath) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    profiles = ratios(rows)
    runs, own = trials(rows), grouped(taken(rows), lambda row: row.label)
    tried = {label: len(own.get(label, ())) for label in profiles}
    names = [label + (f" (on {n} of {runs})" if n < runs else "") for label, n in tried.items()]
    end = 1.3 * max([2.0, *(ratio for values in profiles.values() for ratio in values)])
    figure = Figure(figsize=(7, 4), dpi=130, layout="constrained")
    axes = figure.add_subplot()
    lines = []
    looks = _looks(rows)
    for label, values in profiles.items():
        shares = [
            solved / max(1, tried[label]) for solved in (*range(len(values) + 1), len(values))
        ]
        lines += axes.step([1, *values, end], shares, where="post", linewidth=2, **looks[label])
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlim=(1, end), ylim=(-0.02, 1.02), title="Performance profile")
    axes.set(xlabel="time, as a multiple of the fastest solver's", ylabel=f"solved, of {runs} runs")
    axes.grid(alpha=0.3)
    for text in figure.legend(lines, names, loc="outside right center").get_texts():
        text.set_parse_math(False)
    with writing(path) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a label in a script that the font lacks
        figure.savefig(file, format=Path(path).suffix[1:].lower())
