"""Numbers just inside and just outside a limit."""

import math

import numpy as np
from scipy import stats

from harness.verdicts.intervals import Verdict

MARGIN = 0.01
TAIL = 0.001
AGREE, INCONCLUSIVE, DISAGREE = Verdict
LESS = 0.99
MORE = 1.01
SIGNS = np.array([[1.0], [-1], [1], [-1]]) * math.sqrt(3) / 2  # Four seeds, with a spread of 1.


def edges(limit, error, df=9):
    """Means on either side of where `agree` ends and `disagree` starts, with their verdicts."""
    inner = stats.t.isf(0.05, df) * error
    outer = stats.t.isf(TAIL, df) * error
    return [
        (limit - MORE * inner, AGREE),
        (limit - LESS * inner, INCONCLUSIVE),
        (limit + LESS * outer, INCONCLUSIVE),
        (limit + MORE * outer, DISAGREE),
    ]


def sample(mean, error, size=10):
    """Numbers with just that mean and standard error."""
    return mean + error * math.sqrt(size) * stats.zscore(np.arange(size), ddof=1)
