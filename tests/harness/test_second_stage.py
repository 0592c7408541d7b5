"""A noisy R model and its ports. Both are a fixed curve plus noise, so that a fit costs nothing."""

import re

import numpy as np
import pytest
from scipy.special import expit

import harness
from python_impl import RRandom
from tests.running import run

pytestmark = pytest.mark.live_r
STUDY = {"p": 3, "validation": "apparent", "probes": 10, "jobs": 1, "progress": False}


@pytest.fixture
def compare(tmp_path):
    def compared(noise, shift=0.0, row=0.0, **options):
        (tmp_path / "m.R").write_text(
            "fit_predict <- function(x_train, y_train, x_test) "
            f"0.5 + 0.1 * sin(x_test[, 1]) + {noise} * sqrt(3) * runif(nrow(x_test), -1, 1)"
        )

        def port(x, y, new_x, seed):
            own = noise * np.sqrt(3) * np.random.default_rng(seed).uniform(-1, 1, len(new_x))
            own[-1] += row * (len(x) > 300)
            return 0.5 + 0.1 * np.sin(new_x[:, 0]) + own + shift

        return harness.compare(r_model=tmp_path / "m.R", port=port, **STUDY | options)

    return compared


def test_a_right_port_agrees_within_the_budget_at_a_margin_that_r_alone_set(compare):
    right = compare(0.1, budget=4000).summary
    (comparison,) = right["comparisons"]
    assert right["verdict"] == "agree"
    assert 0 < right["second_stage_fits"] <= 4000
    assert 0.01 < comparison["margin"] <= 0.05
    assert all(each["margin"] <= each["r_noise"] / 2 for each in comparison["probes"])
    assert f"margin of {comparison['margin']:g} (root mean square; widened" in right["statement"]
    wrong = compare(0.1, shift=2 * comparison["margin"], budget=4000)
    assert wrong.verdict == "disagree"


def test_a_curve_that_rs_noise_puts_out_of_reach_gets_a_wider_margin(compare):
    summary = compare(0.15, n=20, budget=3000).summary
    (point,) = summary["comparisons"][0]["points"]
    assert (summary["verdict"], point["margin"] > 0.01) == ("agree", True)
    assert f"{point['margin']:g} for the curve" in summary["statement"]


def test_a_given_margin_stays_and_nothing_is_spent_on_it_until_the_advice_is_followed(compare):
    first = compare(0.03, margin=0.01, budget=100)
    assert (first.verdict, first.summary["second_stage_fits"]) == ("inconclusive", 0)
    budget = int(re.search(r"--budget (\d+)", first.findings[0])[1])
    again = compare(0.03, margin=0.01, budget=budget).summary
    assert (again["verdict"], again["comparisons"][0]["margin"]) == ("agree", 0.01)


def test_one_row_of_a_random_learner_is_confirmed_on_fresh_seeds(compare):
    result = compare(0.01, row=0.1)
    assert result.verdict == "disagree"
    assert "over 16 fresh seeds" in " ".join(result.findings)


def test_a_run_ends_early_unless_it_records(compare, tmp_path):
    early = compare(0.03, shift=0.1).summary
    whole = compare(0.03, shift=0.1, record=tmp_path / "r.zip").summary
    assert (early["verdict"], whole["verdict"]) == ("disagree", "disagree")
    assert early["second_stage_fits"] == 0 < whole["second_stage_fits"]


def test_a_port_with_rs_stream_agrees_although_its_rows_move_as_one(tmp_path):
    (tmp_path / "m.R").write_text(
        "fit_predict <- function(x_train, y_train, x_test) plogis(x_test[, 1] + rnorm(1)^3)"
    )

    def port(x, y, new_x, seed):
        return expit(new_x[:, 0] + RRandom(seed).rnorm(1) ** 3)

    summary = harness.compare(r_model=tmp_path / "m.R", port=port, **STUDY).summary
    assert (summary["verdict"], summary["second_stage_fits"]) == ("agree", 0)


def test_the_time_is_foretold(tmp_path):
    options = {"model": "gbm", "validation": "apparent", "p": 5, "margin": 0.03}
    done = run(tmp_path, independent_seeds=True, quick=True, jobs=1, **options)
    assert "The second stage is expected to take about" in done.stderr
