"""Data for the tests: real tables that scikit-learn ships, and small generated ones."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

from harness.installation import REFERENCE
from python_impl import RRandom


def noise(n, p, seed=1, signal=0.0):
    x = RRandom(seed).rnorm(n * p).reshape(n, p)
    y = np.arange(n) % 2
    x[:, 0] += signal * y
    return x, y


def _tables():
    cancer, malignant = load_breast_cancer(return_X_y=True)
    digits, digit = load_digits(return_X_y=True)
    wine, vintner = load_wine(return_X_y=True)
    twice = RRandom(4).indices(178, replace=True)
    return {
        "unequal scales": (cancer[::3], malignant[::3], cancer[1::3]),
        "ties and constant columns": (digits[:200], digit[:200] % 2, digits[200:300]),
        "n below p": (digits[:50], digit[:50] % 2, digits[50:150]),
        "rare events": (digits[:160, 16:32], (digit[:160] == 8) * 1, digits[160:260, 16:32]),
        "repeated rows": (wine[twice], (vintner[twice] == 1) * 1, wine),
        "repeated columns": (
            wine[:, [0, 1, 0, 2, 1]],
            (vintner == 1) * 1,
            wine[:, [0, 1, 0, 2, 1]],
        ),
        "wide noise": (*noise(60, 300), noise(40, 300, seed=2)[0]),
    }


TABLES = _tables()
"""(x, y, new x) by what makes each awkward."""


def long_mixed_table():
    """(x, y, new x) of 2,000 rows: columns of 1 to 2,000 values, a copy and a mirror image."""
    x, y = noise(2000, 8, signal=0.5)
    x[:, 1] = x[:, 1] + 0.3 * y > 1
    x[:, 2] = np.round(x[:, 2] + 0.3 * y)
    x[:, 3] = np.round(x[:, 3], 1)
    x[:, 4] = np.maximum(x[:, 4] + 0.3 * y, 0.5)
    x[:, 5] = 7
    x[:, 6] = x[:, 2]
    x[:, 7] = -x[:, 0]
    return x, y, x + noise(2000, 8, seed=2)[0] / 10


@st.composite
def small_tables(draw, min_rows=12):
    """(x, y, new x) of any small shape, balance, scale and coarseness."""
    n = draw(st.integers(min_rows, 150))
    p = draw(st.integers(2, 40))
    stream = RRandom(draw(st.integers(1, 10**9)))
    y = stream.sample((np.arange(n) < draw(st.integers(3, n - 3))) * 1)
    x = stream.rnorm((n + 20) * p).reshape(-1, p)
    x[:n, 0] += draw(st.sampled_from([0, 1, 4])) * y
    x = np.round(x, draw(st.sampled_from([0, 1, 12]))) * 10.0 ** draw(st.integers(-3, 3))
    return x[:n], y, x


def mleval_cases():
    """{case: (inputs, expected)} from the real MLeval."""
    inputs, expected = (
        pd.read_csv(
            REFERENCE / "mleval" / name,
            keep_default_na=False,
            na_values=["NA", "NaN"],
            float_precision="round_trip",
        )
        for name in ("inputs.csv", "expected.csv")
    )
    return {
        case: (rows, expected[expected["case"] == case]) for case, rows in inputs.groupby("case")
    }


def in_r_names(settings):
    return {name.replace("_", "."): value for name, value in settings.items()}
