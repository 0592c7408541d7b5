"""Sorts that leave equal values in the order in which R's sorts leave them."""

from python_impl.arrays import Floats, Ints
from python_impl.simd.compile import kernel, step


@kernel
def order_ties_by_row(values: Floats, order: Ints) -> None:
    """Make a sorted order (p, n) the stable one."""
    for column in range(len(values)):
        rows = order[column]
        first = 0
        for at in range(1, len(rows) + 1):
            if at < len(rows) and values[column, rows[at]] == values[column, rows[first]]:
                continue
            if at - first > 16:
                rows[first:at].sort()
            _insertion_sort(rows, first, at)
            first = at


@step
def _insertion_sort(rows: Ints, first: int, last: int) -> None:
    for i in range(first + 1, last):
        while i > first and rows[i - 1] > rows[i]:
            rows[i - 1], rows[i] = rows[i], rows[i - 1]
            i -= 1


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
