"""Growing an rpart tree, and cross-validating its complexities.

A split costs `alpha` errors. Growth is depth first. A node's complexity is at first a bound on what
its branch can save for each split, and a branch that does not repay its cost is dropped at once.
"""

import math
from typing import Any

import numpy as np
from numpy import uint64 as u64

from python_impl.arrays import Floats, Ints, Records
from python_impl.learners.rpart.node_splits import (
    MISSING,
    Rules,
    Search,
    entry_of,
    find_primaries,
    known_count,
    rank_of,
    row_of,
)
from python_impl.learners.rpart.nodes import LEFT, NOWHERE, RIGHT, Tree, errors_of, side_of
from python_impl.learners.rpart.surrogates import find_surrogates
from python_impl.simd.compile import kernel, outlined, step


@kernel
def sorted_entries(values: Floats, order: Ints, levels: Ints, y: Ints) -> Ints:
    """From columns (p, n) and the order of each. An unordered factor's rank is its level."""
    entries = np.empty(values.shape, np.int64)
    for column in range(len(values)):
        rank = 0
        previous = np.nan
        for i, row in enumerate(order[column]):
            value = values[column, u64(row)]
            if np.isnan(value):
                rank = MISSING
            else:
                rank = int(value) if levels[column] else rank + (value != previous)
            entries[column, i] = entry_of(rank, row, y[u64(row)])
            previous = value
    return entries


@step
def _mark_sides(search: Search, tree: Tree, at: int, entries: Ints) -> tuple[int, int]:
    """Note each row's side, and count those that go left and right."""
    lefts = 0
    rights = 0
    for entry in entries:
        side = side_of(tree, at, search.x[row_of(entry)])
        search.sides[row_of(entry)] = side
        lefts += side == LEFT
        rights += side == RIGHT
    return lefts, rights


@step
def _leaves_gaps(search: Search, tree: Tree, at: int, has_gaps: Ints) -> bool:
    """Whether some row, held out or not, may have a value that the node's split does not know."""
    column = tree.splits[at, 0]["column"]
    gaps = has_gaps[column] != 0
    for level in range(search.levels[column]):
        gaps |= tree.level_sides[at, 0, level] == NOWHERE
    return bool(gaps)


@step
def _place(nodes: Records, at: int, parent: int, start: int, depth: int) -> None:
    nodes[at]["parent"] = parent
    nodes[at]["start"] = start
    nodes[at]["depth"] = depth
    nodes[at]["size"] = 0
    nodes[at]["events"] = 0


@outlined
def _send_down(search: Search, tree: Tree, at: int, left: int, wanted: int, has_gaps: Ints) -> None:
    """Give each row its side, and count the children's rows. With no majority a row can stay."""
    node = tree.nodes[at]
    column = search.entries[tree.splits[at, 0]["column"]]
    entries = column[node["start"] : node["start"] + node["size"]]
    lefts, rights = _mark_sides(search, tree, at, entries)
    # Without surrogates R looks for no majority either.
    node["majority"] = np.sign(rights - lefts) if wanted else NOWHERE
    if wanted and _leaves_gaps(search, tree, at, has_gaps):
        find_surrogates(search, tree, at, wanted, lefts, rights)
    for entry in entries[known_count(entries) :]:
        side = side_of(tree, at, search.x[row_of(entry)])
        search.sides[row_of(entry)] = node["majority"] if side == NOWHERE else side
    for child in (left, left + 1):
        _place(tree.nodes, child, at, node["start"], node["depth"] + 1)
    for entry in entries:
        side = search.sides[row_of(entry)]
        tree.nodes[left + (side == RIGHT)]["size"] += side & 1
        tree.nodes[left + (side == RIGHT)]["events"] += side & entry & 1
    tree.nodes[left + 1]["start"] += tree.nodes[left]["size"]


@outlined
def _part_rows(search: Search, start: int, size: int) -> None:
    """In each column, the rows that go left and then those that go right, still in order."""
    for column in range(len(search.entries)):
        entries = search.entries[column][start : start + size]
        lefts = u64(0)
        rights = u64(0)
        for entry in entries:
            side = search.sides[row_of(entry)]
            entries[lefts] = entry
            search.spare[rights] = entry
            lefts += u64(side < 0)
            rights += u64(side > 0)
        for i in range(rights):
            entries[lefts + u64(i)] = search.spare[i]


@step
def _may_split(node: Any, rules: Rules, alpha: float) -> bool:
    is_allowed = node.size >= rules.min_split and node.depth < rules.max_depth
    return bool(is_allowed and errors_of(node) > alpha)


@step
def _make_leaf(node: Any) -> None:
    node.left = 0
    node.kept_errors = errors_of(node)
    node.kept_splits = 0


@step
def _settle(nodes: Records, at: int) -> None:
    """The complexity of a grown branch. A child that would be pruned sooner counts as a leaf."""
    node = nodes[at]
    left = node["left"]
    errors = nodes[left]["kept_errors"] + nodes[left + 1]["kept_errors"]
    splits = nodes[left]["kept_splits"] + nodes[left + 1]["kept_splits"] + 1
    right_is_stronger = int(nodes[left + 1]["complexity"] > nodes[left]["complexity"])
    for child in (left + 1 - right_is_stronger, left + right_is_stronger):
        if (errors_of(node) - errors) / splits <= nodes[child]["complexity"]:
            break
        errors += errors_of(nodes[child]) - nodes[child]["kept_errors"]
        splits -= nodes[child]["kept_splits"]
    node["complexity"] = (errors_of(node) - errors) / splits
    node["kept_errors"] = errors
    node["kept_splits"] = splits


@step
def _bound_after(parent: Any, left: Any) -> float:
    """On the parent's complexity, once its left branch is grown."""
    by_branch = (errors_of(parent) - left.kept_errors) / (left.kept_splits + 1)
    return float(min(max(by_branch, errors_of(parent) - errors_of(left)), parent.complexity))


@step
def _split(
    search: Search, tree: Tree, at: int, left: int, rules: Rules, alpha: float, has_gaps: Ints
) -> bool:
    """Give the node the children `left` and `left + 1`, or else its complexity as a leaf."""
    node = tree.nodes[at]
    bound = min(errors_of(node), node["complexity"])
    node["primaries"] = 0
    if _may_split(node, rules, alpha) and bound > alpha:
        find_primaries(search, tree, at, rules)
    if not node["primaries"]:
        node["complexity"] = alpha
        return False
    _send_down(search, tree, at, left, rules.surrogates, has_gaps)
    first = tree.nodes[left]
    second = tree.nodes[left + 1]
    # A cut between neighbouring doubles can round down and part nothing. R repeats it in vain.
    if max(first["size"], second["size"]) == node["size"]:
        node["complexity"] = min(alpha, 0.0)
        return False
    if _may_split(first, rules, alpha) or _may_split(second, rules, alpha):
        _part_rows(search, node["start"], node["size"])
    node["left"] = left
    first["complexity"] = bound - alpha
    return True


@outlined
def _grow(search: Search, tree: Tree, size: int, rules: Rules, alpha: float, has_gaps: Ints) -> int:
    """On the first `size` entries of each column. Gives the number of nodes."""
    nodes = tree.nodes
    _place(nodes, 0, 0, 0, 0)
    nodes[0]["size"] = size
    for entry in search.entries[0][:size]:
        nodes[0]["events"] += entry & 1
    nodes[0]["complexity"] = errors_of(nodes[0])
    # Numba compiles a callee once more for each literal that it may be handed.
    count: Any = np.int64(1)
    at: Any = np.int64(0)
    while True:
        if _split(search, tree, at, count, rules, alpha, has_gaps):
            at = count
            count += 2
            continue
        _make_leaf(nodes[at])
        while at and at % 2 == 0:  # A right child completes its parent's branch.
            at = nodes[at]["parent"]
            _settle(nodes, at)
            if nodes[at]["complexity"] <= alpha:
                count = nodes[at]["left"]
                _make_leaf(nodes[at])
        if at == 0:
            break
        nodes[at + 1]["complexity"] = _bound_after(nodes[nodes[at]["parent"]], nodes[at]) - alpha
        at += 1
    for at in range(1, count):
        above = nodes[nodes[at]["parent"]]["complexity"]
        nodes[at]["complexity"] = min(nodes[at]["complexity"], above)
    return int(count)


@step
def _hold_out(search: Search, entries: Ints, folds: Ints, fold: int) -> int:
    """Put the other folds' entries first in each column. Gives their number."""
    size = u64(0)
    for column in range(len(entries)):
        kept = search.entries[column]
        size = u64(0)
        for entry in entries[column]:
            kept[size] = entry
            size += u64(folds[row_of(entry)] != fold)
    return int(np.int64(size))


@step
def _add_errors(tree: Tree, row: Floats, second: int, costs: Floats, errors: Ints) -> None:
    """Whether the row is called wrongly, at each of these falling costs of a split."""
    at: Any = np.int64(0)
    for k, cost in enumerate(costs):
        while tree.nodes[at]["left"] and cost < tree.nodes[at]["complexity"]:
            side = side_of(tree, at, row)
            if side == NOWHERE:
                side = tree.nodes[at]["majority"]
            # Here, unlike in predict, R sends a row right where there is no majority.
            at = tree.nodes[at]["left"] + (side != LEFT)
        errors[k] += (2 * tree.nodes[at]["events"] > tree.nodes[at]["size"]) != second


@kernel
def grow(search: Search, tree: Tree, rules: Rules, alpha: float) -> int:
    """On all rows, with surrogates at every node. Gives the number of nodes."""
    has_gaps = np.ones(len(search.entries), np.int64)
    return _grow(search, tree, len(search.x), rules, alpha, has_gaps)


@kernel
def held_out_errors(
    search: Search, tree: Tree, rules: Rules, alpha: float, entries: Ints, folds: Ints, cps: Floats
) -> Ints:
    """For each row of the table of cp. `entries` are all rows, `cps` in errors, `folds` from 0."""
    has_gaps = np.empty(len(entries), np.int64)
    for column in range(len(entries)):
        has_gaps[column] = rank_of(entries[column, -1]) == MISSING
    costs = np.empty(len(cps))
    costs[0] = 10 * cps[0]
    for k in range(1, len(cps)):
        costs[k] = math.sqrt(cps[k - 1] * cps[k])
    errors = np.zeros(len(cps), np.int64)
    previous = len(folds)
    for fold in range(folds.max() + 1):
        size = _hold_out(search, entries, folds, fold)
        # R scales the costs from each fold to the next, and so rounds them each time.
        for k in range(len(costs)):
            costs[k] *= size / previous
        alpha *= size / previous
        previous = size
        _grow(search, tree, size, rules, alpha, has_gaps)
        for entry in entries[0]:
            if folds[row_of(entry)] == fold:
                _add_errors(tree, search.x[row_of(entry)], entry & 1, costs, errors)
    return errors
