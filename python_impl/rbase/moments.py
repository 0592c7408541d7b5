"""Means, deviations and correlations of columns, to R's last bit. Missing values are left out.

R sums in extended precision. That decides which rows lie equally far apart after scaling, and which
of two columns counts as the more correlated.
"""

from typing import Any

import numpy as np

from python_impl.arrays import Floats
from python_impl.rbase.sums import Extended, column_means, column_sums


def means(x: Floats) -> Floats:
    """``mean(na.rm = TRUE)`` of each column. R corrects it by the mean of the residuals."""
    rough = column_means(x)
    return np.asarray(rough + column_means(x - rough), np.float64)


def deviations(x: Floats) -> Floats:
    """``sd(na.rm = TRUE)`` of each column; NaN with fewer than two values."""
    residuals = x - means(x).astype(np.longdouble)
    freedom = np.sum(~np.isnan(x), axis=0) - 1
    variances = column_sums(residuals * residuals) / np.where(freedom > 0, freedom, np.nan)
    return np.sqrt(variances.astype(np.float64))


def row_sums(x: Floats) -> Floats:
    """``rowSums(x, na.rm = TRUE)``."""
    return column_sums(x.T).astype(np.float64)


def extremes(x: Floats) -> Floats:
    """``range(na.rm = TRUE)`` of each column, (2, p); infinite where all is missing."""
    known = ~np.isnan(x)
    return np.array(
        [np.min(x, 0, where=known, initial=np.inf), np.max(x, 0, where=known, initial=-np.inf)]
    )


def centres_and_spreads(x: Floats) -> tuple[Floats, Floats]:
    """Those that ``scale(x)`` uses for complete columns. It rounds otherwise than ``sd``."""
    centres = column_means(x).astype(np.float64)
    squares = column_sums((x - centres) ** 2).astype(np.float64)
    return centres, np.sqrt(squares / max(len(x) - 1, 1))


def standardised(x: Floats) -> Floats:
    """``scale(x)``, for complete columns. A constant one becomes NaN."""
    centres, spreads = centres_and_spreads(x)
    with np.errstate(invalid="ignore"):
        return np.asarray((x - centres) / spreads)


def correlations(x: Floats) -> Floats:
    """``cor(x, use = "pairwise.complete.obs")``; NaN for a constant column."""
    extended = x.astype(np.longdouble)
    centred = np.asfortranarray(extended - column_means(extended))
    squares = column_sums(centred * centred)
    found = _ratios(centred.T @ centred, squares[:, np.newaxis], squares, len(x))
    for column in np.flatnonzero(np.isnan(x).any(axis=0)):
        own = np.where(np.isnan(x), np.nan, extended[:, [column]])
        others = np.where(np.isnan(own), np.nan, extended)
        own -= column_means(own)
        others -= column_means(others)
        shared = np.sum(~np.isnan(own), axis=0)
        products = column_sums(own * others)
        found[column] = _ratios(products, column_sums(own**2), column_sums(others**2), shared)
        found[:, column] = found[column]
    return found


def _ratios(products: Extended, squares: Extended, other_squares: Extended, rows: Any) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        spread = np.sqrt(squares / (rows - 1)) * np.sqrt(other_squares / (rows - 1))
        return np.asarray(np.clip(products / (rows - 1) / spread, -1, 1), np.float64)
