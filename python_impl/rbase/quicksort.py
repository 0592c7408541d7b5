"""Singleton's (1969) quicksort, which leaves equal values in the order of R's ``R_qsort_I``."""

from python_impl.arrays import Floats, Ints
from python_impl.simd.compile import outlined, step

STACK = 128
"""Room for the ends of the stretches that wait to be sorted."""


@step
def _exchange(values: Floats, companions: Ints, a: int, b: int) -> None:
    values[a], values[b] = values[b], values[a]
    companions[a], companions[b] = companions[b], companions[a]


@step
def _partition(
    values: Floats, companions: Ints, low: int, high: int, share: float
) -> tuple[int, int]:
    """Around a median of three. Gives the end of the lower part and the start of the upper."""
    middle = low + int((high - low) * share)
    if values[low] > values[middle]:
        _exchange(values, companions, low, middle)
    if values[high] < values[middle]:
        _exchange(values, companions, high, middle)
        if values[low] > values[middle]:
            _exchange(values, companions, low, middle)
    pivot = values[middle]
    while True:
        high -= 1
        while values[high] > pivot:
            high -= 1
        low += 1
        while values[low] < pivot:
            low += 1
        if low > high:
            return high, low
        _exchange(values, companions, low, high)


@step
def _insertion_sort(values: Floats, companions: Ints, low: int, high: int) -> None:
    for i in range(low + 1, high + 1):
        while i > low and values[i - 1] > values[i]:
            _exchange(values, companions, i - 1, i)
            i -= 1


@outlined
def quicksort(values: Floats, companions: Ints, stack: Ints) -> None:
    """Sort `values` in place, and move `companions` with them."""
    share = 0.4140625  # of the way along a stretch, where its pivot is sought
    low = 0
    high = len(values) - 1
    waiting = 0
    while True:
        if high - low > 10 or (low == 0 and high > 0):
            # R partitions the first stretch however short it is, and moves the pivot each time.
            if high - low <= 10 and high < len(values) - 1:
                share += 0.0390625 if share < 0.5898437 else -0.21875
            lower_end, upper_start = _partition(values, companions, low, high, share)
            if lower_end - low <= high - upper_start:
                stack[waiting] = upper_start
                stack[waiting + 1] = high
                high = lower_end
            else:
                stack[waiting] = low
                stack[waiting + 1] = lower_end
                low = upper_start
            waiting += 2
            continue
        _insertion_sort(values, companions, low, high)
        if not waiting:
            return
        waiting -= 2
        low = stack[waiting]
        high = stack[waiting + 1]
