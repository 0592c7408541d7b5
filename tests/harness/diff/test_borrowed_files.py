"""What Python reads from a file that R wrote is no evidence."""

import os
import textwrap
from pathlib import Path

import pytest

import harness
from harness import HarnessError
from tests.diffing import written

pytestmark = pytest.mark.live_r

WRITING = """
    m <- 1 / 4
    write.csv(data.frame(m), "pandas.csv")
    data.table::fwrite(list(m = m), "deep/er/arrow.csv")
    saveRDS(m, "../outside.rds")
    invisible(file.copy("given.sav", "readstat.sav", overwrite = TRUE, copy.date = TRUE))
    invisible(file.copy("given.db", "copy.db")); invisible(file.rename("copy.db", "../sqlite.db"))
    system("cp given.npy numpy.npy; for k in child renamed appended; do echo 1 > $k.txt; done")
    system("sh make.sh")
    for (name in c("overwritten", "replaced", "removed", "untouched")) cat("1", file = name)
    if (!file.exists("cache.txt")) writeLines("1", "cache.txt")
    rm(name)
    """
READING = """
    import os, sqlite3, subprocess
    import numpy as np, pandas as pd, pyarrow as pa, pyarrow.csv, pyreadstat
    m = 0.25
    pd.read_csv("pandas.csv"); pd.read_csv("given.csv")
    pa.csv.read_csv("deep/er/" + "arrow.csv")
    subprocess.run(["cat", "child.txt", "../" + "outside.rds"], capture_output=True)
    pyreadstat.read_sav("readstat.sav")
    sqlite3.connect("../sqlite.db").execute("select * from t").fetchall()
    np.load("numpy.npy", mmap_mode="r")
    os.rename("renamed.txt", "mine.txt"); open("mine.txt").read()
    open("appended.txt", "a").write("2"); open("appended.txt").read()
    open("cache.txt").read(); open("cache.txt", "w").write("2")
    open(os.path.join("..", "by" + "_shell.txt")).read()
    if m:
        open("overwritten", "w").write("2"); open("overwritten").read()
    pa.csv.write_csv(pa.table({"m": [m]}), "replaced")
    pa.csv.read_csv("replaced")
    os.remove("removed"); os.stat("untouched")
    """
INSIDE = [
    *("appended.txt", "cache.txt", "child.txt", "deep/er/arrow.csv", "numpy.npy", "pandas.csv"),
    *("readstat.sav", "renamed.txt"),
]


@pytest.fixture
def _project(monkeypatch):
    import sqlite3

    import numpy as np
    import pandas as pd
    import pyreadstat

    Path("project/deep/er").mkdir(parents=True)
    monkeypatch.chdir("project")
    written("given.csv", "a\n1\n")
    written("make.sh", "echo 1 > ../by_shell.txt")
    np.save("given.npy", [1])
    pyreadstat.write_sav(pd.DataFrame({"a": [1]}), "given.sav")
    sqlite3.connect("given.db").execute("create table t (a)")
    written("a.R", WRITING)
    written("a.py", READING)


def borrowed(result):
    why = result.summary["why_unpaired"]
    return sorted(name for name in why if why[name].startswith("Python read this file"))


@pytest.mark.usefixtures("_project")
def test_a_file_is_named_whoever_writes_and_reads_it():
    outside = [os.path.abspath(f"../{k}") for k in ("by_shell.txt", "outside.rds", "sqlite.db")]
    for _ in range(2):  # The second time, R writes the same bytes, and finds its cache.
        result = harness.diff("a.R", "a.py", only="m")
        assert (result.verdict, borrowed(result)) == ("inconclusive", [*outside, *INSIDE])
    harness.diff("a.R", {}, record="a.zip")
    assert borrowed(harness.diff("a.zip", "a.py")) == [*outside[1:], *INSIDE]


def test_a_shared_file_is_an_input_and_a_difference_still_counts():
    r = written(
        "a.R",
        """
        x <- c(1, 2, 6) * 2
        write.csv(data.frame(row = which(x > 2)), "my split.csv")
        m <- mean(x[x > 2])
        """,
    )
    code = """
        import numpy as np, pandas as pd
        x = np.array([2, 4, 12])
        m = x[pd.read_csv("my split.csv").row - 1].mean()
        """
    python = written("a.py", code)
    result = harness.diff(r, python, record="a.zip")
    assert result.summary["remedies"] == {"my split.csv": "--shared 'my split.csv'"}
    harness.assert_same("a.zip", python, shared="my split.csv")
    wrong = written("b.py", textwrap.dedent(code) + "m += 1")
    assert harness.diff("a.zip", wrong).verdict == "disagree"
    with pytest.raises(HarnessError, match="--shared: there is no file split.csv"):
        harness.diff("a.zip", {"m": 8}, shared="split.csv")


def test_pythons_side_may_not_be_a_file_that_r_has_just_written():
    written("d.csv", "a\n5\n")
    r = written("a.R", 'd <- data.frame(a = 1 + 1)\nwrite.csv(d, "d.csv", row.names = FALSE)')
    assert borrowed(harness.diff(r, "d.csv")) == ["d.csv"]


def test_a_python_script_that_starts_r_is_no_evidence():
    python = written(
        "a.py",
        """
        import subprocess
        m = float(subprocess.check_output("Rscript --vanilla -e 'cat(1/4)'", shell=True))
        """,
    )
    result = harness.diff({"m": 0.25}, python, only="m")
    assert (result.verdict, result.unpaired) == ("inconclusive", ["R in Python"])
    harness.assert_same({"m": 0.25}, python, ignore=result.unpaired)
