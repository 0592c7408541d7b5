"""Friedman's (2002) stochastic gradient boosting for a Bernoulli outcome, in gbm's arithmetic.

Early trees have many splits of equal gain, and rounding picks among them. So every sum here is
taken in the order in which gbm takes it.
"""

import math
from typing import NamedTuple

import numpy as np

from python_impl.arrays import Floats, Ints, Records
from python_impl.kernels import r_stream
from python_impl.kernels.compile import kernel, step

OUT_OF_BAG = 2**31


class Rules(NamedTuple):
    trees: int
    splits: int  # at most, in a tree
    min_leaf: int
    bag: int  # rows
    shrinkage: float


class Columns(NamedTuple):
    values: Floats  # (p, n)
    order: Ints  # (p, n): rows by ascending value, equal values by row


class Ensemble(NamedTuple):
    """Split k of a tree moves one leaf's rows at or above a threshold to leaf k + 1."""

    start: float  # the log-odds
    splits: Ints  # (trees,)
    leaf: Ints  # (trees, most splits)
    column: Ints  # (trees, most splits)
    threshold: Floats  # (trees, most splits)
    value: Floats  # (trees, most splits + 1), shrunk


class Bag(NamedTuple):
    """The rows of the tree being grown."""

    residual: Floats  # (n,)
    leaf: Ints  # (n,), or OUT_OF_BAG
    members: Ints  # (n + 1,): one leaf's rows, in one column's order


# A leaf's size and sum of residuals, and its best split.
LEAF = np.dtype(
    [
        *[(name, np.int64) for name in ("size", "column", "left_size")],
        *[(name, np.float64) for name in ("sum", "gain", "threshold", "left_sum", "right_sum")],
    ]
)


@kernel
def order_ties_by_row(values: Floats, order: Ints) -> None:
    """Make a sorted order (p, n) the stable one."""
    for column in range(len(values)):
        rows, first = order[column], 0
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
def _gather(order: Ints, bag: Bag, leaf: int) -> int:
    count = np.uint64(0)
    for at in range(len(order)):
        bag.members[count] = order[at]
        count += np.uint64(bag.leaf[order[at]] == leaf)
    return int(np.int64(count))


@step
def _gain(left: int, right: int, left_sum: float, right_sum: float) -> float:
    gap = left_sum / left - right_sum / right
    return left * right * gap * gap / (left + right)


@step
def _search(columns: Columns, bag: Bag, min_leaf: int, leaves: Records, leaf: int) -> None:
    """Find a leaf's first split of the highest gain."""
    best = leaves[leaf]
    size, total = best["size"], best["sum"]
    best["gain"], bar = 0.0, -1.0
    if size < 2 * min_leaf:
        return
    for column in range(len(columns.values)):
        count = _gather(columns.order[column], bag, leaf)
        left_sum, right_sum = 0.0, total
        for left in range(min(count, size - min_leaf + 1)):
            row, right = bag.members[left], size - left
            # The gain without its divisions, to pass over splits that cannot come near the best.
            excess = left_sum * right - right_sum * left
            if left >= min_leaf and excess * excess > bar * (left * right):
                low, high = (
                    columns.values[column, bag.members[left - 1]],
                    columns.values[column, row],
                )
                gain = _gain(left, right, left_sum, right_sum)
                if low != high and gain > best["gain"]:
                    best["gain"], best["column"], best["threshold"] = (
                        gain,
                        column,
                        0.5 * (low + high),
                    )
                    best["left_size"], best["left_sum"], best["right_sum"] = (
                        left,
                        left_sum,
                        right_sum,
                    )
                    bar = (gain * (1 - 1e-6) - size * 1e-20) * size
            left_sum += bag.residual[row]
            right_sum -= bag.residual[row]


@step
def _draw_bag(state: Ints, y: Ints, log_odds: Floats, wanted: int, bag: Bag) -> float:
    """Choose the bag with one uniform a row; return the sum of its residuals."""
    total = 0.0
    for row in range(len(y)):
        bag.leaf[row] = OUT_OF_BAG
        if r_stream.uniform(state) * (len(y) - row) < wanted:
            wanted -= 1
            bag.leaf[row] = 0
            bag.residual[row] = y[row] - 1 / (1 + math.exp(-log_odds[row]))
            total += bag.residual[row]
    return total


@step
def _grow(
    columns: Columns, rules: Rules, bag: Bag, leaves: Records, ensemble: Ensemble, tree: int
) -> None:
    """Split the best leaf, again and again. The left child keeps its parent's number."""
    chosen = 0
    for k in range(rules.splits):
        _search(columns, bag, rules.min_leaf, leaves, chosen)
        if k:
            _search(columns, bag, rules.min_leaf, leaves, k)
        chosen = 0
        for leaf in range(1, k + 1):
            chosen = leaf if leaves[leaf]["gain"] > leaves[chosen]["gain"] else chosen
        old, new = leaves[chosen], leaves[k + 1]
        if old["gain"] == 0:
            return
        ensemble.splits[tree], ensemble.leaf[tree, k] = k + 1, chosen
        ensemble.column[tree, k], ensemble.threshold[tree, k] = old["column"], old["threshold"]
        _apply_split(columns.values, ensemble, tree, k, bag.leaf)
        # The children inherit the running sums of the scan; fresh sums would round otherwise.
        new["size"], new["sum"] = old["size"] - old["left_size"], old["right_sum"]
        old["size"], old["sum"] = old["left_size"], old["left_sum"]


@step
def _apply_split(values: Floats, ensemble: Ensemble, tree: int, k: int, leaf: Ints) -> None:
    column = values[ensemble.column[tree, k]]
    parent, threshold = ensemble.leaf[tree, k], ensemble.threshold[tree, k]
    for row in range(len(leaf)):
        leaf[row] = k + 1 if (leaf[row] == parent) & (column[row] >= threshold) else leaf[row]


@step
def _newton_steps(y: Ints, bag: Bag, shrinkage: float, value: Floats, curvature: Floats) -> None:
    curvature[:] = 0.0
    for row in range(len(y)):
        if bag.leaf[row] != OUT_OF_BAG:
            residual = bag.residual[row]
            value[bag.leaf[row]] += residual
            curvature[bag.leaf[row]] += (y[row] - residual) * (1 - y[row] + residual)
    for leaf in range(len(value)):
        value[leaf] = shrinkage * (value[leaf] / curvature[leaf]) if curvature[leaf] else 0.0


@step
def _add_tree(values: Floats, ensemble: Ensemble, tree: int, leaf: Ints, log_odds: Floats) -> None:
    leaf[:] = 0
    for k in range(ensemble.splits[tree]):
        _apply_split(values, ensemble, tree, k, leaf)
    for row in range(len(leaf)):
        log_odds[row] += ensemble.value[tree, leaf[row]]


@kernel
def boost(columns: Columns, y: Ints, rules: Rules, state: Ints) -> Ensemble:
    """Fit an ensemble, drawing the bags from R's stream."""
    n, shape = len(y), (rules.trees, rules.splits)
    ensemble = Ensemble(
        math.log(y.sum() / (n - y.sum())),
        np.zeros(rules.trees, np.int64),
        np.zeros(shape, np.uint32),
        np.zeros(shape, np.uint32),
        np.zeros(shape),
        np.zeros((rules.trees, rules.splits + 1)),
    )
    bag = Bag(np.empty(n), np.empty(n, np.uint32), np.empty(n + 1, np.uint32))
    leaves, curvature = np.empty(rules.splits + 1, LEAF), np.empty(rules.splits + 1)
    log_odds = np.full(n, ensemble.start)
    for tree in range(rules.trees):
        leaves[0]["size"], leaves[0]["sum"] = (
            rules.bag,
            _draw_bag(state, y, log_odds, rules.bag, bag),
        )
        _grow(columns, rules, bag, leaves, ensemble, tree)
        _newton_steps(y, bag, rules.shrinkage, ensemble.value[tree], curvature)
        _add_tree(columns.values, ensemble, tree, bag.leaf, log_odds)
    return ensemble


@kernel
def probabilities(ensemble: Ensemble, values: Floats, trees: int) -> Floats:
    """From the first `trees` trees, for features given as (p, n)."""
    log_odds, leaf = np.full(values.shape[1], ensemble.start), np.empty(values.shape[1], np.uint32)
    for tree in range(trees):
        _add_tree(values, ensemble, tree, leaf, log_odds)
    return 1 / (1 + np.exp(-log_odds))
