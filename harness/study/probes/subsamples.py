"""Probes from real rows: those of a user's table, or of a table that scikit-learn ships."""

import math
from functools import cache

import numpy as np

from harness.study.data import Table
from harness.study.probes.designs import ANY_WIDTH
from harness.study.probes.rows import (
    AMPLE_ROWS,
    ProbeRows,
    in_some_order,
    log_uniform,
    prevalence,
    uniform,
)
from python_impl.arrays import Floats, Ints
from python_impl.rbase.rrandom import RRandom
from python_impl.resampling import held_out

MOST_PREDICTED = 500  # of a user's training rows, and of the unseen ones
MOST_SHIPPED_PREDICTED = 100
MOST_SHIPPED_ROWS = 400
WIDEST_SHIPPED = 64
FEWEST_OF_A_CLASS = 5
# Radius, perimeter and area are nearly one column. With them all, a lasso's answer for a single
# row hangs on the solver's tolerance.
_UNLIKE_MEASURES = [1, 3, 4, 5, 8, 9, 11, 12, 18]


def table_rows(table: Table, number: int, draws: RRandom) -> ProbeRows:
    if number == 1:
        everything = np.arange(table.n)
        return ProbeRows(table.x, table.y, everything, everything, everything[:0])
    largest = 9 * table.n // 10
    size = log_uniform(draws, max(min(50, 2 * largest // 3), largest // 8), largest)
    return ProbeRows(table.x, table.y, *_subsample(table.x, table.y, size, MOST_PREDICTED, draws))


def shipped_rows(number: int, width: int, least_p: int, draws: RRandom) -> ProbeRows:
    """The tables take turns: twice each with all columns, then with some."""
    tables = [each for each in _shipped() if each[1].shape[1] >= max(width, least_p)]
    name, x, y = tables[number % len(tables)]
    largest = min(MOST_SHIPPED_ROWS, 9 * len(y) // 10)
    if width == ANY_WIDTH:
        everything = number <= 2 * len(tables)
        width = x.shape[1] if everything else log_uniform(draws, least_p, x.shape[1])
    x = x[:, np.sort(draws.indices(x.shape[1], width))]
    size = log_uniform(draws, min(max(50, 2 * AMPLE_ROWS * width), largest), largest)
    return ProbeRows(x, y, *_subsample(x, y, size, MOST_SHIPPED_PREDICTED, draws), name)


def _subsample(
    x: Floats, y: Ints, size: int, predicted: int, draws: RRandom
) -> tuple[Ints, Ints, Ints]:
    """The training rows, those of them that are predicted, and the unseen rows that are."""
    share = float(y.mean()) if uniform(draws) < 1 / 3 else prevalence(draws)
    parts = []
    for side, wanted in ((0, size * (1 - share)), (1, size * share)):
        # A class that has too few rows gives what it has, but for one that stays unseen.
        rows = np.flatnonzero(y == side)
        count = min(max(round(wanted), FEWEST_OF_A_CLASS), max(2, len(rows) - 1))
        parts.append(draws.sample(rows, count))
    train = in_some_order(np.concatenate(parts), x, y, draws)
    unseen = held_out(len(y), train)
    return train, draws.sample(train)[:predicted], draws.sample(unseen)[:predicted]


@cache
def _shipped() -> list[tuple[str, Floats, Ints]]:
    from sklearn import datasets

    cancer, benign = datasets.load_breast_cancer(return_X_y=True)
    patients, progression = datasets.load_diabetes(return_X_y=True, scaled=False)
    wine, cultivar = datasets.load_wine(return_X_y=True)
    digits, digit = datasets.load_digits(return_X_y=True)
    iris, species = datasets.load_iris(return_X_y=True)
    tables = [
        ("breast cancer", cancer[:, _UNLIKE_MEASURES], benign == 0),
        ("diabetes", patients, progression > np.median(progression)),
        ("wine", wine, cultivar == 1),
        ("digits", digits, digit >= 5),
        ("iris", iris, species == 1),
    ]
    return [(name, _on_binary_grids(x), y.astype(np.int64)) for name, x, y in tables]


def _on_binary_grids(x: Floats) -> Floats:
    """Each column rescaled a little, so that tenths become eighths and hundredths 128ths.

    A tree splits between 0.1 and 0.3. Which way a row of 0.2 then goes is decided by rounding, in R
    too. Between one and three eighths it is decided by the learner's rule, which a port can follow.
    """
    columns = []
    for column in x.T:
        decimals = next((k for k in range(6) if (np.round(column, k) == column).all()), 6)
        steps = np.round(column * 10**decimals)
        columns.append(steps / 2 ** round(decimals * math.log2(10)))
    return np.column_stack(columns)
