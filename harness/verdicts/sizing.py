"""How many values would decide an interval that is undecided, four times in five."""

import math
from dataclasses import replace

from scipy.special import chdtri

from harness.verdicts.intervals import Estimate, Verdict, t_quantile

# The chance that the spread, or the mean, turns out worse than is allowed for.
UNLUCKY = 0.1


def size_to_decide(
    found: Estimate, low: float, high: float, tail: float, most: int, may_be_nil: bool
) -> int | None:
    """None if the truth may lie so near a limit that no size up to `most` can be promised.

    `may_be_nil` says that the values are noise around zero if the port is right. An estimate that
    is within its noise of zero is then sized for zero.
    """
    size = found.df + 1
    deviation = found.error * math.sqrt(size * found.df / chdtri(found.df, 1 - UNLUCKY))
    bottom, top = found.interval(UNLUCKY)
    is_nil = may_be_nil and abs(found.value) < t_quantile(found.df, 0.025) * found.error
    wanted = 2 * size
    while wanted <= most:
        shrink = math.sqrt(size / wanted)
        then = Estimate(
            0.0,
            deviation / math.sqrt(wanted),
            wanted - 1,
            found.skew * shrink,
            found.feared_skew * shrink,
        )
        # If there is no difference, the values in hand still count towards the mean.
        luck = t_quantile(wanted - 1, UNLUCKY / 4) * then.error
        ends = [abs(found.value) * shrink**2 + luck] if is_nil else [bottom, top]
        verdicts = {replace(then, value=end).verdict(low, high, tail) for end in ends}
        if len(verdicts) == 1 and Verdict.INCONCLUSIVE not in verdicts:
            return wanted
        wanted = math.ceil(1.1 * wanted)
    return None
