"""randomForest's best split of a factor's levels into two groups.

A group has a bit for each level that goes left. Its score is that of a cut, rounded as in R.
"""

from typing import NamedTuple

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.learners.random_forest.row_keys import TAG_BITS, Node
from python_impl.rbase.quicksort import STACK, quicksort
from python_impl.simd.compile import step

MOST_LEVELS = 53
MOST_ENUMERATED = 10  # R tries every group of so many levels, counting unused ones.
LIGHTEST_SIDE = 1e-5


class LevelScratch(NamedTuple):
    weights: Floats  # (levels, 2)
    group_weights: Floats  # (groups, 2)
    groups: Ints
    shares: Floats
    order: Ints
    stack: Ints


def level_scratch() -> LevelScratch:
    groups = 2 ** (MOST_ENUMERATED - 1)
    return LevelScratch(
        np.zeros((MOST_LEVELS, 2)),
        np.zeros((groups, 2)),
        np.zeros(groups, np.int64),
        np.zeros(MOST_LEVELS),
        np.zeros(MOST_LEVELS, np.uint32),
        np.zeros(STACK, np.int64),
    )


@step
def _among_all_groups(
    levels: int, totals: tuple[float, float], best: float, scratch: LevelScratch
) -> tuple[float, int]:
    """The last level stays right. So does an absent one, since R takes the first of equals."""
    sums = scratch.group_weights
    chosen = 0
    count = 1
    for level in range(levels - 1):
        if scratch.weights[level, 0] + scratch.weights[level, 1] == 0:
            continue
        for smaller in range(count):
            first = sums[smaller, 0] + scratch.weights[level, 0]
            second = sums[smaller, 1] + scratch.weights[level, 1]
            group = scratch.groups[smaller] | (1 << level)
            sums[count + smaller, 0] = first
            sums[count + smaller, 1] = second
            scratch.groups[count + smaller] = group
            left = first + second
            right = totals[0] + totals[1] - left
            score = _squares(first, second) / left
            score += _squares(totals[0] - first, totals[1] - second) / right
            if score > best and left > 1e-8 and right > LIGHTEST_SIDE:
                best = score
                chosen = group
        count *= 2
    return best, chosen


@step
def _squares(first: float, second: float) -> float:
    return first * first + second * second


@step
def _first_share(weights: Floats, level: int) -> float:
    """R gives an absent level a share of 0, and so sends it left."""
    total = weights[level, 0] + weights[level, 1]
    return float(weights[level, 0] / total) if total else 0.0


@step
def _along_shares(
    levels: int, totals: tuple[float, float], best: float, scratch: LevelScratch
) -> tuple[float, int]:
    """Cut the levels, in the order of their shares of the first class."""
    weights = scratch.weights
    shares = scratch.shares[:levels]
    for level in range(levels):
        shares[level] = _first_share(weights, level)
        scratch.order[level] = level
    quicksort(shares, scratch.order, scratch.stack)
    first_left = 0.0
    second_left = 0.0
    left = 0.0
    first_right, second_right = totals
    right = first_right + second_right
    cut = 0.0
    for i in range(levels - 1):
        first = weights[scratch.order[i], 0]
        second = weights[scratch.order[i], 1]
        first_left += first
        second_left += second
        left += first + second
        first_right -= first
        second_right -= second
        right -= first + second
        if shares[i] < shares[i + 1] and min(left, right) > LIGHTEST_SIDE:
            score = _squares(first_left, second_left) / left
            score += _squares(first_right, second_right) / right
            if score > best:
                best = score
                cut = 0.5 * (shares[i] + shares[i + 1])
    chosen = 0
    for i in range(levels):
        chosen |= int(shares[i] < cut) << scratch.order[i]
    return best, chosen


@step
def best_group(
    keys: Ints,
    levels: int,
    node: Node,
    tag_weights: Floats,
    best: float,
    scratch: LevelScratch,
) -> tuple[float, int]:
    """The score and the group that beat `best`. If none does, the score is `best`."""
    weights = scratch.weights
    for level in range(levels):
        weights[level, 0] = 0
        weights[level, 1] = 0
    present = 0
    for i in range(len(node.rows)):
        own = np.uint64(keys[node.rows[i]]) >> np.uint64(TAG_BITS)
        weights[own, 0] += tag_weights[2 * np.int64(node.tags[i])]
        weights[own, 1] += tag_weights[2 * np.int64(node.tags[i]) + 1]
        present |= 1 << int(np.int64(own))
    if present & (present - 1) == 0:
        return best, 0
    if levels > MOST_ENUMERATED:
        return _along_shares(levels, node.totals, best, scratch)
    return _among_all_groups(levels, node.totals, best, scratch)
