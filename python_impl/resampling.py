"""Resampling schemes. Each gives the training rows of its resamples, counted from 0."""

import numpy as np

from python_impl.arrays import Flags, Ints
from python_impl.rrandom import RRandom


def bootstrap(n: int, resamples: int, stream: RRandom) -> list[Ints]:
    """``sample(n, replace = TRUE)``, once a resample."""
    return list(stream.indices(n, n * resamples, replace=True).reshape(resamples, n))


def stratified_folds(positive: Flags, folds: int, repeats: int, stream: RRandom) -> list[Ints]:
    """Each class is shuffled and dealt to the folds in turn. Repeats follow one another."""
    training: list[Ints] = []
    for _ in range(repeats):
        fold = np.empty(len(positive), np.int64)
        fold[np.concatenate(_shuffled_classes(positive, stream))] = np.arange(len(fold)) % folds
        training += [np.flatnonzero(fold != k) for k in range(folds)]
    return training


def stratified_split(positive: Flags, stream: RRandom) -> list[Ints]:
    """One resample that holds out 30% of each class, to the nearest row."""
    held = [rows[: (3 * len(rows) + 5) // 10] for rows in _shuffled_classes(positive, stream)]
    return [held_out(len(positive), np.concatenate(held))]


def leave_one_out(n: int) -> list[Ints]:
    return [np.delete(np.arange(n), row) for row in range(n)]


def held_out(n: int, rows: Ints) -> Ints:
    """The rows below n that are not among `rows`, ascending."""
    return np.flatnonzero(np.bincount(rows, minlength=n) == 0)


def _shuffled_classes(positive: Flags, stream: RRandom) -> list[Ints]:
    return [stream.sample(np.flatnonzero(positive == side)) for side in (False, True)]
