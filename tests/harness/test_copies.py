"""Copied and interpolated rows are found, and honest tables are left alone."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from harness.commands.audit.rows.copies import copies, interpolated
from tests.frames import REAL, real_frame

DATA = Path(__file__).parents[2] / "examples" / "data"
OUTCOMES = {"biopsy": "class", "pbc": "spiders", "pima": "type"}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def coded(frame):
    return pd.get_dummies(frame, drop_first=True).to_numpy(float)


def example(name):
    frame = pd.read_csv(DATA / f"{name}.csv").dropna().drop(columns="id", errors="ignore")
    y = pd.factorize(frame.pop(OUTCOMES[name]), sort=True)[0]
    return coded(frame), y


def noise(rng, n, p):
    return rng.normal(size=(n, p)), (np.arange(n) % 4 == 0) * 1


def smote(rng, x, y, count, neighbours=5, copied=()):
    """The table with this many made-up rows of class 1 below it."""
    rare = x[y == 1]
    parent = rng.integers(len(rare), size=count)
    other = cdist(rare, rare).argsort()[parent, 1 + rng.integers(neighbours, size=count)]
    made = rare[parent] + rng.random((count, 1)) * (rare[other] - rare[parent])
    made[:, copied] = rare[parent][:, copied]
    return np.vstack([x, made]), np.append(y, np.ones(count, int))


def assert_found(x, y, honest, share=0.5):
    """At least this share of the rows after the honest ones is found, and hardly any other."""
    rows = interpolated(x, y)
    assert np.sum(rows >= honest) >= share * (len(x) - honest)
    assert np.mean(rows < honest) <= 0.05


def test_a_few_copies_among_measurements_share_their_groups(rng):
    x = rng.normal(size=(200, 6))
    x[3, 0] = 0.0
    x = np.vstack([x, x[[3, 50, 50]]])
    x[200, 0] = -0.0
    assert copies(x).tolist() == [*range(200), 3, 50, 50]


@pytest.mark.parametrize("name", OUTCOMES)
def test_real_tables_have_copies_only_once_they_are_resampled(name, rng):
    x, y = example(name)
    assert copies(x) is None
    for rows in rng.choice(len(x), len(x)), np.r_[: len(x), rng.choice(np.flatnonzero(y), 200)]:
        groups = copies(x[rows])
        same = cdist(x[rows], x[rows]) == 0
        assert np.array_equal(groups[:, None] == groups, same)


@pytest.mark.parametrize("name", REAL)
def test_the_tables_of_r_are_honest_until_they_are_bootstrapped(r, name, rng):
    frame, y = real_frame(r, name)
    x = coded(frame)
    assert copies(x) is None
    assert not len(interpolated(x, y))
    assert copies(x[rng.choice(len(x), len(x))]) is not None


@pytest.mark.parametrize("p", [1, 2, 5, 12, 30])
@pytest.mark.parametrize("correlation", [0, 0.6, 0.95])
def test_coarse_columns_repeat_by_nature(p, correlation, rng):
    shared = correlation**0.5 * rng.normal(size=(2000, 1))
    z = shared + (1 - correlation) ** 0.5 * rng.normal(size=(2000, p))
    with_total = np.c_[z > 0.5, (z > 0.5).sum(axis=1)]
    for x in z > 0, z > 1.7, z.round(), np.c_[z.round(), z.round() ** 3], with_total:
        assert copies(x * 1.0) is None


@pytest.mark.parametrize("shape", [(0, 3), (1, 3), (40, 0), (40, 4)])
def test_a_table_with_nothing_in_it(shape):
    assert copies(np.ones(shape)) is None
    assert not len(interpolated(np.ones(shape), np.arange(shape[0]) % 2))


def test_exactly_the_made_up_rows_are_found_in_any_order(rng):
    x, y = smote(rng, *noise(rng, 200, 12), 40)
    order = rng.permutation(240)
    assert interpolated(x[order], y[order]).tolist() == np.flatnonzero(order >= 200).tolist()


@pytest.mark.parametrize("name", OUTCOMES)
def test_smote_on_real_tables_saved_with_two_decimals(name, rng):
    x, y = example(name)
    assert not len(interpolated(x, y))
    assert not len(interpolated(np.vstack([x, x]), np.tile(y, 2)))
    made, outcomes = smote(rng, x, y, 100, neighbours=10)
    assert_found(made.round(2), outcomes, len(x))
    assert_found(((made - made.mean(axis=0)) / made.std(axis=0)).round(4), outcomes, len(x))


@pytest.mark.parametrize(("p", "count"), [(3, 20), (3, 1620), (30, 1620), (20_000, 20)])
def test_few_or_many_columns_and_made_up_rows(p, count, rng):
    x, y = smote(rng, *noise(rng, 180, p), count)
    assert_found(x.round(6), y, 180)


def test_unequal_scales(rng):
    x, y = noise(rng, 300, 6)
    assert_found(*smote(rng, x * 10.0 ** np.arange(6), y, 100), 300)


def test_whole_numbers_that_were_rounded_or_copied(rng):
    x, y = example("pbc")
    whole = np.flatnonzero((x == x.round()).all(axis=0))
    assert_found(*smote(rng, x, y, 100, copied=whole), len(x))
    made, outcomes = smote(rng, x, y, 100)
    made[:, whole] = made[:, whole].round()
    assert_found(made, outcomes, len(x))


def test_rows_between_those_of_another_class_are_not_found(rng):
    x, y = smote(rng, *noise(rng, 400, 12), 30)
    y[400:] = 0
    assert not len(interpolated(x, y))


def test_a_long_table_is_sampled_in_the_same_way_each_time(rng):
    x, y = smote(rng, *noise(rng, 400, 5), 400)
    x = np.vstack([rng.normal(size=(20_000, 5)), x])
    y = np.append(np.ones(20_000, int), y)
    assert_found(x, y, 20_400, share=0.02)
    assert np.array_equal(interpolated(x, y), interpolated(x, y))


def honest_tables(rng, n=300):
    z = rng.normal(size=(n, 8))
    time = rng.random(n) * 10
    baseline = np.repeat(z[: n // 6], 6, axis=0)
    whole = rng.integers(12, size=(n, 4)) * 1.0
    return {
        "one decimal": z.round(1),
        "three columns": z[:, :3].round(2),
        "two columns": smote(rng, *noise(rng, n // 2, 2), n // 2)[0],
        "small integers": whole,
        "imputed integers": np.where(rng.random((n, 4)) < 0.03, whole.mean(axis=0), whole),
        "a design": rng.choice([0, 1, 2, 3, 4, 5, 10, 20, 30, 40, 50], (n, 3)) * 1.0,
        "logged counts": np.log1p(rng.poisson(6, (n, 4))),
        "visits": np.c_[baseline, time, 50 + 10 * baseline[:, 0] + time, baseline[:, 1] + time],
        "rank 1": z[:, :1] @ z[:1],
        "rank 2": (z[:, :2] @ z[:2]).round(2),
        "rank 3": (z[:, :3] @ z[:3]).round(2),
        "a curve": np.c_[time, time**2, time**3, np.exp(time / 3)].round(3),
    }


@pytest.mark.parametrize("name", honest_tables(np.random.default_rng(0)))
def test_honest_tables_have_no_interpolated_rows(name, rng):
    x = honest_tables(rng)[name]
    assert not len(interpolated(x, np.ones(len(x), int)))


def test_a_few_chance_lines_do_not_make_visits_look_interpolated(rng):
    for _ in range(6):
        x = honest_tables(rng)["visits"]
        assert not len(interpolated(x, np.ones(len(x), int)))
