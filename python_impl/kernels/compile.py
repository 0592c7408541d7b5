"""Decorators that compile a function with Numba and cache the result on disk.

Numba keeps the cache beside the source or, where that is read-only, in the user's cache folder.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_EDITION = hashlib.sha256(_SOURCES).hexdigest()[:8]


def _compiled(function: Function, **options: Any) -> Function:
    # Numba misses a change to a callee in another file, so the cached name covers all kernels.
    function.__qualname__ += f"_{_EDITION}"
    dispatcher = njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # No folder can be written: compile in each process.
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """An entry point, which may allocate."""
    return _compiled(function, _nrt=True)


def step(function: Function) -> Function:
    """An inner step. It allocates nothing, and so counts no references to its arrays."""
    return _compiled(function, _nrt=False, forceinline=True, no_cfunc_wrapper=True)


def outlined(function: Function) -> Function:
    """A step that is seldom taken, and is kept out of its callers' code."""
    return _compiled(function, _nrt=False, no_cfunc_wrapper=True)
