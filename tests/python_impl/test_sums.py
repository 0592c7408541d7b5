"""Sums keep R's order and precision, however an array lies in memory."""

from itertools import accumulate

import numpy as np
import pytest

from python_impl.rbase.sums import column_means, column_sums, r_cumsum, r_sum, r_sums


def running(values):
    return list(accumulate(map(np.longdouble, values)))


@pytest.fixture(params=["C", "F"])
def x(request):
    """Each row's large terms cancel, so that another order of adding shows in the doubles."""
    random = np.random.default_rng(1)
    large = random.normal(size=(5, 150)) * 1e9
    terms = np.hstack([large, -large, random.normal(size=(5, 100))])
    return np.asarray(random.permuted(terms, axis=1), order=request.param)


def test_rows_are_added_from_first_to_last(x):
    expected = [float(running(row)[-1]) for row in x]
    assert r_sums(x).tolist() == expected
    assert [r_sum(row) for row in x] == expected
    assert r_cumsum(x[0]).tolist() == list(map(float, running(x[0])))
    assert x.sum(axis=1).tolist() != expected


def test_columns_leave_out_what_is_missing(x):
    x[:, ::7] = np.nan
    known = [row[~np.isnan(row)] for row in x]
    assert list(column_sums(x.T)) == [running(row)[-1] for row in known]
    assert list(column_means(x.T)) == [running(row)[-1] / len(row) for row in known]


def test_no_values_have_a_sum_of_zero_and_no_mean():
    assert r_sum(np.empty(0)) == 0
    assert np.isnan(column_means(np.full((3, 2, 4), np.nan))).tolist() == [[True] * 4] * 2
