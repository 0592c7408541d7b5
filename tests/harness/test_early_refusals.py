"""What cannot work is refused before any work is done."""

import subprocess
import sys

import pytest

import harness
from harness.cli.commands import run as run_command
from harness.commands.doctor import Item
from tests.running import ENVIRONMENT, SMALL, stored_replies

ON_WINDOWS = """
import importlib.metadata, runpy, signal, sys  # The standard library must see the real system.
del signal.SIGHUP
sys.platform = "win32"
sys.modules["numpy"] = sys.modules["typer"] = None
runpy.run_module("harness", run_name="__main__")
"""


@pytest.mark.parametrize(
    "record", ["out/summary.json", "link/cells.csv", "out/report.html/r.zip", "out/.r-parity/r.zip"]
)
def test_a_recording_may_not_take_the_place_of_a_result(tmp_path, record):
    (tmp_path / "link").symlink_to("out")
    with pytest.raises(harness.HarnessError, match="--record .* is where the results go"):
        harness.compare(out=tmp_path / "out", record=tmp_path / record, **SMALL)
    assert not stored_replies(tmp_path / "out")
    assert not (tmp_path / record).exists()


def test_on_windows_the_command_points_to_wsl():
    command = [sys.executable, "-c", ON_WINDOWS, "compare"]
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("error: Windows is not supported, but WSL is")


@pytest.mark.parametrize("function", [harness.compare, harness.audit])
def test_on_windows_the_functions_point_to_wsl(monkeypatch, function):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        with pytest.raises(harness.HarnessError, match="WSL"):
            function()


def test_doctor_keeps_a_long_name_apart_from_its_version(monkeypatch, capsys):
    monkeypatch.setattr(
        "harness.commands.doctor.examine", lambda: [Item("charset-normalizer", "ok", "3.5")]
    )
    run_command(["doctor"])
    assert capsys.readouterr().out.split() == ["ok", "charset-normalizer", "3.5"]
