"""Keeping each column's keys sorted, node by node, as a tree of randomForest grows.

These keys hold the row in the field of the place. A column has two shelves: a split reads a node's
keys from one, and writes its children's to the same stretch of the other.
"""

from typing import Any, NamedTuple

import numpy as np

from python_impl.arrays import Ints
from python_impl.learners.random_forest.row_keys import SECOND_CLASS, TAG_BITS, Columns, Node
from python_impl.simd.across_lanes import PAIR
from python_impl.simd.compile import outlined, step
from python_impl.simd.lane_moves import gather, has_avx512, look_up, store_where
from python_impl.simd.lanes import WIDTH, aligned, load, short_loop, store, where

SORT_COST = 3  # Sorting a column takes about as long as keeping so many sorted.
WORD_BITS = 32


class Shelves(NamedTuple):
    """If the keys are not kept sorted, one column's shelves serve the best column and the next."""

    are_kept: bool
    room: int  # on a shelf
    keys: Ints  # column by column, two shelves each
    numeric: Ints  # the numbers of the columns that are no factors
    order: Ints  # (p, room): the row at each place
    all_keys: Ints  # (p, room): of all rows, without tags
    goes_left: Ints  # a bit for each row, in whole lanes of words


def are_worth_keeping(columns: Columns, mtry: int) -> bool:
    return columns.keys.itemsize == 4 and len(columns.keys) <= SORT_COST * mtry and has_avx512()


def shelves_of(columns: Columns, mtry: int) -> Shelves:
    are_kept = are_worth_keeping(columns, mtry)
    p = len(columns.keys) if are_kept else 1
    n = len(columns.x)
    room = (n // PAIR + 2) * PAIR
    kind = columns.keys.dtype
    order = np.full((p, room), n, np.uint32)  # Row n is in no bag.
    order[:, :n] = columns.order[:p]
    ranks = np.sort(columns.keys[:p]) >> (columns.place_bits + TAG_BITS)
    all_keys = order.astype(kind) << TAG_BITS
    all_keys[:, :n] |= ranks << (columns.place_bits + TAG_BITS)
    return Shelves(
        are_kept,
        room,
        aligned(np.zeros(2 * p * room + WIDTH, kind)),
        np.flatnonzero(columns.levels == 1),
        order,
        all_keys,
        np.zeros((n // (WORD_BITS * WIDTH) + 1) * WIDTH, kind),
    )


@step
def other_shelf(start: int, shelves: Shelves) -> int:
    """The same place on a column's other shelf."""
    return start + shelves.room if start < shelves.room else start - shelves.room


@outlined
def shelve_root(shelves: Shelves, n: int, row_tags: Ints) -> None:
    for column in shelves.numeric:
        end = 2 * column * shelves.room
        for first in range(0, n, WIDTH):
            tags = gather(row_tags, shelves.order[column], first)
            block = load(shelves.all_keys[column], first) | tags
            end += store_where(shelves.keys, end, block, tags & (SECOND_CLASS - 1) >= 1)


@step
def _left_bits(block: Any, goes_left: Ints) -> Any:
    """1 in the lanes whose row goes left, else 0."""
    rows = (block >> TAG_BITS) & 0xFFF
    words = rows >> 5
    found = look_up(load(goes_left, 0), words)
    for first in range(WIDTH, len(goes_left), WIDTH):
        short_loop()
        found = where(words >= first, look_up(load(goes_left, first), words), found)
    return (found >> (rows & (WORD_BITS - 1))) & 1


@step
def shelve_children(shelves: Shelves, node: Node, left_rows: int) -> None:
    """The node's rows must be divided by now."""
    goes_left = shelves.goes_left
    for row in node.rows[:left_rows]:
        short_loop()
        goes_left[np.uint64(row >> 5)] |= 1 << (row & (WORD_BITS - 1))
    other = other_shelf(node.start, shelves)
    for column in shelves.numeric:
        shelf = 2 * column * shelves.room
        left = shelf + other
        right = left + left_rows
        for first in range(0, len(node.rows), WIDTH):
            short_loop()
            block = load(shelves.keys, shelf + node.start + first)
            bits = _left_bits(block, goes_left)
            is_row = load(node.padding, first) <= 0
            left += store_where(shelves.keys, left, block, is_row & (bits >= 1))
            right += store_where(shelves.keys, right, block, is_row & (bits <= 0))
    for first in range(0, len(goes_left), WIDTH):
        store(goes_left, first, load(goes_left, first) & 0)
