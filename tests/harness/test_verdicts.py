import math
from functools import partial

import numpy as np
import pytest
from scipy import stats

from harness.commands.compare.checks.curve_check import check_point
from harness.commands.compare.options import CompareOptions
from harness.commands.compare.second_stage import MOST_STEPS, more_cells
from harness.commands.compare.study import Study
from harness.study.replies import Reply
from harness.verdicts.curve import Point
from harness.verdicts.exact import Gap, exactness
from harness.verdicts.intervals import Estimate, Verdict, disagree_tail, worst
from harness.verdicts.one_design import design_verdict
from harness.verdicts.predictions import Fits, Measurement

MARGIN = 0.01
TAIL = disagree_tail(34)
AGREE, INCONCLUSIVE, DISAGREE = Verdict


def point(differences, first_stage=5):
    return Point(np.zeros(len(differences)), np.array(differences, float), first_stage)


def test_the_interval_is_the_t_interval():
    values = np.array([0.1, 0.4, 0.2, 0.7])
    assert Estimate.of(values).interval() == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval(0.9)
    )


@pytest.mark.parametrize(
    ("differences", "expected"),
    [
        ([0, 0, 0, 0, 0], AGREE),
        ([0.004, 0.005, 0.006, 0.005, 0.005], AGREE),  # significant, and within the margin
        ([-0.03, 0.03, 0.0, 0.02, -0.02], INCONCLUSIVE),  # not significant, and no agreement
        ([0.0], INCONCLUSIVE),
        ([0.01 - 1e-17] * 5, INCONCLUSIVE),
        ([-0.021, -0.02, -0.019, -0.02, -0.02], DISAGREE),
        ([0, 0, math.nan, 0, 0], DISAGREE),
    ],
)
def test_curve_verdicts(differences, expected):
    assert point(differences).verdict(MARGIN, TAIL) is expected


def test_the_worst_verdict_wins_and_none_is_no_agreement():
    assert [worst(each) for each in ([AGREE, INCONCLUSIVE], [DISAGREE, INCONCLUSIVE], [])] == [
        INCONCLUSIVE,
        DISAGREE,
        INCONCLUSIVE,
    ]


class DrawnEvidence:
    """One point's differences between the sides, drawn as the second stage asks for them."""

    study = Study.of(CompareOptions(model="glm", p=5, margin=MARGIN))

    def __init__(self, draw):
        self.draw = draw
        self.differences = draw(self.study.replicates)

    def point(self, *_):
        return point(self.differences)

    def pairs(self, *_):
        return []

    def verdict_after_second_stage(self):
        where = *self.study.models, *self.study.validations, *self.study.p
        for _ in range(MOST_STEPS):
            found = check_point(self, *where, r_is_steady=True, tail=TAIL)
            cells = more_cells(self.study, *where, found)
            if not cells or cells[-1].replicate > 1000:  # A budget would end it there.
                break
            self.differences = np.append(self.differences, self.draw(len(cells)))
        return found.verdict


@pytest.mark.parametrize("spread", [0.002, 0.005, 0.018])
@pytest.mark.parametrize(
    ("shift", "rates"),
    [
        (0, {AGREE: (0.99, 1)}),
        (1, {AGREE: (0, 0.05), DISAGREE: (0, 0.01)}),
        (2, {DISAGREE: (0.95, 1)}),
    ],
)
def test_two_stages_keep_the_error_rates(spread, shift, rates):
    draw = partial(np.random.default_rng(1).normal, shift * MARGIN, spread)
    verdicts = [DrawnEvidence(draw).verdict_after_second_stage() for _ in range(2000)]
    for verdict, (least, most) in rates.items():
        low, high = stats.binomtest(verdicts.count(verdict), len(verdicts)).proportion_ci(0.99)
        assert low <= most
        assert high >= least


def probes(shift=0.0, r_noise=0.017, python_noise=0.017, count=30, random=None):
    random = random or np.random.default_rng(1)
    shifts = np.broadcast_to(shift, count)
    return [
        Fits(
            random.normal(0.5, r_noise, (4, 100)),
            random.normal(0.5 + each, python_noise, (4, 100)),
            0,
        )
        for each in shifts
    ]


def judged(fits, known_deterministic, prevalence=0.5):
    return design_verdict(fits, Measurement.of(fits, MARGIN, prevalence), known_deterministic, TAIL)


@pytest.mark.parametrize(
    ("arguments", "known_deterministic", "expected"),
    [
        ({}, False, AGREE),
        ({"shift": 0.02}, False, DISAGREE),
        ({"count": 1}, False, INCONCLUSIVE),
        ({"python_noise": 0.017 * 1.41}, False, DISAGREE),
        ({"python_noise": 0.017 / 1.41}, False, DISAGREE),
        ({"r_noise": 0.0002, "python_noise": 0.0008}, False, AGREE),
        ({"r_noise": 0, "python_noise": 0.005}, True, AGREE),
        ({"r_noise": 0, "python_noise": 0.02}, True, DISAGREE),
        ({"r_noise": 0, "python_noise": 0.02}, False, INCONCLUSIVE),
        ({"python_noise": 0}, False, INCONCLUSIVE),
        ({"python_noise": 0, "shift": 0.1}, False, DISAGREE),
    ],
)
def test_prediction_verdicts(arguments, known_deterministic, expected):
    assert judged(probes(**arguments), known_deterministic) is expected


def test_one_probe_that_holds_all_the_noise_does_not_show_it_to_be_equal():
    """Its two variances are equal by chance, and each rests on two seeds."""
    loud = np.array([[0.4] * 100, [0.6] * 100])
    quiet = [Fits(0.5 + (loud - 0.5) * 1e-3, 0.5 + (loud - 0.5) * 1e-3, 0)] * 29
    assert judged([Fits(loud, loud, 0), *quiet], False) is INCONCLUSIVE


def test_the_margin_shrinks_with_the_prevalence():
    shifted = probes(0.009, 0, 0)
    assert [judged(shifted, True, share) for share in (0.5, 0.2)] == [AGREE, DISAGREE]


def test_a_skewed_difference_at_the_margin_seldom_passes():
    random = np.random.default_rng(1)
    runs = [probes(MARGIN * random.normal(size=30), 0, 0, random=random) for _ in range(600)]
    assert sum(judged(each, True) is AGREE for each in runs) <= 0.05 * len(runs)


def gap(python=(0.2, 0.4), estimate=0.7, **r):
    theirs = Reply("", **{"probabilities": np.array([0.2, 0.4]), "estimate": 0.7} | r)
    return Gap.between(
        "a cell", theirs, Reply("", probabilities=np.array(python), estimate=estimate)
    )


@pytest.mark.parametrize(
    ("gaps", "other_r", "expected"),
    [
        ([gap((0.2, 0.4 + 5e-10))], None, True),
        ([gap(), gap((0.2, 0.4 + 2e-9))], None, False),
        ([gap(estimate=0.7001)], None, False),
        ([gap((0.2, math.nan))], None, False),
        ([gap((0.2, 0.4, 0.6))], None, False),
        ([gap((0.2, 0.4, 0.6), abridged=True)], None, True),
        ([gap(skipped=1)], None, False),
        ([gap((0.3, 0.4), fragile=True)], None, None),
        ([gap((0.3, 0.4), fragile=True), gap((0.2, 0.41))], None, False),
        ([gap((0.3, 0.4))], "ranger is 0.1", None),
    ],
)
def test_exactness(gaps, other_r, expected):
    assert exactness(gaps, other_r).exact is expected
