"""Standard output and error, for a command that has files to write."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

import typer


@contextmanager
def files_first() -> Iterator[None]:
    """A stream that fails, as at `| head -1`, ends the command only after its files are written."""
    out, error = _Patient(sys.stdout), _Patient(sys.stderr)
    try:
        with redirect_stdout(out), redirect_stderr(error):
            yield
    except typer.Exit:
        if not out.fault:
            raise
    if out.fault:
        raise out.fault


class _Patient:
    """A stream that keeps its first fault, and discards what is written after it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.fault: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._discard(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._discard(error)

    def _discard(self, fault: OSError) -> None:
        self.fault = fault
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
