"""What is on offer here: the catalogue and the solvers."""

import json
from typing import Any

from tilewright.exchange.saved_json import FORMAT
from tilewright.solvers.registry import SOLVERS, missing, unusable
from tilewright.tasks.catalogue import catalogue
from tilewright.tasks.script import spelled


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
    return json.dumps({"format": FORMAT, "puzzles": _puzzles(), "solvers": _solvers()}, indent=1)


def as_text() -> str:
    lines = ["Puzzles (give parameters as NAME:key=value:key=value)"]
    for puzzle in _puzzles():
        lines.append(f"  {puzzle['name']:16} {puzzle['about']}")
        defaults = (
            f"{k}={'…' if v is None else spelled(v)}" for k, v in puzzle["parameters"].items()
        )
        lines += [f"  {'':18} {'  '.join(defaults)}"] * bool(puzzle["parameters"])
    lines += ["", "Solvers", f"  {'auto':10} usable    picks one of these by the model's structure"]
    for solver in _solvers():
        state = "usable " if solver["usable"] else "missing"
        advice = f"; run: {solver['install']}" if solver["install"] else f"; {solver['cause']}"
        lines.append(
            f"  {solver['name']:10} {state}   {solver['about']}{advice * (not solver['usable'])}"
        )
    return "\n".join(lines)
