"""A Numba dispatcher that starts sooner. It rests on Numba's private parts, which tests list.

Numba gives every function wrappers, optimises it and emits its machine code, and then does most of
that again inside each caller. Here only a call from Python gets those, and only it is cached. A
call from compiled code gets LLVM's intermediate code, which the caller takes in.
"""

import logging
import multiprocessing
from contextlib import suppress
from functools import cache
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core.caching import FunctionCache, NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.core.typed_passes import AnnotateTypes, IRLegalization, NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes

from python_impl.simd.collector import collector_paused
from python_impl.simd.whole_tuples import pass_tuples_whole

pass_tuples_whole()


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """One function's code. It becomes machine code only if it has a wrapper for Python."""

    _is_entry = False

    @property
    def codegen(self) -> Any:
        # Numba writes a function's environment into its machine code.
        return self._codegen if self._is_entry else SimpleNamespace(set_env=lambda *_: None)

    def add_ir_module(self, module: Any) -> None:
        self._is_entry |= module.name == "wrapper"
        if module.name != "cfunc_wrapper":
            super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """Lightly, since the entry point is optimised in full; and not those only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        if self._is_entry:
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        if self._is_entry:
            super()._finalize_final_module()
        self._finalized = True


class _Compiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        idle = [AnnotateTypes]  # It keeps a copy of the function for `inspect_types`.
        if not self.state.flags.nrt:
            # A step has no comprehension or expression of arrays to speed up, and nothing to free.
            idle += [InlineClosureLikes, NopythonRewrites, IRLegalization]
        pipeline.passes = [each for each in pipeline.passes if each[0] not in idle]
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        """Numba's own helpers, such as np.empty, get such a library too. Numba holds its lock."""
        from python_impl.simd.shortcuts import replaced, shortcuts  # A cached run needs none.

        _announce()
        codegen = self.state.targetctx.codegen()
        with replaced(codegen, "_library_class", _Library), shortcuts():
            return super().compile_extra(function)


@cache
def _announce() -> None:
    # Workers compile alike, so the first speaks for them all. They are named as in "Process-1".
    name = multiprocessing.current_process().name
    if name == "MainProcess" or name.endswith("-1"):
        logging.getLogger("python_impl").warning(
            "python_impl is compiling the code that this run needs. Later runs will reuse it."
        )


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it can compile. Our cached code needs none of it."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class Dispatcher(CPUDispatcher):  # type: ignore[misc]
    """A function that is compiled for the types of each call's arguments."""

    def __init__(self, function: Any, local_types: Any, options: dict[str, Any]) -> None:
        super().__init__(function, local_types, options, _Compiler)
        self._callee: Any = None

    def compile(self, signature: Any) -> Any:
        """For a call from Python."""
        if isinstance(self._cache, NullCache):  # type: ignore[has-type]
            with suppress(RuntimeError):  # No folder can be written: compile in each process.
                self._cache = _Cache(self.py_func)
        with collector_paused():
            return super().compile(signature)

    def get_call_template(self, positional: Any, named: dict[str, Any]) -> Any:
        """For a call from compiled code."""
        if self._callee is None:
            options = self.targetoptions | {"no_cpython_wrapper": True}
            self._callee = CPUDispatcher(self.py_func, self.locals, options, _Compiler)
        # Numba would compile once more for each constant. LLVM folds those in any case.
        positional = tuple(map(types.unliteral, positional))
        named = {name: types.unliteral(given) for name, given in named.items()}
        return self._callee.get_call_template(positional, named)

    def get_overload(self, signature: Any) -> Any:
        """What a compiled caller links to."""
        return self._callee.get_overload(signature)
