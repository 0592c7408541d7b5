import subprocess

import numpy as np
import pytest

import harness
from harness.installation import R_SCRIPTS, REFERENCE
from harness.learners import LEARNERS, PINNED
from harness.sides.live_r import LiveR, start_r
from harness.sides.python_side import PythonSide
from harness.sides.recorded_r import RecordedR
from harness.study.cells import Cell
from harness.study.data import Simulation
from harness.study.inputs import cell_inputs
from harness.study.methods import BY_NAME, SizedMethod
from harness.study.models import Model
from python_impl.validation.methods import METHODS
from tests.samples import TABLES

pytestmark = pytest.mark.live_r


def compare(**options):
    return harness.compare(r="live", jobs=1, progress=False, **options)


def test_the_pinned_versions_are_the_ones_installed():
    assert start_r([name for name in PINNED if name != "R"]).items() >= PINNED.items()


@pytest.mark.parametrize("model", LEARNERS)
def test_every_method_agrees_exactly(model):
    sizes = {
        "n": 30,
        "events": 9,
        "p": 4,
        "resamples": 3,
        "folds": 3,
        "repeats": 2,
        "replicates": 2,
        "probes": 2,
    }
    methods = list(BY_NAME if LEARNERS[model].in_caret else METHODS)
    result = compare(
        model=model,
        validation=methods,
        set=LEARNERS[model].for_few_rows,
        signal=1,
        seed=7,
        **sizes,
    )
    assert [(each["verdict"], each["exact"]) for each in result.summary["comparisons"]] == [
        ("agree", True)
    ] * len(methods)
    rounded = result.cells.pivot(
        index=["validation", "replicate"], columns="side", values="mleval_auc"
    )
    np.testing.assert_allclose(rounded["r"], rounded["python"], rtol=0, atol=1e-12)
    assert (
        0.5 < result.summary["comparisons"][0]["points"][0]["truth"] < 0.77
    )  # 0.76 is the best possible


def test_a_tuned_setting_pins_its_column_on_both_sides():
    result = compare(
        model="ranger,glmnet",
        validation="caret:boot",
        set={"mtry": 3, "num.trees": 20, "s": 0.03},
        p=6,
        resamples=3,
        replicates=2,
        probes=2,
    )
    assert [each["exact"] for each in result.summary["comparisons"]] == [True, True]


def test_resamples_that_lack_a_class_are_treated_alike_and_reported():
    result = compare(
        model="ranger,glmnet,glm",
        validation="optimism,632plus,cv",
        set={"num.trees": 10},
        n=12,
        events=2,
        p=3,
        folds=3,
        resamples=20,
        probes=2,
    )
    skipped = result.cells.pivot(
        index=["model", "validation", "replicate"], columns="side", values="skipped_resamples"
    )
    assert (skipped["r"] == skipped["python"]).all()
    assert all(
        each["exact"] and each["skipped_resamples"] > 0 for each in result.summary["comparisons"]
    )
    assert "left out on both sides" in repr(result)


def test_constant_predictions_are_no_agreement():
    result = compare(model="glmnet", set={"s": 10}, p=5, resamples=3, probes=3)
    assert result.verdict == "inconclusive"
    assert "constant throughout" in result.findings[0]


def test_a_noisy_learner_gets_more_replicates_and_seeds_unless_they_are_given():
    study = {
        "model": "gbm",
        "set": {"n.trees": 20},
        "validation": "apparent",
        "p": 5,
        "independent_seeds": True,
    }
    (adapted,) = compare(**study).summary["comparisons"]
    assert adapted["verdict"] == "agree"
    assert adapted["points"][0]["replicates"] > 5
    assert adapted["probes"][0]["seeds"] > 2
    fixed = compare(replicates=2, probes=2, **study)
    assert fixed.verdict == "inconclusive"
    assert fixed.summary["comparisons"][0]["points"][0]["replicates_needed"] > 2


def test_a_users_table_agrees_exactly():
    import pandas as pd

    x, y, _ = TABLES["rare events"]
    frame = pd.DataFrame(x).add_prefix("pixel").assign(digit=np.array(["other", "eight"])[y])
    result = compare(
        model=list(LEARNERS),
        set={"num.trees": 20},
        data=frame,
        outcome="digit",
        positive="eight",
        resamples=4,
        probes=3,
    )
    assert [each["exact"] for each in result.summary["comparisons"]] == [True] * len(LEARNERS)
    assert "positive class of 'digit' is 'eight'" in repr(result)


@pytest.mark.parametrize("validation", [name for name in BY_NAME if name != "apparent"])
def test_a_cell_can_be_rebuilt_in_plain_r(r, validation):
    cell = Cell(
        Model("glm"), Simulation(43, 11, 0.7), SizedMethod.of(validation, 6, 4, 2), 8, 3, -5
    )
    ours = cell_inputs([cell])
    theirs = r(
        "oracle_inputs",
        validation=validation,
        p=8,
        replicate=3,
        seed=-5,
        n=43,
        events=11,
        signal=0.7,
        resamples=6,
        folds=4,
        repeats=2,
    )
    for name, values in {
        "x": ours.x.ravel(),
        "y": ours.y,
        "rows": np.concatenate(ours.resamples) + 1,
        "seeds": ours.seeds,
    }.items():
        np.testing.assert_array_equal(values, theirs[name], err_msg=name)


def test_the_scripts_run_under_plain_rscript():
    printed = subprocess.check_output(
        ["Rscript", R_SCRIPTS / "run.R", "cell", "glmnet", "optimism", "55", "2"], text=True
    )
    cell = Cell(Model("glmnet"), Simulation(100, 50), SizedMethod("optimism", 50), 55, 2, 1)
    assert float(printed) == pytest.approx(PythonSide().run([cell])[0].estimate, abs=1e-12)


@pytest.mark.parametrize(
    ("model", "validation"),
    [("ranger", SizedMethod("optimism", 50)), ("gbm", SizedMethod("caret:optimism_boot", 25))],
)
def test_the_recording_holds_what_live_r_gives(model, validation):
    cell = Cell(Model(model), Simulation(100, 50), validation, 5, 4, 1)
    (recorded,) = RecordedR.read([REFERENCE / "recorded.zip"]).run([cell])
    (live,) = LiveR(start_r([model])).run([cell])
    assert (live.digest, live.estimate) == (recorded.digest, recorded.estimate)
    np.testing.assert_array_equal(live.aucs, recorded.aucs)
    np.testing.assert_array_equal(live.probabilities[:300], recorded.probabilities)
