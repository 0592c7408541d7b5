import numpy as np
import pandas as pd
import pytest

from python_impl import RRandom, model_matrix
from python_impl.rbase.factors import alphabetical
from tests.frames import REAL, random_frame, real_frame, to_r


def assert_equals_r(r, frame, intercept=True):
    theirs = r("oracle_design", x=to_r(frame), intercept=intercept)
    ours = model_matrix(frame, intercept)
    assert list(ours) == theirs["names"]
    assert ours.to_numpy().ravel().tolist() == theirs["values"].tolist()


@pytest.mark.live_r
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("seed", range(1, 13))
def test_equals_r_on_generated_frames(r, seed, intercept):
    kinds = ["number", "logical", "text", "factor", "ordered"]
    assert_equals_r(r, random_frame(seed, 25, kinds)[0], intercept)


@pytest.mark.live_r
@pytest.mark.parametrize("name", REAL)
def test_equals_r_on_real_tables(r, name):
    assert_equals_r(r, real_frame(r, name)[0])


@pytest.mark.live_r
def test_polynomials_equal_rs_for_every_number_of_levels(r):
    for count in range(2, 96):
        assert_equals_r(r, pd.DataFrame({"a": pd.Categorical(range(count), ordered=True)}))


@pytest.mark.live_r
def test_text_sorts_as_in_r(r):
    characters = list("abzABZ019 _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$éÉèüÜoøößµλβ≥≤±°")
    draws = RRandom(1)
    labels = ["".join(draws.sample(characters, 1 + k % 3, replace=True)) for k in range(3000)]
    assert alphabetical(labels) == r("oracle_levels", labels=labels)


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ([1.0, np.nan], "missing values"),
        (["x", "x"], "one level"),
        (pd.to_datetime(["2020-01-01", "2020-01-02"]), "neither numbers nor levels"),
    ],
)
def test_what_cannot_be_coded_is_refused_by_name(column, words):
    with pytest.raises(ValueError, match=f"'odd'.*{words}"):
        model_matrix(pd.DataFrame({"odd": column}))
