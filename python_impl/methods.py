"""Validation methods: ways to estimate a learner's AUC from its fits to resamples of the data."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from python_impl.arrays import Flags, Floats, Ints
from python_impl.resampling import held_out

Area = Callable[[Flags, Floats], float]


@dataclass(frozen=True)
class Fit:
    """A model fitted to `rows`, as its probabilities of the positive class.

    They are for all rows under a bootstrap method, and for the held-out rows under any other.
    """

    rows: Ints
    probability: Floats


@dataclass(frozen=True)
class Validation:
    """An estimate of the AUC on new data, and its parts.

    Attributes
    ----------
    estimate : the method's answer.
    apparent : the AUC of the model fitted to all rows, on those rows; NaN if the method has no
        use for it.
    values : one for each resample that was scored: its optimism under ``optimism``, else its AUC
        on held-out rows.
    monte_carlo_error : the standard error that comes of drawing only so many resamples. It is 0
        where nothing is drawn, and NaN where one draw cannot tell (``cv``, ``split``).
    aucs : every AUC that went into the estimate.
    skipped : resamples left out, because their training or held-out rows lack a class.
    """

    estimate: float
    apparent: float = math.nan
    values: Floats = field(default_factory=lambda: np.empty(0), repr=False)
    monte_carlo_error: float = math.nan
    aucs: Floats = field(default_factory=lambda: np.empty(0), repr=False)
    skipped: int = 0

    @property
    def optimism(self) -> float:
        """How far the apparent AUC lies above the estimate."""
        return self.apparent - self.estimate


Method = Callable[[Flags, Floats, Sequence[Fit], Area], Validation]
"""From the outcome, the probabilities of the fit to all rows, the resamples' fits and an AUC."""


def apparent(positive: Flags, whole: Floats, fits: Sequence[Fit], auc: Area) -> Validation:
    value = auc(positive, whole)
    return Validation(value, value, monte_carlo_error=0.0, aucs=np.array([value]))


def optimism(positive: Flags, whole: Floats, fits: Sequence[Fit], auc: Area) -> Validation:
    """The optimism-corrected bootstrap of Harrell, Lee and Mark (1996)."""
    # 1. Score the model of all the data on that same data.
    c = auc(positive, whole)
    # 2. Score each resample's model on its resample, and on the original data.
    c_boot = np.array([auc(positive[fit.rows], fit.probability[fit.rows]) for fit in fits])
    c_orig = np.array([auc(positive, fit.probability) for fit in fits])
    # 3. The optimism is the mean difference.
    values = c_boot - c_orig
    # 4. Take it off.
    estimate = c - _mean(values)
    return Validation(estimate, c, values, _error(values), np.concatenate([[c], c_boot, c_orig]))


def out_of_bag(positive: Flags, whole: Floats, fits: Sequence[Fit], auc: Area) -> Validation:
    """The mean AUC on the rows that each bootstrap resample left out."""
    unseen = [Fit(fit.rows, fit.probability[held_out(len(positive), fit.rows)]) for fit in fits]
    result = cross_validated(positive, whole, unseen, auc)
    return replace(result, monte_carlo_error=_error(result.values))


def cross_validated(positive: Flags, whole: Floats, fits: Sequence[Fit], auc: Area) -> Validation:
    """The mean of the folds' AUCs."""
    tests = [(positive[held_out(len(positive), fit.rows)], fit.probability) for fit in fits]
    values = np.array([auc(y, score) for y, score in tests if y.any() and not y.all()])
    return Validation(_mean(values), values=values, aucs=values, skipped=len(fits) - len(values))


def pooled(positive: Flags, whole: Floats, fits: Sequence[Fit], auc: Area) -> Validation:
    """One AUC of all the held-out predictions together."""
    if not fits:
        return Validation(math.nan, aucs=np.array([math.nan]))
    rows = np.concatenate([held_out(len(positive), fit.rows) for fit in fits])
    value = auc(positive[rows], np.concatenate([fit.probability for fit in fits]))
    return Validation(value, monte_carlo_error=0.0, aucs=np.array([value]))


def rule_632(apparent: float, oob: float) -> float:
    """Efron (1983)."""
    return 0.368 * apparent + 0.632 * oob


def rule_632plus(apparent: float, oob: float) -> float:
    """Efron and Tibshirani (1997), with 0.5 as the AUC of no information."""
    if math.isnan(apparent + oob):
        return math.nan
    overfit = 1.0 if oob <= 0.5 else 0.0 if apparent <= oob else (apparent - oob) / (apparent - 0.5)
    weight = 0.632 / (1 - 0.368 * overfit)
    return (1 - weight) * apparent + weight * max(oob, 0.5)


def _blended(rule: Callable[[float, float], float]) -> Method:
    def method(positive: Flags, whole: Floats, fits: Sequence[Fit], auc: Area) -> Validation:
        c, oob = auc(positive, whole), out_of_bag(positive, whole, fits, auc)
        low, high = (rule(c, oob.estimate + side * oob.monte_carlo_error) for side in (-1, 1))
        return replace(
            oob,
            estimate=rule(c, oob.estimate),
            apparent=c,
            monte_carlo_error=abs(high - low) / 2,
            aucs=np.append(c, oob.aucs),
        )

    return method


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else math.nan


def _error(values: Floats) -> float:
    return float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else math.nan


METHODS: dict[str, Method] = {
    "apparent": apparent,
    "optimism": optimism,
    "boot": out_of_bag,
    "632": _blended(rule_632),
    "632plus": _blended(rule_632plus),
    "cv": cross_validated,
    "repeated_cv": cross_validated,
    "loocv": pooled,
    "split": cross_validated,
}
BOOTSTRAP_METHODS = ("optimism", "boot", "632", "632plus")
USE_APPARENT_FIT = ("apparent", "optimism", "632", "632plus")
