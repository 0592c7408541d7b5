"""Starting the Rscript of any installation of R."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from harness.errors import HarnessError


class NoRscriptError(HarnessError):
    """There is no R that will do."""


def start_rscript(
    rscript: Path,
    arguments: Sequence[str],
    environment: Mapping[str, str],
    stdout: BinaryIO | int,
    stderr: BinaryIO | int,
) -> "subprocess.Popen[bytes]":
    # R_HOME may be another R's.
    own = {name: text for name, text in environment.items() if name != "R_HOME"}
    try:
        return subprocess.Popen([str(rscript), *arguments], env=own, stdout=stdout, stderr=stderr)
    except OSError as error:
        raise NoRscriptError(f"{rscript} does not start ({error.strerror}).") from None
