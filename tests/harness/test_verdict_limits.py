"""Each limit of the verdicts, from just inside and just outside. The figures are spelt out."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from harness.study.replies import Reply
from harness.verdicts.curve import Point, band
from harness.verdicts.exact import Gap, exactness
from harness.verdicts.intervals import Estimate, Verdict, disagree_tail
from harness.verdicts.noise import noise_verdict, pooled_log_ratio, ratio_verdict
from harness.verdicts.one_design import design_verdict
from harness.verdicts.predictions import Fits, Measurement, Obstacle
from harness.verdicts.procedure import Trial, check_procedure
from harness.verdicts.seeds import Spread, allot, concentration, widened
from harness.verdicts.shared_traits import shared_by
from harness.verdicts.singles import Candidate, judge_noisy, judge_steady
from harness.verdicts.sizing import size_to_decide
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


@pytest.mark.parametrize("found", [Estimate(0, 0, 0), Estimate(math.nan, 0, 9)])
def test_an_estimate_that_says_nothing_has_an_endless_interval(found):
    assert found.interval() == (-math.inf, math.inf)


def test_the_band_around_a_curve_is_a_95_percent_interval():
    values = sample(0.7, 0.01)
    ends = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert band(np.append(values, math.nan)) == pytest.approx((0.7, *ends))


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
        (sample(-MORE * MARGIN, 0.0001, 20), INCONCLUSIVE, 40),
        (sample(2 * MARGIN, 0.0001, 20), DISAGREE, 20),
        (np.full(20, 1 / 64), INCONCLUSIVE, 20),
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


@pytest.mark.parametrize(("square", "verdict"), edges(MARGIN**2, 1e-5))
def test_one_design_takes_the_runs_tail_for_both_its_intervals(square, verdict):
    probes = [fits(np.zeros((2, 1)))] * 2
    for part in ("systematic", "python_variance"):
        assert (
            design_verdict(probes, measured(**{part: Estimate(square, 1e-5, 9)}), True, TAIL)
            is verdict
        )


@pytest.mark.parametrize(("r", "python"), [(0, 0.1), (0.1, 0)])
@pytest.mark.filterwarnings("error")
def test_a_side_without_noise_leaves_the_ratio_open(r, python):
    found = pooled_log_ratio([[Fits(r * SIGNS, python * SIGNS, 0)] * 30], 1.0)
    assert ratio_verdict(found, TAIL) is INCONCLUSIVE


def test_a_negative_square_is_no_distance():
    found = [measured(systematic=Estimate(square, 0, 9)).distance for square in (-0.04, 0.04)]
    assert found == [0, 0.2]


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
    assert (found.difference, found.limit) == pytest.approx((mean, 0.05))


@pytest.mark.parametrize(
    ("gaps", "rows"), [([-0.051, -0.051], [0]), ([-0.051, 0.051], [0]), ([0.3, 0.049], [])]
)
def test_against_a_steady_r_a_row_must_be_off_with_both_of_the_ports_seeds(gaps, rows):
    found = judge_steady([Candidate(with_one_row(gaps), None, True, MARGIN)])
    assert [each.row for each in found] == rows


def test_the_worst_row_of_each_of_the_worst_probes_is_the_suspect():
    sizes = [0.026, -0.04, 0.03, -0.035, 0.028, 0.045]
    gaps = [
        np.roll(with_one_row([size] * 2).gaps, row, axis=1) for row, size in enumerate(sizes, 1)
    ]
    found = list(judge_noisy([Candidate(fits(k), None, True, MARGIN) for k in gaps], 1.0, TAIL))
    assert [(each.probe, each.row) for each in found] == [(k, k + 1) for k in (5, 1, 3, 2, 4)]
    assert (found[1].difference, found[1].limit) == (0.04, 0.05)


def test_two_fresh_seeds_cannot_clear_a_probe():
    (found,) = suspects(fits(np.full((2, 1), 0.2)), fits(np.zeros((2, 1))), tall=False)
    assert (found.verdict, found.limit) == (INCONCLUSIVE, 0.1)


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
    assert (found.verdict, found.limit) == (verdict, 0.1)


def test_a_margin_widens_to_what_is_wanted_and_at_most_to_half_the_noise():
    assert [widened(MARGIN, 0.03, noise) for noise in (0.01, 0.05, 0.1)] == [MARGIN, 0.025, 0.03]


@pytest.mark.parametrize(
    ("moves", "together"), [([1, 3], 0.64), ([0, 0, 0, 1], 1), ([1], 1), ([0, 0], 1)]
)
@pytest.mark.filterwarnings("error")
def test_rows_are_taken_to_move_as_one_unless_the_probes_show_otherwise(moves, together):
    probes = [Fits(np.array([[0.0], [each]]), np.zeros((2, 1)), 0) for each in moves]
    assert concentration([probes]) == pytest.approx(together)


def test_each_probes_seeds_leave_a_right_port_four_standard_errors_to_spare():
    probes = [Fits(np.array([[0.0], [k]]), np.zeros((2, 1)), 0) for k in np.linspace(0.01, 0.3, 36)]
    own = np.array([each.r_variance for each in probes])
    weighed = (own + 4 * own.mean()) / 5  # One degree of freedom against the group's four.
    errors_to_the_limit = Estimate(0, 1, 35, feared_skew=1).interval()[1] + 4
    counts = np.arange(2, 2000, 2)
    errors = np.outer(weighed, np.sqrt(8 / (counts * (counts - 1)) / 36))
    least = counts[(errors_to_the_limit * errors <= MARGIN**2).argmax(axis=1)]
    found = allot([Spread(np.arange(36), probes, 0.5)], 36, 1.0, MARGIN, None)
    assert found.seeds.tolist() == least.tolist()


@pytest.mark.parametrize(
    ("inside", "outside", "is_named"),
    [
        ((4, 14), (0, 122), True),  # by chance, 0.73 times in 10,000
        ((4, 16), (0, 120), False),  # 1.3 times
        ((27, 30), (3, 100), True),  # Nine failures in ten have it.
        ((26, 30), (3, 100), False),
        ((80, 100), (2, 20), True),  # Failing is eight times as common with it.
        ((79, 100), (2, 20), False),
        ((40, 40), (0, 8), True),  # Eight probes lack it.
        ((40, 40), (0, 7), False),
    ],
)
def test_when_a_trait_is_named(inside, outside, is_named):
    """Each pair has the probes that fail, and all probes."""
    failing = np.concatenate([np.arange(count) < failed for failed, count in (inside, outside)])
    traits = [["ties"]] * inside[1] + [[]] * outside[1]
    sizes = np.ones(len(failing), int)
    assert bool(shared_by(failing, traits, sizes, sizes, sizes == 1)) is is_named


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("mean", "may_be_nil", "is_nil"),
    [
        (LESS * 2.262, True, True),
        (MORE * 2.262, True, False),
        (2, False, False),
        (6.5, True, False),
    ],
)
def test_the_advised_size_is_within_a_tenth_of_the_least_that_decides(
    sign, mean, may_be_nil, is_nil
):
    """In standard errors, with limits at 4. Up to 2.262, a mean of ten is within its noise."""
    sizes = np.arange(20, 10_000)
    errors = math.sqrt(10 * 9 / stats.chi2.ppf(0.1, 9)) / np.sqrt(sizes)
    luck = stats.t.isf(0.1, 9)
    highest = mean * 10 / sizes + stats.t.isf(0.025, sizes - 1) * errors if is_nil else mean + luck
    agrees = highest + stats.t.isf(0.05, sizes - 1) * errors < 4
    disagrees = mean - luck - stats.t.isf(TAIL, sizes - 1) * errors > 4
    least = sizes[agrees | disagrees][0]
    found = size_to_decide(Estimate(sign * mean, 1, 9), -4, 4, TAIL, 10_000, may_be_nil)
    assert least <= found <= math.ceil(1.1 * least)


@pytest.mark.parametrize(("times", "is_equal"), [(LESS, True), (MORE, False)])
def test_exact_means_to_1e_9(times, is_equal):
    apart = times * 1e-9
    assert exactness([Gap("a cell", apart, 0, False)], None).exact is is_equal
    assert exactness([Gap("a cell", 0, apart, False)], None).exact is is_equal
    trial = Trial(Reply("", estimate=0.7, rounded=0.71), 0.7 - apart)
    assert check_procedure(METHODS["cv"], [trial]).verdict is (AGREE if is_equal else DISAGREE)


def test_the_exact_check_names_the_probability_before_a_larger_auc():
    gaps = [Gap("one", 0, 0.5, False), Gap("another", 0.001, 0.002, False)]
    found = exactness([*gaps, Gap("where R warned", 0.3, 0, True)], None)
    assert found.reason.endswith("in another, a probability differs by 0.001.")
    assert found.probability_difference == 0.3


@pytest.mark.parametrize(
    ("python", "gap"),
    [([0.2, 0.5], 0.1), ([0.2, 0.3], 0.1), ([0.2, math.nan], math.inf), ([0.2], math.inf)],
)
def test_a_gap_has_no_sign_and_is_endless_where_a_number_is_missing(python, gap):
    replies = (Reply("", probabilities=np.array(each)) for each in ([0.2, 0.4], python))
    assert Gap.between("a cell", *replies).size == pytest.approx(gap)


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


@pytest.mark.parametrize(
    ("method", "aucs", "slack"),
    [
        ("apparent", [0.625], 0.01),
        ("optimism", [0.625, 0.9, 0.7], 0.01),
        ("optimism", [0.7, 0.9, 0.9, 0.625, 0.7], 0.005),
        ("632", [0.7, 0.625, 0.7], 0.005),
    ],
)
@pytest.mark.parametrize(("times", "verdict"), [(LESS, AGREE), (MORE, DISAGREE)])
def test_a_half_counts_for_its_share_of_the_estimate(method, aucs, slack, times, verdict):
    r = Reply("", estimate=0.5, rounded=0.66, aucs=np.array(aucs))
    assert check_procedure(METHODS[method], [Trial(r, 0.66 + times * slack)]).verdict is verdict


def trials(*gaps, **having):
    """`having` gives the number of the first data sets that have each trait."""
    r = Reply("", estimate=0.7, rounded=0.71)
    return [
        Trial(r, 0.7 + gap, [name for name, count in having.items() if number < count])
        for number, gap in enumerate(gaps)
    ]


@pytest.mark.parametrize("gaps", [(0, 0.1), (0, 0.01)], ids=["one wrong", "one rounded"])
def test_a_procedure_must_be_right_in_the_same_way_on_every_data_set(gaps):
    assert check_procedure(METHODS["cv"], trials(*gaps)).verdict is DISAGREE


@pytest.mark.parametrize(
    ("passing", "having", "ending"),
    [
        (6, {"ties": 4, "folds": 7, "rare": 1}, "only with ties."),
        (6, {"ties": 5}, "equal to 1e-9."),
        (3, {"ties": 4}, "equal to 1e-9."),
    ],
)
def test_a_procedures_finding_has_the_worst_data_set_and_a_telling_trait(passing, having, ending):
    found = check_procedure(METHODS["cv"], trials(-0.2, 0.1, *[0] * passing, **having)).finding
    assert "gives 0.500000 where R gives 0.700000" in found
    assert found.endswith(ending)
