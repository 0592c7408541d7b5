"""Putting off an import that another library makes, and that few of its users need."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        self._withdraw()
        return getattr(import_module(self.__name__), name)

    def _withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


@contextmanager
def deferred(name: str) -> Iterator[None]:
    """In this block, importing the module loads it only once one of its names is read.

    Its package must load it on demand afterwards, as SciPy does with its subpackages.
    """
    stand_in = _StandIn(name)
    sys.modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        stand_in._withdraw()
