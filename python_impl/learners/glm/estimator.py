"""R's logistic regression."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.linalg import lapack
from scipy.special import ndtr, xlogy
from sklearn.utils.validation import check_is_fitted

from python_impl.arrays import Floats, Ints
from python_impl.estimator.classifier import (
    FailedFitError,
    Predicted,
    TwoClassEstimator,
    UnfittableError,
    both_columns,
    likelier,
)
from python_impl.estimator.r_functions import GLM, ports
from python_impl.learners.glm import irls
from python_impl.rbase.contrasts import codings, expanded, expanded_names
from python_impl.rbase.frames import FactorColumn, recoded, without_unused
from python_impl.rbase.sums import r_sum
from python_impl.settings import POSITIVE, SPELLED_OUT, Count


class Glm(TwoClassEstimator):
    """``glm(y ~ ., family = binomial)``, also under separation and with more columns than rows.

    A factor enters by its contrasts, without the levels that the training rows lack.

    Parameters
    ----------
    epsilon, maxit : as in ``glm.control``.
    family : only ``"binomial"``.

    Attributes
    ----------
    coef_, intercept_ : (1, k) and (1,), for the log-odds of ``classes_[1]``. An aliased
        coefficient, NA in R, is 0.
    coef_names_ : (k,), R's names for them.
    aliased_ : (k,), which are aliased.
    n_iter_, converged_ : R's ``iter`` and ``converged``.
    deviance_, null_deviance_, aic_, rank_, df_residual_, df_null_ : as in R.
    terms_ : the names of the features in the model.
    x_, y_ : the coded training rows, which `step` fits again.
    """

    rules = {"epsilon": POSITIVE, "maxit": Count(1), "family": SPELLED_OUT["family"]}

    @ports(GLM)
    def __init__(self, epsilon: float = 1e-8, maxit: int = 25, family: str = "binomial") -> None:
        self.epsilon = epsilon
        self.maxit = maxit
        self.family = family

    def _fit(self, x: Floats, y: Ints) -> None:
        self._positions = without_unused(x, self.factors_)
        factors = {column: self._as_trained(column) for column in self.factors_}
        self._contrasts = codings(factors, error=UnfittableError)
        self._terms = self._chosen_terms(x, y)
        features = self._expanded(x, self._terms)
        design = _design(features)
        self.x_ = design[1:].T if features is x else x.copy()  # The caller may change x.
        self.y_ = y
        self._solution = self._solved(design, y)
        self.intercept_ = self._sign * self._solution.coefficients[:1]
        self.coef_ = self._sign * self._solution.coefficients[np.newaxis, 1:]
        self.aliased_ = ~self._solution.kept[1:]
        self.n_iter_ = self._solution.iterations
        self.converged_ = self._solution.converged
        self.rank_ = len(self._solution.triangle)
        self.df_residual_ = len(y) - self.rank_
        self.df_null_ = len(y) - 1

    def _chosen_terms(self, x: Floats, y: Ints) -> Sequence[int]:
        """The columns of the model, in its order."""
        return range(x.shape[1])

    def _solved(self, design: Floats, y: Ints) -> irls.Fit:
        solution = irls.fit(design, y, self._checked("epsilon"), self._checked("maxit"))
        if not np.isfinite(solution.coefficients).all():
            raise FailedFitError("The coefficients overflowed; rescale the features.")
        return solution

    def predict_coded(self, x: Floats) -> Predicted:
        used = ~self.aliased_
        coefficients = self._sign * np.append(self.intercept_, self.coef_[0, used])
        log_odds = _design(self._expanded(x, self._terms)[:, used]).T @ coefficients
        return likelier(both_columns(irls.inverse_link(log_odds)))

    def coef(self) -> "pd.Series[float]":
        """``coef(fit)``: the estimates by name, for R's second level; NaN if aliased."""
        check_is_fitted(self, "coef_")
        estimates = np.where(self._solution.kept, self._solution.coefficients, np.nan)
        return pd.Series(estimates, ["(Intercept)", *self.coef_names_])

    def summary(self) -> pd.DataFrame:
        """``summary(fit)$coefficients``, with Wald's tests. An aliased coefficient has no row.

        As in R, the estimates are for the log-odds of ``levels_[1]``.
        """
        check_is_fitted(self, "coef_")
        kept = self._solution.kept
        estimates = self._solution.coefficients[kept]
        errors = np.sqrt(lapack.dpotri(self._solution.triangle)[0].diagonal())
        z = estimates / errors
        return pd.DataFrame(
            {
                "Estimate": estimates,
                "Std. Error": errors,
                "z value": z,
                "Pr(>|z|)": 2 * ndtr(-abs(z)),
            },
            index=pd.Index(["(Intercept)", *self.coef_names_])[kept],
        )

    @property
    def deviance_(self) -> float:
        return r_sum(self._solution.deviances)

    @property
    def null_deviance_(self) -> float:
        counts = np.bincount(self.y_)
        return float(-2 * xlogy(counts, counts / len(self.y_)).sum())

    @property
    def aic_(self) -> float:
        return self.deviance_ + 2 * self.rank_

    @property
    def terms_(self) -> list[str]:
        names = self.feature_names_
        return [names[column] for column in self._terms]

    @property
    def coef_names_(self) -> list[str]:
        names = (name + "TRUE" if name in self._logical_names else name for name in self.terms_)
        return expanded_names(zip(self._terms, names, strict=True), self._contrasts)

    def _as_trained(self, column: int) -> FactorColumn:
        """A factor with only those levels that the training rows have."""
        factor = self.factors_[column]
        used = np.flatnonzero(~np.isnan(self._positions[column]))
        return replace(factor, levels=tuple(factor.levels[k] for k in used))

    def _expanded(self, x: Floats, terms: Sequence[int]) -> Floats:
        """These columns, with contrasts in the place of each factor."""
        chosen = x if terms == range(x.shape[1]) else x[:, terms]
        if not self.factors_:
            return chosen
        places = {place: term for place, term in enumerate(terms) if term in self.factors_}
        return expanded(
            recoded(chosen, {place: self._positions[term] for place, term in places.items()}),
            {place: self._as_trained(term) for place, term in places.items()},
            {place: self._contrasts[term][1] for place, term in places.items()},
            UnfittableError,
        )


def _design(x: Floats) -> Floats:
    """A column of ones and the features, one column a row: R's layout in memory."""
    design = np.ones((x.shape[1] + 1, len(x)))
    design[1:] = x.T
    return design
