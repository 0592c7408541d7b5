"""Rows that were copied or interpolated from other rows, beyond what chance gives."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc, gammainc, gammaincinv

from python_impl.arrays import Flags, Floats, Ints

TAIL = 1e-4  # Chance must be less likely than this to give a finding.
ALLOWANCE = 3  # Correlated columns repeat rows more often than their near matches suggest.
SAMPLE = 20_000  # rows in which a column's values are counted
COLUMNS = 32  # This many columns show a line as well as thousands do.
NEAREST = 8  # One end of a row's line is among this many of its neighbours.
REACHES = (256, 32, 8)  # The other end is among this many: the first that chance allows.


def copies(x: Floats) -> Ints | None:
    """A group from 0 for each row of x (n, p), shared by identical rows; None if chance will do."""
    first, groups = _distinct(x)
    if len(first) in (1, len(x)):
        return None
    expected, crowded = _chance(x, first)
    repeated = np.count_nonzero((np.bincount(groups) > 1) & ~crowded)
    if gammainc(repeated, ALLOWANCE * expected) > TAIL:  # a Poisson tail
        return None
    return np.argsort(np.argsort(first))[groups]


def interpolated(x: Floats, y: Ints) -> Ints:
    """The rows of x (n, p) that lie between two others of their class y (n,), as SMOTE's do.

    Of a class of over 5,000 distinct rows, only a fixed sample is tried, and so returned.
    """
    levels = _count_levels(x)
    columns = np.argsort(-levels, kind="stable")[: min(COLUMNS, int(np.sum(levels >= 5)))]
    if len(columns) < 3:
        return np.empty(0, int)
    steps = np.array([_step(x[:, j]) for j in columns])
    # A column that was copied from one parent is off the line, so the finest are tried alone too.
    fineness = np.log([x[:, j].std() for j in columns] / steps).round(6)
    fineness -= 10 * np.array([np.all(x[:1000, j] % 1 == 0) for j in columns])  # integers last
    order = np.argsort(-fineness, kind="stable")
    fine = 1 + int(np.diff(fineness[order]).argmin())
    widths = {width for width in (len(columns), fine, 5, 3) if 3 <= width <= len(columns)}
    found = np.zeros(len(x), bool)
    for outcome in np.unique(y):
        rows = np.flatnonzero(y == outcome)
        z = x[np.ix_(rows, columns[order])] / steps[order]
        z -= z.mean(axis=0)
        width = max(sorted(widths)[::-1], key=lambda w: _between(z[:, :w], 300).sum())
        found[rows] = _between(z[:, :width], 5000)
    return np.flatnonzero(found)


def _distinct(x: Floats) -> tuple[Ints, Ints]:
    return np.unique(_keys(x, np.arange(x.shape[1])), return_index=True, return_inverse=True)[1:]


def _keys(x: Floats, columns: Ints) -> Ints:
    """A 64-bit hash of each row: the sum of a term for each of these columns. -0 counts as 0."""
    keys = np.zeros(len(x), np.uint64)
    block = 1 + 2**17 // (1 + len(columns))
    for start in range(0, len(x), block):
        bits: Ints = np.add(x[start : start + block, columns], 0.0, dtype=float).view(np.uint64)
        bits += (columns.astype(np.uint64) + 1) * 0x9E3779B97F4A7C15
        for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 1):
            bits = (bits ^ (bits >> 31)) * multiplier
        keys[start : start + block] = bits.sum(axis=1)
    return keys


def _count_levels(x: Floats) -> Ints:
    return np.asarray(1 + (np.diff(np.sort(x[_sample(len(x), SAMPLE)].T)) != 0).sum(axis=1))


def _sample(n: int, size: int) -> Ints:
    return np.random.default_rng(0).choice(n, min(n, size), replace=False)


def _twins(keys: Ints) -> Ints:
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return sizes[groups] - 1


def _chance(x: Floats, distinct: Ints) -> tuple[float, Flags]:
    """How many distinct rows should recur, and which have near matches: equal but in one column."""
    n = len(distinct)
    levels = _count_levels(x)
    columns = np.argsort(-levels, kind="stable")
    width = COLUMNS
    while _twins(keys := _keys(x, columns[:width])[distinct]).any():
        width *= 2
    measured = levels.max() > min(n, SAMPLE) / 2
    order = distinct[np.argsort(x[distinct, columns[0]])]
    independent = n * n / 2
    crowded = np.zeros(n, bool)
    near, odds, spare = [], [], []
    for j in columns[:width][::-1] if measured else columns[:width]:
        values = x[order, j]
        tie = (np.square(np.unique(values, return_counts=True)[1]).sum() - n + 0.01) / n**2
        if j == columns[0] or np.diff(values).min() < 0 < np.diff(values).max():
            independent *= tie + 1 / n  # A transform of the first column would count it twice.
        without = keys - _keys(x, np.array([j]))[distinct]
        if (matches := _twins(without)).any():
            near.append(matches.sum() / 2)
            odds.append(tie / (1 - tie))
            crowded |= matches * odds[-1] > 0.01
        else:
            keys = without  # The other columns decide this one, so it would hide near matches.
            spare.append(tie)
    pooled = sum(near) / np.reciprocal(odds).sum()
    by_column = gammaincinv(near, 0.01) * odds  # lower bounds, since the largest is taken
    # Among measurements, the spare columns must tie too, but for two that may be derived.
    all_tie = np.prod(sorted(spare)[2:]) if measured else 1
    return float(max(independent, all_tie * max(pooled, by_column.max()), 1e-4)), crowded


def _step(column: Floats) -> float:
    """The unit to which a column may have been rounded."""
    spread = column.std()
    gaps = np.diff(np.sort(column))
    smallest = np.sort(gaps[gaps > 1e-9 * spread])[:5]  # Imputed means split a few of a grid's.
    return float(max(smallest[-1], 1e-4 * spread))


def _between(z: Floats, most: int) -> Flags:
    """Which rows of z, in steps, lie between two others. At most this many are tried."""
    first, groups = _distinct(z)
    z = z[first]
    if (n := len(z)) <= NEAREST:
        return np.zeros(len(groups), bool)
    scaled = z.astype(np.float32)
    scaled /= np.maximum(scaled.std(axis=0), 1)
    halves = np.einsum("ij,ij->i", scaled, scaled) / 2
    tried = _sample(n, min(most, max(100, 25_000_000 // n)))
    count = min(REACHES[0], n - 1)
    parts = []
    for rows in np.array_split(tried, 1 + len(tried) // int(np.clip(4e6 / n, 2, 32))):
        distances = halves - scaled[rows] @ scaled.T
        distances[np.arange(len(rows)), rows] = np.inf
        near = np.argpartition(distances, count - 1)[:, :count]
        near = np.take_along_axis(near, np.take_along_axis(distances, near, 1).argsort(), 1)
        kept = ~_on_a_curve(scaled[near[:, :32]] - scaled[rows, None])
        parts.append(_triples(z, rows[kept], near[kept]))
    row, start, end, rank, on_line = np.concatenate(parts, axis=1)
    for reach in REACHES:
        hits = (rank < reach) & (on_line == 1)
        misses = int(np.sum((rank < reach) & (on_line == 0)))
        if hits.any() and _beyond_chance(row[hits], z[end[hits]] - z[start[hits]], misses):
            return np.isin(groups, row[hits])
    return np.zeros(len(groups), bool)


def _triples(z: Floats, rows: Ints, neighbours: Ints) -> Ints:
    """Lines within two steps of a row: the row, both ends, the far one's rank, if within one."""
    arms = z[neighbours] - z[rows, None]
    squares = np.einsum("ijk,ijk->ij", arms, arms)
    dots = arms[:, :NEAREST] @ arms.transpose(0, 2, 1)
    a, b = squares[:, :NEAREST, None], squares[:, None]
    close = (dots < 0) & (a * b - dots**2 <= 2 * z.shape[1] * (a + b - 2 * dots))
    i, near, far = np.nonzero(np.triu(close, 1))
    back = -arms[i, near]
    line = back + arms[i, far]
    share = (back * line).sum(axis=1) / (line**2).sum(axis=1)
    miss = np.abs(back - share[:, None] * line).max(axis=1)
    shorter = np.minimum(share, 1 - share)[:, None] * abs(line)  # It must leave room to miss.
    inside = ((shorter > 1.5).sum(axis=1) >= 3) & (np.linalg.norm(shorter, axis=1) > 5)
    # On a grid, rows lie exactly a half, a third, ... of the way. SMOTE's lie anywhere.
    multiples = share[:, None] * np.arange(7, 13)
    on_grid = abs(multiples - multiples.round()).min(axis=1) * abs(line).max(axis=1) < 0.1
    triples = np.stack([rows[i], neighbours[i, near], neighbours[i, far], far, miss < 1.001])
    return triples[:, inside & ~on_grid & (miss < 2.001)]


def _on_a_curve(arms: NDArray[np.float32]) -> Flags:
    """Whether most of each row's neighbours lie one way or its opposite, as on a smooth curve."""
    units = arms / np.maximum(np.linalg.norm(arms, axis=2, keepdims=True), 1e-12)
    cosines = np.einsum("ijk,ik->ij", units, units[:, units.shape[1] // 2])
    return np.asarray(np.median(abs(cosines), axis=1) > 0.98)


def _beyond_chance(rows: Ints, lines: Floats, misses: int) -> bool:
    """Whether the lines within one step of these rows outweigh those that just miss a row."""
    # Chance fills a tube of twice the width evenly: it is 4 times as large in 3 dimensions.
    larger = 2 ** (1 + sum(_off_flat(lines, dimensions) > 2 for dimensions in (2, 3, 4)))
    count = len(np.unique(rows))
    tail = bdtrc(count - 1, count + misses * count // len(rows), 1 / larger)
    # Lines in one plane come from visits or from a flat table.
    return bool(larger >= 4 and tail < TAIL and len(rows) > 6 * misses / (larger - 1))


def _off_flat(lines: Floats, dimensions: int) -> float:
    """By how many steps the median line leaves the subspace that fits four in five of them."""
    kept = units = lines / np.linalg.norm(lines, axis=1, keepdims=True)
    for _ in range(4):
        axes = np.linalg.svd(kept, full_matrices=False)[2][:dimensions]
        off = np.linalg.norm(units - units @ axes.T @ axes, axis=1)
        kept = units[off <= np.quantile(off, 0.8)]
    return float(np.median(abs(lines - lines @ axes.T @ axes).max(axis=1)))
