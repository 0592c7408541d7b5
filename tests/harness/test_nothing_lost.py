"""Interruptions, faults and second runs."""

import errno
import json
import os
import signal
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest

import harness
from tests.running import SMALL, run, start, stored_replies, summary_of, wait_until

STUDY = {"model": "ranger", "p": 5, "r": "recorded", "jobs": 2, "out": "out"}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return summary_of(tmp_path_factory.mktemp("unbroken"), **STUDY | {"jobs": 1})["comparisons"][0][
        "points"
    ]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def kill_workers(process):
    for child in psutil.Process(process.pid).children():
        if "resource_tracker" not in " ".join(child.cmdline()):
            child.kill()


@pytest.mark.parametrize(
    ("blow", "status", "message"),
    [
        (lambda process: os.killpg(process.pid, signal.SIGINT), 2, "Interrupted"),
        (lambda process: process.terminate(), 2, "Interrupted"),
        (lambda process: process.kill(), -9, ""),
        (kill_workers, 2, "died in the Python side of "),
    ],
    ids=["Ctrl-C", "kill", "kill -9", "dead worker"],
)
def test_a_broken_run_leaves_no_process_and_is_finished_by_the_next(
    tmp_path, unbroken, blow, status, message
):
    process = start(tmp_path, **STUDY)
    wait_until(lambda: len(stored_replies(tmp_path / "out")) >= 10)
    family = psutil.Process(process.pid).children(recursive=True)
    blow(process)
    errors = process.communicate(timeout=60)[1]
    assert (process.returncode, message in errors) == (status, True), errors
    wait_until(lambda: all(map(has_ended, family)), seconds=20)
    kept = len(stored_replies(tmp_path / "out"))
    summary = summary_of(tmp_path, **STUDY)
    assert summary["reused_outcomes"] == kept < len(stored_replies(tmp_path / "out"))
    assert summary["comparisons"][0]["points"] == unbroken


def test_a_full_disk_is_an_error_and_loses_nothing(tmp_path, monkeypatch):
    write_bytes = Path.write_bytes
    study = SMALL | {"out": tmp_path, "progress": False}

    def until_full(path, content):
        if len(stored_replies(tmp_path)) < 12:
            return write_bytes(path, content)
        write_bytes(path, content[:50])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", until_full)
        with pytest.raises(harness.HarnessError, match="No space left"):
            harness.compare(**study)
    assert not list(tmp_path.rglob("*.partial"))
    stored_replies(tmp_path)[0].write_bytes(b"damaged")
    result = harness.compare(**study)
    assert (result.verdict, result.summary["reused_outcomes"]) == ("agree", 11)


def test_a_larger_study_reuses_a_smaller_one_and_sets_its_results_aside(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    study = SMALL | {"out": tmp_path, "progress": False}
    harness.compare(replicates=2, **study)
    before = (tmp_path / "summary.json").read_bytes()
    stored = len(stored_replies(tmp_path))
    larger = harness.compare(**study | {"p": "5,55"})
    assert larger.summary["reused_outcomes"] == stored
    assert (larger.published.earlier / "summary.json").read_bytes() == before
    assert "another study's results" in repr(larger)
    assert set(pd.read_csv(tmp_path / "cells.csv")["p"]) == {5, 55}
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_file_that_we_did_not_write_is_never_replaced(tmp_path):
    (tmp_path / "summary.json").write_text("mine")
    with pytest.raises(harness.HarnessError, match="not written by this program"):
        harness.compare(out=tmp_path, **SMALL)
    assert (tmp_path / "summary.json").read_text() == "mine"


def test_a_change_in_what_a_port_imports_changes_the_verdict(tmp_path):
    port = (
        "import pathlib\nfrom python_impl import Glmnet\nport = "
        "Glmnet(s=float(pathlib.Path('penalty').read_text()))"
    )
    (tmp_path / "port.py").write_text(port)
    for penalty, status in (("0.01", 0), ("0.1", 1)):
        (tmp_path / "penalty").write_text(penalty)
        assert run(tmp_path, port="port.py:port", out="out", **SMALL).returncode == status


def test_two_runs_in_one_folder_both_end_whole(tmp_path):
    runs = [start(tmp_path, out="out", **SMALL | {"p": p}) for p in (5, 55)]
    assert [(each.communicate(timeout=240)[1], each.returncode)[1] for each in runs] == [0, 0]
    found = {
        (
            *json.loads(path.read_text())["settings"]["p"],
            *set(pd.read_csv(path.with_name("cells.csv"))["p"]),
        )
        for path in (tmp_path / "out").rglob("summary.json")
    }
    assert found == {(5, 5), (55, 55)}
