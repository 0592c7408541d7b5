"""Recordings of each released format open, and say what they cannot know."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

import harness
from harness.study.user_code import SourceFile
from tests.diffing import written

STORED = Path(__file__).parent.parent / "stored"
OLD = "old recording"


def test_format_2_holds_what_was_lost_uncalled_and_written():
    written("split.csv", "row\n2\n3\n")
    python = written(
        "a.py", 'x = [2, 4, 12]; spread = 2.9652; half = lambda v: v; open("split.csv").read()'
    )
    recording = STORED / "diff-format-2/recording.zip"
    result = harness.diff(recording, python)
    assert set(result.values["verdict"]) == {"agree"}
    assert "split.csv" in result.unpaired
    result = harness.diff(recording, python, shared="split.csv")
    assert result.unpaired == ["spread (line 2)", "half"]


def test_format_1_without_its_script_cannot_vouch_for_it():
    recording = shutil.copy(STORED / "diff-format-1/recording.zip", "alone.zip")
    python = {"counts": {"square": [[1, 3], [2, 4]], "none": None}}
    ignore = ["d", "fit", "mean(d$dose)"]
    result = harness.diff(recording, python, ignore=ignore)
    assert (result.verdict, result.unpaired) == ("inconclusive", [OLD])
    harness.assert_same(recording, python, ignore=[*ignore, OLD])


@pytest.mark.parametrize(
    ("further", "doubt"),
    [
        ('library(stats)  # a ( in a "comment\nprint(fit); cat("a;{", d$dose)', None),
        ("d <- d[d$dose > 0, ]\nd$dose <- d$dose +\n  0", None),
        ("counts <- list()", "line 3"),
        ("print(d); d <- d[1, ]", "line 4"),
        ("cat(round(d$dose))", "line 4"),
        ('write.csv(d, "d.csv")', "line 4"),
        ("for (i in 1:2) d <- d[i, ]", "line 4"),
        (None, "where counts came from"),
    ],
)
def test_format_1_is_judged_by_the_text_of_its_script(further, doubt):
    code = "d <- data.frame(dose = 1:4 / 2)\nfit <- lm(y ~ dose, d)\n"
    script = written("script.R", code + (f"counts <- list(1)\n{further}" if further else ""))
    with zipfile.ZipFile(STORED / "diff-format-1/recording.zip") as old:
        log = json.loads(old.read("script.json"))
        log |= {"digest": SourceFile.read(script, "r").text_digest, "opened": [], "printed": []}
        with zipfile.ZipFile("a.zip", "w") as new:
            new.writestr("script.json", json.dumps(log))
            new.writestr("values.rds", old.read("values.rds"))
    why = harness.diff("a.zip", {}).summary["why_unpaired"]
    assert doubt in why[OLD] if doubt else OLD not in why
