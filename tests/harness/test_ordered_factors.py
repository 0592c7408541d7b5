"""A table with an ordered factor has the same numbers, and so the same key, on every machine."""

import platform
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from harness.tables.loading import load_table
from harness.tables.ordered import as_once_coded, polynomial_contrasts
from python_impl.rbase.contrasts import contrasts
from tests.running import ENVIRONMENT

ORDER = np.random.default_rng(2).permutation(40)
DIGEST = """
import hashlib
from harness.tables.ordered import polynomial_contrasts
print(hashlib.md5(b"".join(polynomial_contrasts(k).tobytes() for k in range(2, 96))).hexdigest())
"""


def table_of(levels):
    ordered = pd.Categorical.from_codes(ORDER % levels, list("abcdefg")[:levels], ordered=True)
    return load_table(pd.DataFrame({"y": ORDER % 2, "v": ordered}), "y")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="These are kernels for x86-64.")
@pytest.mark.parametrize("kernels", ["Prescott", "Nehalem", "Haswell"])
def test_contrasts_have_the_same_bits_under_any_blas_kernels(kernels):
    environment = ENVIRONMENT | {"OPENBLAS_CORETYPE": kernels}
    printed = subprocess.check_output([sys.executable, "-c", DIGEST], env=environment, text=True)
    assert printed.strip() == "08fb5b9b18c050ee60266f7381d47251"


@pytest.mark.parametrize("count", range(2, 11))
def test_contrasts_are_rs_but_for_rounding(count):
    _, as_in_r = contrasts("v", [""] * count, ordered=True)
    np.testing.assert_allclose(polynomial_contrasts(count), as_in_r, rtol=0, atol=1e-13)


def test_a_factor_of_few_levels_keeps_the_key_that_recordings_have():
    assert table_of(3).key == "623d48d8b9f4aac4a728e3aff8e44bf4"


@pytest.mark.haswell
def test_the_key_that_recordings_have_of_more_levels_is_still_known():
    assert "60aaa35e47f34ca08746ec1ddff8a536" in [each.key for each in as_once_coded(table_of(7))]
