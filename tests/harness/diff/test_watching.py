"""Watching a script changes nothing in it, and says where it had to stop."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import harness
from harness import HarnessError
from tests.diffing import recorded, states, written
from tests.running import ENVIRONMENT, words

pytestmark = pytest.mark.live_r

TRICKY_R = """
set.seed(3)
label <- function(x, ...) { text <- deparse(substitute(x)); paste(text, nargs(), missing(x)) }
lazy <- function(a, b = stop("not needed")) { d <- data.frame(a); mean(d$a) }
counter <- function() { n <- 0; function() { n <<- n + 1; n } }
generic <- function(x) { UseMethod("generic") }; generic.default <- function(x) { y <- x; y * 2 }
last <- function() { z <- runif(1) }
tick <- counter(); out <- c()
for (i in 1:60) { if (i %% 7 == 0) next; out[i] <- runif(1) + tick(); if (i > 50) break }
kept <- tryCatch({ u <- rnorm(1); u * 2 }, error = identity)
part <- suppressWarnings({ w <- 1:3; w[2] <- 9 })
dt <- data.table::data.table(a = 1:2); dt[, b := a * runif(2)]
t.test(rnorm(9), rnorm(9))$p.value
cube <- function(x) { x^3 }
cluster <- parallel::makeCluster(1); sent <- parallel::parSapply(cluster, 2, cube)
parallel::stopCluster(cluster)
dput(list(label(a + b, 1), lazy(2), generic(2), withVisible(last()), out, kept, part, dt$b, sent,
          deparse(body(cube)), sample(100, 3), deparse(quote(print(x)))), "FILE")
"""

TRICKY_PYTHON = '''
from __future__ import annotations
import random, joblib, numba, numpy as np
random.seed(3); total = 0
def count():
    """Its docstring."""
    global total
    n = 0
    def inner():
        nonlocal n
        n += 1
        return n
    for i in range(60):
        if i % 7 == 0: continue
        total += inner() * random.random()
    else:
        print("end", n)
    yield sorted(locals())
class Box:
    def __init__(self): self.__hidden = 2
    def get(self): return self.__hidden
@numba.njit
def fast(x):
    y = x * 2
    return y
def cube(x):
    print(x)
    return x**3
stream = (random.random() for _ in range(3)); a, b, c = iter(stream)
try: print(f"{a=:.{2}f}", *[b, c], "%s" % (c,), "%(k)s" % {"k": 1}, sep="|")
finally: pass
match a:
    case float(): kind = "float"
sent = joblib.Parallel(2)(joblib.delayed(cube)(k) for k in (2, 3))
found = [list(count()), total, count.__doc__, Box().get(), fast(2), sent, kind, random.random()]
open("FILE", "w").write(repr(found))
'''


def test_r_computes_and_draws_the_same():
    subprocess.run(["Rscript", written("a.R", TRICKY_R.replace("FILE", "plain"))], check=True)
    harness.diff(written("a.R", TRICKY_R.replace("FILE", "watched")), {})
    assert Path("watched").read_text() == Path("plain").read_text()


@pytest.mark.parametrize("compiles", [True, False])
def test_python_computes_and_draws_the_same(compiles):
    text = (
        TRICKY_PYTHON
        if compiles
        else TRICKY_PYTHON.replace(" numba,", "").replace("@numba.njit", "")
    )
    subprocess.run([sys.executable, written("a.py", text.replace("FILE", "plain"))], check=True)
    harness.diff({"x": 1}, written("a.py", text.replace("FILE", "watched")))
    assert Path("watched").read_text() == Path("plain").read_text()


def test_a_value_is_held_as_it_was_shown():
    recording = recorded(Path(), "x <- sqrt(2:4); print(x); x[1] <- pi; print(x)")
    port = "import numpy as np\na = np.sqrt([2, 3, 4]); print(a); a[0] = np.pi; print(a)"
    assert harness.diff(recording, written("a.py", port)).verdict == "agree"


def test_a_long_loop_is_seen_in_what_it_prints_and_leaves():
    r = "s <- 0\nfor (i in 1:1e5) { s <- s + sqrt(i)\nif (i %% 5e4 == 1) cat(s / i) }\nend <- s / 2"
    port = "s = 0\nfor i in range(1, 100001):\n s += i**0.5\n if i % 5e4 == 1: print(s / {})\n"
    port += "e = s / 2"
    recording = recorded(Path(), r)
    assert harness.diff(recording, written("a.py", port.format("i"))).verdict == "agree"
    assert harness.diff(recording, written("a.py", port.format("min(i, 9)"))).verdict == "disagree"


@pytest.mark.parametrize(
    ("r", "python", "limit"),
    [
        ("for (i in 1:40) s <- sqrt(i)", "for i in range(1, 41): s = i**0.5", "the first 25"),
        ("for (i in 1:1001) cat(log(i))", "for i in range(1, 1002): print(log(i))", "1,000 values"),
        ("s <- sqrt(1:3e5); s <- log(2)", "s = log(2)", "200,000 elements"),
    ],
)
def test_past_a_limit_there_is_no_agreement(r, python, limit):
    result = harness.diff(written("a.R", r), written("a.py", "from math import log\n" + python))
    assert result.verdict == "inconclusive"
    assert [limit in each for each in result.summary["why_unpaired"].values()] == [True]


@pytest.mark.parametrize("side", ["r", "python"])
def test_what_came_before_an_error_is_reported(side):
    r = written("a.R", "m <- sqrt(2)\nlog(7)\n" + "plot(1:2, 1:3)" * (side == "r"))
    python = written("a.py", "m = 2**0.5\nprint(1.9)\n" + "1 / 0" * (side == "python"))
    line = [*words("diff", {}), r, python, "--json", "--out", "out"]
    done = subprocess.run(line, env=ENVIRONMENT, capture_output=True, text=True)
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["verdict"]) == (2, "error")
    assert (summary["values"][0]["name"], summary["values"][0]["verdict"]) == ("m", "agree")
    assert "failed at line 3" in summary[side]["failure"]
    assert "failed at line 3" in Path("out/report.html").read_text()
    with pytest.raises(
        HarnessError, match=r"(?s)^a\.\w+ failed at line 3.*1 of . values? were equal"
    ):
        harness.diff(r, python)


def test_the_report_shows_both_scripts_from_a_recording_alone():
    recording = recorded(Path("gone"), "x <- sqrt(2) # <b>\nlog(7)\nplot(x)\nsummary(sqrt(1:9))")
    Path("gone/script.R").unlink()
    result = harness.diff(recording, written("a.py", "x = 2**0.5\nprint(x**2 - 0.1)"), out="out")
    assert list(states(result).values()) == ["equal", "not compared", "not compared", "different"]
    assert states(result, "python") == {"x = 2**0.5": "equal", "print(x**2 - 0.1)": "different"}
    page = Path("out/report.html").read_text()
    assert page.index("The first value that differs") < page.index("x &lt;- sqrt(2) # &lt;b&gt;")
    assert page.count('class="line different"') == 2
