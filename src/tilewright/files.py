"""Reading and writing users' files, with faults reported in one line."""

import gzip
import io
import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tilewright import limits
from tilewright.errors import InputError, about
from tilewright.inputs import note_input, note_output, note_written

StrPath = str | os.PathLike[str]


@contextmanager
def reading(path: StrPath, *, updating: bool = False) -> Iterator[None]:
    """Name the file in any fault met while reading it.

    The run may not write to it, unless the caller is `updating` it and loses nothing that it held.
    """
    if not updating:
        note_input(path)
    with about(path):
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror or error}") from None
        except UnicodeDecodeError:
            raise InputError("is not UTF-8 text; save it as UTF-8") from None


def require_small(path: StrPath, limit: str = "max_file_bytes") -> None:
    limits.require(limit, Path(path).stat().st_size, "the file has {} bytes")


def read_text(path: StrPath, limit: str = "max_file_bytes", errors: str = "strict") -> str:
    with reading(path):
        require_small(path, limit)
        return Path(path).read_text("utf-8-sig", errors)


def read_unpacked(path: StrPath, limit: str = "max_file_bytes", errors: str = "strict") -> str:
    """The text of a file that may be gzipped. The limit holds both before and after unpacking."""
    with reading(path), Path(path).open("rb") as file:
        if file.peek(2).startswith(b"\x1f\x8b"):
            require_small(path, limit)
            try:
                with gzip.GzipFile(fileobj=file) as packed:
                    size = packed.seek(limits.limit(limit) + 1)  # measures it without keeping it
                    limits.require(limit, size, "it unpacks to at least {} bytes")
                    packed.seek(0)
                    return io.TextIOWrapper(packed, "utf-8-sig", errors).read()
            except (EOFError, zlib.error, gzip.BadGzipFile):
                raise InputError("the file is cut off or damaged: it cannot be unpacked") from None
    return read_text(path, limit, errors)


class Abandoned(Exception):
    """Raise it inside `writing` to leave the file as it was. It goes no further."""


@contextmanager
def writing(path: StrPath, *, updating: bool = False) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, making its folder if need be.

    A file that the run has read is refused, unless the caller is `updating` it: all that it held
    is then written again. A file that is replaced keeps its mode and, if we may give it, its owner.
    """
    if not updating:
        note_output(path)
    with _draft(path) as (draft, target), suppress(Abandoned):
        with draft.open("wb") as file:
            _copy_permissions(target, draft)  # before a private file's contents are in it
            yield file
        draft.replace(target)
        if not updating:
            note_written(path)


def require_writable(path: StrPath, *, updating: bool = False) -> None:
    """Refuse now, and not after long work, a file that `writing` would refuse."""
    if not updating:
        note_output(path)
    with _draft(path) as (draft, _):
        draft.touch()


def _copy_permissions(target: Path, draft: Path) -> None:
    if not target.exists():
        return
    status = target.stat()
    if hasattr(os, "chown"):
        for owner, group in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):  # only the superuser may give a file away
                os.chown(draft, owner, group)
    with suppress(OSError):  # some file systems have no modes
        draft.chmod(stat.S_IMODE(status.st_mode))


@contextmanager
def _draft(path: StrPath) -> Iterator[tuple[Path, Path]]:
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot be written: it is not a plain file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: cannot be written: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise  # of standard output, and not of this file
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None
