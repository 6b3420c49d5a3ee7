"""What is on offer here: the catalogue and the solvers."""

import json
from typing import Any

from tilewright.puzzle.saved.saved_json import FORMAT
from tilewright.solvers.registry import SOLVERS, missing, unusable
from tilewright.tasks.catalogue.script import spelled
from tilewright.tasks.catalogue.sources import catalogue


def _puzzles() -> list[dict[str, Any]]:
    entries = catalogue().values()
    return [{"name": e.name, "parameters": e.parameters, "about": e.about} for e in entries]


def _solvers() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "usable": not cause,
            "install": missing(name),
            "about": entry.about,
            "cause": cause,
        }
        for name, entry in SOLVERS.items()
        for cause in [unusable(name)]
    ]


def as_json() -> str:
    """Programs run each of its solvers, so `auto` is left out."""
    return json.dumps(
        {"format": FORMAT, "puzzles": _puzzles(), "solvers": _solvers()[1:]}, indent=1
    )


def as_text() -> str:
    lines = ["Puzzles (give parameters as NAME:key=value:key=value)"]
    for puzzle in _puzzles():
        lines.append(f"  {puzzle['name']:16} {puzzle['about']}")
        defaults = (
            f"{k}={'…' if v is None else spelled(v)}" for k, v in puzzle["parameters"].items()
        )
        if puzzle["parameters"]:
            lines.append(f"  {'':18} {'  '.join(defaults)}")
    lines += ["", "Solvers"]
    for solver in _solvers():
        state = "usable " if solver["usable"] else "missing"
        advice = f"; run: {solver['install']}" if solver["install"] else f"; {solver['cause']}"
        lines.append(
            f"  {solver['name']:10} {state}   {solver['about']}{advice * (not solver['usable'])}"
        )
    return "\n".join(lines)
