"""The votes of a row's nearest neighbours, with knn3's way of keeping tied ones."""

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.simd.compile import kernel, step
from python_impl.simd.lanes import WIDTH, filled, load, store

FUZZ = 1 + 1e-4  # A squared distance within this factor of the k-th ties with it.
FAR = 0.99 * np.finfo(np.float64).max
MOST_KEPT = 998


def in_blocks(x: Floats) -> Floats:
    """Rows (n, p) as (blocks, p * WIDTH): in a block, WIDTH rows lie side by side."""
    padded = np.zeros((-(-len(x) // WIDTH) * WIDTH, x.shape[1]))
    padded[: len(x)] = x
    by_column = padded.reshape(-1, WIDTH, x.shape[1]).transpose(0, 2, 1)
    return np.ascontiguousarray(by_column).reshape(len(by_column), -1)


@step
def _measure(blocks: Floats, row: Floats, distances: Floats) -> None:
    for number in range(len(blocks)):
        sums = filled(0.0)
        for column in range(len(row)):
            gaps = load(blocks[number], column * WIDTH) - row[column]
            sums = sums + gaps * gaps
        store(distances, number * WIDTH, sums)


@step
def _shortlist(distances: Floats, y: Ints, k: int, nearest: Floats, classes: Ints) -> int:
    """The nearest rows, in order. Gives their number, which is above MOST_KEPT if R gives up.

    R's list gains a place whenever the entry that would leave it is no farther than the k-th, also
    while both are empty. A row that is nearly tied votes only if it has found such a place.
    """
    kept = k
    for at in range(k + 1):
        nearest[at] = FAR
    reach = FAR
    for row in range(len(y)):
        if distances[row] > reach:
            continue
        at = kept
        while at and distances[row] < nearest[at - 1]:
            nearest[at] = nearest[at - 1]
            classes[at] = classes[at - 1]
            at -= 1
        nearest[at] = distances[row]
        classes[at] = y[row]
        kept += nearest[kept] <= nearest[k - 1]
        if kept > MOST_KEPT:
            break
        reach = nearest[k - 1] * FUZZ
    return kept


@kernel
def votes(blocks: Floats, y: Ints, x: Floats, k: int) -> Ints:
    """(rows of x, 2). A row with too many ties has none. `k` is at most MOST_KEPT."""
    found = np.zeros((len(x), 2), np.int64)
    distances = np.empty(len(blocks) * WIDTH)
    nearest = np.empty(MOST_KEPT + 1)
    classes = np.zeros(MOST_KEPT + 1, np.int64)
    for row in range(len(x)):
        _measure(blocks, x[row], distances)
        kept = _shortlist(distances, y, k, nearest, classes)
        if kept > MOST_KEPT or nearest[k - 1] == FAR:
            continue
        for at in range(kept):
            found[row, classes[at]] += nearest[at] <= nearest[k - 1] * FUZZ
    return found
