"""Parts of a model that are costly to make, and may never be needed."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Lazy(Generic[T]):
    """A value that is made when it is first asked for, once, however many threads ask."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make: Callable[[], T] | None = make
        self._lock = threading.Lock()

    @staticmethod
    def of(value: T) -> "Lazy[T]":
        """For a value that is there already."""
        lazy = Lazy(lambda: value)
        lazy.get()
        return lazy

    @property
    def is_made(self) -> bool:
        return self._make is None

    def get(self) -> T:
        with self._lock:
            if self._make is not None:
                self._value = self._make()
                self._make = None
        return self._value

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the value if it is made, and otherwise the way to make it."""
        return (Lazy.of, (self._value,)) if self.is_made else (Lazy, (self._make,))
