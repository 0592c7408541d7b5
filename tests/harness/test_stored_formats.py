"""Each folder under stored/ was written by a release, and has to open in every later one."""

import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import harness
from harness.output.publishing import redraw
from harness.storage.archive import read_archive, write_archive

STORED = Path(__file__).parent / "stored"
STUDY = {
    "model": "glmnet",
    "p": 3,
    "n": 20,
    "resamples": 4,
    "replicates": 2,
    "probes": 2,
    "jobs": 1,
    "progress": False,
}


@pytest.mark.parametrize("release", ["format-1"])
def test_a_recording_is_replayed(release):
    (comparison,) = harness.compare(r=STORED / release / "recording.zip", **STUDY).summary[
        "comparisons"
    ]
    assert (comparison["verdict"], comparison["exact"]) == ("agree", True)


@pytest.mark.parametrize("release", ["format-1"])
@pytest.mark.parametrize("kind", ["compare", "reproduce", "claims", "audit"])
def test_a_summary_is_drawn_again(tmp_path, release, kind):
    shutil.copy(STORED / release / f"{kind}.json", tmp_path / "summary.json")
    summary = redraw(tmp_path)
    assert summary == json.loads((STORED / release / f"{kind}.json").read_text())
    assert summary["statement"][:20] in (tmp_path / "report.html").read_text().replace("&#39;", "'")


def test_a_recording_of_other_inputs_is_refused(tmp_path):
    header, outcomes = read_archive(STORED / "format-1" / "recording.zip")
    write_archive(
        tmp_path / "r.zip",
        header,
        {key: replace(each, digest="0") for key, each in outcomes.items()},
        True,
    )
    with pytest.raises(harness.HarnessError, match="other inputs"):
        harness.compare(r=tmp_path / "r.zip", **STUDY)


def test_a_later_format_is_refused_by_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "r.zip", "w") as archive:
        archive.writestr("manifest.json", '{"format": 99}')
    with pytest.raises(harness.HarnessError, match="format 99"):
        read_archive(tmp_path / "r.zip")
