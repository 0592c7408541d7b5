"""Three routines of SciPy's BLAS, for kernels whose rounding has to be that of R's own calls."""

import numpy as np
from llvmlite import binding
from numba import types
from numba.extending import get_cython_function_address

from python_impl.arrays import Floats, Records
from python_impl.simd.compile import kernel


def _routine(name: str, result: types.Type, arguments: int) -> types.ExternalFunction:
    # Bound by name and not by address, so that callers can be cached.
    symbol = f"python_impl_{name}"
    binding.add_symbol(symbol, get_cython_function_address("scipy.linalg.cython_blas", name))
    return types.ExternalFunction(symbol, result(*[types.voidptr] * arguments))


_ddot = _routine("ddot", types.float64, 5)
_dnrm2 = _routine("dnrm2", types.float64, 3)
_daxpy = _routine("daxpy", types.void, 6)

# BLAS takes its scalars by reference; a call writes them to one record of this type.
SCALARS = np.dtype([("factor", np.float64), ("length", np.int32), ("stride", np.int32)])


@kernel
def _addresses(scalars: Records, length: int, factor: float) -> tuple[int, int, int]:
    scalars[0]["factor"] = factor
    scalars[0]["length"] = length
    scalars[0]["stride"] = 1
    base = scalars.ctypes.data
    return base, base + np.uint64(8), base + np.uint64(12)  # type: ignore[return-value]


@kernel
def dot(a: Floats, b: Floats, scalars: Records) -> float:
    _, length, stride = _addresses(scalars, len(a), 0.0)
    return float(_ddot(length, a.ctypes, stride, b.ctypes, stride))


@kernel
def norm(a: Floats, scalars: Records) -> float:
    _, length, stride = _addresses(scalars, len(a), 0.0)
    return float(_dnrm2(length, a.ctypes, stride))


@kernel
def add_multiple(target: Floats, factor: float, a: Floats, scalars: Records) -> None:
    multiple, length, stride = _addresses(scalars, len(a), factor)
    _daxpy(length, multiple, a.ctypes, stride, target.ctypes, stride)
