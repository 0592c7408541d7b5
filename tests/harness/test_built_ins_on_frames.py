"""The built-in models under --as-frame, and under caret with resamples that lack a class."""

import numpy as np
import pandas as pd
import pytest

import harness
from harness.sides.recorded_r import RecordedR
from python_impl import Glm
from tests.frames import real_frame
from tests.samples import noise

SMALL = {"resamples": 6, "replicates": 2, "probes": 2, "progress": False, "jobs": 1, "r": "live"}


@pytest.fixture
def births(r):
    x, y = real_frame(r, "birthwt")
    return x.assign(smoke=x["smoke"] == 1, low=y)


@pytest.mark.live_r
@pytest.mark.parametrize(
    ("model", "settings", "validation"),
    [
        ("ranger", {"num.trees": 20}, "optimism,caret:boot"),
        ("gbm", {"n.trees": 20}, "optimism,caret:boot"),
        ("glm", {}, "optimism"),
        ("rpart", {"minbucket": 3}, "optimism,caret:boot"),
    ],
)
def test_a_built_in_model_equals_r_on_factors(births, model, settings, validation):
    """One mother had six visits, so glm's resamples often lack that level, and are skipped."""
    result = harness.compare(
        model=model,
        set=settings,
        validation=validation,
        data=births,
        outcome="low",
        as_frame=True,
        **SMALL,
    )
    assert {each["exact"] for each in result.summary["comparisons"]} == {True}


@pytest.mark.live_r
def test_where_caret_stops_at_a_rare_level_the_users_column_is_named(births):
    study = {"data": births, "outcome": "low", "as_frame": True, "validation": "caret:boot"}
    with pytest.raises(harness.HarnessError, match="(?s)factor 'ftv' has new level.*skips those"):
        harness.compare(model="glm", **study, **SMALL)


@pytest.mark.live_r
def test_a_port_that_takes_levels_for_numbers_is_told_so(births):
    def port(x, y, new_x, seed):
        numbers = [frame.assign(race=frame["race"].cat.codes) for frame in (x, new_x)]
        return Glm().fit(numbers[0], y).predict_proba(numbers[1])[:, 1]

    study = {"data": births, "outcome": "low", "drop": "ftv", "as_frame": True}
    result = harness.compare(model="glm", port=port, **study, **SMALL | {"probes": 10})
    assert result.verdict == "disagree"
    assert "takes the levels of a factor for numbers" in str(result.summary)


@pytest.mark.parametrize(
    ("options", "odd", "words"),
    [
        ({"model": "glmnet"}, ["a", "b"], "glmnet takes no factors.*'odd'"),
        ({"model": "ranger"}, [1.5, np.nan], "no missing values.*'odd'"),
        ({"model": "glm"}, ["a", "a"], "one level.*'odd'"),
        ({"model": "glm", "port": "sklearn"}, ["a", "b"], "scikit-learn takes no factors"),
    ],
)
def test_what_a_built_in_model_does_not_take_is_refused_by_name(options, odd, words):
    x, y = noise(60, 1)
    frame = pd.DataFrame({"x": x[:, 0], "odd": np.repeat(odd, 30), "y": y})
    with pytest.raises(harness.HarnessError, match=words):
        harness.compare(data=frame, outcome="y", as_frame=True, **options)


@pytest.mark.live_r
@pytest.mark.parametrize("model", ["gbm", "ranger", "glm", "glmnet"])
def test_under_caret_a_resample_of_one_class_is_carets_to_deal_with(model, tmp_path):
    settings = {"gbm": {"n.trees": 10}, "ranger": {"num.trees": 10}}.get(model, {})
    study = {"n": 60, "events": 2, "p": 3, "validation": "caret:boot", "set": settings}
    result = harness.compare(
        model=model, record=tmp_path / "r.zip", **study, **SMALL | {"resamples": 12}
    )
    assert result.summary["comparisons"][0]["exact"] is True
    recorded = RecordedR.read([tmp_path / "r.zip"]).replies.values()
    assert any(reply.digest.endswith("unskipped") for reply in recorded)
