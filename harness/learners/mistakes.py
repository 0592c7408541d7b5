"""Parts from which the learners put together their ports' usual mistakes."""

import itertools
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from harness.learners.declaration import Fitter, Mistake, Settings
from python_impl.arrays import Floats, Ints

# The caps that people choose.
ROW_CAPS = (500, 1000, 2000, 3000, 4000, 5000, 10_000)
DEPTH_CAPS = (10, 12, 14, 15, 16, 18, 20, 25, 30)
LEAF_CAPS = (32, 50, 64, 100, 128, 200, 256, 500, 1000)
BINS = 255


def for_shape(settings: Settings, n: int, p: int) -> Settings:
    """The settings, with each function among them applied to the numbers of rows and columns."""
    return {name: each(n, p) if callable(each) else each for name, each in settings.items()}


def other_values(settings: Settings, cause: str, name: str, *values: Any) -> Iterator[Mistake]:
    for value in values:
        if value != settings[name]:
            shown = f"{value:.2g}" if isinstance(value, float) else value
            words = f"the port has {name} of about {shown}, where R has {settings[name]}"
            yield Mistake(cause, words, {name: value})


def scaled(fitter: Fitter, but_dummies: bool = False) -> Fitter:
    def on_scaled(x: Floats, y: Ints, new_x: Floats, seed: int) -> Floats:
        left = (np.ptp(x, axis=0) == 0) | (but_dummies & np.isin(x, (0, 1)).all(axis=0))
        mean = x.mean(axis=0)
        spread = np.where(left, 1, x.std(axis=0))
        return fitter((x - mean) / spread, y, (new_x - mean) / spread, seed)

    return on_scaled


def row_cap(rows: int, **how: Any) -> Mistake:
    words = f"the port fits to at most about {rows:,} rows at a time"
    return Mistake("training rows", words, cap=rows, **how)


def depth_cap(depth: int, **how: Any) -> Mistake:
    words = f"the port caps the depth of a tree at about {depth}"
    return Mistake("depth", words, cap=depth, **how)


def leaf_cap(leaves: int, **how: Any) -> Mistake:
    words = f"the port caps a tree at about {leaves:,} leaves"
    return Mistake("leaves", words, cap=leaves, **how)


def row_caps() -> Iterator[Mistake]:
    """Any learner can be given only the first rows, or a sample."""
    for rows, at_random in itertools.product(ROW_CAPS, (False, True)):
        yield row_cap(rows, around=partial(_on_some_rows, most=rows, at_random=at_random))


def _on_some_rows(fitter: Fitter, most: int, at_random: bool) -> Fitter:
    def on_some(x: Floats, y: Ints, new_x: Floats, seed: int) -> Floats:
        order = np.random.default_rng(seed).permutation(len(y)) if at_random else np.arange(len(y))
        rows = np.sort(order[:most])
        return fitter(x[rows], y[rows], new_x, seed)

    return on_some


def binning() -> Mistake:
    words = f"the port splits only between about {BINS} bins of each column, as in a histogram"
    return Mistake("binning", words, around=_binned)


def _binned(fitter: Fitter) -> Fitter:
    def on_bins(x: Floats, y: Ints, new_x: Floats, seed: int) -> Floats:
        edges = np.quantile(x, np.arange(1, BINS) / BINS, axis=0, method="midpoint")

        def bins(rows: Floats) -> Floats:
            return np.array(list(map(np.searchsorted, edges.T, rows.T)), np.float64).T

        return fitter(bins(x), y, bins(new_x), seed)

    return on_bins


def logistic_instead(with_scaler: bool, **settings: Any) -> Callable[[Fitter], Fitter]:
    """scikit-learn's LogisticRegression in the place of the learner."""

    def fitter(x: Floats, y: Ints, new_x: Floats, seed: int) -> Floats:
        from sklearn.linear_model import LogisticRegression

        regression = LogisticRegression(random_state=seed, **for_shape(settings, *x.shape))
        with warnings.catch_warnings(action="ignore"):
            return np.asarray(regression.fit(x, y).predict_proba(new_x)[:, 1])

    return lambda _: scaled(fitter) if with_scaler else fitter
