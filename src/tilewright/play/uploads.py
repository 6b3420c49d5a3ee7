"""Puzzle files that the page sends. No code in one is run, and no file that it names is read."""

import tempfile
from pathlib import Path, PurePath

from tilewright.errors import InputError, about, quoted
from tilewright.files import read_unpacked
from tilewright.play.game import saved_from
from tilewright.puzzle.file import parse_puzzle
from tilewright.puzzle.protocol import AnyPuzzle


def uploaded_puzzle(name: str, data: bytes) -> AnyPuzzle:
    """The puzzle in a file of that name. Errors and warnings name the file."""
    suffix = PurePath(name).suffix.lower()
    # BurrTools writes names and comments in any encoding, and nothing else depends on them.
    text = uploaded_text(name, data, "strict" if suffix in (".toml", ".txt") else "replace")
    with about(name):
        if suffix in (".toml", ".txt", ".xmpuzzle"):
            return parse_puzzle(text, name)
        if suffix == ".py":
            raise InputError("a .py script is code, so give it to `tilewright play` yourself")
        if (puzzle := saved_from(text)) is not None:
            raise InputError(
                f"it is a layout of {quoted(puzzle)}; open that puzzle, and then press Load"
            )
        raise InputError("the page opens puzzles from .toml, .txt and .xmpuzzle files")


def uploaded_text(name: str, data: bytes, errors: str = "strict") -> str:
    """The text, read as the command line reads a file: unpacked, and within the same limits."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(data)
        try:
            return read_unpacked(path, errors=errors)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
