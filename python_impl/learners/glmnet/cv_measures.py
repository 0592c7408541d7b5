"""The measures of ``cv.glmnet``, and their means and standard errors over the folds.

Error rates and AUCs often tie between lambdas, and the last bit then picks the best one. So the
means are summed as R sums them, in extended precision.
"""

import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.learners.glmnet import held_out
from python_impl.rbase.sums import r_sums


class SmallFoldsWarning(UserWarning):
    """The folds are too small for what was asked, and R's substitute is used."""


class Fold(NamedTuple):
    """Held-out rows."""

    rows: Ints  # (m,)
    y: Ints  # (m,)
    weight: Floats  # (m,)
    probability: Floats  # (lambdas, m)


# R adds up the squared and the absolute errors of both classes' probabilities.
_LOSSES: dict[str, Callable[[Ints, Floats], Floats]] = {
    "deviance": held_out.deviances,
    "class": lambda y, probability: ((probability > 0.5) != y) * 1.0,
    "mse": lambda y, probability: (1 - y - (1 - probability)) ** 2 + (y - probability) ** 2,
    "mae": lambda y, probability: np.abs(1 - y - (1 - probability)) + np.abs(y - probability),
}
MEASURES = ("default", *_LOSSES, "auc")


def measure_for(asked: str, rows_per_fold: float) -> str:
    if asked == "auc" and rows_per_fold < 10:
        message = "An AUC needs 10 rows a fold. As in R, the deviance is used; try fewer folds."
        warnings.warn(message, SmallFoldsWarning, stacklevel=2)
        return "deviance"
    return "deviance" if asked == "default" else asked


def summarised(folds: Sequence[Fold], measure: str, grouped: bool) -> tuple[Floats, Floats]:
    """The mean of a measure at each lambda, and its standard error: between folds, or rows."""
    weight = np.array([r_sums(fold.weight) for fold in folds])
    if measure == "auc":
        return _with_error(np.column_stack([_auc(fold) for fold in folds]), weight)
    if grouped and sum(len(fold.rows) for fold in folds) < 3 * len(folds):
        message = "There are fewer than 3 rows a fold. As in R, grouped=False is used."
        warnings.warn(message, SmallFoldsWarning, stacklevel=2)
        grouped = False
    losses = [_LOSSES[measure](fold.y, fold.probability) for fold in folds]
    if grouped:
        sums = [r_sums(loss * fold.weight) for loss, fold in zip(losses, folds, strict=True)]
        with np.errstate(invalid="ignore"):
            return _with_error(np.column_stack(sums) / weight, weight)
    order = np.argsort(np.concatenate([fold.rows for fold in folds]))
    weight = np.concatenate([fold.weight for fold in folds])
    return _with_error(np.hstack(losses)[:, order], weight[order])


def _auc(fold: Fold) -> Floats:
    """NaN for a fold of one class."""
    order = np.argsort(fold.probability, axis=1, kind="stable")
    pairs = held_out.pairs(fold.probability, order, fold.y, fold.weight)
    with np.errstate(invalid="ignore"):
        return np.asarray(((pairs[:, 0] - pairs[:, 1]) / r_sums(pairs) + 1) / 2)


def _with_error(values: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """R leaves a fold that has no value out of the means, and still counts it."""
    known = ~np.isnan(values[0])
    mean = _mean(values[:, known], weight[known])
    variance = _mean((values[:, known] - mean[:, np.newaxis]) ** 2, weight[known])
    return mean, np.sqrt(variance / (len(weight) - 1))


def _mean(values: Floats, weight: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(r_sums(values * weight) / r_sums(weight))
