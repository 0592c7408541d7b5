"""An empirical ROC curve."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from python_impl.arrays import Floats
from python_impl.proc.areas import plain_area
from python_impl.saving.saved import Saved


@dataclass(frozen=True, eq=False, repr=False)
class Roc(Saved):
    """The curve runs from calling every row a case to calling none.

    Attributes
    ----------
    levels : the class of the controls, and that of the cases.
    direction : ``<`` if cases are taken to score higher than controls, else ``>``.
    response : for each row that was given, 0 for a control, 1 for a case, else NaN.
    predictor : each row's score. A row with NaN in either takes no part.
    ci : the lower limit of the AUC, the AUC and its upper limit, if ``roc`` was asked for them.
    """

    levels: tuple[Any, Any]
    direction: str
    response: Floats
    predictor: Floats
    ci: tuple[float, float, float] | None = None

    @cached_property
    def controls(self) -> Floats:
        return np.asarray(self.predictor[(self.response == 0) & ~np.isnan(self.predictor)])

    @cached_property
    def cases(self) -> Floats:
        return np.asarray(self.predictor[(self.response == 1) & ~np.isnan(self.predictor)])

    @property
    def sign(self) -> float:
        """Times this, a higher score means a case."""
        return 1.0 if self.direction == "<" else -1.0

    @cached_property
    def auc(self) -> float:
        scores = self.sign * np.append(self.controls, self.cases)
        return plain_area(np.arange(len(scores)) >= len(self.controls), scores)

    @cached_property
    def thresholds(self) -> Floats:
        """Half-way between neighbouring scores, and infinite at both ends."""
        distinct = np.unique(self.sign * np.append(self.controls, self.cases))
        middle = distinct[:-1] / 2 + distinct[1:] / 2
        # Between scores a last bit apart, it is the one that is called a case.
        middle = np.where(middle > distinct[:-1], middle, distinct[1:])
        return self.sign * np.concatenate([[-np.inf], middle, [np.inf]])

    @property
    def sensitivities(self) -> Floats:
        return self.rates_at(self.thresholds)[0]

    @property
    def specificities(self) -> Floats:
        return self.rates_at(self.thresholds)[1]

    def rates_at(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """Sensitivity and specificity. A score on a threshold is called a case."""
        missed, rejected = (
            np.sort(self.sign * scores).searchsorted(self.sign * thresholds)
            for scores in (self.cases, self.controls)
        )
        return (len(self.cases) - missed) / len(self.cases), rejected / len(self.controls)

    def __repr__(self) -> str:
        return (
            f"Data: {len(self.controls)} controls ({self.levels[0]}) {self.direction} "
            f"{len(self.cases)} cases ({self.levels[1]}).\nArea under the curve: {self.auc:.4g}"
        )


def require_curves(call: str, *curves: object) -> None:
    """pROC's calls also take labels and scores, in the places where ours take other arguments."""
    for curve in curves:
        if not isinstance(curve, Roc):
            raise TypeError(f"{call} takes results of roc(y, score); got {type(curve).__name__}.")
