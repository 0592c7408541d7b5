"""The two rules of `claims`, from just inside and just outside each limit."""

import math

import numpy as np
import pytest
from scipy import stats

from harness.commands.claims.catalogue import CLAIMS
from harness.commands.claims.verdicts import judged
from tests.limits import LESS, MORE, sample

BY_ID = {claim.id: claim for claim in CLAIMS}
FIGURE = BY_ID["notebook-pca"]  # 0.70
REGION = BY_ID["control-632plus"]  # 0.45 to 0.55
ERROR = 0.002


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("reaches", "verdict"),
    [(-MORE, "holds"), (-LESS, "inconclusive"), (LESS, "inconclusive"), (MORE, "fails")],
)
def test_a_region_is_held_against_a_95_percent_interval(sign, reaches, verdict):
    values = sample(0.5 + sign * (0.05 + reaches * stats.t.isf(0.025, 9) * ERROR), ERROR)
    found = judged(REGION, values)
    assert found["verdict"] == verdict
    interval = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert (found["low"], found["high"]) == pytest.approx(interval)


def reach_of_one_draw(level):
    return stats.t.isf((1 - level) / 2, 9) * ERROR * math.sqrt(10 + 1)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("level", "times", "verdict"),
    [
        (0.95, LESS, "holds"),
        (0.95, MORE, "inconclusive"),
        (0.999, LESS, "inconclusive"),
        (0.999, MORE, "fails"),
    ],
)
def test_a_figure_is_held_as_rounded_against_the_range_of_one_run(sign, level, times, verdict):
    mean = 0.7 + sign * (0.005 + times * reach_of_one_draw(level))
    found = judged(FIGURE, sample(mean, ERROR))
    assert found["verdict"] == verdict
    reach = reach_of_one_draw(0.95)
    assert (found["low"], found["high"]) == pytest.approx((mean - reach, mean + reach))
    assert found["below_published"] == (10 if sign < 0 else 0)


@pytest.mark.parametrize(("runs", "verdict"), [(9, "inconclusive"), (10, "holds")])
def test_it_takes_ten_runs_to_call_a_figure_typical(runs, verdict):
    assert judged(FIGURE, sample(0.7, ERROR, runs))["verdict"] == verdict


@pytest.mark.parametrize("values", [[0.1], [0.1, 0.9]])
def test_the_range_of_an_auc_is_at_most_0_to_1(values):
    found = judged(FIGURE, np.array(values))
    assert (found["low"], found["high"], found["verdict"]) == (0, 1, "inconclusive")
