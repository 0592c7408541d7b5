"""The scores of the cuts of columns of numbers, rounded as randomForest rounds them.

A *score* is the sum, over both sides, of the squared weights of the classes divided by the side's
weight. A side is four sums: the weight of each class, of both, and the squares of the first two.
"""

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.learners.random_forest.row_keys import SECOND_CLASS, TAG_BITS, TAG_MASK
from python_impl.rbase.r_stream import skip, uniform
from python_impl.simd.compile import step
from python_impl.simd.lanes import short_loop

LIGHTEST_SIDE = float(np.float32(1e-5))  # R's Fortran has this in single precision.


Side = tuple[float, float, float, float]


@step
def _side(first: float, second: float) -> Side:
    return first, second, first + second, first * first + second * second


@step
def _moved_left(left: Side, right: Side, key: int, tag_weights: Floats) -> tuple[Side, Side]:
    # One of these two is zero, and changes no sum.
    first = tag_weights[2 * (np.int64(key) & TAG_MASK)]
    second = tag_weights[2 * (np.int64(key) & TAG_MASK) + 1]
    gained = first * (2 * left[0] + first) + second * (2 * left[1] + second)
    lost = first * (2 * right[0] - first) + second * (2 * right[1] - second)
    return (
        (left[0] + first, left[1] + second, left[2] + (first + second), left[3] + gained),
        (right[0] - first, right[1] - second, right[2] - (first + second), right[3] - lost),
    )


@step
def _score(left: Side, right: Side) -> float:
    return left[3] / left[2] + right[3] / right[2]


@step
def unsplit_score(totals: tuple[float, float]) -> float:
    side = _side(*totals)
    return side[3] / side[2]


@step
def score_of(keys: Ints, tag_weights: Floats, totals: tuple[float, float]) -> float:
    """Of the cut that sends these sorted keys left."""
    if tag_weights[2] == 1 and tag_weights[2 * SECOND_CLASS + 3] == 1:
        # A draw of either class weighs 1, so no sum is rounded.
        draws = 0
        second = 0
        for key in keys:
            short_loop()
            times = int(np.int64(key)) & (SECOND_CLASS - 1)
            draws += times
            second += times if key & SECOND_CLASS else 0
        left = _side(float(draws - second), float(second))
        return _score(left, _side(totals[0] - left[0], totals[1] - left[1]))
    left = _side(0.0, 0.0)
    right = _side(*totals)
    for key in keys:
        short_loop()
        left, right = _moved_left(left, right, key, tag_weights)
    return _score(left, right)


@step
def score_column(
    keys: Ints,
    count: int,
    place_bits: int,
    tag_weights: Floats,
    totals: tuple[float, float],
    scores: Floats,
) -> None:
    """Fill the score of the cut after each key but the last. R bars some: those get -inf."""
    left = _side(0.0, 0.0)
    right = _side(*totals)
    for i in range(count - 1):
        short_loop()
        left, right = _moved_left(left, right, keys[np.uint64(i)], tag_weights)
        score = _score(left, right)
        unlike = np.int64(keys[np.uint64(i)] ^ keys[np.uint64(i + 1)])
        differs = unlike >> (place_bits + TAG_BITS) != 0
        scores[i] = score if differs & (min(left[2], right[2]) > LIGHTEST_SIDE) else -np.inf


@step
def choose_cut(scores: Floats, count: int, best: float, stream: Ints) -> tuple[float, int]:
    """The best score, and how many of `count` rows go left if it is this column's, else 0."""
    cut = 0
    equals = 1
    wasted = 0
    for i in range(1, count):
        short_loop()
        score = scores[np.uint64(i - 1)]
        if score == best:
            skip(stream, wasted)
            wasted = 0
            equals += 1
            cut = i if uniform(stream) < np.float32(1) / np.float32(equals) else cut
        # R counts a new best as tied with itself, and draws for that too.
        is_better = score > best
        wasted += is_better
        equals = 2 if is_better else equals
        cut = i if is_better else cut
        best = score if is_better else best
    skip(stream, wasted)
    return best, cut
