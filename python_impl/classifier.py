"""What the two-class estimators have in common: checked inputs, labels and predictions."""

import math
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from python_impl.arrays import Floats, Ints


class UnfittableError(ValueError):
    """These training rows lack what the learner needs, as a resample can by chance."""


class TwoClassEstimator(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier whose subclasses see float64 features and outcomes of 0 and 1."""

    classes_: NDArray[Any]
    n_features_in_: int

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to features X (n, p) and labels y (n,) of two classes."""
        if _is_plain(X) and _are_plain_labels(y, len(np.asarray(X))):
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = np.shape(X)[1]
        else:
            X, y = validate_data(self, X, y, dtype=np.float64, order="C")
            check_classification_targets(y)
        labels = np.asarray(y)
        classes = np.unique(labels)
        if len(classes) < 2:
            raise UnfittableError(f"y holds only one class, {classes[0]}; two are needed.")
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported. y holds {len(classes)} classes."
            )
        self.classes_ = classes
        self._fit(np.require(X, requirements=("C", "W")), (labels == classes[1]).astype(np.int64))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Probabilities (n, 2), in the order of ``classes_``."""
        return self._probabilities(self._features(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The more probable class; the first one on a tie."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likelier])

    def _fit(self, x: Floats, y: Ints) -> None:
        raise NotImplementedError

    def _probabilities(self, x: Floats) -> Floats:
        raise NotImplementedError

    def _features(self, X: ArrayLike) -> Floats:
        fitted_plainly = "classes_" in self.__dict__ and "feature_names_in_" not in self.__dict__
        if not (fitted_plainly and _is_plain(X) and np.shape(X)[1] == self.n_features_in_):
            check_is_fitted(self, "classes_")
            X = validate_data(self, X, reset=False, dtype=np.float64, order="C")
        return np.require(X, requirements=("C", "W"))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _is_plain(x: object) -> bool:
    """Whether scikit-learn's checks, which can take longer than a fit, would find nothing."""
    if type(x) is not np.ndarray or x.dtype != np.float64 or x.ndim != 2 or not x.size:
        return False
    return bool(np.isfinite(x).all())


def _are_plain_labels(y: object, n: int) -> bool:
    return type(y) is np.ndarray and y.shape == (n,) and y.dtype.kind in "biuU"


def both_columns(second: Floats) -> Floats:
    """Probabilities (n, 2) from those of the second class."""
    return np.column_stack([1 - second, second])


def whole_number(name: str, value: object, low: int, high: float = math.inf) -> int:
    """Check a setting that counts something."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        span = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be a whole number {span}; got {value!r}.")
    return int(value)


def number(name: str, value: object, low: float, high: float, above_low: bool = False) -> float:
    """Check a setting that lies between low (excluded if `above_low`) and high."""
    if isinstance(value, Real) and not isinstance(value, bool):
        real = float(value)
        if math.isfinite(real) and low <= real <= high and not (above_low and real == low):
            return real
    span = f"{'above' if above_low else 'at least'} {low:g}"
    span += "" if high == math.inf else f" and at most {high:g}"
    raise ValueError(f"{name} must be a number {span}; got {value!r}.")
