"""Platt's sigmoid from decision values to probabilities, by Lin, Lin and Weng's (2007) method."""

import math
from typing import NamedTuple

import numpy as np

from python_impl.arrays import Flags, Floats
from python_impl.learners.svm import arithmetic
from python_impl.rbase.sums import r_sum

NEWTON_STEPS = 100
FLAT_GRADIENT = 1e-5
HALVINGS = 34  # down to a step of 1e-10
ENOUGH_DECREASE = 1e-4


class Sigmoid(NamedTuple):
    """The positive class has the probability 1 / (1 + exp(a * value + b))."""

    a: float
    b: float
    stalled: bool = False  # No step lowered the loss, although its gradient was not flat.


class Platt:
    """The fit to decision values (n,) and their rows' classes, with libsvm's sums."""

    ridge = 1e-12  # added to the Hessian's diagonal

    def __init__(self, values: Floats, positive: Flags) -> None:
        positives = int(positive.sum())
        negatives = len(positive) - positives
        self._values = values
        self._targets = np.where(positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
        self._start = Sigmoid(0.0, math.log((negatives + 1) / (positives + 1)))

    def fitted(self) -> Sigmoid:
        at = self._start
        loss = self._loss(at)
        for _ in range(NEWTON_STEPS):
            by_a, by_b, by_aa, by_bb, by_ab = self._derivatives(at)
            if abs(by_a) < FLAT_GRADIENT and abs(by_b) < FLAT_GRADIENT:
                break
            with np.errstate(divide="ignore", invalid="ignore"):
                determinant = by_aa * by_bb - by_ab * by_ab
                move_a = (by_ab * by_b - by_bb * by_a) / determinant
                move_b = (by_ab * by_a - by_aa * by_b) / determinant
                descent = by_a * move_a + by_b * move_b
            for length in (0.5**halvings for halvings in range(HALVINGS)):
                tried = Sigmoid(float(at.a + length * move_a), float(at.b + length * move_b))
                tried_loss = self._loss(tried)
                if tried_loss < loss + ENOUGH_DECREASE * length * descent:
                    break
            else:
                return at._replace(stalled=True)
            at = tried
            loss = tried_loss
        return at

    def _loss(self, at: Sigmoid) -> float:
        return float(
            arithmetic.cross_entropies(self._values, self._targets, at.a, at.b).cumsum()[-1]
        )

    def _derivatives(self, at: Sigmoid) -> Floats:
        terms = arithmetic.derivatives(self._values, self._targets, at.a, at.b)
        terms[0, 2:4] += self.ridge
        return np.asarray(terms.cumsum(axis=0)[-1])


class KernlabPlatt(Platt):
    """With R's sums, whose last digits decide whether the fit stalls."""

    ridge = 1e-3

    def _loss(self, at: Sigmoid) -> float:
        terms = arithmetic.cross_entropies(self._values, self._targets, at.a, at.b)
        unlikely = self._values * at.a + at.b >= 0
        return r_sum(terms[unlikely]) + r_sum(terms[~unlikely])

    def _derivatives(self, at: Sigmoid) -> Floats:
        terms = arithmetic.derivatives(self._values, self._targets, at.a, at.b)
        totals = np.array([r_sum(column) for column in terms.T])
        totals[2:4] += self.ridge
        return totals
