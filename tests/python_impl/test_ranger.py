import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from python_impl import Ranger
from tests.samples import TABLES, in_r_names, long_mixed_table, noise, small_tables


def assert_bit_identical(r, table, seed, **settings):
    x, y, new_x = table
    theirs = r(
        "oracle_ranger", x=x, y=y, new_x=new_x, seed=float(seed), settings=in_r_names(settings)
    )
    ours = Ranger(random_state=seed, **settings).fit(x, y).predict_proba(new_x)
    np.testing.assert_array_equal(ours.ravel(), theirs)


@pytest.mark.live_r
@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"num_trees": 60, "splitrule": "extratrees", "min_node_size": 1},
        {"num_trees": 60, "mtry": 5, "max_depth": 3, "sample_fraction": 0.7},
    ],
)
def test_equals_r_on_real_tables(r, table, settings):
    assert_bit_identical(r, TABLES[table], 7, **settings)


@pytest.mark.live_r
@given(
    table=small_tables(),
    seed=st.integers(1, 2**32 - 1),
    share=st.floats(0, 1),
    min_node_size=st.integers(1, 20),
    splitrule=st.sampled_from(["gini", "extratrees"]),
)
def test_equals_r_at_any_setting(r, table, seed, share, min_node_size, splitrule):
    mtry = max(1, round(share * table[0].shape[1]))
    assert_bit_identical(
        r, table, seed, num_trees=25, mtry=mtry, min_node_size=min_node_size, splitrule=splitrule
    )


@pytest.mark.live_r
@given(table=small_tables(), seed=st.integers(1, 2**32 - 1))
def test_equals_r_with_many_tied_splits_in_a_longer_table(r, table, seed):
    x, y, new_x = table
    rows = np.arange(300) % len(y)
    labels = y[rows] ^ (np.arange(300) % 7 == 0)
    assert_bit_identical(r, (x[rows], labels, new_x), seed, num_trees=10, min_node_size=1)


@pytest.mark.live_r
@pytest.mark.parametrize(
    ("n", "p"), [(2, 1), (128, 33), (255, 1100), (256, 70), (3000, 8), (30, 2000)]
)
def test_equals_r_at_other_sizes(r, n, p):
    x, y = noise(n, p, signal=0.5)
    assert_bit_identical(r, (x, y, x), 11, num_trees=20)


@pytest.mark.live_r
@pytest.mark.parametrize("mtry", [1, 8])
def test_equals_r_on_a_long_table_with_ties(r, mtry):
    assert_bit_identical(r, long_mixed_table(), 3, num_trees=10, mtry=mtry, min_node_size=1)


@pytest.mark.live_r
@pytest.mark.parametrize("n", [2**16 - 1, 2**16])
def test_equals_r_where_a_node_outgrows_the_lanes(r, n):
    x, _ = noise(n, 2)
    y = (x[:, 0] + x[:, 1] > -3) * 1
    x = np.round(x, 2)
    assert_bit_identical(r, (x, y, x[:2000]), 3, num_trees=2, max_depth=4)


@pytest.mark.live_r
@pytest.mark.parametrize("n", [80, 800])
def test_equals_r_between_neighbouring_doubles(r, n):
    x, y = noise(n, 3)
    x = 1 + np.round(x) * 2.0**-52
    assert_bit_identical(r, (x, y, x), 5, num_trees=50, min_node_size=1)


def test_seed_zero_is_fixed_and_grows_different_trees():
    x, y = noise(60, 5)
    first, again, one_tree = (
        Ranger(trees, random_state=0).fit(x, y).predict_proba(x) for trees in (50, 50, 1)
    )
    np.testing.assert_array_equal(first, again)
    assert np.abs(first - one_tree).max() > 0.1


def test_threads_change_no_number():
    x, y = noise(80, 9)
    one, three = (Ranger(random_state=3, n_jobs=jobs).fit(x, y).predict_proba(x) for jobs in (1, 3))
    np.testing.assert_array_equal(one, three)


@pytest.mark.parametrize("n", [20, 600])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_midpoint_that_overflows_still_splits(n, sign):
    x = sign * np.repeat([1e308, 1.7e308], n // 2)[:, np.newaxis]
    y = np.repeat([0, 1], n // 2)
    np.testing.assert_array_equal(Ranger(5, random_state=1).fit(x, y).predict(x), y)


def test_a_whole_number_seed_predicts_without_side_effects():
    x, y = noise(60, 3)
    forest = Ranger(2, probability=False, random_state=5).fit(x, y)
    before = pickle.dumps(forest)
    assert len({tuple(forest.predict(x)) for _ in range(10)}) == 1
    assert pickle.dumps(forest) == before
