import gc
import os
import platform
import subprocess
import sys
from pathlib import Path

# The workers of the harness run on one thread, and glm's rounding depends on that.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

from harness.learners import PINNED
from harness.sides import r_session
from harness.sides.live_r import start_r
from tests.tiers import TIERS, is_in

gc.set_threshold(100_000)  # as in a worker
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--tier", choices=TIERS, help="only this tier, unless tests are named")
    parser.addoption("--all", dest="tier", action="store_const", const=None, help="every tier")


def pytest_configure(config):
    # Numba's cache does not tell checked code from unchecked.
    is_checked = os.environ.get("NUMBA_BOUNDSCHECK") == "1" and os.environ.get("NUMBA_CACHE_DIR")
    if config.option.tier == "kernels" and not is_checked:
        raise pytest.UsageError("Set NUMBA_BOUNDSCHECK=1, and NUMBA_CACHE_DIR to an empty folder.")


def pytest_collection_modifyitems(config, items):
    option = config.option
    has_paths = config.args_source is pytest.Config.ArgsSource.ARGS
    if not option.tier or has_paths or option.keyword or option.markexpr:
        return
    names = TIERS[option.tier]
    config.hook.pytest_deselected(items=[each for each in items if not is_in(names, each.nodeid)])
    items[:] = [each for each in items if is_in(names, each.nodeid)]


@pytest.fixture(scope="session")
def r():
    """Calls a function of r_scripts/ or of the oracles, in this process."""
    found = start_r([name for name in PINNED if name != "R"])
    if isinstance(found, str):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No live R: {found}")
    for path in sorted(Path(__file__).parent.glob("oracles/*.R")):
        r_session.load(path)
    return r_session.call


@pytest.fixture(autouse=True)
def _live_r_marker(request):
    if request.node.get_closest_marker("live_r"):
        request.getfixturevalue("r")


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """OpenBLAS picks its kernels as it loads, so a test that needs others gets a new process."""
    kernels = {"OPENBLAS_CORETYPE": "Haswell"}
    if not pyfuncitem.get_closest_marker("haswell") or kernels.items() <= os.environ.items():
        return None
    if platform.machine() != "x86_64":
        pytest.skip("This processor cannot run the Haswell kernels.")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", pyfuncitem.nodeid],
        cwd=pyfuncitem.config.rootpath,
        env=os.environ | kernels,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return True
