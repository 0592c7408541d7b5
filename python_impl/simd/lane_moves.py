"""Operations that move numbers between lanes, or between lanes and scattered places of an array.

`look_up` and `store_where` give the same results everywhere, but are quick only with AVX-512.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

from python_impl.simd.lanes import WIDTH, Lanes

_WORDS = ir.VectorType(cgutils.int32_t, WIDTH)
_operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@cache
def has_avx512() -> bool:
    """Of the processor for which Numba compiles: this one, unless its settings name another."""
    if config.CPU_FEATURES is not None:
        return "+avx512f" in config.CPU_FEATURES.split(",")
    try:
        return bool(config.ENABLE_AVX and binding.get_host_cpu_features().get("avx512f"))
    except RuntimeError:  # LLVM cannot ask every processor.
        return False


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _count(builder: Any, condition: Any) -> Any:
    bits = builder.bitcast(condition, ir.IntType(WIDTH))
    return builder.ctpop(builder.zext(bits, cgutils.intp_t))


@_operation
def look_up(_: Any, table: Any, positions: Any) -> Any:
    """The lanes of `table` at these positions, modulo WIDTH."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if values[0].type == _WORDS and has_avx512():
            return _call(builder, "llvm.x86.avx512.permvar.si.512", _WORDS, *values)
        found = values[0]
        for lane in map(cgutils.int32_t, range(WIDTH)):
            position = builder.extract_element(values[1], lane)
            position = builder.and_(position, position.type(WIDTH - 1))
            item = builder.extract_element(values[0], position)
            found = builder.insert_element(found, item, lane)
        return found

    return table(table, table), emit


@_operation
def store_where(_: Any, array: Any, first: Any, lanes: Any, condition: Any) -> Any:
    """Write the chosen lanes one after another, from array[first] on. Gives their number."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.gep(data, [values[1]])
        items, chosen = values[2:]
        count = _count(builder, chosen)
        if items.type == _WORDS and has_avx512():
            # Some processors are very slow to pack and store in one instruction.
            name = "llvm.x86.avx512.mask.compress.v16i32"
            items = _call(builder, name, _WORDS, items, items, chosen)
            bits = builder.sub(builder.shl(count.type(1), count), count.type(1))
            chosen = builder.bitcast(builder.trunc(bits, ir.IntType(WIDTH)), chosen.type)
            arguments = items, builder.bitcast(address, _WORDS.as_pointer()), cgutils.int32_t(4)
            _call(builder, "llvm.masked.store.v16i32.p0", ir.VoidType(), *arguments, chosen)
        else:
            name = f"llvm.masked.compressstore.v{WIDTH}{items.type.element}"
            _call(builder, name, ir.VoidType(), items, address, chosen)
        return count

    return types.intp(array, types.intp, Lanes(array.dtype), condition), emit


@_operation
def gather(_: Any, array: Any, positions: Any, first: Any) -> Any:
    """array[positions[first : first + WIDTH]], of contiguous arrays."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        start = context.make_array(positions)(context, builder, values[1]).data
        start = builder.gep(start, [values[2]])
        found = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
        for lane in map(cgutils.int32_t, range(WIDTH)):
            position = builder.zext(builder.load(builder.gep(start, [lane])), cgutils.intp_t)
            found = builder.insert_element(found, builder.load(builder.gep(data, [position])), lane)
        return found

    return Lanes(array.dtype)(array, positions, types.intp), emit


def picker(source: Callable[[int], int]) -> Callable[..., Any]:
    """An operation on two values. Lane k gets lane source(k) of both, counted end to end."""
    sources = ir.Constant(_WORDS, list(map(source, range(WIDTH))))

    @_operation
    def pick(_: Any, first: Any, second: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            return builder.shuffle_vector(*values, sources)

        return first(first, first), emit

    return pick


def network(*flips: int) -> Callable[..., Any]:
    """An operation on two values of whole numbers, whose lanes are counted end to end.

    For each flip in turn, it puts every lane k in order with lane ``k ^ flip``.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def arranged(wanted: list[int]) -> list[Any]:
            sources = [held.index(k) for k in wanted]
            masks = (ir.Constant(_WORDS, half) for half in (sources[:WIDTH], sources[WIDTH:]))
            return [builder.shuffle_vector(*values, mask) for mask in masks]

        lanes = held = list(range(2 * WIDTH))
        for flip in flips:
            lower = [k for k in lanes if k < k ^ flip]
            paired = lower + [k ^ flip for k in lower]
            a, b = arranged(paired)
            in_order = builder.icmp_unsigned("<", a, b)
            values = builder.select(in_order, a, b), builder.select(in_order, b, a)
            held = paired
        return context.make_tuple(builder, signature.return_type, arranged(lanes))

    return _operation(lambda _, a, b: (types.UniTuple(a, 2)(a, a), emit))


@_operation
def lane_zero(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.extract_element(values[0], cgutils.int32_t(0))

    return lanes.element(lanes), emit


@_operation
def count_true(_: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _count(builder, values[0])

    return types.intp(condition), emit
