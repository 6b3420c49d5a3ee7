"""The bit instructions that compiled kernels share."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import extending

intrinsic: Callable[[Callable[..., Any]], Callable[..., int]] = extending.intrinsic
ZERO, ONE = np.uint64(0), np.uint64(1)


@intrinsic
def popcount(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), generate


@intrinsic
def lowest(context: Any, word: Any) -> Any:
    """The place of the lowest one in a word that is not zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, True))

    return numba.int64(numba.uint64), generate
