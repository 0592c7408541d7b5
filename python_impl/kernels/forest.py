"""Growing and reading the trees of a probability forest, with ranger's random draws."""

from typing import NamedTuple

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.kernels import tree_stream
from python_impl.kernels.compile import kernel, step
from python_impl.kernels.forest_lanes import (
    MOST_DRAWS,
    extratrees_split_in_lanes,
    gini_split_in_lanes,
)
from python_impl.kernels.forest_splits import (
    NO_SPLIT,
    Columns,
    Scratch,
    events_of,
    extratrees_split,
    gini_split,
    size_of,
)
from python_impl.kernels.lanes import WIDTH, aligned, short_loop
from python_impl.kernels.sorting_network import Networks


class Rules(NamedTuple):
    mtry: int
    min_node_size: int
    max_depth: int
    draws: int  # rows drawn for each tree
    extratrees: bool


class Trees(NamedTuple):
    """Trees laid end to end. A leaf is its own left child, with an infinite threshold."""

    root: Ints  # (trees,)
    depth: Ints  # (trees,)
    column: Ints  # (nodes,)
    threshold: Floats  # (nodes,)
    left: Ints  # (nodes,): the right child follows the left
    tally: Ints  # (nodes,): see forest_splits


class Growth(NamedTuple):
    """Work space for one tree."""

    stream: Ints
    rows: Ints  # (n,): distinct drawn rows; a node owns a stretch
    span: Ints  # (2n, 3): each node's first and last + 1 position in `rows`, and its depth
    urn: Ints  # (p,): 0 .. p - 1 between uses
    taken: Ints  # (p,): zero between uses
    candidates: Ints  # (mtry,)


@kernel
def places(order: Ints) -> Ints:
    """Invert each row of `order`."""
    place = np.empty_like(order)
    for column in range(order.shape[0]):
        for at in range(order.shape[1]):
            place[column, order[column, at]] = at
    return place


@kernel
def ranks(values: Floats, order: Ints) -> Ints:
    """See Columns.rank."""
    p, n = order.shape
    rank = np.empty((n, p), np.uint16)
    for column in range(p):
        first = 0
        for at in range(n):
            row = order[column, at]
            first = first if values[column, row] == values[column, order[column, first]] else at
            rank[row, column] = first << 8
    return rank


@step
def _draw_rows(y: Ints, draws: int, growth: Growth, tally: Ints) -> tuple[int, int]:
    """Draw a tree's rows; return how many are distinct, and their total tally."""
    tally[:] = 0
    for _ in range(draws):
        tally[tree_stream.integer_below(growth.stream, len(y))] += 1
    distinct, total = 0, 0
    for row in range(len(y)):
        tally[row] += (tally[row] * y[row]) << 32
        growth.rows[distinct] = row
        distinct += tally[row] > 0
        total += tally[row]
    return distinct, total


@step
def _draw_by_rejection(growth: Growth) -> None:
    for i in range(len(growth.candidates)):
        short_loop()
        column = tree_stream.integer_below(growth.stream, len(growth.urn))
        while growth.taken[column]:
            column = tree_stream.integer_below(growth.stream, len(growth.urn))
        growth.taken[column] = 1
        growth.candidates[i] = column
    for i in range(len(growth.candidates)):
        short_loop()
        growth.taken[growth.candidates[i]] = 0


@step
def _draw_by_shuffle(growth: Growth) -> None:
    urn = growth.urn
    for i in range(len(growth.candidates)):
        short_loop()
        j = np.uint32(i + tree_stream.real(growth.stream) * (len(urn) - i))
        growth.candidates[i] = urn[j]
        urn[j] = urn[i]
    for i in range(len(urn)):
        urn[i] = i


@step
def _draw_candidates(growth: Growth, needed: bool) -> None:
    """ranger draws candidates for every node, also for one that it will not split."""
    if len(growth.candidates) < len(growth.urn) // 10:
        _draw_by_rejection(growth)
    elif needed:
        _draw_by_shuffle(growth)
    else:
        tree_stream.skip(growth.stream, len(growth.candidates))


@step
def _partition(values: Floats, threshold: float, rows: Ints, tally: Ints) -> tuple[int, int]:
    """Move the rows that go left to the front; return their number and their tally."""
    count, left = 0, 0
    for i in range(len(rows)):
        row = rows[i]
        goes_left = values[row] <= threshold
        rows[i] = rows[count]
        rows[count] = row
        count += goes_left
        left += tally[row] * goes_left
    return count, left


@step
def _choose_split(
    columns: Columns, rules: Rules, rows: Ints, total: int, depth: int, work: tuple[Growth, Scratch]
) -> tuple[int, float]:
    growth, scratch = work
    size, events = size_of(total), events_of(total)
    open_node = size > rules.min_node_size and 0 < events < size and depth < rules.max_depth
    _draw_candidates(growth, open_node)
    if not open_node:
        return NO_SPLIT, 0.0
    candidates, stream = growth.candidates, growth.stream
    if rules.extratrees and size <= MOST_DRAWS:
        return extratrees_split_in_lanes(columns, candidates, rows, total, scratch, stream)
    if rules.extratrees:
        return extratrees_split(columns, candidates, rows, total, scratch, stream)
    if len(columns.rank):
        return gini_split_in_lanes(columns, candidates, rows, total, scratch)
    return gini_split(columns, candidates, rows, total, scratch)


@step
def _set_span(span: Ints, first: int, last: int, depth: int) -> None:
    span[0], span[1], span[2] = first, last, depth


@step
def _grow_tree(
    columns: Columns, y: Ints, rules: Rules, trees: Trees, root: int, work: tuple[Growth, Scratch]
) -> tuple[int, int]:
    """Grow a tree at node `root`, visiting nodes in order of creation; return its end and depth."""
    growth, scratch = work
    distinct, trees.tally[root] = _draw_rows(y, rules.draws, growth, scratch.tally)
    _set_span(growth.span[0], 0, distinct, 0)
    node, end, depth = root, root + 1, 0
    while node < end:
        span, total = growth.span[node - root], trees.tally[node]
        first, last, depth = span[0], span[1], span[2]
        rows = growth.rows[first:last]
        column, threshold = _choose_split(columns, rules, rows, total, depth, work)
        if column == NO_SPLIT:
            trees.column[node], trees.threshold[node], trees.left[node] = 0, np.inf, node
        else:
            trees.column[node], trees.threshold[node], trees.left[node] = column, threshold, end
            count, left = _partition(columns.values[column], threshold, rows, scratch.tally)
            _set_span(growth.span[end - root], first, first + count, depth + 1)
            _set_span(growth.span[end - root + 1], first + count, last, depth + 1)
            trees.tally[end], trees.tally[end + 1] = left, total - left
            end += 2
        node += 1
    return end, depth


@kernel
def _scratch(n: int, networks: Networks) -> Scratch:
    lines = min(n, MOST_DRAWS) + 1
    return Scratch(
        np.empty(n, np.int64),
        np.zeros((n + 63) // 64, np.uint64),
        np.empty(n, np.int64),
        np.zeros(lines, np.uint16),
        aligned(np.zeros(lines * WIDTH, np.uint16)),
        aligned(np.zeros(lines * WIDTH, np.uint16)),
        aligned(np.zeros(lines * WIDTH, np.float32)),
        aligned(np.zeros(lines * WIDTH)),
        np.zeros(WIDTH, np.float32),
        np.zeros(2 * WIDTH),
        networks,
    )


@kernel
def grow(columns: Columns, y: Ints, rules: Rules, seeds: Ints, networks: Networks) -> Trees:
    """One tree for each seed."""
    p, n = columns.values.shape
    room = len(seeds) * 2 * n
    trees = Trees(
        np.empty(len(seeds), np.uint32),
        np.empty(len(seeds), np.int64),
        np.empty(room, np.uint32),
        np.empty(room),
        np.empty(room, np.uint32),
        np.empty(room, np.int64),
    )
    growth = Growth(
        np.empty(tree_stream.SIZE, np.uint64),
        np.empty(n, np.uint32),
        np.empty((2 * n, 3), np.int64),
        np.arange(p).astype(np.uint32),
        np.zeros(p, np.uint8),
        np.empty(rules.mtry, np.uint32),
    )
    scratch, end = _scratch(n, networks), 0
    for tree in range(len(seeds)):
        tree_stream.start(growth.stream, seeds[tree])
        trees.root[tree] = end
        end, trees.depth[tree] = _grow_tree(columns, y, rules, trees, end, (growth, scratch))
    return Trees(
        trees.root,
        trees.depth,
        trees.column[:end].copy(),
        trees.threshold[:end].copy(),
        trees.left[:end].copy(),
        trees.tally[:end].copy(),
    )


@kernel
def add_shares(trees: Trees, x: Floats, sums: Floats) -> None:
    """Add each tree's class shares for the rows of x (n, p) to sums (n, 2), in tree order."""
    node = np.empty(len(x), np.uint32)
    for tree in range(len(trees.root)):
        node[:] = trees.root[tree]
        # All rows step down together, so that no branch depends on the data.
        for _ in range(trees.depth[tree]):
            for row in range(len(x)):
                at = node[row]
                node[row] = trees.left[at] + (x[row, trees.column[at]] > trees.threshold[at])
        for row in range(len(x)):
            size, events = size_of(trees.tally[node[row]]), events_of(trees.tally[node[row]])
            sums[row, 0] += (size - events) / size
            sums[row, 1] += events / size
