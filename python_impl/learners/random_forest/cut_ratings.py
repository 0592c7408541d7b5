"""A quick look at the cuts of a column of numbers, from a node's sorted keys.

R draws a number for every cut that beats the best so far. Single precision is enough to count those
draws, unless two cuts come close.
"""

from typing import Any, NamedTuple

import numpy as np

from python_impl.arrays import Ints
from python_impl.learners.random_forest.cut_scores import unsplit_score
from python_impl.learners.random_forest.row_keys import SECOND_CLASS, TAG_BITS, Node, padded
from python_impl.simd.across_lanes import down_1, last_lane, running_max, running_sum, up_1
from python_impl.simd.bits import leading_zeros
from python_impl.simd.compile import step
from python_impl.simd.lane_moves import count_true, lane_zero
from python_impl.simd.lanes import (
    WIDTH,
    as_bits,
    as_float32,
    filled,
    load,
    where,
)

MOST_RATED_DRAWS = 8192  # Single precision holds the products of so many draws exactly.
NEAR = 1 - 4e-6  # covers the other rounding of single precision
TOO_CLOSE = -1


class Rating(NamedTuple):
    """Of a node. A cut's score is `unsplit` plus `scale` times its *contrast*."""

    draws: tuple[int, int]  # by class
    weights: tuple[float, float]  # of a draw
    unsplit: float
    scale: float
    slack: float  # the most that R's rounding can put between two contrasts


@step
def rating_of(totals: tuple[float, float], weights: tuple[float, float], rows: int) -> Rating:
    total = totals[0] + totals[1]
    draws = int(totals[0] / weights[0] + 0.5), int(totals[1] / weights[1] + 0.5)
    scale = 2 * (weights[0] * weights[1]) ** 2 / total
    rounding = 4e-15 * (rows + 8) * total * total / min(weights[0], weights[1])
    return Rating(draws, weights, unsplit_score(totals), scale, 2 * rounding / scale)


@step
def contrast_of(score: float, rating: Rating) -> float:
    """It stays finite in single precision."""
    return max((score - rating.unsplit) / rating.scale, -1e30)


@step
def _draws(keys: Any) -> Any:
    """The lower 16 bits count the first class, and the next 16 the second."""
    times = keys & (SECOND_CLASS - 1)
    return where(keys & SECOND_CLASS >= 1, times * 0x10000, times)


@step
def _contrasts(draws_left: Any, rating: Rating) -> Any:
    first = as_float32(draws_left & 0xFFFF)
    second = as_float32(draws_left >> 16)
    excess = first * rating.draws[1] - second * rating.draws[0]
    left = first * rating.weights[0] + second * rating.weights[1]
    right = (first - rating.draws[0]) * -rating.weights[0]
    right = right - (second - rating.draws[1]) * rating.weights[1]
    return excess * excess / (left * right)


@step
def rate(
    keys: Ints, node: Node, place_bits: int, rating: Rating, best: float
) -> tuple[int, int, float]:
    """The last cut to beat the best contrast (or 0, or TOO_CLOSE), how many do, and the best."""
    highest = filled(np.float32(best))
    barred = filled(np.float32(-np.inf))
    draws_left = load(keys, 0) & 0
    cut = 0
    records = 0
    for first in range(0, len(node.rows) - 1, WIDTH):
        block = padded(load(keys, first), node, first)
        draws_left = running_sum(_draws(block)) + last_lane(draws_left, draws_left)
        following = down_1(block, load(keys, first + WIDTH))
        # From the last row on, no draw is on the right, which gives NaN.
        is_tied = following >> (place_bits + TAG_BITS) <= block >> (place_bits + TAG_BITS)
        contrasts = where(is_tied, barred, _contrasts(draws_left, rating))
        if not as_bits(contrasts >= highest * NEAR - rating.slack):
            continue
        running = running_max(contrasts, highest)
        before = up_1(running, highest)
        is_record = contrasts * NEAR - rating.slack >= before
        if as_bits(is_record) != as_bits(contrasts >= before * NEAR - rating.slack):
            return TOO_CLOSE, 0, best
        records += count_true(is_record)
        cut = first + 64 - leading_zeros(as_bits(is_record))
        highest = last_lane(running, running)
    return cut, records, float(lane_zero(highest))
