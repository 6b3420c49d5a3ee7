"""The command line: its commands, and how a fault becomes one line and an exit code."""

import gc
import os
import sys
import traceback
import warnings
from contextlib import nullcontext, suppress
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from tilewright.cli.options import Command, with_limit_flags
from tilewright.cli.streams import files_first
from tilewright.errors import CutShort, TilewrightError, printable
from tilewright.inputs import guarding

COMMANDS = (
    "list",
    "show",
    "solve",
    "count",
    "export",
    "check",
    "compare",
    "explain",
    "clues",
    "worksheet",
    "play",
)


def _guarded(command: Command) -> Command:
    """Typer would exit with 1, which means "no tiling", at a closed pipe or an end of file."""

    @wraps(command)
    def run(**given: object) -> None:
        try:
            try:
                has_files = given.get("out") or given.get("plot")
                with guarding(), files_first() if has_files else nullcontext():
                    command(**given)
            except CutShort as unread:
                print(f"{unread.result.to_json()}\n" if given.get("json") else "", end="")
                raise
            finally:
                sys.stdout.flush()
        except (OSError, EOFError) as error:
            raise typer.Exit(_failure(error)) from None

    return run


def _failure(error: Exception) -> int:
    """Say in a line what went wrong, and give the exit code."""
    if isinstance(error, OSError) and sys.stdout:  # what is buffered would fail again at the exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    match error:
        case BrokenPipeError():
            return 141  # what a shell gives for SIGPIPE
        case TilewrightError():
            line, code = printable(str(error)), error.exit_code
        case typer.TyperException():  # a wrong flag or command
            line, code = getattr(error, "format_message", error.__str__)(), 2
        case MemoryError():
            line, code = "memory ran out", 3
        case OSError(strerror=str(cause)):
            line, code = printable(f"{error.filename or 'input or output failed'}: {cause}"), 2
        case _:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(place.filename).name}, line {place.lineno}"
            line, code = printable(f"tilewright failed at {where}: {error!r}"), 4
    with suppress(OSError):
        print(line, file=sys.stderr)
    return code


app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=True)
for _name in COMMANDS:
    _command = import_module(f"tilewright.cli.{_name}").command
    app.command(_name)(with_limit_flags(_guarded(_command)))


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"tilewright {version('tilewright')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """State a tiling puzzle as shapes; solve it, count its tilings, or export its model."""


def main() -> None:
    gc.set_threshold(500_000)  # imports make many objects and little garbage
    gc.callbacks.append(lambda *_: gc.set_threshold(50_000))  # after the first time
    warnings.formatwarning = lambda message, *_, **__: f"warning: {printable(str(message))}\n"
    try:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        sys.exit(app(prog_name="tilewright", standalone_mode=False))
    except Exception as error:
        sys.exit(_failure(error))
    finally:
        gc.freeze()  # collecting numba's objects would hold up the exit
