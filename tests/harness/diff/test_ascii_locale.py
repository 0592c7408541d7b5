"""Names and cells beyond ASCII, in a locale that has nothing else."""

import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

import harness
from tests.diffing import written

ASCII = {"LANG": "C", "LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def run(*words):
    environment = os.environ | ASCII | {"PYTHONPATH": str(Path(harness.__file__).parents[1])}
    command = [sys.executable, "-m", "harness", *words]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


@pytest.fixture(autouse=True)
def _tables(_own_folder):
    written("é.csv", "größe,名前\n1,Zürich\n2,Köln\n")
    written("ü.csv", "größe,名前\n2,Kölñ\n1,Zürich\n")


def test_a_difference_is_shown_stored_and_drawn_again():
    done = run("diff", "é.csv", "ü.csv", "--out", "ö", "--json")
    assert done.returncode == 1, done.stderr
    assert "Warning" not in done.stderr
    assert json.loads(done.stdout)["statement"].startswith("disagree: é.csv and ü.csv differ in é.")
    page = Path("ö/report.html").read_text(encoding="utf-8")
    assert all(word in page for word in ("é.csv", "größe", "名前"))
    Path("ö/report.html").unlink()
    assert run("report", "ö").returncode == 0
    assert Path("ö/report.html").read_text(encoding="utf-8") == page


def test_options_name_columns_and_the_terminal_shows_cells():
    done = run("diff", "é.csv", "ü.csv", "--key", "größe", "--only", "名前")
    shown = unicodedata.normalize("NFC", done.stdout)
    assert "größe 2, column '名前': R has 'Köln', and Python has 'Kölñ'" in shown
