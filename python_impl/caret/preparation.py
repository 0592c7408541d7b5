"""What ``train`` does to the rows of each fit first: balance the classes, then preprocess."""

import copy
from dataclasses import dataclass

import numpy as np

from python_impl.arrays import Flags, Floats
from python_impl.caret.model import TrainingRows
from python_impl.caret.preprocessing import PreProcess
from python_impl.caret.splitting import BALANCINGS
from python_impl.estimator.classifier import FailedFitError
from python_impl.rbase.rrandom import RRandom


@dataclass(frozen=True)
class Prepared:
    rows: TrainingRows
    pre_process: PreProcess | None  # fitted

    def features(self, x: Floats) -> Floats:
        """Other rows, as the learner needs them."""
        return x if self.pre_process is None else self.pre_process.transform_coded(x)


@dataclass(frozen=True)
class Preparation:
    sampling: str | None
    pre_process: PreProcess | None
    names: list[str]
    numeric: Flags  # (p,): the columns that are preprocessed

    def __call__(self, rows: TrainingRows, stream: RRandom) -> Prepared:
        if self.sampling:
            chosen = BALANCINGS[self.sampling](
                [np.flatnonzero(rows.y == k) for k in (0, 1)], stream
            )
            if not len(chosen):
                raise FailedFitError("Down-sampling leaves no rows, since one class has none.")
            rows = rows._replace(x=rows.x[chosen], y=rows.y[chosen])
        if self.pre_process is None:
            return Prepared(rows, None)
        names = np.array(self.names, dtype=object)
        fitted = copy.copy(self.pre_process).fit_coded(rows.x, names, self.numeric)
        factors = {
            new: rows.factors[old]
            for new, old in enumerate(fitted.passed_.tolist())
            if old in rows.factors
        }
        new_names = rows.names._replace(features=fitted.get_feature_names_out())
        return Prepared(
            TrainingRows(fitted.transform_coded(rows.x), rows.y, factors, new_names), fitted
        )
