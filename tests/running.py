"""Running the command line as a user does."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
# A recorded study that takes a moment.
SMALL = {"model": "glmnet", "quick": True, "p": 5, "r": "recorded", "jobs": 1}


def words(command, options):
    flags = [
        [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        for name, value in options.items()
        if value is not None and value is not False
    ]
    return [
        sys.executable,
        "-m",
        "harness",
        *command.split(),
        *(word for flag in flags for word in flag),
    ]


def run(folder, command="compare", env=None, **options):
    environment = ENVIRONMENT | (env or {})
    return subprocess.run(
        words(command, options),
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
    )


def summary_of(folder, command="compare", status=0, **options):
    done = run(folder, command, json=True, **options)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def start(folder, command="compare", **options):
    """In a process group of its own, as a terminal would start it."""
    return subprocess.Popen(
        words(command, options),
        cwd=folder,
        env=ENVIRONMENT,
        text=True,
        start_new_session=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)


def stored_replies(out):
    return list((out / ".r-parity" / "store").glob("*/*.zip"))
