"""Sums over rows, either fastest or in glmnet's own order.

glmnet sums with Eigen on two-wide registers: four running totals, joined in a fixed way.
"""

from python_impl.arrays import Floats
from python_impl.kernels.compile import outlined, reduction, step


@reduction
def _quick_dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@reduction
def _quick_squares(weight: Floats, a: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += weight[i] * (a[i] * a[i])
    return total


@step
def _term(a: Floats, b: Floats, i: int, squared: bool) -> float:
    return float(a[i] * (b[i] * b[i] if squared else b[i]))


@outlined
def _eigen_dot(a: Floats, b: Floats, squared: bool) -> float:
    n, even, odd, next_even, next_odd = len(a), 0.0, 0.0, 0.0, 0.0
    for i in range(0, n - 3, 4):
        even += _term(a, b, i, squared)
        odd += _term(a, b, i + 1, squared)
        next_even += _term(a, b, i + 2, squared)
        next_odd += _term(a, b, i + 3, squared)
    even, odd = even + next_even, odd + next_odd
    if n % 4 >= 2:
        even += _term(a, b, n - n % 4, squared)
        odd += _term(a, b, n - n % 4 + 1, squared)
    return even + odd + (_term(a, b, n - 1, squared) if n % 2 else 0.0)


@step
def dot(a: Floats, b: Floats, like_glmnet: bool) -> float:
    return _eigen_dot(a, b, False) if like_glmnet else _quick_dot(a, b)


@step
def weighted_squares(weight: Floats, a: Floats, like_glmnet: bool) -> float:
    return _eigen_dot(weight, a, True) if like_glmnet else _quick_squares(weight, a)
