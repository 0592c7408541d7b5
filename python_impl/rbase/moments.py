"""Means, deviations and correlations of columns, to R's last bit. Missing values are left out.

R sums in extended precision. That decides which rows lie equally far apart after scaling, and which
of two columns counts as the more correlated.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from python_impl.arrays import Floats

Extended = NDArray[np.longdouble]


def means(x: Floats) -> Floats:
    """``mean(na.rm = TRUE)`` of each column. R corrects it by the mean of the residuals."""
    rough = _rough_means(x.astype(np.longdouble))
    return np.asarray(rough + _rough_means(x - rough), np.float64)


def deviations(x: Floats) -> Floats:
    """``sd(na.rm = TRUE)`` of each column; NaN with fewer than two values."""
    residuals = x - means(x).astype(np.longdouble)
    freedom = np.sum(~np.isnan(x), axis=0) - 1
    variances = _sums(residuals * residuals) / np.where(freedom > 0, freedom, np.nan)
    return np.sqrt(variances.astype(np.float64))


def row_sums(x: Floats) -> Floats:
    """``rowSums(x, na.rm = TRUE)``."""
    return _sums(x.T).astype(np.float64)


def extremes(x: Floats) -> Floats:
    """``range(na.rm = TRUE)`` of each column, (2, p); infinite where all is missing."""
    known = ~np.isnan(x)
    return np.array(
        [np.min(x, 0, where=known, initial=np.inf), np.max(x, 0, where=known, initial=-np.inf)]
    )


def centres_and_spreads(x: Floats) -> tuple[Floats, Floats]:
    """Those that ``scale(x)`` uses for complete columns. It rounds otherwise than ``sd``."""
    centres = _rough_means(x.astype(np.longdouble)).astype(np.float64)
    squares = _sums((x - centres) ** 2).astype(np.float64)
    return centres, np.sqrt(squares / max(len(x) - 1, 1))


def standardised(x: Floats) -> Floats:
    """``scale(x)``, for complete columns. A constant one becomes NaN."""
    centres, spreads = centres_and_spreads(x)
    with np.errstate(invalid="ignore"):
        return np.asarray((x - centres) / spreads)


def correlations(x: Floats) -> Floats:
    """``cor(x, use = "pairwise.complete.obs")``; NaN for a constant column."""
    extended = x.astype(np.longdouble)
    centred = np.asfortranarray(extended - _rough_means(extended))
    squares = _sums(centred * centred)
    found = _ratios(centred.T @ centred, squares[:, np.newaxis], squares, len(x))
    for column in np.flatnonzero(np.isnan(x).any(axis=0)):
        own = np.where(np.isnan(x), np.nan, extended[:, [column]])
        others = np.where(np.isnan(own), np.nan, extended)
        own -= _rough_means(own)
        others -= _rough_means(others)
        shared = np.sum(~np.isnan(own), axis=0)
        found[column] = _ratios(_sums(own * others), _sums(own**2), _sums(others**2), shared)
        found[:, column] = found[column]
    return found


def _ratios(products: Extended, squares: Extended, other_squares: Extended, rows: Any) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        spread = np.sqrt(squares / (rows - 1)) * np.sqrt(other_squares / (rows - 1))
        return np.asarray(np.clip(products / (rows - 1) / spread, -1, 1), np.float64)


def _rough_means(x: Extended) -> Extended:
    with np.errstate(invalid="ignore"):
        return np.asarray(_sums(x) / np.sum(~np.isnan(x), axis=0))


def _sums(x: Floats | Extended) -> Extended:
    """From the first row to the last; NumPy's own sum works in pairs."""
    return np.asarray(np.nancumsum(x, axis=0, dtype=np.longdouble)[-1])
