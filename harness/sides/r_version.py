"""Asking an installation of R for its version, which also shows whether it starts at all."""

import os
import subprocess
from pathlib import Path

from harness.errors import HarnessError

WITHOUT_PROFILES = ("--no-site-file", "--no-init-file")


def version_of(rscript: Path) -> str:
    """If R does not start, the error has R's own words."""
    command = [str(rscript), *WITHOUT_PROFILES, "-e", "cat(format(getRversion()))"]
    environment = {name: text for name, text in os.environ.items() if name != "R_HOME"}
    try:
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise HarnessError(f"{rscript} does not start ({error.strerror})") from None
    if done.returncode or not done.stdout.strip():
        words = " ".join((done.stdout + done.stderr).split()) or f"status {done.returncode}"
        raise HarnessError(f"{rscript} does not start ({words})")
    return done.stdout.split()[-1]


def is_before(version: str, other: str) -> bool:
    def numbers(text: str) -> list[int]:
        return [int(part) for part in text.split(".") if part.isdigit()]

    return numbers(version) < numbers(other)
