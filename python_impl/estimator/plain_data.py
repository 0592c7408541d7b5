"""Data in which scikit-learn's checks, which can take longer than a fit, would find nothing."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from python_impl.arrays import Floats
from python_impl.rbase.frames import Factors, positions_in


def plain_features(x: Any, takes_missing: bool) -> Floats | None:
    """The array that the checks would give; None if they are needed."""
    if type(x) is not np.ndarray or x.dtype != np.float64 or x.ndim != 2 or not x.size:
        return None
    is_sound = not np.isinf(x).any() if takes_missing else np.isfinite(x).all()
    return np.ascontiguousarray(x) if is_sound else None


def plain_frame(frame: Any, factors: Factors, takes_missing_levels: bool) -> Floats | None:
    """Coded, if it has names and NumPy's numbers in every column but `factors`; else None."""
    if type(frame) is not pd.DataFrame or not _has_names(frame):
        return None
    dtypes = frame.dtypes.tolist()
    others = [number for number in range(len(dtypes)) if number not in factors]
    if not all(_is_number(dtypes[number]) for number in others):
        return None
    if not factors:
        return np.asarray(frame.to_numpy(np.float64))
    x = np.empty(frame.shape)
    x[:, others] = frame.take(others, axis=1).to_numpy(np.float64)
    for number, factor in factors.items():
        x[:, number] = positions_in(frame[frame.columns[number]], factor, takes_missing_levels)
    return x


def plain_labels(y: Any) -> NDArray[Any] | None:
    """The array that the checks would give; None if they are needed."""
    if type(y) is np.ndarray:
        return y if y.ndim == 1 and y.dtype.kind in "biuU" else None
    if type(y) is not pd.Series:
        return None
    labels = np.asarray(y)
    is_whole = isinstance(y.dtype, np.dtype) and y.dtype.kind in "biu"
    return labels if is_whole or pd.api.types.infer_dtype(labels, False) == "string" else None


def _has_names(frame: pd.DataFrame) -> bool:
    return bool(frame.columns.is_unique and set(map(type, frame.columns.tolist())) == {str})


def _is_number(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"
