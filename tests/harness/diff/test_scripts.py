"""Two scripts: their order, their lines, what counts as evidence, and how they can go wrong."""

import json
import subprocess
import zipfile
from pathlib import Path

import pytest

import harness
from harness import HarnessError
from tests.diffing import cause, entry, recorded, written
from tests.running import ENVIRONMENT, words

pytestmark = pytest.mark.live_r


def command(*arguments):
    line = [*words("diff", {}), *map(str, arguments)]
    return subprocess.run(line, env=ENVIRONMENT, capture_output=True, text=True, timeout=300)


def test_leads_with_the_value_that_r_assigned_last_of_all_first():
    r = written(
        "a.R",
        """
        late <- 1
        dose.level <- c(1, 2, 3) * 2
        for (round in 1:2) {
          if (round == 2) {
            inner <- round * 10
          }
          total = sum(dose.level)
        }
        late <- late + 1
        assign("made", 5 + 1)
        set.seed(1)
        drawn <- runif(2)
        helper <- function(x) x
        plot(drawn); cat("a line of R's own\\n")
        """,
    )
    python = written(
        "a.py",
        """
        import matplotlib.pyplot as plt
        late = 3
        Dose_Level = [2, 4, 6]
        for round in (1, 2):
            total = 13
            if round == 2:
                inner = 21
        made = 6
        drawn = []
        drawn.extend([0.5, 0.25])
        plt.plot(drawn); plt.show(); print("a line of Python's own")
        """,
    )
    done = command(r, python, "--json", "--out", "out")
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["verdict"]) == (1, "disagree")
    assert summary["first_difference"] == "inner"
    assert [
        (k["name"], k["r_line"], k["python_line"], k["verdict"]) for k in summary["values"]
    ] == [
        ("dose.level", 2, 3, "agree"),
        ("inner", 5, 7, "disagree"),
        ("total", 7, 5, "disagree"),
        ("late", 9, 2, "disagree"),
        ("made", 10, 8, "agree"),
        ("drawn", 12, 10, "disagree"),
    ]
    assert [k["name"] for k in summary["values"] if k["drew_random_numbers"]] == ["drawn"]
    assert summary["unpaired"] == []
    assert "R's own" in done.stderr
    assert "Python's own" in done.stderr
    assert "inner (a.R, line 5; a.py, line 7)" in done.stderr
    assert {each.name for each in Path().iterdir()} == {"a.R", "a.py", "out"}
    before = Path("out/report.html").read_bytes()
    assert b"<img" in before
    Path("out/report.html").unlink()
    subprocess.run([*words("report", {}), "out"], env=ENVIRONMENT, check=True, capture_output=True)
    assert Path("out/report.html").read_bytes() == before


def test_random_numbers_are_pointed_to_rrandom_and_no_order_is_blamed():
    r = written("a.R", "set.seed(1)\nrows <- sample(6)")
    result = harness.diff(r, {"rows": [6, 5, 4, 3, 2, 1]})
    assert "RRandom" in repr(result)
    assert cause(result) is None


def test_what_was_merely_read_is_no_evidence():
    written("d.csv", "a,b\n1,2\n3,4\n")
    recording = recorded(
        Path(),
        """
        path <- file.path(".", "d.csv")
        load_it <- function(file) { found <- read.csv(file); as.data.frame(found) }
        d <- read.csv(path)
        same <- load_it(path)
        a <- d$a
        heights <- women$height[1:2]
        at_once <- mean(read.csv(path)$b)
        """,
    )
    table = {"a": [1, 3], "b": [2, 4]}
    python = {"path": "./d.csv", "d": table, "same": table, "a": [1, 3], "heights": [58, 59]}
    result = harness.diff(recording, python, ignore="at_once")
    assert (result.verdict, result.unpaired) == ("inconclusive", [])
    assert "No computed value" in result.summary["statement"]
    assert harness.diff(recording, python | {"at_once": 3}).verdict == "agree"
    assert harness.diff(recording, python | {"a": [1, 4]}).verdict == "disagree"


def test_pairs_reach_inside_objects():
    recording = recorded(
        Path(),
        """
        X <- 1 + 1; x <- 2 + 1
        test <- t.test(c(1, 2, 4))
        res <- list(a = 1 + 0, b = cbind(u = 1:2, v = 3:4))
        """,
    )
    python = written(
        "a.py",
        """
        import numpy as np
        from scipy import stats
        x = 3; X = 2
        test = stats.ttest_1samp([1, 2, 4], 0)
        found = {"first": 1, "rest": np.array([[3, 0], [4, 0]])}
        """,
    )
    assert harness.diff(recording, python, results="all").unpaired == ["res"]
    pairs = ["test$p.value=test.pvalue", 'res$a=found["first"]']
    assert harness.diff(recording, python, pair=pairs).unpaired == ["res$b"]
    pairs.append('res[["b"]][, "v"]=found.rest[:, 0]')
    result = harness.diff(recording, python, pair=pairs, ignore="res")
    assert result.verdict == "agree"
    assert "X, x, test$p.value, res$a" in result.summary["statement"]
    result = harness.diff(recording, {"p": 0.5}, pair={"test$p.value": "p"}, only="test")
    assert result.first_difference == "test$p.value"
    for options, words_of_it in [
        ({"pair": "test$p.valeu=x"}, "Did you mean 'p.value'"),
        ({"pair": "x=y"}, "Unknown Python value 'y'"),
        ({"pair": "x=x.__import__('os')"}, "Unknown Python value"),
        ({"only": "tset"}, "Did you mean 'test'"),
        ({"ignore": "res$c"}, "Unknown part 'c'"),
        ({"indices": "y"}, "--indices"),
        ({"key": "id"}, "no pair of tables"),
    ]:
        with pytest.raises(HarnessError, match=words_of_it):
            harness.diff(recording, {"x": 3}, **options)


def test_a_script_with_no_values_is_inconclusive():
    r = written("a.R", "main <- function() { x <- 1 }\nmain()")
    done = command(r, written("a.py", "x = 1"))
    assert done.returncode == 3
    assert done.stdout.splitlines()[-1].startswith("inconclusive: there is nothing to compare")
    with pytest.raises(AssertionError, match="inconclusive"):
        harness.assert_same({"x": 1, "y": 2}, {"x": 1})


@pytest.mark.parametrize(
    ("name", "text", "line", "message"),
    [
        ("a.R", 'x <- 1\nfor (i in 1:2) {\n  y <- i\n  stop("no dose")\n}', 4, "no dose"),
        ("a.R", "x <- 1\ny <- log('a')", 2, "non-numeric argument"),
        ("a.R", "x <- 1\n\ny <- (2 +* 3)", 3, "unexpected"),
        ("a.R", "x <- 1\nquit(status = 0)\ny <- 2", 2, "quit"),
        ("a.R", "x <- 1\nrepeat {}", 2, "time limit"),
        ("a.py", "x = 1\ndef f():\n    raise KeyError('no dose')\nf()", 3, "no dose"),
        ("a.py", "x = 1\ny = (2 +* 3)", 2, "SyntaxError"),
        ("a.py", "import sys\nx = 1\nsys.exit('no dose')", 3, "no dose"),
        ("a.py", "import os\nx = 1\nos._exit(0)", 3, "quit"),
        ("a.py", "x = 1\nif x:\n    while True: pass", 3, "time limit"),
        ("a.py", "x = input()", 1, "EOFError"),
    ],
)
def test_a_script_that_fails_exits_or_hangs_names_its_line(name, text, line, message):
    script = written(name, text)
    sides = (script, {"x": 1}) if name == "a.R" else ({"x": 1}, script)
    with pytest.raises(HarnessError, match=rf"(?s)^{name} .* at line {line}:.*{message}"):
        harness.diff(*sides, timeout=3 if message == "time limit" else 100)


def test_a_failure_has_status_2():
    done = command(written("a.R", "stop('no dose')"), written("a.py", "x = 1"), "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no dose" in done.stderr


def test_a_value_past_the_limit_is_refused_by_name():
    recording = recorded(Path(), "x <- 1 + 1\nhuge <- list(inner = 1:1e10)\nrm(huge)")
    with pytest.raises(HarnessError, match="Python's x has 10,000,000,000 elements"):
        harness.diff(recording, {"x": range(10**10)})
    r = written("a.R", "x <- 1 + 1\nhuge <- list(inner = 1:1e10)")
    with pytest.raises(HarnessError, match=r"R's huge\$inner has 10,000,000,000 elements"):
        harness.diff(r, {"x": 2}, record="a.zip")
    assert harness.diff("a.zip", {"x": 2}, ignore="huge").verdict == "agree"


def test_a_recording_needs_no_r_and_is_refused_once_it_is_out_of_date(monkeypatch):
    written("project/d.csv", "a\n1\n")
    written("project/settings.R", "k <- 2")
    monkeypatch.chdir("project")
    script = written("a.R", 'source("settings.R")\nx <- read.csv("d.csv")$a * k')
    harness.assert_same(script, {"x": 2, "k": 2}, record="saved/a.zip")
    monkeypatch.chdir("..")
    Path("project").rename("moved")
    monkeypatch.setenv("R_HOME", "nowhere")
    recording = Path("moved/saved/a.zip")
    assert entry(harness.assert_same(recording, {"x": 2, "k": 2}), "x")["r_line"] == 2
    for name in ("a.R", "d.csv", "settings.R"):
        path = Path("moved", name)
        before = path.read_text()
        path.write_text(before + "\n# more")
        with pytest.raises(HarnessError, match=f"out of date: .*{name} has changed"):
            harness.diff(recording, {"x": 2})
        path.write_bytes(before.replace("\n", "\n" if name == "d.csv" else "\r\n").encode())
    harness.assert_same(recording, {"x": 2, "k": 2})
    harness.assert_same(recording.rename("alone.zip"), {"x": 2, "k": 2})
    with pytest.raises(HarnessError, match="needs a working R"):
        harness.diff("moved/a.R", {"x": 2})


def test_record_replaces_no_other_file():
    with zipfile.ZipFile("mine.zip", "w") as archive:
        archive.writestr("notes.txt", "keep")
    with pytest.raises(HarnessError, match="would be replaced"):
        harness.diff(written("a.R", "x <- 1"), {"x": 1}, record="mine.zip")


def test_names_and_texts_stay_text_in_the_report():
    r = written("a.R", '`<b>$x$</b>` <- c("<script>", "$\\\\frac$"); `[red]` <- 1')
    result = harness.diff(r, {"<b>$x$</b>": ["<img src=x>", "$\\frac$"]}, out="out")
    page = Path("out/report.html").read_text()
    assert "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script>", "<b>", "<img src=x>"))
    assert "--ignore '[red]'" in repr(result)
