"""Flags that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tilewright.errors import InputError, quoted
from tilewright.limits import DEFAULTS, with_limits

Command = Callable[..., None]

Puzzle = Annotated[
    str,
    Argument(
        metavar="PUZZLE",
        help="A .toml, .txt, .py, .dlx or .xmpuzzle file, or a name from `list`, "
        "such as dominoes:width=6.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Goal = Annotated[
    str | None,
    Option(
        help="In place of the puzzle's: cover, pack, max-area, max-value, min-pieces, min-cost "
        "or min-sheets."
    ),
]
Solver = Annotated[str, Option(help="auto, or a solver from `list`.")]
Seed = Annotated[int | None, Option(help="Makes random choices repeatable.")]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", help="Stop after this long.")]
Workers = Annotated[int | None, Option(help="Threads to use. All cores if not given.")]
Sweep = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=A,B,C|A..B",
        help="Run a model script for each value of its parameter; repeat it for a grid.",
    ),
]
Style = Annotated[
    str | None, Option(help="Of text: names, numbers, colours, orientations, sizes or parts.")
]
Out = Annotated[
    Path | None,
    Option(
        help="A .svg, .png, .pdf, .dxf, .stl, .json, .geojson, .csv or .txt file; "
        "{n} in the name of a picture or a thing to make numbers them."
    ),
]
Cell = Annotated[
    float | None,
    Option(
        metavar="MM", help="Write pieces and a tray to make, with cells this wide; 10 by default."
    ),
]
Paper = Annotated[
    str | None, Option(metavar="a4|letter", help="Split a PDF at true size over such pages.")
]
Gap = Annotated[
    float | None, Option(metavar="MM", help="The clearance between pieces to make; 0 by default.")
]


def solver_flags(
    solver: Solver = "auto",
    distinct: Annotated[
        bool, Option("--distinct", help="Only tilings that look different.")
    ] = False,
    keep_mirrors: Annotated[
        bool, Option("--keep-mirrors", help="With --distinct: mirror images count apart.")
    ] = False,
    goal: Goal = None,
    time_limit: TimeLimit = None,
    seed: Seed = None,
    workers: Workers = None,
    no_symmetry: Annotated[
        bool, Option("--no-symmetry", help="Search without using symmetry.")
    ] = False,
    checkpoint: Annotated[
        Path | None, Option(metavar="DIR", help="Record finished work here, and resume from it.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    option: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="A solver's own parameter; may be repeated."),
    ] = None,
    log: Annotated[bool, Option("--log", help="Show the solver's log.")] = False,
) -> dict[str, Any]:
    """The keywords of `Settings`."""
    settings = dict(locals())
    pairs = [text.partition("=") for text in settings.pop("option") or []]
    for key, equals, _ in pairs:
        if not equals:
            raise InputError(f"write the option {quoted(key)} as key=value")
    return settings | {"options": {key.strip(): value.strip() for key, _, value in pairs}}


def with_solver_flags(command: Command) -> Command:
    """Give a command those flags in place of its parameter `settings`."""
    flags = inspect.signature(solver_flags).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        command(settings=solver_flags(**{name: given.pop(name) for name in flags}), **given)

    return _extended(run, list(flags.values()), without="settings")


def with_limit_flags(command: Command) -> Command:
    """Give a command a flag for each limit."""
    flags = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[int | None, Option(min=1, help=f"Raise the limit of {size:,}.")],
        )
        for name, size in DEFAULTS.items()
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        with with_limits(**{name: given.pop(name) for name in DEFAULTS}):
            command(**given)

    return _extended(run, flags)


def _extended(command: Command, flags: list[inspect.Parameter], without: str = "") -> Command:
    own = [p for p in inspect.signature(command).parameters.values() if p.name != without]
    every = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in own + flags]
    command.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in every}
    return command
