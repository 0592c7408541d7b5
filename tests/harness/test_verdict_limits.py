"""Each limit of the verdicts, from just inside and just outside. The figures are spelt out."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from harness.study.replies import Reply
from harness.verdicts.curve import Point
from harness.verdicts.exact import Gap, exactness
from harness.verdicts.intervals import Estimate, Verdict, disagree_tail
from harness.verdicts.noise import noise_verdict, ratio_verdict
from harness.verdicts.one_design import design_verdict
from harness.verdicts.predictions import Fits, Measurement, Obstacle
from harness.verdicts.procedure import Trial, check_procedure
from harness.verdicts.seeds import Spread, allot, widened
from harness.verdicts.singles import Candidate, judge_noisy
from python_impl.validation.methods import METHODS
from tests.limits import LESS, MARGIN, MORE, SIGNS, TAIL, edges, sample

AGREE, INCONCLUSIVE, DISAGREE = Verdict


def point(differences, first_stage=10):
    return Point(np.zeros(len(differences)), differences, first_stage)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("mean", "verdict"), edges(MARGIN, 0.001))
def test_agree_takes_a_90_percent_interval_and_disagree_the_runs_tail(sign, mean, verdict):
    assert Estimate(sign * mean, 0.001, 9).verdict(-MARGIN, MARGIN, TAIL) is verdict
    assert point(sample(sign * mean, 0.001)).verdict(MARGIN, TAIL) is verdict


def test_a_runs_intervals_share_five_percent_over_both_tails():
    assert [disagree_tail(count) for count in (0, 1, 25)] == pytest.approx([0.025, 0.025, 0.001])


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("beyond", "verdict"),
    [(-1.1e-6, AGREE), (-0.9e-6, INCONCLUSIVE), (0.9e-6, INCONCLUSIVE), (1.1e-6, DISAGREE)],
)
def test_a_bound_within_rounding_of_its_limit_decides_nothing(sign, beyond, verdict):
    found = Estimate(sign * MARGIN * (1 + beyond), 0, 9)
    assert found.verdict(-MARGIN, MARGIN, TAIL) is verdict


def test_skew_moves_both_ends_up():
    t = stats.t.isf(0.05, 29)
    low, high = Estimate(0, 1, 29, skew=0.3, feared_skew=0.6).interval()
    assert high == pytest.approx(t + 0.6 * (2 * t**2 + 1) / 6)
    assert -low + 0.3 * low**2 / 3 - 0.3**2 * low**3 / 27 + 0.3 / 6 == pytest.approx(t)


def test_squared_differences_are_feared_to_have_a_skewness_of_6():
    probes = [Fits(np.zeros((2, 1)), np.full((2, 1), each), 0) for each in [0, 0, 0, 0.02]]
    found = Measurement.of(probes, MARGIN, 0.5).systematic
    assert (found.skew, found.feared_skew) == pytest.approx((stats.skew([0, 0, 0, 1]) / 2, 6 / 2))


@pytest.mark.parametrize(("size", "df"), [(19, 4), (20, 19)])
def test_the_first_stages_spread_holds_until_20_replicates(size, df):
    found = point(np.append(sample(0, 0.01, 5), np.zeros(size - 5)), first_stage=5).difference
    assert found.df == df
    assert found.error == pytest.approx(0.01 * math.sqrt(5 * 4 / df / size))


@pytest.mark.parametrize(("points", "tail"), [(1, 0.001), (10, 0.001), (40, 0.00025)])
def test_a_run_leaves_a_right_port_undecided_two_times_in_100(points, tail):
    assert Point.reach(points, 9) == pytest.approx(stats.t.isf([0.05, tail], 9).sum())


def replicates(error, size):
    """How many it takes for the margin to span both t quantiles, at the spread of such a sample."""
    return math.ceil(size * (stats.t.isf([0.05, 0.001], size - 1).sum() * error / MARGIN) ** 2)


@pytest.mark.parametrize(
    ("differences", "verdict", "wanted"),
    [
        (sample(0, 0.01, 5), INCONCLUSIVE, 20),
        (sample(0, 0.0007, 5), AGREE, 5),
        (sample(0, 0.01, 20), INCONCLUSIVE, replicates(0.01, 20)),
        (np.append(sample(0, 0.002, 5), np.zeros(5)), INCONCLUSIVE, replicates(0.002, 5)),
        (sample(LESS * MARGIN, 0.0001, 20), INCONCLUSIVE, 20),
        (sample(MORE * MARGIN, 0.0001, 20), INCONCLUSIVE, 40),
    ],
)
def test_only_the_spread_adds_replicates_within_the_margin(differences, verdict, wanted):
    assert point(differences, 5).replicates_wanted(MARGIN, 1, verdict) == wanted


def measured(r_noise=0.0, python_noise=0.0, **parts):
    exactly = [Estimate(each**2, 0, 9) for each in (0, r_noise, python_noise)]
    return replace(Measurement(MARGIN, *exactly), **parts)


def one_design(r_noise, python_noise):
    probes = [Fits(r_noise * SIGNS, -python_noise * SIGNS, 0)] * 30
    return design_verdict(probes, Measurement.of(probes, MARGIN, 0.5), False, TAIL)


@pytest.mark.parametrize(("square", "verdict"), edges(MARGIN**2, 1e-5))
def test_the_systematic_difference_and_a_ports_own_noise_are_held_to_the_margin(square, verdict):
    found = Estimate(square, 1e-5, 9)
    assert measured(systematic=found).systematic_verdict(None, TAIL) is verdict
    assert noise_verdict([], measured(python_variance=found), True, 1.0, TAIL) is verdict


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("log", "verdict"), edges(math.log(1.25), 0.02))
def test_the_noises_may_differ_by_a_factor_of_one_and_a_quarter(sign, log, verdict):
    found = Estimate(sign * log, 0.02, 9)
    assert ratio_verdict(found, TAIL) is verdict


@pytest.mark.parametrize(("times", "verdict"), [(LESS, AGREE), (MORE, DISAGREE)])
def test_noise_below_a_tenth_of_the_margin_has_no_ratio(times, verdict):
    assert one_design(1e-4, times * MARGIN / 10) is verdict


@pytest.mark.parametrize(
    ("r_noise", "python_noise", "obstacle"),
    [
        (MORE * MARGIN / 10, LESS * 1e-9, Obstacle.PORT_IGNORES_SEED),
        (MORE * MARGIN / 10, MORE * 1e-9, None),
        (LESS * MARGIN / 10, 0, None),
        (LESS * 1e-9, MORE * MARGIN, Obstacle.R_IGNORES_SEED),
        (MORE * 1e-9, MORE * MARGIN, None),
        (0, LESS * MARGIN, None),
    ],
)
def test_when_a_side_ignores_its_seed(r_noise, python_noise, obstacle):
    found = measured(r_noise, python_noise)
    assert found.obstacle(False) is obstacle
    if obstacle:
        assert one_design(r_noise, python_noise) is INCONCLUSIVE


@pytest.mark.parametrize(("square", "verdict"), edges(MARGIN**2 + (1.25 * 0.02) ** 2, 1e-5))
def test_frozen_noise_is_allowed_for_and_never_agrees(square, verdict):
    found = measured(0.02, systematic=Estimate(square, 1e-5, 9))
    expected = DISAGREE if verdict is DISAGREE else INCONCLUSIVE
    assert found.systematic_verdict(Obstacle.PORT_IGNORES_SEED, TAIL) is expected


def fits(gaps):
    return Fits(np.zeros(np.shape(gaps)), np.array(gaps, float), 0)


def with_one_row(gaps):
    return fits(np.column_stack([gaps, np.zeros((len(gaps), 99))]))


def suspects(first, fresh=None, count=1, tall=True):
    return list(judge_noisy([Candidate(first, fresh, tall, MARGIN)] * count, 1.0, TAIL))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("mean", "verdict"), edges(5 * MARGIN, 0.001))
def test_a_suspect_row_is_held_to_five_margins(sign, mean, verdict):
    (found,) = suspects(with_one_row([0.03, 0.03]), with_one_row(sample(sign * mean, 0.001)))
    assert (found.row, found.verdict) == (0, verdict)


@pytest.mark.parametrize(("times", "verdicts"), [(LESS, []), (MORE, [INCONCLUSIVE])])
def test_suspicion_starts_at_half_a_limit_and_stands_without_fresh_seeds(times, verdicts):
    row = suspects(with_one_row([times * 2.5 * MARGIN] * 2))
    probe = suspects(fits(np.full((2, 1), times * 1.5 * MARGIN / math.sqrt(2))))
    assert [each.verdict for each in row] == [each.verdict for each in probe] == verdicts


def test_six_probes_and_five_rows_are_tried_again():
    found = suspects(fits(np.full((2, 1), 0.1)), count=20)
    assert [each.row for each in found] == [None] * 6 + [0] * 5


@pytest.mark.parametrize(
    ("square", "verdict"),
    [(LESS * 0.01, AGREE), (MORE * 0.01, INCONCLUSIVE), *edges(0.01, 0.001)[2:]],
)
def test_a_suspect_probe_is_in_doubt_while_fresh_seeds_put_it_beyond_its_limit(square, verdict):
    """Ten seeds' gaps, moved until their mean product has that value and an error of 0.001."""
    gaps = sample(0.1, 0.005)
    for _ in range(8):
        left_out = [fits(np.delete(gaps, k)[:, None]).systematic for k in range(10)]
        error = stats.sem(gaps) * 0.001 / (3 * np.std(left_out))
        gaps = sample(math.sqrt(square + error**2), error)
    (found,) = suspects(fits(np.full((2, 1), 0.1)), fits(gaps[:, None]), tall=False)
    assert found.verdict is verdict


def test_a_margin_widens_to_what_is_wanted_and_at_most_to_half_the_noise():
    assert [widened(MARGIN, 0.03, noise) for noise in (0.01, 0.05, 0.1)] == [MARGIN, 0.025, 0.03]


def test_the_seeds_leave_a_right_port_four_standard_errors_to_spare():
    noisy = Fits(np.array([[0.45], [0.55]]), np.zeros((2, 1)), 0)
    spread = Spread(np.arange(36), [noisy] * 36, 0.5)
    (seeds,) = set(allot([spread], 36, 1.0, MARGIN, None).seeds)

    def passes(count):
        error = noisy.r_variance * math.sqrt(8 / (count * (count - 1)) / 36)
        return Estimate(4 * error, error, 35, feared_skew=1).inside(-math.inf, MARGIN**2)

    assert (passes(seeds - 2), passes(seeds)) == (False, True)


@pytest.mark.parametrize(("times", "is_equal"), [(LESS, True), (MORE, False)])
def test_exact_means_to_1e_9(times, is_equal):
    apart = times * 1e-9
    assert exactness([Gap("a cell", apart, 0, False)], None).exact is is_equal
    assert exactness([Gap("a cell", 0, apart, False)], None).exact is is_equal
    trial = Trial(Reply("", estimate=0.7, rounded=0.71), 0.7 - apart)
    assert check_procedure(METHODS["cv"], [trial]).verdict is (AGREE if is_equal else DISAGREE)


def test_the_exact_check_names_the_probability_before_a_larger_auc():
    gaps = [Gap("one", 0, 0.5, False), Gap("another", 0.001, 0.002, False)]
    assert exactness(gaps, None).reason.endswith("in another, a probability differs by 0.001.")


@pytest.mark.parametrize(
    ("aucs", "estimate", "verdict"),
    [
        ([0.625, 0.7], 0.665, AGREE),
        ([0.625, 0.7], 0.6651, DISAGREE),
        ([0.624, 0.7], 0.6601, DISAGREE),
        ([0.625, 0.7], math.nan, DISAGREE),
    ],
)
def test_a_procedure_may_round_only_a_half_the_other_way(aucs, estimate, verdict):
    trial = Trial(Reply("", estimate=np.mean(aucs), rounded=0.66, aucs=np.array(aucs)), estimate)
    assert check_procedure(METHODS["cv"], [trial]).verdict is verdict
