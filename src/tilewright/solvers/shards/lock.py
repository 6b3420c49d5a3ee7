"""Keeping a second run out of a checkpoint's folder."""

import errno
from contextlib import suppress
from pathlib import Path

LEASE_SECONDS = 30.0
_UNSUPPORTED = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


class FolderLock:
    """The system's lock, which it frees when a run dies. On a file system without one, a lease:
    the run renews it, and another that sees it stand still takes it over, from any machine."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.lost = False
        """Whether another run has taken the lease, as it may while this one is suspended."""

    def acquire(self) -> bool:
        import filelock  # slow to import, and most runs have no checkpoint

        path = self._folder / "tilewright.lock"
        self._lock: filelock.BaseFileLock
        with suppress(filelock.Timeout):
            try:
                self._lock = filelock.FileLock(path, thread_local=False, fallback_to_soft=False)
                self._lock.acquire(blocking=False)
            except OSError as error:
                if error.errno not in _UNSUPPORTED:
                    raise
                self._lock = filelock.SoftFileLease(
                    path.with_suffix(".lease"),
                    lease_duration=LEASE_SECONDS,
                    on_compromise=lambda _: setattr(self, "lost", True),
                    thread_local=False,
                )
                self._lock.acquire(timeout=1.5 * LEASE_SECONDS)
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release()
