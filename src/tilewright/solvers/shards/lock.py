"""Keeping a second run out of a checkpoint's folder, or a comparison's table."""

import errno
from contextlib import suppress
from pathlib import Path

from tilewright.stopping import stop_if_unwanted

LEASE_SECONDS = 30.0
ENOTSUPP = 524
"""Linux's internal "not supported", which some cluster file systems let through."""
_UNSUPPORTED = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, ENOTSUPP)


class RunLock:
    """The system's lock, which it frees when a run dies. On a file system without one, a lease:
    the run renews it, and another that sees it stand still takes it over, from any machine."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.lost = False
        """Whether another run has taken the lease, as it may while this one is suspended."""

    def acquire(self) -> bool:
        import filelock  # slow to import, and most runs have no checkpoint

        path = self._path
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
                self._lock.acquire(timeout=1.5 * LEASE_SECONDS, cancel_check=_keep_waiting)
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release()


def _keep_waiting() -> bool:
    """filelock asks this whether to give up. A stopped run raises instead."""
    stop_if_unwanted()
    return False
