"""R's logistic regression."""

import math

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.classifier import TwoClassEstimator, both_columns, number, whole_number
from python_impl.kernels import irls


class Glm(TwoClassEstimator):
    """``glm(y ~ ., family = binomial)``, also under separation and with more columns than rows.

    Parameters
    ----------
    epsilon, maxit : as in ``glm.control``.

    Attributes
    ----------
    coef_, intercept_ : (1, p) and (1,). An aliased coefficient, NA in R, is 0.
    aliased_ : (p,), which coefficients those are.
    n_iter_, converged_ : R's ``iter`` and ``converged``.
    """

    def __init__(self, epsilon: float = 1e-8, maxit: int = 25) -> None:
        self.epsilon = epsilon
        self.maxit = maxit

    def _fit(self, x: Floats, y: Ints) -> None:
        epsilon = number("epsilon", self.epsilon, 0, math.inf, above_low=True)
        maxit = whole_number("maxit", self.maxit, 1)
        solution, kept, self.n_iter_, self.converged_ = irls.fit(_design(x), y, epsilon, maxit)
        if not np.isfinite(solution).all():
            raise ValueError("The coefficients overflowed; rescale the features.")
        self.intercept_, self.coef_ = solution[:1], solution[np.newaxis, 1:]
        self.aliased_ = ~kept[1:]

    def _probabilities(self, x: Floats) -> Floats:
        used = ~self.aliased_
        coefficients = np.append(self.intercept_, self.coef_[0, used])
        return both_columns(irls.inverse_link(_design(x[:, used]).T @ coefficients))


def _design(x: Floats) -> Floats:
    """A column of ones and the features, one column a row: R's layout in memory."""
    design = np.ones((x.shape[1] + 1, len(x)))
    design[1:] = x.T
    return design
