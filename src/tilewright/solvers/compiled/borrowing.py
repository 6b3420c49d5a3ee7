"""Arrays whose references compiled code does not count.

numba counts references to an array with atomic instructions, each time that it is passed on or
taken out of a tuple. That slows a search, and more so when threads share the array. A kernel keeps
no array once it returns, so it can borrow its caller's, as it would a C pointer.
"""

from typing import Any, cast

from numba import extending, types

intrinsic: Any = extending.intrinsic  # callers leave out the first parameter


@intrinsic
def borrowed(_: Any, value: Any) -> Any:
    """The same value, but its arrays have no owner. They may lie in tuples, at any depth."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _without_owner(builder, signature.return_type, arguments[0])

    return value(value), emit


def _without_owner(builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        # An array's first field points to its reference count, and is null if it has none.
        null = value.type.elements[0](None)
        return builder.insert_value(value, null, 0)
    if isinstance(kind, types.BaseTuple):
        for index, member in enumerate(cast(Any, kind)):
            changed = _without_owner(builder, member, builder.extract_value(value, index))
            value = builder.insert_value(value, changed, index)
    return value
