"""Ports of the whole optimism-corrected bootstrap.

python -m harness compare --model ranger --port-validation examples/bootstrap.py:right
"""

from collections.abc import Callable

import numpy as np
from sklearn.metrics import roc_auc_score

FitPredict = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def right(x: np.ndarray, y: np.ndarray, resamples: np.ndarray, fit_predict: FitPredict) -> float:
    optimism = []
    for rows in resamples:
        probability = fit_predict(x[rows], y[rows], x)
        optimism.append(roc_auc_score(y[rows], probability[rows]) - roc_auc_score(y, probability))
    return float(roc_auc_score(y, fit_predict(x, y, x)) - np.mean(optimism))


def wrong(x: np.ndarray, y: np.ndarray, resamples: np.ndarray, fit_predict: FitPredict) -> float:
    """The simple bootstrap. For a forest its curve is within 0.001 of the right one."""
    return float(
        np.mean([roc_auc_score(y, fit_predict(x[rows], y[rows], x)) for rows in resamples])
    )
