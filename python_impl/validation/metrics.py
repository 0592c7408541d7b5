"""Metrics: the figures by which a validation method scores predictions."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from python_impl.arrays import Flags, Floats
from python_impl.proc.areas import plain_area, rounded_area

_POPULATION = 20_000  # rows


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    # From which rows are positive, and their probabilities of being so.
    score: Callable[[Flags, Floats], float] = field(repr=False)
    # What a model scores that knows nothing but the share of positive rows.
    no_information: Callable[[float], float] = field(repr=False)
    higher_is_better: bool = True
    needs_both_classes: bool = True
    # What it uses of the predictions: their order, their side of one half, or their values.
    uses: Literal["ranks", "classes", "probabilities"] = "ranks"

    def gain(self, value: float, over: float) -> float:
        """By how much one figure is better than another."""
        return value - over if self.higher_is_better else over - value

    def in_population(self, negative: Floats, positive: Floats, prevalence: float) -> float:
        """The score where each class gets such predictions, and so many rows are positive."""
        sizes = [round(_POPULATION * share) for share in (1 - prevalence, prevalence)]
        if self.uses == "ranks":  # The classes' shares change no rank.
            sizes = [len(negative), len(positive)]
        predictions = np.append(_spread(negative, sizes[0]), _spread(positive, sizes[1]))
        return self.score(np.repeat([False, True], sizes), predictions)

    def by_chance(self, predictions: Floats, prevalence: float) -> float:
        """Their score against labels that have nothing to do with them."""
        if self.uses == "ranks":
            return self.no_information(prevalence)
        return self.in_population(predictions, predictions, prevalence)


def _spread(values: Floats, size: int) -> Floats:
    """So many, evenly from the lowest to the highest."""
    return np.asarray(np.sort(values)[((np.arange(size) + 0.5) * len(values) / size).astype(int)])


def _a_half(prevalence: float) -> float:
    return 0.5


def _accuracy(positive: Flags, probability: Floats) -> float:
    return float(np.mean((probability > 0.5) == positive))


def _balanced_accuracy(positive: Flags, probability: Floats) -> float:
    called = probability > 0.5
    return float(called[positive].mean() + 1 - called[~positive].mean()) / 2


def _f1(positive: Flags, probability: Floats) -> float:
    called = probability > 0.5
    return float(2 * (called & positive).sum() / (called.sum() + positive.sum()))


def _brier(positive: Flags, probability: Floats) -> float:
    return float(np.mean((probability - positive) ** 2))


def _calibration_slope(positive: Flags, probability: Floats) -> float:
    """Of a logistic regression of the outcome on the predicted log-odds (Cox, 1958)."""
    from python_impl.learners.glm import irls

    within = np.clip(probability, 1e-15, 1 - 1e-15)
    design = np.stack([np.ones(len(within)), np.log(within / (1 - within))])
    fit = irls.fit(design, positive.astype(np.int64), 1e-12, 50)
    return float(fit.coefficients[1]) if fit.kept[1] else math.nan


AUC = Metric("auc", "AUC", plain_area, _a_half)
MLEVAL_AUC = replace(AUC, name="mleval_auc", score=rounded_area)
BRIER = Metric(
    "brier",
    "Brier score",
    _brier,
    lambda prevalence: prevalence * (1 - prevalence),
    higher_is_better=False,
    needs_both_classes=False,
    uses="probabilities",
)
_DECLARED = (
    AUC,
    Metric(
        "accuracy",
        "accuracy",
        _accuracy,
        lambda prevalence: max(prevalence, 1 - prevalence),
        needs_both_classes=False,
        uses="classes",
    ),
    Metric("balanced_accuracy", "balanced accuracy", _balanced_accuracy, _a_half, uses="classes"),
    # With no information, the best F1 score comes of calling every row positive.
    Metric("f1", "F1 score", _f1, lambda share: 2 * share / (1 + share), uses="classes"),
    BRIER,
)
METRICS = {metric.name: metric for metric in _DECLARED}

# It is best at 1, neither high nor low, and so no claim is tested by it.
CALIBRATION_SLOPE = Metric(
    "calibration_slope", "calibration slope", _calibration_slope, lambda _: 0, uses="probabilities"
)
