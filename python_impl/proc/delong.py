"""The interval for an AUC and the test of two, by DeLong, DeLong and Clarke-Pearson (1988)."""

import math
import warnings
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtr

from python_impl.arrays import Floats
from python_impl.proc.curve import Roc, require_curves
from python_impl.saving.saved import Saved
from python_impl.settings import Choice, Range

_LEVEL = Range(0, 1, above_low=True, below_high=True)


class AucInterval(NamedTuple):
    """What `ci_auc` gives: the AUC between its limits."""

    low: float
    auc: float
    high: float


AucInterval.__module__ = "python_impl"  # as `Saved` does, which a named tuple cannot inherit


@dataclass(frozen=True)
class RocTest(Saved):
    """The first curve's AUC against the second's."""

    p_value: float
    statistic: float  # Z if paired; else D, which has a t distribution
    estimate: tuple[float, float]
    paired: bool
    conf_int: tuple[float, float] | None = None  # of the difference, if paired
    df: float | None = None  # if not


def ci_auc(curve: Roc, conf_level: float = 0.95, method: str = "delong") -> AucInterval:
    """``pROC::ci.auc``. It is cut off at 0 and 1, and is NaN if a class has one row."""
    require_curves("ci_auc", curve)
    Choice(("delong",)).check("method", method)
    reach = _z(conf_level) * math.sqrt(_variance(_placements(curve)))
    if math.isnan(reach):
        return AucInterval(math.nan, math.nan, math.nan)
    return AucInterval(max(curve.auc - reach, 0.0), curve.auc, min(curve.auc + reach, 1.0))


def roc_test(
    roc1: Roc,
    roc2: Roc,
    method: str | None = None,
    alternative: str = "two.sided",
    paired: bool | None = None,
    conf_level: float = 0.95,
) -> RocTest:
    """``pROC::roc.test``. Unless told, it takes curves with the same labels in turn as paired."""
    require_curves("roc_test", roc1, roc2)
    Choice(("delong",), optional=True).check("method", method)
    Choice(("two.sided", "less", "greater")).check("alternative", alternative)
    if method is None and roc1.direction != roc2.direction:
        raise ValueError(
            "These curves have different directions. pROC then tests by a bootstrap, which is not "
            "ported. Give roc one direction for both, or pass method='delong'."
        )
    matched = _on_the_same_rows(roc1, roc2)
    if matched and paired in (None, True):
        return _paired_test(*matched, alternative, _z(conf_level))
    if paired:
        raise ValueError("A paired test needs two curves with the same labels, in the same order.")
    if matched:
        warnings.warn("These curves seem to be of the same rows, and so paired.", stacklevel=2)
    return _unpaired_test(roc1, roc2, alternative)


def _on_the_same_rows(roc1: Roc, roc2: Roc) -> tuple[Roc, Roc] | None:
    """Both curves without the rows that either lacks a score for; None if they are not paired."""
    if roc1.levels != roc2.levels or not np.array_equal(roc1.response, roc2.response, True):
        return None
    response = np.where(np.isnan(roc1.predictor + roc2.predictor), np.nan, roc1.response)
    return replace(roc1, response=response), replace(roc2, response=response)


def _paired_test(roc1: Roc, roc2: Roc, alternative: str, z: float) -> RocTest:
    pairs = zip(_placements(roc1), _placements(roc2), strict=True)
    error = math.sqrt(_variance([first - second for first, second in pairs]))
    difference = roc1.auc - roc2.auc
    statistic = 0.0 if difference == error == 0 else _ratio(difference, error)
    return RocTest(
        _p_value(float(ndtr(statistic)), float(ndtr(-statistic)), alternative),
        statistic,
        (roc1.auc, roc2.auc),
        paired=True,
        conf_int=(difference - z * error, difference + z * error),
    )


def _unpaired_test(roc1: Roc, roc2: Roc, alternative: str) -> RocTest:
    """Welch's t test, with each curve's number of rows."""
    variances = np.array([_variance(_placements(each)) for each in (roc1, roc2)])
    rows = np.array([len(each.cases) + len(each.controls) for each in (roc1, roc2)])
    statistic = _ratio(roc1.auc - roc2.auc, math.sqrt(variances.sum()))
    df = _ratio(variances.sum() ** 2, (variances**2 / (rows - 1)).sum())
    p_value = _p_value(float(stdtr(df, statistic)), float(stdtr(df, -statistic)), alternative)
    return RocTest(p_value, statistic, (roc1.auc, roc2.auc), paired=False, df=df)


def _placements(curve: Roc) -> list[Floats]:
    """For each case the share of controls below it, and for each control that of cases above it."""
    cases = curve.sign * curve.cases
    controls = curve.sign * curve.controls
    return [_share_below(cases, controls), _share_below(-controls, -cases)]


def _share_below(scores: Floats, others: Floats) -> Floats:
    ordered = np.sort(others)
    twice = ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")
    return np.asarray(twice / (2 * len(others)))


def _variance(placements: list[Floats]) -> float:
    if min(map(len, placements)) < 2:
        return math.nan
    return float(sum(each.var(ddof=1) / len(each) for each in placements))


def _z(conf_level: float) -> float:
    return float(ndtri(1 - (1 - _LEVEL.check("conf_level", conf_level)) / 2))


def _ratio(above: float, below: float) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.divide(above, below))


def _p_value(lower_tail: float, upper_tail: float, alternative: str) -> float:
    tails = {"less": lower_tail, "greater": upper_tail}
    return tails.get(alternative, 2 * min(lower_tail, upper_tail))
