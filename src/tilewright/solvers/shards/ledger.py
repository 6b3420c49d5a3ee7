"""The checkpoint folder. `docs/long-runs.md` gives its format, which later releases must read."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tilewright.errors import InputError, printable, quoted
from tilewright.inputs import note_input
from tilewright.solvers.shards.lock import RunLock
from tilewright.solvers.shards.schedule import Account
from tilewright.stopping import StopToken

FORMAT = 2
SAVE_SECONDS = 5.0
STATES = ("state-0.json", "state-1.json")


class RunFile(msgspec.Struct, frozen=True):
    """What is being searched. It is written once."""

    format: int
    puzzle: str
    model: str
    task: str
    plan: dict[str, Any]
    group: str = ""
    """A hash of the symmetries under which solutions count as one. Format 1 has none."""


class _Version(msgspec.Struct):
    format: int


class _State(msgspec.Struct, frozen=True):
    serial: int = 0
    account: Account = Account()
    solution_bytes: int = 0


class _Sealed(msgspec.Struct):
    crc32: int
    content: msgspec.Raw

    @property
    def whole(self) -> bool:
        return zlib.crc32(self.content) == self.crc32


def _sealed(value: msgspec.Struct, **more: int) -> bytes:
    content = msgspec.json.encode(value)
    return msgspec.json.encode(
        more | {"crc32": zlib.crc32(content), "content": msgspec.Raw(content)}
    )


class Ledger:
    """A locked folder that holds one search. Nothing counts as done until a state says so."""

    def __init__(self, folder: Path) -> None:

        self._folder = Path(folder)
        self._solutions = self._folder / "solutions.bin"
        self._lock = RunLock(self._folder / "tilewright.lock")
        self._state = self._saved = _State()
        for name in ("run.json", *STATES):  # the files that `--out` could name
            note_input(self._folder / name)
        self._until_save = StopToken(SAVE_SECONDS / 5)
        with self._faults():
            self._folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.acquire():
                raise self.error("is in use by another run; wait for it, or stop it")

    @property
    def account(self) -> Account:
        return self._state.account

    def resume(self, digests: Iterable[str], task: str, group: str = "") -> RunFile | None:
        """Take up the run that the folder holds, if it holds one."""
        with self._faults():
            if not (self._folder / "run.json").exists():
                if any((self._folder / name).exists() for name in (*STATES, "solutions.bin")):
                    raise self.error("is damaged: run.json is missing")
                return None
            run = self._read_run()
            if run.model not in digests or (
                run.format > 1 and run.task == task and run.group != group
            ):
                other = f"another puzzle ({quoted(run.puzzle)}, model {printable(run.model)})"
                raise self.error(f"belongs to {other}; give this one a folder of its own")
            if run.task != task:
                tasks = f"{quoted(run.task)}, not {quoted(task)}"
                raise self.error(f"was made for the task {tasks}; give this one its own folder")
            for name in STATES:
                if not (state := self._read_state(name)):
                    self.remove(name)
                elif state.serial > self._state.serial:
                    self._state = self._saved = state
        return run

    def begin(
        self, puzzle: str, model: str, task: str, plan: dict[str, Any], group: str = ""
    ) -> None:
        self.write(
            "run.json", _sealed(RunFile(FORMAT, puzzle, model, task, plan, group), format=FORMAT)
        )

    def record(self, account: Account, solutions: Sequence[np.ndarray] = ()) -> None:
        """Note a new account and the solutions that it adds, and save them if that is due."""
        end = self._state.solution_bytes
        if solutions:
            with self._faults():
                self._solutions.touch()
                with self._solutions.open("r+b") as file:
                    file.seek(end)
                    file.writelines(map(_block, solutions))
                    end = file.truncate()
        # One assignment, so that Ctrl-C cannot part an account from its solutions.
        self._state = _State(self._saved.serial + 1, account, end)
        if self._until_save.fired:
            self.save()

    def save(self) -> None:
        state = self._state
        if state is self._saved:
            return
        if state.solution_bytes:
            with self._faults(), self._solutions.open("r+b") as file:
                os.fsync(file.fileno())
        self.write(STATES[state.serial % 2], _sealed(state))
        self._saved, self._until_save = state, StopToken(SAVE_SECONDS)

    def solutions(self) -> Iterator[np.ndarray]:
        """The solutions recorded so far, in batches."""
        for rows, body in self._blocks(self._state.solution_bytes):
            yield np.frombuffer(zlib.decompress(body), "<i4").reshape(rows, -1)

    def write(self, name: str, *parts: bytes | memoryview) -> None:
        """Replace a file of the folder, whole or not at all, and wait until it is on the disk."""
        draft = self._folder / "tilewright.draft"
        with self._faults():
            try:
                with draft.open("wb") as file:
                    file.writelines(parts)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self._folder / name)
            finally:
                draft.unlink(missing_ok=True)

    def read(self, name: str) -> bytes:
        """A file of the folder; empty if there is none."""
        with self._faults():
            path = self._folder / name
            return path.read_bytes() if path.exists() else b""

    def remove(self, name: str) -> None:
        with self._faults():
            (self._folder / name).unlink(missing_ok=True)

    def close(self) -> None:
        try:
            self.save()
        finally:
            self._lock.release()

    def _read_run(self) -> RunFile:
        text = self.read("run.json")
        try:
            version = msgspec.json.decode(text, type=_Version).format
            if version == 1:
                return msgspec.json.decode(text, type=RunFile)
            if version > FORMAT:
                raise self.error(f"has format {version}, from a later release; upgrade tilewright")
            if (sealed := msgspec.json.decode(text, type=_Sealed)).whole:
                return msgspec.json.decode(sealed.content, type=RunFile)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.error(f"is damaged: run.json: {printable(str(error))}") from None
        raise self.error("is damaged: run.json does not match its checksum")

    def _read_state(self, name: str) -> _State | None:
        """A state, unless it is missing or torn, or the solutions that it counts on are."""
        try:
            sealed = msgspec.json.decode(self.read(name), type=_Sealed)
            if not sealed.whole:
                return None
            state = msgspec.json.decode(sealed.content, type=_State)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None
        whole = sum(12 + len(body) for _, body in self._blocks(state.solution_bytes))
        return state if whole == state.solution_bytes else None

    def _blocks(self, end: int) -> Iterator[tuple[int, bytes]]:
        """The rows and body of each block of solutions, up to `end` or the first torn one."""
        if not end or not self._solutions.exists():
            return
        with self._faults(), self._solutions.open("rb") as file:
            while file.tell() < end and len(head := file.read(12)) == 12:
                rows, size, crc = np.frombuffer(head, "<u4").tolist()
                body = file.read(min(size, end))
                if not rows or zlib.crc32(body, rows) != crc:
                    return
                yield rows, body

    def error(self, cause: str) -> InputError:
        return InputError(f"{printable(str(self._folder))}: the checkpoint {cause}")

    @contextmanager
    def _faults(self) -> Iterator[None]:
        if self._lock.lost:
            raise self.error("has been taken over by another run")
        try:
            yield
        except OSError as error:
            cause = error.strerror or error
            raise self.error(f"cannot be used: {cause}; what it already holds is kept") from None


def _block(batch: np.ndarray) -> bytes:
    body = zlib.compress(batch.astype("<i4").tobytes(), 1)
    head = [len(batch), len(body), zlib.crc32(body, len(batch))]
    return np.array(head, "<u4").tobytes() + body


def unpacked_arrays(archive: bytes) -> dict[str, np.ndarray] | None:
    """The arrays of a NumPy archive, or None if any of its bytes is not as it was written."""
    try:
        # NumPy reads only as far as an array's header says, and so may never reach the checksum.
        if zipfile.ZipFile(io.BytesIO(archive)).testzip() is None:
            return dict(np.load(io.BytesIO(archive)))
    except MemoryError:
        raise
    except Exception:  # a damaged directory raises nearly anything
        pass
    return None
