from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from python_impl import Gbm, RRandom
from python_impl.learners.gbm import gain_bounds
from tests.samples import TABLES, in_r_names, long_mixed_table, noise, small_tables


def assert_bit_identical(r, table, seed, **settings):
    x, y, new_x = table
    theirs = r("oracle_gbm", x=x, y=y, new_x=new_x, seed=seed, settings=in_r_names(settings))
    stream = RRandom(seed)
    ours = Gbm(random_state=stream, **settings).fit(x, y).predict_proba(new_x)[:, 1]
    np.testing.assert_array_equal(ours, theirs["probability"])
    assert stream.runif(1) == theirs["after"]


@pytest.mark.live_r
@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"interaction_depth": 4, "n_minobsinnode": 3},
        {"n_trees": 30, "bag_fraction": 1.0, "shrinkage": 0.7},
    ],
)
def test_equals_r_on_real_tables(r, table, settings):
    assert_bit_identical(r, TABLES[table], 7, **settings)


@pytest.mark.live_r
@given(
    table=small_tables(min_rows=30),
    seed=st.integers(0, 2**31 - 1),
    depth=st.integers(1, 6),
    leaf=st.integers(1, 5),
    bag=st.floats(0.4, 1),
)
def test_equals_r_at_any_setting(r, table, seed, depth, leaf, bag):
    assert_bit_identical(
        r, table, seed, n_trees=30, interaction_depth=depth, n_minobsinnode=leaf, bag_fraction=bag
    )


@pytest.mark.live_r
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"interaction_depth": 8, "n_minobsinnode": 1},
        {"interaction_depth": 3, "n_minobsinnode": 150, "bag_fraction": 1.0, "shrinkage": 1.0},
    ],
)
def test_equals_r_on_a_long_table_with_ties(r, settings):
    assert_bit_identical(r, long_mixed_table(), 3, **settings)


@given(
    table=small_tables(min_rows=30),
    depth=st.integers(1, 6),
    leaf=st.integers(1, 5),
    shrinkage=st.sampled_from([0.1, 1, 50]),
    factor_at=st.integers(0, 2),
)
def test_bounds_on_the_gains_change_no_tree(table, depth, leaf, shrinkage, factor_at):
    x, y, _ = table
    frame = pd.DataFrame(x).add_prefix("x")
    frame.insert(factor_at, "sign", pd.Categorical(np.sign(x[:, 0])))  # Its gains tie with x0's.
    model = Gbm(60, depth, leaf, shrinkage, random_state=1)
    assert len(x) / 2 < gain_bounds.LEAST_BAG
    plain = model.fit(frame, y).ensemble_
    with patch.object(gain_bounds, "LEAST_BAG", 0):
        bounded = model.fit(frame, y).ensemble_
    for name in ("splits", "leaf", "column", "threshold", "gain", "value"):
        np.testing.assert_array_equal(getattr(bounded, name), getattr(plain, name))
    by_factor = np.isnan(plain.threshold)
    np.testing.assert_array_equal(bounded.moves[by_factor], plain.moves[by_factor])


@pytest.mark.live_r
@pytest.mark.parametrize("n", [90, 900])
def test_equals_r_between_neighbouring_doubles(r, n):
    x, y = noise(n, 3)
    x = 1 + np.round(x) * 2.0**-52
    assert_bit_identical(r, (x, y, x), 5, interaction_depth=3, n_minobsinnode=2)


def test_fewer_trees_are_read_off_the_longer_ensemble():
    x, y = noise(60, 4)
    shorter = Gbm(n_trees=20, random_state=1).fit(x, y).predict_proba(x)
    np.testing.assert_array_equal(
        Gbm(random_state=1).fit(x, y).predict_proba(x, n_trees=20), shorter
    )


def test_refuses_a_small_bag_as_gbm_does():
    assert Gbm().fit(*noise(43, 2)).classes_.tolist() == [0, 1]
    with pytest.raises(ValueError, match="n_minobsinnode"):
        Gbm().fit(*noise(42, 2))
