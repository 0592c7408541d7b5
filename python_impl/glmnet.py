"""glmnet's binomial elastic net."""

import math

import numpy as np
from numpy.typing import ArrayLike

from python_impl.arrays import Floats, Ints
from python_impl.classifier import (
    TwoClassEstimator,
    UnfittableError,
    both_columns,
    number,
    whole_number,
)
from python_impl.kernels import design_matrix, elastic_net


class Glmnet(TwoClassEstimator):
    """``predict(glmnet(x, y, family = "binomial"), s = s)``, to 1e-9.

    Like R it does not fit at ``s``: it interpolates between the two nearest lambdas of the path.

    Parameters
    ----------
    alpha : 1 is the lasso, 0 is ridge.
    s : the penalty at which to predict. The path is computed down to it; 0 gives all of it.
    nlambda : the most lambdas on the path.
    lambda_min_ratio : the last lambda over the first; None is 0.01 if n < p, else 0.0001.
    standardize : whether the penalty applies to columns of unit variance.

    Attributes
    ----------
    coef_, intercept_ : (1, p) and (1,), at ``s``, on the scale of the data.
    lambdas_, coef_path_, intercept_path_ : (k,), (k, p) and (k,), as far as the path went.
    """

    def __init__(
        self,
        alpha: float = 1.0,
        s: float = 0.01,
        nlambda: int = 100,
        lambda_min_ratio: float | None = None,
        standardize: bool = True,
    ) -> None:
        self.alpha = alpha
        self.s = s
        self.nlambda = nlambda
        self.lambda_min_ratio = lambda_min_ratio
        self.standardize = standardize

    def _fit(self, x: Floats, y: Ints) -> None:
        n, p = x.shape
        alpha, s = number("alpha", self.alpha, 0, 1), number("s", self.s, 0, math.inf)
        count = whole_number("nlambda", self.nlambda, 3)
        ratio = self._ratio(n, p)
        if not isinstance(self.standardize, bool | np.bool_):
            raise ValueError(f"standardize must be True or False; got {self.standardize!r}.")
        if p < 2:
            raise ValueError("glmnet needs two or more columns; got 1 feature(s).")
        if not 2 <= y.sum() <= n - 2:
            raise UnfittableError("glmnet needs two or more rows of each class; one class has 1.")
        self._path = elastic_net.path(self._quick_problem(x, y), alpha, count, ratio, s)
        if self._path.close_call:
            # Equal columns, or one with no gradient: rounding decides when they enter the model.
            self._path = elastic_net.path(self._glmnets_problem(x, y), alpha, count, ratio, s)
        self.lambdas_ = self._path.lambdas
        coefficients, intercept = self._at(s)
        if not math.isfinite(intercept):
            raise ValueError("The coefficients overflowed; rescale the features.")
        self.coef_, self.intercept_ = coefficients[np.newaxis], np.array([intercept])

    def predict_proba(self, X: ArrayLike, s: float | None = None) -> Floats:
        """Probabilities (n, 2) at the fitted ``s``, or at a larger one."""
        x = self._features(X)
        if s is None:
            return self._probabilities(x)
        return both_columns(design_matrix.logistic(x, *self._at(number("s", s, 0, math.inf))))

    @property
    def coef_path_(self) -> Floats:
        return np.array([self._at(penalty)[0] for penalty in self.lambdas_])

    @property
    def intercept_path_(self) -> Floats:
        return np.array([self._at(penalty)[1] for penalty in self.lambdas_])

    def _probabilities(self, x: Floats) -> Floats:
        return both_columns(design_matrix.logistic(x, self.coef_[0], self.intercept_[0]))

    def _quick_problem(self, x: Floats, y: Ints) -> elastic_net.Problem:
        rows, share = design_matrix.fold_repeats(x, y)
        z, self._kept, self._mean, self._scale = design_matrix.standardised(
            x, rows, share, bool(self.standardize)
        )
        if not len(z):
            raise UnfittableError(
                "glmnet needs a column that varies; in these rows all are constant."
            )
        return _problem(z, y[rows], share, like_glmnet=0)

    def _glmnets_problem(self, x: Floats, y: Ints) -> elastic_net.Problem:
        z, self._mean, self._scale = design_matrix.standardised_like_glmnet(
            x, self._kept, bool(self.standardize)
        )
        return _problem(z, y, np.full(len(y), 1 / len(y)), like_glmnet=len(y))

    def _ratio(self, n: int, p: int) -> float:
        if self.lambda_min_ratio is None:
            return 1e-2 if n < p else 1e-4
        if self.lambda_min_ratio == 1:
            raise ValueError("lambda_min_ratio must be below 1; got 1.")
        return number("lambda_min_ratio", self.lambda_min_ratio, 0, 1)

    def _at(self, s: float) -> tuple[Floats, float]:
        """Coefficients (p,) and intercept, linear in lambda and held at the ends of the path."""
        lambdas, intercepts, betas, whole, _ = self._path
        if s < lambdas[-1] and not whole:
            raise ValueError(
                f"The path ends at s={self.s}; fit with s={s} or less to predict there."
            )
        below = min(int(np.count_nonzero(lambdas > s)), len(lambdas) - 1)
        above = max(below - 1, 0)
        gap = lambdas[above] - lambdas[below]
        share = max((s - lambdas[below]) / gap, 0.0) if gap else 0.0
        beta = (share * betas[above] + (1 - share) * betas[below]) / self._scale
        intercept = share * intercepts[above] + (1 - share) * intercepts[below]
        coefficients = np.zeros(self.n_features_in_)
        coefficients[self._kept] = beta
        return coefficients, float(intercept - beta @ self._mean)


def _problem(z: Floats, y: Ints, weight: Floats, like_glmnet: int) -> elastic_net.Problem:
    by_row = np.zeros((3, z.shape[1]))
    by_row[0, : len(y)], by_row[1, : len(y)], by_row[2] = y, weight, 1
    return elastic_net.Problem(z, by_row[0], by_row[1], by_row[2], like_glmnet)
