"""The arithmetic around a support vector machine's solver: kernels, decision values, the sigmoid.

Every sum runs in libsvm's order. The solver stops well short of the optimum, so a last digit that
sends it another way moves its answer in the third.
"""

import math

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.simd.compile import kernel, step

BAND = 32


@step
def products(row: Floats, columns: Floats, sums: Floats) -> None:
    """Of a row (p,) with the first len(sums) of other rows, which are given as columns (p, m)."""
    sums[:] = 0.0
    for k in range(len(row)):
        value = row[k]
        for j in range(len(sums)):
            sums[j] += value * columns[k, j]


@step
def _squared_distances(row: Floats, columns: Floats, sums: Floats) -> None:
    sums[:] = 0.0
    for k in range(len(row)):
        value = row[k]
        for j in range(len(sums)):
            gap = value - columns[k, j]
            sums[j] += gap * gap


@step
def _mirror(square: Floats) -> None:
    """Copy the lower triangle to the upper, in bands that stay in the processor's cache."""
    for start in range(0, len(square), BAND):
        end = min(start + BAND, len(square))
        for i in range(end):
            for j in range(max(start, i + 1), end):
                square[i, j] = square[j, i]


@kernel
def gram_matrix(x: Floats, columns: Floats, radial: bool, gamma: float) -> Floats:
    """The kernel (n, n) between the rows of x (n, p). `columns` is x transposed."""
    gram = np.empty((len(x), len(x)))
    squares = np.empty(len(x))
    for i in range(len(x)):
        line = gram[i, : i + 1]
        products(x[i], columns, line)
        squares[i] = line[i]
        if radial:
            for j in range(i + 1):
                # While it trains, libsvm gets a distance from products and not from differences.
                line[j] = math.exp(-gamma * (squares[i] + squares[j] - 2 * line[j]))
    _mirror(gram)
    return gram


@kernel
def submatrix(gram: Floats, rows: Ints) -> Floats:
    part = np.empty((len(rows), len(rows)))
    for i in range(len(rows)):
        line = gram[rows[i]]
        for j in range(len(rows)):
            part[i, j] = line[rows[j]]
    return part


@kernel
def weighted_kernels(
    x: Floats, columns: Floats, weights: Floats, radial: bool, gamma: float
) -> Floats:
    """For each row of x (n, p), the weighted sum of its kernels with m rows, as columns (p, m)."""
    totals = np.empty(len(x))
    line = np.empty(len(weights))
    for i in range(len(x)):
        if radial:
            _squared_distances(x[i], columns, line)
        else:
            products(x[i], columns, line)
        total = 0.0
        for j in range(len(weights)):
            total += weights[j] * (math.exp(-gamma * line[j]) if radial else line[j])
        totals[i] = total
    return totals


@kernel
def exponentials(values: Floats) -> Floats:
    """The C library's, as R's are. NumPy has its own on some processors."""
    found = np.empty(len(values))
    for i in range(len(values)):
        found[i] = math.exp(values[i])
    return found


@step
def _chances(against: float) -> tuple[float, float]:
    """Of the positive class and of the other, from the log-odds against the positive one."""
    odds = math.exp(-abs(against))
    smaller = odds / (1 + odds)
    larger = 1 / (1 + odds)
    return (smaller, larger) if against >= 0 else (larger, smaller)


@kernel
def cross_entropies(values: Floats, targets: Floats, slope: float, offset: float) -> Floats:
    """Each row's part of the sigmoid's loss."""
    terms = np.empty(len(values))
    for i in range(len(values)):
        against = values[i] * slope + offset
        share = targets[i] if against >= 0 else targets[i] - 1
        terms[i] = share * against + math.log(1 + math.exp(-abs(against)))
    return terms


@kernel
def derivatives(values: Floats, targets: Floats, slope: float, offset: float) -> Floats:
    """Of each row's loss, (n, 5): by slope, by offset, twice by each of these, and by both."""
    terms = np.empty((len(values), 5))
    for i in range(len(values)):
        chance, other = _chances(values[i] * slope + offset)
        variance = chance * other
        residual = targets[i] - chance
        terms[i, 0] = values[i] * residual
        terms[i, 1] = residual
        terms[i, 2] = values[i] * values[i] * variance
        terms[i, 3] = variance
        terms[i, 4] = values[i] * variance
    return terms


@kernel
def sigmoid(values: Floats, slope: float, offset: float) -> Floats:
    """The probability of the positive class."""
    chances = np.empty(len(values))
    for i in range(len(values)):
        chances[i] = _chances(values[i] * slope + offset)[0]
    return chances
