"""A paper-sized analysis as a whole process, beside Rscript.

python -m benchmarks.paper [--repeats 5]

The two scripts in paper_scripts/ tune glmnet, ranger and gbm by repeated 10-fold cross-validation
on the Pima table, with one thread. Python's runs once beforehand with one repeat, so that its
compiled code is cached. The command fails if the two scripts' results differ.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import print_table, seconds
from harness.execution.worker import ONE_THREAD
from harness.sides.r_version import WITHOUT_PROFILES

SCRIPTS = Path(__file__).parent / "paper_scripts"
TABLE = Path(__file__).parent.parent / "examples" / "data" / "pima.csv"
R = ("Rscript", *WITHOUT_PROFILES, str(SCRIPTS / "analysis.R"))
PYTHON = (sys.executable, str(SCRIPTS / "analysis.py"))
TOLERANCE = 1e-9  # that of train's results in docs/from-r.md


def timed(script: tuple[str, ...], repeats: int, folder: Path) -> tuple[float, float]:
    """Elapsed seconds, and the processor's over all threads."""
    folder.mkdir()
    command = [*script, str(TABLE), str(repeats), str(folder)]
    # As after an install, Python may keep its own bytecode.
    variables = os.environ | ONE_THREAD | {"PYTHONDONTWRITEBYTECODE": ""}
    before = os.times()
    elapsed = seconds(partial(subprocess.run, command, check=True, env=variables))
    after = os.times()
    used = after.children_user + after.children_system
    return elapsed, used - before.children_user - before.children_system


def saved_tables(folder: Path) -> dict[str, pd.DataFrame]:
    return {path.stem: pd.read_csv(path) for path in folder.iterdir()}


def gaps(of_r: Path, of_python: Path) -> list[float]:
    """How far each number is from R's. It stops at any difference beyond the tolerance."""
    theirs = saved_tables(of_r)
    ours = saved_tables(of_python)
    if theirs.keys() != ours.keys():
        sys.exit(f"R saved {sorted(theirs)}, and Python {sorted(ours)}.")
    found = []
    for name, table in theirs.items():
        pd.testing.assert_frame_equal(
            ours[name], table, check_dtype=False, check_like=True, rtol=0, atol=TOLERANCE, obj=name
        )
        differences = table.select_dtypes("number") - ours[name].select_dtypes("number")
        found += differences.abs().to_numpy().ravel().tolist()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        timed(PYTHON, 1, folder / "warm-up")
        ours = timed(PYTHON, repeats, folder / "python")
        theirs = timed(R, repeats, folder / "r")
        found = gaps(folder / "r", folder / "python")
    rows = (
        (clock, f"{r:.1f}", f"{python:.1f}", f"{r / python:.1f}")
        for clock, r, python in zip(("elapsed", "processor"), theirs, ours, strict=True)
    )
    print_table(("time", "Rscript, s", "Python, s", "ratio"), rows)
    print(f"The largest difference in {len(found):,} numbers is {np.max(found):.1g}.")


if __name__ == "__main__":
    main()
