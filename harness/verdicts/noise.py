"""The port's seed noise over R's. That ratio belongs to the learner, so it is pooled."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from harness.verdicts.intervals import Estimate, Verdict
from harness.verdicts.predictions import NOISE_RATIO, Fits, Measurement
from python_impl.arrays import Floats


def pooled_log_ratio(designs: Sequence[Sequence[Fits]], together: float) -> Estimate:
    """The log of Python's noise over R's. Each design counts alike, whatever its own noise."""
    r = []
    python = []
    df = []
    for probes in designs:
        level = np.mean([each.r_variance + each.python_variance for each in probes])
        r += [each.r_variance / level for each in probes]
        python += [each.python_variance / level for each in probes]
        df += [len(each.r) - 1 for each in probes]
    found = _log_ratio(np.array(python), np.array(r))
    # Where one probe holds most of the noise on both sides, the spread over probes shows nothing.
    shares = np.add(r, python) / np.sum(np.add(r, python))
    least = math.sqrt(together * np.sum(shares**2 / df))
    return Estimate(found.value, max(found.error, least), found.df)


def ratio_verdict(log_of_ratio: Estimate, tail: float) -> Verdict:
    return log_of_ratio.verdict(-math.log(NOISE_RATIO), math.log(NOISE_RATIO), tail)


def noise_verdict(
    probes: Sequence[Fits], measured: Measurement, r_is_steady: bool, together: float, tail: float
) -> Verdict:
    """Of one design's probes, and their measurement. A steady R leaves no ratio to judge."""
    if r_is_steady:
        return measured.python_variance.verdict(-math.inf, measured.margin**2, tail)
    if max(measured.r_noise, measured.python_noise) < measured.margin / 10:
        return Verdict.AGREE
    return ratio_verdict(pooled_log_ratio([probes], together), tail)


def _log_ratio(python: Floats, r: Floats) -> Estimate:
    """The log of the ratio of two noises, from paired variances, by the delta method."""
    if not (python.mean() > 0 and r.mean() > 0):
        return Estimate(math.nan, math.nan, 0)
    spread = Estimate.of((python / python.mean() - r / r.mean()) / 2)
    return replace(spread, value=math.log(python.mean() / r.mean()) / 2)
