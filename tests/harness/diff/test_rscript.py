"""The R that runs a script: which one, how it starts, and how it and its children end."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import harness
from harness import HarnessError
from tests.diffing import written
from tests.running import ENVIRONMENT, run, start, wait_until

pytestmark = pytest.mark.live_r


def program(name, text):
    path = written(name, "#!/bin/sh\n" + text).resolve()
    path.chmod(0o755)
    return path


def test_the_chosen_rscript_runs_without_rpy2_and_without_another_rs_home():
    own = program("own/Rscript", f'export SEEN="$R_HOME"; exec {shutil.which("Rscript")} "$@"')
    written("hidden/rpy2/__init__.py", "raise ImportError")
    written("a.R", 'home <- Sys.getenv("SEEN", "unset"); me <- unname(Sys.which("Rscript"))')
    written("a.py", f"home = ''; me = {str(own)!r}")
    path = os.pathsep.join([str(Path("hidden").resolve()), ENVIRONMENT["PYTHONPATH"]])
    done = run(Path(), "diff a.R a.py", {"PYTHONPATH": path, "R_HOME": "other"}, rscript=own)
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_r_that_does_not_start_is_quoted():
    script = written("a.R", "library(no.such.package)")
    broken = program("Rscript", "echo 'libblas.so.3: cannot open' >&2; exit 127")
    with pytest.raises(HarnessError, match=r"status 127\. It said:\nlibblas.so.3: cannot open"):
        harness.diff(script, {}, rscript=broken)
    with pytest.raises(HarnessError, match="--rscript nowhere is no program"):
        harness.diff(script, {}, rscript="nowhere")
    with pytest.raises(HarnessError, match=r"(?s)line 1:.*no.such.package.*--rscript PATH"):
        harness.diff(script, {})


def test_no_workspace_is_restored_or_saved():
    subprocess.run(["Rscript", "-e", "s <- 5; stale <- 1; save.image()"], check=True)
    before = Path(".RData").read_bytes()
    result = harness.diff(written("a.R", 'if (!exists("s")) s <- 1 + 1'), {"s": 5})
    assert (result.verdict, result.unpaired) == ("disagree", [])
    assert Path(".RData").read_bytes() == before


SPOILING = """
    options(OutDec = ",", digits = 3, scipen = -9, warn = 2, encoding = "latin1")
    lapply <- paste0 <- saveRDS <- identical <- setNames <- local <- function(...) stop("masked")
    attach(list(head = function(...) stop("masked")), name = "spoilt", warn.conflicts = FALSE)
    """


def test_a_script_gets_its_profile_and_our_code_is_immune_to_both(monkeypatch):
    monkeypatch.setenv("HOME", str(Path("home").resolve()))
    written(".Rprofile", SPOILING + 'source("dose.R"); set.seed(1)\n')
    written("dose.R", "dose <- 1.5")
    written("home/.Renviron", "FACTOR=2")
    script = written(
        "a.R",
        """
        x <- dose * as.numeric(Sys.getenv("FACTOR"))
        drawn <- sample(100, 1)
        print.mine <- function(x) cat("mine\\n")
        as.list.environment <- function(...) stop("masked")
        closeAllConnections(); sink(tempfile()); setwd(tempdir())
        x * 100000
        """,
    )
    python = {"x": 3, "drawn": 68}
    result = harness.diff(script, python, record="a.zip")
    assert (list(result.values["verdict"]), result.unpaired) == (["agree"] * 2, ["x * 1e+05"])
    for name, words in [
        (".Rprofile", ".Rprofile has changed"),
        ("dose.R", "dose.R has changed"),
        ("home/.Renviron", "~/.Renviron has changed"),
    ]:
        before = Path(name).read_text()
        Path(name).write_text(before + "\n# more")
        with pytest.raises(HarnessError, match=f"out of date: .*{words}"):
            harness.diff("a.zip", python)
        Path(name).write_text(before)
    monkeypatch.setenv("HOME", "/another/user")
    assert harness.diff("a.zip", python).verdict == "inconclusive"
    Path(".Rprofile").rename(".Renviron")
    with pytest.raises(HarnessError, match=r"\.Renviron is new, \.Rprofile is missing"):
        harness.diff("a.zip", python)


def test_a_saved_model_is_read_without_the_profile():
    subprocess.run(["Rscript", "-e", "saveRDS(lm(dist ~ speed, cars), 'fit.rds')"], check=True)
    written(".Rprofile", "stop('the profile ran')\n")
    harness.assert_same("fit.rds", {"df": 48}, pair="df.residual=df")
    with pytest.raises(HarnessError, match="the profile ran"):
        harness.diff(written("a.R", "x <- 1"), {})


def test_scripts_in_utf_8_run_in_an_ascii_locale():
    written("ä.R", 'größe <- nchar(toupper("µä")) + 0; unit <- paste0("µ", "g")')
    written("a.py", 'größe = len("µä"); unit = "µg"; print(unit)')
    done = run(Path(), "diff ä.R a.py", {"LANG": "C", "LC_ALL": "POSIX"})
    assert done.returncode == 0, done.stdout + done.stderr


# An orphan with a session and an environment of its own.
STRAY = """
    import subprocess, sys
    child = subprocess.Popen(["/bin/sleep", "300"], start_new_session=True, env={})
    open("stray", "w").write(f"{child.pid}\\n")
    """


def straying(name, then):
    written("stray.py", STRAY)
    command = f"{sys.executable} stray.py"
    first = f'system("{command}")' if name == "a.R" else f'import os; os.system("{command}")'
    return written(name, f"{first}\n{then}")


def stray_has_ended():
    try:
        return psutil.Process(int(Path("stray").read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_child_that_is_left_behind_is_ended():
    harness.assert_same(straying("a.R", "x <- 1"), {"x": 1})
    wait_until(stray_has_ended, 10)


def test_the_time_limit_ends_forked_children_and_strays():
    pool = "import multiprocessing, time; multiprocessing.Pool(1).map(time.sleep, [300])"
    with pytest.raises(HarnessError, match=r"(?s)line 2.*time limit"):
        harness.diff({"x": 1}, straying("a.py", pool), timeout=3)
    wait_until(stray_has_ended, 10)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_ends_the_whole_tree(ending):
    straying("a.R", "x <- parallel::mclapply(1:2, function(i) Sys.sleep(300), mc.cores = 2)")
    written("a.py", "x = 1")
    process = start(Path(), "diff a.R a.py")
    wait_until(lambda: Path("stray").exists() and Path("stray").read_text())
    os.killpg(process.pid, ending)
    errors = process.communicate(timeout=30)[1]
    if ending != signal.SIGKILL:
        assert (process.returncode, errors) == (2, "Interrupted.\n")
    wait_until(stray_has_ended, 10)
