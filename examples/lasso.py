"""Ports of ``predict(glmnet(x, y, family = "binomial"), s = 0.01)``, as functions and classifiers.

python -m harness compare --model glmnet --port examples/lasso.py:right
"""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def _lasso(rows: int, s: float, seed: int | None) -> LogisticRegression:
    # glmnet averages the loss over rows and leaves the intercept free; liblinear does neither.
    return LogisticRegression(
        C=1 / (rows * s),
        l1_ratio=1,
        solver="liblinear",
        intercept_scaling=100,
        tol=1e-5,
        max_iter=2000,
        random_state=seed,
    )


def right(x_train: np.ndarray, y_train: np.ndarray, x_test: np.ndarray, seed: int) -> Any:
    model = make_pipeline(StandardScaler(), _lasso(len(y_train), 0.01, seed))
    return model.fit(x_train, y_train).predict_proba(x_test)[:, 1]


def wrong(x_train: np.ndarray, y_train: np.ndarray, x_test: np.ndarray, seed: int) -> Any:
    """Forgets that glmnet standardises."""
    return _lasso(len(y_train), 0.01, seed).fit(x_train, y_train).predict_proba(x_test)[:, 1]


class Lasso(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(self, s: float = 0.01, random_state: int | None = None) -> None:
        self.s = s
        self.random_state = random_state

    def fit(self, x: np.ndarray, y: np.ndarray) -> Self:
        self.regression_ = _lasso(len(y), self.s, self.random_state).fit(x, y)
        self.classes_ = self.regression_.classes_
        return self

    def predict_proba(self, x: np.ndarray) -> Any:
        return self.regression_.predict_proba(x)


right_classifier = make_pipeline(StandardScaler(), Lasso())
wrong_classifier = make_pipeline(StandardScaler(), LogisticRegression())  # a ridge, and C = 1
