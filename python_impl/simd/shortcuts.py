"""Work that Numba can be spared. It rests on Numba's private parts, which tests list."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core import errors
from numba.core.cgutils import _StructProxy
from numba.np import arrayobj

_resolve = types.Function.get_call_type
_make_array = arrayobj.make_array
_signatures: dict[Any, Any] = {}
# Numba colours every error that it writes, and discards nearly all of them.
_NO_COLOURS = SimpleNamespace(
    code=str, errmsg=str, filename=str, indicate=str, highlight=str, reset=str
)


def _resolve_once(function: Any, context: Any, positional: Any, named: Any) -> Any:
    """Numba tries every meaning of an operator at each use, and writes an error for each miss."""
    call = function, *positional, *named.items()
    signature = _signatures.get(call)
    # An overload has a key of its own, and is compiled anew for the options of each caller.
    if signature is None or function.get_impl_key(signature) is not function.typing_key:
        signature = _signatures[call] = _resolve(function, context, positional, named)
    return signature


@cache
def _array_fields(of_type: Any) -> Any:
    """The class through which generated code reaches an array's data, shape and strides."""

    class Fields(_make_array(of_type)):  # type: ignore[misc]
        # Numba would search all its registries for a way to make an array of this array.
        _make_refs = _StructProxy._make_refs

        def __init__(self, context: Any, builder: Any, value: Any = None, ref: Any = None) -> None:
            if value is not None and ref is None:  # Numba would first fill it with zeros, twice.
                with builder.goto_entry_block():
                    ref = builder.alloca(value.type)
            super().__init__(context, builder, value, ref)

    return Fields if type(of_type) is types.Array else _make_array(of_type)


@contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    usual = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, usual)


@contextmanager
def shortcuts() -> Iterator[None]:
    """For use under Numba's lock, so that no other thread's code is compiled meanwhile."""
    with (
        replaced(types.Function, "get_call_type", _resolve_once),
        replaced(arrayobj, "make_array", _array_fields),
        replaced(errors, "termcolor", lambda: _NO_COLOURS),
    ):
        yield
