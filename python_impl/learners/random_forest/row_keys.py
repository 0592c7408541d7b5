"""The rows of a node of randomForest, in the order of a column.

A row's *key* in a column holds, from the top: the number of smaller values, its place in R's sorted
order, and a *tag* of one byte. The tag is the row's class times 128, plus how often it is in the
bag. No row is drawn 128 times, since R draws no more rows than there are.
"""

from typing import Any, NamedTuple

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.rbase.quicksort import STACK, quicksort
from python_impl.simd.across_lanes import PAIR, merge_pairs, sorted_lanes, sorted_pair
from python_impl.simd.compile import kernel, step
from python_impl.simd.lane_moves import gather
from python_impl.simd.lanes import WIDTH, load, store, where

SECOND_CLASS = 128
TAG_BITS = 8
TAG_MASK = 255


class Columns(NamedTuple):
    """The training data. A factor's key is its level, in the field of the place."""

    x: Floats  # (n, p)
    levels: Ints  # (p,): 1 for a column of numbers
    order: Ints  # (p, n): the row at each place
    keys: Ints  # (p, n), without tags
    place_bits: int


class Node(NamedTuple):
    """Its arrays can be read up to PAIR items past the last row."""

    rows: Ints
    tags: Ints  # of these rows
    padding: Ints  # 0 for each row, and then a key that comes last and weighs nothing
    start: int  # of its keys, if they are kept sorted
    totals: tuple[float, float]  # the weight of each class


def keyed_columns(x: Floats, levels: Ints) -> Columns:
    n, p = x.shape
    place_bits = 12 if n < 2**12 else 28
    keys = np.empty((p, n), np.uint32 if place_bits == 12 else np.uint64)
    order = np.empty((p, n), np.uint32)
    _fill_keys(x.T.copy(), levels, place_bits, order, keys, np.empty(STACK, np.int64))
    return Columns(x, levels, order, keys, place_bits)


@kernel
def _fill_keys(
    by_column: Floats, levels: Ints, place_bits: int, order: Ints, keys: Ints, stack: Ints
) -> None:
    for column in range(len(by_column)):
        values = by_column[column]
        for row in range(len(values)):
            order[column, row] = row
        if levels[column] > 1:
            for row in range(len(values)):
                keys[column, row] = int(values[row]) << TAG_BITS
            continue
        # The order of equal values decides how R's sums of weights are rounded.
        quicksort(values, order[column], stack)
        smaller = 0
        for place in range(len(values)):
            if values[place] > values[smaller]:
                smaller = place
            keys[column, order[column, place]] = ((smaller << place_bits) | place) << TAG_BITS


@step
def place_of(key: int, place_bits: int) -> np.uint64:
    return np.uint64((np.int64(key) >> TAG_BITS) & ((1 << place_bits) - 1))


@step
def padded(block: Any, node: Node, first: int) -> Any:
    """A node's keys from `first` on, with padding in the lanes past its last row."""
    padding = load(node.padding, first)
    return where(padding >= 1, padding, block)


@step
def _keys_from(first: int, keys: Ints, node: Node) -> Any:
    """In lanes, those of a column's keys that belong to the node's rows from `first` on."""
    return padded(gather(keys, node.rows, first) | load(node.tags, first), node, first)


@step
def sort_keys(keys: Ints, node: Node, into: Ints) -> None:
    count = len(node.rows)
    if count <= WIDTH:
        store(into, 0, sorted_lanes(_keys_from(0, keys, node), count))
        return
    for first in range(0, count, PAIR):
        low, high = sorted_pair(
            _keys_from(first, keys, node), _keys_from(first + WIDTH, keys, node)
        )
        store(into, first, low)
        store(into, first + WIDTH, high)
    merge_pairs(into, (count + PAIR - 1) & -PAIR)
