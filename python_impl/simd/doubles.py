"""Lanes of doubles: to and from singles, and their largest."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from python_impl.simd.lanes import WIDTH, Lanes

_operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@_operation
def widened(_: Any, singles: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fpext(values[0], context.get_value_type(signature.return_type))

    return Lanes(types.float64)(singles), emit


@_operation
def narrowed(_: Any, doubles: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fptrunc(values[0], context.get_value_type(signature.return_type))

    return Lanes(types.float32)(doubles), emit


@_operation
def largest(_: Any, lanes: Any) -> Any:
    """No lane may be NaN."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [values[0].type])
        name = f"llvm.vector.reduce.fmax.v{WIDTH}f64"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(function, values, fastmath=("nnan",))

    return types.float64(lanes), emit
