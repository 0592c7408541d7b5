from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestClassifier

from harness.commands.claims import forest_check
from harness.commands.claims.catalogue import CLAIMS
from harness.commands.claims.notebook import ENGINES
from harness.commands.claims.verdicts import judged
from harness.execution.progress import Progress
from harness.execution.runner import Runner
from harness.installation import REFERENCE
from harness.sides.recorded_r import RecordedR
from harness.storage.store import Store
from harness.study.cells import Cell
from harness.study.data import Simulation
from harness.study.methods import SizedMethod
from harness.study.models import Model
from python_impl import SklearnForest
from tests.running import summary_of
from tests.samples import noise

BY_ID = {claim.id: claim for claim in CLAIMS}


def lasso_in_r(p, replicate):
    cell = Cell(Model("glmnet"), Simulation(100, 50), SizedMethod("optimism", 50), p, replicate, 1)
    return RecordedR.read([REFERENCE / "recorded.zip"]).run([cell])[0].estimate


def test_a_quick_run_reaches_the_clear_verdicts(tmp_path):
    summary = summary_of(tmp_path, "claims", quick=True, replicates=3)
    claims = {claim["id"]: claim for claim in summary["claims"]}
    assert len(claims) >= 13
    rises = [lasso_in_r(455, replicate) - lasso_in_r(5, replicate) for replicate in (1, 2, 3)]
    of_p = claims["post-depends-on-p"]
    assert of_p["measured"] == pytest.approx(np.mean(rises))
    assert (of_p["low"], of_p["high"]) == pytest.approx(
        tuple(stats.ttest_1samp(rises, 0).confidence_interval(0.95))
    )
    assert {row["model"] for row in summary["map"]} == {"ranger", "glmnet", "gbm", "glm"}
    assert (claims["post-biased"]["verdict"], claims["post-unsound"]["verdict"]) == (
        "holds",
        "fails",
    )
    assert claims["notebook-anova"]["measured"] > 0.97
    bias = {
        row["validation"]: row["bias"]
        for row in summary["map"]
        if (row["model"], row["n"], row["p"], row["signal"]) == ("ranger", 150, 40, 0)
    }
    assert bias["optimism"] > 0.4
    assert abs(bias["repeated_cv"]) < 0.15


@pytest.mark.parametrize(
    ("name", "centre", "count", "verdict"),
    [
        ("notebook-pca", 0.66, 40, "holds"),
        ("notebook-pca", 0.63, 40, "inconclusive"),
        ("notebook-pca", 0.55, 40, "fails"),
        ("notebook-pca", 0.70, 4, "inconclusive"),
        ("control-632plus", 0.52, 40, "holds"),
        ("control-632plus", 0.55, 40, "inconclusive"),
        ("control-632plus", 0.40, 40, "fails"),
    ],
)
def test_the_rules(name, centre, count, verdict):
    assert judged(BY_ID[name], centre + 0.03 * (-1.0) ** np.arange(count))["verdict"] == verdict


@pytest.mark.parametrize(
    "setting",
    [
        {"max_depth": 3, "criterion": "entropy", "min_samples_leaf": 6},
        {"min_samples_split": 40, "min_samples_leaf": 3},
        {"max_depth": 2, "min_samples_leaf": 10},
    ],
)
def test_without_randomness_the_compiled_forest_grows_scikit_learns_tree(setting):
    x, y = noise(200, 4, signal=1)

    def trees(kind):
        """Where two splits tie, both forests choose at random, so there can be several trees."""
        forests = (
            kind(1, max_features=4, bootstrap=False, random_state=k, **setting) for k in range(20)
        )
        return {each.fit(x, y).predict_proba(x).round(9).tobytes() for each in forests}

    assert trees(SklearnForest) == trees(RandomForestClassifier)


@pytest.mark.parametrize(
    "setting",
    [
        {"max_features": 2, "min_samples_leaf": 5},
        {"max_features": 1, "min_samples_split": 10, "criterion": "entropy"},
    ],
)
def test_with_bootstrap_and_ties_it_is_the_same_model(setting):
    x, y = noise(60, 5, signal=1)
    x = np.c_[x[:, :2], x[:, 2:] > 1, np.zeros(60)]
    ours, theirs = (
        kind(3000, random_state=1, **setting).fit(x, y).predict_proba(x)
        for kind in (SklearnForest, RandomForestClassifier)
    )
    assert (
        np.sqrt(np.mean((ours - theirs) ** 2)) < 0.01
    )  # The margin; the trees' own noise is about 0.006.


def test_both_engines_search_alike():
    x, y = noise(100, 600, signal=3)
    ours, theirs = (engine.search(x, y, 4, 3, True, 5) for engine in ENGINES.values())
    assert ours.best_score == pytest.approx(theirs.best_score, abs=0.03)
    assert np.corrcoef(ours.predict(x), theirs.predict(x))[0, 1] > 0.9
    np.testing.assert_array_equal(*(engine.significant(x, y) for engine in ENGINES.values()))


@pytest.mark.parametrize(("trees", "noise_ratio"), [(20, 1.0), (5, 2.0)])
def test_the_forest_check_tells_a_forest_of_fewer_trees(monkeypatch, trees, noise_ratio):
    monkeypatch.setattr(forest_check, "PROBES", 8)
    monkeypatch.setattr(forest_check, "SEEDS", 12)
    monkeypatch.setattr(forest_check.ForestSide, "in_worker", False)
    monkeypatch.setattr(
        forest_check, "SklearnForest", lambda _, **rest: SklearnForest(trees, **rest)
    )
    runner = Runner(SimpleNamespace(workers=1), Store(), Progress(False))
    (row,) = forest_check.check_forests(runner, seed=1, settings=1)
    assert row["noise_ratio"] == pytest.approx(noise_ratio, rel=0.1)
    assert (row["verdict"] == "disagree") == (trees != 20)
