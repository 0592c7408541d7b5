"""The curve check: at each p, an interval for the paired differences of the estimate."""

import math
from dataclasses import dataclass

import numpy as np

from harness.verdicts.intervals import AGREE_TAIL, Estimate, Floats, Verdict, t_quantile

# The chance, over all of a run's points, that the second stage leaves a right port undecided.
MISS_RATE = 0.02
# It is shared at least so many ways, so that a lone point has the power to say `disagree` too.
FEWEST_SHARES = 10


@dataclass(frozen=True)
class Point:
    """The sides' estimates at one p, by replicate. The first stage was planned in advance."""

    r: Floats
    python: Floats
    first_stage: int

    @property
    def one_side_failed(self) -> bool:
        return bool((np.isnan(self.r) != np.isnan(self.python)).any())

    @property
    def differences(self) -> Floats:
        """Python minus R, where both have an estimate."""
        return _known(self.python - self.r)

    @property
    def difference(self) -> Estimate:
        """Stein's (1945) interval, or the plain t interval of all replicates if that is wider.

        Stein's has all replicates' mean, with the first stage's spread and df. It keeps its error
        rate for any number of replicates that was chosen from spreads alone.
        """
        whole, first = Estimate.of(self.differences), self._first
        if len(first) < 2:
            return Estimate(whole.value, math.nan, 0)
        error = float(first.std(ddof=1)) / math.sqrt(len(self.differences))
        return max(
            Estimate(whole.value, error, len(first) - 1), whole, key=lambda each: each.interval()[1]
        )

    @property
    def _first(self) -> Floats:
        return _known((self.python - self.r)[: self.first_stage])

    def verdict(self, margin: float, tail: float) -> Verdict:
        if self.one_side_failed:
            return Verdict.DISAGREE
        # Far out in the tail, the first stage's few df would hide even a gross difference.
        if Estimate.of(self.differences).outside(-margin, margin, tail):
            return Verdict.DISAGREE
        return Verdict.AGREE if self.difference.inside(-margin, margin) else Verdict.INCONCLUSIVE

    def replicates_wanted(self, margin: float, points: int) -> int:
        """How many both intervals need. This follows from spreads, never from a mean."""
        wanted = len(self.r)
        for values in (self._first, self.differences) if len(self._first) > 1 else ():
            reach = sum(
                t_quantile(len(values) - 1, tail)
                for tail in (AGREE_TAIL, MISS_RATE / 2 / max(points, FEWEST_SHARES))
            )
            wanted = max(wanted, math.ceil((reach * float(values.std(ddof=1)) / margin) ** 2))
        return wanted


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def band(estimates: Floats) -> tuple[float, float, float]:
    """One side's mean over replicates, and the ends of its 95% interval."""
    mean = Estimate.of(_known(estimates))
    return mean.value, *mean.interval(0.025)
