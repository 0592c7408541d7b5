"""How compare's checks put the verdicts together, on made-up evidence."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from harness.commands.compare.checks.curve_check import check_point
from harness.commands.compare.checks.prediction_check import check_predictions
from harness.commands.compare.checks.probe_groups import groups, sift
from harness.commands.compare.checks.tried import Facts, SetAside, Tried, tried
from harness.commands.compare.options import CompareOptions
from harness.commands.compare.study import Study
from harness.study.models import Model
from harness.study.probes.designs import ANY_WIDTH, FRESH_ROUND, Design, Probe, Varied
from harness.study.probes.traits import Traits
from harness.study.replies import Reply
from harness.verdicts.curve import Point
from harness.verdicts.intervals import Verdict
from harness.verdicts.predictions import Fits, Obstacle
from tests.limits import LESS, MARGIN, MORE, SIGNS, TAIL, edges, sample

AGREE, INCONCLUSIVE, DISAGREE = Verdict
STUDY = Study.of(CompareOptions(model="ranger", p=5))
FIXED = replace(STUDY, may_widen=False)
VARIED = Design("varied data", Varied(), ANY_WIDTH)
TRUTH = np.linspace(0.3, 0.7, 40)


def probe(number, r=0.0, python=0.0, trait=None, design=VARIED, **more):
    """`r` and `python` are added to the true probabilities."""
    traits = Traits(100, 5, 50, True, {trait: None} if trait else {})
    facts = Facts(traits, np.ones(40, bool), np.arange(40), "")
    fits = Fits(*(np.broadcast_to(TRUTH + each, (4, 40)) for each in (r, python)), 0)
    found = Tried(Probe(Model("ranger"), design, number, 1), facts, fits, None, False, False, 0, 0)
    return replace(found, **more)


def probes(count=30, start=0, **alike):
    return [probe(start + number, **alike) for number in range(count)]


def failed(count):
    return [SetAside(each.probe, each.facts, "R stopped") for each in probes(count, start=500)]


def checked(found, study=FIXED, model="ranger"):
    evidence = SimpleNamespace(study=study, probes=lambda _: found)
    return check_predictions(evidence, Model(model), TAIL)


@pytest.mark.parametrize(("times", "verdict"), [(LESS, AGREE), (MORE, DISAGREE)])
def test_a_design_a_trait_a_probe_and_a_row_each_have_their_limit(times, verdict):
    shift = times * MARGIN
    row = 5 * shift * (np.arange(40) == 7)
    assert checked(probes(python=shift)).verdict is verdict
    assert checked(probes(90) + probes(10, 90, python=shift, trait="ties")).verdict is verdict
    assert checked([*probes(), probe(30, python=1.5 * shift)]).verdict is verdict
    assert checked([*probes(), probe(30, python=row)]).verdict is verdict
    assert checked(probes(python=shift * SIGNS), model="glm").verdict is verdict


def test_a_trait_of_fewer_than_ten_probes_is_no_group():
    found = groups(sift(probes(90) + probes(9, 90, trait="ties"), MARGIN))
    assert [each.name for each in found] == ["varied data"]


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        (probes(10) + failed(30), AGREE),
        (probes(10) + failed(31), INCONCLUSIVE),
        (failed(3), INCONCLUSIVE),
        (probes(design=Design("the study's data", STUDY.data, 5)), INCONCLUSIVE),
        (probes(r=0.5 - TRUTH, python=0.5 - TRUTH), INCONCLUSIVE),
        ([*probes(), probe(30, python=math.nan)], DISAGREE),
    ],
    ids=["a quarter left", "fewer", "none", "none that vary", "constant", "a NaN"],
)
def test_what_is_left_must_be_enough_to_agree(found, verdict):
    assert checked(found).verdict is verdict


@pytest.mark.parametrize(
    ("count", "wobble", "noise", "set_aside"),
    [(3, MORE, 0, 3), (3, LESS, 0, 0), (4, MORE, 0, 0), (3, MORE, 0.001, 0)],
)
def test_at_most_a_tenth_of_a_steady_models_probes_are_excused(count, wobble, noise, set_aside):
    wobbly = probes(count, 100, r=noise * SIGNS, wobble=wobble * MARGIN)
    assert sift(probes(30 - count) + wobbly, MARGIN).set_aside == set_aside


@pytest.mark.parametrize(("times", "usable"), [(LESS, 30), (MORE, 0)])
def test_separated_probes_count_only_if_the_port_follows_r_on_all(times, usable):
    found = [*probes(29, separated=True), probe(29, python=times * MARGIN, separated=True)]
    assert len(sift(found, MARGIN).usable) == usable


@pytest.mark.parametrize(("times", "is_past"), [(LESS, False), (MORE, True)])
def test_noise_and_drift_count_from_a_tenth_of_the_margin(times, is_past):
    tenth = times * MARGIN / 10
    drifting = checked(probes(r=0.01 * SIGNS, python=0.01 * SIGNS, drift=tenth))
    assert drifting.obstacle is (Obstacle.PORT_DRIFTS if is_past else None)
    assert drifting.verdict is (INCONCLUSIVE if is_past else AGREE)
    frozen = checked(probes(r=tenth * SIGNS))
    assert frozen.obstacle is (Obstacle.PORT_IGNORES_SEED if is_past else None)
    (part,) = checked(probes(r=tenth * SIGNS, python=-tenth / 10 * SIGNS)).judged
    assert (part.noisy, part.noise) == (is_past, DISAGREE if is_past else AGREE)
    opposed = checked(probes(r=tenth / 2 * SIGNS, python=-tenth / 2 * SIGNS))
    assert (opposed.log_ratio is not None) == is_past


@pytest.mark.parametrize(("log", "verdict"), edges(math.log(1.25), math.sqrt(1 / 90), df=29))
def test_one_design_can_only_show_that_the_noise_differs(log, verdict):
    """The error is that of thirty equal probes of three degrees of freedom."""
    check = checked(probes(r=0.002 * SIGNS, python=-0.002 * math.exp(log) * SIGNS))
    assert check.noise is verdict
    assert check.judged[0].noise is (DISAGREE if verdict is DISAGREE else AGREE)


def test_a_margin_widens_when_it_would_take_more_than_a_third_of_the_budget():
    found = probes(r=0.05 * SIGNS, python=-0.05 * SIGNS)
    needed = checked(found).allotment.fits
    ample, short = (checked(found, replace(STUDY, budget=3 * needed + k)) for k in (3, -3))
    assert [each.judged[0].margin for each in (ample, short)] == [MARGIN, 0.011]


def test_fresh_rounds_are_kept_apart():
    one = probe(1)
    rounds = {
        number: (Reply("", probabilities=np.full(80, value)),) * 2
        for number, value in [(1, 0.1), (2, 0.1), (FRESH_ROUND, 0.9)]
    }
    found = tried(one.probe, one.facts, rounds)
    assert (found.fits.r[:, 0].tolist(), found.fresh.r[:, 0].tolist()) == ([0.1] * 4, [0.9] * 2)


def judged(differences, study=FIXED, r_noise=None, fragile=False):
    r = np.zeros(len(differences))
    point = Point(r, differences, 10, None if r_noise is None else r + r_noise * math.sqrt(2))
    pair = SimpleNamespace(r=Reply("", fragile=fragile))
    evidence = SimpleNamespace(study=study, point=lambda *_: point, pairs=lambda *_: [pair])
    return check_point(evidence, *study.models, *study.validations, 5, False, TAIL)


@pytest.mark.parametrize(("mean", "verdict"), edges(MARGIN, 0.001))
def test_a_warning_of_r_turns_a_points_disagree_into_inconclusive(mean, verdict):
    differences = sample(mean, 0.001)
    assert judged(differences).verdict is verdict
    assert judged(differences, fragile=True).verdict is (
        AGREE if verdict is AGREE else INCONCLUSIVE
    )
    assert judged(np.append(differences, math.nan), fragile=True).verdict is DISAGREE


@pytest.mark.parametrize(("budget", "replicates"), [(2 * 51 * 400, 400), (10**7, 1000)])
def test_a_points_margin_follows_from_rs_noise_and_half_the_budget(budget, replicates):
    study = replace(STUDY, budget=budget)
    error = 1.3 * 0.2 * math.sqrt(2 / replicates)
    wanted = stats.t.isf([0.05, 0.001], 100).sum() * error
    assert 0 <= judged(sample(0, 0.001), study, r_noise=0.2).margin - wanted < 0.001
    unmeasured = judged(sample(0, 0.1), study)
    assert (unmeasured.margin, unmeasured.awaits_r_noise) == (MARGIN, True)
