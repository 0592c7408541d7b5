"""Decorators that compile a function with Numba and cache the result on disk.

Numba keeps the cache beside the source or, where that is read-only, in the user's cache folder.
"""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from python_impl.simd.dispatcher import Dispatcher

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (python_impl[\w.]*) import (\([^)]*\)|.*)", re.M)


@cache
def _source(module: str) -> str:
    """Empty for a name that is no module of ours."""
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else ""


@cache
def _reached_from(module: str) -> frozenset[str]:
    """The module, and all of ours that it imports, directly or not."""
    imported = [
        name
        for package, names in _IMPORT.findall(_source(module))
        for name in ([package] if _source(package) else _members(package, names))
    ]
    return frozenset([module]).union(*map(_reached_from, imported))


def _members(package: str, names: str) -> list[str]:
    return [f"{package}.{name}" for name in re.findall(r"\w+", names)]


@cache
def edition(module: str) -> str:
    """It changes with any code that a kernel of this module can call."""
    sources = "".join(map(_source, sorted(_reached_from(module))))
    return hashlib.sha256(sources.encode()).hexdigest()[:8]


def _compiled(function: Function, **options: Any) -> Function:
    # Numba misses a change to a callee in another file, so the cached name covers those too.
    function.__qualname__ += f"_{edition(function.__module__)}"
    options |= {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(Function, Dispatcher(function, {}, options))


def kernel(function: Function) -> Function:
    """An entry point, which may allocate."""
    return _compiled(function, _nrt=True)


def step(function: Function) -> Function:
    """An inner step. It allocates nothing, and so counts no references to its arrays."""
    return _compiled(function, _nrt=False, forceinline=True)


def outlined(function: Function) -> Function:
    """A step that is seldom taken, and is kept out of its callers' code."""
    return _compiled(function, _nrt=False)
