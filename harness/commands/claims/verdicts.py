"""From a claim's replicates to its verdict."""

import math

import numpy as np

from harness.commands.claims.catalogue import Arm, Claim
from harness.commands.claims.summary import ClaimEntry
from harness.commands.published import published_curve
from harness.verdicts.intervals import Estimate, t_quantile
from python_impl.arrays import Floats

FEWEST_FOR_A_FIGURE = 10
ROUNDING = 0.005  # of a published figure


def judged(claim: Claim, values: Floats) -> ClaimEntry:
    mean = Estimate.of(values)
    if claim.region:
        (low, high) = mean.interval(0.025)
        verdict = _against_region(mean, *claim.region)
    else:
        (low, high) = _range_of_one_draw(mean, 0.025)
        verdict = _typical(mean, claim.published or 0)
    figure = claim.published is not None
    return {
        "id": claim.id,
        "source": claim.source,
        "statement": claim.statement,
        "statistic": claim.statistic,
        "published": claim.published if figure else _from_published_script(claim),
        "measured": mean.value,
        "low": low,
        "high": high,
        "verdict": verdict,
        "rule": _rule(claim),
        "replicates": len(values),
        "below_published": int(np.sum(values < (claim.published or 0))) if figure else None,
        "draws": values.tolist() if figure else None,
    }


def _against_region(mean: Estimate, least: float, most: float) -> str:
    low, high = mean.interval(0.025)
    if least < low and high < most:
        return "holds"
    return "fails" if high < least or most < low else "inconclusive"


def _range_of_one_draw(mean: Estimate, tail: float) -> tuple[float, float]:
    """A prediction interval for one more replicate."""
    if mean.df < 1:
        return 0.0, 1.0
    reach = t_quantile(mean.df, tail) * mean.error * math.sqrt(mean.df + 2)
    return max(mean.value - reach, 0.0), min(mean.value + reach, 1.0)


def _typical(mean: Estimate, published: float) -> str:
    def within(tail: float) -> bool:
        low, high = _range_of_one_draw(mean, tail)
        return low - ROUNDING <= published <= high + ROUNDING

    if not within(0.0005):
        return "fails"
    return "holds" if within(0.025) and mean.df + 1 >= FEWEST_FOR_A_FIGURE else "inconclusive"


def _rule(claim: Claim) -> str:
    if claim.region is None:
        return "typical"
    least, most = claim.region
    if math.isinf(least) or math.isinf(most):
        return f"above {least:g}" if math.isinf(most) else f"below {most:g}"
    return f"{least:g} to {most:g}"


def _from_published_script(claim: Claim) -> float | None:
    """The post shows plots, not numbers. This is the statistic from its own script at seed 1."""
    means = []
    for arms in (claim.plus, claim.minus):
        values = [value for arm in arms for value in _published(arm)]
        if None in values:
            return None
        means.append(float(np.mean(np.array(values))) if values else 0.0)
    return means[0] - means[1]


def _published(arm: Arm | str) -> list[float | None]:
    if isinstance(arm, str) or (arm.n, arm.signal, arm.part) != (100, 0, "estimate"):
        return [None]
    return [published_curve(arm.validation, arm.model, 1).get(p) for p in arm.p]
