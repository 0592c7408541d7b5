import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from python_impl import Glmnet
from tests.samples import TABLES, in_r_names, noise, small_tables

# The contract. Sums run in another order than glmnet's, which leaves about 1e-14.
TOLERANCE = 1e-9


def assert_equals_r(r, table, s, **settings):
    x, y, new_x = table
    theirs = r("oracle_glmnet", x=x, y=y, new_x=new_x, s=s, settings=in_r_names(settings))
    ours = Glmnet(s=s, **settings).fit(x, y)
    np.testing.assert_allclose(
        ours.predict_proba(new_x)[:, 1], theirs["probability"], rtol=0, atol=TOLERANCE
    )
    return ours, theirs


@pytest.mark.live_r
@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"alpha": 0.3},
        {"alpha": 0.0},
        {"nlambda": 12, "lambda_min_ratio": 0.05},
        {"standardize": False},
    ],
)
@pytest.mark.parametrize("s", [0.0, 0.01, 5.0])
def test_equals_r_on_real_tables(r, table, settings, s):
    assert_equals_r(r, TABLES[table], s, **settings)


@pytest.mark.live_r
@given(table=small_tables(), alpha=st.sampled_from([0.0, 0.1, 0.55, 1.0]), s=st.floats(0, 0.3))
def test_equals_r_at_any_setting(r, table, alpha, s):
    assert_equals_r(r, table, s, alpha=alpha)


@pytest.mark.live_r
@pytest.mark.parametrize("table", ["unequal scales", "wide noise"])
def test_whole_path_equals_r(r, table):
    ours, theirs = assert_equals_r(r, TABLES[table], 0.0)
    np.testing.assert_allclose(ours.lambdas_, theirs["lambda"], rtol=TOLERANCE)
    np.testing.assert_allclose(ours.coef_path_.ravel(), theirs["beta"], rtol=1e-7, atol=TOLERANCE)
    np.testing.assert_allclose(ours.intercept_path_, theirs["intercept"], rtol=1e-7, atol=TOLERANCE)


@pytest.mark.live_r
@pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])
def test_equals_r_where_rounding_decides_which_column_enters(r, alpha):
    """Sparse binary columns are often equal to each other, or have exactly no gradient."""
    for seed in range(1, 41):
        x, y = noise(20 + 2 * seed, 30, seed)
        x = (x[:, [0, 0, *range(28)]] > 1.2) * 1.0
        assert_equals_r(r, (x, y, np.eye(30)), 0.005, alpha=alpha)


def test_predicts_at_a_larger_s_and_refuses_a_smaller_one():
    x, y = noise(60, 20)
    fit = Glmnet(s=0.02).fit(x, y)
    np.testing.assert_array_equal(
        fit.predict_proba(x, s=0.05), Glmnet(s=0.05).fit(x, y).predict_proba(x)
    )
    with pytest.raises(ValueError, match="path ends"):
        fit.predict_proba(x, s=0.001)


def test_refuses_what_glmnet_refuses():
    x, y = noise(20, 3)
    with pytest.raises(ValueError, match="two or more columns"):
        Glmnet().fit(x[:, :1], y)
    with pytest.raises(ValueError, match="two or more rows"):
        Glmnet().fit(x, np.arange(20) == 0)
    with pytest.raises(ValueError, match="constant"):
        Glmnet().fit(0 * x, y)
