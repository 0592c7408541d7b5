"""Single probes and rows, what failures share, and the sizes that are advised; on plain arrays."""

import math

import numpy as np
import pytest

from harness.verdicts.intervals import Estimate, Verdict, disagree_tail
from harness.verdicts.noise import pooled_log_ratio, ratio_verdict
from harness.verdicts.predictions import Fits, Measurement
from harness.verdicts.seeds import Spread, allot, concentration
from harness.verdicts.shared_traits import shared_by
from harness.verdicts.singles import Candidate, judge_noisy, judge_steady
from harness.verdicts.sizing import size_to_decide

MARGIN = 0.01
TAIL = disagree_tail(200)
AGREE, INCONCLUSIVE, DISAGREE = Verdict


def fits(random, noise=0.0, seeds=2, shift=0.0, row=0.0, rows=200, python_noise=None):
    python = random.normal(
        0.5 + shift, noise if python_noise is None else python_noise, (seeds, rows)
    )
    python[:, -1] += row
    return Fits(random.normal(0.5, noise, (seeds, rows)), python, 0)


@pytest.mark.parametrize(
    ("fault", "tall", "expected"),
    [
        ({"row": 0.049}, True, []),
        ({"row": 0.051}, True, [199]),
        ({"row": 0.3}, False, []),
        ({"shift": 0.014}, True, []),
        ({"shift": 0.016}, True, [None]),
        ({"shift": 0.09}, False, []),
        ({"shift": 0.11}, False, [None]),
    ],
)
def test_the_limits_of_a_deterministic_probe_and_row(fault, tall, expected):
    one = Candidate(fits(np.random.default_rng(1), **fault), None, tall, MARGIN)
    assert [each.row for each in judge_steady([one])] == expected


@pytest.mark.parametrize(
    ("fault", "fresh_seeds", "expected"),
    [
        ({}, 0, INCONCLUSIVE),  # Among 20,000 noisy rows some look far off.
        ({}, 64, AGREE),
        ({"row": 0.15}, 0, INCONCLUSIVE),
        ({"row": 0.15}, 16, DISAGREE),
        ({"shift": 0.03}, 16, DISAGREE),
    ],
)
def test_a_noisy_suspect_is_judged_on_fresh_seeds_alone(fault, fresh_seeds, expected):
    random = np.random.default_rng(1)
    candidates = [
        Candidate(
            fits(random, 0.02, **own),
            fits(random, 0.02, fresh_seeds, **own) if fresh_seeds else None,
            True,
            MARGIN,
        )
        for own in [fault, *[{}] * 99]
    ]
    found = list(judge_noisy(candidates, 0.01, TAIL))
    assert max((each.verdict for each in found), key=list(Verdict).index) is expected
    assert {each.probe for each in found if each.verdict is DISAGREE} <= {0}


def allotted(noise, budget):
    random = np.random.default_rng(1)
    probes = [fits(random, noise) for _ in range(30)]
    return allot([Spread(np.arange(30), probes, 0.5)], 30, 1.0, MARGIN, budget)


def test_the_margin_widens_only_as_far_as_it_must_and_never_past_half_the_noise():
    ample, tight, none = (allotted(0.06, budget) for budget in (10**6, 2000, 0))
    assert ample.margins == [MARGIN]
    assert MARGIN < tight.margins[0] < none.margins[0]
    assert tight.fits <= 2000 < ample.fits
    assert none.margins[0] == pytest.approx(0.03, abs=0.001)
    assert allotted(0.015, 0).margins == allotted(0.06, None).margins == [MARGIN]


@pytest.mark.parametrize(("shift", "least", "most"), [(0, 0.95, 1), (1, 0, 0.05)])
def test_the_allotted_seeds_pass_a_right_port_whose_rows_move_as_one(shift, least, most):
    random = np.random.default_rng(1)
    agreed = 0
    runs = 200
    for _ in range(runs):
        noises = 0.02 * random.lognormal(0, 0.5, 30)
        seeds = np.full(30, 2)
        for _ in range(3):
            probes = [
                Fits(*(random.normal(k * shift * MARGIN, each, (count, 1)) for k in (0, 1)), 0)
                for each, count in zip(noises, seeds, strict=True)
            ]
            spread = Spread(np.arange(30), probes, 0.5)
            seeds = allot([spread], 30, concentration([probes]), MARGIN, None).seeds
        agreed += Measurement.of(probes, MARGIN, 0.5).systematic_verdict(None, TAIL) is AGREE
    assert least <= agreed / runs <= most


@pytest.mark.parametrize(("ratio", "expected"), [(1, AGREE), (1.6, DISAGREE), (1 / 1.6, DISAGREE)])
def test_the_noise_ratio_is_decided_by_all_designs_where_one_is_too_few(ratio, expected):
    random = np.random.default_rng(1)
    designs = [
        [fits(random, level, 4, rows=1, python_noise=ratio * level) for _ in range(10)]
        for level in np.linspace(0.01, 0.1, 20)
    ]
    assert ratio_verdict(pooled_log_ratio(designs[:1], 1.0), TAIL) is INCONCLUSIVE
    assert ratio_verdict(pooled_log_ratio(designs, 1.0), TAIL) is expected


RANDOM = np.random.default_rng(1)
N = np.where(RANDOM.random(200) < 0.4, 100, RANDOM.integers(40, 600, 200))
P = RANDOM.integers(2, 17, 200)
BINARY = RANDOM.random(200) < 0.2


@pytest.mark.parametrize(
    ("failing", "words"),
    [
        (BINARY & (RANDOM.random(200) < 0.6), "with a binary column"),
        (N != 100, "when n is not 100"),
        (np.isin(P, [7, 8, 13, 14, 15]), "when p is 7, 8, 13 to 15"),
        (P >= 12, "when p is 12 or more"),
        (RANDOM.random(200) < 0.2, None),
        (RANDOM.random(200) < 0.95, None),
        (np.arange(200) == BINARY.argmax(), None),
    ],
)
def test_what_failures_share_is_named_only_if_chance_would_not_do(failing, words):
    traits = [["tied values", "a binary column"] if each else ["tied values"] for each in BINARY]
    found = shared_by(failing, traits, N, P, np.ones(200, bool))
    assert (found and found.words) == words


def test_the_advised_probes_decide_four_times_in_five():
    random = np.random.default_rng(1)
    decided = []

    def estimate(shifts):
        return Measurement.of(
            [Fits(np.zeros((2, 1)), np.full((2, 1), k), 0) for k in shifts], MARGIN, 0.5
        ).systematic

    for distance in np.linspace(0.5, 1.8, 300):
        shifts = distance * MARGIN * random.normal(size=3000)
        first = estimate(shifts[:30])
        if first.verdict(-math.inf, MARGIN**2, TAIL) is INCONCLUSIVE:
            size = size_to_decide(first, -math.inf, MARGIN**2, TAIL, 3000, may_be_nil=False)
            if size:
                verdict = estimate(shifts[:size]).verdict(-math.inf, MARGIN**2, TAIL)
                decided.append(verdict is not INCONCLUSIVE)
    assert len(decided) >= 50
    assert np.mean(decided) >= 0.8


@pytest.mark.parametrize(("shift", "spread"), [(0, 0.01), (0, 0.05), (0.02, 0.01), (0.003, 0.01)])
def test_the_advised_replicates_decide_four_times_in_five(shift, spread):
    random = np.random.default_rng(1)
    decided = []
    for _ in range(300):
        values = random.normal(shift, spread, 10_000)
        first = Estimate.of(values[:5])
        if first.verdict(-MARGIN, MARGIN, TAIL) is INCONCLUSIVE:
            size = size_to_decide(first, -MARGIN, MARGIN, TAIL, 10_000, may_be_nil=True)
            if size:
                verdict = Estimate.of(values[:size]).verdict(-MARGIN, MARGIN, TAIL)
                decided.append(verdict is not INCONCLUSIVE)
    assert len(decided) > 100
    assert np.mean(decided) >= 0.8


def test_no_size_is_promised_at_the_margin_itself():
    found = Estimate(MARGIN, MARGIN / 50, 29)
    assert size_to_decide(found, -MARGIN, MARGIN, TAIL, 10_000, may_be_nil=True) is None
