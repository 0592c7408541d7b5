import subprocess
import sys

import pandas as pd
import pytest

from harness.cli.commands import run as run_in_process
from harness.errors import HarnessError
from harness.parsing import grid
from tests.running import ENVIRONMENT, SMALL, run, summary_of, words


# A package that fails to import stands in for a machine without R.
def without_r(folder):
    (folder / "hidden" / "rpy2").mkdir(parents=True)
    (folder / "hidden" / "rpy2" / "__init__.py").write_text("raise ImportError")
    return {"PYTHONPATH": f"{folder / 'hidden'}:{ENVIRONMENT['PYTHONPATH']}"}


def test_the_default_study_agrees_exactly_without_r(tmp_path):
    done = run(tmp_path, env=without_r(tmp_path))
    assert done.returncode == 0, done.stderr
    assert "rpy2 is not installed" in done.stdout.splitlines()[0]
    last = done.stdout.splitlines()[-1]
    for part in (
        "agree: ",
        "ranger",
        "glmnet",
        "margin of 0.01",
        "exactly",
        "recorded R 4.5.3",
        "ranger 0.18.0",
    ):
        assert part in last
    (out,) = (tmp_path / "results").glob("compare-*")
    assert {path.name for path in out.iterdir()} == {
        "cells.csv",
        "summary.json",
        "overlay.png",
        "overlay.svg",
        "report.html",
        ".r-parity",
    }
    cells = pd.read_csv(out / "cells.csv")
    assert len(cells) == 2 * 10 * 5 * 2
    assert cells.query("model == 'ranger' and p > 5")["auc"].min() > 0.9


def test_the_json_has_the_keys_of_the_contract(tmp_path):
    summary = summary_of(tmp_path, **SMALL)
    assert (summary["verdict"], summary["r"]["source"], summary["seed"]) == ("agree", "recorded", 1)
    (comparison,) = summary["comparisons"]
    assert comparison.keys() >= {
        "model",
        "validation",
        "verdict",
        "exact",
        "max_probability_difference",
        "findings",
    }
    assert comparison["points"][0].keys() >= {
        "p",
        "r",
        "python",
        "difference",
        "low",
        "high",
        "verdict",
    }


def test_one_replicate_is_inconclusive(tmp_path):
    summary = summary_of(tmp_path, status=3, replicates=1, **SMALL)
    assert summary["comparisons"][0]["points"][0]["replicates_needed"] > 1


@pytest.mark.parametrize("model", ["ranger", "glmnet", "gbm"])
def test_the_second_experiment_is_recorded(tmp_path, model):
    summary = summary_of(
        tmp_path, model=model, validation="caret:optimism_boot", p=55, r="recorded", jobs=1
    )
    assert summary["comparisons"][0]["exact"] is True


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("compare --p 0", "--p must be"),
        ("compare --p 500:5:50", "downwards"),
        ("compare --p 1:900000", "limit"),
        ("compare --p 1 --model glmnet", "at least 2 features"),
        ("compare --events 0", "each class"),
        ("compare --events 100", "each class"),
        ("compare --model rangr", "Did you mean 'ranger'"),
        ("compare --validation bootstrap", "Unknown validation"),
        ("compare --set ntree=5", "Unknown setting"),
        ("compare --set num.trees=many", "whole number"),
        ("compare --set num.trees", "NAME=VALUE"),
        ("compare --set splitrule=q()", "Unknown value"),
        ("compare --set mtry=6", "more than p = 5"),
        ("compare --model gbm --n 40", "bag"),
        ("compare --validation cv --folds 60", "--folds 50"),
        ("compare --margin 0", "--margin"),
        ("compare --margin nan", "--margin"),
        ("compare --budget -1", "--budget"),
        ("compare --as-frame", "needs --data"),
        ("compare --n ten", "not a valid"),
        ("compare --jobs 0", "--jobs"),
        ("compare --n 1000000 --p 1000000", "GiB of memory"),
        ("compare --replicates 10000 --p 1:900 --model ranger", "limit"),
        ("compare --colour red", "No such option"),
        ("compare --out /dev/null/results", "Cannot write"),
        ("compare --outcome y", "goes with --data"),
        ("compare --port port.py", "FILE.py:NAME"),
        ("compare --port absent.py:f --model glm", "no file"),
        ("compare --port port.py:f", "exactly one"),
        ("compare --port port.py:f --model glm --validation caret:cv", "caret"),
        ("compare --port port.py:f --model glm --r-model port.py", "one or the other"),
        ("compare --r-model port.py", "needs its port"),
        ("compare --r recorded --seed 2", "holds has another seed"),
        ("compare --r absent.zip", "no file"),
        ("compare --r port.py", "not a recording"),
        ("compare --r recorded --record port.py", "will not replace"),
        ("compare --r recorded --real-mleval", "needs live R"),
        ("reproduce --model ranger,glmnet", "one --model"),
        ("reproduce --validation cv", "use compare"),
        ("reproduce --r recorded --seed 2", "needs live R"),
        ("audit", "paper's sizes"),
        ("audit --p 50 --claimed 90", "--claimed"),
        ("audit --p 50 --inside anova:51", "at most 50"),
        ("audit --p 50 --before boruta", "Unknown step"),
        ("audit --p 50 --select anova:5", "No such option"),
        ("audit --p 50 --before --quick", "takes the steps themselves"),
        ("audit --p 50 --inside anova", "anova:K"),
        ("audit --p 50 --inside smote:5", "written as smote"),
        ("audit --p 50 --before anova:5 --inside pca:6", "at most 5"),
        ("audit --p 500 --before stepwise", "Put a step"),
        ("audit --p 50 --metric kappa", "Unknown metric"),
        ("audit --p 50 --group id", "goes with --data"),
        ("audit --p 50 --correlation 1", "--correlation"),
        ("audit --p 50 --rows-per-patient 30", "at most 25"),
        ("audit --p 50 --procedure a.py:f --model glm", "leave out --model"),
        ("claims --engine fast", "Unknown --engine"),
        ("report absent", "Cannot read"),
    ],
)
def test_a_bad_setting_is_refused_in_one_line(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "port.py").write_text("f = None")
    with pytest.raises(HarnessError) as refusal:
        run_in_process(arguments.split())
    assert cause in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert (tmp_path / "port.py").read_text() == "f = None"


def test_a_refusal_has_status_2_and_leaves_standard_output_empty(tmp_path):
    done = run(tmp_path, p=0, json=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_a_closed_output_is_no_verdict(tmp_path):
    process = subprocess.Popen(
        words("compare", SMALL),
        cwd=tmp_path,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    process.stdout.close()
    assert process.wait() == 2


def test_live_r_that_is_missing_is_an_error_that_says_how_to_get_it(tmp_path):
    done = run(tmp_path, env=without_r(tmp_path), r="live", jobs=1)
    assert done.returncode == 2
    assert "micromamba" in done.stderr


def test_a_study_that_is_not_recorded_says_to_install_r_only_where_it_failed(tmp_path):
    chosen = run(tmp_path, r="recorded", seed=987, jobs=1).stderr
    assert ("not recorded" in chosen, "--r live" in chosen) == (True, True)
    assert "micromamba" not in chosen
    forced = run(tmp_path, env=without_r(tmp_path), r="auto", seed=987, jobs=1).stderr
    assert ("not recorded" in forced, "micromamba" in forced) == (True, True)


def test_doctor_names_what_is_missing_and_the_remedy(tmp_path):
    done = run(tmp_path, "doctor", env=without_r(tmp_path))
    assert done.returncode == 0
    assert "missing R " in done.stdout
    assert "to mend: " in done.stdout


def test_help_loads_no_slow_library(tmp_path):
    """NumPy comes with the declarations of the learners and methods that it lists."""
    command = [sys.executable, "-X", "importtime", "-m", "harness", "compare", "--help"]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    assert "--independent-seeds" in done.stdout
    slow = ("sklearn", "numba", "pandas", "scipy", "matplotlib")
    assert [name for name in slow if name in done.stderr] == []


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("5:500:50", tuple(range(5, 456, 50))),
        ("55, 5,55", (5, 55)),
        ("2:4,1e2", (2, 3, 4, 100)),
        ([7, 3], (3, 7)),
    ],
)
def test_grids(text, values):
    assert grid(text) == values
