"""Thirty-two 16-bit counters as one value in compiled code, so that they take one instruction.

Sums wrap around. Numba unrolls short loops over arrays but does not keep them in vector registers.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

from tilewright.solvers.search.kernels.skyline.costs import LANES

intrinsic: Any = extending.intrinsic  # callers leave out the first parameter
_VECTOR = ir.VectorType(ir.IntType(16), LANES)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(builder.bitcast(array.data, _VECTOR.as_pointer()), [arguments[1]])


@intrinsic
def row(_: Any, table: Any, index: Any) -> Any:
    """A row of a contiguous uint16 array whose last axis is the lanes; other axes count as one."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=2)

    return Lanes()(table, types.intp), emit


@intrinsic
def set_row(_: Any, table: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=2)

    return types.void(table, types.intp, value), emit


@intrinsic
def plus(_: Any, total: Any, times: Any, more: Any) -> Any:
    """`total + times * more`, for an integer `times` of either sign."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        factor = builder.trunc(arguments[1], _VECTOR.element)
        first = builder.insert_element(_VECTOR(None), factor, ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        return builder.add(arguments[0], builder.mul(spread, arguments[2]))

    return total(total, types.intp, more), emit


@intrinsic
def within(_: Any, needed: Any, held: Any) -> Any:
    """Whether no lane of `needed` is above that of `held`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        over = builder.bitcast(builder.icmp_unsigned(">", *arguments), ir.IntType(LANES))
        return builder.icmp_unsigned("==", over, over.type(0))

    return types.boolean(needed, held), emit
