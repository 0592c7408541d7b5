"""The kernels' tier can fail. Each array is the start of a longer one, so no overrun does harm."""

import os

import numpy as np
import pytest

from python_impl.rbase.quicksort import _exchange, quicksort
from python_impl.simd.compile import kernel

pytestmark = pytest.mark.skipif(
    os.environ.get("NUMBA_BOUNDSCHECK") != "1", reason="Numba's bounds checks are off."
)


@kernel
def _exchange_in_a_copy(values, companions, place):
    _exchange(values.copy(), companions, 0, place)


@pytest.mark.parametrize(
    "call",
    [
        lambda values, companions: _exchange(values, companions, 0, 3),
        lambda values, companions: _exchange_in_a_copy(values, companions, 3),
        lambda values, companions: quicksort(values, companions, np.zeros(64, np.int64)),
    ],
    ids=["a step", "a step within a kernel", "a step within an outlined one"],
)
def test_an_index_one_past_the_end_is_caught(call):
    companions = np.arange(8)
    call(np.array([4.0, 3, 2, 1]), companions[:4])
    with pytest.raises(IndexError):
        call(np.array([4.0, 3, 2, 1]), companions[:3])
