"""Which columns may move: the strong rule of Tibshirani and others (2012), as glmnet applies it.

glmnet finds the gradient of every other column at every lambda. Here a gradient is found only if it
could be above the bar, given how far the residuals have turned since it was last known.
"""

import math
from typing import NamedTuple

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.learners.glmnet.descent import (
    CLOSE,
    CLOSE_CALLS,
    DOUBTFUL,
    STRONG,
    Descent,
    Problem,
)
from python_impl.learners.glmnet.sums import dot, padded
from python_impl.simd.compile import kernel, step

_SLACK = 1 + 1e-6  # for the rounding of the bounds


class Outside(NamedTuple):
    """What is known of the columns outside the strong set."""

    gradient: Floats  # (p,): absolute, when it was last found
    bound: Floats  # (p,): the most that it can be now; NaN in the strong set
    length: Floats  # (p,)
    doubtful: Ints  # the columns whose gradients were found last time, ascending
    residual: Floats  # (n,): the residuals of that time


@kernel
def all_outside(problem: Problem, fit: Descent) -> Outside:
    p, n = problem.z.shape
    by_column = np.zeros((3, p))
    outside = Outside(
        by_column[0], by_column[1], by_column[2], np.zeros(p, np.uint32), padded(1, n)[0]
    )
    for j in range(p):
        outside.length[j] = math.sqrt(dot(problem.z[j], problem.z[j], 0))
    refresh(problem, fit, outside, 0.0)
    return outside


@step
def _turn(outside: Outside, residual: Floats) -> tuple[float, float]:
    """The residuals as a multiple of the last ones, and the length of what that leaves."""
    last = outside.residual
    squares = dot(last, last, 0)
    multiple = dot(last, residual, 0) / squares if squares else 0.0
    for i in range(len(last)):
        last[i] = residual[i] - multiple * last[i]
    rest = math.sqrt(dot(last, last, 0))
    for i in range(len(last)):
        last[i] = residual[i]
    return abs(multiple), rest


@step
def refresh(problem: Problem, fit: Descent, outside: Outside, least_penalty: float) -> None:
    """Find the gradients that could matter at this penalty or a greater one."""
    count = np.uint64(0)
    if fit.counts[STRONG] < len(fit.beta):
        multiple, rest = _turn(outside, fit.residual)
        for j in range(len(fit.beta)):
            bound = multiple * outside.bound[j] + rest * outside.length[j]
            outside.bound[j] = bound
            outside.doubtful[count] = j
            count += np.uint64(bound * _SLACK >= least_penalty * problem.factor[j])
    fit.counts[DOUBTFUL] = count
    for k in range(count):
        j = outside.doubtful[k]
        gradient = abs(dot(fit.residual, problem.z[j], problem.ordered_rows))
        outside.gradient[j] = gradient
        outside.bound[j] = gradient


@step
def _make_strong(fit: Descent, j: int) -> None:
    place = fit.counts[STRONG]
    while place and fit.strong[place - 1] > j:
        fit.strong[place] = fit.strong[place - 1]
        place -= 1
    fit.strong[place] = j
    fit.counts[STRONG] += 1


@step
def admit(problem: Problem, fit: Descent, outside: Outside, penalty: float) -> bool:
    """Let columns whose gradient is above the penalty into the strong set; say whether any was."""
    before = fit.counts[STRONG]
    for k in range(fit.counts[DOUBTFUL]):
        j = outside.doubtful[k]
        bar = penalty * problem.factor[j]
        if outside.bound[j] > bar * (1 - CLOSE):
            fit.counts[CLOSE_CALLS] += outside.bound[j] < bar * (1 + CLOSE)
            if outside.bound[j] > bar:
                outside.bound[j] = np.nan
                _make_strong(fit, j)
    return bool(fit.counts[STRONG] > before)
