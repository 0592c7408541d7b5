"""From coded rows to an rpart tree and its table of cp."""

import numpy as np

from python_impl.arrays import Flags, Floats, Ints, Records
from python_impl.learners.rpart import growth
from python_impl.learners.rpart.node_splits import Rules, Search
from python_impl.learners.rpart.nodes import NODE, SPLIT, Tree
from python_impl.rbase.sums import r_sums


def fit_tree(
    x: Floats, y: Ints, levels: Ints, rules: Rules, cp: float, folds: Ints | None
) -> tuple[Tree, Floats]:
    """The tree and R's ``cptable``, with complexities as shares of the root's errors.

    `levels` (p,) counts those of each unordered factor, and is 0 for other columns. `folds` (n,)
    numbers each row's fold from 0. Without it, the table has three columns and not five.
    """
    values = np.ascontiguousarray(x.T)
    entries = growth.sorted_entries(values, _order(values), levels, y)
    search = _search(x, levels, entries if folds is None else entries.copy())
    room = _room(len(x), int(levels.max()), rules)
    root_errors = min(y.sum(), len(y) - y.sum())
    alpha = float(cp * root_errors)
    count = growth.grow(search, room, rules, alpha)
    tree = Tree._make(part[:count].copy() for part in room)
    cps, splits, errors = _pruning_sequence(tree.nodes, alpha)
    scale = 1 / root_errors if root_errors else np.nan
    columns = [cps * scale, splits, errors * scale]
    if folds is not None:
        wrong: Ints = np.zeros(1, np.int64)  # R does not cross-validate a bare root.
        if count > 1:
            lean = rules._replace(primaries=1)
            wrong = growth.held_out_errors(search, room, lean, alpha, entries, folds, cps)
        columns += [wrong * scale, np.sqrt(wrong - wrong * wrong / len(y)) * scale]
    tree.nodes["complexity"] *= scale
    return tree, np.column_stack(columns)


def errors_by_node(nodes: Records) -> Ints:
    return np.asarray(np.minimum(nodes["events"], nodes["size"] - nodes["events"]))


def calls_second(nodes: Records) -> Flags:
    return np.asarray(2 * nodes["events"] > nodes["size"])


def class_shares(nodes: Records) -> Floats:
    """(nodes, 2). R weighs the counts by the priors, whose rounding can part equal shares."""
    counts = np.column_stack([nodes["size"] - nodes["events"], nodes["events"]])
    weighted = counts * (counts[0] / nodes["size"][0] / np.maximum(1, counts[0]))
    totals = r_sums(weighted)[:, np.newaxis]
    return np.asarray(weighted / np.where(totals > 0, totals, np.nan))


def _order(values: Floats) -> Ints:
    # NumPy sorts several times faster without NaN.
    return np.argsort(np.where(np.isnan(values), np.inf, values))


def _search(x: Floats, levels: Ints, entries: Ints) -> Search:
    most = int(levels.max())
    return Search(
        x,
        levels,
        entries,
        sides=np.empty(len(x), np.int8),
        level_sides=np.empty((len(levels), most), np.int8),
        tallies=np.empty((most, 2), np.int64),
        spare=np.empty(max(len(x), most), np.int64),
        largest_fall=np.zeros(1),
    )


def _room(n: int, levels: int, rules: Rules) -> Tree:
    """For the largest tree that n rows can give."""
    nodes = 2 * n + 3
    slots = rules.primaries + rules.surrogates
    return Tree(
        np.zeros(nodes, NODE),
        np.zeros((nodes, slots), SPLIT),
        np.zeros((nodes, slots, levels), np.int8),
    )


def _pruning_sequence(nodes: Records, alpha: float) -> tuple[Floats, Ints, Ints]:
    """The distinct complexities, falling, and the splits and errors of the tree pruned at each."""
    errors = errors_by_node(nodes)
    inner = np.flatnonzero(nodes["left"])
    complexity = nodes["complexity"][inner]
    last = alpha if len(inner) else nodes["complexity"][0]
    cps = np.array([*sorted(set(complexity.tolist()), reverse=True), last])
    left = nodes["left"][inner]
    saved = errors[inner] - errors[left] - errors[left + 1]
    kept = complexity > cps[:, np.newaxis]
    return cps, kept.sum(axis=1), errors[0] - kept @ saved
