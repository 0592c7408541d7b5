"""What R finds as it starts: profiles, saved workspaces, and installations that do not work."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from harness.installation import R_SCRIPTS
from harness.sides.live_r import start_r
from tests.frames import random_frame
from tests.running import ENVIRONMENT, run, summary_of

pytestmark = pytest.mark.live_r
CONTRASTS = 'options(contrasts = c("contr.sum", "contr.poly"))\n'
STUDY = {"p": 3, "n": 20, "resamples": 4, "replicates": 2, "probes": 2, "jobs": 1}
OWN = {"r_model": "model.R", "port": "port.py:port", **STUDY}
FILES = {
    "site.R": "from_site <- 0.5\n",
    ".Rprofile": """
globalCallingHandlers(message = function(condition) NULL)
if (interactive()) stop("Rscript is not interactive")
options(slope = from_site, OutDec = ",")
attach(list(plogis = function(x) stop("stats comes first")), name = "mine")
rank <- mean <- function(...) stop("for the user's code alone")
source("more.R")
.First <- function() setwd("data")
""",
    "more.R": "times <- 1\n",
    "data/one.txt": "1\n",
    "model.R": """
stopifnot(!exists("stale"))
fit_predict <- function(x_train, y_train, x_test) {
  plogis(times * scan("one.txt", quiet = TRUE) * getOption("slope") * x_test[, 1])
}
""",
    "port.py": "from scipy.special import expit\n"
    "def port(x, y, new_x, seed): return expit(new_x[:, 0] / 2)\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def test_built_in_models_see_no_profile_but_keep_renviron(tmp_path):
    spoiling = CONTRASTS + "file.create('ran')\n"
    write(tmp_path, {"site.R": spoiling, ".Rprofile": spoiling, "mine.R": spoiling})
    x, y = random_frame(4, 60, ("factor",), most_levels=3)
    x.assign(twin=pd.Categorical(["u", "v", "w"] * 20), y=y).to_csv(tmp_path / "d.csv", index=False)
    options = {"model": "svm", "data": "d.csv", "outcome": "y", "as_frame": True, "probes": 2}
    named = {"R_PROFILE": "site.R", "R_PROFILE_USER": "mine.R"}
    summary = summary_of(tmp_path, env=named, validation="apparent", jobs=1, **options)
    assert [each["exact"] for each in summary["comparisons"]] == [True]
    assert not (tmp_path / "ran").exists()


def test_r_keeps_what_renviron_says_and_restores_no_workspace(tmp_path):
    write(tmp_path, {".Renviron": "R_LIBS=added\nR_PROFILE_USER=mine.R\n", "added/empty": ""})
    write(tmp_path, {"mine.R": CONTRASTS + "mine <- 1\n"})
    subprocess.run(["Rscript", "-e", "stale <- 1; save(stale, file = '.RData')"], cwd=tmp_path)
    program = """
from harness.sides.r_session import call, run_profiles
print(call(".libPaths")[0], call("getOption", x="contrasts")[0], call("ls", name=".GlobalEnv"))
run_profiles()
print(call("getOption", x="contrasts")[0], call("ls", name=".GlobalEnv"))
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path, env=ENVIRONMENT, text=True
    )
    assert printed.splitlines() == [
        f"{tmp_path / 'added'} contr.treatment []",
        "contr.treatment ['mine']",
    ]


def test_the_plain_r_side_sees_no_profile(tmp_path):
    command = ["Rscript", R_SCRIPTS / "run.R", "cell", "glm", "apparent", "3", "1"]
    without = subprocess.check_output(command, cwd=tmp_path)
    write(tmp_path, {".Rprofile": "rank <- function(x) seq_along(x)\n"})
    assert subprocess.check_output(command, cwd=tmp_path) == without


@pytest.fixture(scope="module")
def recorded(tmp_path_factory, r):
    folder = tmp_path_factory.mktemp("project")
    write(folder, FILES)
    saving = "stale <- 1; save(stale, file = '.RData')"
    subprocess.run(["Rscript", "--vanilla", "-e", saving], cwd=folder, check=True)
    summary = summary_of(folder, env={"R_PROFILE": "site.R"}, record="r.zip", **OWN)
    return folder, summary


def test_a_users_model_gets_the_profiles_as_under_rscript(recorded):
    folder, summary = recorded
    assert (summary["verdict"], summary["comparisons"][0]["exact"]) == ("agree", True)
    assert summary_of(folder, env={"R_PROFILE": "site.R"}, r="r.zip", **OWN)["verdict"] == "agree"


@pytest.mark.parametrize(
    ("name", "text"), [(".Rprofile", "1\n"), (".Rprofile", None), ("more.R", "times <- 2\n")]
)
def test_a_recording_depends_on_the_profile(recorded, tmp_path, name, text):
    folder = shutil.copytree(recorded[0], tmp_path / "moved")
    (folder / name).write_text(text) if text else (folder / name).unlink()
    done = run(folder, env={"R_PROFILE": "site.R"}, r="r.zip", **OWN)
    assert (done.returncode, name in done.stderr) == (2, True), done.stderr


def test_a_recording_made_without_a_profile_is_refused_with_one(tmp_path):
    model = "fit_predict <- function(x_train, y_train, x_test) plogis(x_test[, 1] / 2)\n"
    write(tmp_path, {"model.R": model, "port.py": FILES["port.py"], "home/empty": ""})
    home = {"HOME": str(tmp_path / "home")}
    summary_of(tmp_path, env=home, record="r.zip", **OWN)
    for name in ("home/.Rprofile", ".Rprofile"):
        write(tmp_path, {name: CONTRASTS})
        done = run(tmp_path, env=home, r="r.zip", **OWN)
        assert (done.returncode, ".Rprofile is new" in done.stderr) == (2, True), done.stderr
        (tmp_path / name).unlink()
    write(tmp_path, {"mine.R": CONTRASTS})
    done = run(tmp_path, env=home | {"R_PROFILE_USER": "mine.R"}, r="r.zip", **OWN)
    assert (done.returncode, "R_PROFILE_USER names" in done.stderr) == (2, True), done.stderr


def test_a_profile_that_fails_is_named_with_rs_message(tmp_path):
    write(tmp_path, FILES | {".Rprofile": "stop('no licence')\n"})
    done = run(tmp_path, **OWN)
    assert done.returncode == 2
    assert "Your R profile (.Rprofile or Rprofile.site) failed" in done.stderr
    assert "no licence" in done.stderr.splitlines()[-1]


def test_a_package_that_does_not_load_is_reported_in_rs_words():
    assert "there is no package called" in start_r(["notInstalledHere"])


def with_broken_r(folder, rscript):
    write(
        folder,
        {
            "R/empty": "",
            "R/bin/Rscript": f"#!/bin/sh\n{rscript}\n",
            "rpy2/__init__.py": "",
            "rpy2/rinterface.py": "raise OSError('undefined symbol: R_getVar')\n",
            "rpy2_rinterface-3.6.7.dist-info/METADATA": "Name: rpy2-rinterface\nVersion: 3.6.7\n",
        },
    )
    Path(folder, "R/bin/Rscript").chmod(0o755)
    return {"R_HOME": str(folder / "R"), "PYTHONPATH": f"{folder}:{ENVIRONMENT['PYTHONPATH']}"}


@pytest.mark.parametrize(
    ("rscript", "words", "is_too_old"),
    [
        ("echo 4.3.3", "undefined symbol: R_getVar", True),
        ("echo 4.5.1", "undefined symbol: R_getVar", False),
        ("echo 'libblas.so is missing' >&2; exit 1", "libblas.so is missing", False),
    ],
)
def test_doctor_shows_why_r_does_not_start(tmp_path, rscript, words, is_too_old):
    printed = run(tmp_path, "doctor", env=with_broken_r(tmp_path, rscript)).stdout
    of_rscript, _, of_r = printed.partition("missing R  ")
    assert str(tmp_path / "R/bin/Rscript") in of_rscript
    assert words in of_r
    assert ("to mend: pip install rpy2 rpy2-rinterface==3.6.5" in of_r) == is_too_old


def test_compare_says_why_it_falls_back_to_recorded_r(tmp_path):
    broken = with_broken_r(tmp_path, "echo 4.3.3")
    done = run(tmp_path, env=broken, model="glmnet", quick=True, p=5, jobs=1)
    (line,) = (each for each in done.stdout.splitlines() if each.startswith("R side: recorded"))
    assert "undefined symbol: R_getVar" in line
    assert "rpy2-rinterface==3.6.5" in line
