"""How large an input may be. Sizes are checked before memory is spent on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tilewright.errors import TooLarge, choose

DEFAULTS = {
    "max_file_bytes": 10_000_000,
    "max_solution_bytes": 500_000_000,
    "max_cells": 2_000_000,
    "max_nonzeros": 200_000_000,
    "max_pieces": 20_000,
    "max_side": 1_048_576,
    "max_vertices": 20_000,
}

_current: ContextVar[dict[str, int]] = ContextVar("limits", default=DEFAULTS)


@contextmanager
def with_limits(**raised: int | None) -> Iterator[None]:
    """Change the limits on the size of inputs, inside a `with` block.

    Args:
        **raised: New values of max_file_bytes, max_solution_bytes, max_cells, max_nonzeros,
            max_pieces, max_side or max_vertices.

    Example:
        >>> with tw.with_limits(max_cells=10**7):
        ...     model = tw.build("t")
    """
    given = {choose("limit", k, DEFAULTS): v for k, v in raised.items() if v is not None}
    token = _current.set(_current.get() | given)
    try:
        yield
    finally:
        _current.reset(token)


def limit(name: str) -> int:
    return _current.get()[name]


def require(name: str, size: float, what: str) -> None:
    """Refuse `size` if it is past the limit. `what` says it, with {} for the number."""
    if size > limit(name):
        amount = f"{int(size):,}" if size < 10**18 else "more than 10^18"
        raise TooLarge(
            f"{what.format(amount)}, past the limit of {limit(name):,}; "
            f"raise it with --{name.replace('_', '-')}"
        )
