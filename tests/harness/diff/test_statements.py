"""What is made of the statements that R's users write: their order, and what they show."""

import pytest

import harness
from tests.diffing import cause, entry, written

pytestmark = pytest.mark.live_r


@pytest.fixture(scope="module")
def analysis(r, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis")
    (folder / "more.R").write_bytes('zeta <- "µ"; alpha <- 1; kappa <- 2'.encode("latin-1"))
    text = f"""
        source(file.path("{folder}", "more.R"), encoding = "latin1")
        unit <- "µg je Größe"
        system.time({{
          u <- 1
          b <- 2
        }})
        tryCatch({{ w <- 1; a <- 2 }}, error = function(e) NULL)
        done <- suppressWarnings({{ z <- 1; c <- 2; y <- 3; u <- 4; TRUE }})
        sizes <- lapply(women, mean)
        tall <- length(which(women$height > 60))
        free <- tall - 1
        shortest <- which.max(-women$height[3:1])
        fit <- prcomp(women)
        first <- fit$x[1:3, 1]
        dt <- data.table::data.table(a = 2:1)
        dt[, b := a * 2]
        late <- 1
        if (sys.nframe() == 0) me <- basename(grep("^--file=", commandArgs(), value = TRUE))
        data.table::setorder(dt, a)
        """
    (folder / "a.R").write_bytes(text.lstrip().replace("\n", "\r\n").encode("latin-1"))
    harness.diff(folder / "a.R", {}, record=folder / "a.zip")
    return folder / "a.zip"


def test_blocks_and_sourced_files_keep_their_order(analysis):
    order = ["zeta", "alpha", "kappa", "unit", "b", "w", "a", "z", "c", "y", "u", "done"]
    result = harness.diff(analysis, dict.fromkeys(order, 0))
    assert list(result.values["name"]) == order
    assert entry(result, "b")["r_line"] == 5


def test_data_table_assigns_in_place(analysis):
    result = harness.diff(analysis, {"dt": {"a": [1, 2], "b": [2, 4]}, "late": 1})
    assert list(result.values["name"]) == ["late", "dt"]
    assert not [each for each in result.unpaired if ":=" in each]


def test_a_script_knows_that_it_is_the_main_one_and_where_it_is(analysis):
    harness.assert_same(analysis, {"me": "a.R"}, only="me")


def test_a_python_script_may_start_processes():
    python = written(
        "a.py",
        """
        from concurrent.futures import ProcessPoolExecutor
        def square(k): return k * k
        if __name__ == "__main__":
            with ProcessPoolExecutor(1) as pool:
                x = list(pool.map(square, [2, 3]))
        """,
    )
    harness.assert_same({"x": [4, 9]}, python)


def test_a_script_may_be_in_latin_1(analysis):
    result = harness.diff(analysis, {"zeta": "µ", "unit": "µg je Größe"})
    assert list(result.values["verdict"]) == ["agree", "agree"]


def test_what_lapply_computes_is_evidence(analysis):
    harness.assert_same(analysis, {"sizes": {"height": 65, "weight": 2051 / 15}}, only="sizes")


def test_rs_statement_tells_which_cause_is_meant(analysis):
    result = harness.diff(analysis, {"tall": 11, "free": 10, "shortest": 2})
    assert [cause(result, k) for k in result.values["name"]] == [None, None, "counting from 1"]
    shown = harness.diff(analysis, {"first": [0, 0, 0]}).summary["plot"]["r"]
    assert cause(harness.diff(analysis, {"first": [-k for k in shown]})).endswith("a component")


def test_settings_are_no_evidence_of_what_main_does():
    r = written("a.R", "seed <- 42\nmain <- function() invisible(mean(1:seed))\nmain()")
    assert harness.diff(r, {"seed": 42}).verdict == "inconclusive"
