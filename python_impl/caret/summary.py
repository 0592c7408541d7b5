"""``twoClassSummary``, and caret's table of results from the summaries of its resamples."""

import numpy as np

from python_impl.arrays import Flags, Floats

METRICS = ("ROC", "Sens", "Spec")


def two_class_summary(second: Flags, first_probability: Floats, calls_first: Flags) -> Floats:
    """ROC, sensitivity and specificity (settings, 3), from predictions (settings, rows).

    The first class is the event. What a missing class leaves undefined is NaN.
    """
    with np.errstate(invalid="ignore"):
        sensitivity = calls_first[:, ~second].sum(axis=1) / np.sum(~second)
        specificity = (~calls_first[:, second]).sum(axis=1) / np.sum(second)
    return np.column_stack([_roc(second, first_probability), sensitivity, specificity])


def _roc(second: Flags, first_probability: Floats) -> Floats:
    """pROC's trapezoids in pROC's order: their last digit picks among equally good settings."""
    settings, n = first_probability.shape
    seconds = int(second.sum())
    if seconds in (0, n):
        return np.full(settings, np.nan)
    order = np.argsort(-first_probability, axis=1)
    ordered = np.take_along_axis(first_probability, order, axis=1)
    # Rows of equal score all stand for the point at the end of their run.
    ends = np.tile(np.arange(n + 1), (settings, 1))
    ends[:, 1:n][ordered[:, :-1] == ordered[:, 1:]] = n
    ends = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]
    passed = np.zeros((settings, n + 1), np.int64)
    np.cumsum(second[order], axis=1, out=passed[:, 1:])
    passed = np.take_along_axis(passed, ends, axis=1)
    height, position = (seconds - passed) / seconds, (ends - passed) / (n - seconds)
    areas = (height[:, 1:] + height[:, :-1]) / 2 * (position[:, 1:] - position[:, :-1])
    return np.cumsum(areas, axis=1, dtype=np.longdouble)[:, -1].astype(np.float64)


def mean_over_resamples(values: Floats) -> Floats:
    """``colMeans(na.rm = TRUE)`` over the first axis, in R's extended precision."""
    total = np.nancumsum(values, axis=0, dtype=np.longdouble)[-1]
    with np.errstate(invalid="ignore"):
        return np.asarray(total / np.sum(~np.isnan(values), axis=0), dtype=np.float64)


def result_columns(
    method: str, held_out: Floats, apparent: Floats, original: Floats, own: Floats
) -> dict[str, Floats]:
    """The columns of ``results``. `apparent` is (settings, 3); the rest have resamples in front."""
    estimate = mean_over_resamples(held_out)
    scored = np.sum(~np.isnan(held_out), axis=0)
    variance = np.nansum((held_out - estimate) ** 2, axis=0) / np.where(
        scored > 1, scored - 1, np.nan
    )
    blocks = {"": estimate, "SD": np.sqrt(variance)}
    if method == "boot632":
        weight = 1 - 0.36787944117144233  # caret's is 1 - exp(-1), not 0.632
        blocks |= {"": weight * estimate + (1 - weight) * apparent, "Apparent": apparent}
    if method == "optimism_boot":
        optimism = mean_over_resamples(original) - mean_over_resamples(own)  # Harrell's, negated
        blocks |= {"": apparent + optimism, "Apparent": apparent, "Optimism": optimism}
    return {
        metric + suffix: block[:, column]
        for suffix, block in blocks.items()
        for column, metric in enumerate(METRICS)
    }
