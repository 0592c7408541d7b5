"""Running sums, running maxima and Batcher's (1968) bitonic sort, of numbers held in lanes."""

from typing import Any

from python_impl.arrays import Ints
from python_impl.simd.compile import step
from python_impl.simd.lane_moves import network, picker
from python_impl.simd.lanes import WIDTH, load, store, where

PAIR = 2 * WIDTH

# These move the lanes of their first argument, and fill up from the second.
up_1 = picker(lambda k: (k - 1) % PAIR)
_up_2 = picker(lambda k: (k - 2) % PAIR)
_up_4 = picker(lambda k: (k - 4) % PAIR)
_up_8 = picker(lambda k: (k - 8) % PAIR)
down_1 = picker(lambda k: k + 1)
last_lane = picker(lambda k: WIDTH - 1)
_reversed = picker(lambda k: WIDTH - 1 - k)

sorted_pair = network(1, 3, 1, 7, 2, 1, 15, 4, 2, 1, 31, 8, 4, 2, 1)
_merged_pair = network(16, 8, 4, 2, 1)


@step
def smaller(a: Any, b: Any) -> Any:
    return where(b > a, a, b)


@step
def larger(a: Any, b: Any) -> Any:
    return where(a > b, a, b)


@step
def running_sum(lanes: Any) -> Any:
    """Of whole numbers."""
    zero = lanes & 0
    lanes = lanes + up_1(lanes, zero)
    lanes = lanes + _up_2(lanes, zero)
    lanes = lanes + _up_4(lanes, zero)
    return lanes + _up_8(lanes, zero)


@step
def running_max(lanes: Any, start: Any) -> Any:
    """No lower than `start`, which is the same in all lanes. It passes over NaN."""
    lanes = larger(lanes, start)
    lanes = larger(lanes, up_1(lanes, start))
    lanes = larger(lanes, _up_2(lanes, start))
    lanes = larger(lanes, _up_4(lanes, start))
    return larger(lanes, _up_8(lanes, start))


def _exchange(flipped: int) -> Any:
    """A step that puts lanes k and k ^ flipped in order."""
    partners = picker(lambda k: k ^ flipped)
    in_order = picker(lambda k: k + WIDTH * (k > k ^ flipped))

    def exchange(lanes: Any) -> Any:
        other = partners(lanes, lanes)
        return in_order(smaller(lanes, other), larger(lanes, other))

    exchange.__qualname__ += str(flipped)  # Numba's cache tells functions apart by name.
    return step(exchange)


_by_1, _by_2, _by_3, _by_4, _by_7, _by_15 = map(_exchange, (1, 2, 3, 4, 7, 15))


@step
def sorted_lanes(lanes: Any, count: int) -> Any:
    """Any lanes after the first `count` must be the largest, and in order."""
    lanes = _by_1(_by_3(_by_1(lanes)))
    if count > 4:
        lanes = _by_1(_by_2(_by_7(lanes)))
    if count > 8:
        lanes = _by_1(_by_2(_by_4(_by_15(lanes))))
    return lanes


@step
def _order_mirrored(keys: Ints, low: int, high: int) -> None:
    a = load(keys, low)
    b = load(keys, high)
    b = _reversed(b, b)
    store(keys, low, smaller(a, b))
    b = larger(a, b)
    store(keys, high, _reversed(b, b))


@step
def _order(keys: Ints, low: int, high: int) -> None:
    a = load(keys, low)
    b = load(keys, high)
    store(keys, low, smaller(a, b))
    store(keys, high, larger(a, b))


@step
def merge_pairs(keys: Ints, end: int) -> None:
    """Sort keys[:end], a whole number of sorted stretches of PAIR."""
    run = PAIR
    while run < end:
        high = run  # It runs through the stretches that have this bit.
        while high < end:
            low = high ^ (2 * run - PAIR)
            _order_mirrored(keys, low + WIDTH, high)
            _order_mirrored(keys, low, high + WIDTH)
            high = (high + PAIR) | run
        gap = run >> 1
        while gap >= PAIR:
            high = gap
            while high < end:
                _order(keys, high - gap, high)
                _order(keys, high - gap + WIDTH, high + WIDTH)
                high = (high + PAIR) | gap
            gap >>= 1
        for first in range(0, end, PAIR):
            a, b = _merged_pair(load(keys, first), load(keys, first + WIDTH))
            store(keys, first, a)
            store(keys, first + WIDTH, b)
        run *= 2
