"""Sorting every lane of a grid at once, by Batcher's (1968) odd-even merge network."""

from functools import cache
from typing import NamedTuple

import numpy as np

from python_impl.arrays import Ints
from python_impl.simd.compile import kernel, step
from python_impl.simd.lanes import WIDTH, load, store, where


class Networks(NamedTuple):
    """The network for k lines is pairs[start[k] : start[k + 1]]."""

    start: Ints
    pairs: Ints  # (exchanges, 2): offsets into the grid of the two lines to put in order


@kernel
def _exchanges(lines: int) -> Ints:
    pairs = np.empty((lines * lines, 2), np.uint16)
    count = 0
    run = 1
    while run < lines:
        gap = run
        while gap:
            for first in range(gap % run, lines - gap, 2 * gap):
                for low in range(first, min(first + gap, lines - gap)):
                    if low // (2 * run) == (low + gap) // (2 * run):
                        pairs[count, 0] = low * WIDTH
                        pairs[count, 1] = (low + gap) * WIDTH
                        count += 1
            gap //= 2
        run *= 2
    return pairs[:count].copy()


@cache
def networks(most_lines: int) -> Networks:
    each = [_exchanges(lines) for lines in range(most_lines + 1)]
    return Networks(np.cumsum([0, *map(len, each)]), np.concatenate(each))


@step
def sort_lanes(grid: Ints, lines: int, known: Networks) -> None:
    pairs = known.pairs[known.start[lines] : known.start[lines + 1]]
    for k in range(len(pairs)):
        low = pairs[k, 0]
        high = pairs[k, 1]
        a = load(grid, low)
        b = load(grid, high)
        store(grid, low, where(a <= b, a, b))
        store(grid, high, where(a <= b, b, a))
