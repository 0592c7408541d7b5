"""What a script does not have to wait for when it imports the library."""

import gc
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from python_impl import confusion_matrix
from python_impl.simd.collector import collector_paused


def test_scipy_stats_is_loaded_only_for_those_who_use_it():
    program = """
import gc, sys
from python_impl import Glm, confusion_matrix, roc_test
assert "sklearn.base" in sys.modules and gc.isenabled()
assert not [name for name in sys.modules if name.startswith("scipy.stats")]
from sklearn.utils import fixes
assert fixes.scipy.stats.rankdata([5, 3]).tolist() == [2, 1]
import scipy.stats
from python_impl import Knn
assert sys.modules["scipy.stats"] is scipy.stats and scipy.stats.__file__
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_deferred_module_serves_one_who_needs_it_at_once():
    program = """
import sys
from python_impl.estimator.deferred_import import deferred
with deferred("xml.dom"):
    import xml.dom as early
    assert "xml.dom.domreg" not in sys.modules
    from xml.dom.minidom import Node
import xml.dom
assert early.Node is xml.dom.Node and issubclass(Node, early.Node)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("was_enabled", [False, True])
def test_the_collector_is_left_as_it_was_even_after_an_error(was_enabled):
    (gc.enable if was_enabled else gc.disable)()
    try:
        with pytest.raises(KeyError), collector_paused():
            raise KeyError
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()


@pytest.mark.parametrize("right", [0, 1, 37, 59, 60])
def test_the_accuracys_interval_is_that_of_scipy_stats(right):
    truth = np.arange(60) % 3 == 0
    overall = confusion_matrix(np.where(np.arange(60) < right, truth, ~truth), truth).overall
    found = overall[["AccuracyLower", "AccuracyUpper", "AccuracyPValue"]].tolist()
    interval = stats.binomtest(right, 60).proportion_ci()
    assert found == pytest.approx([*interval, stats.binom.sf(right - 1, 60, 2 / 3)], rel=1e-11)
