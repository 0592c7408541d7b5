"""Sorts that leave equal values in the order in which R's sorts leave them."""

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.simd.compile import kernel, step


@kernel
def order_ties_by_row(values: Floats, order: Ints) -> None:
    """Make a sorted order (p, n) the stable one."""
    n = values.shape[1]
    first_of = np.empty(n, np.uint32)  # by row: the first place that holds its value
    free = np.empty(n, np.uint32)  # by such a place: where the value's next row goes
    for column in range(len(values)):
        rows = order[column]
        first = 0
        for at in range(n):
            first = first if values[column, rows[at]] == values[column, rows[first]] else at
            first_of[rows[at]] = first
            free[at] = at
        for row in range(n):
            rows[free[first_of[row]]] = row
            free[first_of[row]] += 1


@step
def shell_sort(values: Floats, companions: Ints) -> None:
    """With the gaps ..., 13, 4, 1 of R's ``rsort_with_index``; from 9 values on, not stable."""
    gap = 1
    while gap <= len(values) // 9:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, len(values)):
            while i >= gap and values[i - gap] > values[i]:
                values[i - gap], values[i] = values[i], values[i - gap]
                companions[i - gap], companions[i] = companions[i], companions[i - gap]
                i -= gap
        gap //= 3
