"""A guess is named only where it explains the difference better than its rivals."""

from dataclasses import replace

import pytest

from harness.commands.compare import plan
from harness.commands.compare.checks.evidence import Evidence
from harness.commands.compare.checks.prediction_check import check_predictions
from harness.commands.compare.explaining import guesses, rivals
from harness.commands.compare.explaining.culprits import culprits
from harness.commands.compare.options import CompareOptions
from harness.commands.compare.study import Study
from harness.installation import REFERENCE
from harness.learners.mistakes import scaled
from harness.sides.python_side import PythonSide
from harness.sides.recorded_r import RecordedR
from python_impl.learners.svm import support_vectors


class AlwaysScaled(PythonSide):
    def fitter(self, model):
        return scaled(super().fitter(replace(model, settings=(("scale", False),))))


@pytest.fixture(scope="module")
def experiments():
    study = Study.of(CompareOptions(model="svm", quick=True, p=5, longest=0))
    probes = list(plan.first_probes(study))
    r = RecordedR.read([REFERENCE / "quick.zip"])
    evidence = Evidence(study)
    for found in zip(probes, r.run(probes), AlwaysScaled().run(probes), strict=True):
        evidence.add(*found)
    check = check_predictions(evidence, study.models[0], 0.001)
    return guesses.experiments(check, culprits(check, study.margin).failing, study.margin)


@pytest.fixture
def guess_among(experiments, monkeypatch):
    def guessed(change):
        def changed(*arguments):
            return change([k for k in rivals.rivals(*arguments) if k.cause == "standardisation"])

        monkeypatch.setattr(guesses, "rivals", changed)
        return guesses.guess_by_experiment(AlwaysScaled(), experiments)

    return guessed


def test_the_true_cause_is_told_from_one_that_fits_the_worst_probes_as_well(guess_among):
    assert "one constant column makes e1071 scale none" in guess_among(list).text


def test_a_rival_whose_solver_gives_up_does_not_warn(guess_among, monkeypatch, recwarn):
    monkeypatch.setattr(support_vectors, "MOST_STEPS", 2)
    guess_among(list)
    assert recwarn.list == []


def test_a_cause_that_foretells_differences_which_the_port_lacks_is_not_named(guess_among):
    assert guess_among(lambda found: [k for k in found if "constant" not in k.words]) is None


def test_of_rivals_that_fit_alike_only_their_kind_is_named(guess_among):
    guess = guess_among(lambda found: [*found, *(replace(k, words="it is so") for k in found)])
    assert "differs from R in its standardisation, in one of several ways" in guess.text


def test_rivals_of_two_kinds_that_fit_alike_give_no_guess(guess_among):
    assert guess_among(lambda found: [*found, *(replace(k, cause="cost") for k in found)]) is None
