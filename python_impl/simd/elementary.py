"""The exponential and the logarithm of all lanes at once.

The exponential is Tang's (1989) table method, with the table size and the polynomial that the GNU C
library uses. It therefore rounds as R's ``exp`` does on Linux.
"""

import math
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np

from python_impl.arrays import Floats
from python_impl.simd.compile import step
from python_impl.simd.lanes import filled, fused, gathered, viewed

_STEPS = 128  # of the table, between two powers of 2
_ROUNDER = 1.5 * 2.0**52  # Adding it leaves the nearest whole number in the last bits.
_STEP_HIGH = float.fromhex("0x1.62e42fefa0000p-8")  # log(2) / _STEPS, in two parts
_STEP_LOW = float.fromhex("0x1.cf79abc9e3b39p-47")
_SQUARE = float.fromhex("0x1.ffffffffffdbdp-2")
_CUBE = float.fromhex("0x1.555555555543cp-3")
_FOURTH = float.fromhex("0x1.55555cf172b91p-5")
_FIFTH = float.fromhex("0x1.1111167a4d017p-7")
_EXP_SERIES = np.array([1 / math.factorial(power) for power in range(14)])
_LOG_SERIES = 2 / np.arange(1.0, 20, 2)
_MANTISSA = 2**52 - 1
_ROOT_OF_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
_ONE = int(np.float64(1).view(np.int64))


def _powers_of_two() -> tuple[Floats, Floats]:
    """2^(k / _STEPS) as doubles, and the share of each that rounding lost."""
    with localcontext(Context(prec=50)):
        root = Decimal(2) ** (Decimal(1) / _STEPS)
        powers = [root**k for k in range(_STEPS)]
        lost = [power / Decimal(float(power)) - 1 for power in powers]
    return np.array(powers, np.float64), np.array(lost, np.float64)


_POWERS, _LOST = _powers_of_two()


@step
def exp(x: Any) -> Any:
    """For x between -700 and 709.78."""
    rounded = fused(x, _STEPS / math.log(2), _ROUNDER)
    steps = rounded - _ROUNDER
    rest = fused(steps, -_STEP_LOW, fused(steps, -_STEP_HIGH, x))
    whole = viewed(rounded, np.uint64(0))
    entry = whole & (_STEPS - 1)
    doublings = (whole - entry) * (2**52 // _STEPS)
    power = viewed(viewed(gathered(_POWERS, entry), np.uint64(0)) + doublings, 0.0)
    square = rest * rest
    series = fused(square, fused(rest, _CUBE, _SQUARE), gathered(_LOST, entry) + rest)
    series = fused(square * square, fused(rest, _FIFTH, _FOURTH), series)
    return fused(power, series, power)


@step
def _polynomial(terms: Floats, x: Any) -> Any:
    """Of an even number of terms, the constant first. In pairs, fewer steps wait for each other."""
    square = x * x
    found = fused(x, terms[-1], terms[-2])
    for power in range(len(terms) - 4, -1, -2):
        found = fused(found, square, fused(x, terms[power + 1], terms[power]))
    return found


@step
def quick_exp(x: Any) -> Any:
    """As `exp` but for the last bit, by Taylor's series: a table is slow to read for all lanes."""
    rounded = fused(x, 1 / math.log(2), _ROUNDER)
    doublings = rounded - _ROUNDER
    rest = fused(doublings, -_STEPS * _STEP_LOW, fused(doublings, -_STEPS * _STEP_HIGH, x))
    series = _polynomial(_EXP_SERIES, rest)
    return viewed(viewed(series, np.uint64(0)) + viewed(rounded, np.uint64(0)) * 2**52, 0.0)


@step
def log(x: Any) -> Any:
    """For positive, normal x, to a few last bits: 2 atanh((m - 1) / (m + 1)) of its mantissa m."""
    bits = viewed(x, np.uint64(0)) + (_ONE - _ROOT_OF_HALF)
    mantissa = viewed((bits & _MANTISSA) + _ROOT_OF_HALF, 0.0)
    rounder = viewed(filled(_ROUNDER), np.uint64(0))
    exponent = viewed(rounder + (bits >> 52), 0.0) - (_ROUNDER + 1023)
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    series = _polynomial(_LOG_SERIES, ratio * ratio)
    return fused(exponent, math.log(2), series * ratio)
